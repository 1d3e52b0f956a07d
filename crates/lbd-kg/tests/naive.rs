//! The graph against counting by hand.

use std::collections::BTreeSet;

use lbd_core::{ConceptId, Occurrence, Places};
use lbd_kg::Cooccurrence;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CONCEPTS: u32 = 8;
const A: u32 = 0;
const C: u32 = 1;

fn graph(papers: &[BTreeSet<u32>]) -> Cooccurrence {
    let row = |paper: &BTreeSet<u32>| {
        paper
            .iter()
            .map(|&id| Occurrence { concept: ConceptId(id), places: Places::TITLE })
            .collect::<Vec<_>>()
    };
    Cooccurrence::new(papers.iter().map(row).collect(), vec![1.0; CONCEPTS as usize])
}

fn count(papers: &[BTreeSet<u32>], with: [u32; 2], without: u32) -> u32 {
    papers
        .iter()
        .filter(|paper| with.iter().all(|id| paper.contains(id)) && !paper.contains(&without))
        .count() as u32
}

fn repeated(groups: &[(usize, &[u32])]) -> Vec<BTreeSet<u32>> {
    groups.iter().flat_map(|(times, ids)| vec![ids.iter().copied().collect(); *times]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn bridges_are_the_concepts_found_with_each_end_alone(papers in vec(btree_set(0..CONCEPTS, 0..5), 0..30)) {
        let graph = graph(&papers);
        let bridges = graph.profile(graph.subject(&[ConceptId(A)])).bridges(&graph.subject(&[ConceptId(C)]));
        prop_assert!(bridges.is_sorted_by(|one, next| one.score >= next.score));
        prop_assert!(bridges.iter().all(|bridge| bridge.score > 0.0 && bridge.score <= 1.0));
        let found: BTreeSet<_> = bridges.iter().map(|bridge| (bridge.concept.0, bridge.with_a, bridge.with_c)).collect();
        let all = (2..CONCEPTS).map(|b| (b, count(&papers, [A, b], C), count(&papers, [C, b], A)));
        prop_assert_eq!(found, all.filter(|&(_, with_a, with_c)| with_a > 0 && with_c > 0).collect());
    }

    #[test]
    fn reach_is_whatever_a_neighbour_is_found_with_elsewhere(papers in vec(btree_set(0..CONCEPTS, 0..4), 0..20)) {
        let graph = graph(&papers);
        let profile = graph.profile(graph.subject(&[ConceptId(A)]));
        let found: BTreeSet<u32> = profile.reach(&profile.neighbours()).into_iter().map(|id| id.0).collect();
        let leads_to = |b: u32, c: u32| b != c && count(&papers, [A, b], CONCEPTS) > 0 && count(&papers, [b, c], A) > 0;
        prop_assert_eq!(found, (1..CONCEPTS).filter(|&c| (1..CONCEPTS).any(|b| leads_to(b, c))).collect());
    }
}

#[test]
fn a_specific_bridge_beats_a_common_one_with_more_papers() {
    let graph = graph(&repeated(&[
        (5, &[A, 2]),
        (5, &[C, 2]),
        (10, &[A, 3]),
        (10, &[C, 3]),
        (500, &[3]),
        (500, &[4]),
    ]));
    let (profile, c) = (graph.profile(graph.subject(&[ConceptId(A)])), graph.subject(&[ConceptId(C)]));
    assert_eq!(profile.bridges(&c)[0].concept, ConceptId(2));
    let q_values = profile.q_values(&c).unwrap();
    assert!(q_values[0].1 < 1e-6 && q_values[1].1 > 0.05, "{q_values:?}");
}

#[test]
fn a_subject_that_fills_the_corpus_has_bridges_and_no_q_values() {
    let graph = graph(&repeated(&[(200, &[A]), (5, &[A, 2]), (5, &[C, 2])]));
    let (profile, c) = (graph.profile(graph.subject(&[ConceptId(A)])), graph.subject(&[ConceptId(C)]));
    assert_eq!((profile.bridges(&c).len(), profile.q_values(&c)), (1, None));
}
