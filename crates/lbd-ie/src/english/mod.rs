//! What we know of English without a model: classes of words, and the words that negate or point back.

mod anaphora;
mod negation;

use std::sync::LazyLock;

use foldhash::HashMap;
use lbd_corpus::text::{is_stop_word, lemma, terms};

pub use anaphora::is_dangling;
pub use negation::is_negated;

/// The part that a word can play in a concept's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A function word, a verb of research prose, or a word about the study itself.
    Stop,
    /// "Of", which a few fixed expressions hold.
    Of,
    /// Seldom changes what a phrase is about.
    Light,
    /// Too broad to be a concept alone.
    Broad,
    Number,
    /// A Latin or Greek letter, or a Roman numeral, which can end a name: "vitamin D".
    Letter,
    Content,
}

const LETTERS: &[&str] = &["alpha", "beta", "gamma", "delta", "epsilon", "kappa", "omega", "mu", "iv"];
const NOT_ADVERBS: &[&str] = &["aly", "mbly", "fly", "poly", "family", "belly", "jelly", "lily"];
const ADJECTIVE_ENDINGS: &[&str] = &[
    "al", "ic", "ous", "ive", "able", "ible", "ar", "ary", "ory", "ent", "ant", "less", "ful", "ian", "ish",
    "ing", "est", "ile",
];

/// Later lists override earlier ones.
static LISTED: LazyLock<HashMap<String, Class>> = LazyLock::new(|| {
    let words = |list: &'static str| {
        list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
    };
    let verbs = words(include_str!("verbs.txt"));
    let nouns = verbs.clone().flat_map(nouns_of).map(|noun| (lemma(&noun), Class::Broad));
    let verbs = nouns.chain(verbs.flat_map(inflections).map(|form| (lemma(&form), Class::Stop)));
    let lists = [
        (include_str!("filler.txt"), Class::Stop),
        (include_str!("light.txt"), Class::Light),
        (include_str!("broad.txt"), Class::Broad),
    ];
    verbs
        .chain(lists.into_iter().flat_map(|(list, class)| words(list).map(move |word| (lemma(word), class))))
        .collect()
});

/// Every regular form that a verb might have. Those that English lacks do no harm.
fn inflections(verb: &str) -> Vec<String> {
    let (most, last) = verb.split_at(verb.len() - 1);
    let endings: &[&str] = match last {
        "e" => &["e", "ed", "ing", "eing"],
        "y" => &["y", "ied", "yed", "ying"],
        "o" => &["o", "oes", "oing"],
        _ => {
            return ["", "ed", "ing"]
                .into_iter()
                .map(|ending| format!("{verb}{ending}"))
                .chain(["ed", "ing"].map(|ending| format!("{verb}{last}{ending}")))
                .collect();
        }
    };
    endings.iter().map(|ending| format!("{most}{ending}")).collect()
}

fn nouns_of(verb: &str) -> [String; 3] {
    let root = verb.trim_end_matches('e');
    [format!("{root}ion"), format!("{root}ation"), format!("{verb}ment")]
}

impl Class {
    pub fn of(lemma: &str) -> Self {
        match lemma {
            "of" => Self::Of,
            _ if lemma.starts_with(|c: char| c.is_numeric()) => Self::Number,
            _ if is_stop_word(lemma) => Self::Stop,
            _ if lemma.chars().count() <= 1 || LETTERS.contains(&lemma) => Self::Letter,
            _ => LISTED.get(lemma).copied().unwrap_or_else(|| Self::by_ending(lemma)),
        }
    }

    fn by_ending(lemma: &str) -> Self {
        if lemma.len() > 4
            && lemma.ends_with("ly")
            && !NOT_ADVERBS.iter().any(|ending| lemma.ends_with(ending))
        {
            Self::Stop
        } else if lemma.len() > 4 && lemma.ends_with("ed") && !lemma.ends_with("eed") {
            Self::Light
        } else {
            Self::Content
        }
    }

    /// Whether a noun phrase cannot run across it.
    pub fn is_boundary(self) -> bool {
        matches!(self, Self::Stop | Self::Of)
    }
}

/// Whether `word` is a function word, or one of the everyday words of research prose.
pub fn is_everyday_word(word: &str) -> bool {
    matches!(Class::of(&lemma(&word.to_lowercase())), Class::Stop | Class::Of | Class::Light | Class::Broad)
}

/// How much a name says: 1 for each word that could be a concept alone, and a half for each that is too broad for that.
///
/// ```
/// assert_eq!(["our novel approach", "language model", "beam search"].map(lbd_ie::specificity), [0.0, 0.5, 1.5]);
/// ```
pub fn specificity(name: &str) -> f32 {
    let weight = |word: &str| match Class::of(&lemma(word)) {
        Class::Content => 1.0,
        Class::Broad => 0.5,
        // "NO" is a name, whatever its letters spell.
        _ => f32::from(word.len() > 1 && word.chars().all(char::is_uppercase)),
    };
    terms(name).map(|term| weight(term.text)).sum()
}

/// Whether a name with this word is that of a way to measure or to deliver, and not of the thing itself.
pub(crate) fn is_instrument(lemma: &str) -> bool {
    let measures = ["scale", "questionnaire", "inventory", "checklist", "score", "index", "battery"];
    let vehicles = ["spray", "tablet", "ointment", "cream", "suppository", "formulation"];
    measures.contains(&lemma) || vehicles.contains(&lemma)
}

/// Whether a word ends as adjectives and participles do. Many nouns do too.
pub(crate) fn has_adjective_ending(lemma: &str) -> bool {
    ADJECTIVE_ENDINGS.iter().any(|ending| lemma.len() > ending.len() + 2 && lemma.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_fall_into_their_classes() {
        let classes = [
            ("Patients", Class::Stop),
            ("identified", Class::Stop),
            ("occurring", Class::Stop),
            ("utilised", Class::Stop),
            ("markedly", Class::Stop),
            ("microcephaly", Class::Content),
            ("severe", Class::Light),
            ("blood", Class::Broad),
            ("β", Class::Letter),
            ("viscosity", Class::Content),
        ];
        for (word, class) in classes {
            assert_eq!(Class::of(&lemma(word)), class, "{word}");
        }
    }
}
