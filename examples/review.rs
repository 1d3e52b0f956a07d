//! A review with a sentence scorer of our own, as Markdown: `cargo run --example review`.
//!
//! The papers are a model-written illustration.

use std::sync::Arc;

use lbd::generation::review::{Article, SentenceScorer, Surface};
use lbd::{Literature, Paper, ReviewParams, generation};

#[rustfmt::skip]
const PAPERS: &[(&str, i32, &str, &str)] = &[
    ("Ray", 1978, "Fish oil and platelet aggregation",
     "Platelets cause clots. We show that fish oil lowers platelet aggregation in healthy men. These men were Danes."),
    ("Lee", 1980, "Platelet aggregation after a month of fish oil",
     "We report on a trial of fish oil in a small town. We found that platelet aggregation fell by 30% on a diet of mackerel."),
    ("Kim", 1982, "Fish oil and blood viscosity",
     "Thick blood flows badly. Our results suggest that fish oil reduces blood viscosity within weeks."),
    ("Roy", 1984, "Blood viscosity and red cells under fish oil",
     "We found that softer red cells explain 60% of the fall in blood viscosity. In the next section we show why."),
];

/// Prefers sentences that give a figure. `BertSum` is the trained scorer, which the command line uses.
struct Quantitative(Surface);

impl SentenceScorer for Quantitative {
    fn name(&self) -> &str {
        "quantitative"
    }

    fn score(&self, article: &Article<'_>, wanted: &[usize]) -> generation::Result<Vec<f32>> {
        let bonus = |number: usize| if article.text(number).contains('%') { 2.0 } else { 1.0 };
        Ok(self
            .0
            .score(article, wanted)?
            .iter()
            .zip(wanted)
            .map(|(score, &number)| score * bonus(number))
            .collect())
    }
}

fn main() -> lbd::Result<()> {
    let paper = |&(author, year, title, text): &(&str, i32, &str, &str)| Paper {
        id: format!("{}{year}", author.to_lowercase()),
        authors: vec![author.into()],
        year: Some(year),
        abstract_text: text.into(),
        ..Paper::titled(title)
    };
    let literature = Literature::from_papers(PAPERS.iter().map(paper))?;
    let params = ReviewParams { papers: 4, scorer: Arc::new(Quantitative(Surface::shipped())) };
    print!("{}", literature.review("fish oil", &params)?.to_markdown());
    Ok(())
}
