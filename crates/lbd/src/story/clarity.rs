//! Whether a sentence makes sense away from its paper.

use lbd_corpus::text::terms;
use lbd_ie::{Role, is_dangling};
use lbd_story::Documents;

const PLAIN_WORDS: f32 = 35.0;
/// An abbreviation in fewer papers means nothing to the reader.
const FAMILIAR: u32 = 6;

/// How well a sentence reads alone, from 0 to 1. A title has no role.
pub(super) fn clarity(sentence: &str, role: Option<Role>, documents: &Documents) -> f32 {
    let words = Vec::from_iter(terms(sentence).filter(|term| !term.gap.is_within_word()));
    let is_fragment = sentence.split(' ').next().is_some_and(|first| first.chars().all(char::is_lowercase));
    let dangles = is_fragment || sentence.starts_with("To ") || is_dangling(sentence);
    let numbers = words.iter().filter(|word| word.text.starts_with(char::is_numeric)).count();
    let is_obscure = |word: &&str| {
        word.matches(char::is_uppercase).count() > 1
            && !sentence.contains(&format!("({word}"))
            && documents.term(word).is_some_and(|term| documents.frequency(term) < FAMILIAR)
    };
    let obscure = lbd_story::words(sentence).filter(is_obscure).count();
    let by_role = match role {
        Some(Role::Result) => 1.0,
        Some(Role::Background) => 0.8,
        None | Some(Role::Objective) => 0.6,
        Some(Role::Method) => 0.3,
        Some(Role::Other) => 0.05,
    };
    let by_length = (words.len() as f32 / 12.0).min(PLAIN_WORDS / words.len().max(1) as f32).clamp(0.05, 1.0);
    by_role * by_length * by_length * if dangles { 0.2 } else { 1.0 }
        / (1.0 + 0.3 * numbers as f32 + obscure as f32)
}
