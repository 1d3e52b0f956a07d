//! A hypothesis as MOLIERE describes it, and a list of pairs ranked: `cargo run --example hypothesis`.
//!
//! The titles are a model-written illustration.

use lbd::topic::Metric;
use lbd::{ConnectParams, Error, Literature, Paper, Scorer, Step};

const TITLES: &[&str] = &[
    "Blood viscosity in Raynaud's disease",
    "Platelet aggregation in Raynaud's disease",
    "Raynaud's disease, vasospasm and platelet aggregation",
    "Vasospasm and blood viscosity",
    "Fish oil lowers blood viscosity",
    "Fish oil and platelet aggregation",
    "Triglycerides after fish oil",
    "Triglycerides in gout",
    "Allopurinol for gout",
    "Gout despite allopurinol",
];

fn main() -> Result<(), Error> {
    let literature = Literature::from_papers(TITLES.iter().copied().map(Paper::titled))?.with_seed(7);

    let hypothesis = literature.connect("raynaud disease", "fish oil", &ConnectParams::default())?.hypothesis;
    for step in &hypothesis.path {
        match step {
            Step::Term { name } | Step::Vocabulary { name } => println!("{name}"),
            Step::Paper(paper) => println!("  \"{}\"", paper.title),
        }
    }
    for topic in &hypothesis.topics {
        println!("Topic: {}", topic.concepts.join(", "));
    }
    println!("Topic correlation: {:.2?}", hypothesis.metrics.each.get(Metric::TopicCorrelation));

    let pairs = ["fish oil", "allopurinol", "unheard of"].map(|drug| ["raynaud disease", drug]);
    for pair in literature.score(&pairs, Scorer::Default)?.pairs {
        println!("{} and {}: {:.2?}", pair.a, pair.c, pair.score);
    }
    Ok(())
}
