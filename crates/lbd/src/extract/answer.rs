//! What `extract` gives for each paper.

use lbd_ie::Role;
use lbd_ie::extraction::Span;
use serde::Serialize;

use crate::{Note, Quote};

/// The answer to [`Literature::extract`](crate::Literature::extract) for one paper.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Extracted {
    /// The paper.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
    /// Who read its title and abstract: a tagger's name, or "imported" for the paper's own annotations.
    pub tagger: String,
    /// In the order of the text.
    pub mentions: Vec<FoundMention>,
    /// The most salient first.
    pub entities: Vec<FoundEntity>,
    /// The surest first.
    pub relations: Vec<FoundRelation>,
    /// Those of its abstract.
    pub sentences: Vec<FoundSentence>,
    /// What its full text holds, if that was read.
    pub full_text: Option<WholeText>,
    /// How many sentences that cite it had a say in salience.
    pub citances: usize,
    /// What a reader must know.
    pub notes: Vec<Note>,
}

/// What a full text holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WholeText {
    /// Who read it.
    pub model: String,
    /// In the order of the text.
    pub mentions: Vec<FoundMention>,
    /// The most salient first.
    pub entities: Vec<FoundEntity>,
    /// The surest first.
    pub results: Vec<FoundResult>,
}

/// One place where a paper names an entity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundMention {
    /// Its words.
    pub text: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its bytes.
    #[serde(flatten)]
    pub span: Span,
    /// From 0 to 1.
    pub confidence: f32,
    /// The position of its entity among the entities.
    pub entity: usize,
}

/// One thing that a paper names.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundEntity {
    /// Its commonest name in the paper, with abbreviations spelt out.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// What the corpus calls it, which is the same in every paper, if it is a concept there.
    pub concept: Option<String>,
    /// The id that it came with, or else that of its concept in a vocabulary.
    pub id: Option<String>,
    /// That of its surest mention.
    pub confidence: f32,
    /// From 0 to 1, how much the paper is about it.
    pub salience: f32,
    /// Whether that is a half or more.
    pub key: bool,
    /// How often the paper names it.
    pub mentions: usize,
    /// How many of the sentences that cite the paper name it.
    pub citances: usize,
}

/// A relation between two entities.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundRelation {
    /// The name of one.
    pub head: String,
    /// That of the other.
    pub tail: String,
    /// Its type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether it runs from the head to the tail.
    pub directed: bool,
    /// The chance that the two are related.
    pub confidence: f32,
    /// Whether the clause that names them is negated.
    pub negated: bool,
    /// The positions of the head and of the tail among the entities.
    pub entities: [usize; 2],
    /// The sentence that names both, or one for each.
    pub evidence: Vec<Quote>,
}

/// A sentence of an abstract.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundSentence {
    /// Its words.
    pub text: String,
    /// What it is for.
    pub role: Role,
    /// Its bytes.
    #[serde(flatten)]
    pub span: Span,
    /// From 0 to 1. It is 1 where the abstract's own label gives the role.
    pub confidence: f32,
}

/// A row of a paper's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FoundResult {
    /// What was done.
    pub task: String,
    /// On what.
    pub dataset: String,
    /// By what means.
    pub method: String,
    /// How it was measured.
    pub metric: String,
    /// The chance that the four go together, times the saliences of all four.
    pub confidence: f32,
    /// The sentence that names the most of the four.
    pub evidence: Quote,
}
