//! Soergel A* on generated abstracts: `cargo bench -p lbd-benches --bench story`.
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

use criterion::{Criterion, criterion_group, criterion_main};
use fastrand::Rng;
use lbd_story::{Documents, InvertedIndex, LatticeParams, Rules, Search, Successors};

const DOCUMENTS: u32 = 10_000;
const TOPICS: u32 = 300;

/// Half its words are anyone's, and half come from two topics.
fn text(random: &mut Rng) -> String {
    let topics = [(); 2].map(|()| random.u32(..TOPICS));
    let word = |at: usize| match at % 4 {
        side @ (0 | 1) => format!("w{} ", 10_000 + topics[side] * 60 + (60.0 * random.f32().powi(2)) as u32),
        _ => format!("w{} ", 10_000f32.powf(random.f32()) as u32),
    };
    (0..120).map(word).collect()
}

fn search(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(1);
    let documents = Documents::of_texts((0..DOCUMENTS).map(|_| text(&mut random)));
    let (index, lattice) =
        (InvertedIndex::new(documents.clone()), LatticeParams::default().mine(documents.clone()));
    let cases =
        [("exact", &index as &dyn Successors, 2), ("exact, k = 3", &index, 3), ("lattice", &lattice, 2)];
    for (name, successors, clique) in cases {
        let search =
            || Search::new(&documents, successors, Rules { theta: 0.92, clique, branching: None }).unwrap();
        assert!((1..20).any(|to| search().chain(0, to).is_some()), "there is nothing to find");
        criterion.bench_function(&format!("story/{name}"), |bencher| {
            bencher.iter(|| search().chain(random.u32(..DOCUMENTS), random.u32(..DOCUMENTS)))
        });
    }
}

criterion_group!(benches, search);
criterion_main!(benches);
