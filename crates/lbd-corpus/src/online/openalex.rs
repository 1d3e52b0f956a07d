//! OpenAlex's works.

use lbd_core::http::{Client, Method, Service};

use super::{FIRST_PAGE, Page, Services};
use crate::{Record, Result, Scheme};

const NAME: &str = "OpenAlex";
const PAGE: usize = 100;

/// The client of OpenAlex.
pub struct OpenAlex {
    client: Client,
    until: Option<i32>,
}

impl OpenAlex {
    /// How many ids one request may name.
    pub const BATCH: usize = 50;

    /// A client whose searches find only papers published up to `until`, if that is given.
    pub fn new(services: &Services, until: Option<i32>) -> Self {
        let service =
            Service { key: services.openalex_key.clone(), ..services.service(NAME, &services.openalex, 10) };
        Self { client: Client::new(service), until }
    }

    /// Up to `size` of the papers that match `query`.
    pub fn search(&self, query: &str, cursor: &str, size: usize) -> Result<Page> {
        self.works(Some(query), None, cursor, size)
    }

    /// Up to `size` of the papers that cite any of `works`, which are OpenAlex ids.
    pub fn citing(&self, works: &[String], cursor: &str, size: usize) -> Result<Page> {
        self.works(None, Some(format!("cites:{}", works.join("|"))), cursor, size)
    }

    /// The papers with these DOIs, PMIDs or OpenAlex ids.
    pub fn look_up(&self, scheme: Scheme, ids: &[String]) -> Result<Vec<Record>> {
        // A filter has no way to escape its own punctuation.
        let ids: Vec<&str> =
            ids.iter().map(String::as_str).filter(|id| !id.contains([',', '|', '+'])).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        Ok(self.works(None, Some(format!("{}:{}", scheme.name(), ids.join("|"))), FIRST_PAGE, PAGE)?.records)
    }

    fn works(&self, query: Option<&str>, filter: Option<String>, cursor: &str, size: usize) -> Result<Page> {
        let filters: Vec<String> = filter
            .into_iter()
            .chain(self.until.map(|year| format!("to_publication_date:{year}-12-31")))
            .collect();
        let (filters, size) = (filters.join(","), size.clamp(1, PAGE).to_string());
        let mut parameters = vec![
            ("search", query.unwrap_or_default()),
            ("filter", &filters),
            ("cursor", cursor),
            ("per_page", &size),
        ];
        parameters.retain(|(_, value)| !value.is_empty());
        let parse =
            |body: &[u8]| Page::parse(NAME, body, cursor, ["/meta/count", "/results", "/meta/next_cursor"]);
        Ok(self.client.request(Method::Get, "works", &parameters, parse)?)
    }
}
