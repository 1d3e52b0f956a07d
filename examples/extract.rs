//! What a paper studies, uses and finds: `cargo run --example extract`. The first run downloads a model of 90 MB.
//!
//! The abstract is a model-written illustration.

use std::error::Error;
use std::sync::Arc;

use lbd::ie::neural::{Model, OnDemand};
use lbd::nn::Hub;
use lbd::{Extractors, Literature, Paper};

const ABSTRACT: &str = "Word alignment is a key step in statistical machine translation (SMT). We propose a conditional \
    random field for word alignment. Our model uses orthographic features and bilingual dictionaries. On the Hansards \
    corpus, it has a lower alignment error rate than hidden Markov models.";

fn main() -> Result<(), Box<dyn Error>> {
    let paper = Paper { abstract_text: ABSTRACT.into(), ..Paper::titled("Discriminative word alignment") };
    let literature = Literature::from_papers([paper])?;
    let tagger = OnDemand::new(Model::tagger_for(literature.discipline()?), Hub::from_env());
    let extractors = Extractors::new(Arc::new(tagger));

    for found in literature.extract(None, &extractors)? {
        let found = found?;
        println!("{}, by the {} tagger", found.title, found.tagger);
        for entity in &found.entities {
            println!("  {:.2}  {:<9} {}", entity.salience, entity.kind, entity.name);
        }
        for relation in &found.relations {
            println!("  {:.2}  {} [{}] {}", relation.confidence, relation.head, relation.kind, relation.tail);
        }
        for sentence in &found.sentences {
            println!("  {:<10} {}", sentence.role.name(), sentence.text);
        }
    }
    Ok(())
}
