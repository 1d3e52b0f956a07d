//! Abbreviations that a text defines, as in "eicosapentaenoic acid (EPA)".
//!
//! After Schwartz and Hearst (2003), the letters of the short form must appear in order in the words
//! before it, the first at the start of a word. They take the nearest such alignment. We take the best
//! one, which prefers letters that begin words and penalises words that supply none.

use std::ops::Range;

use lbd_corpus::text::{is_stop_word, sentences};

use crate::english::Class;

const MAX_SHORT_CHARS: usize = 12;
const MAX_LONG_CHARS: usize = 200;

const AT_WORD_START: f32 = 1.0;
/// Words such as "of" and "adjusted" seldom lend a letter.
const AT_STOP_WORD_START: f32 = 0.55;
const AFTER_PREVIOUS: f32 = 0.5;
const INSIDE_WORD: f32 = 0.1;
/// A letter from the middle of a word whose first letter is not used.
const STRAY: f32 = -0.7;
const SKIPPED_WORD: f32 = -0.6;
const SKIPPED_STOP_WORD: f32 = -0.1;
/// The right initials in another order, as in "beta-amyloid (Aβ)".
const REORDERED: f32 = -0.15;
/// The least mean score for each letter of the short form.
const ACCEPTED: f32 = 0.22;

/// A short form and its long form, as byte ranges of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbreviation {
    /// "EPA".
    pub short: Range<usize>,
    /// "eicosapentaenoic acid".
    pub long: Range<usize>,
}

/// The abbreviations that `text` defines, with either form in the brackets.
///
/// ```
/// let text = "We gave eicosapentaenoic acid (EPA) daily.";
/// let found = lbd_ie::find_abbreviations(text);
/// assert_eq!(&text[found[0].long.clone()], "eicosapentaenoic acid");
/// ```
pub fn find_abbreviations(text: &str) -> Vec<Abbreviation> {
    sentences(text).flat_map(|sentence| in_sentence(text, sentence)).collect()
}

pub(crate) fn in_sentence(text: &str, sentence: Range<usize>) -> Vec<Abbreviation> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, byte) in
        text.as_bytes()[sentence.clone()].iter().enumerate().map(|(at, byte)| (sentence.start + at, byte))
    {
        match byte {
            b'(' | b'[' => open.push(at),
            b')' | b']' => {
                let Some(start) = open.pop() else { continue };
                let from = open.last().map_or(sentence.start, |outer| outer + 1);
                let from = text.ceil_char_boundary(from.max(start.saturating_sub(MAX_LONG_CHARS)));
                if at - start <= MAX_LONG_CHARS {
                    found.extend(definition(text, from..start, start + 1..at));
                }
            }
            _ => {}
        }
    }
    found
}

fn definition(text: &str, before: Range<usize>, inside: Range<usize>) -> Option<Abbreviation> {
    // "(EPA; 2 g daily)"
    let end = ["; ", ", ", ": "]
        .iter()
        .filter_map(|mark| text[inside.clone()].find(mark))
        .min()
        .unwrap_or(inside.len());
    let (is_attached, before) = (!text[before.clone()].ends_with(char::is_whitespace), trimmed(text, before));
    let inside = trimmed(text, inside.start..inside.start + end);
    let bracketed = &text[inside.clone()];
    // "poly(A)" and "drug(s)" define nothing.
    if is_short_form(bracketed)
        && (!is_attached || bracketed.chars().filter(|c| c.is_uppercase()).count() > 1)
    {
        let clause = ["; ", ": "]
            .iter()
            .filter_map(|mark| text[before.clone()].rfind(mark))
            .max()
            .map_or(0, |at| at + 2);
        if let Some(start) = align(bracketed, &text[before.start + clause..before.end]) {
            return Some(Abbreviation { short: inside, long: before.start + clause + start..before.end });
        }
    }
    let last_word = text[before.clone()].rsplit(char::is_whitespace).next()?;
    let is_reversed = last_word.chars().filter(|c| c.is_uppercase()).count() > 1
        && is_short_form(last_word)
        && bracketed.contains(char::is_lowercase)
        && align(last_word, bracketed) == Some(0);
    is_reversed.then(|| Abbreviation { short: before.end - last_word.len()..before.end, long: inside })
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let is_padding = |c: char| c.is_whitespace() || "\"“”,".contains(c);
    let start = range.end - text[range.clone()].trim_start_matches(is_padding).len();
    start..start + text[start..range.end].trim_end_matches(is_padding).len()
}

