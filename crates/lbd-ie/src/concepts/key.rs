//! The key that all spellings of a name share.

use lbd_corpus::text::{lemma, terms};

/// Lemmas run together, so that "anti-inflammatory" and "antiinflammatory", or "IL-1β" and "IL1 beta",
/// have one key.
pub(super) fn of_lemmas(lemmas: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut key = String::new();
    for lemma in lemmas {
        let lemma = lemma.as_ref();
        if key.ends_with(char::is_numeric) && lemma.starts_with(char::is_numeric) {
            key.push(' ');
        }
        key.push_str(lemma);
    }
    key
}

/// The key that all spellings of `name` share, in any case or number and with or without hyphens.
pub fn of_name(name: &str) -> String {
    of_lemmas(terms(name).map(|term| lemma(term.text)))
}

/// The key of a name that counts only in capitals.
pub(super) fn in_capitals(key: &str) -> String {
    format!("^{key}")
}

/// "Type 2 Diabetes Mellitus" for the index form "Diabetes Mellitus, Type 2".
pub(super) fn natural_order(name: &str) -> String {
    name.rsplit(", ").collect::<Vec<_>>().join(" ")
}
