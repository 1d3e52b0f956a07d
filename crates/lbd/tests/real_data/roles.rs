use lbd::ie::{NaiveBayes, Role, RoleClassifier, labelled_sentences};
use serde_json::Value;

use crate::{papers, unzipped};

type Abstract = Vec<(String, Role)>;

fn computer_science(split: &str) -> Vec<Abstract> {
    let read = |line: &str| {
        let record: Value = serde_json::from_str(line).unwrap();
        let [sentences, labels] = ["sentences", "labels"]
            .map(|field| record[field].as_array().unwrap().iter().map(|item| item.as_str().unwrap()));
        sentences.map(String::from).zip(labels.map(|label| Role::of_label(label).unwrap())).collect()
    };
    unzipped(&format!("labelled/csabstruct/{split}.jsonl.gz")).lines().map(read).collect()
}

/// The abstracts that are labelled throughout. Those with a PMID that five divides are held out.
fn structured() -> [Vec<Abstract>; 2] {
    let mut splits = [Vec::new(), Vec::new()];
    for paper in papers(&["corpora/alzheimer"]) {
        let sentences = labelled_sentences(&paper).into_iter();
        let labelled: Option<Abstract> =
            sentences.map(|(span, role)| Some((paper.abstract_text[span].to_owned(), role?))).collect();
        let is_held_out = paper.pmid.parse::<u32>().unwrap().is_multiple_of(5);
        splits[usize::from(is_held_out)].extend(labelled.filter(|sentences| sentences.len() > 2));
    }
    splits
}

/// Over five roles, and between context and the rest.
fn accuracy(classifier: &NaiveBayes, abstracts: &[Abstract]) -> [f64; 2] {
    let judge = |sentences: &Abstract| {
        let chances = classifier.classify(&Vec::from_iter(sentences.iter().map(|(text, _)| text.as_str())));
        let pairs = chances.iter().map(Role::likeliest).zip(sentences);
        Vec::from_iter(
            pairs.map(|(found, (_, role))| [found == *role, found.is_context() == role.is_context()]),
        )
    };
    let marks = Vec::from_iter(abstracts.iter().flat_map(judge));
    [0, 1].map(|kind| marks.iter().filter(|mark| mark[kind]).count() as f64 / marks.len() as f64)
}

#[test]
#[ignore = "needs the data sets"]
fn the_shipped_roles_are_what_training_gives_and_beat_position_alone() {
    let [train, held_out] = structured();
    let train = [train, computer_science("train")].concat();
    let (fitted, path) = (NaiveBayes::fit(&train), concat!(env!("CARGO_TARGET_TMPDIR"), "/counts.tsv"));
    std::fs::write(path, fitted.to_string()).unwrap();
    let wordless = Vec::from_iter(
        train.iter().map(|sentences| Vec::from_iter(sentences.iter().map(|(_, role)| ("", *role)))),
    );
    for (name, abstracts) in [
        ("structured", held_out),
        ("CSAbstruct dev", computer_science("dev")),
        ("CSAbstruct test", computer_science("test")),
    ] {
        let [found, baseline] =
            [&fitted, &NaiveBayes::fit(&wordless)].map(|model| accuracy(model, &abstracts));
        println!(
            "Roles, {name}, {} abstracts (trained on {}): {found:.3?}; position alone {baseline:.3?}",
            abstracts.len(),
            train.len()
        );
        assert!(found[0] > baseline[0] + 0.03 && found[1] > baseline[1]);
    }
    assert!(fitted == *NaiveBayes::shipped(), "copy {path} to lbd-ie/src/roles");
}
