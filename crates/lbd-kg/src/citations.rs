//! Which works cite which.

use std::collections::BTreeSet;

use petgraph::graph::{NodeIndex, UnGraph};

/// Works, and the citations between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CitationGraph {
    /// The id of each work.
    pub works: Vec<String>,
    /// The numbers of a citing work and of one that it cites.
    pub edges: Vec<[u32; 2]>,
}

impl CitationGraph {
    /// Of citing and cited ids. Works are numbered in the order of their ids, so that of the pairs changes nothing.
    pub fn of_pairs<'a>(pairs: impl IntoIterator<Item = [&'a str; 2]>) -> Self {
        let pairs = BTreeSet::from_iter(pairs);
        let works = Vec::from_iter(BTreeSet::from_iter(pairs.iter().flatten().copied()));
        let edges = pairs
            .iter()
            .map(|pair| pair.map(|id| works.partition_point(|other| *other < id) as u32))
            .collect();
        Self { works: works.into_iter().map(String::from).collect(), edges }
    }

    /// The works within `hops` citations, in either direction, of those that `is_centre`, and the citations among them.
    ///
    /// ```
    /// let chain = lbd_kg::CitationGraph::of_pairs([["a", "b"], ["c", "b"], ["c", "d"]]);
    /// assert_eq!(chain.around(|id| id == "a", 2).works, ["a", "b", "c"]);
    /// ```
    pub fn around(&self, is_centre: impl Fn(&str) -> bool, hops: usize) -> Self {
        let graph = UnGraph::<(), ()>::from_edges(self.edges.iter().map(|&[citing, cited]| (citing, cited)));
        let mut is_near = Vec::from_iter(self.works.iter().map(|id| is_centre(id)));
        let mut rim: Vec<NodeIndex> = graph.node_indices().filter(|work| is_near[work.index()]).collect();
        for _ in 0..hops {
            let next = rim.into_iter().flat_map(|work| graph.neighbors(work));
            rim = next.filter(|work| !std::mem::replace(&mut is_near[work.index()], true)).collect();
        }
        let kept = self.edges.iter().filter(|edge| edge.iter().all(|&work| is_near[work as usize]));
        Self::of_pairs(kept.map(|edge| edge.map(|work| self.works[work as usize].as_str())))
    }
}
