//! Training vectors for a citation graph, and scoring them.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use lbd::core::write_atomically;
use lbd::corpus::formats::read_cells;
use lbd::embed::{DeepWalkParams, Vectors};
use lbd::eval::probe_accuracy;
use lbd::kg::CitationGraph;

use super::Context;
use super::learning::read_papers;
use crate::args::{EvaluateGraph, TrainGraph};
use crate::render::{Classified, Walked};

/// As in CitationIE.
const HOPS: usize = 2;

impl Context {
    fn deep_walk(&self, graph: &CitationGraph) -> Result<Vectors> {
        let mut params = DeepWalkParams::default();
        params.skip_gram.seed = self.global.seed;
        Ok(params.fit(&graph.works, &graph.edges, &*self.progress)?)
    }

    pub(super) fn train_graph(&self, TrainGraph { out, around }: &TrainGraph) -> Result<()> {
        ensure!(
            !out.exists(),
            "{} exists, and a model may need those very vectors; name another file",
            out.display()
        );
        ensure!(
            out.parent().is_none_or(|folder| folder.join(".").is_dir()),
            "the folder of {} does not exist",
            out.display()
        );
        let (literature, labelled) = (self.literature()?, read_papers(around, None)?);
        let centres = HashSet::<_>::from_iter(
            labelled.iter().filter_map(|it| Some(literature.paper(&it.paper.id).ok()?.id)),
        );
        ensure!(
            around.is_empty() || !centres.is_empty(),
            "the corpus has none of the labelled papers, by their ids"
        );
        let graph = literature.citation_graph()?.around(|id| around.is_empty() || centres.contains(id), HOPS);
        ensure!(
            !graph.edges.is_empty(),
            "there are no citations to learn from; add papers with their references"
        );
        let vectors = self.deep_walk(&graph)?;
        write_atomically(out, |out| {
            let line = |(at, id)| {
                writeln!(
                    out,
                    r#"{{"id":{},"vector":{}}}"#,
                    serde_json::to_string(id)?,
                    serde_json::to_string(vectors.get(at))?
                )
            };
            graph.works.iter().enumerate().try_for_each(line)
        })?;
        self.print(&Walked { file: out.clone(), works: graph.works.len(), citations: graph.edges.len() })
    }

    pub(super) fn evaluate_graph(
        &self,
        EvaluateGraph { edges, labels, split }: &EvaluateGraph,
    ) -> Result<()> {
        let (pairs, labels) = (read_cells::<2>(edges, None)?, read_cells::<3>(labels, None)?);
        let graph = CitationGraph::of_pairs(pairs.iter().map(|pair| pair.each_ref().map(String::as_str)));
        let (vectors, numbers) =
            (self.deep_walk(&graph)?, HashMap::<_, _>::from_iter(graph.works.iter().zip(0..)));
        ensure!(labels.iter().any(|[id, ..]| numbers.contains_key(id)), "no labelled work is in the graph");
        let [train, test] = ["train", split].map(|wanted| {
            let own = labels.iter().filter(|[_, _, split]| split.eq_ignore_ascii_case(wanted));
            Vec::from_iter(
                own.map(|[id, class, _]| (numbers.get(id).map_or(&[][..], |&at| vectors.get(at)), class)),
            )
        });
        ensure!(
            !train.is_empty() && !test.is_empty(),
            "the third column of the labels must mark some as train, and some as {split}"
        );
        let [accuracy, commonest_class] = probe_accuracy(&train, &test);
        self.print(&Classified { accuracy, commonest_class, train: train.len(), test: test.len() })
    }
}
