//! The map of generated papers: `cargo bench -p lbd-benches --bench review`.
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

use std::collections::BTreeMap;

use criterion::{Criterion, criterion_group, criterion_main};
use fastrand::Rng;
use lbd_kg::{Bibliography, SimilarityParams, WeightedGraph};

const PAPERS: u32 = 1000;
const TOPICS: u32 = 8;

/// Half are anyone's, and half belong to the paper's topic. Low numbers are the commonest.
fn draw(random: &mut Rng, paper: u32) -> u32 {
    let rank = 3000f32.powf(random.f32()) as u32;
    if random.bool() { rank } else { rank * TOPICS + paper % TOPICS }
}

fn map(criterion: &mut Criterion) {
    let (mut random, papers) = (Rng::with_seed(1), Vec::from_iter(0..PAPERS));
    let mut lists = |length| {
        Vec::from_iter(
            papers.iter().map(|&paper| Vec::from_iter((0..length).map(|_| draw(&mut random, paper)))),
        )
    };
    let bibliography = Bibliography::new(lists(40));
    let weighted = |terms: Vec<u32>| {
        Vec::from_iter(BTreeMap::from_iter(terms.into_iter().map(|term| (term, (term as f32).ln_1p()))))
    };
    let texts = Vec::from_iter(lists(120).into_iter().map(weighted));
    let ties = || SimilarityParams::default().ties(&bibliography, &papers, &texts);
    criterion.bench_function("map/ties", |bencher| bencher.iter(ties));
    let graph = WeightedGraph::new(papers.len(), ties().iter().map(|tie| (tie.ends, tie.weight)));
    criterion.bench_function("map/louvain", |bencher| bencher.iter(|| graph.louvain(1.0, 0)));
}

criterion_group!(benches, map);
criterion_main!(benches);
