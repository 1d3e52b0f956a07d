//! The walk from A to C among the topics.

use lbd_core::vector::distance;
use petgraph::algo::{bellman_ford, has_path_connecting};
use petgraph::graph::{UnGraph, node_index};

const FIRST_NEIGHBOURS: usize = 3;

/// Joins each point to its nearest, more of them until the first point reaches the second. Returns the mean,
/// over the points of the shortest walk, of the share of all other shortest walks that pass through them.
pub(crate) fn betweenness(points: &[&[f32]]) -> Option<f32> {
    let count = points.len();
    let distances: Vec<Vec<f32>> =
        points.iter().map(|one| points.iter().map(|other| distance(one, other)).collect()).collect();
    let graph = (FIRST_NEIGHBOURS..=count.max(FIRST_NEIGHBOURS))
        .map(|neighbours| nearest_graph(&distances, neighbours))
        .find(|graph| has_path_connecting(graph, node_index(0), node_index(1), None))?;
    let towards = graph.node_indices().map(|to| Some(bellman_ford(&graph, to).ok()?.predecessors));
    let towards = towards.collect::<Option<Vec<_>>>()?;
    let walk = |from: usize, to: usize| {
        let next = &towards[to];
        std::iter::successors(Some(from), move |&at| Some(next[at]?.index())).take(count)
    };
    let mut passes = vec![0.0; count];
    for (from, to) in (0..count).flat_map(|from| (0..from).map(move |to| (from, to))) {
        walk(from, to).filter(|&at| at != from && at != to).for_each(|at| passes[at] += 1.0);
    }
    let others = ((count - 1) * (count - 2) / 2) as f32;
    Some(walk(0, 1).map(|at| passes[at] / others).sum::<f32>() / walk(0, 1).count() as f32)
}

fn nearest_graph(distances: &[Vec<f32>], neighbours: usize) -> UnGraph<(), f32> {
    let edges = distances.iter().enumerate().flat_map(|(one, row)| {
        let mut others: Vec<usize> = (0..row.len()).filter(|&other| other != one).collect();
        others.sort_by(|&first, &second| row[first].total_cmp(&row[second]));
        others.into_iter().take(neighbours).map(move |other| (one as u32, other as u32, row[other]))
    });
    UnGraph::from_edges(edges)
}
