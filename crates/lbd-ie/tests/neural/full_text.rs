//! Each paper names two methods, and only its citations tell which is the salient one.

use lbd_core::Silent;
use lbd_corpus::Paper;
use lbd_ie::Error;
use lbd_ie::extraction::{Citance, Extractor};
use lbd_ie::labelled::Labelled;
use lbd_ie::neural::{Examples, FullText, FullTextParams, Fusion, GraphVectors, Signals};
use lbd_nn::TrainParams;

use crate::{encoder, span};

const METHODS: [&str; 2] = ["alpha", "beta"];
const PAPERS: usize = 100;
const TRAINED_ON: usize = 60;

fn example(number: usize) -> Labelled {
    let abstract_text = "For parsing on treebank by accuracy we try alpha and beta.".into();
    let paper =
        Paper { id: number.to_string(), title: number.to_string(), abstract_text, ..Paper::default() };
    let salient = METHODS[number % 2];
    let mentions = [
        ("parsing", "task"),
        ("treebank", "dataset"),
        (salient, "method"),
        ("accuracy", "metric"),
        (METHODS[1 - number % 2], "method"),
    ];
    Labelled {
        mentions: Some(mentions.map(|(words, kind)| (span(&paper, words), kind.into())).to_vec()),
        entities: Some((0..4).map(|mention| vec![mention]).collect()),
        results: Some(vec![[0, 1, 2, 3]]),
        citances: vec![Citance::new("other", salient); 3],
        paper,
        ..Labelled::default()
    }
}

/// The share of unseen papers in which the right method is the more salient.
fn accuracy(signals: Signals) -> f64 {
    let ((_folder, files), mut all) = (encoder(1), Vec::from_iter((0..PAPERS).map(example)));
    let vector =
        |number: usize| (0..8).map(|at| if (number + at).is_multiple_of(2) { 1.0 } else { -1.0 }).collect();
    let graph = GraphVectors::from_iter((0..PAPERS).map(|number| (number.to_string(), vector(number))));
    let (test, default) = (all.split_off(TRAINED_ON), FullTextParams::default());
    let training = TrainParams {
        epochs: if signals.citances { 24 } else { 12 },
        patience: 24,
        rate: 5e-3,
        ..default.training
    };
    let params = FullTextParams { tagger: None, signals, graph: graph.clone(), training };
    let model = params.fit(&files, &Examples::new(all, Vec::new()).holding_out(Some(12)), &Silent).unwrap();
    let unfit = FullText::load(&model, &files, &GraphVectors::new());
    assert_eq!(matches!(unfit, Err(Error::Neural(lbd_nn::Error::Unusable { .. }))), signals.graph.is_some());
    let reader = FullText::load(&model, &files, &graph).unwrap();

    let uncited = Paper { id: "uncited".into(), ..test[0].paper.clone() };
    assert_eq!(reader.extract(&uncited, &[]).unwrap().mentions.len(), 5);
    let is_right = |labelled: &&Labelled| {
        let found = reader.extract(&labelled.paper, &labelled.citances).unwrap();
        assert!(found.is_sound(&labelled.paper) && found.mentions.len() == 5, "none is in a citance");
        let best = found
            .by_salience()
            .into_iter()
            .map(|at| &found.entities[at])
            .find(|entity| entity.kind == "method");
        labelled.citances[0].text.contains(&best.unwrap().name)
    };
    test.iter().filter(is_right).count() as f64 / test.len() as f64
}

#[test]
fn a_set_that_leaves_a_head_nothing_to_learn_is_refused_with_the_cause() {
    let ((_folder, files), mut all) = (encoder(1), Vec::from_iter((0..8).map(example)));
    all.iter_mut().flat_map(|labelled| &mut labelled.mentions).for_each(|mentions| mentions.truncate(4));
    let params = FullTextParams { tagger: None, ..FullTextParams::default() };
    let refusal = params.fit(&files, &Examples::new(all, Vec::new()).holding_out(None), &Silent).err();
    assert!(refusal.unwrap().to_string().contains("another name of its type"));
}

#[test]
fn without_citations_it_can_only_guess() {
    assert!(accuracy(Signals::default()) < 0.7);
}

#[test]
fn graph_vectors_are_learned_early_and_late() {
    for fusion in [Fusion::Early, Fusion::Late] {
        assert!(accuracy(Signals { graph: Some(fusion), ..Signals::default() }) > 0.9, "{fusion:?}");
    }
}

#[test]
fn citances_are_learned_as_sections() {
    let accuracy = accuracy(Signals { citances: true, ..Signals::default() });
    assert!(accuracy > 0.9, "{accuracy}");
}

#[test]
fn citances_are_learned_as_tf_idf() {
    assert!(accuracy(Signals { tf_idf: true, ..Signals::default() }) > 0.9);
}
