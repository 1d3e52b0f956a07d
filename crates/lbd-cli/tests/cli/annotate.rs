use serde_json::Value;

use crate::meaning::write_tiny_encoder;
use crate::{Desk, succeeded};

const VECTORS: [&str; 4] = ["annotate", "--no-extraction", "--embedder", "tiny"];

fn with_papers() -> Desk {
    let desk = Desk::new();
    write_tiny_encoder(&desk);
    desk.write(
        "papers.jsonl",
        "{\"title\": \"fish oil\"}\n{\"title\": 5}\n{\"id\": \"b\", \"title\": \"cold hands\"}\n",
    );
    desk.write("annotated.jsonl", desk.text(&[&VECTORS[..], &["papers.jsonl"]].concat()));
    desk
}

#[test]
fn the_same_papers_come_out_and_add_keeps_their_vectors() {
    let desk = with_papers();
    let output = desk.run(&["add", "annotated.jsonl"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("0 extractions and 2 vectors"), "{output:?}");
    desk.text(&["add", "papers.jsonl", "--corpus", "plain"]);
    assert_eq!(desk.text(&["export"]), desk.text(&["export", "--corpus", "plain"]));
    let search = ["search", "fish", "--mode", "semantic", "--model", "tiny"];
    assert_eq!(desk.json(&search), desk.json(&[&search[..], &["--corpus", "plain"]].concat()));
}

#[test]
fn a_bad_line_is_named_and_an_empty_stream_is_no_error() {
    let desk = with_papers();
    let output = desk.run(&[&VECTORS[..], &["papers.jsonl"]].concat());
    assert!(String::from_utf8_lossy(&output.stderr).contains("papers.jsonl:2"));
    let paper: Value = serde_json::from_str(succeeded(output).lines().next().unwrap()).unwrap();
    assert_eq!(paper["computed"][0]["vector"].as_array().unwrap().len(), 64);
    assert_eq!(desk.text(&VECTORS), "");
}

#[test]
fn a_first_add_that_fails_leaves_no_folder_behind() {
    let desk = with_papers();
    let line = std::fs::read_to_string(desk.path("annotated.jsonl")).unwrap();
    desk.write("many.jsonl", line.repeat(2100));
    desk.write("bad.xml", "<PubmedArticleSet><PubmedArticle>");
    desk.error(&["add", "many.jsonl", "bad.xml"]);
    assert!(!desk.path("corpus.lbd").exists());
}

#[test]
fn a_revision_from_pubmed_still_replaces_its_paper() {
    let desk = with_papers();
    let xml = |title: &str| {
        format!(
            "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><ArticleTitle>{title}\
        </ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
        )
    };
    desk.add(&xml("cold hands"));
    desk.write("update.xml", xml("fish oil"));
    desk.add(&desk.text(&[&VECTORS[..], &["update.xml"]].concat()));
    assert_eq!(desk.json(&["show", "7"])["title"], "fish oil");
}

#[test]
fn files_whose_ids_clash_are_refused_and_earlier_work_passes_through() {
    let desk = with_papers();
    desk.write("other.csv", "id,title\nb,oil\n");
    assert!(desk.error(&[&VECTORS[..], &["papers.jsonl", "other.csv"]].concat()).contains("two files"));

    let lines = std::fs::read_to_string(desk.path("annotated.jsonl")).unwrap();
    assert_eq!(desk.text(&[&VECTORS[..], &["annotated.jsonl"]].concat()), lines);
    desk.write("earlier.jsonl", lines.replace("\"model\":\"", "\"model\":\"earlier "));
    assert_eq!(desk.text(&[&VECTORS[..], &["earlier.jsonl"]].concat()).matches("\"model\"").count(), 4);
}
