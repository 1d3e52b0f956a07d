use std::io::Write;
use std::process::Output;
use std::sync::mpsc;
use std::time::Duration;

use lbd::Paper;
use serde_json::{Value, json};

use crate::mock::{PubMed, Reply, Request, Server, ok, status};
use crate::{Desk, SAMPLE, column, succeeded};

const KEY: &str = "s3cr3t0123456789";

pub fn tides(count: u32, year: impl Fn(u32) -> i32) -> PubMed {
    PubMed::of(
        (1..=count)
            .map(|pmid| Paper { pmid: pmid.to_string(), year: Some(year(pmid)), ..Paper::titled("Tides") })
            .collect(),
    )
}

pub fn serving(pubmed: PubMed) -> Server {
    Server::start(move |request, _| pubmed.answer(request))
}

/// The demo's sample, with numbers for PMIDs.
fn sample() -> PubMed {
    let paper = |line: &str| {
        let paper: Paper = serde_json::from_str(&line.replace("demo-", "1")).unwrap();
        Paper { pmid: paper.id.clone(), ..paper }
    };
    PubMed::of(SAMPLE.lines().map(paper).collect())
}

impl Desk {
    /// With keys, which also makes PubMed's pace quicker.
    pub fn online(&self, args: &[&str]) -> Output {
        self.command(args).envs([("NCBI_API_KEY", KEY), ("OPENALEX_API_KEY", KEY)]).output().unwrap()
    }

