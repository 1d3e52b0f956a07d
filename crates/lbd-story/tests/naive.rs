//! The fast paths against plain ones, on small random corpora.

use std::collections::BTreeSet;

use lbd_story::{Documents, InvertedIndex, LatticeParams, Rules, Search, Significance, Successors};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Low numbers are common words, so that both kinds of posting occur.
fn corpus(documents: usize, words: u32) -> impl Strategy<Value = Documents> {
    let word = (0..words, 0..words).prop_map(|(one, other)| format!("w{}", one.min(other)));
    vec(vec(word, 0..9).prop_map(|words| words.join(" ")), 2..documents).prop_map(Documents::of_texts)
}

fn all(documents: &Documents) -> std::ops::Range<u32> {
    0..documents.len() as u32
}

fn is_clique(documents: &Documents, members: &[u32], theta: f32) -> bool {
    let is_near = |at: usize| {
        members[..at]
            .iter()
            .all(|&other| other != members[at] && documents.distance(other, members[at]) <= theta)
    };
    (0..members.len()).all(is_near)
}

/// Every choice of `size` from `pool`.
fn choices(pool: &[u32], size: usize) -> Vec<Vec<u32>> {
    let with = |at: usize| {
        choices(&pool[at + 1..], size - 1).into_iter().map(move |rest| [&rest[..], &[pool[at]]].concat())
    };
    if size == 0 { vec![Vec::new()] } else { (0..pool.len()).flat_map(with).collect() }
}

fn dijkstra(documents: &Documents, [from, to]: [u32; 2], is_edge: impl Fn(u32, u32) -> bool) -> Option<f64> {
    let (mut costs, mut open) = (vec![f64::INFINITY; documents.len()], Vec::from_iter(all(documents)));
    costs[from as usize] = 0.0;
    while !open.is_empty() {
        open.sort_by(|&one, &other| costs[other as usize].total_cmp(&costs[one as usize]));
        let at = open.pop()?;
        for &next in open.iter().filter(|&&next| is_edge(at, next)) {
            costs[next as usize] =
                costs[next as usize].min(costs[at as usize] + f64::from(documents.distance(at, next)));
        }
    }
    Some(costs[to as usize]).filter(|cost| cost.is_finite())
}

/// The index, searched from the start alone.
struct OneWay<'a>(&'a InvertedIndex);

