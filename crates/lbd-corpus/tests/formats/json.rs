use serde_json::json;

use crate::{assert_fields, error, papers, read, titles};

#[test]
fn a_bad_line_is_skipped_with_its_number() {
    let (papers, problems) = read(
        "{\"title\": \"Cut\n{\"title\": \"Cod\"}\n\n{\"year\": 1990}\n7\n{\"title\": 7}\n{\"abstract\": \"Eel\"}",
    );
    assert_eq!(titles(&papers), ["Cod", ""]);
    assert_eq!(
        problems.iter().map(|problem| &problem[..8]).collect::<Vec<_>>(),
        ["input:1:", "input:4:", "input:5:", "input:6:"]
    );
}

#[test]
fn fields_are_read_leniently() {
    let line = r#"{"ID": 7, "Title": "Cod", "abstract": ["One.", "Two."], "year": "1990-05", "venue": null, "authors": [{"name": "Ray"}], "references": [8], "extra": {}}"#;
    assert_fields(
        &papers(line)[0],
        json!({"id": "7", "title": "Cod", "abstract": "One. Two.", "year": 1990, "authors": ["Ray"], "references": ["8"]}),
    );
}

#[test]
fn arrays_wrappers_and_pretty_printing_give_the_same_papers() {
    let list = json!([{"title": "Cod"}, {"title": "Eel"}]);
    let wrapped = json!({"count": 2, "papers": list});
    for text in [
        format!("{list}"),
        format!("{list:#}"),
        format!("{wrapped}"),
        format!("{wrapped:#}"),
        format!("{:#}\n{:#}\n", list[0], list[1]),
    ] {
        assert_eq!(titles(&papers(&text)), ["Cod", "Eel"], "{text}");
    }
}

#[test]
fn a_document_that_is_cut_short_is_an_error() {
    assert!(error("[\n{\"title\": \"Cod\"},\n{\"title\":").starts_with("input:3: bad JSON"));
}
