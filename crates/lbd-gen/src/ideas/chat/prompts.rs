//! What a chat model is told. The questions are those of the paper's appendix B.2.2, in our own words.

use serde::Serialize;

use crate::ideas::{Direction, Inspiration, Instance, Problem};

/// About 2,000 tokens, the paper's limit. With a revision's lists it stays well under the 4,096 at which Ollama cuts a prompt.
const MOST_BYTES: usize = 7000;
const CONTEXT_BYTES: usize = 3000;
const LIST_BYTES: usize = 2000;
const DRAFT_BYTES: usize = 1500;

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Sentence,
    Concept,
}

#[derive(Clone, Serialize)]
struct Message {
    role: &'static str,
    content: String,
}

/// Each example as a turn of the user and one of the model, and then the question. Some models take no system message.
#[derive(Clone, Serialize)]
pub(super) struct Prompt(Vec<Message>);

fn cut(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// As many whole items as fit.
fn listed<'a>(items: impl Iterator<Item = &'a str>, between: &str) -> String {
    let mut bytes = 0;
    let fits = |item: &&str| {
        bytes += item.len() + between.len();
        bytes <= LIST_BYTES
    };
    Vec::from_iter(items.map(|item| cut(item, LIST_BYTES / 2)).take_while(fits)).join(between)
}

fn question(problem: &Problem<'_>, neighbours: &[Inspiration<'_>], wanted: Wanted) -> Message {
    let (seed, kind) = (problem.seed, problem.sought());
    let asked = match problem.direction {
        Direction::Forward => format!("for which {kind} could {seed} be used"),
        Direction::Backward => format!("which {kind} could be used for {seed}"),
        Direction::Linked => format!("which {kind} might be linked to {seed}"),
    };
    let ending = match wanted {
        Wanted::Sentence => ", and why? Answer with one specific new research idea, in one or two sentences.",
        Wanted::Concept => "? Answer with its name alone.",
    };
    let related = match listed(neighbours.iter().map(|it| it.text), "; ") {
        list if list.is_empty() => list,
        list => format!("From related papers: {list}\n"),
    };
    let context = cut(problem.context, CONTEXT_BYTES);
    Message {
        role: "user",
        content: format!("Context: {context}\n{related}In that context, {asked}{ending}"),
    }
}

impl Prompt {
    /// It takes as many of `examples` as fit.
    pub fn new(
        problem: &Problem<'_>,
        neighbours: &[Inspiration<'_>],
        examples: &[&Instance],
        wanted: Wanted,
    ) -> Self {
        let last = question(problem, neighbours, wanted);
        let turns = examples.iter().map(|example| {
            let answer = match wanted {
                Wanted::Sentence => &example.sentence,
                Wanted::Concept => &example.concept,
            };
            [
                question(&example.problem(), &[], wanted),
                Message { role: "assistant", content: answer.clone() },
            ]
        });
        let mut bytes = last.content.len();
        let fits = |turn: &[Message; 2]| {
            bytes += turn[0].content.len() + turn[1].content.len();
            bytes <= MOST_BYTES
        };
        Self(turns.take_while(fits).flatten().chain([last]).collect())
    }

    pub fn examples(&self) -> usize {
        self.0.len() / 2
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|message| message.content.len()).sum()
    }

    pub fn revising(mut self, draft: &str, earlier: &[&str]) -> Self {
        let content = format!(
            "That is too close to what is already written:\n- {}\nGive an idea for the same question that is clearly different \
             from all of these, in one or two plain sentences.",
            listed(earlier.iter().copied(), "\n- ")
        );
        let draft = cut(draft, DRAFT_BYTES).to_owned();
        self.0.extend([Message { role: "assistant", content: draft }, Message { role: "user", content }]);
        self
    }
}
