//! Typed edges between named things, each with the sentence that states it.

use bytemuck::{Pod, Zeroable};
use lbd_core::{Array, Ragged};

/// One paper's statement of a relation. Nodes and types are the caller's own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    /// The node that it runs from.
    pub head: u32,
    /// The node that it runs to.
    pub tail: u32,
    /// Its type.
    pub kind: u32,
    /// From 0 to 1.
    pub confidence: f32,
    /// The paper that states it.
    pub paper: u32,
    /// That paper's year, or [`Edge::UNDATED`].
    pub year: i32,
    /// The sentence, as the number of one of the paper's texts, and its first byte and the one after its last.
    pub sentence: [u32; 3],
}

impl Edge {
    /// It is later than any year, so no cut lets it in.
    pub const UNDATED: i32 = i32::MAX;

    /// The end that is not `node`.
    pub fn other(&self, node: u32) -> u32 {
        if self.head == node { self.tail } else { self.head }
    }
}

/// The relations that papers state.
///
/// ```
/// use lbd_kg::{Edge, RelationGraph};
///
/// let edge = |head, tail, year| Edge { head, tail, kind: 0, confidence: 0.9, paper: 0, year, sentence: [0; 3] };
/// let graph = RelationGraph::new(vec![edge(0, 1, 2019), edge(2, 1, 2021), edge(2, 3, 2021)]);
/// assert_eq!(graph.of(1).filter(|edge| edge.year < 2020).map(|edge| edge.other(1)).collect::<Vec<_>>(), [0]);
/// ```
#[derive(Clone, Debug)]
pub struct RelationGraph {
    edges: Array<Edge>,
    /// The edges at each node.
    incident: Ragged<u32>,
}
lbd_core::stored!(RelationGraph { edges, incident });

impl RelationGraph {
    /// Memory grows with the edges, and with the greatest node.
    pub fn new(edges: Vec<Edge>) -> Self {
        let nodes = edges.iter().map(|edge| edge.head.max(edge.tail) as usize + 1).max().unwrap_or(0);
        let mut incident = vec![Vec::new(); nodes];
        for (edge, number) in edges.iter().zip(0..) {
            incident[edge.head as usize].push(number);
            incident[edge.tail as usize].extend((edge.head != edge.tail).then_some(number));
        }
        Self { edges: edges.into(), incident: incident.into_iter().collect() }
    }

    /// Every edge, in the order in which they were given.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The edges that run from or to `node`, in that order.
    pub fn of(&self, node: u32) -> impl Iterator<Item = &Edge> {
        let numbers =
            if (node as usize) < self.incident.len() { self.incident.get(node as usize) } else { &[] };
        numbers.iter().map(|&number| &self.edges[number as usize])
    }
}
