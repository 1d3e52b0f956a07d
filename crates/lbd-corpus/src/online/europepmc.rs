//! Europe PMC's REST service.

use lbd_core::http::{self, Client, Method};
use serde_json::Value;

use super::{Page, Services, json, records, unexpected};
use crate::formats::json::node::Node;
use crate::{Paper, Result};

const NAME: &str = "Europe PMC";
const PAGE: usize = 1000;

/// The client of Europe PMC.
pub struct EuropePmc {
    client: Client,
    until: Option<i32>,
}

impl EuropePmc {
    /// A client whose searches find only papers published up to `until`, if that is given.
    pub fn new(services: &Services, until: Option<i32>) -> Self {
        Self { client: services.client(NAME, &services.europepmc, 10), until }
    }

    /// Up to `size` of the papers that match `query`, which is in Europe PMC's own syntax.
    pub fn search(&self, query: &str, cursor: &str, size: usize) -> Result<Page> {
        let query =
            self.until.map_or(query.to_owned(), |year| format!("({query}) AND PUB_YEAR:[1000 TO {year}]"));
        let size = size.clamp(1, PAGE).to_string();
        let parameters = [
            ("query", query.as_str()),
            ("cursorMark", cursor),
            ("pageSize", &size),
            ("resultType", "core"),
            ("format", "json"),
        ];
        let parse = |body: &[u8]| {
            Page::parse(NAME, body, cursor, ["/hitCount", "/resultList/result", "/nextCursorMark"])
        };
        Ok(self.client.request(Method::Get, "search", &parameters, parse)?)
    }

    /// Gives `paper` its references, if Europe PMC has them.
    pub fn add_references(&self, paper: &mut Paper) -> Result<()> {
        let Some(path) = path_of(paper) else { return Ok(()) };
        let (size, mut listed) = (PAGE.to_string(), 0);
        for page in 1.. {
            let parse = |body: &[u8]| {
                let reply = json(body)?;
                let total = reply.get("hitCount").and_then(Value::as_u64).ok_or_else(|| unexpected(body))?;
                Ok((total, reply))
            };
            let parameters = [("page", &page.to_string()[..]), ("pageSize", &size), ("format", "json")];
            let Some((total, reply)) = unless_missing(self.client.request(
                Method::Get,
                &format!("{path}/references"),
                &parameters,
                parse,
            ))?
            else {
                break;
            };
            let before = listed;
            for reference in Node(&reply).items("referenceList/reference") {
                let id = if matches!(reference.text_at("source").as_str(), "MED" | "PMC" | "PPR") {
                    reference.text_at("id")
                } else {
                    String::new()
                };
                paper.add_reference([id, reference.text_at("doi"), reference.text_at("title")]);
                listed += 1;
            }
            if listed >= total || listed == before {
                break;
            }
        }
        Ok(())
    }

    /// Gives `paper` its full text, if that is open access.
    pub fn add_full_text(&self, paper: &mut Paper) -> Result<()> {
        if !is_plain(&paper.pmcid) {
            return Ok(());
        }
        let found = self
            .client
            .request(Method::Get, &format!("{}/fullTextXML", paper.pmcid), &[], |body| records(NAME, body));
        unless_missing(found)?
            .iter()
            .flatten()
            .filter_map(|record| record.paper())
            .for_each(|full| paper.absorb(full.clone()));
        Ok(())
    }
}

/// Whether an id from a reply can stand in a path.
fn is_plain(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn path_of(paper: &Paper) -> Option<String> {
    let preprint = paper.aliases.iter().find(|alias| alias.starts_with("PPR"));
    let sources = [("MED", Some(&paper.pmid)), ("PMC", Some(&paper.pmcid)), ("PPR", preprint)];
    sources
        .into_iter()
        .find_map(|(source, id)| id.filter(|id| is_plain(id)).map(|id| format!("{source}/{id}")))
}

fn unless_missing<T>(reply: Result<T, http::Error>) -> Result<Option<T>> {
    match reply {
        Err(http::Error::Refused { status: 404, .. }) => Ok(None),
        other => Ok(Some(other?)),
    }
}
