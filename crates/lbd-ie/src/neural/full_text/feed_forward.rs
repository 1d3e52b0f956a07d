//! The pair of layers in which each of CitationIE's tasks ends.

use lbd_nn::candle::Tensor;
use lbd_nn::{Linear, Pass, Result, Weights};

use super::{DROPOUT, Fusion};
use crate::neural::layers::{KERNELS, linear, look_up};

const HIDDEN: usize = 96;

/// Where the graph vector joins, and its length.
pub(super) type Graph = Option<(Fusion, usize)>;

pub(super) struct FeedForward {
    early: Linear,
    late: Linear,
    out: Linear,
    /// Putting the vector beside each row is the same as adding one projection of it to each result.
    graph: Option<(Fusion, Linear)>,
}

impl FeedForward {
    pub fn new(weights: &Weights, name: &str, [inputs, outputs]: [usize; 2], graph: Graph) -> Result<Self> {
        let layer = |part: &str, inputs, outputs| linear(weights, &format!("{name}.{part}"), inputs, outputs);
        Ok(Self {
            early: layer("early", inputs, HIDDEN)?,
            late: layer("late", HIDDEN, HIDDEN)?,
            out: layer("out", HIDDEN, outputs)?,
            graph: graph
                .map(|(at, width)| layer("graph", width, HIDDEN).map(|layer| (at, layer)))
                .transpose()?,
        })
    }

    fn stage(&self, at: Fusion, x: &Tensor, graph: Option<&Tensor>) -> Result<Tensor> {
        let layer = if at == Fusion::Early { &self.early } else { &self.late };
        let Some(((_, project), graph)) = self.graph.as_ref().filter(|(fusion, _)| *fusion == at).zip(graph)
        else {
            return layer.gelu(x);
        };
        KERNELS.gelu(&(layer.forward(x)? + look_up(&project.forward(graph)?, vec![0; x.dim(0)?])?)?)
    }

    pub fn first(&self, x: &Tensor, graph: Option<&Tensor>, pass: &mut Pass) -> Result<Tensor> {
        KERNELS.dropout(&self.stage(Fusion::Early, x, graph)?, DROPOUT, pass)
    }

    pub fn second(&self, x: &Tensor, graph: Option<&Tensor>) -> Result<Tensor> {
        self.out.forward(&self.stage(Fusion::Late, x, graph)?)
    }

    pub fn forward(&self, x: &Tensor, graph: Option<&Tensor>, pass: &mut Pass) -> Result<Tensor> {
        self.second(&self.first(x, graph, pass)?, graph)
    }
}
