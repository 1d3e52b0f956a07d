//! Vector search, against a full scan.

use std::sync::LazyLock;

use lbd_core::Silent;
use lbd_core::vector::normalize;
use lbd_retrieve::{ExactIndex, GraphIndex, GraphParams, VectorIndex};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const DIMENSIONS: usize = 20;

fn point(seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut vector =
        Vec::from_iter((0..DIMENSIONS).map(|at| random.f32() - 0.5 + f32::from(at as u64 == seed % 7)));
    normalize(&mut vector);
    vector
}

static INDEXES: LazyLock<(ExactIndex, GraphIndex)> = LazyLock::new(|| {
    let exact = ExactIndex::new(Vec::from_iter((0..6000).flat_map(point)), DIMENSIONS).unwrap();
    let graph = GraphParams::default().build(exact.clone(), &Silent).unwrap();
    (exact, GraphIndex::FORMAT.decode(&GraphIndex::FORMAT.encode(&graph), "graph".as_ref()).unwrap())
});

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 60, ..ProptestConfig::default() })]

    #[test]
    fn both_indexes_find_the_nearest_that_pass_the_filter(seed in 0u64..12000, every in prop::sample::select(vec![1u32, 2, 50, 2000])) {
        let (query, passes) = (point(seed), |index: u32| index.is_multiple_of(every));
        let mut naive: Vec<(u32, f32)> = (0..).zip(INDEXES.0.vectors()).filter(|(index, _)| passes(*index))
            .map(|(index, vector)| (index, vector.iter().zip(&query).map(|(x, y)| x * y).sum())).collect();
        naive.sort_by(|one, other| other.1.total_cmp(&one.1));
        naive.truncate(10);
        for (index, misses) in [(&INDEXES.0 as &dyn VectorIndex, 0), (&INDEXES.1, 1)] {
            let found = index.nearest(&query, 10, Some(&passes)).unwrap();
            let hits = found.iter().filter(|found| naive.iter().any(|(index, score)| *index == found.index && (score - found.score).abs() < 1e-5));
            prop_assert!(found.len() == naive.len() && hits.count() + misses >= naive.len());
        }
    }
}

#[test]
fn odd_input_is_an_error_or_an_empty_answer() {
    assert!(ExactIndex::new(vec![1.0, f32::NAN], 2).is_err() && ExactIndex::new(vec![1.0; 3], 2).is_err());
    assert!(INDEXES.1.nearest(&[1.0], 1, None).is_err());
    assert_eq!(INDEXES.1.nearest(&point(1), 5, Some(&|_| false)).unwrap(), []);
    let empty = GraphParams::default().build(ExactIndex::new(Vec::new(), 2).unwrap(), &Silent).unwrap();
    assert_eq!(empty.nearest(&[1.0, 0.0], 3, None).unwrap(), []);
}
