//! What is asked, and how a model is told.

use serde::Serialize;

/// How the concept that is sought stands to the seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// The seed is used for it.
    Forward,
    /// It is used for the seed.
    Backward,
    /// The two are related, as a gene is to a disease. Biomedical taggers know no more.
    Linked,
}

impl Direction {
    /// What stands between the seed and the concept.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Forward => "is used for",
            Self::Backward => "is done by using",
            Self::Linked => "is linked to",
        }
    }
}

/// A seed term in its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem<'a> {
    /// What the idea must be about.
    pub seed: &'a str,
    /// The background: what is known, and what is lacking.
    pub context: &'a str,
    /// How the answer stands to the seed.
    pub direction: Direction,
    /// The type of the answer, such as "method" or "gene". With `None`, any will do.
    pub kind: Option<&'a str>,
}

impl<'a> Problem<'a> {
    /// Its type, or the usual one for its direction.
    pub(super) fn sought(&self) -> &'a str {
        self.kind.unwrap_or(match self.direction {
            Direction::Forward => "task",
            Direction::Backward => "method",
            Direction::Linked => "concept",
        })
    }

    /// "Parsing is done by using method".
    pub fn prompt(&self) -> String {
        format!("{} {} {}", self.seed, self.direction.phrase(), self.sought())
    }

    /// What an encoder or T5 reads: the prompt, any `neighbours`, and the context.
    pub fn query<'n>(&self, neighbours: impl IntoIterator<Item = &'n str>) -> String {
        let neighbours = Vec::from_iter(neighbours);
        let retrieved = if neighbours.is_empty() {
            String::new()
        } else {
            format!(" | retrieve: {}", neighbours.join(", "))
        };
        format!("{}{retrieved} | context: {}", self.prompt(), self.context)
    }

    /// The plain proposal that `concept` be the answer.
    pub fn proposal(&self, concept: &str) -> String {
        let seed = self.seed;
        match self.direction {
            Direction::Forward => format!("Use {seed} for {concept}."),
            Direction::Backward => format!("Use {concept} for {seed}."),
            Direction::Linked => format!("Test for a link between {seed} and {concept}."),
        }
    }
}
