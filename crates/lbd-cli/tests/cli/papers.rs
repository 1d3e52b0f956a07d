use std::io::Read;

use serde_json::json;

use crate::{Desk, SAMPLE, succeeded};

#[test]
fn add_reports_what_it_read_and_where_it_skipped() {
    let desk = Desk::new();
    desk.write("in/a.csv", "pmid,title\n1,Cod\n2,\n");
    desk.write("in/b/c.jsonl", "{\"pmid\": 1, \"title\": \"Cod\", \"year\": 1990}\n{\"title\": \"Eel\"}");
    let output = desk.run(&["add", "in", "--json"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("a.csv:3: the record has neither"));
    let report: serde_json::Value = serde_json::from_str(&succeeded(output)).unwrap();
    assert_eq!(
        ["read", "added", "merged", "skipped", "without_year"].map(|field| report[field].clone()),
        [4, 2, 1, 1, 1]
    );
    assert_eq!(desk.json(&["show", "PMID:1"]), json!({"id": "1", "pmid": "1", "title": "Cod", "year": 1990}));
}

#[test]
fn an_unreadable_file_leaves_the_corpus_as_it_was() {
    let desk = Desk::new();
    desk.write("good.csv", "title\nEel\n");
    desk.write("cut.xml", "<PubmedArticleSet>\n<PubmedArticle>");
    desk.write("blank.csv", "title,year\n,1990\n");
    assert!(desk.error(&["add", "good.csv", "cut.xml"]).contains("cut.xml:2: the file stops"));
    assert!(desk.error(&["add", "blank.csv"]).contains("no paper could be read"));
    assert!(!desk.path("corpus.lbd").exists());
    desk.add("title\nCod");
    assert!(desk.error(&["add", "good.csv", "missing.csv"]).contains("missing.csv"));
    assert_eq!(desk.papers(), 1);
}

#[test]
fn a_mistyped_corpus_is_an_error_and_is_not_created() {
    let desk = Desk::new();
    for command in [&["info"][..], &["remove", "1"], &["search", "cod"], &["export"]] {
        assert!(
            desk.error(&[command, &["--corpus", "typo"]].concat()).contains("there is no corpus at typo")
        );
    }
    assert!(!desk.path("typo").exists());
}

#[test]
fn remove_takes_all_of_its_papers_or_none() {
    let desk = Desk::with_sample();
    assert!(desk.error(&["remove", "demo-001", "nobody"]).contains("\"nobody\""));
    assert_eq!(desk.json(&["remove", "demo-001", "demo-002"]), json!({"removed": 2}));
    assert_eq!(desk.papers() as usize, SAMPLE.lines().count() - 2);
}

#[test]
fn an_export_reads_back_equal() {
    let desk = Desk::with_sample();
    for format in ["jsonl", "csv"] {
        let copy = Desk::new();
        copy.add(&desk.text(&["export", "--format", format]));
        assert_eq!(copy.text(&["export"]), desk.text(&["export"]), "{format}");
    }
}

#[test]
fn tags_limit_a_question() {
    let desk = Desk::with_sample();
    desk.write("mine.csv", "title\nMigraine in eels\n");
    desk.text(&["add", "mine.csv", "--tag", "mine"]);
    assert_eq!(desk.json(&["search", "migraine", "--within", "mine"])["total"], 1);
    assert!(desk.error(&["info", "--within", "mien"]).contains("did you mean \"mine\""));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let desk = Desk::new();
    desk.add(
        &(0..2000)
            .map(|id| format!("{{\"id\": {id}, \"title\": \"{}\"}}\n", "tide ".repeat(50)))
            .collect::<String>(),
    );
    for format in ["jsonl", "csv"] {
        let mut child = desk.command(&["export", "--format", format]).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn a_papers_text_cannot_steer_the_terminal() {
    let desk = Desk::new();
    desk.add(r#"{"id": "a\u001b[2J", "title": "Cod \u001b]0;owned\u0007", "abstract": "Cod\u009b2J swim.", "authors": ["\u001b[1m"]}"#);
    for command in [["search", "cod"], ["show", "a\u{1b}[2J"]] {
        assert!(!desk.text(&command).contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn wrong_usage_exits_with_two() {
    let desk = Desk::new();
    for args in [
        &["discover"][..],
        &["discover", "a", "--type", "planet"],
        &["info", "--csv"],
        &["add", "x", "--until", "1990"],
        &["--json", "search", "a", "--csv"],
    ] {
        assert_eq!(desk.run(args).status.code(), Some(2), "{args:?}");
    }
}

#[test]
fn a_folder_of_text_becomes_papers_or_the_full_text_of_papers() {
    let desk = Desk::new();
    desk.add("@misc{ray1990, title = {Cod}}\n@misc{k, title = {Eel}, doi = {10.5555/eel}}");
    for name in ["ray1990.txt", "10.5555_eel.txt", "nobody.txt", "README.txt"] {
        desk.write(&format!("texts/{name}"), format!("About {name}\n\nNets are fine."));
    }
    let attached = desk.json(&["add", "texts", "--attach"]);
    assert_eq!([&attached["added"], &attached["merged"], &attached["skipped"]], [0, 2, 2]);
    desk.text(&["add", "texts/nobody.txt", "--attach-to", "ray1990"]);
    assert_eq!(desk.json(&["show", "ray1990"])["sections"][0]["text"], "About nobody.txt\n\nNets are fine.");
    assert_eq!(desk.json(&["add", "texts", "--corpus", "other"])["added"], 3);
}

#[test]
fn update_files_apply_in_numeric_order() {
    let desk = Desk::new();
    let article = |title: &str| {
        format!(
            "<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
        )
    };
    let deletion = "<DeleteCitation><PMID>1</PMID></DeleteCitation>";
    for (number, content) in [(9, article("The first title")), (10, article("Second")), (11, deletion.into())]
    {
        desk.write(
            &format!("{}/n{number}.xml", if number < 11 { "in" } else { "later" }),
            format!("<PubmedArticleSet>{content}</PubmedArticleSet>"),
        );
    }
    desk.text(&["add", "in"]);
    assert_eq!(desk.json(&["show", "1"])["title"], "Second");
    assert_eq!((&desk.json(&["add", "later"])["removed"], desk.papers()), (&json!(1), 0));
}

#[test]
fn a_correction_wins_only_when_asked_to() {
    let desk = Desk::new();
    desk.add("pmid,title,abstract,year\n1,Cod,A long mistake.,1990");
    desk.write("fix.csv", "pmid,title,abstract\n1,Cod,Right.");
    desk.text(&["add", "fix.csv"]);
    assert_eq!(desk.json(&["show", "1"])["abstract"], "A long mistake.");
    desk.text(&["add", "fix.csv", "--replace"]);
    assert_eq!(
        desk.json(&["show", "1"]),
        json!({"id": "1", "pmid": "1", "title": "Cod", "abstract": "Right.", "year": 1990})
    );
}

#[test]
fn any_result_can_be_exported_as_its_papers() {
    let desk = Desk::with_sample();
    assert_eq!(
        desk.text(&["search", "migraine", "--top", "3", "--export", "ris"]).matches("TY  - ").count(),
        3
    );
    assert_eq!(
        desk.text(&["connect", "migraine", "magnesium", "--top", "1", "--topics", "0", "--export", "bibtex"])
            .matches("@article{")
            .count(),
        2
    );
    assert!(desk.text(&["discover", "migraine", "--export", "jsonl"]).lines().count() > 10);
    assert_eq!(desk.text(&["export", "demo-002", "demo-001", "demo-002"]).lines().count(), 2);
}
