//! Splitting text into sentences.

use std::ops::Range;

/// Words whose full stop never ends a sentence.
const NEVER_FINAL: &[&str] = &[
    "approx", "cf", "dr", "drs", "e.g", "eg", "eq", "eqn", "eqs", "fig", "figs", "i.e", "ie", "mr", "mrs",
    "prof", "ref", "refs", "st", "suppl", "viz", "vs", "w.r.t",
];
/// Words whose full stop ends no sentence when a number follows.
const BEFORE_NUMBERS: &[&str] = &["al", "ca", "ch", "no", "nos", "p", "pp", "sec", "sect", "tab", "v", "vol"];
/// Words that show that a sentence begins, even after an initial or a dotted abbreviation.
const OPENERS: &[&str] = &[
    "A", "After", "All", "Although", "An", "As", "At", "Both", "By", "For", "Here", "However", "In", "It",
    "No", "On", "Our", "The", "There", "These", "They", "This", "Thus", "To", "We", "When",
];

/// The byte ranges of the sentences of `text`, without the white space around them.
///
/// A sentence ends at a blank line, or at `.`, `?` or `!` before something that can begin one. "et
/// al.", "Fig. 2", "E. coli", "5.3 mg" and initials do not end it, and it may begin with "p53" or "β".
pub fn sentences(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start();
        let start = text.len() - rest.len();
        position = start + first_end(rest);
        (!rest.is_empty()).then(|| start..start + text[start..position].trim_end().len())
    })
}

fn first_end(text: &str) -> usize {
    let mut marks = text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'.' | b'?' | b'!' | b'\n'));
    marks
        .find_map(|(at, mark)| {
            if mark == b'\n' {
                return text[at + 1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n').then_some(at);
            }
            let after = text[at + 1..].trim_start_matches([')', ']', '"', '\'', '”', '’']);
            let after = past_citation(after);
            ends_sentence(&text[..at], mark, after).then_some(text.len() - after.len())
        })
        .unwrap_or(text.len())
}

/// Some journals cite after the full stop: "It fell.[3,4] Next…".
fn past_citation(text: &str) -> &str {
    let numbers = text.strip_prefix('[').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let rest =
        numbers.map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || ",-– ".contains(c)));
    rest.and_then(|rest| rest.strip_prefix(']')).unwrap_or(text)
}

fn ends_sentence(before: &str, mark: u8, after: &str) -> bool {
    let next = first_word(after.trim_start());
    let Some(initial) = next.chars().next() else { return false };
    let last = last_word(before);
    if !after.starts_with(char::is_whitespace) {
        // Some exports drop the space between paragraphs: "…was safe.Patients were…".
        let is_lower = |word: &str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        return is_lower(last) && initial.is_ascii_uppercase() && is_lower(&next[1..]);
    }
    let can_begin = !initial.is_lowercase()
        || ('α'..='ω').contains(&initial)
        || next.chars().any(|c| c.is_uppercase() || c.is_ascii_digit());
    if !can_begin || mark != b'.' {
        return can_begin;
    }
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(last));
    let is_list_number = last == before && last.len() <= 2 && last.bytes().all(|byte| byte.is_ascii_digit());
    // Old records have a stray space inside decimals: "P = 0. 01".
    let is_decimal = initial.is_ascii_digit()
        && last.len() <= 2
        && last.bytes().all(|byte| byte.is_ascii_digit())
        && !before.ends_with([')', '%']);
    if is_among(NEVER_FINAL)
        || is_decimal
        || is_list_number
        || (initial.is_ascii_digit() && is_among(BEFORE_NUMBERS))
    {
        return false;
    }
    let is_label =
        next.len() > 3 && after.trim_start().strip_prefix(next).is_some_and(|rest| rest.starts_with(':'));
    !is_abbreviated(before, last) || is_label || OPENERS.contains(&next)
}

/// Whether `last` is "et al", a dotted abbreviation or an initial.
fn is_abbreviated(before: &str, last: &str) -> bool {
    if last.len() == 1 && last.starts_with(char::is_uppercase) {
        // After a plain noun the letter is a name, as in "vitamin D."
        let previous = last_word(before[..before.len() - 1].trim_end());
        let follows_space = before[..before.len() - 1].ends_with([' ', '(']) || before.len() == 1;
        return follows_space && (previous.len() < 4 || previous.ends_with('.'));
    }
    last == "al"
        || (last.contains('.')
            && last.split('.').all(|part| part.len() == 1 && part.starts_with(char::is_alphabetic)))
}

/// Longer words are cut, which keeps the cost linear on text with no spaces.
const WORD_WINDOW: usize = 24;

fn first_word(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(WORD_WINDOW)];
    let end = text.find(|c: char| c.is_whitespace() || ",.:;".contains(c)).unwrap_or(text.len());
    text[..end].trim_start_matches(['(', '[', '"', '“', '\'', '‘'])
}

fn last_word(text: &str) -> &str {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(WORD_WINDOW))..];
    text.rsplit(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[track_caller]
    fn assert_splits(expected: &[&str]) {
        let text = expected.join(" ");
        assert_eq!(sentences(&text).map(|span| &text[span]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn abbreviations_do_not_end_sentences() {
        assert_splits(&[
            "Ray et al. (2004) gave 5.3 mg i.v. daily (Fig. 2).",
            "E. coli grew, e.g. In vitro.",
        ]);
        assert_splits(&[
            "As J. R. Ray showed in the U.S. Navy, 4 vs. 5 differ.",
            "1. A list follows (P = 0. 01).",
        ]);
    }

    #[test]
    fn an_abbreviation_can_still_be_the_last_word() {
        assert_splits(&[
            "This agrees with Ray et al.",
            "We gave vitamin D.",
            "Bones healed.",
            "RESULTS: None.",
        ]);
    }

    #[test]
    fn a_citation_after_the_full_stop_stays_with_its_sentence() {
        assert_splits(&["Levels rose.[3,4]", "Ray et al.[5] saw that too."]);
    }

    #[test]
    fn sentences_may_begin_with_a_lower_case_name() {
        assert_splits(&["Levels rose.", "p53 fell.", "mRNA did not (why?).", "β-Amyloid did."]);
    }

    #[test]
    fn a_blank_line_ends_a_sentence_and_a_line_break_does_not() {
        let text = "A heading\r\n\r\nSome\nwrapped text.Then more";
        let found: Vec<_> = sentences(text).map(|span| &text[span]).collect();
        assert_eq!(found, ["A heading", "Some\nwrapped text.", "Then more"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn sentences_hold_all_the_text(text in "(\\PC|[aA1 .?)(“\n]|\\. |The ){0,40}") {
            let joined: String = sentences(&text).map(|span| &text[span]).collect();
            let visible = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(visible(&joined), visible(&text));
        }
    }
}
