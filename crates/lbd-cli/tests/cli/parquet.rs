use serde_json::json;

use crate::{Desk, column};

fn save(desk: &Desk, file: &str, args: &[&str]) {
    let output = desk.run(args);
    assert!(output.status.success() && output.stdout.starts_with(b"PAR1"), "{output:?}");
    desk.write(file, output.stdout);
}

#[test]
fn papers_read_back_equal_from_a_file_a_folder_of_parts_and_a_pipe() {
    let desk = Desk::with_sample();
    desk.add(&json!({
        "id": "007", "pmid": "5", "doi": "10.5555/x", "pmcid": "PMC1", "arxiv": "2101.00001", "anthology": "P19-1001",
        "openalex": "W1", "s2": "9", "citation_key": "ray", "aliases": ["r1"], "title": "=Cod", "abstract": "Eels swim.",
        "abstract_parts": [{"category": "RESULTS", "start": 0, "end": 4}], "year": 1990, "authors": ["Ray, Ann"],
        "venue": "Sea", "volume": "1", "issue": "2", "pages": "3-4", "headings": ["*Cod/blood"], "chemicals": ["Oil"],
        "keywords": ["a; b"], "types": ["Review"], "references": ["6"], "reference_aliases": {"6": ["10.5555/y"]},
        "other_references": ["W2"], "sections": [{"heading": "Results", "text": "Cod\n\nswim."}], "tags": ["sea"],
        "annotations": [{"field": {"section": 0}, "start": 0, "end": 3, "text": "Cod", "type": "Species", "id": "1"}],
        "relations": [{"type": "eats", "head": "1", "tail": "1"}], "retracted": true,
    }).to_string());
    save(&desk, "parts/part-0.parquet", &["export", "--format", "parquet"]);
    save(&desk, "parts/part-1.parquet", &["export", "--parquet", "--until", "1"]);
    desk.write("parts/_SUCCESS", "");
    for (corpus, path) in [("file", "parts/part-0.parquet"), ("folder", "parts"), ("pipe", "-")] {
        let file = std::fs::File::open(desk.path("parts/part-0.parquet")).unwrap();
        let output = desk.command(&["add", path, "--corpus", corpus]).stdin(file).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        assert_eq!(desk.text(&["export", "--corpus", corpus]), desk.text(&["export"]));
    }
}

#[test]
fn a_table_of_scores_reads_back_as_pairs() {
    let desk = Desk::with_sample();
    desk.write("pairs.csv", "a,c\nmigraine,magnesium\nmigraine,unheard of\n");
    save(&desk, "scores.parquet", &["score", "pairs.csv", "--parquet"]);
    let pairs = &desk.json(&["score", "scores.parquet"])["pairs"];
    assert_eq!(column(pairs, "c"), ["magnesium", "unheard of"]);
    assert_eq!(pairs, &desk.json(&["score", "pairs.csv"])["pairs"]);
}

#[test]
fn every_kind_of_answer_fits_its_columns() {
    let desk = Desk::with_sample();
    for question in [
        "search fish",
        "discover migraine",
        "connect migraine magnesium",
        "story migraine magnesium",
        "review",
    ] {
        save(&desk, "answer", &Vec::from_iter(question.split(' ').chain(["--parquet"])));
    }
}

#[test]
fn a_file_that_is_cut_short_adds_nothing() {
    let desk = Desk::with_sample();
    let bytes = desk.run(&["export", "--parquet"]).stdout;
    desk.write("cut.parquet", &bytes[..bytes.len() / 2]);
    assert!(desk.error(&["add", "cut.parquet", "--corpus", "new"]).contains("bad Parquet"));
    assert!(!desk.path("new").exists());
}

#[test]
fn a_partitioned_table_gets_its_columns_from_its_folders() {
    let desk = Desk::new();
    desk.add("title\nCod\n");
    save(&desk, "table/year=1979/venue=The%20Sea/part.parquet", &["export", "--parquet"]);
    desk.text(&["add", "table", "--corpus", "new"]);
    let paper = desk.json(&["export", "--corpus", "new"]);
    assert_eq!((&paper["year"], &paper["venue"]), (&json!(1979), &json!("The Sea")));
}

#[test]
fn pairs_in_json_may_have_gaps_and_floats_but_need_both_fields() {
    let desk = Desk::with_sample();
    desk.write("pairs.json", r#"[{"A": "migraine", "C": 7157.0}, {}, {"A": "migraine", "C": null}]"#);
    assert_eq!(column(&desk.json(&["score", "pairs.json"])["pairs"], "c"), ["7157", ""]);
    for (json, cause) in [(r#"{"a": "x"}"#, "a and c"), (r#"{"a": "x", "c": ["y", "z"]}"#, "one name")] {
        desk.write("bad.json", json);
        assert!(desk.error(&["score", "bad.json"]).contains(cause));
    }
}
