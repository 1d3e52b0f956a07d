//! Finding papers by their words.

use lbd_retrieve::{Highlighter, Query};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Extent, Literature, Note, Quote, Result};

/// The answer to [`Literature::search`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Search {
    /// How many papers match.
    pub total: usize,
    /// The best of them.
    pub hits: Vec<Hit>,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that were searched.
    pub corpus: Extent,
}

impl Search {
    /// The id of each hit, in order.
    pub fn paper_ids(&self) -> impl Iterator<Item = &str> {
        self.hits.iter().map(|hit| hit.id.as_str())
    }
}

/// A paper that matches a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
    /// Its BM25 score.
    pub score: f32,
    /// Whether it has been retracted.
    pub retracted: bool,
    /// The sentence that matches best, if any outside the title does.
    pub snippet: Option<Quote>,
}

impl Literature {
    /// The `top` papers for a plain sentence, or for a [query](Query::parse) with phrases and operators.
    pub fn search(&self, query: &str, top: usize) -> Result<Search> {
        let query = Query::parse(query);
        let found = self.keywords()?.search(&query, top)?;
        let highlighter = Highlighter::new(&query);
        let hit = |hit: &lbd_retrieve::Hit| {
            let paper = self.paper_numbered(hit.paper)?;
            let snippet = highlighter
                .snippet(&paper)
                .map(|snippet| Quote::new(&paper, snippet.field, snippet.span, snippet.marks));
            Ok(Hit {
                id: paper.id,
                title: paper.title,
                year: paper.year,
                score: hit.score,
                retracted: paper.retracted,
                snippet,
            })
        };
        Ok(Search {
            total: found.total,
            hits: found.hits.par_iter().map(hit).collect::<Result<_>>()?,
            notes: Vec::from_iter((found.total == 0).then_some(Note::NoHits)),
            corpus: self.extent()?,
        })
    }
}
