//! Problems and their answers, as papers state them.

use std::sync::Arc;

use foldhash::HashSet;
use lbd_corpus::{Field, Paper};
use lbd_ie::extraction::{Extraction, GENERIC, LIKELY, Relation, Span};
use lbd_ie::{Role, is_negated, name_key};

use super::words::is_concept;
use super::{Direction, Problem};

/// These relations of the science tagger say nothing of what a concept is good for, and nor do comparisons in biomedicine.
const NO_ANSWERS: [&str; 7] =
    ["compare", "comparison", "conjunction", "evaluate-for", "feature-of", "hyponym-of", "part-of"];
const USED_FOR: &str = "used-for";

/// A paper, as an idea cites it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
}

impl Work {
    /// That of `paper`.
    pub fn of(paper: &Paper) -> Self {
        Self { id: paper.id.clone(), title: paper.title.clone(), year: paper.year }
    }
}

/// What the instances of one paper share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The paper.
    pub work: Work,
    /// The background sentences of its abstract. There may be none.
    pub context: String,
    /// The concepts of those sentences in order, each with its type.
    pub in_context: Vec<[String; 2]>,
    /// All the concepts that it names.
    pub concepts: Vec<String>,
    /// The papers that it cites.
    pub cited: Vec<Work>,
}

/// A seed, and the concept with which a paper answered it.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// The paper.
    pub source: Arc<Source>,
    /// One end of a relation.
    pub seed: String,
    /// How the other end stands to it.
    pub direction: Direction,
    /// The other end.
    pub concept: String,
    /// The type of that.
    pub kind: String,
    /// The title or sentence that relates them.
    pub sentence: String,
    /// Where that is in the paper.
    pub span: Span,
    /// The bytes of the seed and of the concept in the sentence.
    pub marks: [[usize; 2]; 2],
    /// That of the relation.
    pub confidence: f32,
}

impl Instance {
    /// Two instances, one from each end, for each likely relation that one sentence states outside the background and does not
    /// negate. A used-for relation gives a forward and a backward one, and a biomedical relation two linked ones. Unlike in the
    /// paper, neither end may be as empty as "our approach".
    pub fn of(paper: &Paper, found: &Extraction, cited: Vec<Work>) -> Vec<Self> {
        let (names, mentions) = (found.names(paper), &found.mentions);
        let is_named = |&mention: &usize| mentions[mention].kind != GENERIC && is_concept(&names[mention]);
        let background =
            Vec::from_iter(found.sentences.iter().filter(|it| it.role == Role::Background).map(|it| it.span));
        let is_background =
            |&mention: &usize| background.iter().any(|span| span.overlap(mentions[mention].span) > 0);
        let is_stated = |relation: &&Relation| {
            let (ends, sentence) = ([relation.head, relation.tail], mentions[relation.head].sentence);
            relation.confidence >= LIKELY
                && !NO_ANSWERS.contains(&relation.kind.as_str())
                && sentence == mentions[relation.tail].sentence
                && !matches!(sentence.field, Field::Section(_))
                && ends.iter().all(|end| is_named(end) && !is_background(end))
                && !is_negated(
                    sentence.text(paper),
                    &ends.map(|end| marks(found, end)).map(|[start, end]| start..end),
                )
        };
        let mut stated = Vec::from_iter(found.relations.iter().filter(is_stated));
        if stated.is_empty() {
            return Vec::new();
        }
        // A sentence says more than a title does.
        let merit = |it: &Relation| it.confidence - f32::from(mentions[it.head].span.field == Field::Title);
        stated.sort_by(|one, other| merit(other).total_cmp(&merit(one)));

        let keys = Vec::from_iter(names.iter().map(|name| name_key(name)));
        let distinct = |is_wanted: &dyn Fn(&usize) -> bool| {
            let mut seen = HashSet::default();
            Vec::from_iter(
                (0..mentions.len()).filter(is_named).filter(|at| is_wanted(at) && seen.insert(&keys[*at])),
            )
        };
        let typed = |at: usize| [names[at].clone(), mentions[at].kind.clone()];
        let source = Arc::new(Source {
            work: Work::of(paper),
            context: Vec::from_iter(background.iter().map(|span| span.text(paper))).join(" "),
            in_context: distinct(&is_background).into_iter().map(typed).collect(),
            concepts: distinct(&|_| true).into_iter().map(|at| names[at].clone()).collect(),
            cited,
        });
        let (mut instances, mut seen) = (Vec::new(), HashSet::default());
        for &Relation { head, tail, ref kind, confidence, .. } in stated {
            let directions = if kind == USED_FOR {
                [Direction::Forward, Direction::Backward]
            } else {
                [Direction::Linked; 2]
            };
            for ([seed, concept], direction) in [[head, tail], [tail, head]].into_iter().zip(directions) {
                if keys[seed] != keys[concept] && seen.insert((&keys[seed], &keys[concept], direction)) {
                    instances.push(Self {
                        source: Arc::clone(&source),
                        seed: names[seed].clone(),
                        direction,
                        concept: names[concept].clone(),
                        kind: mentions[concept].kind.clone(),
                        sentence: mentions[seed].sentence.text(paper).to_owned(),
                        span: mentions[seed].sentence,
                        marks: [seed, concept].map(|end| marks(found, end)),
                        confidence,
                    });
                }
            }
        }
        instances
    }

    /// Whether its concept has the direction and the type that `problem` asks for.
    pub fn could_answer(&self, problem: &Problem<'_>) -> bool {
        self.direction == problem.direction && problem.kind.is_none_or(|kind| kind == self.kind)
    }

    /// What its paper was asking. With no background, the title stands in.
    pub fn problem(&self) -> Problem<'_> {
        let Source { context, work, .. } = &*self.source;
        let context = if context.is_empty() { &work.title } else { context };
        Problem { seed: &self.seed, context, direction: self.direction, kind: Some(&self.kind) }
    }
}

fn marks(found: &Extraction, mention: usize) -> [usize; 2] {
    let mention = &found.mentions[mention];
    [mention.span.start, mention.span.end].map(|at| at - mention.sentence.start)
}
