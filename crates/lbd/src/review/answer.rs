//! A review, as plain data.

use lbd_corpus::Paper;
use serde::Serialize;

use crate::{Extent, MapTopic, MappedPaper, Note, Overview, Quote, TopicTie};

/// The answer to [`Literature::review`](crate::Literature::review).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// What it is of.
    pub title: String,
    /// How many papers the area has.
    pub matching: usize,
    /// How many of them were mapped.
    pub mapped: usize,
    /// The largest first.
    pub topics: Vec<ReviewTopic>,
    /// How strongly each two topics of the map are tied.
    pub ties: Vec<TopicTie>,
    /// That of the topics.
    pub modularity: f64,
    /// The mapped papers in figures.
    #[serde(flatten)]
    pub overview: Overview,
    /// The name of what scored the sentences.
    pub scorer: String,
    /// Each paper that is quoted, by its first author. They hold only what a bibliography needs.
    pub bibliography: Vec<Paper>,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that it was drawn from.
    pub corpus: Extent,
}

/// One part of a review.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReviewTopic {
    /// The topic.
    #[serde(flatten)]
    pub topic: MapTopic,
    /// Its quoted papers, the oldest first.
    pub entries: Vec<Entry>,
}

/// A paper, in one sentence of its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The paper.
    #[serde(flatten)]
    pub paper: MappedPaper,
    /// The sentence, or the title where no sentence would do. The marks are the query's terms.
    #[serde(flatten)]
    pub quote: Quote,
    /// Whether an opening such as "Moreover," was left out.
    pub is_trimmed: bool,
    /// What the scorer gave it. The shipped ones estimate its ROUGE against sentences that cite the paper. A title has 0.
    pub score: f32,
    /// The short and long forms of its abbreviations, unless an earlier entry gave them.
    pub abbreviations: Vec<[String; 2]>,
    /// The best sentence that cites the paper, if the corpus holds one.
    pub citance: Option<CitingSentence>,
}

/// What another paper says of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CitingSentence {
    /// The citing paper.
    pub id: String,
    /// Its first authors and its year.
    pub label: String,
    /// The sentence, exactly as it is stored. If it leans on the one before, that comes too.
    pub sentence: String,
}

impl Review {
    /// Those of all the topics, in order.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.topics.iter().flat_map(|topic| &topic.entries)
    }
}
