//! MOLIERE's network (Sybrandt et al. 2017): papers, terms and a vocabulary, in layers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use lbd_core::{ConceptId, Ragged};

use crate::PaperSet;

/// The best edge of a layer costs this share of its worst. In MOLIERE it is free, so a path can wander for nothing.
const LEAST_COST: f32 = 0.05;
const UNREACHED: u32 = u32::MAX;

/// A node of a [`Network`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// A paper, by its number.
    Paper(u32),
    /// A concept as the papers use it.
    Term(ConceptId),
    /// A concept as a vocabulary defines it.
    Entry(ConceptId),
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    to: u32,
    cost: f32,
}

/// An undirected graph with a cost on each edge. A method panics if it is given a node past the last.
#[derive(Clone, Debug)]
pub struct Network {
    /// The cheapest first.
    edges: Ragged<Edge>,
    papers: u32,
    concepts: u32,
}
lbd_core::stored!(Network { edges; papers, concepts });

/// Edges of one kind.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Its costs are min-max scaled, unless they are all the same, and then multiplied by this.
    pub weight: f32,
    /// Two nodes and a positive cost.
    pub edges: Vec<(Node, Node, f32)>,
}

impl Network {
    /// Joins the layers. Of several edges between two nodes, the cheapest counts.
    pub fn new(papers: u32, concepts: u32, layers: impl IntoIterator<Item = Layer>) -> Self {
        let network = Self { edges: Ragged::from_iter([[]; 0]), papers, concepts };
        let scaled = |Layer { weight, edges }| {
            let [least, most] = edges
                .iter()
                .fold([f32::MAX, 0.0], |[least, most]: [f32; 2], edge| [least.min(edge.2), most.max(edge.2)]);
            let scale = move |cost: f32| match most > least {
                true => LEAST_COST + (1.0 - LEAST_COST) * (cost - least) / (most - least),
                false => cost,
            };
            let number = |node| network.number(node);
            edges.into_iter().map(move |(one, other, cost)| ([one, other].map(number), weight * scale(cost)))
        };
        let all = Vec::from_iter(layers.into_iter().flat_map(scaled));
        let rows = Ragged::grouped(papers as usize + 2 * concepts as usize, || {
            all.iter().flat_map(|&([one, other], cost)| {
                [(one as usize, Edge { to: other, cost }), (other as usize, Edge { to: one, cost })]
            })
        });
        drop(all);
        let edges = Ragged::from_fn(rows.len(), |node| {
            let mut row = rows.get(node).to_vec();
            row.sort_unstable_by_key(|edge| (edge.cost.to_bits(), edge.to));
            // Two nodes that are each other's neighbours were joined twice.
            row.dedup_by_key(|edge| edge.to);
            row
        });
        Self { edges, ..network }
    }

    fn number(&self, node: Node) -> u32 {
        match node {
            Node::Paper(paper) => paper,
            Node::Term(concept) => self.papers + concept.0,
            Node::Entry(concept) => self.papers + self.concepts + concept.0,
        }
    }

    fn node(&self, number: u32) -> Node {
        match number.checked_sub(self.papers) {
            None => Node::Paper(number),
            Some(concept) if concept < self.concepts => Node::Term(ConceptId(concept)),
            Some(entry) => Node::Entry(ConceptId(entry - self.concepts)),
        }
    }

    /// Whether `node` has an edge.
    pub fn is_linked(&self, node: Node) -> bool {
        !self.edges.get(self.number(node) as usize).is_empty()
    }

    /// The cheapest path from any of `from` to any of `to`, with both its ends, and its cost.
    ///
    /// It searches from both ends, since a few steps from one reach most of the network.
    pub fn shortest_path(&self, from: &[Node], to: &[Node]) -> Option<(Vec<Node>, f32)> {
        let mut searches = [from, to].map(|starts| Search::new(self, starts));
        // Each side takes all its starts before either goes further.
        let mut turns = searches.each_ref().map(|search| -(search.heap.len() as isize));
        let mut costs: [HashMap<u32, f32>; 2] = Default::default();
        let mut best = loop {
            let side = usize::from(turns[1] < turns[0]);
            let (node, cost) = searches[side].next()?;
            turns[side] += 1;
            costs[side].insert(node, cost);
            if let Some(rest) = costs[1 - side].get(&node) {
                break (cost + rest, [node; 2]);
            }
        };
        // A cheaper path may join the two sides by an edge that neither has taken.
        for (&near, &cost) in &costs[0] {
            for edge in self.edges.get(near as usize) {
                if cost + edge.cost > best.0 {
                    break;
                }
                let other = costs[1].get(&edge.to).map(|rest| (cost + edge.cost + rest, [near, edge.to]));
                best = other.filter(|other| *other < best).unwrap_or(best);
            }
        }
        let mut path = Vec::from_iter(searches[0].way_back(best.1[0]));
        path.reverse();
        path.extend(searches[1].way_back(best.1[1]));
        path.dedup();
        Some((path.into_iter().map(|number| self.node(number)).collect(), best.0))
    }

    /// The union of the `size` papers that are nearest to each node of `path`.
    pub fn cloud(&self, path: &[Node], size: usize) -> PaperSet {
        let nearest = |&node: &Node| {
            Search::new(self, &[node]).map(|(node, _)| node).filter(|&node| node < self.papers).take(size)
        };
        path.iter().flat_map(nearest).collect()
    }
}

/// Dijkstra's algorithm, yielding each node with its cost, the nearest first. The heap holds only the cheapest
/// untried edge of each node, so a term in thousands of papers costs no more than the edges that are taken.
struct Search<'a> {
    network: &'a Network,
    parents: Vec<u32>,
    /// The bits of a cost, which for positive floats are in order; the node reached; where from; the cost
    /// of that; and which of its edges comes next.
    heap: BinaryHeap<Reverse<[u32; 5]>>,
}

impl<'a> Search<'a> {
    fn new(network: &'a Network, starts: &[Node]) -> Self {
        let starts = PaperSet::from_iter(starts.iter().map(|&node| network.number(node)));
        let heap = starts.into_iter().map(|node| Reverse([0, node, node, 0, UNREACHED])).collect();
        Self { network, parents: vec![UNREACHED; network.edges.len()], heap }
    }

    fn way_back(&self, from: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(from), |&node| {
            Some(self.parents[node as usize]).filter(|&parent| parent != node)
        })
    }

    fn offer(&mut self, from: u32, cost: f32, first: u32) {
        let mut edges = self.network.edges.get(from as usize).iter().enumerate().skip(first as usize);
        if let Some((at, edge)) = edges.find(|(_, edge)| self.parents[edge.to as usize] == UNREACHED) {
            self.heap.push(Reverse([
                (cost + edge.cost).to_bits(),
                edge.to,
                from,
                cost.to_bits(),
                at as u32 + 1,
            ]));
        }
    }
}

impl Iterator for Search<'_> {
    type Item = (u32, f32);

    fn next(&mut self) -> Option<(u32, f32)> {
        loop {
            let Reverse([cost, node, from, from_cost, next]) = self.heap.pop()?;
            self.offer(from, f32::from_bits(from_cost), next);
            if self.parents[node as usize] == UNREACHED {
                self.parents[node as usize] = from;
                self.offer(node, f32::from_bits(cost), 0);
                return Some((node, f32::from_bits(cost)));
            }
        }
    }
}
