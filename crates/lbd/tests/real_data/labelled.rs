use std::collections::HashSet;

use lbd::eval::{Confusion, ndcg};
use lbd::ie::find_abbreviations;
use lbd::{Literature, SearchMode};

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

fn scifact() -> Literature {
    literature(&["labelled/scifact/corpus.jsonl.gz"])
}

fn scifact_gain(literature: &Literature, mode: SearchMode) -> f64 {
    let gain = |line: &str| {
        let claim: serde_json::Value = serde_json::from_str(line).unwrap();
        let relevant = claim["relevant"].as_array().unwrap();
        let hits = literature.search_by(mode, claim["query"].as_str().unwrap(), 10).unwrap().hits;
        ndcg(hits.iter().map(|hit| relevant.iter().any(|id| *id == hit.id)), relevant.len(), 10)
    };
    let gains: Vec<f64> = unzipped("labelled/scifact/test.jsonl.gz").lines().map(gain).collect();
    let mean = gains.iter().sum::<f64>() / gains.len() as f64;
    println!("SciFact test, {mode:?}: nDCG@10 {mean:.3} over {} claims", gains.len());
    mean
}

#[test]
#[ignore = "needs the data sets"]
fn search_finds_the_papers_behind_scifact_claims() {
    assert!(scifact_gain(&scifact(), SearchMode::Keyword) >= 0.68);
}

#[test]
#[cfg(all(feature = "neural", feature = "online"))]
#[ignore = "needs the data sets, and downloads a model"]
fn hybrid_search_finds_them_better() {
    use lbd::nn::{Hub, MINI_LM, Mode};

    let encoder =
        lbd::embed::SentenceEncoder::load(&Hub::from_env().model(MINI_LM, &lbd::Silent).unwrap(), Mode::Int8)
            .unwrap();
    let literature = scifact().with_embedder(std::sync::Arc::new(encoder));
    assert!(
        scifact_gain(&literature, SearchMode::Semantic) >= 0.63
            && scifact_gain(&literature, SearchMode::Hybrid) >= 0.72
    );
}
