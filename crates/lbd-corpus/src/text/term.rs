//! Splitting text into terms.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// What lies between a term and the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gap {
    /// White space only.
    Space,
    /// Nothing, as before the "53" of "p53".
    Fused,
    /// One hyphen.
    Hyphen,
    /// Other punctuation, or the start of the text.
    Break,
}

impl Gap {
    /// Whether the two terms are parts of one written word.
    pub fn is_within_word(self) -> bool {
        matches!(self, Self::Fused | Self::Hyphen)
    }

    fn of(between: &str) -> Self {
        match between {
            " " => Self::Space,
            "" => Self::Fused,
            "-" | "‐" | "‑" | "–" | "−" => Self::Hyphen,
            // An apostrophe here is a plural possessive: "Graves' disease".
            _ if between.trim_start_matches(['\'', '’']).chars().all(char::is_whitespace) => Self::Space,
            _ => Self::Break,
        }
    }
}

/// A run of letters, a number, a Greek letter or an ideograph, as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term<'a> {
    /// The term itself.
    pub text: &'a str,
    /// Its first byte in the text that was split.
    pub start: usize,
    /// What precedes it.
    pub gap: Gap,
}

impl Term<'_> {
    /// Its bytes in the text that was split.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Splits `text` into terms.
///
/// Names split wherever authors disagree about spacing, so that "IL-1β", "IL1β" and "IL 1 beta" all
/// give three terms with the same [lemmas](super::lemma); [`Term::gap`] tells how they were joined.
/// "5.3", "1,000", "Crohn's" and "C++" stay whole.
pub fn terms(text: &str) -> Terms<'_> {
    Terms { text, position: 0 }
}

/// The iterator that [`terms`] returns.
#[derive(Clone, Debug)]
pub struct Terms<'a> {
    text: &'a str,
    position: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Greek,
    Ideograph,
    Other,
}

impl Terms<'_> {
    #[inline]
    fn class_at(&self, position: usize) -> Option<(Class, usize)> {
        Some(match *self.text.as_bytes().get(position)? {
            b'a'..=b'z' | b'A'..=b'Z' => (Class::Letter, 1),
            b'0'..=b'9' => (Class::Digit, 1),
            0..0x80 => (Class::Other, 1),
            _ => {
                let c = self.text[position..].chars().next()?;
                let class = match c {
                    'Α'..='Ω' | 'α'..='ω' | 'ϵ' | 'µ' | 'ɛ' => Class::Greek,
                    '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' => Class::Ideograph,
                    _ if c.is_numeric() => Class::Digit,
                    _ if c.is_alphabetic() || is_combining_mark(c) || c == '\u{ad}' => Class::Letter,
                    _ => Class::Other,
                };
                (class, c.len_utf8())
            }
        })
    }

    /// The length of the punctuation at `position` that a term of this class runs across, if any.
    fn joiner_at(&self, position: usize, class: Class) -> Option<usize> {
        let is_digit = |rest: &[u8], at: usize| rest.get(at).is_some_and(u8::is_ascii_digit);
        let length = match (class, &self.text.as_bytes()[position..]) {
            (Class::Letter, [b'\'', ..]) | (Class::Digit, [b'.', ..]) => 1,
            (Class::Letter, [0xe2, 0x80, 0x99, ..]) => '’'.len_utf8(),
            (Class::Digit, [b',', rest @ ..])
                if (0..3).all(|at| is_digit(rest, at)) && !is_digit(rest, 3) =>
            {
                1
            }
            _ => return None,
        };
        (self.class_at(position + length)?.0 == class).then_some(length)
    }
}

impl<'a> Iterator for Terms<'a> {
    type Item = Term<'a>;

    fn next(&mut self) -> Option<Term<'a>> {
        let mut start = self.position;
        let (class, mut end) = loop {
            match self.class_at(start)? {
                (Class::Other, length) => start += length,
                (class, length) => break (class, start + length),
            }
        };
        loop {
            match self.class_at(end) {
                _ if class == Class::Ideograph => break,
                Some((next, length)) if next == class => end += length,
                _ => match self.joiner_at(end, class) {
                    Some(length) => end += length,
                    None => break,
                },
            }
        }
        if matches!(&self.text[start..end], "C" | "c" | "F") {
            end += ["++", "#"]
                .iter()
                .find(|mark| self.text[end..].starts_with(**mark))
                .map_or(0, |mark| mark.len());
        }
        let gap = if self.position == 0 { Gap::Break } else { Gap::of(&self.text[self.position..start]) };
        self.position = end;
        Some(Term { text: &self.text[start..end], start, gap })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        terms(text).map(|term| term.text).collect()
    }

    #[test]
    fn numbers_and_possessives_stay_whole() {
        assert_eq!(
            texts("5.3 mg in 1,000 with Crohn’s; 1,25."),
            ["5.3", "mg", "in", "1,000", "with", "Crohn’s", "1", "25"]
        );
    }

    #[test]
    fn names_split_and_remember_how_they_were_joined() {
        let gaps: Vec<_> = terms("IL-1β, Graves' disease").map(|term| (term.text, term.gap)).collect();
        let expected = [
            ("IL", Gap::Break),
            ("1", Gap::Hyphen),
            ("β", Gap::Fused),
            ("Graves", Gap::Break),
            ("disease", Gap::Space),
        ];
        assert_eq!(gaps, expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn terms_are_ordered_ranges_that_hold_every_letter(text in "(\\PC|[a-c0-9 .,'’β-]){0,40}") {
            let mut end = 0;
            for term in terms(&text) {
                prop_assert_eq!(&text[term.span()], term.text);
                prop_assert!(!text[end..term.start].chars().any(char::is_alphanumeric));
                end = term.span().end;
            }
            prop_assert!(!text[end..].chars().any(char::is_alphanumeric));
        }
    }
}
