use std::fs;

use serde_json::Value;

use crate::{Desk, SAMPLE, column};

const QUESTIONS: [&[&str]; 3] = [
    &["discover", "raynaud disease"],
    &["connect", "raynaud disease", "\"fish oil\" OR \"bleeding time\""],
    &["search", "vasospasm in the cold"],
];

/// The answers, without the count of the papers that were hidden.
fn answers(desk: &Desk, options: &[&str]) -> [Value; 3] {
    QUESTIONS.map(|question| {
        let mut answer = desk.json(&[question, options].concat());
        answer.as_object_mut().unwrap().remove("corpus").unwrap();
        answer
    })
}

#[test]
fn until_gives_the_result_of_a_corpus_that_never_held_later_papers() {
    let (all, earlier) = (Desk::with_sample(), Desk::new());
    all.add("{\"title\": \"Undated: fish oil cures Raynaud's disease and vasospasm\"}");
    let is_earlier =
        |line: &&str| serde_json::from_str::<Value>(line).unwrap()["year"].as_i64() <= Some(1982);
    earlier.add(&SAMPLE.lines().rev().filter(is_earlier).collect::<Vec<_>>().join("\n"));
    assert_ne!(answers(&all, &[]), answers(&earlier, &[]));
    assert_eq!(answers(&all, &["--until", "1982"]), answers(&earlier, &[]));
    assert!(
        all.text(&["discover", "migraine", "--until", "1982"]).contains("published later, 1 with no year")
    );
    assert!(all.error(&["discover", "migraine", "--until", "1900"]).contains("papers are hidden"));
}

#[test]
fn answers_do_not_depend_on_threads_or_on_the_cache() {
    let [one, other] = [(); 2].map(|()| Desk::with_sample());
    let cold = answers(&one, &["--threads", "1"]);
    assert_eq!(cold, answers(&one, &[]));
    assert_eq!(cold, answers(&other, &["--threads", "5"]));
}

#[test]
fn indexes_follow_the_papers_and_stale_ones_are_deleted() {
    let desk = Desk::with_sample();
    let direct = || desk.json(&["connect", "migraine", "magnesium"])["direct"].clone();
    assert_eq!(direct(), 0);
    let before = desk.files_in("corpus.lbd/derived");
    desk.add("{\"id\": \"new\", \"title\": \"Magnesium for migraine\"}");
    assert_eq!(direct(), 1);
    // Only what was derived from the first batch alone is still good.
    assert_eq!(before.iter().filter(|file| file.exists()).count(), 2);
    desk.text(&["remove", "new"]);
    assert_eq!(direct(), 0);
}

#[test]
fn a_corpus_that_cannot_keep_indexes_still_answers() {
    let desk = Desk::with_sample();
    let expected = answers(&desk, &[]);
    fs::remove_dir_all(desk.path("corpus.lbd/derived")).unwrap();
    desk.write("corpus.lbd/derived", "a file in the folder's way");
    assert_eq!(answers(&desk, &[]), expected);
}

#[test]
fn a_vocabulary_brings_synonyms_until_it_is_removed() {
    let desk = Desk::with_sample();
    desk.write("terms.csv", "name,synonyms\nMigraine,hemicrania\n");
    assert!(desk.error(&["discover", "hemicrania"]).contains("no paper mentions \"hemicrania\""));
    assert_eq!(desk.json(&["vocabulary", "add", "terms.csv"])["concepts"], 1);
    assert_eq!(desk.json(&["discover", "hemicrania"])["a"]["name"], "Migraine");
    desk.text(&["vocabulary", "remove", "terms.csv"]);
    assert_eq!(desk.run(&["discover", "hemicrania"]).status.code(), Some(1));
}

#[test]
fn a_list_of_candidates_may_be_typed_or_saved_from_a_spreadsheet() {
    let desk = Desk::with_sample();
    for list in [
        "ketamine\nMagnesium\n",
        "\u{feff}Drug\r\n\r\n# maybe\r\nketamine,\r\n\"Magnesium\"",
        "Dose;Drug\n1;ketamine\n2;Magnesium\n",
    ] {
        desk.write("list", list);
        assert_eq!(
            column(&desk.json(&["discover", "migraine", "--among", "list"])["candidates"], "concept"),
            ["Magnesium", "Ketamine"]
        );
    }
}

#[test]
fn lists_come_as_csv() {
    let desk = Desk::with_sample();
    for question in QUESTIONS {
        assert_eq!(desk.text(&[question, &["--csv", "--top", "3"]].concat()).lines().count(), 4);
    }
}

#[test]
fn the_default_output_opens_with_the_forms_and_marks_negation() {
    let shown = Desk::with_sample().text(&["connect", "raynaud", "fish oil", "--top", "20"]);
    assert!(
        shown.starts_with("A  Raynaud Disease is in 21 papers\n   written as Raynaud's disease (11)"),
        "{shown}"
    );
    assert!(
        shown.contains("They already co-occur, in 1 of")
            && shown.contains("(negated)")
            && shown.contains("therapeutic use)"),
        "{shown}"
    );
}
