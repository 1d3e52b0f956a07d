use std::process::Command;

use serde_json::Value;

use crate::{Desk, SAMPLE, column, succeeded};

#[test]
#[cfg(unix)]
fn every_command_that_the_demo_shows_works() {
    let desk = Desk::new();
    let shown = desk.text(&["demo", "--corpus", "it's here"]);
    let commands: Vec<&str> = shown
        .lines()
        .filter(|line| line.contains(" --corpus "))
        .map(|line| line.trim_start_matches(['$', ' ']))
        .collect();
    assert_eq!(commands.len(), 12);
    for command in commands {
        let printed =
            succeeded(Command::new("sh").args(["-c", command]).current_dir(desk.path("")).output().unwrap());
        assert!(printed.lines().count() > 5, "{command}: {printed}");
    }
}

#[test]
fn the_demo_finds_both_of_its_planted_links() {
    let desk = Desk::new();
    assert_eq!(column(&desk.json(&["demo"])["discovery"]["candidates"], "concept")[0], "Fish Oils");
    assert_eq!(
        column(&desk.json(&["--corpus", "demo.lbd", "discover", "migraine"])["candidates"], "concept")[0],
        "Magnesium"
    );
}

#[test]
fn the_demo_never_enters_a_real_corpus() {
    let desk = Desk::new();
    desk.add("{\"title\": \"Mine\"}");
    succeeded(desk.command(&["demo"]).env("LBD_CORPUS", "corpus.lbd").output().unwrap());
    assert!(desk.error(&["demo", "--corpus", "corpus.lbd"]).contains("holds other papers"));
    assert_eq!(desk.papers(), 1);
}

#[test]
fn every_sample_record_says_that_it_is_invented() {
    let records: Vec<Value> = SAMPLE.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(records.len() >= 120);
    for record in records {
        assert!(
            record["id"].as_str().unwrap().starts_with("demo-")
                && record["venue"].as_str().unwrap().starts_with("Model-written")
        );
        assert!(record["pmid"].is_null() && record["doi"].is_null());
    }
}
