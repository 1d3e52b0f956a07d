//! Words that lean on what came before their sentence.

use lbd_corpus::text::terms;

/// With these, a sentence opens on something that the reader has not seen.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "those", "that", "such", "it", "its", "they", "their", "them", "both", "each", "either", "neither", "however", "but",
    "thus", "therefore", "hence", "moreover", "furthermore", "further", "also", "additionally", "finally", "lastly", "then",
    "similarly", "likewise", "conversely", "instead", "first", "firstly", "second", "secondly", "third", "thirdly",
    "fourth", "next", "other", "others", "another", "he", "she", "consequently", "accordingly", "nevertheless",
    "nonetheless", "yet", "still", "so", "specifically", "consistently", "and", "or", "otherwise", "meanwhile",
    "subsequently", "afterwards", "again", "rather", "besides", "indeed",
];
/// These point back wherever they stand, unless at the paper itself.
#[rustfmt::skip]
const POINTERS: &[&str] = &[
    "this", "these", "latter", "former", "aforementioned", "abovementioned",
];
#[rustfmt::skip]
const OWN_WORK: &[&str] = &[
    "paper", "study", "work", "article", "report", "trial", "review", "survey", "research", "manuscript", "chapter",
    "investigation", "note", "letter", "communication", "contribution", "thesis", "tutorial", "demo", "demonstration",
    "abstract", "minireview",
];

/// Whether a sentence leans on the one before it: by how it opens, or by a word such as "these".
///
/// ```
/// assert!(lbd_ie::is_dangling("We found that these cells die."));
/// assert!(!lbd_ie::is_dangling("In this pilot study, we found that microglia die."));
/// ```
pub fn is_dangling(sentence: &str) -> bool {
    let words = Vec::from_iter(terms(sentence).filter(|term| !term.gap.is_within_word()));
    let is_in = |at: usize, list: &[&str]| {
        words.get(at).is_some_and(|word| list.iter().any(|listed| word.text.eq_ignore_ascii_case(listed)))
    };
    let names_own_work = |at: usize| {
        is_in(at, &["this"])
            && (is_in(at + 1, OWN_WORK)
                || (is_in(at + 2, OWN_WORK)
                    && !is_in(at + 1, &["is", "was", "we", "in", "the", "a", "to", "of"])))
    };
    is_in(0, OPENERS) || (0..words.len()).any(|at| is_in(at, POINTERS) && !names_own_work(at))
}
