//! Discovery on papers held in memory: `cargo run --example discover`.
//!
//! The records are a model-written illustration, and no evidence of anything.

use lbd::ie::Entry;
use lbd::{ConnectParams, DiscoverParams, Literature, Paper, Vocabulary};

const RECORDS: &[(i32, &str, &str)] = &[
    (1976, "Blood viscosity in Raynaud's disease", "Blood viscosity was raised, most of all in the cold."),
    (1978, "Platelet aggregation in Raynaud's phenomenon", "Attacks went with platelet aggregation."),
    (1980, "Raynaud's disease in winter", "Blood viscosity and platelet aggregation rose together."),
    (1979, "Fish oil inhibits platelet aggregation", "We gave fish oil to volunteers."),
    (1981, "Fish oil and blood viscosity", "Blood viscosity fell after a month of fish oil."),
    (1983, "A trial of marine oil", "Marine oil did not change the bleeding time."),
    (1982, "Garlic and platelet aggregation", "Platelet aggregation fell for hours after garlic."),
    (1984, "Cholesterol after garlic", "Garlic lowered cholesterol."),
    (1989, "Fish oil in Raynaud's disease", "Attacks were milder with fish oil."),
];

fn main() -> Result<(), lbd::Error> {
    let papers = RECORDS.iter().zip(1..).map(|(&(year, title, text), number)| Paper {
        id: format!("demo-{number}"),
        year: Some(year),
        abstract_text: text.into(),
        ..Paper::titled(title)
    });
    // A vocabulary is optional. This one adds a synonym that the text alone does not reveal.
    let fish_oil =
        Entry { name: "Fish Oils".into(), synonyms: vec!["marine oil".into()], ..Entry::default() };
    let literature = Literature::from_papers(papers)?.with_vocabulary(Vocabulary { entries: vec![fish_oil] });

    // As of 1985, no paper holds both Raynaud's disease and fish oil.
    let past = literature.clone().until(1985);
    for candidate in past.discover("raynaud disease", &DiscoverParams::default())?.candidates {
        println!("{} (score {:.2})", candidate.concept, candidate.score);
        for bridge in candidate.bridges {
            println!("  via {}", bridge.concept);
            for evidence in bridge.evidence {
                println!("    {}: {}", evidence.id, evidence.quote.sentence);
            }
        }
    }

    let today = literature.connect("raynaud disease", "marine oil", &ConnectParams::default())?;
    for evidence in today.direct_evidence {
        println!("Linked later, in {}: {}", evidence.id, evidence.quote.sentence);
    }
    Ok(())
}
