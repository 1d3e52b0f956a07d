//! Putting papers into the corpus.

use std::path::PathBuf;
use std::sync::Arc;

use axum::Json;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use lbd::core::Stage;
use lbd::corpus::formats::{DateOrder, ReadOptions, read_bytes};
use lbd::corpus::{Report, Sink, Source};
use lbd::{AroundParams, FetchParams, Fetcher, Progress, Transaction};
use serde::{Deserialize, Serialize};

use super::{App, Within, or, parse};
use crate::failure::{Failure, Reply};
use crate::jobs::Lane;

/// An upload is held in memory, and one is read at a time.
const MOST_MEGABYTES: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Dates {
    YearFirst,
    YearLast,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Add {
    /// Only for messages. Nothing is opened by it.
    name: Option<String>,
    encoding: Option<String>,
    dates: Option<Dates>,
}

struct Upload<'a> {
    name: &'a str,
    bytes: &'a [u8],
    options: ReadOptions,
}

impl Source for Upload<'_> {
    fn read(self, progress: &dyn Progress, sink: &mut Sink<'_>) -> lbd::corpus::Result<()> {
        let stage = Stage::begin(progress, "Reading papers", 0);
        read_bytes(self.name, self.bytes, &self.options, &mut |record| {
            stage.advance(1)?;
            sink(record)
        })
    }
}

impl App {
    /// The folder, and the tag without which new papers would be hidden.
    fn destination(&self) -> Result<(PathBuf, Vec<String>), Failure> {
        let whole = self.corpus.whole()?;
        let folder = whole
            .folder()
            .ok_or(Failure::new(StatusCode::CONFLICT, "this corpus is in memory, and cannot be added to"))?;
        Ok((folder.into(), Vec::from_iter(whole.tag().map(String::from))))
    }
}

pub(super) async fn add(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    let Add { name, encoding, dates } = parse(&query.unwrap_or_default())?;
    let encoding = encoding.map(|name| name.parse()).transpose();
    let options = ReadOptions {
        encoding: encoding.map_err(|flaw| Failure::new(StatusCode::BAD_REQUEST, format!("{flaw}")))?,
        date_order: dates.map(|dates| match dates {
            Dates::YearFirst => DateOrder::YearFirst,
            Dates::YearLast => DateOrder::YearLast,
        }),
        attach: None,
    };
    let (most, too_large) = (MOST_MEGABYTES << 20, || {
        let message = format!(
            "an upload must arrive whole, and hold at most {MOST_MEGABYTES} MB; `lbd add` takes any size"
        );
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    });
    if body.size_hint().lower() > most as u64 {
        return Err(too_large());
    }
    let turn = app.jobs.turn(Lane::Change, &headers).await?;
    let bytes = to_bytes(body, most).await.map_err(|_| too_large())?;
    turn.run(move |progress| {
        let (folder, tags) = app.destination()?;
        let mut transaction = Transaction::open(folder)?;
        transaction.tag_with(tags);
        let upload = Upload { name: name.as_deref().unwrap_or("the upload"), bytes: &bytes, options };
        lbd::import(&mut transaction, upload, &*progress)
            .map_err(|error| Failure::from(error).after("nothing was added"))?;
        let stage = Stage::begin(&*progress, "Saving", 1);
        stage.advance(0)?;
        Ok(Json(transaction.commit()?).into_response())
    })
    .await
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Service {
    Pubmed,
    Europepmc,
    Openalex,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fetch {
    source: Service,
    query: String,
    limit: Option<Within<1, 100_000>>,
    #[serde(default)]
    around: bool,
}

#[derive(Serialize)]
struct Fetched {
    #[serde(flatten)]
    report: Report,
    notes: Vec<String>,
}

pub(super) async fn fetch(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Reply {
    let Fetch { source, query, limit, around } = parse(&query.unwrap_or_default())?;
    if around && !matches!(source, Service::Pubmed) {
        return Err(Failure::new(
            StatusCode::BAD_REQUEST,
            "only PubMed can fetch the literatures around a query",
        ));
    }
    let turn = app.jobs.turn(Lane::Change, &headers).await?;
    turn.run(move |progress| {
        let (default, until) = (FetchParams::default(), app.corpus.whole()?.extent()?.until);
        let (params, mut notes) =
            (FetchParams { limit: or(limit, default.limit), until, ..default }, Vec::new());
        let (folder, tags) = app.destination()?;
        let mut fetcher = Fetcher::new(folder, app.services.clone())
            .with_tags(tags)
            .with_progress(progress)
            .with_listener(|event| notes.push(event.to_string()));
        let fetched = match source {
            Service::Pubmed if around => fetcher.around(&query, &params, &AroundParams::default()),
            Service::Pubmed => fetcher.pubmed(&query, &params),
            Service::Europepmc => fetcher.europepmc(&query, &params),
            Service::Openalex => fetcher.openalex(&query, &params),
        };
        let report = fetcher.report().clone();
        drop(fetcher);
        match fetched.map_err(Failure::from) {
            Err(failure) if report.read > 0 => {
                Err(failure.after("what was fetched is kept, and the same request goes on from there"))
            }
            fetched => fetched.map(|()| Json(Fetched { report, notes }).into_response()),
        }
    })
    .await
}
