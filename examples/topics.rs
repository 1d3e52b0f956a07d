//! Topics of your own documents, with the topic crate alone: `cargo run --example topics`.
//!
//! The titles are a model-written illustration.

use lbd::corpus::text::{is_stop_word, lemma, terms};
use lbd::topic::{Error, LdaParams, TopicModel};

const TITLES: &[&str] = &[
    "Fish oil and platelet aggregation",
    "Blood viscosity after fish oil",
    "Platelet aggregation and blood viscosity",
    "Fish oil, platelets and blood",
    "Magnesium and cortical depression in migraine",
    "Migraine aura as cortical depression",
    "Magnesium for migraine with aura",
    "Cortical magnesium during the aura",
];

fn main() -> Result<(), Error> {
    let mut words: Vec<String> = Vec::new();
    let mut numbered = |text: &str| -> Vec<u32> {
        let lemmas = terms(text).map(|term| lemma(term.text)).filter(|word| !is_stop_word(word));
        let number = |word: String| {
            words.iter().position(|known| *known == word).unwrap_or_else(|| {
                words.push(word);
                words.len() - 1
            })
        };
        lemmas.map(number).map(|number| number as u32).collect()
    };
    let documents: Vec<Vec<u32>> = TITLES.iter().map(|title| numbered(title)).collect();
    let unseen = numbered("Platelets in migraine with aura");

    let model = LdaParams::new(2).sweeps(300).seed(7).fit(&documents)?;
    for (topic, share) in model.infer(&unseen).into_iter().enumerate() {
        let leading: Vec<&str> =
            model.words(topic).iter().take(4).map(|&(word, _)| words[word as usize].as_str()).collect();
        let coherence = model.coherence(topic, 4, &documents).unwrap_or_default();
        println!("{}: coherence {coherence:.2}, {:.0}% of the new title", leading.join(", "), 100.0 * share);
    }
    Ok(())
}
