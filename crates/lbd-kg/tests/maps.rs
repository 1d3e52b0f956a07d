//! Ties, PageRank and communities, against their definitions.

use std::collections::BTreeSet;

use lbd_kg::{Bibliography, SimilarityParams, WeightedGraph};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PAPERS: usize = 12;

fn references() -> impl Strategy<Value = Vec<Vec<u32>>> {
    prop::collection::vec(prop::collection::vec(0..20u32, 0..6), PAPERS)
}

fn texts() -> impl Strategy<Value = Vec<Vec<(u32, f32)>>> {
    prop::collection::vec(
        prop::collection::btree_map(0..15u32, 0.1..3f32, 0..6).prop_map(Vec::from_iter),
        PAPERS / 2,
    )
}

fn edges() -> impl Strategy<Value = Vec<([u32; 2], f32)>> {
    prop::collection::vec(([0..PAPERS as u32, 0..PAPERS as u32], 0.1..5f32), 1..40)
}

fn cosine(one: &[(u32, f32)], other: &[(u32, f32)]) -> f32 {
    let dot = |one: &[(u32, f32)], other: &[(u32, f32)]| {
        one.iter().flat_map(|x| other.iter().filter(move |y| y.0 == x.0).map(move |y| x.1 * y.1)).sum::<f32>()
    };
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt().max(1e-9)
}

fn plain_modularity(edges: &[([u32; 2], f32)], communities: &[u32]) -> f64 {
    let mut matrix = [[0.0; PAPERS]; PAPERS];
    for &([one, other], weight) in edges.iter().filter(|([one, other], _)| one != other) {
        matrix[one as usize][other as usize] += f64::from(weight);
        matrix[other as usize][one as usize] += f64::from(weight);
    }
    let degrees = matrix.map(|row| row.iter().sum::<f64>());
    let total = degrees.iter().sum::<f64>().max(1e-9);
    let pairs = (0..PAPERS).flat_map(|one| (0..PAPERS).map(move |other| (one, other)));
    let inside = pairs.filter(|&(one, other)| communities[one] == communities[other]);
    inside.map(|(one, other)| matrix[one][other] - degrees[one] * degrees[other] / total).sum::<f64>() / total
}

/// Cliques of these sizes, each joined to the next by one light edge.
fn cliques(sizes: &[u32]) -> WeightedGraph {
    let (mut edges, mut start) = (Vec::new(), 0);
    for end in sizes.iter().scan(0, |end, size| Some(*end + size).inspect(|next| *end = *next)) {
        edges.extend((start..end).flat_map(|one| (start..one).map(move |other| ([one, other], 1.0))));
        edges.extend(start.checked_sub(1).map(|last| ([last, start], 0.1)));
        start = end;
    }
    WeightedGraph::new(start as usize + 1, edges)
}

fn sizes(topics: &[Option<u32>]) -> Vec<usize> {
    (0..)
        .map(|topic| topics.iter().filter(|own| **own == Some(topic)).count())
        .take_while(|&size| size > 0)
        .collect()
}

#[test]
fn tiny_and_surplus_topics_are_merged_and_a_lone_node_has_none() {
    let topics = cliques(&[6, 5, 2]).topics(1..=12, 3, 0);
    assert_eq!((sizes(&topics), topics[13]), (vec![7, 6], None));
    let merged = sizes(&cliques(&[4; 20]).topics(4..=12, 2, 0));
    assert_eq!((merged.len(), merged.iter().sum::<usize>()), (12, 80));
}

#[test]
fn with_too_few_topics_finer_ones_are_sought() {
    let weight =
        |one: u32, other: u32| [(one / 5 == other / 5, 1.0), (one / 10 == other / 10, 0.6), (true, 0.01)];
    let edges = (0..20).flat_map(|one| {
        (0..one).map(move |other| ([one, other], weight(one, other).iter().find(|it| it.0).unwrap().1))
    });
    let graph = WeightedGraph::new(20, edges);
    assert_eq!([1, 4].map(|least| sizes(&graph.topics(least..=12, 2, 0))), [vec![10; 2], vec![5; 4]]);
}

