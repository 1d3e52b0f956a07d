//! Vectors for the nodes of a graph: skip-gram over random walks (Perozzi et al. 2014).

use fastrand::Rng;
use lbd_core::{Progress, Ragged};

use crate::{Error, Result, SkipGramParams, Vectors};

/// The settings of DeepWalk. It samples negatives, as GraphVite's does, where the paper has a hierarchical softmax.
/// Time and memory are linear in the steps of all the walks.
#[derive(Clone, Debug)]
pub struct DeepWalkParams {
    /// How many walks start at each node.
    pub walks: usize,
    /// The nodes in a walk.
    pub length: usize,
    /// How the walks are learned.
    pub skip_gram: SkipGramParams,
}

impl Default for DeepWalkParams {
    fn default() -> Self {
        let skip_gram = SkipGramParams {
            dimensions: 128,
            window: 20,
            epochs: 1,
            rate: 0.005,
            subwords: None,
            ..SkipGramParams::default()
        };
        Self { walks: 20, length: 40, skip_gram }
    }
}

impl DeepWalkParams {
    /// A vector for each of `nodes`. `edges` hold their numbers, and are walked both ways. A node with no edge learns nothing.
    pub fn fit(
        &self,
        nodes: &[impl AsRef<str>],
        edges: &[[u32; 2]],
        progress: &dyn Progress,
    ) -> Result<Vectors> {
        if let Some(&word) = edges.as_flattened().iter().find(|&&node| node as usize >= nodes.len()) {
            return Err(Error::UnknownWord { word, words: nodes.len() });
        }
        let mut neighbours = vec![Vec::new(); nodes.len()];
        for &[one, other] in edges {
            neighbours[one as usize].push(other);
            neighbours[other as usize].push(one);
        }
        for own in &mut neighbours {
            own.sort_unstable();
            own.dedup();
        }
        let mut random = Rng::with_seed(self.skip_gram.seed);
        let walk = |start: u32| {
            let step = |&node: &u32| random.choice(&neighbours[node as usize]).copied();
            Vec::from_iter(std::iter::successors(Some(start), step).take(self.length))
        };
        let walks = Ragged::from_iter((0..self.walks).flat_map(|_| 0..nodes.len() as u32).map(walk));
        self.skip_gram.fit(nodes, &walks, progress)
    }
}
