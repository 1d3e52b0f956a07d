//! Our side of `review.py`.

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result};
use lbd_eval::Rouge;
use lbd_kg::WeightedGraph;

fn print(numbers: impl Iterator<Item = f64>) {
    println!("{}", Vec::from_iter(numbers.map(|number| number.to_string())).join(" "));
}

/// For each seed, the time and then each node's community.
pub fn louvain(edges: &str, nodes: usize, runs: u64) -> Result<()> {
    let edge = |line: &str| {
        let mut cells = line.split(' ');
        Some(([cells.next()?.parse().ok()?, cells.next()?.parse().ok()?], cells.next()?.parse().ok()?))
    };
    let edges =
        fs::read_to_string(edges)?.lines().map(edge).collect::<Option<Vec<_>>>().context("a bad edge")?;
    let graph = WeightedGraph::new(nodes, edges);
    for seed in 0..runs {
        let start = Instant::now();
        let communities = graph.louvain(1.0, seed);
        print([start.elapsed().as_secs_f64()].into_iter().chain(communities.into_iter().map(f64::from)));
    }
    Ok(())
}

/// The time, and then for each pair the precision, recall and F1 of ROUGE-1, ROUGE-2 and ROUGE-L.
pub fn rouge(pairs: &str) -> Result<()> {
    let (pairs, start) = (fs::read_to_string(pairs)?, Instant::now());
    let counts =
        Vec::from_iter(pairs.lines().filter_map(|line| line.split_once('\t')).map(|(summary, reference)| {
            let (summary, reference) = (Rouge::new(summary), Rouge::new(reference));
            [summary.unigrams(&reference), summary.bigrams(&reference), summary.subsequence(&reference)]
        }));
    println!("{}", start.elapsed().as_secs_f64());
    counts.iter().for_each(|all| print(all.iter().flat_map(|it| [it.precision(), it.recall(), it.f1()])));
    Ok(())
}
