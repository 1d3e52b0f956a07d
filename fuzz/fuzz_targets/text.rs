//! Sentences, terms, abbreviations, concepts, negation and queries.
#![no_main]

use lbd_corpus::Paper;
use lbd_ie::{Concepts, is_negated};
use lbd_retrieve::{Highlighter, Query};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let paper = Paper {
        abstract_text: text.into(),
        keywords: text.split(";").map(Into::into).collect(),
        ..Paper::default()
    };
    let (concepts, _) = Concepts::of_papers(&[paper.clone(), paper.clone()], &[]);
    for mention in concepts.mentions(&paper) {
        assert!(!text[mention.span.clone()].is_empty());
        is_negated(text, &[mention.span]);
    }
    concepts.find(text);
    Highlighter::new(&Query::parse(text)).snippet(&paper);
});
