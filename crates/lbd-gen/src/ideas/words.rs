//! The words that carry an idea's meaning.

use lbd_corpus::text::{is_stop_word, lemma, stem, terms};
use lbd_eval::copy_rate;
use lbd_ie::specificity;

use super::Problem;

/// The stems of the words by which a sentence speaks of its paper, or that can end any concept's name.
#[rustfmt::skip]
const FRAME: &[&str] = &[
    "paper", "work", "studi", "propos", "present", "introduc", "use", "novel", "new", "approach", "method", "model",
    "framework", "techniqu", "system", "algorithm", "strategi", "architectur", "task", "base",
];
/// The stems of words that say nothing without another.
#[rustfmt::skip]
const VAGUE: &[&str] = &[
    "backbon", "baselin", "vanilla", "standard", "simpl", "principl", "paradigm", "mechan", "modul", "compon", "structur",
    "scheme", "procedur", "pipelin", "train", "decod", "learn", "multi", "level", "general", "generic", "agnost",
];
const ADJECTIVE_ENDS: [&str; 8] = ["al", "ar", "ed", "ent", "ic", "id", "ive", "ble"];

pub(super) fn telling(text: &str) -> Vec<String> {
    terms(text).filter_map(|term| telling_stem(term.text)).collect()
}

fn telling_stem(word: &str) -> Option<String> {
    let stem = Some(lemma(word)).filter(|lemma| !is_stop_word(lemma)).map(|lemma| stem(&lemma))?;
    (!FRAME.contains(&stem.as_str())).then_some(stem)
}

/// `name` from its first telling word to its last: "contrastive learning" of "a novel contrastive learning framework".
pub fn gist(name: &str) -> &str {
    let spans = terms(name).filter(|term| telling_stem(term.text).is_some()).map(|term| term.span());
    &name[spans.reduce(|first, last| first.start..last.end).unwrap_or_default()]
}

/// The share of an idea's telling words, apart from the seed's, that the context has too. It is 1 for an idea that has no
/// others, since that says nothing new.
pub fn copied(idea: &str, problem: &Problem<'_>) -> f64 {
    let (mut own, seed) = (telling(idea), telling(problem.seed));
    own.retain(|word| !seed.contains(word));
    if own.is_empty() { 1.0 } else { copy_rate(&own, &telling(problem.context)) }
}

/// Whether `text` has all the words that carry the meaning of `concept`.
pub fn names(text: &str, concept: &str) -> bool {
    let (wanted, words) = (telling(concept), telling(text));
    !wanted.is_empty() && wanted.iter().all(|word| words.contains(word))
}

/// Whether it names something: "language model" does, and "our approach" and "features" do not.
pub(super) fn is_concept(name: &str) -> bool {
    let weight = specificity(name);
    weight >= 1.0 || (weight > 0.0 && terms(name).nth(1).is_some())
}

/// Whether it is only an adjective before an empty noun, as "hybrid approach" is.
fn is_bare_adjective(concept: &str) -> bool {
    let word = gist(concept).to_lowercase();
    !word.contains([' ', '-'])
        && !concept.ends_with(gist(concept))
        && ADJECTIVE_ENDS.iter().any(|end| word.ends_with(end))
}

/// Whether it could be an idea for `seed`: it is specific, and has no more than half of the seed's telling words.
pub fn is_answer(concept: &str, seed: &str) -> bool {
    let (own, seed) = (telling(concept), telling(seed));
    specificity(gist(concept)) >= 1.0
        && !is_bare_adjective(concept)
        && own.iter().any(|word| !VAGUE.contains(&word.as_str()))
        // An abbreviation that was spelt out beside its own definition.
        && !concept.contains(" (")
        && copy_rate(&seed, &own) <= 0.5
        && copy_rate(&own, &seed) < 1.0
}
