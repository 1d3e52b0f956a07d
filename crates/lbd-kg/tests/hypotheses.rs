//! The network, the signals and the history, against naive versions.

use std::collections::BTreeSet;

use lbd_core::{ConceptId, Occurrence, Places};
use lbd_kg::{Cooccurrence, History, Layer, Network, Node, Period};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn node(number: usize) -> Node {
    [
        Node::Paper(number as u32 % 4),
        Node::Term(ConceptId(number as u32 % 4)),
        Node::Entry(ConceptId(number as u32 % 4)),
    ][number / 4]
}

fn rows() -> impl Strategy<Value = Vec<Vec<u32>>> {
    prop::collection::vec(prop::collection::btree_set(0u32..12, 1..4).prop_map(Vec::from_iter), 1..20)
}

fn together(rows: &[Vec<u32>], [a, c]: [u32; 2]) -> usize {
    rows.iter().filter(|row| row.contains(&a) && row.contains(&c)).count()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn paths_and_clouds_are_the_nearest(edges in prop::collection::vec((0usize..12, 0usize..12, 1u8..50), 0..25), end in 0usize..12) {
        let layers = edges.iter().map(|&(one, other, cost)| Layer { weight: 2.0, edges: vec![(node(one), node(other), cost.into())] });
        let (network, mut costs) = (Network::new(4, 4, layers), [f32::INFINITY; 12]);
        costs[5] = 0.0;
        for &(one, other, cost) in edges.iter().cycle().take(12 * edges.len()) {
            costs[one] = costs[one].min(costs[other] + 2.0 * f32::from(cost));
            costs[other] = costs[other].min(costs[one] + 2.0 * f32::from(cost));
        }
        let found = network.shortest_path(&[node(5)], &[node(end)]).map(|(path, cost)| (path[0], path[path.len() - 1], cost));
        prop_assert_eq!(found, costs[end].is_finite().then_some((node(5), node(end), costs[end])));
        let cloud = network.cloud(&[node(5)], 2);
        prop_assert_eq!(cloud.len() as usize, costs[..4].iter().filter(|cost| cost.is_finite()).count().min(2));
        prop_assert!(cloud.iter().all(|near| (0..4).all(|far| cloud.contains(far) || costs[near as usize] <= costs[far as usize])));
    }

    #[test]
    fn a_trial_holds_all_the_new_links_and_only_unlinked_controls(past in rows(), future in rows()) {
        let history = History::new(&past.iter().cloned().collect(), &future.iter().cloned().collect(), 2);
        let trial = history.trial(history.new_links(1000, 1), 1);
        let is_new = |&pair: &[u32; 2]| pair.iter().all(|&item| together(&past, [item; 2]) >= 2) && together(&past, pair) == 0 && together(&future, pair) > 0;
        let expected: BTreeSet<[u32; 2]> = (0..12).flat_map(|c| (0..c).map(move |a| [a, c])).filter(is_new).collect();
        prop_assert_eq!((trial.linked.len(), BTreeSet::from_iter(trial.linked.clone())), (expected.len(), expected));
        prop_assert!(trial.random.iter().chain(trial.matched.iter().flatten()).all(|&pair| together(&past, pair) + together(&future, pair) == 0));
    }

    #[test]
    fn signals_count_only_the_period(past in rows(), future in rows()) {
        let occurrences = past.iter().chain(&future).map(|row| row.iter().map(|&concept| Occurrence { concept: ConceptId(concept), places: Places::TITLE }));
        let graph = Cooccurrence::new(occurrences.collect(), vec![1.0; 12]);
        let period = Period::new(&graph, &[vec![Some(1); past.len()], vec![Some(2); future.len()]].concat(), Some(1));
        let [a, c] = [0, 1].map(|concept| period.signature(&graph, &graph.subject(&[ConceptId(concept)])));
        let shared = (0..12).filter(|&b| together(&past, [b, b]) > 1 && together(&past, [0, b]) * together(&past, [1, b]) > 0);
        let signals = period.signals(&a, &c);
        prop_assert!((signals.resource_allocation - shared.map(|b| 1.0 / together(&past, [b, b]) as f32).sum::<f32>()).abs() < 1e-5);
        prop_assert_eq!((signals.direct as usize, signals), (together(&past, [0, 1]), period.signals(&c, &a)));
    }
}