    #[track_caller]
    pub fn fetched(&self, args: &[&str]) -> Value {
        serde_json::from_str(&succeeded(self.online(&[args, &["--json"]].concat()))).unwrap()
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn pubmed_is_counted_first_limited_by_default_and_asked_politely() {
    let server = serving(tides(1100, |_| 1990));
    let desk = Desk::served_by(&server);
    let output = desk.run(&["fetch", "pubmed", "tides", "--email", "me@example.org"]);
    assert!(stderr(&output).starts_with("PubMed has 1,100 papers; taking 1,000"));
    assert_eq!(desk.papers(), 1000);
    let requests = server.requests("");
    assert!(
        requests
            .iter()
            .all(|request| (request.get("tool"), request.get("email")) == ("lbd", "me@example.org"))
    );
    assert!(server.requests("efetch").iter().all(|request| request.is_post));
    // The client sleeps at least this long, so no load on the machine can make it fail.
    assert!(requests.windows(4).all(|four| four[3].time - four[0].time >= Duration::from_secs(1)));
}

#[test]
fn pubmeds_cap_is_passed_even_when_one_day_exceeds_it() {
    let server = serving(tides(10_300, |pmid| if pmid <= 10_100 { 1990 } else { 1991 }));
    let report = Desk::served_by(&server).fetched(&["fetch", "pubmed", "tides", "--limit", "20000"]);
    assert_eq!((&report["read"], &report["added"]), (&json!(10_300), &json!(10_300)));
}

#[test]
fn faults_that_pass_are_retried() {
    let pubmed = tides(2, |_| 1990);
    let server = Server::start(move |request, number| match number {
        0 => status(429, "{\"error\": \"API rate limit exceeded\"}"),
        1 => ok("<eSearchResult><ERROR>Search Backend failed:\nretstart</ERROR></eSearchResult>"),
        3 => ok("<!DOCTYPE html><html><body>Down for a moment</body></html>"),
        4 => ok("<PubmedArticleSet><PubmedArticle><MedlineCitation>"),
        _ => pubmed.answer(request),
    });
    assert_eq!(Desk::served_by(&server).fetched(&["fetch", "pubmed", "tides"])["added"], 2);
}

#[test]
fn a_fault_that_lasts_is_an_error_that_never_shows_the_key() {
    let echoes: [fn(&Request) -> Reply; 3] = [
        |request| {
            status(
                400,
                format!("{{\"error\": \"API key invalid\", \"api-key\": \"{}\"}}", request.get("api_key")),
            )
        },
        |request| status(503, format!("/esearch.fcgi?api_key={}", request.get("api_key"))),
        |request| ok(format!("<eSearchResult><ERROR>bad {}</ERROR></eSearchResult>", request.get("api_key"))),
    ];
    for (echo, service) in echoes.into_iter().flat_map(|echo| [(echo, "pubmed"), (echo, "openalex")]) {
        let server = Server::start(move |request, _| echo(request));
        let desk = Desk::served_by(&server);
        let output = desk.online(&["fetch", service, "tides", "--retries", "0"]);
        assert!(
            output.status.code() == Some(1)
                && stderr(&output).contains("[key]")
                && !stderr(&output).contains(KEY),
            "{output:?}"
        );
        assert!(!desk.path("corpus.lbd").exists());
    }
    assert!(!succeeded(Desk::new().online(&["fetch", "pubmed", "--help"])).contains(KEY));
}

#[test]
fn a_fetch_that_is_killed_resumes_without_fetching_again() {
    let (pubmed, (reached, wait), (resume, resumed)) =
        (tides(500, |_| 1990), mpsc::channel(), mpsc::channel::<()>());
    let server = Server::start(move |request, number| {
        if number == 2 {
            reached.send(()).unwrap();
            resumed.recv().unwrap();
        }
        pubmed.answer(request)
    });
    let desk = Desk::served_by(&server);
    let mut child = desk.command(&["fetch", "pubmed", "tides"]).spawn().unwrap();
    wait.recv().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    resume.send(()).unwrap();
    assert_eq!(desk.papers(), 200);
    let report = desk.fetched(&["fetch", "pubmed", "tides", "--tag", "sea"]);
    assert_eq!(
        (&report["added"], &report["merged"], server.requests("efetch").len()),
        (&json!(300), &json!(200), 4)
    );
    assert_eq!(desk.json(&["info", "--within", "sea"])["papers"], 500);
}

#[test]
fn papers_that_are_counted_and_not_sent_are_reported() {
    let pubmed = tides(1, |_| 1990);
    let listing = "<eSearchResult><Count>2</Count><IdList><Id>1</Id><Id>404</Id></IdList></eSearchResult>";
    let server =
        Server::start(move |request, number| if number == 0 { ok(listing) } else { pubmed.answer(request) });
    assert!(
        stderr(&Desk::served_by(&server).online(&["fetch", "pubmed", "tides"]))
            .contains("counted 1 paper that it did not deliver")
    );
}

#[test]
fn around_makes_a_corpus_to_discover_in_and_check_tells_what_is_known() {
    let server = serving(sample());
    let desk = Desk::served_by(&server);
    desk.fetched(&["fetch", "pubmed", "raynaud", "--until", "1985"]);
    assert_eq!(desk.json(&["discover", "raynaud"])["candidates"], json!([]));
    desk.fetched(&["fetch", "pubmed", "raynaud", "--until", "1985", "--around"]);
    assert_eq!(desk.json(&["info"])["years"][1], 1985);

    let asked = server.requests("").len();
    assert_eq!(
        column(&desk.json(&["discover", "raynaud", "--type", "drug"])["candidates"], "concept")[0],
        "Fish Oils"
    );
    assert_eq!(server.requests("").len(), asked, "nothing is sent without --check");
    let check = ["discover", "raynaud", "--type", "drug", "--top", "1", "--check", "pubmed"];
    assert_eq!(desk.fetched(&check)["candidates"][0]["pubmed"], 1);
    assert_eq!(desk.fetched(&[&check[..], &["--until", "1985"]].concat())["candidates"][0]["pubmed"], 0);
}

fn work(number: u32) -> Value {
    json!({"id": format!("https://openalex.org/W{number}"), "doi": format!("https://doi.org/10.5555/{number}"), "title": format!("Work {number}"), "publication_year": 1990})
}

fn works(count: usize, next: Option<&str>, results: Vec<Value>) -> Reply {
    ok(json!({"meta": {"count": count, "next_cursor": next}, "results": results}))
}

#[test]
fn openalex_keeps_its_pages_when_the_budget_is_spent_and_resumes_from_there() {
    let server = Server::start(|request, number| match (request.get("cursor"), number) {
        ("*", _) => works(4, Some("two"), vec![work(1), work(2)]),
        ("two", _) => works(4, Some("three"), vec![work(2), work(3)]),
        (_, 2) => Reply { retry_after: 40_000, ..status(429, "spent") },
        _ => works(4, None, vec![work(4)]),
    });
    let desk = Desk::served_by(&server);
    let stopped = desk.online(&["fetch", "openalex", "tides"]);
    assert!(
        stopped.status.code() == Some(1)
            && stderr(&stopped).contains("what was fetched is kept")
            && stderr(&stopped).contains("667 minutes"),
        "{stopped:?}"
    );
    for file in ["", "/data", "/derived"]
        .iter()
        .flat_map(|folder| desk.files_in(&format!("corpus.lbd{folder}")))
        .filter(|file| file.is_file())
    {
        assert!(!String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(KEY));
    }
    assert_eq!(
        (desk.papers(), &desk.fetched(&["fetch", "openalex", "tides"])["read"], desk.papers()),
        (3, &json!(1), 4)
    );
}

#[test]
fn europe_pmc_adds_references_full_text_and_annotations_on_request() {
    let result = |id: &str, pmcid: &str| json!({"id": id, "source": "MED", "pmcid": pmcid, "title": format!("Cod {id}"), "pubYear": "1990"});
    let page = |next: &str, result: Value| {
        ok(json!({"hitCount": 2, "nextCursorMark": next, "resultList": {"result": [result]}}))
    };
    let server = Server::start(move |request, _| match (request.path.as_str(), request.get("cursorMark")) {
        ("/search", "*") => page("b", result("1001", "PMC1")),
        ("/search", _) => page("b", result("1002", "PMC2")),
        ("/PMC1/fullTextXML", _) => ok(
            "<article><front><article-meta><title-group><article-title>Cod</article-title></title-group></article-meta></front><body><p>All.</p></body></article>",
        ),
        ("/MED/1001/references", _) => ok(json!({"hitCount": 0})),
        ("/MED/1002/references", _) => {
            ok(json!({"hitCount": 1, "referenceList": {"reference": [{"id": "1001", "source": "MED"}]}}))
        }
        ("/publications/export/biocjson", _) if request.get("pmids") == "1001" => {
            let entity = json!({"text": "Cod", "infons": {"type": "Species"}, "locations": [{"offset": 0}]});
            ok(
                json!({"PubTator3": [{"id": "1001", "passages": [{"text": "Cod 1001", "annotations": [entity]}]}]}),
            )
        }
        ("/publications/export/biocjson", _) => ok(json!({"PubTator3": []})),
        _ => status(404, ""),
    });
    let desk = Desk::served_by(&server);
    desk.fetched(&["fetch", "europepmc", "cod"]);
    assert_eq!(server.requests("").len(), 2);
    desk.fetched(&["fetch", "europepmc", "cod", "--references", "--full-text", "--pubtator"]);
    let (info, paper) = (desk.json(&["info"]), desk.json(&["show", "PMC1"]));
    assert_eq!(
        [
            &info["papers"],
            &info["citations"],
            &paper["sections"][0]["text"],
            &paper["annotations"][0]["type"]
        ],
        [&json!(2), &json!(1), &json!("All."), &json!("Species")]
    );
}

#[test]
fn fill_completes_papers_and_brings_in_their_neighbours_only_when_asked() {
    let paper = |pmid: &str, cites: &[&str]| json!({"pmid": pmid, "year": 1990, "title": "Theirs", "abstract": "From PubMed.", "references": cites});
    let pubmed =
        PubMed::of(serde_json::from_value(json!([paper("1001", &["1002"]), paper("1002", &[])])).unwrap());
    let server = Server::start(move |request, _| match request.get("filter") {
        "" => pubmed.answer(request),
        "doi:10.5555/1" => {
            let mut found = work(1);
            (found["abstract_inverted_index"], found["referenced_works"]) =
                (json!({"Found.": [0]}), json!(["https://openalex.org/W2"]));
            works(1, None, vec![found])
        }
        "openalex:W2" => works(1, None, vec![work(2)]),
        "cites:W1" => works(1, None, vec![work(3)]),
        _ => works(0, None, vec![]),
    });
    let desk = Desk::served_by(&server);
    desk.add("title,pmid,doi\nMine,1001,\nAlso mine,,10.5555/1\nNo id,,\n");
    desk.fetched(&["fetch", "fill"]);
    let [by_pmid, by_doi] = ["1001", "10.5555/1"].map(|id| desk.json(&["show", id]));
    assert_eq!(
        [&by_pmid["title"], &by_pmid["abstract"], &by_doi["abstract"]],
        ["Mine", "From PubMed.", "Found."]
    );
    assert_eq!(desk.papers(), 3);
    desk.fetched(&["fetch", "fill", "--cited", "--citing"]);
    assert_eq!((desk.papers(), &desk.json(&["info"])["citations"]), (6, &json!(2)));
}

#[test]
fn mesh_loads_descriptors_and_supplementary_records_from_whichever_year_is_there() {
    let server = Server::start(|request, number| {
        let kind = if request.path.starts_with("/desc") { "Descriptor" } else { "Supplemental" };
        let name = if kind == "Descriptor" { "DescriptorName" } else { "SupplementalRecordName" };
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        write!(gzip, "<{kind}RecordSet><{kind}Record><{name}><String>{kind}</String></{name}></{kind}Record></{kind}RecordSet>").unwrap();
        if number == 0 { status(404, "") } else { Reply { body: gzip.finish().unwrap(), ..ok("") } }
    });
    let desk = Desk::served_by(&server);
    assert_eq!(desk.fetched(&["fetch", "mesh"])["concepts"], 2);
    assert_eq!(desk.json(&["info"])["vocabularies"], json!(["mesh"]));
}

#[test]
fn a_full_text_that_keeps_failing_costs_only_itself() {
    let server = Server::start(|request, _| match request.path.as_str() {
        "/search" => ok(json!({"hitCount": 1, "resultList": {"result": [
            {"id": "7", "source": "MED", "pmid": "7", "pmcid": "PMC7", "title": "Cod", "pubYear": "1990"}]}})),
        _ => status(500, "no"),
    });
    let desk = Desk::served_by(&server);
    let output = desk.online(&["fetch", "europepmc", "cod", "--full-text", "--retries", "0"]);
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("kept only the record of \"Cod\""),
        "{output:?}"
    );
    assert_eq!(desk.papers(), 1);
}

#[test]
fn a_term_that_pubmed_drops_is_reported() {
    let server = Server::start(|_, _| {
        ok(
            "<eSearchResult><Count>0</Count><ErrorList><PhraseNotFound>tpyo</PhraseNotFound></ErrorList></eSearchResult>",
        )
    });
    let output = Desk::served_by(&server).online(&["fetch", "pubmed", "tpyo"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("does not know \"tpyo\""), "{output:?}");
}
