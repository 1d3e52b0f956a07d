//! The JSON API. Its answers are those of the command line's `--json`.

mod changes;
mod desk;
mod papers;
mod questions;

use std::sync::Arc;

use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use lbd::corpus::online::Services;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::desk::{Desk, Output};
use crate::corpus::{Corpus, Scope};
use crate::failure::{Failure, Reply};
use crate::jobs::{Jobs, Lane};

/// The parameters that every question takes.
const COMMON: [&str; 3] = ["until", "demo", "format"];

pub(crate) struct App {
    pub corpus: Corpus,
    pub jobs: Jobs,
    pub models: lbd::Models,
    /// What writes ideas, in place of the default.
    pub generator: Option<Arc<dyn lbd::generation::ideas::Generator>>,
    pub services: Services,
}

/// The parameters of a request that changes nothing.
trait Question: DeserializeOwned + Send + 'static {
    fn lane(&self) -> Lane {
        Lane::Quick
    }

    fn answer(self, desk: Desk<'_>) -> Reply;
}

/// A count within its limits.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "usize")]
struct Within<const LEAST: usize, const MOST: usize>(usize);

impl<const LEAST: usize, const MOST: usize> TryFrom<usize> for Within<LEAST, MOST> {
    type Error = String;

    fn try_from(count: usize) -> Result<Self, String> {
        (LEAST..=MOST)
            .contains(&count)
            .then_some(Self(count))
            .ok_or(format!("it must be from {LEAST} to {MOST}"))
    }
}

fn or<const LEAST: usize, const MOST: usize>(count: Option<Within<LEAST, MOST>>, default: usize) -> usize {
    count.map_or(default, |count| count.0)
}

fn parse<T: DeserializeOwned>(query: &str) -> Result<T, Failure> {
    let reader = serde_html_form::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
    serde_path_to_error::deserialize(reader)
        .map_err(|flaw| Failure::new(StatusCode::BAD_REQUEST, flaw.to_string()))
}

async fn ask<Q: Question>(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Reply {
    let query = query.unwrap_or_default();
    let own = query.split('&').filter(|pair| !COMMON.contains(&pair.split('=').next().unwrap_or_default()));
    let (question, scope, output) =
        (parse::<Q>(&Vec::from_iter(own).join("&"))?, parse::<Scope>(&query)?, parse::<Output>(&query)?);
    let turn = app.jobs.turn(question.lane(), &headers).await?;
    turn.run(move |progress| {
        let literature = app.corpus.within(scope)?.with_progress(Arc::clone(&progress));
        question.answer(Desk {
            literature,
            models: &app.models,
            generator: app.generator.clone(),
            progress: &*progress,
            output,
        })
    })
    .await
}

async fn progress(State(app): State<Arc<App>>, RawQuery(query): RawQuery) -> Reply {
    #[derive(Deserialize)]
    struct Named {
        job: String,
    }
    Ok(Json(app.jobs.status(&parse::<Named>(&query.unwrap_or_default())?.job)).into_response())
}

pub(crate) fn router(app: App) -> Router {
    Router::new()
        .route("/info", get(ask::<papers::Info>))
        .route("/concepts", get(ask::<papers::Concepts>))
        .route("/search", get(ask::<papers::Search>))
        .route("/show", get(ask::<papers::Show>))
        .route("/citers", get(ask::<papers::Citers>))
        .route("/extract", get(ask::<papers::Extract>))
        .route("/discover", get(ask::<questions::Discover>))
        .route("/connect", get(ask::<questions::Connect>))
        .route("/validate", get(ask::<questions::Validate>))
        .route("/story", get(ask::<questions::Story>))
        .route("/review", get(ask::<questions::Review>))
        .route("/ideas", get(ask::<questions::Ideas>))
        .route("/add", post(changes::add))
        .route("/fetch", post(changes::fetch))
        .route("/progress", get(progress))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "the API has no such question"))
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "add and fetch take POST, and the rest GET")
        })
        .with_state(Arc::new(app))
}
