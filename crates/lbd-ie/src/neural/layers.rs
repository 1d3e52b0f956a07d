//! Small parts that the heads share.

use lbd_nn::candle::{Device, Tensor};
use lbd_nn::{Kernels, Linear, Pooling, Result, Weights};

use super::layout::Phrase;
use crate::extraction::names::owners;

pub(super) const KERNELS: Kernels = Kernels::Fused;
/// The length of a mention's vector.
pub(super) const MENTION: usize = 128;

pub(super) fn linear(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
    Linear::head(weights, &format!("head.{name}"), inputs, outputs)
}

pub(super) fn look_up(table: &Tensor, rows: impl IntoIterator<Item = usize>) -> Result<Tensor> {
    KERNELS.pool(table, rows.into_iter().map(|row| [row]), Pooling::Sum)
}

pub(super) fn pool<'a>(
    x: &Tensor,
    groups: impl IntoIterator<Item = &'a Vec<usize>>,
    pooling: Pooling<'_>,
) -> Result<Tensor> {
    KERNELS.pool(x, groups.into_iter().map(|group| group.iter().copied()), pooling)
}

/// For each row, the mean of the one of `groups` that holds it.
pub(super) fn group_means(x: &Tensor, groups: &[Vec<usize>]) -> Result<Tensor> {
    look_up(&pool(x, groups, Pooling::Mean)?, owners(groups, x.dim(0)?).into_iter().flatten())
}

/// Features that are counted and not learned, as rows of one length.
pub(super) fn table(rows: impl ExactSizeIterator<Item = impl IntoIterator<Item = f32>>) -> Result<Tensor> {
    let count = rows.len();
    Ok(Tensor::from_iter(rows.flatten(), &Device::Cpu)?.reshape((count, ()))?)
}

pub(super) fn beside(parts: &[&Tensor]) -> Result<Tensor> {
    Ok(Tensor::cat(parts, 1)?)
}

pub(super) fn one_hot(at: usize, length: usize) -> impl Iterator<Item = f32> {
    (0..length).map(move |other| f32::from(other == at))
}

/// A count on a scale of about 0 to 2.
pub(super) fn scaled(count: usize) -> f32 {
    (count as f32).ln_1p() / 2.0
}

/// The softmax of each row.
pub(super) fn chances(logits: &Tensor) -> Result<Vec<Vec<f32>>> {
    let mut rows = logits.to_vec2::<f32>()?;
    for row in &mut rows {
        let most = row.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = row.iter().map(|logit| (logit - most).exp()).sum();
        row.iter_mut().for_each(|logit| *logit = (*logit - most).exp() / total);
    }
    Ok(rows)
}

/// The chance of the second of two classes.
pub(super) fn chances_of_yes(logits: &Tensor) -> Result<Vec<f32>> {
    Ok(chances(logits)?.into_iter().map(|row| row[1]).collect())
}

pub(super) fn yes_or_no_loss(logits: &Tensor, answers: impl IntoIterator<Item = bool>) -> Result<Tensor> {
    KERNELS.cross_entropy(logits, &Vec::from_iter(answers.into_iter().map(u32::from)))
}

pub(super) fn sum(losses: Vec<Tensor>) -> Result<Tensor> {
    Ok(Tensor::stack(&losses, 0)?.sum_all()?)
}

/// A mention's vector: from its words under additive attention (Bahdanau et al. 2014), its two ends and its type.
pub(super) struct MentionVectors {
    attention: Linear,
    project: Linear,
    kinds: usize,
}

impl MentionVectors {
    pub fn new(weights: &Weights, width: usize, kinds: usize) -> Result<Self> {
        Ok(Self {
            attention: linear(weights, "mention.attention", width, 1)?,
            project: linear(weights, "mention.project", 3 * width + kinds + 1, MENTION)?,
            kinds,
        })
    }

    pub fn forward(&self, words: &Tensor, phrases: &[Phrase]) -> Result<Tensor> {
        let scores = self.attention.forward(words)?;
        let inside =
            KERNELS.pool(words, phrases.iter().map(|it| it.words.clone()), Pooling::Attention(&scores))?;
        let ends = look_up(words, phrases.iter().flat_map(|it| [it.words.start, it.words.end - 1]))?;
        let features =
            table(phrases.iter().map(|it| one_hot(it.kind, self.kinds).chain([scaled(it.words.len())])))?;
        self.project.gelu(&beside(&[&inside, &ends.reshape((phrases.len(), ()))?, &features])?)
    }
}
