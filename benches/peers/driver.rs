//! Our side of the scripts. It reads a script's files, and prints a line of numbers for each run.

mod engine;
mod review;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::time::Instant;

use anyhow::{Result, bail};
use lbd_core::Silent;
use lbd_embed::SkipGramParams;
use lbd_retrieve::{ExactIndex, GraphParams, VectorIndex};
use lbd_story::{Documents, InvertedIndex, LatticeParams, Rules, Search, Successors};
use lbd_topic::LdaParams;

/// As in the `lbd` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DIMENSIONS: usize = 384;
const NEAREST: usize = 10;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["lda", texts, topics, sweeps] => {
            let (documents, params) =
                (numbered(texts)?.1, LdaParams::new(topics.parse()?).sweeps(sweeps.parse()?));
            let start = Instant::now();
            let model = params.fit(&documents)?;
            println!("{} {}", start.elapsed().as_secs_f64(), model.log_likelihood());
        }
        ["skip-gram", texts, out] => {
            let start = Instant::now();
            let (words, texts) = numbered(texts)?;
            let vectors = SkipGramParams::default().fit(&words, &texts.into_iter().collect(), &Silent)?;
            println!("{}", start.elapsed().as_secs_f64());
            vectors.write_text(BufWriter::new(File::create(out)?))?;
        }
        ["search", vectors, queries, truth, breadths @ ..] => search([vectors, queries, truth], breadths)?,
        ["story", texts, weights, theta, ends @ ..] => story(texts, weights, theta.parse()?, ends)?,
        ["louvain", edges, nodes, runs] => review::louvain(edges, nodes.parse()?, runs.parse()?)?,
        ["rouge", pairs] => review::rouge(pairs)?,
        ["engine", request] => engine::run(request.as_ref())?,
        _ => bail!("run a script in benches/peers"),
    }
    Ok(())
}

/// The words of a file, and its lines as their numbers.
fn numbered(path: &str) -> Result<(Vec<String>, Vec<Vec<u32>>)> {
    let (text, mut words, mut numbers) = (fs::read_to_string(path)?, Vec::new(), HashMap::new());
    let mut number = |word| {
        *numbers.entry(word).or_insert_with(|| {
            words.push(String::from(word));
            words.len() as u32 - 1
        })
    };
    let lines = text.lines().map(|line| line.split(' ').map(&mut number).collect()).collect();
    Ok((words, lines))
}

fn array<T: bytemuck::Pod>(path: &str) -> Result<Vec<T>> {
    Ok(fs::read(path)?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
}

fn search([vectors, queries, truth]: [&str; 3], breadths: &[&str]) -> Result<()> {
    let (vectors, queries, truth) = (array::<f32>(vectors)?, array::<f32>(queries)?, array::<u32>(truth)?);
    let start = Instant::now();
    let mut index = GraphParams::default().build(ExactIndex::new(vectors, DIMENSIONS)?, &Silent)?;
    println!("{}", start.elapsed().as_secs_f64());
    for breadth in breadths {
        index = index.with_breadth(breadth.parse()?);
        let (mut fastest, mut hits) = (f64::MAX, 0);
        for _ in 0..3 {
            let start = Instant::now();
            let found = queries
                .chunks(DIMENSIONS)
                .map(|query| index.nearest(query, NEAREST, None))
                .collect::<Result<Vec<_>, _>>()?;
            fastest = fastest.min(start.elapsed().as_secs_f64());
            let lists = found.iter().zip(truth.chunks(NEAREST));
            hits = lists
                .map(|(found, truth)| found.iter().filter(|found| truth.contains(&found.index)).count())
                .sum();
        }
        println!("{} {}", hits as f64 / truth.len() as f64, (truth.len() / NEAREST) as f64 / fastest);
    }
    Ok(())
}

/// Writes the weights for the peer. Then each pair gets a search of its own, which remembers nothing.
fn story(texts: &str, weights: &str, theta: f32, ends: &[&str]) -> Result<()> {
    let (documents, mut out) =
        (Documents::of_texts(fs::read_to_string(texts)?.lines()), BufWriter::new(File::create(weights)?));
    for document in 0..documents.len() as u32 {
        documents
            .vector(document)
            .iter()
            .try_for_each(|found| writeln!(out, "{document} {} {}", found.term, found.weight))?;
    }
    out.flush()?;
    let (index, start) = (InvertedIndex::new(documents.clone()), Instant::now());
    let lattice = LatticeParams::default().mine(documents.clone());
    println!("{} {}", lattice.sets().len(), start.elapsed().as_secs_f64());
    for [from, to] in ends.as_chunks().0 {
        for successors in [&index as &dyn Successors, &lattice] {
            let (rules, start) = (Rules { theta, clique: 2, branching: None }, Instant::now());
            let chain = Search::new(&documents, successors, rules)?.chain(from.parse()?, to.parse()?);
            print!("{} {} ", chain.map_or(f64::INFINITY, |chain| chain.cost), start.elapsed().as_secs_f64());
        }
        println!();
    }
    Ok(())
}