fn is_short_form(text: &str) -> bool {
    let is_roman = matches!(text, "i" | "ii" | "iii" | "iv" | "I" | "II" | "III");
    text.chars().count() <= MAX_SHORT_CHARS
        && text.split_whitespace().count() <= 2
        && text.starts_with(char::is_alphanumeric)
        && text.contains(char::is_alphabetic)
        && !text.contains(['=', '<', '>', '%'])
        && (text.len() > 1 || text.contains(char::is_uppercase))
        && !is_roman
}

#[derive(Clone, Copy)]
struct Letter {
    value: char,
    /// Its byte in the long form.
    at: usize,
    word: usize,
    /// Whether it begins a word, or a part of one such as the digits of "CD4".
    begins: bool,
    is_in_stop_word: bool,
}

impl Letter {
    fn gain_at_start(self) -> f32 {
        if self.is_in_stop_word { AT_STOP_WORD_START } else { AT_WORD_START }
    }
}

/// The letters and digits of `text`, and for each of its words the cost of skipping it.
fn letters(text: &str) -> (Vec<Letter>, Vec<f32>) {
    let (mut letters, mut costs, mut previous) = (Vec::new(), Vec::new(), ' ');
    let mut is_in_stop_word = false;
    for (at, c) in text.char_indices() {
        let is_possessive = matches!(previous, '\'' | '’') && !costs.is_empty();
        if c.is_alphanumeric() {
            let is_new_word = !previous.is_alphanumeric() && !is_possessive;
            if is_new_word {
                let word = text[at..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                is_in_stop_word = word.len() > 1 && is_stop_word(&word.to_lowercase());
                let is_slight = is_in_stop_word || word.len() < 3 || previous == '-';
                costs.push(if is_slight { SKIPPED_STOP_WORD } else { SKIPPED_WORD });
            }
            let begins = is_new_word
                || c.is_numeric()
                || previous.is_numeric()
                || (c.is_uppercase() && previous.is_lowercase());
            let value = if c.is_ascii() { c.to_ascii_lowercase() } else { initial(c) };
            letters.push(Letter { value, at, word: costs.len() - 1, begins, is_in_stop_word });
        }
        previous = c;
    }
    (letters, costs)
}

/// The "b" of "β", and the "e" of "é".
fn initial(c: char) -> char {
    lbd_corpus::text::fold(c.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(c)
}

/// The byte of `before` at which the long form of `short` starts.
fn align(short: &str, before: &str) -> Option<usize> {
    let (long, costs) = letters(before);
    // A Greek letter is one letter, even when it is spelled out.
    let lettered = [("alpha", "α"), ("beta", "β"), ("gamma", "γ")]
        .iter()
        .fold(short.to_owned(), |short, (name, letter)| short.replace(name, letter));
    let mut wanted: Vec<char> = letters(&lettered).0.iter().map(|letter| letter.value).collect();
    if short.ends_with('s') && short[..short.len() - 1].ends_with(char::is_uppercase) && wanted.len() > 2 {
        wanted.pop();
    }
    let first_word = costs.len().saturating_sub((wanted.len() + 5).min(wanted.len() * 2 + 1));
    let long = &long[long.partition_point(|letter| letter.word < first_word)..];
    let skipped = |words: Range<usize>| costs[words].iter().sum::<f32>();
    let starts_word = |index: usize| index == 0 || long[index - 1].word != long[index].word;

    // The best alignments of the letters so far: where each ends, its score, and where it starts.
    let firsts =
        (0..long.len()).filter(|&index| Some(&long[index].value) == wanted.first() && starts_word(index));
    let mut paths: Vec<(usize, f32, usize)> =
        firsts.map(|index| (index, long[index].gain_at_start(), long[index].at)).collect();
    for value in wanted.iter().skip(1) {
        let extend = |index: usize| {
            let steps = paths.iter().filter(|(last, ..)| *last < index).map(|&(last, score, start)| {
                let (from, to) = (long[last], long[index]);
                let gain = match () {
                    () if to.begins => to.gain_at_start(),
                    () if from.word != to.word => STRAY,
                    () if index == last + 1 => AFTER_PREVIOUS,
                    () => INSIDE_WORD,
                };
                (index, score + gain + skipped((from.word + 1).min(to.word)..to.word), start)
            });
            steps.max_by(|a, b| a.1.total_cmp(&b.1))
        };
        paths = (0..long.len()).filter(|&index| long[index].value == *value).filter_map(extend).collect();
    }
    let finished =
        paths.iter().map(|&(last, score, start)| (score + skipped(long[last].word + 1..costs.len()), start));
    let acceptable =
        finished.chain(reordered(&wanted, long)).filter(|&(_, start)| is_long_form(&before[start..], short));
    let (score, start) = acceptable.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let least = if wanted.len() == 1 { AT_WORD_START } else { ACCEPTED * wanted.len() as f32 };
    (score >= least).then(|| with_prefixes(before, start))
}

/// The score and the start of the last words, if their initials are `wanted` in any order.
fn reordered(wanted: &[char], long: &[Letter]) -> Option<(f32, usize)> {
    let initials: Vec<Letter> =
        long.chunk_by(|one, next| one.word == next.word).map(|word| word[0]).collect();
    let last = &initials[initials.len().checked_sub(wanted.len())?..];
    let count = |value: char| {
        (
            wanted.iter().filter(|&&other| other == value).count(),
            last.iter().filter(|letter| letter.value == value).count(),
        )
    };
    let fits = wanted.iter().map(|&value| count(value)).all(|(wanted, found)| wanted == found);
    Some((
        last.iter().map(|letter| letter.gain_at_start()).sum::<f32>() + REORDERED,
        last.first().filter(|_| fits)?.at,
    ))
}

/// Takes in the short prefixes of the first word: "5-hydroxytryptamine", "c-Jun", "non-insulin".
fn with_prefixes(before: &str, start: usize) -> usize {
    let prefixes = before[..start].rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_prefix = |part: &str| {
        part.len() <= 3
            || !part.contains(char::is_alphabetic)
            || Class::of(&part.to_lowercase()) == Class::Letter
    };
    let is_joined = prefixes.ends_with('-')
        && !prefixes.contains(['(', ')', '[', ']'])
        && prefixes.split('-').all(is_prefix);
    if is_joined { start - prefixes.len() } else { start }
}

fn is_long_form(long: &str, short: &str) -> bool {
    let first = long.split([' ', '/']).next().unwrap_or_default();
    let is_clause = long
        .split(' ')
        .any(|word| ["that", "which", "is", "are", "was", "were", "we", "an", "has", "have"].contains(&word));
    let count = |marks: [char; 2]| long.matches(marks).count();
    long.len() > short.len() + 1
        && !long.split(' ').any(|word| word == short)
        && count(['(', '[']) == count([')', ']'])
        && !is_clause
        && (!is_stop_word(&first.to_lowercase())
            || first.eq_ignore_ascii_case("in")
            || (first.len() > 1 && !first.contains(char::is_lowercase)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn pairs(text: &str) -> Vec<(&str, &str)> {
        find_abbreviations(text).into_iter().map(|found| (&text[found.short], &text[found.long])).collect()
    }

    #[test]
    fn the_long_form_is_the_best_alignment_and_not_the_nearest() {
        assert_eq!(pairs("We timed the total transit time (TTT)."), [("TTT", "total transit time")]);
        assert_eq!(
            pairs("Of all selective serotonin reuptake inhibitors (SSRIs; n = 4)."),
            [("SSRIs", "selective serotonin reuptake inhibitors")]
        );
        assert_eq!(pairs("An accumulation of beta-amyloid (Aβ)."), [("Aβ", "beta-amyloid")]);
        assert_eq!(pairs("An accumulation of beta-amyloid (Abeta)."), [("Abeta", "beta-amyloid")]);
        assert_eq!(pairs("Plaques hold amyloid beta (Aβ)."), [("Aβ", "amyloid beta")]);
    }

    #[test]
    fn the_long_form_may_be_in_the_brackets() {
        assert_eq!(
            pairs("We used NMT (neural machine translation)."),
            [("NMT", "neural machine translation")]
        );
    }

    #[test]
    fn other_brackets_define_nothing() {
        assert_eq!(pairs("Pain fell (P < 0.05) in patients (n = 20) on one drug(s) (see below)."), []);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn ranges_are_whole_characters(text in "(\\PC|[abAB' -]|ab |\\(AB\\)|[()\\[\\]]|, ){0,30}") {
            for (short, long) in pairs(&text) {
                prop_assert!(!short.is_empty() && long.len() > short.len());
            }
        }
    }
}
