//! Searching, against the formula and by example.

use lbd_corpus::Paper;
use lbd_retrieve::{Highlighter, KeywordIndex, Query, Shard};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn matching(titles: &[&str], query: &str) -> Vec<u32> {
    let index = KeywordIndex::of(&titles.iter().copied().map(Paper::titled).collect::<Vec<_>>()).unwrap();
    let mut papers: Vec<u32> =
        index.search(&Query::parse(query), 10).unwrap().hits.iter().map(|hit| hit.paper).collect();
    papers.sort_unstable();
    papers
}

#[test]
fn phrases_and_operators_select() {
    let titles = [
        "Fish oils and platelets",
        "Oil spills kill fish",
        "We caught a fish. Oil was dear.",
        "Platelet counts",
    ];
    assert_eq!(matching(&titles, "what of the fishes?"), [0, 1, 2]);
    assert_eq!(matching(&titles, "\"fish oil\" counts"), [0]);
    assert_eq!(matching(&titles, "fish oil NOT (spill OR platelet)"), [2]);
    assert_eq!(matching(&titles, "NOT fish"), [3]);
}

#[test]
fn names_match_in_any_spelling_and_stay_whole() {
    let long = "methylenedioxymethamphetaminehydrochloridemonohydrate";
    let titles = ["IL-1β in tumours", "IL1 beta", "IL-6 and 1 beta blocker", long];
    assert_eq!(matching(&titles, "IL-1β"), [0, 1]);
    assert_eq!(matching(&titles, "tumor"), [0]);
    assert_eq!(matching(&titles, long), [3]);
}

#[test]
fn nothing_asked_and_nothing_wanted_are_not_errors() {
    assert_eq!(matching(&["Fish"], "?!"), [0u32; 0]);
    let found = KeywordIndex::of(&[Paper::titled("Fish")]).unwrap().search(&Query::parse("fish"), 0).unwrap();
    assert_eq!((found.total, found.hits.len()), (1, 0));
}

#[test]
fn the_snippet_is_the_sentence_with_most_of_the_query() {
    let paper =
        Paper { abstract_text: "Fish, fish and fish. Fish oils help.".into(), ..Paper::titled("Fish oil") };
    let snippet = Highlighter::new(&Query::parse("oil fish")).snippet(&paper).unwrap();
    assert_eq!((&paper.abstract_text[snippet.span], snippet.marks.len()), ("Fish oils help.", 2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..ProptestConfig::default() })]

    /// Tantivy rounds the lengths of papers over 40 words, so these are shorter.
    #[test]
    fn scores_are_bm25_however_the_papers_are_sharded(texts in vec(vec(select(&["cod", "eel", "ray", "dab"]), 1..9), 2..12), split in 1..12usize) {
        let papers: Vec<Paper> = texts.iter().map(|words| Paper::titled(words.join(" "))).collect();
        let split = split.min(papers.len());
        let shard = |range: std::ops::Range<usize>| (Shard::of(&papers[range.clone()]).unwrap(), range.map(|number| number as u32).collect());
        let query = Query::parse("cod eel");
        let found = KeywordIndex::new(vec![shard(split..papers.len()), shard(0..split)]).search(&query, 99).unwrap();
        prop_assert_eq!(&found, &KeywordIndex::of(&papers).unwrap().search(&query, 99).unwrap());

        let mean_length = texts.iter().map(Vec::len).sum::<usize>() as f32 / texts.len() as f32;
        let bm25 = |text: &Vec<&str>, word: &str| {
            let holding = texts.iter().filter(|text| text.contains(&word)).count() as f32;
            let uses = text.iter().filter(|used| **used == word).count() as f32;
            let idf = (1.0 + (texts.len() as f32 - holding + 0.5) / (holding + 0.5)).ln();
            idf * 2.2 * uses / (uses + 1.2 * (0.25 + 0.75 * text.len() as f32 / mean_length))
        };
        for (text, number) in texts.iter().zip(0..) {
            let score = found.hits.iter().find(|hit| hit.paper == number).map_or(0.0, |hit| hit.score);
            prop_assert!((score - bm25(text, "cod") - bm25(text, "eel")).abs() < 1e-4);
        }
    }
}
