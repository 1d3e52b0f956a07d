//! Whether a sentence denies something, in the manner of NegEx (Chapman et al. 2001).

use std::ops::Range;

use lbd_corpus::text::{Term, terms};

#[rustfmt::skip]
const CUES: &[&str] = &[
    "no", "not", "neither", "nor", "never", "cannot", "fail", "fails", "failed", "unaffected", "unchanged",
    "unaltered", "unrelated", "ineffective", "unable", "nonsignificant", "insignificant",
];
/// Cues that negate only the few words after them.
const NARROW_CUES: &[&str] = &["none", "without", "absence", "lack", "lacked"];
const NARROW_REACH: usize = 3;
/// Words that undo the cue before them: "not only", "no doubt".
const AFFIRMING: &[&str] = &["only", "just", "merely", "doubt", "surprisingly", "least"];
const CLAUSE_OPENERS: &[&str] =
    &["but", "whereas", "while", "although", "though", "however", "yet", "because", "except"];

/// Whether any of the `mentions`, which are byte ranges of `sentence`, lies in a negated clause.
///
/// It reads cue words and not grammar, so it marks a sentence as worth a second look, no more.
pub fn is_negated(sentence: &str, mentions: &[Range<usize>]) -> bool {
    let terms: Vec<Term<'_>> = terms(sentence).collect();
    let is_among =
        |term: &Term<'_>, words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(term.text));
    let is_mention = |term: &Term<'_>| mentions.iter().any(|mention| mention.contains(&term.start));
    let same_clause = |before: &Term<'_>, term: &Term<'_>| {
        !is_among(term, CLAUSE_OPENERS) && !sentence[before.span().end..term.start].contains(';')
    };
    terms.chunk_by(same_clause).any(|clause| {
        let negates = |(index, term): (usize, &Term<'_>)| {
            let after = &clause[index + 1..];
            // "NO" is nitric oxide, and "no-reflow" is a name.
            let is_name = term.text == "NO"
                || is_mention(term)
                || after.first().is_some_and(|next| next.gap.is_within_word());
            let is_cue = is_among(term, CUES) || term.text.ends_with("n't") || term.text.ends_with("n’t");
            let is_affirmed = after.first().is_some_and(|next| is_among(next, AFFIRMING));
            (is_cue && !is_name && !is_affirmed)
                || (is_among(term, NARROW_CUES) && after.iter().take(NARROW_REACH).any(is_mention))
        };
        clause.iter().any(is_mention) && clause.iter().enumerate().any(negates)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn negates_viscosity(sentence: &str) -> bool {
        let start = sentence.find("viscosity").unwrap();
        is_negated(sentence, std::slice::from_ref(&(start..start + 9)))
    }

    #[test]
    fn a_cue_negates_its_own_clause() {
        assert!(negates_viscosity("Oil did not change viscosity."));
        assert!(negates_viscosity("Flow rose, but viscosity was unchanged."));
        assert!(!negates_viscosity("Oil lowered viscosity, but flow did not change."));
        assert!(!negates_viscosity("Oil lowered viscosity without side effects."));
    }

    #[test]
    fn some_cues_are_not_negations() {
        assert!(!negates_viscosity("Oil lowered not only viscosity."));
        assert!(!negates_viscosity("NO lowered viscosity."));
    }
}
