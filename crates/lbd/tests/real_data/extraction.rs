//! The shipped models, as they run by default, on papers that they were neither trained nor tuned on.

use lbd::corpus::Section;
use lbd::ie::extraction::{Citance, Extraction, Extractor};
use lbd::ie::labelled::{Labelled, read_labelled};
use lbd::ie::neural::{FullText, GraphVectors, Measures, Model, Tagger};
use lbd::nn::{Hub, MINI_LM, ModelFiles};
use lbd::{Paper, Silent};
use rayon::prelude::*;
use serde_json::Value;

use crate::{data, literature, unzipped};

fn encoder() -> ModelFiles<'static> {
    Hub::from_env().model(MINI_LM, &Silent).unwrap()
}

fn set(path: &str) -> Vec<Labelled> {
    read_labelled(&data(path), None).unwrap()
}

fn tagged(model: &Model, set: &[Labelled]) -> Measures {
    Tagger::load(model, &encoder()).unwrap().evaluate(set).unwrap()
}

fn full_text() -> FullText {
    FullText::load(&Model::full_text(), &encoder(), &GraphVectors::new()).unwrap()
}

fn f1(measures: &Measures, name: &str, baseline: Option<&str>) -> f64 {
    let f1 = 100.0 * measures.get(name, baseline).unwrap().f1();
    println!("Extraction, {name}, {}: {f1:.1}", baseline.unwrap_or("ours"));
    f1
}

#[test]
#[ignore = "needs the data sets"]
fn the_science_tagger_reaches_its_floors() {
    let measures = tagged(
        &Model::science(),
        &[set("labelled/scierc/test.jsonl"), set("labelled/csabstruct/test.jsonl.gz")].concat(),
    );
    for (name, floor) in [("entities", 60.0), ("relations", 35.0), ("roles", 76.0)] {
        assert!(f1(&measures, name, None) >= floor, "{name}");
    }
}

#[test]
#[ignore = "needs the data sets"]
fn the_biomedical_tagger_reaches_its_floors() {
    let measures = tagged(&Model::biomedical(), &set("labelled/biored/test.pubtator.gz"));
    assert!(f1(&measures, "entities", None) >= 80.0);
    for name in ["relations, given entities", "related pairs, given entities"] {
        assert!(
            f1(&measures, name, None) >= 10.0 + f1(&measures, name, Some("all that share a sentence")),
            "{name}"
        );
    }
    let mut structured = [set("corpora/alzheimer"), set("corpora/plants.tar.gz")].concat();
    structured.retain(|labelled| labelled.has_labels() && labelled.paper.pmid.ends_with(['0', '5']));
    assert!(f1(&tagged(&Model::biomedical(), &structured), "roles", None) >= 85.0);
}

#[test]
#[ignore = "needs the data sets"]
fn slow_the_full_text_model_reaches_its_floors() {
    let (measures, results) =
        (full_text().evaluate(&set("labelled/scirex/dev.jsonl.gz"), &Silent).unwrap(), "4-ary, corpus level");
    assert!(f1(&measures, "mentions", None) >= 66.0 && f1(&measures, "salient mentions", None) >= 52.0);
    assert!(
        ["yes to all", "no to all"]
            .iter()
            .all(|baseline| f1(&measures, results, None) > f1(&measures, results, Some(baseline)))
    );
}

#[test]
#[ignore = "needs the data sets"]
fn citances_are_found_in_real_full_texts() {
    for (path, least) in [("corpora/elife.tar.gz", 450), ("corpora/plants.tar.gz", 450)] {
        let (literature, mut all, mut named) = (literature(&[path]), 0, 0);
        for cited in literature.papers().unwrap().map(Result::unwrap) {
            for citance in literature.citances(&cited.id).unwrap() {
                let (citing, sentence) =
                    (literature.paper(&citance.citing).unwrap(), citance.citing_sentence());
                assert!(
                    citing
                        .sections
                        .iter()
                        .any(|section| !section.caption && section.text.contains(&citance.text))
                );
                // eLife cites by the first author's name, which checks the marker and the resolving together.
                let author = cited.authors.first().and_then(|author| author.split(',').next()).unwrap_or("?");
                (all, named) = (all + 1, named + usize::from(sentence.contains(author)));
            }
        }
        println!(
            "Citances in {path}: {all} for {} citations, and {named} name the first author",
            literature.info().unwrap().citations
        );
        assert!(all >= least && (!path.contains("elife") || named * 100 >= all * 95));
    }
}

/// A paper of ScisummNet, with the citances of half of the papers that cite it, and those of the other half.
fn cited_paper(line: &str) -> (Paper, [Vec<Citance>; 2]) {
    let (record, text) =
        (serde_json::from_str::<Value>(line).unwrap(), |value: &Value| value.as_str().unwrap().to_owned());
    let mut paper = Paper::titled(text(&record["title"]));
    for section in record["sections"].as_array().unwrap() {
        let (heading, text) = (
            text(&section["heading"]),
            Vec::from_iter(section["sentences"].as_array().unwrap().iter().map(text)).join(" "),
        );
        if heading == "Abstract" {
            paper.abstract_text = text
        } else {
            paper.sections.push(Section { heading, text, ..Section::default() })
        }
    }
    let citances = record["citances"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| Citance::new(text(&it["citing"]), text(&it["text"])));
    let halves: (Vec<_>, Vec<_>) =
        citances.partition(|citance| lbd::core::checksum(citance.citing.as_bytes()).is_multiple_of(2));
    (paper, halves.into())
}

#[test]
#[ignore = "needs the data sets"]
fn slow_citances_raise_the_entities_that_other_citing_papers_name() {
    let (reader, lines) = (full_text(), unzipped("labelled/scisummnet/test.jsonl.gz"));
    let papers = Vec::from_iter(
        lines.lines().map(cited_paper).filter(|(_, halves)| halves.iter().all(|half| half.len() >= 3)),
    );
    let hits = |(paper, [seen, unseen]): &(Paper, [Vec<Citance>; 2])| {
        let plain = reader.extract(paper, &[]).unwrap();
        let [helped, judged] = [seen, unseen].map(|citances| {
            let mut found = plain.clone();
            found.weigh_citances(paper, citances);
            found
        });
        let named = |found: &Extraction| {
            found.by_salience().iter().take(5).filter(|&&at| judged.entities[at].citances > 0).count()
        };
        [named(&plain), named(&helped)]
    };
    let hits: Vec<_> = papers.par_iter().map(hits).collect();
    let [plain, helped] =
        [0, 1].map(|at| hits.iter().map(|hits| hits[at]).sum::<usize>() as f64 / (5 * hits.len()) as f64);
    println!(
        "Citances on {} papers of ScisummNet: {plain:.3} of the top five are named by other citances, and with them {helped:.3}",
        hits.len()
    );
    assert!(helped > plain + 0.03);
}
