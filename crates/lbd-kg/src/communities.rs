//! Communities of a weighted graph, by the Louvain method.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

use fastrand::Rng;
use rayon::prelude::*;

/// Runs differ by about a hundredth in modularity, and the best of these is kept.
const RUNS: u64 = 4;
/// A move must gain this share of its node's weight, so that rounding cannot make it go back and forth.
const LEAST_GAIN: f64 = 1e-5;
/// Where there are too few communities, the resolution is raised by this factor, so many times at most.
const FINER: (f64, usize) = (1.25, 8);

/// An undirected graph with positive weights, whose nodes are numbered from 0.
///
/// ```
/// use lbd_kg::WeightedGraph;
///
/// let triangles = [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 3], [2, 3]];
/// let graph = WeightedGraph::new(6, triangles.map(|ends| (ends, 1.0)));
/// assert_eq!(graph.louvain(1.0, 0), [0, 0, 0, 1, 1, 1]);
/// ```
#[derive(Clone, Debug)]
pub struct WeightedGraph {
    neighbours: Vec<Vec<(u32, f32)>>,
    /// With the weight inside the node, where it stands for several.
    degrees: Vec<f64>,
}

/// Sums of weights by community. It is emptied at the cost of what it holds.
struct Sums {
    sums: Vec<f32>,
    touched: Vec<u32>,
}

impl Sums {
    fn new(communities: usize) -> Self {
        Self { sums: vec![0.0; communities], touched: Vec::new() }
    }

    fn add(&mut self, neighbours: &[(u32, f32)], communities: &[u32]) {
        for &(other, weight) in neighbours {
            let community = communities[other as usize];
            let sum = &mut self.sums[community as usize];
            if *sum == 0.0 {
                self.touched.push(community);
            }
            *sum += weight;
        }
    }

    fn drain(&mut self) -> impl Iterator<Item = (u32, f32)> {
        self.touched
            .drain(..)
            .map(|community| (community, std::mem::take(&mut self.sums[community as usize])))
    }
}

/// The nodes of each community, the largest first. Ties go to the one with the earliest node.
fn members(communities: &[u32]) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); communities.iter().max().map_or(0, |&last| last as usize + 1)];
    communities.iter().zip(0..).for_each(|(&community, node)| members[community as usize].push(node));
    members.retain(|nodes| !nodes.is_empty());
    members.sort_by_key(|nodes| (Reverse(nodes.len()), nodes[0]));
    members
}

/// Numbers the communities in the order of [`members`], and returns those.
fn renumber(communities: &mut [u32]) -> Vec<Vec<u32>> {
    let members = members(communities);
    for (nodes, number) in members.iter().zip(0..) {
        nodes.iter().for_each(|&node| communities[node as usize] = number);
    }
    members
}

