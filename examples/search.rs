//! Search by words, by meaning, and by both: `cargo run --example search`. The first run downloads a model of 90 MB.
//!
//! The titles are a model-written illustration.

use std::error::Error;
use std::sync::Arc;

use lbd::embed::SentenceEncoder;
use lbd::nn::{Hub, MINI_LM, Mode};
use lbd::{Literature, Paper, SearchMode, Silent};

const TITLES: &[&str] = &[
    "Myocardial infarction after omega-3 supplements",
    "Aspirin to prevent a second heart attack",
    "A panic attack in the classroom",
    "Allopurinol for gout",
];

fn main() -> Result<(), Box<dyn Error>> {
    let encoder = SentenceEncoder::load(&Hub::from_env().model(MINI_LM, &Silent)?, Mode::Int8)?;
    let literature =
        Literature::from_papers(TITLES.iter().copied().map(Paper::titled))?.with_embedder(Arc::new(encoder));

    for mode in [SearchMode::Keyword, SearchMode::Semantic, SearchMode::Hybrid] {
        println!("{mode:?}");
        for hit in literature.search_by(mode, "fish oil and heart attacks", 3)?.hits {
            println!("  {:.2}  {}", hit.score, hit.title);
        }
    }
    Ok(())
}
