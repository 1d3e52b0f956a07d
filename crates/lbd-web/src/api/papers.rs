//! Looking at the corpus and its papers.

use axum::http::StatusCode;
use lbd::SearchMode;
use serde::Deserialize;
use serde_json::json;

use super::desk::Desk;
use super::{Question, Within, or};
use crate::failure::{Failure, Reply};
use crate::jobs::Lane;
use crate::report::{CITERS, Linked};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Info {}

impl Question for Info {
    fn answer(self, desk: Desk<'_>) -> Reply {
        desk.json(&desk.literature.info()?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Concepts {
    start: String,
    top: Option<Within<1, 100>>,
}

impl Question for Concepts {
    fn answer(self, desk: Desk<'_>) -> Reply {
        let concepts = match desk.literature.complete(&self.start, or(self.top, 8)) {
            Err(lbd::Error::NoPapers { .. }) => Vec::new(),
            found => found?,
        };
        desk.json(&json!({ "concepts": concepts }))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Keyword,
    Semantic,
    Hybrid,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    query: String,
    #[serde(default)]
    mode: Mode,
    top: Option<Within<1, 1000>>,
}

impl Question for Search {
    fn lane(&self) -> Lane {
        if self.mode == Mode::Keyword { Lane::Quick } else { Lane::Slow }
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let by_meaning =
            || desk.models.embedder(desk.progress).map(|it| desk.literature.clone().with_embedder(it));
        let (mode, literature) = match self.mode {
            Mode::Keyword => (SearchMode::Keyword, desk.literature.clone()),
            Mode::Semantic => (SearchMode::Semantic, by_meaning()?),
            Mode::Hybrid => (SearchMode::Hybrid, by_meaning()?),
        };
        desk.answer(&literature.search_by(mode, &self.query, or(self.top, 10))?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Show {
    id: String,
}

impl Question for Show {
    fn answer(self, desk: Desk<'_>) -> Reply {
        let paper = desk.literature.paper(&self.id)?;
        desk.papers_or(|| Ok(vec![paper.clone()]), || desk.json(&Linked::from(paper.clone())))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Citers {
    id: String,
    top: Option<Within<1, 10_000>>,
}

impl Question for Citers {
    fn answer(self, desk: Desk<'_>) -> Reply {
        desk.json(&desk.literature.citers(&self.id, or(self.top, CITERS))?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Extract {
    id: String,
}

impl Question for Extract {
    fn lane(&self) -> Lane {
        Lane::Slow
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let extractors = desk.models.extractors(desk.literature.discipline()?);
        let found = desk.literature.extract(Some(&[self.id]), &extractors)?.next();
        desk.table(&found.ok_or(Failure::new(StatusCode::NOT_FOUND, "there is no such paper"))??)
    }
}
