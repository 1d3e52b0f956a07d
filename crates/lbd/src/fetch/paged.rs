//! Fetching from services that page with a cursor. It resumes from a bookmark that is kept with each page.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use lbd_core::{Format, Stage, fingerprint, http};
use lbd_corpus::online::{EuropePmc, FIRST_PAGE, OpenAlex, Page};
use lbd_corpus::{Paper, Record};

use super::{Event, FetchParams, Fetcher};
use crate::Result;
use crate::cache::DERIVED;

const BOOKMARK: Format = Format::new(b"bookmark", 1);
/// Where each paper costs requests of its own, pages are small so that little is lost with one.
const ENRICHED_PAGE: usize = 25;

/// More papers than this that fail in a row mean that the service is down.
const TOLERATED_FAILURES: usize = 2;

struct Bookmark {
    cursor: String,
    done: usize,
}
lbd_core::stored!(Bookmark { ; cursor, done });

impl Fetcher<'_> {
    /// Fetches the best matches of `query`, in Europe PMC's own syntax.
    pub fn europepmc(&mut self, query: &str, params: &FetchParams) -> Result<()> {
        let service = EuropePmc::new(&self.services, params.until);
        let largest = if params.references || params.full_text { ENRICHED_PAGE } else { usize::MAX };
        let enrich_one = |paper: &mut Paper| {
            if params.full_text {
                service.add_full_text(paper)?;
            }
            if params.references && paper.references.is_empty() {
                service.add_references(paper)?;
            }
            Ok::<(), lbd_corpus::Error>(())
        };
        let enrich = |records: &mut [Record]| {
            let (mut events, mut failures) = (Vec::new(), 0);
            for paper in records.iter_mut().filter_map(Record::paper_mut) {
                match enrich_one(paper) {
                    Ok(()) => failures = 0,
                    Err(error) if failures == TOLERATED_FAILURES => return Err(error.into()),
                    Err(error) => {
                        failures += 1;
                        events.push(Event::Incomplete {
                            paper: paper.title.clone(),
                            reason: error.to_string(),
                        });
                    }
                }
            }
            Ok(events)
        };
        self.page_through(
            "Europe PMC",
            query,
            params,
            |cursor, size| service.search(query, cursor, size.min(largest)),
            enrich,
        )
    }

    /// Fetches the best matches of `query` from OpenAlex.
    pub fn openalex(&mut self, query: &str, params: &FetchParams) -> Result<()> {
        let service = OpenAlex::new(&self.services, params.until);
        self.page_through(
            "OpenAlex",
            query,
            params,
            |cursor, size| service.search(query, cursor, size),
            |_| Ok(Vec::new()),
        )
    }

    pub(super) fn page_through(
        &mut self,
        service: &'static str,
        query: &str,
        params: &FetchParams,
        search: impl Fn(&str, usize) -> lbd_corpus::Result<Page>,
        enrich: impl Fn(&mut [Record]) -> Result<Vec<Event>>,
    ) -> Result<()> {
        self.check_corpus()?;
        let (path, annotator, progress) =
            (self.bookmark_path(service, query, params), self.annotator(params), Arc::clone(&self.progress));
        let mut place = BOOKMARK
            .load(&path)
            .ok()
            .filter(|_| !params.refresh)
            .unwrap_or(Bookmark { cursor: FIRST_PAGE.into(), done: 0 });
        let (mut stage, mut seen, mut cursors) = (None, HashSet::default(), HashSet::default());
        loop {
            let Page { total, mut records, next } =
                match search(&place.cursor, params.limit.saturating_sub(place.done)) {
                    // The cursor of an earlier fetch has expired.
                    Err(lbd_corpus::Error::Online(http::Error::Refused { status: 400, .. }))
                        if stage.is_none() && place.done > 0 =>
                    {
                        place = Bookmark { cursor: FIRST_PAGE.into(), done: 0 };
                        continue;
                    }
                    page => page?,
                };
            let taking = total.min(params.limit);
            if stage.is_none() {
                (self.listener)(Event::Counted { service, total, taking });
                if place.done > 0 {
                    (self.listener)(Event::Resumed { done: place.done });
                }
                stage = Some(Stage::begin(&*progress, "Fetching", taking.saturating_sub(place.done)));
            }
            // A paper may come again on a later page.
            records.retain(|record| {
                record
                    .paper()
                    .and_then(|paper| paper.public_ids().last())
                    .is_none_or(|(scheme, id)| seen.insert((scheme, id.to_owned())))
            });
            records.truncate(params.limit.saturating_sub(place.done));
            enrich(&mut records)?.into_iter().for_each(&mut self.listener);
            annotator.annotate(&mut records)?;
            let count = records.len();
            self.commit(records)?;
            place.done += count;

            let Some(cursor) = next.filter(|cursor| place.done < taking && cursors.insert(cursor.clone()))
            else {
                if place.done < taking {
                    (self.listener)(Event::Shortfall { missing: taking - place.done });
                }
                // If it stays, the next fetch only repeats the last page.
                let _ = fs::remove_file(&path);
                return Ok(());
            };
            place.cursor = cursor;
            // Without a bookmark, the next fetch only starts from the beginning.
            let _ = path.parent().map(fs::create_dir);
            let _ = BOOKMARK.save(&place, &path);
            stage.iter().try_for_each(|stage| stage.advance(count))?;
        }
    }

    fn bookmark_path(&self, service: &str, query: &str, params: &FetchParams) -> PathBuf {
        let request = format!(
            "{service} {query:?} {:?} {:?}",
            FetchParams { refresh: false, ..params.clone() },
            self.tags
        );
        self.corpus.join(DERIVED).join(format!("bookmark-{:032x}", fingerprint(request.as_bytes())))
    }
}
