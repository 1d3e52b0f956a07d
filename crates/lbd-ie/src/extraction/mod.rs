//! What one paper names, relates and finds, whoever extracted it.

mod citances;
pub(crate) mod imported;
mod kinds;
pub(crate) mod names;

use std::ops::Range;

use lbd_core::Progress;
use lbd_corpus::{Field, Paper};
use serde::{Deserialize, Serialize};

pub use self::citances::Citance;
pub use self::imported::Imported;
pub use self::kinds::{GENERIC, RESULT_KINDS, plain_kind};
use crate::{Result, Role, Wording};

/// From this salience on, an entity is one of its paper's key entities.
pub const KEY: f32 = 0.5;

/// From this confidence on, a relation is more likely right than wrong.
pub const LIKELY: f32 = 0.5;

/// A guess at a result that is less sure than this is worse than none.
const LEAST_GUESS: f32 = 0.02;

/// Reads papers.
pub trait Extractor: Send + Sync {
    /// What people call it.
    fn name(&self) -> &str;

    /// Names the model and its version. Stored extractions are keyed by it.
    fn id(&self) -> &str {
        self.name()
    }

    /// Whether [`extract`](Self::extract) wants citances. If not, it is given none.
    fn reads_citances(&self) -> bool {
        false
    }

    /// Called on one thread before there is work for many, so that a model can be loaded then.
    fn prepare(&self, _progress: &dyn Progress) -> Result<()> {
        Ok(())
    }

    /// What `paper` holds.
    fn extract(&self, paper: &Paper, citances: &[Citance]) -> Result<Extraction>;
}

/// Some bytes of a paper's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The text that holds them.
    pub field: Field,
    /// The first.
    pub start: usize,
    /// The one after the last.
    pub end: usize,
}

impl Span {
    /// The `bytes` of a field.
    pub fn new(field: Field, bytes: Range<usize>) -> Self {
        Self { field, start: bytes.start, end: bytes.end }
    }

    /// Its words, or "" if `paper` has no such bytes.
    pub fn text(self, paper: &Paper) -> &str {
        paper.text(self.field).get(self.start..self.end).unwrap_or_default()
    }

    /// How many bytes the two share.
    pub fn overlap(self, other: Self) -> usize {
        let shared = self.end.min(other.end).saturating_sub(self.start.max(other.start));
        if self.field == other.field { shared } else { 0 }
    }
}

/// One place where a paper names an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    /// The name.
    pub span: Span,
    /// The title or sentence that holds it.
    pub sentence: Span,
    /// Its type.
    pub kind: String,
    /// From 0 to 1.
    pub confidence: f32,
}

/// The mentions of one thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// Its commonest name, with abbreviations spelt out.
    pub name: String,
    /// Its type.
    pub kind: String,
    /// Its id in a vocabulary, if it came with one.
    pub id: Option<String>,
    /// The numbers of its mentions, ascending.
    pub mentions: Vec<usize>,
    /// From 0 to 1, how much the paper is about it.
    pub salience: f32,
    /// How many of the sentences that cite the paper name it.
    pub citances: usize,
}

/// A relation, at the two mentions that show it best.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    /// The number of a mention.
    pub head: usize,
    /// That of the other.
    pub tail: usize,
    /// Its type.
    pub kind: String,
    /// Whether it runs from the head to the tail. If not, their order means nothing.
    pub is_directed: bool,
    /// The chance that the two are related, times the geometric mean of their own confidences. The type is the likeliest.
    pub confidence: f32,
}

/// A sentence of an abstract.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    /// Its bytes, less any label before it.
    pub span: Span,
    /// What it is for.
    pub role: Role,
    /// From 0 to 1. It is 1 where the abstract's own label gives the role.
    pub confidence: f32,
}

/// A row of a paper's results: a method, measured by a metric on a dataset for a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The numbers of its entities, in the order of [`RESULT_KINDS`].
    pub entities: [usize; 4],
    /// The chance that the paper reports it, if all four are key entities.
    pub confidence: f32,
    /// Whether that passes the model's threshold.
    pub is_likely: bool,
}

