//! What could be tried for a problem: `cargo run --example ideas`. The first run downloads a model of 90 MB.
//!
//! The papers are a model-written illustration.

use std::error::Error;
use std::sync::Arc;

use lbd::embed::SentenceEncoder;
use lbd::generation::ideas::DualEncoder;
use lbd::ie::neural::{Model, OnDemand};
use lbd::nn::{Hub, MINI_LM, Mode};
use lbd::{Extractors, IdeasParams, Literature, Paper, Question, Silent};

const ABSTRACTS: &[&str] = &[
    "Distant supervision gives noisy labels. We propose reinforcement learning for relation extraction, to select clean sentences.",
    "Labels from crowds are often wrong. We apply curriculum learning to sentiment classification, and start with easy examples.",
    "Training data is often mislabelled. We use self-training for named entity recognition, and improve recall.",
    "Decoding is slow on long sentences. We use cube pruning for machine translation, and halve the time.",
];

fn main() -> Result<(), Box<dyn Error>> {
    let paper = |(number, text): (usize, &&str)| Paper {
        id: format!("paper-{number}"),
        abstract_text: (*text).into(),
        ..Paper::default()
    };
    let (hub, literature) =
        (Hub::from_env(), Literature::from_papers(ABSTRACTS.iter().enumerate().map(paper))?);
    let encoder = hub.model(MINI_LM, &Silent)?;
    let literature = literature.with_embedder(Arc::new(SentenceEncoder::load(&encoder, Mode::Int8)?));
    let tagger = Arc::new(OnDemand::new(Model::science(), hub));
    // `generator` could be a `Chat`, a `TunedT5`, or your own.
    let params = IdeasParams {
        ranker: Some(DualEncoder::load(&DualEncoder::shipped(), &encoder)?),
        ..IdeasParams::new(Extractors::new(tagger))
    };

    let question =
        Question::new("named entity recognition", "Labels from dictionaries are noisy and often wrong.");
    let answer = literature.ideas(&question, &params)?;
    for idea in &answer.ideas {
        println!("{}", idea.text);
        idea.sources.iter().for_each(|source| println!("  from {}: {}", source.id, source.quote.sentence));
    }
    for idea in &answer.known {
        println!("Already in {}: {}", idea.nearest[0].id, idea.text);
    }
    Ok(())
}
