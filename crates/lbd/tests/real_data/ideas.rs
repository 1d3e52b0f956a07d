//! The shipped dual encoder on the paper's own gold set, and ideas from a real corpus.

use std::sync::Arc;

use lbd::embed::SentenceEncoder;
use lbd::generation::ideas::{
    Contender, DualEncoder, Library, NeuralJudge, Split, Trial, is_answer, read_instances,
};
use lbd::ie::neural::{Model, OnDemand};
use lbd::nn::{Hub, MINI_LM, Mode, T5_SMALL};
use lbd::{Extractors, IdeasParams, Question, Silent};

use crate::{data, literature};

#[test]
#[ignore = "needs the data sets"]
fn the_shipped_encoder_leads_the_untrained_one_on_the_gold_set() {
    let hub = Hub::from_env();
    let [encoder, t5] = [MINI_LM, T5_SMALL].map(|name| hub.model(name, &Silent).unwrap());
    let untrained = Arc::new(SentenceEncoder::load(&encoder, Mode::Int8).unwrap());
    let gold = read_instances(&data("labelled/scimon-gold/idea_node.json"), None).unwrap();
    let trial = Trial {
        library: &Library::new([], &*untrained),
        cases: &Split::shuffled(&gold, 0),
        judge: &NeuralJudge::load(&encoder, &t5, Mode::Int8).unwrap(),
        judged: 5,
        seed: 0,
    };
    let shipped = DualEncoder::load(&DualEncoder::shipped(), &encoder).unwrap();
    let contenders = [shipped, DualEncoder::untrained(untrained.clone())].map(Contender::Encoder);
    let scores = trial.concepts(&contenders).unwrap();
    let [ours, baseline] = [0, 1].map(|row| scores.systems[row].measures[0].value);
    println!("Ideas, MRR on the gold set: {ours:.3}, and untrained {baseline:.3}");
    assert!(ours > baseline);
}

#[test]
#[ignore = "needs the data sets"]
fn a_real_problem_gets_specific_ideas_with_their_evidence() {
    let hub = Hub::from_env();
    let embedder = SentenceEncoder::load(&hub.model(MINI_LM, &Silent).unwrap(), Mode::Int8).unwrap();
    let literature = literature(&["corpora/aan.jsonl.gz"]).with_embedder(Arc::new(embedder));
    let tagger = Arc::new(OnDemand::new(Model::science(), hub));
    let params = IdeasParams::new(Extractors::new(tagger));
    let question =
        Question::new("word alignment", "Rare words attract many wrong links when data is scarce.");
    let answer = literature.ideas(&question, &params).unwrap();
    assert_eq!(answer.ideas.len(), IdeasParams::TOP);
    for idea in &answer.ideas {
        println!("Idea: {}", idea.text);
        let source = &idea.sources[0];
        let paper = literature.paper(&source.id).unwrap();
        assert!(format!("{} {}", paper.title, paper.abstract_text).contains(&source.quote.sentence));
        assert!(is_answer(idea.concept.as_ref().unwrap(), &answer.seed));
    }
    assert!(answer.ideas.iter().any(|idea| !idea.nearest.is_empty()));
}
