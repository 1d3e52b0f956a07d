//! A story from the storytelling crate alone, with a filter of our own: `cargo run --example story`.
//!
//! The texts are a model-written illustration.

use lbd::storytelling::{Documents, Error, InvertedIndex, StoryFilter, StoryParams, Storyteller, Verdict};

const TEXTS: &[(i32, &str)] = &[
    (1978, "Fish oil is rich in eicosapentaenoic acid"),
    (1980, "Eicosapentaenoic acid inhibits platelet aggregation"),
    (1982, "Platelet aggregation releases thromboxane, which causes vasospasm"),
    (1984, "Vasospasm whitens the fingers in Raynaud's disease"),
    (1989, "Fish oil warms the fingers in Raynaud's disease"),
    (1981, "Allopurinol lowers urate in gout"),
];

/// Keeps the stories that never step back in time.
struct Chronological;

impl StoryFilter for Chronological {
    fn name(&self) -> &str {
        "chronology"
    }

    fn judge(&self, documents: &[u32]) -> Verdict {
        let year = |document: u32| TEXTS[document as usize].0;
        let backward = documents.array_windows().position(|&[from, to]| year(to) < year(from));
        backward.map_or(Verdict::Passed { merit: 0.0 }, |step| Verdict::Broken { step })
    }
}

fn main() -> Result<(), Error> {
    let index = InvertedIndex::new(Documents::of_texts(TEXTS.iter().map(|(_, text)| text)));
    let telling = Storyteller::new(&index).filter(&Chronological).tell(&[[0, 3]], &StoryParams::default())?;

    for story in &telling.stories {
        println!(
            "At θ {}: cost {:.2}, dispersion {:.2}",
            telling.theta,
            story.chain.cost,
            story.dispersion.coefficient()
        );
        for (year, text) in story.chain.documents.iter().map(|&document| TEXTS[document as usize]) {
            println!("  {year}  {text}");
        }
    }
    for (stage, left) in &telling.stages {
        println!("Left after {stage}: {left}");
    }
    Ok(())
}
