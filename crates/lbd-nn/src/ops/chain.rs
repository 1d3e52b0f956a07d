//! Sums and maxima over the paths through a chain of tags.

use candle_core::{Result, Tensor};
use rayon::prelude::*;

use super::fused::{Fused, Gradients, Inputs};
use crate::batch::spans;

/// Which tag may follow which. The number `tags` stands for the start and the end of a sequence.
#[derive(Clone)]
pub(crate) struct Chain {
    pub tags: usize,
    pub steps: Vec<[usize; 2]>,
}

/// A chain with a factor on each of its steps.
struct Factors {
    size: usize,
    steps: Vec<(usize, usize, f64)>,
}

/// What the paths of one sequence add up to.
struct Sums {
    ln_total: f64,
    /// Of each tag at each token.
    chances: Vec<f32>,
    /// How often each step is expected.
    uses: Vec<f64>,
}

impl Factors {
    /// The forward-backward algorithm, rescaled at each token. A tag that is not `allowed` there has no weight.
    fn sum(&self, scores: &[f32], allowed: impl Fn(usize, usize) -> bool) -> Sums {
        let (size, tags, count) = (self.size, self.size - 1, scores.len() / (self.size - 1));
        // Rows 0 and `count + 1` are the two ends.
        let (mut weights, mut ln_total) = (vec![0.0; (count + 2) * size], 0.0);
        (weights[tags], weights[(count + 1) * size + tags]) = (1.0, 1.0);
        for (token, (scores, weights)) in
            scores.chunks(tags).zip(weights[size..].chunks_mut(size)).enumerate()
        {
            let open = || (0..tags).filter(|&tag| allowed(token, tag));
            let most = open().map(|tag| scores[tag]).fold(f32::MIN, f32::max);
            open().for_each(|tag| weights[tag] = f64::from((scores[tag] - most).max(-80.0).exp()));
            ln_total += f64::from(most);
        }
        let mut ahead = vec![0.0; weights.len()];
        ahead[tags] = 1.0;
        for at in 1..count + 2 {
            let (last, row) = ahead[(at - 1) * size..][..2 * size].split_at_mut(size);
            let weights = &mut weights[at * size..][..size];
            self.steps.iter().for_each(|&(from, to, factor)| row[to] += last[from] * factor);
            let total: f64 = row.iter().zip(&*weights).map(|(sum, weight)| sum * weight).sum();
            for (sum, weight) in row.iter_mut().zip(weights) {
                *weight /= total;
                *sum *= *weight;
            }
            ln_total += total.ln();
        }
        let mut sums = Sums { ln_total, chances: vec![0.0; scores.len()], uses: vec![0.0; self.steps.len()] };
        let (mut next, mut back) = (weights[(count + 1) * size..].to_vec(), vec![0.0; size]);
        for at in (0..=count).rev() {
            let ahead = &ahead[at * size..][..size];
            back.fill(0.0);
            for (&(from, to, factor), uses) in self.steps.iter().zip(&mut sums.uses) {
                back[from] += factor * next[to];
                *uses += ahead[from] * factor * next[to];
            }
            (0..size).for_each(|tag| next[tag] = back[tag] * weights[at * size + tag]);
            if at > 0 {
                let chances = sums.chances[(at - 1) * tags..][..tags].iter_mut().enumerate();
                chances.for_each(|(tag, chance)| *chance = (ahead[tag] * back[tag]) as f32);
            }
        }
        sums
    }
}

impl Chain {
    fn factors(&self, transitions: &[f32]) -> Factors {
        let size = self.tags + 1;
        let step = |&[from, to]: &[usize; 2]| (from, to, f64::from(transitions[from * size + to]).exp());
        Factors { size, steps: self.steps.iter().map(step).collect() }
    }