impl WeightedGraph {
    /// Edges from a node to itself, and those whose weight is not positive and finite, are left out.
    ///
    /// # Panics
    /// If an edge has an end that is not below `nodes`.
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = ([u32; 2], f32)>) -> Self {
        let mut neighbours = vec![Vec::new(); nodes];
        for ([one, other], weight) in edges {
            if one != other && weight > 0.0 && weight.is_finite() {
                neighbours[one as usize].push((other, weight));
                neighbours[other as usize].push((one, weight));
            }
        }
        let degrees = neighbours.iter().map(|own| own.iter().map(|&(_, weight)| f64::from(weight)).sum());
        Self { degrees: degrees.collect(), neighbours }
    }

    /// The nodes next to `node`, each with the weight between them.
    pub fn neighbours(&self, node: u32) -> &[(u32, f32)] {
        &self.neighbours[node as usize]
    }

    fn total(&self) -> f64 {
        self.degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// Newman's modularity, given each node's community: the share of the weight that lies within communities, less
    /// `resolution` times the share that chance would put there.
    pub fn modularity(&self, communities: &[u32], resolution: f64) -> f64 {
        let (coarse, total) = (self.merged(&members(communities)), self.total());
        let of_one = |(outward, degree): (&Vec<(u32, f32)>, &f64)| {
            let inside = degree - outward.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>();
            inside / total - resolution * (degree / total).powi(2)
        };
        coarse.neighbours.iter().zip(&coarse.degrees).map(of_one).fold(0.0, |sum, part| sum + part)
    }

    /// Each node's community, numbered from the largest, by the Louvain method (Blondel et al. 2008).
    ///
    /// Nodes are moved again on the way back from each merged graph (Rotta and Noack 2011), only those next to a move are
    /// looked at again (Traag et al. 2019), and the best of four runs is kept. Each costs a few passes over the edges.
    pub fn louvain(&self, resolution: f64, seed: u64) -> Vec<u32> {
        let run = |run: u64| {
            let mut random = Rng::with_seed(seed.wrapping_mul(RUNS).wrapping_add(run));
            let communities = self.descend(resolution / self.total(), &mut random);
            (self.modularity(&communities, resolution), communities)
        };
        let runs: Vec<_> = (0..RUNS).into_par_iter().map(run).collect();
        let mut best = runs.into_iter().min_by(|one, other| other.0.total_cmp(&one.0)).unwrap_or_default().1;
        renumber(&mut best);
        best
    }

    /// Communities that a person can take in: a number of them in `count` where the graph allows it, none of under
    /// `least_size` nodes. The resolution is raised while there are too few. Those that are too small or too many are
    /// merged where modularity suffers least. Nodes that are tied to none of them get `None`.
    pub fn topics(&self, count: RangeInclusive<usize>, least_size: usize, seed: u64) -> Vec<Option<u32>> {
        let mut best = Vec::new();
        for resolution in std::iter::successors(Some(1.0), |last| Some(last * FINER.0)).take(FINER.1) {
            let topics =
                self.merge_down(self.louvain(resolution, seed), resolution, *count.end(), least_size);
            if topics.len() > best.len() {
                best = topics;
            }
            if best.len() >= *count.start() {
                break;
            }
        }
        let mut topics = vec![None; self.neighbours.len()];
        for (nodes, topic) in best.iter().zip(0..) {
            nodes.iter().for_each(|&node| topics[node as usize] = Some(topic));
        }
        topics
    }

    fn merge_down(
        &self,
        mut communities: Vec<u32>,
        resolution: f64,
        most: usize,
        least_size: usize,
    ) -> Vec<Vec<u32>> {
        let (mut groups, scale) = (renumber(&mut communities), resolution / self.total());
        let mut coarse = self.merged(&groups);
        // The smallest goes first, to the neighbour that gains most. One with no neighbour is dropped.
        while let Some(last) =
            groups.len().checked_sub(1).filter(|&last| last >= most || groups[last].len() < least_size)
        {
            let gain = |&(other, weight): &(u32, f32)| {
                f64::from(weight) - scale * coarse.degrees[last] * coarse.degrees[other as usize]
            };
            let host = coarse.neighbours[last].iter().max_by(|one, other| gain(one).total_cmp(&gain(other)));
            let mut parts = Vec::from_iter((0..last as u32).map(|group| vec![group]));
            host.into_iter().for_each(|&(host, _)| parts[host as usize].push(last as u32));
            let nodes = |part: &[u32]| {
                Vec::from_iter(part.iter().flat_map(|&group| groups[group as usize].iter().copied()))
            };
            parts.sort_by_key(|part| {
                Reverse(part.iter().map(|&group| groups[group as usize].len()).sum::<usize>())
            });
            (coarse, groups) = (coarse.merged(&parts), parts.iter().map(|part| nodes(part)).collect());
        }
        groups
    }

    /// `scale` is the resolution over the sum of the degrees.
    fn descend(&self, scale: f64, random: &mut Rng) -> Vec<u32> {
        let mut communities = Vec::from_iter(0..self.neighbours.len() as u32);
        self.move_nodes(&mut communities, scale, random);
        let groups = renumber(&mut communities);
        if groups.len() < communities.len() {
            let above = self.merged(&groups).descend(scale, random);
            communities.iter_mut().for_each(|community| *community = above[*community as usize]);
            // A move can also open one for a node that is not next to it.
            while self.move_nodes(&mut communities, scale, random) {}
        }
        communities
    }

    /// It tells whether any moved.
    fn move_nodes(&self, communities: &mut [u32], scale: f64, random: &mut Rng) -> bool {
        let (count, mut order) = (communities.len(), Vec::from_iter(0..communities.len()));
        random.shuffle(&mut order);
        let (mut queue, mut is_queued, mut sums) =
            (VecDeque::from(order), vec![true; count], Sums::new(count));
        let (mut totals, mut has_moved) = (vec![0.0; count], false);
        communities
            .iter()
            .zip(&self.degrees)
            .for_each(|(&community, degree)| totals[community as usize] += degree);
        while let Some(node) = queue.pop_front() {
            let (own, degree, neighbours) = (communities[node], self.degrees[node], &self.neighbours[node]);
            is_queued[node] = false;
            totals[own as usize] -= degree;
            sums.add(neighbours, communities);
            let gain =
                |community: u32, weight: f32| f64::from(weight) - scale * degree * totals[community as usize];
            let mut best = (own, gain(own, sums.sums[own as usize]) + LEAST_GAIN * degree);
            for (community, weight) in sums.drain() {
                if gain(community, weight) > best.1 {
                    best = (community, gain(community, weight));
                }
            }
            totals[best.0 as usize] += degree;
            communities[node] = best.0;
            has_moved |= best.0 != own;
            for &(other, _) in neighbours.iter().take_while(|_| best.0 != own) {
                if !is_queued[other as usize] && communities[other as usize] != best.0 {
                    is_queued[other as usize] = true;
                    queue.push_back(other as usize);
                }
            }
        }
        has_moved
    }

    /// With a node for each group. No edge may lead to a node that is in none.
    fn merged(&self, groups: &[Vec<u32>]) -> Self {
        let (mut owners, mut sums) = (vec![0; self.neighbours.len()], Sums::new(groups.len()));
        groups
            .iter()
            .zip(0..)
            .for_each(|(nodes, group)| nodes.iter().for_each(|&node| owners[node as usize] = group));
        let neighbours = groups.iter().zip(0..).map(|(nodes, group)| {
            nodes.iter().for_each(|&node| sums.add(self.neighbours(node), &owners));
            sums.drain().filter(|&(other, _)| other != group).collect()
        });
        let degrees = groups.iter().map(|nodes| nodes.iter().map(|&node| self.degrees[node as usize]).sum());
        Self { neighbours: neighbours.collect(), degrees: degrees.collect() }
    }
}