impl Successors for OneWay<'_> {
    fn near(&self, from: u32, theta: f32) -> Vec<lbd_story::Neighbour> {
        self.0.near(from, theta)
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_distance_is_soergels_and_a_metric(documents in corpus(9, 12)) {
        let weight = |document, term| documents.vector(document).iter().find(|found| found.term == term).map_or(0.0, |found| found.weight);
        for (x, y) in all(&documents).flat_map(|x| all(&documents).map(move |y| (x, y))) {
            let (distance, pairs) = (documents.distance(x, y), (0..12).map(|term| (weight(x, term), weight(y, term))));
            let plain = pairs.clone().map(|(x, y)| (x - y).abs()).sum::<f32>() / pairs.map(|(x, y)| x.max(y)).sum::<f32>();
            prop_assert!(plain.is_nan() || (distance - plain).abs() < 1e-5);
            prop_assert!((0.0..=1.0).contains(&distance) && (x != y || distance == 0.0));
            prop_assert_eq!(distance, documents.distance(y, x));
            prop_assert!(all(&documents).all(|z| distance <= documents.distance(x, z) + documents.distance(z, y) + 1e-5));
        }
    }

    #[test]
    fn the_index_finds_exactly_the_near_documents(documents in corpus(200, 300), theta in 0.01..0.999f32) {
        let index = InvertedIndex::new(documents.clone());
        for from in all(&documents).take(8) {
            let others = all(&documents).filter(|&to| to != from).map(|to| (to, documents.distance(from, to)));
            let found = Vec::from_iter(index.near(from, theta).iter().map(|found| (found.document, found.distance)));
            prop_assert_eq!(found, Vec::from_iter(others.clone().filter(|(_, distance)| *distance <= theta)));
            prop_assert_eq!(index.pool(from), others.filter(|(_, distance)| *distance < 1.0).count());
        }
    }

    #[test]
    fn the_search_costs_what_dijkstra_does_on_the_full_graph(documents in corpus(50, 50), theta in 0.7..0.95f32, clique in 2..5usize) {
        let (index, rules) = (InvertedIndex::new(documents.clone()), Rules { theta, clique, branching: None });
        let is_edge = |one, other| {
            let pool = Vec::from_iter(all(&documents).filter(|&third| is_clique(&documents, &[one, other, third], theta)));
            is_clique(&documents, &[one, other], theta) && choices(&pool, clique - 2).iter().any(|rest| is_clique(&documents, rest, theta))
        };
        let expected = dijkstra(&documents, [0, 1], is_edge);
        for successors in [&index as &dyn Successors, &OneWay(&index)] {
            let found = Search::new(&documents, successors, rules)?.chain(0, 1).map(|chain| chain.cost);
            prop_assert!(found.is_some() == expected.is_some() && (found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-5);
            let cheap = Search::new(&documents, successors, rules)?.below(2.0).chain(0, 1).map(|chain| chain.cost);
            prop_assert_eq!(cheap.is_some(), found.is_some_and(|cost| cost < 2.0));
        }
    }

    #[test]
    fn every_clique_is_one(documents in corpus(50, 30), theta in 0.7..0.95f32, clique in 2..6usize, branching in proptest::option::of(1..20usize)) {
        let (index, lattice) = (InvertedIndex::new(documents.clone()), LatticeParams::default().mine(documents.clone()));
        for successors in [&index as &dyn Successors, &lattice] {
            let Some(chain) = Search::new(&documents, successors, Rules { theta, clique, branching })?.avoiding([2]).chain(0, 1) else { continue };
            prop_assert_eq!((chain.documents.first(), chain.documents.last()), (Some(&0), Some(&1)));
            for (step, support) in chain.documents.windows(2).zip(&chain.support) {
                let members = [step, support].concat();
                prop_assert!(members.len() == clique && is_clique(&documents, &members, theta) && !members.contains(&2));
            }
        }
    }

    #[test]
    fn the_lattice_holds_exactly_the_closed_sets(documents in corpus(12, 7), support in 2..4usize) {
        let holds = |document: u32, term: u32| documents.vector(document).iter().any(|found| found.term == term);
        let closure = |terms: Vec<u32>| {
            let holders = Vec::from_iter(all(&documents).filter(|&document| terms.iter().all(|&term| holds(document, term))));
            (Vec::from_iter((0..7).filter(|&term| holders.iter().all(|&document| holds(document, term)))), holders)
        };
        let closed = (1..=7).flat_map(|size| choices(&[0, 1, 2, 3, 4, 5, 6], size)).map(closure);
        let closed = BTreeSet::from_iter(closed.filter(|(_, holders)| holders.len() >= support));
        let lattice = LatticeParams { terms: 7, support }.mine(documents.clone());
        let sets = Vec::from_iter(lattice.sets().map(|(terms, holders)| (terms.to_vec(), holders.to_vec())));
        prop_assert_eq!((sets.len(), BTreeSet::from_iter(sets.clone())), (closed.len(), closed));
        let is_above = |upper: usize, lower: usize| upper != lower && sets[upper].0.iter().all(|term| sets[lower].0.contains(term));
        for set in 0..sets.len() {
            let is_parent = |&upper: &usize| is_above(upper, set) && !(0..sets.len()).any(|between| is_above(upper, between) && is_above(between, set));
            prop_assert_eq!(lattice.parents(set as u32), Vec::from_iter((0..sets.len()).filter(is_parent).map(|upper| upper as u32)));
        }
    }

    #[test]
    fn a_p_value_is_the_share_of_draws_that_form_a_clique(documents in corpus(16, 14), theta in 0.6..0.95f32, clique in 2..5usize) {
        let index = InvertedIndex::new(documents.clone());
        let draws = choices(&Vec::from_iter(all(&documents).skip(1).filter(|&other| documents.distance(0, other) < 1.0)), clique - 1);
        let cliques = draws.iter().filter(|drawn| is_clique(&documents, &[drawn, &[0][..]].concat(), theta)).count();
        let found = Significance::new(&index, Rules { theta, clique, branching: None }, 0).of_junction(0);
        prop_assert!((found - cliques.max(1) as f64 / draws.len().max(1) as f64).abs() < 1e-9);
    }
}

#[test]
fn a_p_value_by_draws_is_near_the_exact_one() {
    // The first is near 400 others, which are near each other only within each of two halves.
    let halves = (0..400).map(|number| ["cod cod oil", "eel eel fat"][number % 2]);
    let index = InvertedIndex::new(Documents::of_texts(["cod oil eel fat"].into_iter().chain(halves)));
    let found = Significance::new(&index, Rules { theta: 0.9, clique: 3, branching: None }, 0).of_junction(0);
    assert!((found - 0.5).abs() < 0.06, "{found}");
}
