//! MOLIERE's query: the shortest path, the cloud of papers around it, and the topics of that cloud.

use lbd_kg::Node;
use lbd_topic::{Lda, LdaParams, Metrics, TopicPlace};

use super::Atlas;
use crate::subject::Resolved;

pub(super) const TOPICS: usize = 20;
/// Where many pairs are scored, the sampler stops early.
const QUICK_SWEEPS: usize = 50;
/// MOLIERE takes 5,000 papers for each node, which would swallow a small corpus. We take one in this many.
const PAPERS_PER_NEAREST: usize = 100;
const NEAREST: std::ops::RangeInclusive<usize> = 8..=500;
/// A small cloud gets a topic for every so many tokens.
const TOKENS_PER_TOPIC: usize = 60;

/// The papers around a path, and their topics.
pub(super) struct Cloud {
    pub papers: Vec<u32>,
    /// The concept of each word of the model.
    pub concepts: Vec<u32>,
    pub model: Lda,
    pub places: Vec<TopicPlace>,
}

/// As much of a hypothesis as could be had.
#[derive(Default)]
pub(super) struct Findings {
    pub path: Vec<Node>,
    pub cloud: Option<Cloud>,
    pub metrics: Metrics,
}

impl Atlas {
    /// The metrics of one of many pairs.
    pub fn quick_metrics(&self, ends: [&Resolved; 2], has_topics: bool, seed: u64) -> Metrics {
        match ends.map(|end| self.vector_of(&end.nodes())) {
            [Some(_), Some(_)] if has_topics => {
                self.investigate(ends, LdaParams::new(TOPICS).sweeps(QUICK_SWEEPS).shards(3).seed(seed))
                    .metrics
            }
            [Some(a), Some(c)] => Metrics::of([&a, &c], &[]),
            _ => Metrics::default(),
        }
    }

    pub(super) fn investigate(&self, ends: [&Resolved; 2], params: LdaParams) -> Findings {
        let nodes = ends.map(Resolved::nodes);
        // An everyday concept has no edges, so it starts from its papers.
        let [from, to] =
            [0, 1].map(|end| match nodes[end].iter().any(|&node| self.network.is_linked(node)) {
                true => nodes[end].clone(),
                false => ends[end].subject.papers.iter().map(Node::Paper).collect(),
            });
        let path = self.network.shortest_path(&from, &to).map(|(path, _)| path).unwrap_or_default();
        let [Some(a), Some(c)] = nodes.map(|nodes| self.vector_of(&nodes)) else {
            return Findings { path, ..Findings::default() };
        };
        let cloud = self.cloud(&path, [&a, &c], params);
        Findings {
            metrics: Metrics::of([&a, &c], cloud.as_ref().map_or(&[], |cloud| &cloud.places)),
            path,
            cloud,
        }
    }

    fn cloud(&self, path: &[Node], ends: [&[f32]; 2], params: LdaParams) -> Option<Cloud> {
        let nearest = (self.bags.len() / PAPERS_PER_NEAREST).clamp(*NEAREST.start(), *NEAREST.end());
        let papers = Vec::from_iter(self.network.cloud(path, nearest));
        let bags = || papers.iter().map(|&paper| self.bags.get(paper as usize));
        let mut concepts: Vec<u32> = bags().flatten().copied().collect();
        let topics = (concepts.len() / TOKENS_PER_TOPIC).clamp(2, TOPICS);
        concepts.sort_unstable();
        concepts.dedup();
        let word = |concept: &u32| concepts.partition_point(|other| other < concept) as u32;
        let documents: Vec<Vec<u32>> = bags().map(|bag| bag.iter().map(word).collect()).collect();
        // With these settings it fails only where there are no words.
        let model = params.topics(topics).alpha(1.0).beta(0.01).fit(&documents).ok()?;
        let places = TopicPlace::all(ends, &model, |word| self.vector(concepts[word as usize]));
        Some(Cloud { papers, concepts, model, places })
    }
}
