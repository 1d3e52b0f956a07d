//! Vector search and LDA on generated data: `cargo bench -p lbd-benches --bench hypothesis`.
#![allow(missing_docs)]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use lbd_core::Silent;
use lbd_core::vector::normalize;
use lbd_retrieve::{ExactIndex, GraphParams, VectorIndex};
use lbd_topic::LdaParams;

const DIMENSIONS: usize = 384;
const SWEEPS: usize = 10;

/// Near one of 200 centres.
fn point(random: &mut Rng) -> Vec<f32> {
    let mut centre = Rng::with_seed(random.u64(..200));
    let mut vector = Vec::from_iter((0..DIMENSIONS).map(|_| centre.f32() - random.f32()));
    normalize(&mut vector);
    vector
}

fn search(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(1);
    let exact =
        ExactIndex::new(Vec::from_iter((0..20_000).flat_map(|_| point(&mut random))), DIMENSIONS).unwrap();
    let graph = GraphParams::default().build(exact.clone(), &Silent).unwrap();
    let queries = Vec::from_iter((0..1000).map(|_| point(&mut random)));
    for (name, index) in [("search/exact", &exact as &dyn VectorIndex), ("search/graph", &graph)] {
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| index.nearest(&queries[random.usize(..queries.len())], 10, None))
        });
    }
}

fn sampling(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(1);
    let mut word = |document: u32| document % 50 * 200 + (random.f32().powi(3) * 2000.0) as u32;
    let documents: Vec<Vec<u32>> =
        (0..2000).map(|document| (0..100).map(|_| word(document)).collect()).collect();
    let mut group = criterion.benchmark_group("lda");
    group.sample_size(10).throughput(Throughput::Elements((2000 * 100 * SWEEPS) as u64));
    for topics in [20, 100] {
        group.bench_function(format!("{topics} topics"), |bencher| {
            bencher.iter(|| LdaParams::new(topics).sweeps(SWEEPS).fit(&documents))
        });
    }
}

criterion_group!(benches, search, sampling);
criterion_main!(benches);
