//! Links, stories, reviews and ideas.

use axum::http::StatusCode;
use lbd::generation::ideas::Direction;

use lbd::{
    Area, ConnectParams, DiscoverParams, IdeasParams, MapParams, ReviewParams, StoryParams, ValidateParams,
};
use serde::Deserialize;

use super::desk::Desk;
use super::{Question, Within, or};
use crate::failure::{Failure, Reply};
use crate::jobs::Lane;

fn wrong(message: impl ToString) -> Failure {
    Failure::new(StatusCode::BAD_REQUEST, message.to_string())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Discover {
    a: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    max_direct: Option<u32>,
    top: Option<Within<1, 200>>,
}

impl Question for Discover {
    fn answer(self, desk: Desk<'_>) -> Reply {
        let default = DiscoverParams::default();
        let kind = self.kind.map(|kind| kind.parse()).transpose().map_err(wrong)?;
        let params =
            DiscoverParams { top: or(self.top, default.top), kind, max_direct: self.max_direct, ..default };
        desk.answer(&desk.literature.discover(&self.a, &params)?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Connect {
    a: String,
    c: String,
    top: Option<Within<1, 200>>,
    sentences: Option<Within<0, 20>>,
    topics: Option<Within<0, 20>>,
}

impl Question for Connect {
    fn lane(&self) -> Lane {
        if matches!(self.topics, Some(Within(0))) { Lane::Quick } else { Lane::Slow }
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let ConnectParams { top, sentences, topics } = ConnectParams::default();
        let params = ConnectParams {
            top: or(self.top, top),
            sentences: or(self.sentences, sentences),
            topics: or(self.topics, topics),
        };
        desk.answer(&desk.literature.connect(&self.a, &self.c, &params)?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Validate {
    cut: i32,
    #[serde(default)]
    headings: bool,
    links: Option<Within<1, 20_000>>,
    topic_links: Option<Within<0, 2000>>,
}

impl Question for Validate {
    fn lane(&self) -> Lane {
        Lane::Slow
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let default = ValidateParams::default();
        let (links, topic_links) = (or(self.links, default.links), or(self.topic_links, default.topic_links));
        let params = ValidateParams { links, topic_links, headings: self.headings, ..default };
        desk.table(&desk.literature.validate(self.cut, &params)?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Story {
    from: Vec<String>,
    to: Vec<String>,
    theta: Option<f32>,
    clique: Option<Within<2, 12>>,
    #[serde(default)]
    no_filters: bool,
    #[serde(default)]
    avoid: Vec<String>,
    top: Option<Within<1, 100>>,
}

impl Question for Story {
    fn lane(&self) -> Lane {
        Lane::Slow
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let (Self { from, to, theta, clique, no_filters, avoid, top }, default) =
            (self, StoryParams::default());
        let (clique, top) = (or(clique, default.clique), or(top, default.top));
        let params = StoryParams { theta, clique, filters: !no_filters, avoid, top, ..default };
        desk.answer(&desk.literature.story(&from, &to, &params)?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Review {
    query: Option<String>,
    near: Option<String>,
    papers: Option<Within<1, 200>>,
    topic: Option<String>,
}

impl Question for Review {
    fn lane(&self) -> Lane {
        Lane::Slow
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let area = match (self.query, self.near) {
            (Some(_), Some(_)) => {
                return Err(wrong("give either a query or a paper to start near, and not both"));
            }
            (query, near) => query.map(Area::Query).or(near.map(Area::Near)).unwrap_or(Area::Corpus),
        };
        let zoom =
            self.topic.iter().flat_map(|topic| topic.split('.')).map(str::parse).collect::<Result<_, _>>();
        let zoom =
            zoom.map_err(|_| wrong("a topic is a number, such as 3, or 3.1 for the first within it"))?;
        let map = desk.literature.map(area, &MapParams { zoom, ..MapParams::default() })?;
        let (scorer, note) = desk.models.scorer(&desk.literature, &map, desk.progress);
        let params = ReviewParams { papers: or(self.papers, ReviewParams::PAPERS), scorer };
        let mut review = desk.literature.review_map(&map, &params)?;
        review.notes.extend(note);
        desk.answer(&review)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sought {
    Forward,
    Backward,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Ideas {
    term: Option<String>,
    #[serde(default)]
    context: String,
    direction: Option<Sought>,
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    cites: Vec<String>,
    top: Option<Within<1, 100>>,
}

impl Question for Ideas {
    fn lane(&self) -> Lane {
        Lane::Slow
    }

    fn answer(self, desk: Desk<'_>) -> Reply {
        let Self { term, context, direction, kind, cites: cited, top } = self;
        let direction = direction.map(|sought| match sought {
            Sought::Forward => Direction::Forward,
            Sought::Backward => Direction::Backward,
        });
        let discipline = desk.literature.discipline()?;
        let params = IdeasParams {
            top: or(top, IdeasParams::TOP),
            ranker: desk.models.ranker(discipline, desk.progress)?,
            generator: desk.generator.clone(),
            ..IdeasParams::new(desk.models.extractors(discipline))
        };
        let literature = desk.literature.clone().with_embedder(desk.models.embedder(desk.progress)?);
        desk.answer(&literature.ideas(&lbd::Question { term, context, direction, kind, cited }, &params)?)
    }
}
