//! Recorded replies and real papers, which are not part of the project. `LBD_DATA` names their folder.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::mock::{PubMed, Reply, Server, ok};
use crate::{Desk, column};

fn data(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("LBD_DATA").expect("LBD_DATA names the folder of the data sets")).join(path)
}

fn recorded(path: &str) -> Reply {
    Reply { body: fs::read(data("formats").join(path)).unwrap(), ..ok("") }
}

#[test]
#[ignore = "needs the data sets"]
fn around_migraine_leads_to_drugs_of_the_classes_tried_in_it() {
    let all = Desk::new();
    all.text(&["add", data("corpora/drug-reviews.csv.gz").to_str().unwrap()]);
    let pubmed =
        PubMed::of(all.text(&["export"]).lines().map(|line| serde_json::from_str(line).unwrap()).collect());
    let server = Server::start(move |request, _| pubmed.answer(request));
    let desk = Desk::served_by(&server);
    println!(
        "{}",
        String::from_utf8_lossy(&desk.online(&["fetch", "pubmed", "migraine", "--around"]).stderr)
    );
    let found = desk.fetched(&["discover", "migraine", "--type", "drug", "--check", "pubmed"]);
    let names = column(&found["candidates"], "concept");
    println!("From {} papers: {names:?}", desk.papers());
    // Analgesics, calcium channel blockers, anticonvulsants and antidepressants are the classes that
    // are tried in migraine.
    let tried = "tramadol codeine oxycodone fentanyl ketamine lidocaine ibuprofen indomethacin celecoxib \
                 nifedipine amlodipine diltiazem felodipine vigabatrin felbamate tiagabine oxcarbazepine \
                 phenytoin carbamazepine paroxetine sertraline citalopram bupropion";
    assert!(
        names.iter().filter(|name| tried.split(' ').any(|drug| name.eq_ignore_ascii_case(drug))).count() >= 6
    );
}

#[test]
#[ignore = "needs the data sets"]
fn recorded_replies_are_understood() {
    let server = Server::start(|request, number| match request.path.as_str() {
        "/esearch.fcgi" => recorded(&format!("eutils/esearch{}.xml", request.get("term"))),
        "/efetch.fcgi" if number == 1 => recorded("eutils/pubmed3.html"),
        "/efetch.fcgi" => recorded("eutils/efetch_citation_22663011.xml"),
        "/publications/export/biocjson" => {
            recorded(&format!("pubtator3/export_{}.json", request.get("pmids")))
        }
        "/search" => recorded("europepmc/search_pmid_20516115.json"),
        "/PMC3040717/fullTextXML" => recorded("eutils/pmc3040717.xml"),
        _ => recorded("openalex/openalex_response.json"),
    });
    let desk = Desk::served_by(&server);
    for (file, count) in
        [("1", "63"), ("2", "42,249"), ("3", "2,651"), ("5", "5"), ("6", "1,018"), ("7", "330"), ("8", "no")]
    {
        let output = desk.online(&["fetch", "pubmed", file, "--pubtator", "--limit", "5"]);
        assert!(
            output.status.success()
                && String::from_utf8_lossy(&output.stderr).starts_with(&format!("PubMed has {count} papers")),
            "{output:?}"
        );
    }
    desk.fetched(&["fetch", "europepmc", "x", "--full-text", "--pubtator"]);
    desk.fetched(&["fetch", "openalex", "x"]);
    let [melanoma, brca] = ["22663011", "20516115"].map(|id| desk.json(&["show", id]));
    assert_eq!((desk.papers(), melanoma["relations"].as_array().unwrap().len()), (3, 16));
    assert!(
        brca["sections"].as_array().unwrap().len() > 5 && brca["annotations"].as_array().unwrap().len() > 5
    );
}

#[test]
#[ignore = "needs the data sets"]
fn real_exports_import_with_the_right_counts_and_read_back_equal() {
    let counts = [
        ("formats/bibtex", 124, 124),
        ("formats/bioc", 200, 100),
        ("formats/embase-csv", 12, 6),
        ("formats/europepmc", 11, 11),
        ("formats/jats", 7, 7),
        ("formats/misnamed/Cancer.csv", 1000, 1000),
        ("formats/nbib", 122, 122),
        ("formats/openalex", 1, 1),
        ("formats/other-csv", 24, 24),
        ("formats/pubmed-csv", 50, 50),
        ("formats/pubmed-csv-legacy", 58, 58),
        ("formats/pubmed-xml", 121, 120),
        ("formats/pubtator3", 2, 2),
        ("formats/ris", 99, 93),
        ("formats/s2orc", 1000, 1000),
        ("formats/wos", 158, 58),
        ("labelled/bc5cdr", 1500, 1500),
    ];
    for (path, read, added) in counts {
        let desk = Desk::new();
        let report = desk.json(&["add", data(path).to_str().unwrap()]);
        assert_eq!(
            [&report["read"], &report["added"], &report["problems"]],
            [&json!(read), &json!(added), &json!([])],
            "{path}"
        );
        for format in ["jsonl", "ris", "bibtex"] {
            let copy = Desk::new();
            copy.add(&desk.text(&["export", "--format", format]));
            assert!(copy.text(&["export"]) == desk.text(&["export"]), "{path} as {format}");
        }
    }
}

#[test]
#[ignore = "needs the data sets"]
fn full_text_corpora_import_with_their_citations() {
    for (path, papers, citations) in
        [("corpora/elife.tar.gz", 482, 500..520), ("corpora/plants.tar.gz", 786, 525..545)]
    {
        let desk = Desk::new();
        desk.text(&["add", data(path).to_str().unwrap()]);
        let info = desk.json(&["info"]);
        assert!(
            info["papers"] == papers && citations.contains(&info["citations"].as_u64().unwrap()),
            "{path}: {info}"
        );
    }
}

#[test]
#[ignore = "needs the data sets"]
fn deep_walk_reaches_its_published_accuracy_on_cora() {
    let [edges, labels] =
        ["edges", "labels"].map(|part| data(&format!("labelled/citation-graphs/cora.{part}.tsv")));
    let scores = Desk::new().json(&[
        "evaluate",
        "graph",
        edges.to_str().unwrap(),
        labels.to_str().unwrap(),
        "--threads",
        "1",
    ]);
    println!("DeepWalk on Cora: {scores}");
    assert!(scores["accuracy"].as_f64().unwrap() >= 0.67);
}
