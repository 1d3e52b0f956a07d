//! Services on loopback, for the binary to fetch from.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use lbd::Paper;
use lbd::retrieve::{KeywordIndex, Query};

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub is_post: bool,
    pub time: Instant,
    pub body: String,
    pub authorization: String,
    parameters: HashMap<String, String>,
}

impl Request {
    pub fn get(&self, name: &str) -> &str {
        self.parameters.get(name).map_or("", String::as_str)
    }
}

pub struct Reply {
    pub status: u16,
    pub retry_after: u32,
    pub location: Option<String>,
    pub body: Vec<u8>,
}

pub fn ok(body: impl ToString) -> Reply {
    status(200, body)
}

pub fn status(status: u16, body: impl ToString) -> Reply {
    Reply { status, retry_after: 0, location: None, body: body.to_string().into() }
}

pub struct Server {
    pub address: String,
    log: Arc<Mutex<Vec<Request>>>,
    server: Arc<tiny_http::Server>,
}

impl Server {
    /// `answer` gets each request, and how many came before it.
    pub fn start(answer: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let (log, address) =
            (Arc::<Mutex<Vec<Request>>>::default(), format!("http://{}", server.server_addr()));
        let (own_server, own_log) = (Arc::clone(&server), Arc::clone(&log));
        std::thread::spawn(move || {
            for (number, mut incoming) in own_server.incoming_requests().enumerate() {
                let mut form = String::new();
                incoming.as_reader().read_to_string(&mut form).unwrap();
                let (path, query) = incoming.url().split_once('?').unwrap_or((incoming.url(), &form));
                let parameters = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
                let authorization =
                    incoming.headers().iter().find(|header| header.field.equiv("Authorization"));
                let request = Request {
                    path: path.into(),
                    is_post: !form.is_empty(),
                    time: Instant::now(),
                    body: form.clone(),
                    authorization: authorization.map(|header| header.value.to_string()).unwrap_or_default(),
                    parameters,
                };
                own_log.lock().unwrap().push(request.clone());
                let Reply { status, retry_after, location, body } = answer(&request, number);
                let mut response = tiny_http::Response::from_data(body).with_status_code(status);
                for (name, value) in [("Retry-After", Some(retry_after.to_string())), ("Location", location)]
                {
                    value.into_iter().for_each(|value| {
                        response.add_header(tiny_http::Header::from_bytes(name, value).unwrap())
                    });
                }
                // The client may have been killed.
                let _ = incoming.respond(response);
            }
        });
        Self { address, log, server }
    }

    /// The requests so far whose path holds `part`.
    pub fn requests(&self, part: &str) -> Vec<Request> {
        self.log.lock().unwrap().iter().filter(|request| request.path.contains(part)).cloned().collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

/// E-utilities over some papers. Each came out in print on 15 June of its year, and online on the
/// 1st of January if its PMID is a multiple of ten.
pub struct PubMed {
    papers: Vec<Paper>,
    index: KeywordIndex,
}

impl PubMed {
    pub fn of(papers: Vec<Paper>) -> Self {
        Self { index: KeywordIndex::of(&papers).unwrap(), papers }
    }

    pub fn answer(&self, request: &Request) -> Reply {
        if request.path == "/efetch.fcgi" {
            let wanted: Vec<&str> = request.get("id").split(',').collect();
            let records: String = self
                .papers
                .iter()
                .filter(|paper| wanted.contains(&paper.pmid.as_str()))
                .map(record)
                .collect();
            return ok(format!("<?xml version=\"1.0\"?><PubmedArticleSet>{records}</PubmedArticleSet>"));
        }
        let term = request.get("term");
        let (term, range) = term
            .strip_suffix("[uid]")
            .and_then(|term| term.rsplit_once(" AND "))
            .unwrap_or((term, "1:999999999"));
        let range: Vec<u32> = range.split(':').map(|end| end.parse().unwrap()).collect();
        let is_wanted = |paper: &&Paper| {
            let pmid: u32 = paper.pmid.parse().unwrap();
            let is_within = |day: &str| {
                (request.get("mindate")..=request.get("maxdate"))
                    .contains(&format!("{}/{day}", paper.year.unwrap()).as_str())
            };
            (range[0]..=range[1]).contains(&pmid)
                && (request.get("mindate").is_empty()
                    || is_within("06/15")
                    || (pmid.is_multiple_of(10) && is_within("01/01")))
        };
        let hits = self
            .index
            .search(&Query::parse(&term.replace("[tiab]", "").replace("[mh]", "")), usize::MAX)
            .unwrap()
            .hits;
        let found: Vec<&Paper> =
            hits.iter().map(|hit| &self.papers[hit.paper as usize]).filter(is_wanted).collect();
        let listed = found.iter().take(request.get("retmax").parse::<usize>().unwrap().min(9999));
        let ids: String = listed.map(|paper| format!("<Id>{}</Id>", paper.pmid)).collect();
        ok(format!("<eSearchResult><Count>{}</Count><IdList>{ids}</IdList></eSearchResult>", found.len()))
    }
}

fn record(paper: &Paper) -> String {
    let element = |name: &str, text: &str| {
        format!("<{name}>{}</{name}>", text.replace('&', "&amp;").replace('<', "&lt;"))
    };
    let heading = |name: &String| {
        let qualifiers: String = paper
            .qualifiers
            .get(name)
            .into_iter()
            .flatten()
            .map(|name| element("QualifierName", name))
            .collect();
        format!("<MeshHeading>{}{qualifiers}</MeshHeading>", element("DescriptorName", name))
    };
    let reference = |pmid: &String| {
        format!("<Reference><ArticleIdList>{}</ArticleIdList></Reference>", element("ArticleId", pmid))
    };
    format!(
        "<PubmedArticle><MedlineCitation>{}<Article><Journal><JournalIssue><PubDate><Year>{}</Year></PubDate></JournalIssue></Journal>{}\
         <Abstract>{}</Abstract></Article><MeshHeadingList>{}</MeshHeadingList></MedlineCitation><PubmedData>{}</PubmedData></PubmedArticle>",
        element("PMID", &paper.pmid),
        paper.year.unwrap(),
        element("ArticleTitle", &paper.title),
        element("AbstractText", &paper.abstract_text),
        paper.headings.iter().map(heading).collect::<String>(),
        paper.references.iter().map(reference).collect::<String>(),
    )
}
