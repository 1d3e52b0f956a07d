//! Ideas from a chat model, behind any server that speaks OpenAI's protocol.

mod prompts;
mod server;

use lbd_ie::name_key;

use self::prompts::{Prompt, Wanted};
use self::server::Server;
use super::{Brief, Draft, Drafts, Generator, Inspiration, Instance, Neighbours, Predictor};
use crate::{Error, Result};

/// The paper shows the model five examples.
const EXAMPLES: usize = 5;
/// A longer answer is no concept's name.
const MOST_CONCEPT_WORDS: usize = 12;

/// Which solved examples the model is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shots {
    /// None.
    Zero,
    /// Five at random, which the paper's readers liked best.
    #[default]
    Random,
    /// The five with the most similar problems.
    Nearest,
}

/// The settings of a [`Chat`]. There is no default address.
#[derive(Clone)]
pub struct ChatParams {
    /// Where the API is, such as `http://localhost:8080/v1`. With no path, `/v1` is added.
    pub address: String,
    /// Sent as a bearer token, and never shown.
    pub key: Option<String>,
    /// The model's name. It can be left out if the server has only one.
    pub model: Option<String>,
    /// Its examples.
    pub shots: Shots,
    /// The kinds of neighbour that it is shown.
    pub neighbours: Vec<Neighbours>,
    /// The most sentences that are asked for, each in a request of its own. For concepts it is half as many again.
    pub samples: usize,
    /// The most tokens of a reply, with any reasoning.
    pub tokens: usize,
    /// The seed of the examples and of the samples.
    pub seed: u64,
}

impl ChatParams {
    /// With random examples and semantic neighbours.
    pub fn new(address: impl Into<String>) -> Self {
        Self {
            address: address.into(),
            key: None,
            model: None,
            shots: Shots::default(),
            neighbours: vec![Neighbours::Semantic],
            samples: 10,
            tokens: 1024,
            seed: 0,
        }
    }

    /// Asks the server for its model, unless one was named.
    pub fn connect(self) -> Result<Chat> {
        Ok(Chat { server: Server::new(&self)?, params: self })
    }
}

/// A chat model as a [`Generator`] and a [`Predictor`]. The problem, the examples and the neighbours go to its server, and to
/// no other host.
pub struct Chat {
    params: ChatParams,
    server: Server,
}

impl Chat {
    /// With the inspirations that it holds.
    fn prompt<'a>(&self, brief: &Brief<'a>, wanted: Wanted) -> Result<(Prompt, Vec<Inspiration<'a>>)> {
        let ChatParams { shots, neighbours: kinds, seed, .. } = &self.params;
        let mut nearest = if *shots == Shots::Nearest { brief.nearest(4 * EXAMPLES)? } else { Vec::new() };
        nearest.retain(|it| it.instance.is_some_and(|instance| !instance.source.context.is_empty()));
        nearest.truncate(EXAMPLES);
        let examples: Vec<&Instance> = match shots {
            Shots::Random => brief.random(EXAMPLES, *seed),
            _ => nearest.iter().filter_map(|it| it.instance).collect(),
        };
        let neighbours =
            kinds.iter().map(|&kind| brief.neighbours(kind)).collect::<Result<Vec<_>>>()?.concat();
        let prompt = Prompt::new(&brief.problem, &neighbours, &examples, wanted);
        nearest.truncate(prompt.examples());
        Ok((prompt, [neighbours, nearest].concat()))
    }

    /// The replies that are whole and not empty. If none is, the last item says why.
    fn samples(&self, prompt: Prompt, count: usize) -> impl Iterator<Item = Result<String>> {
        let mut has_any = false;
        (0..count).filter_map(move |number| match self.server.ask(&prompt, number) {
            Err(Error::NoReply { .. }) if has_any || number + 1 < count => None,
            reply => {
                has_any = true;
                Some(reply)
            }
        })
    }
}

impl Generator for Chat {
    fn name(&self) -> &str {
        &self.server.model
    }

    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> Result<Drafts<'a>> {
        let (prompt, inspirations) = self.prompt(brief, Wanted::Sentence)?;
        let draft = move |text: Result<String>| {
            Ok(Draft { text: text?, concept: None, inspirations: inspirations.clone() })
        };
        Ok(Box::new(self.samples(prompt, self.params.samples).map(draft)))
    }

    fn revise(&self, brief: &Brief<'_>, draft: &str, earlier: &[&str]) -> Result<Option<String>> {
        match self.server.ask(&self.prompt(brief, Wanted::Sentence)?.0.revising(draft, earlier), 0) {
            Err(Error::NoReply { .. }) => Ok(None),
            reply => reply.map(Some),
        }
    }
}

impl Predictor for Chat {
    fn name(&self) -> &str {
        &self.server.model
    }

    /// A concept's score is the share of the samples that gave it.
    fn predict(&self, brief: &Brief<'_>, count: usize) -> Result<Vec<(String, f32)>> {
        let (samples, mut votes) = (self.params.samples * 3 / 2, Vec::<(String, f32)>::new());
        for reply in self.samples(self.prompt(brief, Wanted::Concept)?.0, samples) {
            let reply = reply?;
            let name = reply.trim_matches(|c: char| c.is_whitespace() || "\"“”*.".contains(c));
            match votes.iter_mut().find(|(other, _)| name_key(other) == name_key(name)) {
                Some((_, share)) => *share += 1.0 / samples as f32,
                None => votes.push((name.to_owned(), 1.0 / samples as f32)),
            }
        }
        votes.retain(|(name, _)| (1..=MOST_CONCEPT_WORDS).contains(&name.split_whitespace().count()));
        votes.sort_by(|one, other| other.1.total_cmp(&one.1));
        votes.truncate(count);
        Ok(votes)
    }
}