    /// The best path by Viterbi's algorithm, with the chance of each of its tags over all paths.
    pub fn decode(&self, scores: &[f32], transitions: &[f32], lengths: &[usize]) -> Vec<(usize, f32)> {
        let (factors, tags) = (self.factors(transitions), self.tags);
        let decode = |span: std::ops::Range<usize>| {
            let scores = &scores[span.start * tags..span.end * tags];
            let mut rows = vec![vec![(f32::NEG_INFINITY, tags); tags + 1]; span.len() + 2];
            rows[0][tags].0 = 0.0;
            for at in 1..rows.len() {
                for &[from, to] in self.steps.iter().filter(|[_, to]| (*to == tags) == (at > span.len())) {
                    let own = if to == tags { 0.0 } else { scores[(at - 1) * tags + to] };
                    let score = rows[at - 1][from].0 + transitions[from * (tags + 1) + to] + own;
                    if score > rows[at][to].0 {
                        rows[at][to] = (score, from);
                    }
                }
            }
            let (chances, mut tag) = (factors.sum(scores, |_, _| true).chances, tags);
            let mut path = vec![(0, 0.0); span.len()];
            for token in (0..span.len()).rev() {
                tag = rows[token + 2][tag].1.min(tags - 1);
                path[token] = (tag, chances[token * tags + tag].min(1.0));
            }
            path
        };
        Vec::from_iter(spans(lengths)).into_par_iter().flat_map_iter(decode).collect()
    }

    /// The negative log chance of the paths that keep to `allowed`, summed over the sequences. The caller has checked
    /// the shapes.
    pub fn loss(
        &self,
        scores: &Tensor,
        transitions: &Tensor,
        lengths: &[usize],
        allowed: &[u128],
    ) -> Result<Tensor> {
        let loss = super::with_floats(scores, |scores| {
            super::with_floats(transitions, |transitions| {
                self.likelihood(scores, transitions, lengths, allowed)
            })
        })??;
        let [scores, transitions] =
            [scores, transitions].map(|input| input.to_device(&candle_core::Device::Cpu));
        loss.apply([Some(&scores?), Some(&transitions?), None], ())
    }

    fn likelihood(&self, scores: &[f32], transitions: &[f32], lengths: &[usize], allowed: &[u128]) -> Loss {
        let (factors, tags) = (self.factors(transitions), self.tags);
        let both = |span: std::ops::Range<usize>| {
            let (scores, allowed) = (&scores[span.start * tags..span.end * tags], &allowed[span]);
            [
                factors.sum(scores, |_, _| true),
                factors.sum(scores, |token, tag| allowed[token] >> tag & 1 == 1),
            ]
        };
        let sums: Vec<_> = Vec::from_iter(spans(lengths)).into_par_iter().map(both).collect();
        let mut loss = Loss { value: 0.0, slopes: [Vec::new(), vec![0.0; transitions.len()]] };
        for [all, right] in sums {
            loss.value += all.ln_total - right.ln_total;
            let slopes = all.chances.iter().zip(right.chances).map(|(all, right)| all - right);
            // Tinier slopes teach nothing, and would become subnormal further back.
            loss.slopes[0].extend(slopes.map(|slope| if slope.abs() < 1e-10 { 0.0 } else { slope }));
            for (([from, to], all), right) in self.steps.iter().zip(all.uses).zip(right.uses) {
                loss.slopes[1][from * (tags + 1) + to] += (all - right) as f32;
            }
        }
        loss
    }
}

/// The value and the gradients come from the same sums, so both are found at once.
struct Loss {
    value: f64,
    slopes: [Vec<f32>; 2],
}

impl Fused for Loss {
    fn forward(&self, _: Inputs<'_>) -> Vec<f32> {
        vec![self.value as f32]
    }

    fn backward(&self, _: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let scaled = |slopes: &[f32]| Some(slopes.iter().map(|slope| slope * gradient[0]).collect());
        [scaled(&self.slopes[0]), scaled(&self.slopes[1]), None]
    }
}