#[test]
fn a_text_is_tied_to_its_nearest_even_below_the_least_cosine() {
    let texts = [vec![(0, 1.0), (1, 9.0)], vec![(0, 1.0), (2, 9.0)], vec![(3, 1.0)]];
    let ties = |least_neighbours| {
        let params = SimilarityParams { least_neighbours, ..SimilarityParams::default() };
        Vec::from_iter(
            params.ties(&Bibliography::new(vec![vec![]; 3]), &[0, 1, 2], &texts).iter().map(|tie| tie.ends),
        )
    };
    assert_eq!((ties(0), ties(1)), (vec![], vec![[0, 1]]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn ties_equal_those_of_all_pairs(references in references(), texts in texts(), is_fractional: bool) {
        let papers = Vec::from_iter((0..PAPERS as u32).rev().step_by(2));
        let params = SimilarityParams { is_fractional, least_neighbours: 0, ..SimilarityParams::default() };
        let mut ties = params.ties(&Bibliography::new(references.clone()), &papers, &texts).into_iter();
        let cites = |paper: u32, work: u32| paper != work && references.get(paper as usize).is_some_and(|own| own.contains(&work));
        // How many works the two share, and what those count for.
        let shared = |pair: [u32; 2], holds: &dyn Fn(u32, u32) -> bool| {
            let works = Vec::from_iter((0..20).filter(|&work| pair.iter().all(|&paper| holds(paper, work))));
            let share = |&work: &u32| if is_fractional { 1.0 / (papers.iter().filter(|&&paper| holds(paper, work)).count() - 1) as f32 } else { 1.0 };
            (works.len() as u32, works.iter().map(share).sum::<f32>())
        };
        for (one, other) in (0..papers.len()).flat_map(|one| (one + 1..PAPERS / 2).map(move |other| (one, other))) {
            let pair = [papers[one], papers[other]];
            let (coupling, co_citation) = (shared(pair, &cites), shared(pair, &|paper, work| cites(work, paper)));
            let text = Some(cosine(&texts[one], &texts[other])).filter(|&cosine| cosine >= 0.3).unwrap_or(0.0);
            let weight = 2.0 * coupling.1 + co_citation.1 + 0.5 * f32::from(cites(pair[0], pair[1]) || cites(pair[1], pair[0])) + text;
            if weight > 0.0 {
                let tie = ties.next().unwrap();
                prop_assert_eq!((tie.ends, tie.coupling, tie.co_citations), ([one as u32, other as u32], coupling.0, co_citation.0));
                prop_assert!((tie.weight - weight).abs() < 1e-4);
            }
        }
        prop_assert_eq!(ties.next(), None);
    }

    #[test]
    fn page_rank_is_where_a_random_reader_settles(references in references()) {
        let bibliography = Bibliography::new(references.clone());
        let mut next = [0.15 / PAPERS as f32; PAPERS];
        for (own, paper) in references.iter().zip(0..) {
            let cited = BTreeSet::from_iter(own.iter().filter(|&&work| work != paper).map(|&work| work as usize).filter(|&work| work < PAPERS));
            let targets = if cited.is_empty() { (0..PAPERS).collect() } else { cited };
            targets.iter().for_each(|&target| next[target] += 0.85 * bibliography.page_rank(paper) / targets.len() as f32);
        }
        prop_assert!(next.iter().zip(0..).all(|(rank, paper)| (rank - bibliography.page_rank(paper)).abs() < 1e-6));
    }

    #[test]
    fn no_node_gains_by_joining_a_neighbour(edges in edges(), seed: u64) {
        let graph = WeightedGraph::new(PAPERS, edges.clone());
        let communities = graph.louvain(1.0, seed);
        let reached = plain_modularity(&edges, &communities);
        prop_assert!((graph.modularity(&communities, 1.0) - reached).abs() < 1e-5);
        for (node, other) in edges.iter().flat_map(|&([one, other], _)| [(one, other), (other, one)]) {
            let mut moved = communities.clone();
            moved[node as usize] = communities[other as usize];
            prop_assert!(plain_modularity(&edges, &moved) < reached + 1e-4);
        }
    }
}
