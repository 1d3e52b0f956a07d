//! Clients of PubMed, Europe PMC, OpenAlex, PubTator 3 and NLM's MeSH files.
//!
//! Each keeps to its service's rate limit and retries what may pass. Nothing is asked of a service
//! until a method is called.

mod europepmc;
mod mesh;
mod openalex;
mod pubmed;
mod pubtator;

use std::sync::Arc;
use std::time::Duration;

use lbd_core::http::{Client, Service};
use lbd_core::{Progress, Silent};
use serde_json::Value;

pub use self::europepmc::EuropePmc;
pub use self::mesh::MeshFiles;
pub use self::openalex::OpenAlex;
pub use self::pubmed::{Matches, PubMed, phrase_query};
pub use self::pubtator::PubTator;
use crate::formats::{ReadOptions, read_bytes};
use crate::{Error, Record};

/// Where the services are, and who is asking. It has no `Debug`, so that its keys cannot be logged.
#[derive(Clone)]
pub struct Services {
    /// The base address of NCBI's E-utilities.
    pub pubmed: String,
    /// That of Europe PMC's REST service.
    pub europepmc: String,
    /// That of OpenAlex.
    pub openalex: String,
    /// That of PubTator 3's API.
    pub pubtator: String,
    /// That of the folder of NLM's MeSH XML.
    pub mesh: String,
    /// Raises PubMed's limit from 3 requests a second to 10.
    pub ncbi_key: Option<String>,
    /// Raises OpenAlex's daily budget.
    pub openalex_key: Option<String>,
    /// Lets NCBI write to the user before it blocks them.
    pub email: Option<String>,
    /// How often to try a request again.
    pub retries: usize,
    /// Once this is cancelled, nothing is tried again.
    pub progress: Arc<dyn Progress>,
}

impl Default for Services {
    fn default() -> Self {
        Self {
            pubmed: "https://eutils.ncbi.nlm.nih.gov/entrez/eutils".into(),
            europepmc: "https://www.ebi.ac.uk/europepmc/webservices/rest".into(),
            openalex: "https://api.openalex.org".into(),
            pubtator: "https://www.ncbi.nlm.nih.gov/research/pubtator3-api".into(),
            mesh: "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh".into(),
            ncbi_key: None,
            openalex_key: None,
            email: None,
            retries: 5,
            progress: Arc::new(Silent),
        }
    }
}

impl Services {
    fn service(&self, name: &'static str, base: &str, per_second: u64) -> Service {
        let interval = Duration::from_millis(1000 / per_second + 5);
        Service {
            name,
            base: base.to_owned(),
            interval,
            parameters: Vec::new(),
            key: None,
            progress: Arc::clone(&self.progress),
            retries: self.retries,
        }
    }

    fn client(&self, name: &'static str, base: &str, per_second: u64) -> Client {
        Client::new(self.service(name, base, per_second))
    }
}

/// One page of the results of a search.
#[derive(Clone, Debug)]
pub struct Page {
    /// How many papers match in all.
    pub total: usize,
    /// The papers, and any that could not be read.
    pub records: Vec<Record>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// The cursor of the first [`Page`].
pub const FIRST_PAGE: &str = "*";

impl Page {
    /// `paths` are those of the count, the list of papers and the next cursor.
    fn parse(
        service: &str,
        body: &[u8],
        cursor: &str,
        [total, list, next]: [&str; 3],
    ) -> Result<Self, String> {
        let reply = json(body)?;
        let total = reply.pointer(total).and_then(Value::as_u64).ok_or_else(|| unexpected(body))? as usize;
        let list = reply.pointer(list).filter(|list| list.is_array()).ok_or_else(|| unexpected(body))?;
        let records = records(service, list.to_string().as_bytes())?;
        // The last page may point at itself.
        let next =
            reply.pointer(next).and_then(Value::as_str).filter(|next| *next != cursor && !records.is_empty());
        Ok(Self { total, next: next.map(str::to_owned), records })
    }
}

fn json(body: &[u8]) -> Result<Value, String> {
    serde_json::from_slice(body).map_err(|_| unexpected(body))
}

fn unexpected(body: &[u8]) -> String {
    let text = String::from_utf8_lossy(body);
    match text.split_once("<ERROR>").and_then(|(_, rest)| rest.split('<').next()) {
        Some(message) => message.to_owned(),
        None if text.to_lowercase().contains("<html") => "it sent a web page in place of data".into(),
        None => format!("it sent something unexpected: {text}"),
    }
}

/// The records of a reply, in any format that files can have.
fn records(service: &str, body: &[u8]) -> Result<Vec<Record>, String> {
    let mut records = Vec::new();
    let read = read_bytes(service, body, &ReadOptions::default(), &mut |record| {
        records.extend((record != Record::NextFile).then_some(record));
        Ok(())
    });
    match read {
        Ok(()) => Ok(records),
        Err(Error::Unreadable { problem, line: Some(_), .. }) => Err(problem.to_string()),
        Err(_) => Err(unexpected(body)),
    }
}
