//! The library's own costs, on a generated corpus: `cargo bench -p lbd-benches`.
#![allow(missing_docs, reason = "criterion's macros define undocumented functions")]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lbd::corpus::text::{sentences, terms};
use lbd::ie::{Concepts, Tokens};
use lbd::{ConnectParams, DiscoverParams, Literature, Paper};

const PAPERS: u64 = 10_000;
const TOPICS: u64 = 100;
const NAMES_PER_TOPIC: u64 = 100;
const SYLLABLES: [&str; 10] = ["ba", "ko", "ri", "zu", "me", "to", "vi", "na", "do", "fu"];

/// An invented name for each number. Every other one has two words.
fn name(number: u64) -> String {
    let word: String =
        format!("{number:04}").bytes().map(|digit| SYLLABLES[usize::from(digit - b'0')]).collect();
    if number.is_multiple_of(2) { word + "n" } else { format!("{word}x {word}l") }
}

/// Each paper draws on its own topic and the next, and the first names of a topic are the commonest.
fn papers() -> Vec<Paper> {
    let paper = |number: u64| {
        let pick = |slot: u64| {
            let random = lbd::core::checksum(&(number * 100 + slot).to_le_bytes());
            let topic = (number + u64::from(random.is_multiple_of(4))) % TOPICS;
            let rank = (NAMES_PER_TOPIC as f64).powf((random >> 11) as f64 / (1u64 << 53) as f64) as u64 - 1;
            name(topic * NAMES_PER_TOPIC + rank)
        };
        let sentence = |slot| {
            format!(
                "We found that {} was raised by {} in 5.3% of patients (Fig. 2).",
                pick(slot),
                pick(slot + 50)
            )
        };
        let abstract_text = (2..10).map(sentence).collect::<Vec<_>>().join(" ");
        Paper {
            id: number.to_string(),
            abstract_text,
            ..Paper::titled(format!("Effects of {} on {}", pick(0), pick(1)))
        }
    };
    (0..PAPERS).map(paper).collect()
}

fn indexing(criterion: &mut Criterion) {
    let papers = papers();
    let texts = || papers.iter().map(|paper| black_box(paper.abstract_text.as_str()));
    let mut group = criterion.benchmark_group("indexing");
    group.sample_size(10).throughput(Throughput::Elements(PAPERS));
    group.bench_function("sentences", |bencher| bencher.iter(|| texts().flat_map(sentences).count()));
    group.bench_function("terms", |bencher| bencher.iter(|| texts().flat_map(terms).count()));
    group.bench_function("tokens", |bencher| bencher.iter(|| Tokens::of(&papers)));
    group.bench_function("concepts", |bencher| bencher.iter(|| Concepts::of_papers(&papers, &[])));
}

fn questions(criterion: &mut Criterion) {
    let literature = Literature::from_papers(papers()).unwrap();
    let (a, c) = (name(0), name(2 * NAMES_PER_TOPIC));
    let query = format!("Is {a} raised by {c} in patients?");
    let mut group = criterion.benchmark_group("questions");
    group.bench_function("discover", |bencher| {
        bencher.iter(|| literature.discover(&a, &DiscoverParams::default()).unwrap())
    });
    group.bench_function("connect", |bencher| {
        bencher.iter(|| literature.connect(&a, &c, &ConnectParams::default()).unwrap())
    });
    group.bench_function("search", |bencher| bencher.iter(|| literature.search(&query, 10).unwrap()));
}

criterion_group!(benches, indexing, questions);
criterion_main!(benches);
