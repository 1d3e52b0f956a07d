//! What a storyteller is asked, and what it answers.

use crate::{Chain, Dispersion};

/// The settings of [`Storyteller::tell`](crate::Storyteller::tell).
#[derive(Clone, Copy, Debug)]
pub struct StoryParams {
    /// [θ](crate::Rules::theta). With `None` it is the strictest, from 0.86 to 0.97, that gives stories of at most five documents.
    pub theta: Option<f32>,
    /// [k](crate::Rules::clique).
    pub clique: usize,
    /// [b](crate::Rules::branching).
    pub branching: Option<usize>,
    /// The greatest p-value and q-value of a story that is kept. With `None`, all are kept.
    pub significance: Option<f64>,
    /// The most documents that are searched in full. With more, and the index's own successors, stories keep to a region.
    pub largest_searched: usize,
    /// About how many documents that region has. They are the nearest to the stories' ends.
    pub region: usize,
    /// How many stories to give.
    pub top: usize,
    /// The seed of the draws.
    pub seed: u64,
}

impl Default for StoryParams {
    fn default() -> Self {
        Self {
            theta: None,
            clique: 2,
            branching: None,
            significance: None,
            largest_searched: 50_000,
            region: 5000,
            top: 3,
            seed: 0,
        }
    }
}

/// A chain that passed every stage.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Story {
    /// Its documents and cliques.
    pub chain: Chain,
    /// The [p-value](crate::Significance) of each step's junction.
    pub junctions: Vec<f64>,
    /// Their product.
    pub p_value: f64,
    /// Its q-value among all the chains found, by Benjamini and Hochberg.
    pub q_value: f64,
    /// Its shortcuts.
    pub dispersion: Dispersion,
}

/// The answer to [`Storyteller::tell`](crate::Storyteller::tell).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Telling {
    /// The threshold that was used.
    pub theta: f32,
    /// How many documents the search could use.
    pub searched: usize,
    /// The best stories that are distinct: under half of a story's documents are in better ones.
    pub stories: Vec<Story>,
    /// Each stage's name, and how many chains were left after it. The first is "search".
    pub stages: Vec<(String, usize)>,
}
