//! Which papers, and which of their words, a story may rest on.

use lbd_corpus::Paper;
use lbd_corpus::text::{Gap, Term, is_stop_word, lemma, stem, terms};

/// Shorter runs of these letters are names, such as CAT and GATA.
const LEAST_BASES: usize = 6;

/// Whether its type, its title or its abstract says that it is a review, or tells of a search of MEDLINE for trials.
/// Reviews touch on everything, so they
/// would cut every story short. A paper on "product reviews" or "peer review" is not one.
pub fn is_review(paper: &Paper) -> bool {
    let is = |term: &Term<'_>, word: &str| term.text.eq_ignore_ascii_case(word);
    let title: Vec<Term<'_>> = terms(&paper.title).collect();
    let is_genre = |(at, term): (usize, &Term<'_>)| {
        let follows = |word| at > 0 && is(&title[at - 1], word);
        let ends_phrase = title.get(at + 1).is_none_or(|next| {
            next.gap == Gap::Break || is(next, "article") || is_stop_word(&lemma(next.text))
        });
        let is_of_records = ["peer", "chart", "record", "records", "retrospective"].into_iter().any(follows);
        // In medicine a survey is a questionnaire.
        let is_overview =
            is(term, "survey") && follows("a") && title[at - 1].gap == Gap::Break && paper.pmid.is_empty();
        ends_phrase && ((is(term, "review") && !is_of_records) || is_overview)
    };
    let summary = paper.abstract_text.to_ascii_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| summary.contains(phrase));
    paper.types.iter().flat_map(|name| terms(name)).any(|term| is(&term, "review"))
        || title.iter().enumerate().any(is_genre)
        || says(&["this review", "this systematic review", "this article reviews", "we review "])
        || (says(&["medline"]) && says(&["search"]) && says(&["trial", "cochrane", "embase", "review"]))
}

/// The words of `text` as they were written. A name keeps its number and its Greek letter, as "IL-1β" does.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut terms = terms(text).peekable();
    std::iter::from_fn(move || {
        let first = terms.next()?;
        let is_suffix = |next: &Term<'_>| {
            let is_word = next.text.starts_with(|c: char| c.is_ascii_alphabetic());
            next.gap == Gap::Fused
                || (next.gap == Gap::Hyphen && !is_word && first.text.starts_with(char::is_alphabetic))
        };
        let last = std::iter::from_fn(|| terms.next_if(is_suffix)).last().unwrap_or(first);
        Some(&text[first.start..last.span().end])
    })
}

/// The stem of one of the [`words`]. Stop words, numerals, single letters and DNA strings have none.
pub fn stem_of(word: &str) -> Option<String> {
    let whole: String = terms(word).map(|term| lemma(term.text)).collect();
    let is_dna = word.len() >= LEAST_BASES && word.bytes().all(|base| b"ACGTUacgtu".contains(&base));
    let is_name = word.starts_with(char::is_alphabetic) || word.matches(char::is_uppercase).count() > 1;
    let is_kept = whole.len() > 1 && is_name && !is_dna && !is_stop_word(&whole);
    is_kept.then(|| stem(&whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_whole_and_numerals_and_dna_go() {
        let stems = Vec::from_iter(
            words("The 5.3-fold rise of IL-1β, IL1β and p53-binding at AAAGGT in 5xFAD, 10mg")
                .filter_map(stem_of),
        );
        assert_eq!(stems, ["fold", "rise", "il1beta", "il1beta", "p53", "bind", "5xfad"]);
    }

    #[test]
    fn a_review_is_known_by_its_type_its_title_or_its_own_words() {
        let reviews = [
            Paper { types: vec!["Systematic Review".into()], ..Paper::titled("Statins") },
            Paper::titled("Statins: a review."),
            Paper { abstract_text: "We searched MEDLINE for trials.".into(), ..Paper::titled("Statins") },
            Paper::titled("Review of statins"),
            Paper::titled("A Survey on Parsing"),
            Paper { abstract_text: "In this review we list them.".into(), ..Paper::titled("Statins") },
        ];
        assert!(reviews.iter().all(is_review));
        let others = [
            "Mining product reviews",
            "Review helpfulness prediction",
            "Bias in peer review",
            "A chart review of gout",
            "Results of a survey",
        ];
        assert!(!others.map(Paper::titled).iter().any(is_review));
    }
}
