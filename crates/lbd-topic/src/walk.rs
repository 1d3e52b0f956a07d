//! The walk from A to C among the topics.

use lbd_core::vector::distance;

const FIRST_NEIGHBOURS: usize = 3;

/// Joins each point to its nearest, more of them until the first point reaches the second. Returns the mean,
/// over the points of the shortest walk, of the share of all other shortest walks that pass through them.
pub(crate) fn betweenness(points: &[&[f32]]) -> Option<f32> {
    let count = points.len();
    let distances: Vec<Vec<f32>> =
        points.iter().map(|one| points.iter().map(|other| distance(one, other)).collect()).collect();
    let next = (FIRST_NEIGHBOURS..=count.max(FIRST_NEIGHBOURS))
        .map(|neighbours| first_steps(&distances, neighbours))
        .find(|next| next[0][1].is_some())?;
    let walk = |from: usize, to: usize| {
        let next = &next;
        std::iter::successors(Some(from), move |&at| next[at][to].filter(|_| at != to)).take(count)
    };
    let mut passes = vec![0.0; count];
    for (from, to) in (0..count).flat_map(|from| (0..from).map(move |to| (from, to))) {
        walk(from, to).filter(|&at| at != from && at != to).for_each(|at| passes[at] += 1.0);
    }
    let others = ((count - 1) * (count - 2) / 2) as f32;
    Some(walk(0, 1).map(|at| passes[at] / others).sum::<f32>() / walk(0, 1).count() as f32)
}

/// The first step of the shortest walk between each two points, by Floyd and Warshall's algorithm.
fn first_steps(distances: &[Vec<f32>], neighbours: usize) -> Vec<Vec<Option<usize>>> {
    let count = distances.len();
    let (mut lengths, mut next) = (vec![vec![f32::INFINITY; count]; count], vec![vec![None; count]; count]);
    for (one, row) in distances.iter().enumerate() {
        let mut others: Vec<usize> = (0..count).filter(|&other| other != one).collect();
        others.sort_by(|&first, &second| row[first].total_cmp(&row[second]));
        for other in others.into_iter().take(neighbours).chain([one]) {
            (lengths[one][other], lengths[other][one]) = (row[other], row[other]);
            (next[one][other], next[other][one]) = (Some(other), Some(one));
        }
    }
    for via in 0..count {
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            let length = lengths[from][via] + lengths[via][to];
            if length < lengths[from][to] {
                (lengths[from][to], next[from][to]) = (length, next[from][via]);
            }
        }
    }
    next
}
