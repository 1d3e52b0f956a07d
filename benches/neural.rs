//! The encoder and the contrastive loss, on random weights: `cargo bench -p lbd-benches --bench neural`.
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lbd_nn::{Batch, Bert, BertConfig, InfoNce, Kernels, Mode, Pass, Weights};

const TOKENS: u32 = 205;

fn encoder(criterion: &mut Criterion) {
    let mini_lm = BertConfig {
        hidden_size: 384,
        num_hidden_layers: 6,
        intermediate_size: 1536,
        ..BertConfig::default()
    };
    let (batch, mut group) =
        (Batch::new(vec![Vec::from_iter(0..TOKENS); 2]), criterion.benchmark_group("encoder"));
    group.sample_size(20).throughput(Throughput::Elements(2 * u64::from(TOKENS)));
    for mode in [Mode::Int8, Mode::Float] {
        let bert = Bert::new(&mini_lm, &Weights::random(1, mode)).unwrap();
        group.bench_function(format!("{mode:?}"), |bencher| {
            bencher.iter(|| bert.forward(&batch, &mut Pass::inference()).unwrap())
        });
    }
}

/// Forward and backward, with 256 queries among 768 keys.
fn contrastive_loss(criterion: &mut Criterion) {
    let weights = Weights::random(1, Mode::Train);
    let [queries, keys, scale] = [("queries", &[256, 384][..]), ("keys", &[768, 384]), ("scale", &[1])]
        .map(|(name, shape)| weights.own(name, shape, [0.0, 0.1]).unwrap());
    let loss = InfoNce { margin: 0.02, ..InfoNce::default() };
    for kernels in [Kernels::Fused, Kernels::Plain] {
        criterion.bench_function(&format!("info_nce/{kernels:?}"), |bencher| {
            bencher.iter(|| kernels.info_nce(&loss, &queries, &keys, &scale).unwrap().backward().unwrap())
        });
    }
}

criterion_group!(benches, encoder, contrastive_loss);
criterion_main!(benches);
