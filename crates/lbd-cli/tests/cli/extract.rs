use std::io::Write;

use serde_json::{Value, json};

use crate::meaning::write_tiny_encoder;
use crate::{Desk, column, succeeded};

/// A chemical and a disease, with a relation between them.
fn pubtator(numbers: std::ops::Range<usize>) -> String {
    let record = |number: usize| {
        let id = 100 + number;
        format!(
            "{id}|t|Paper {number:02}\n{id}|a|fish oil and cold hands\n{id}\t9\t17\tfish oil\tChemical\tC1\n\
            {id}\t22\t32\tcold hands\tDisease\tD1\n{id}\ttreat\tC1\tD1\n\n"
        )
    };
    numbers.map(record).collect()
}

#[test]
fn imported_annotations_need_no_model_and_the_shipped_tagger_says_what_it_needs() {
    let desk = Desk::new();
    desk.add(&pubtator(0..3));
    let found = desk.json(&["extract", "101"]);
    assert_eq!(
        (&found["tagger"], column(&found["mentions"], "type")),
        (&json!("imported"), vec!["chemical", "disease"])
    );
    assert!(desk.text(&["extract", "101"]).contains("fish oil –treat→ cold hands"));
    assert_eq!(desk.text(&["extract", "--all", "--json"]).lines().count(), 3);
    assert!(
        desk.text(&["extract", "--all", "--csv"])
            .contains("102,,imported,fish oil,chemical,treat,cold hands,disease,true,1,false,")
    );
    assert!(desk.text(&["extract", "--all"]).contains("fish oil – cold hands (3)"));
    assert!(desk.error(&["extract", "101", "--tagger", "biomedical"]).contains("all-MiniLM-L6-v2"));
    assert!(desk.error(&["extract", "101", "--tagger", "biomed"]).contains("not science, biomedical"));
    assert!(desk.error(&["extract", "101", "999"]).contains("999"));
    assert_eq!(desk.run(&["extract"]).status.code(), Some(2));
}

#[test]
fn a_tagger_is_trained_scored_and_used_on_piped_text() {
    let desk = Desk::new();
    write_tiny_encoder(&desk);
    desk.write("train.txt", pubtator(0..40));
    desk.write("test.txt", pubtator(38..44));
    let train = [
        "train",
        "tagger",
        "train.txt",
        "--exclude",
        "test.txt",
        "--model",
        "tiny",
        "--out",
        "mine",
        "--epochs",
        "25",
    ];
    assert_eq!(desk.json(&train)["papers"], json!([33, 5]));
    assert_eq!(desk.files_in("mine").len(), 2);
    assert!(desk.error(&train).contains("already holds a model"));

    let scores =
        desk.json(&["evaluate", "tagger", "test.txt", "--of", "mine", "--of", "mine", "--against", "mine"]);
    let entities = &scores["measures"][0];
    assert_eq!(
        [&entities["name"], &entities["f1"], &entities["baselines"][0]["p_value"]],
        [&json!("entities"), &json!(1.0), &json!(1.0)]
    );
    assert!(desk.error(&["evaluate", "tagger", "test.txt", "--model", "tiny"]).contains("fits no other"));
    assert!(
        desk.error(&["train", "full-text", "train.txt", "--model", "tiny", "--out", "other"])
            .contains("labelled results")
    );

    let mut child = desk.command(&["extract", "-", "--tagger", "mine", "--json"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"fish oil and cold hands\n").unwrap();
    let found: Value = serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap();
    assert_eq!(column(&found["mentions"], "text"), ["fish oil", "cold hands"]);
    assert!(!desk.path("corpus.lbd").exists());
}

#[test]
fn deep_walk_tells_two_rings_apart_and_its_vectors_are_never_overwritten() {
    let desk = Desk::new();
    let cited = |work: usize| [2, 4, 10].map(|step| format!("w{}", (work + step) % 80));
    let papers = (0..80).map(|work| {
        json!({"id": format!("w{work}"), "title": format!("Work {work}"), "references": cited(work)})
            .to_string()
            + "\n"
    });
    desk.add(&String::from_iter(papers));
    let walked = desk.json(&["train", "graph", "--out", "vectors.jsonl"]);
    assert_eq!((&walked["works"], &walked["citations"]), (&json!(80), &json!(240)));
    assert_eq!(lbd::ie::labelled::read_vectors(&desk.path("vectors.jsonl"), None).unwrap()["w7"].len(), 128);
    assert!(desk.error(&["train", "graph", "--out", "vectors.jsonl"]).contains("exists"));

    desk.write(
        "edges.csv",
        String::from_iter((0..80).flat_map(|work| cited(work).map(|cited| format!("w{work},{cited}\n")))),
    );
    desk.write(
        "labels.tsv",
        String::from_iter(
            (0..80).map(|work| format!("w{work}\t{}\t{}\n", work % 2, ["train", "test"][work / 2 % 2])),
        ),
    );
    let scores = desk.json(&["evaluate", "graph", "edges.csv", "labels.tsv"]);
    assert_eq!((&scores["accuracy"], &scores["commonest_class"]), (&json!(1.0), &json!(0.5)));
}
