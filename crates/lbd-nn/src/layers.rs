//! Layers that BERT and T5 share.

use std::sync::Arc;

use candle_core::Tensor;

use crate::error::require;
use crate::ops::{Activation, Adapted, Fixed, Normalization, Packed, with_floats};
use crate::{Kernels, Mode, Result, Weights};

/// A linear layer over rows.
#[derive(Clone)]
pub struct Linear(Form);

#[derive(Clone)]
enum Form {
    Packed(Arc<Packed>),
    /// With the factors of each part.
    Adapted(Arc<Adapted>, Vec<[Tensor; 2]>),
    /// With no adapter, in a model that has them elsewhere.
    Fixed(Arc<Fixed>),
    /// The outputs of the parts lie side by side.
    Live(Kernels, Vec<Part>),
}

#[derive(Clone)]
struct Part {
    weight: Tensor,
    adapter: Option<[Tensor; 2]>,
    bias: Option<Tensor>,
}

/// The weight and the bias of the parts as one layer.
fn joined(parts: &[Part]) -> Result<(Tensor, Option<Tensor>)> {
    let weight = |part: &Part| {
        part.adapter.as_ref().map_or(Ok(part.weight.clone()), |[b, a]| &part.weight + b.matmul(a)?)
    };
    let biases = parts.iter().map(|part| part.bias.clone()).collect::<Option<Vec<_>>>();
    Ok((
        Tensor::cat(&parts.iter().map(weight).collect::<Result<Vec<_>, _>>()?, 0)?,
        biases.map(|biases| Tensor::cat(&biases, 0)).transpose()?,
    ))
}

/// The adapters of the parts as one, whose B has theirs along its diagonal.
fn joined_factors(factors: &[[Tensor; 2]]) -> Result<[Tensor; 2]> {
    let (rank, last) = (factors[0][1].dim(0)?, factors.len() - 1);
    let padded =
        factors.iter().enumerate().map(|(at, [b, _])| b.pad_with_zeros(1, at * rank, (last - at) * rank));
    let stacked = Vec::from_iter(factors.iter().map(|[_, a]| a));
    Ok([Tensor::cat(&padded.collect::<Result<Vec<_>, _>>()?, 0)?, Tensor::cat(&stacked, 0)?])
}

impl Linear {
    /// A layer of the caller's own, such as a classifier on top of an encoder. See [`Weights::own`]. It is never quantised.
    pub fn head(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        require(inputs * outputs > 0, "the sizes of a layer", "at least 1")?;
        let weight = weights.own(
            &format!("{name}.weight"),
            &[outputs, inputs],
            [0.0, (inputs as f32).sqrt().recip()],
        )?;
        let bias = Some(weights.own(&format!("{name}.bias"), &[outputs], [0.0; 2])?);
        Ok(Self(Form::Live(weights.kernels(), vec![Part { weight, adapter: None, bias }])))
    }

    /// The layers `names` of a model, each of `shape`, as one.
    pub(crate) fn load(
        weights: &Weights,
        names: &[String],
        shape: [usize; 2],
        has_bias: bool,
    ) -> Result<Self> {
        let part = |name: &String| {
            let matrix = format!("{name}.weight");
            let bias = has_bias.then(|| weights.get(&format!("{name}.bias"), &shape[..1])).transpose()?;
            Ok(Part {
                weight: weights.get(&matrix, &shape)?,
                adapter: weights.adapter(&matrix, shape)?,
                bias,
            })
        };
        Self::of_parts(weights, names.iter().map(part).collect::<Result<_>>()?)
    }

    /// With no bias and no adapter.
    pub(crate) fn of_matrix(weights: &Weights, weight: Tensor) -> Result<Self> {
        Self::of_parts(weights, vec![Part { weight, adapter: None, bias: None }])
    }