/// All that was found in one paper.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extraction {
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// Each mention belongs to one.
    pub entities: Vec<Entity>,
    /// Between mentions.
    pub relations: Vec<Relation>,
    /// Those of the abstract.
    pub sentences: Vec<Sentence>,
    /// Among the more salient entities. [`results`](Self::results) keeps those that count.
    pub outcomes: Vec<Outcome>,
    /// Whether the text was too long to be read to its end.
    pub is_cut: bool,
}

impl Extraction {
    /// The number of each mention's entity.
    pub fn entity_numbers(&self) -> Vec<usize> {
        let owners = names::owners(self.entities.iter().map(|entity| &entity.mentions), self.mentions.len());
        owners.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// What to call each mention: by the name of its entity if the two share a word, and otherwise by its own words, with
    /// abbreviations spelt out.
    pub fn names(&self, paper: &Paper) -> Vec<String> {
        let glossary = names::Glossary::new(paper, &self.mentions);
        let name = |(mention, entity): (&Mention, usize)| {
            let (own, shared) = (glossary.name(mention), &self.entities[entity].name);
            if own != *shared && Wording::of(&own).touches(&Wording::of(shared)) {
                shared.clone()
            } else {
                own
            }
        };
        self.mentions.iter().zip(self.entity_numbers()).map(name).collect()
    }

    /// The numbers of the entities, the most salient first.
    pub fn by_salience(&self) -> Vec<usize> {
        let mut numbers = Vec::from_iter(0..self.entities.len());
        numbers.sort_by(|&one, &other| self.entities[other].salience.total_cmp(&self.entities[one].salience));
        numbers
    }

    /// The surest relation of each type between each two entities, the surest first.
    pub fn distinct_relations(&self) -> Vec<&Relation> {
        let (mut all, owners, mut seen) =
            (Vec::from_iter(&self.relations), self.entity_numbers(), foldhash::HashSet::default());
        all.sort_by(|one, other| other.confidence.total_cmp(&one.confidence));
        all.retain(|relation| {
            let [head, tail] = [relation.head, relation.tail].map(|mention| owners[mention]);
            let ends = if relation.is_directed { [head, tail] } else { [head.min(tail), head.max(tail)] };
            head != tail && seen.insert((ends, &relation.kind))
        });
        all
    }

    /// The outcomes that count, the surest first, each with its confidence times the saliences of its entities. They are the
    /// likely ones among [key](KEY) entities, or with none of those the one best guess.
    pub fn results(&self) -> Vec<([usize; 4], f32)> {
        let saliences = |outcome: &Outcome| outcome.entities.map(|entity| self.entities[entity].salience);
        let rated = |outcome: &Outcome| {
            (outcome.entities, saliences(outcome).iter().product::<f32>() * outcome.confidence)
        };
        let likely = self
            .outcomes
            .iter()
            .filter(|it| it.is_likely && saliences(it).iter().all(|&salience| salience >= KEY));
        let (likely, guesses) = (
            Vec::from_iter(likely.map(rated)),
            self.outcomes.iter().map(rated).filter(|guess| guess.1 >= LEAST_GUESS),
        );
        let (most, mut results) =
            (likely.len().max(1), if likely.is_empty() { guesses.collect() } else { likely });
        results.sort_by(|one, other| other.1.total_cmp(&one.1));
        results.truncate(most);
        results
    }

    /// Whether each of its numbers names something that it holds, each mention has one entity, and each span is text of `paper`.
    pub fn is_sound(&self, paper: &Paper) -> bool {
        let is_placed = |Mention { span, sentence, .. }: &Mention| {
            [span, sentence].iter().all(|span| !span.text(paper).is_empty())
                && span.overlap(*sentence) == span.end - span.start
        };
        let mut members = Vec::from_iter(self.entities.iter().flat_map(|entity| entity.mentions.clone()));
        members.sort_unstable();
        members.into_iter().eq(0..self.mentions.len())
            && self.mentions.iter().all(is_placed)
            && self.entities.iter().all(|entity| !entity.mentions.is_empty())
            && self.relations.iter().all(|relation| relation.head.max(relation.tail) < self.mentions.len())
            && self.outcomes.iter().flat_map(|outcome| outcome.entities).all(|at| at < self.entities.len())
    }
}
