use std::collections::HashSet;

use lbd::eval::{Confusion, ndcg};
use lbd::ie::find_abbreviations;

use crate::{literature, unzipped};

/// Errors were studied on the even records only, so the odd ones are held out.
#[test]
#[ignore = "needs the data sets"]
fn abbreviations_agree_with_ab3p() {
    let text = unzipped("labelled/ab3p/med1250.txt.gz");
    let mut halves = [Confusion::default(); 2];
    for (index, record) in text.split("\n\n").filter(|record| !record.trim().is_empty()).enumerate() {
        let lines: Vec<&str> = record.trim_start().lines().filter(|line| !line.starts_with("//")).collect();
        let gold: HashSet<(&str, &str)> =
            lines.iter().filter_map(|line| line.strip_prefix("  ")?.trim().split_once('|')).collect();
        let mut found = HashSet::new();
        for line in lines.iter().filter(|line| !line.starts_with("  ")) {
            found.extend(
                find_abbreviations(line).into_iter().map(|pair| (&line[pair.short], &line[pair.long])),
            );
        }
        halves[index % 2].add(&found, &gold);
    }
    for (half, counts) in ["even", "odd"].into_iter().zip(halves) {
        println!(
            "Ab3P, {half} records: P {:.3}, R {:.3}, F1 {:.3}",
            counts.precision(),
            counts.recall(),
            counts.f1()
        );
        assert!(counts.f1() >= 0.85);
    }
}

#[test]
#[ignore = "needs the data sets"]
fn search_finds_the_papers_behind_scifact_claims() {
    let literature = literature(&["labelled/scifact/corpus.jsonl.gz"]);
    let gain = |line: &str| {
        let claim: serde_json::Value = serde_json::from_str(line).unwrap();
        let relevant = claim["relevant"].as_array().unwrap();
        let hits = literature.search(claim["query"].as_str().unwrap(), 10).unwrap().hits;
        ndcg(hits.iter().map(|hit| relevant.iter().any(|id| *id == hit.id)), relevant.len(), 10)
    };
    let gains: Vec<f64> = unzipped("labelled/scifact/test.jsonl.gz").lines().map(gain).collect();
    let mean = gains.iter().sum::<f64>() / gains.len() as f64;
    println!("SciFact test: nDCG@10 {mean:.3} over {} claims", gains.len());
    assert!(mean >= 0.68);
}