    fn of_parts(weights: &Weights, mut parts: Vec<Part>) -> Result<Self> {
        let is_frozen = matches!(weights.mode, Mode::Int8 | Mode::Float);
        if weights.kernels() == Kernels::Plain || matches!(weights.mode, Mode::Train) {
            return Ok(Self(Form::Live(weights.kernels(), parts)));
        }
        let factors = Vec::from_iter(parts.iter_mut().filter_map(|part| part.adapter.take()));
        let (weight, bias) = joined(&parts)?;
        let bias = bias.map_or(Ok(vec![0.0; weight.dim(0)?]), |bias| bias.to_vec1())?;
        Ok(Self(with_floats(&weight, |weight| match is_frozen {
            true => Form::Packed(Arc::new(Packed::new(weight, bias, weights.is_quantized))),
            false if factors.is_empty() => {
                Form::Fixed(Arc::new(Fixed::new(weight, bias, weights.is_quantized)))
            }
            false => Form::Adapted(Arc::new(Adapted::new(weight, bias, weights.is_quantized)), factors),
        })?))
    }

    /// A row of outputs for each row of `x`.
    pub fn forward(&self, x: &Tensor) -> Result<Tensor> {
        self.activated(x, None)
    }

    /// The same, through GELU.
    pub fn gelu(&self, x: &Tensor) -> Result<Tensor> {
        self.activated(x, Some(Activation::Gelu))
    }

    pub(crate) fn activated(&self, x: &Tensor, activation: Option<Activation>) -> Result<Tensor> {
        let (kernels, out) = match &self.0 {
            Form::Packed(packed) => return Ok(packed.forward(x, activation)?),
            Form::Adapted(frozen, factors) => {
                (Kernels::Fused, frozen.forward(x, joined_factors(factors)?.each_ref())?)
            }
            Form::Fixed(fixed) => (Kernels::Fused, fixed.forward(x)?),
            Form::Live(kernels, parts) => {
                let (weight, bias) = joined(parts)?;
                (*kernels, kernels.linear(x, &weight, bias.as_ref())?)
            }
        };
        Ok(activation.map_or(Ok(out.clone()), |activation| kernels.activate(&out, activation))?)
    }
}

pub(crate) struct Norm {
    kernels: Kernels,
    gain: Tensor,
    shift: Option<Tensor>,
    normalization: Normalization,
}

impl Norm {
    pub fn load(weights: &Weights, name: &str, width: usize, epsilon: f32, is_centred: bool) -> Result<Self> {
        Ok(Self {
            kernels: weights.kernels(),
            gain: weights.get(&format!("{name}.weight"), &[width])?,
            shift: is_centred.then(|| weights.get(&format!("{name}.bias"), &[width])).transpose()?,
            normalization: Normalization { epsilon },
        })
    }

    pub fn forward(&self, x: &Tensor) -> Result<Tensor> {
        Ok(self.kernels.normalize(x, &self.gain, self.shift.as_ref(), self.normalization)?)
    }
}

/// The rows `ids` of a table.
pub(crate) fn look_up(table: &Tensor, ids: &[u32]) -> Result<Tensor> {
    let rows = table.dim(0)?;
    require(
        ids.iter().all(|&id| (id as usize) < rows),
        "each token and segment",
        "one that the model knows",
    )?;
    Ok(table.index_select(&Tensor::new(ids, table.device())?, 0)?)
}

/// A bias on attention that depends on the distance from the query to the key (Raffel et al. 2020). Near distances have a
/// bucket each, and far ones share buckets that grow logarithmically.
pub(crate) struct RelativeBias {
    /// A row for each bucket, and a column for each head.
    pub table: Tensor,
    pub max_distance: usize,
    /// If not, all the buckets go to earlier keys.
    pub is_two_sided: bool,
}

impl RelativeBias {
    /// For sequences of up to `length`, as attention takes it.
    pub fn up_to(&self, length: usize) -> Result<Tensor> {
        let buckets = self.table.dim(0)? / if self.is_two_sided { 2 } else { 1 };
        let (exact, reach) = (buckets / 2, length as isize - 1);
        let bucket = |distance: isize| {
            let far =
                if self.is_two_sided { distance.unsigned_abs() } else { distance.min(0).unsigned_abs() };
            // In f32, as the reference rounds.
            let share =
                (far as f32 / exact as f32).ln() / (self.max_distance as f64 / exact as f64).ln() as f32;
            let within = if far < exact {
                far
            } else {
                exact.saturating_add((share * (buckets - exact) as f32) as usize).min(buckets - 1)
            };
            (within + if self.is_two_sided && distance > 0 { buckets } else { 0 }) as u32
        };
        Ok(look_up(&self.table, &Vec::from_iter((-reach..=reach).map(bucket)))?.t()?.contiguous()?)
    }
}
