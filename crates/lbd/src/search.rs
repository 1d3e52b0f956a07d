//! Finding papers by their words, or by their meaning.

use lbd_core::TextRole;
use lbd_retrieve::{Found, Highlighter, Query, blend};
use rayon::prelude::*;
use serde::Serialize;

use crate::meaning::embed;
use crate::{Error, Extent, Literature, Note, Quote, Result};

/// How papers are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMode {
    /// By BM25, from their words.
    Keyword,
    /// By the cosine of their vectors with the query's.
    Semantic,
    /// By the mean of the two, each scaled to run from 0 to 1.
    Hybrid,
}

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
    /// Its score, as the [mode](SearchMode) defines it.
    pub score: f32,
    /// Whether it has been retracted.
    pub retracted: bool,
    /// The sentence that matches best, if any outside the title does.
    pub snippet: Option<Quote>,
}

impl Literature {
    /// The `top` papers for a plain sentence, or for a [query](Query::parse) with phrases and operators.
    pub fn search(&self, query: &str, top: usize) -> Result<Search> {
        self.search_by(SearchMode::Keyword, query, top)
    }

    /// Like [`search`](Self::search), in any mode. All but the first need an [embedder](Self::with_embedder). Phrases and
    /// operators select papers in every mode.
    pub fn search_by(&self, mode: SearchMode, text: &str, top: usize) -> Result<Search> {
        let (query, mut notes) = (Query::parse(text), Vec::new());
        let found = match mode {
            SearchMode::Keyword => self.keywords()?.search(&query, top)?,
            _ => self.by_meaning(mode, text, &query, top, &mut notes)?,
        };
        notes.extend((found.total == 0).then_some(Note::NoHits));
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
            notes,
            corpus: self.extent()?,
        })
    }

    fn by_meaning(
        &self,
        mode: SearchMode,
        text: &str,
        query: &Query,
        top: usize,
        notes: &mut Vec<Note>,
    ) -> Result<Found> {
        let is_free =
            matches!(query, Query::Plain(parts) if parts.iter().all(|part| matches!(part, Query::Words(_))));
        let wanted = Vec::from_iter(query.wanted().into_iter().filter_map(|part| match part {
            Query::Words(text) | Query::Phrase(text) => Some(text.as_str()),
            _ => None,
        }));
        let embedder = self.embedder.as_deref().ok_or(Error::NoEmbedder)?;
        if wanted.is_empty() {
            return Ok(self.keywords()?.search(query, top)?);
        }
        let sought = if is_free { text.to_owned() } else { wanted.join(" ") };
        let vector = embed(embedder, &[&sought], TextRole::Query)?;
        let mut scores = self.meanings(vector.len())?.cosines(&vector)?;
        let needs_words = mode == SearchMode::Hybrid || !is_free;
        let (matching, by_words) =
            if needs_words { self.keywords()?.scores(query)? } else { Default::default() };
        if mode == SearchMode::Hybrid {
            notes.extend((is_free && matching.is_empty()).then_some(Note::NoWords));
            scores = blend(&by_words, &scores);
        }
        Ok(if is_free {
            Found::best(0..scores.len() as u32, &scores, top)
        } else {
            Found::best(matching, &scores, top)
        })
    }
}
