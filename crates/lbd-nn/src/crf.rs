//! A linear-chain conditional random field (Lafferty et al. 2001).

use candle_core::Tensor;

use crate::error::require;
use crate::ops::{Chain, with_floats};
use crate::{Result, Weights};

/// Scores whole sequences of tags: by each token's score for its tag, and a learned score for each step between two.
/// Time is linear in the tokens and in the steps that are allowed. It always runs on the CPU.
pub struct Crf {
    chain: Chain,
    transitions: Tensor,
}

impl Crf {
    /// The most tags.
    pub const MAX_TAGS: usize = u128::BITS as usize;

    /// `may_follow(last, next)` says which steps exist, where `None` is the start or the end of a sequence.
    pub fn new(
        weights: &Weights,
        name: &str,
        tags: usize,
        may_follow: impl Fn(Option<usize>, Option<usize>) -> bool,
    ) -> Result<Self> {
        require((1..=Self::MAX_TAGS).contains(&tags), "the tags", "from 1 to 128")?;
        let tag = |number: usize| (number < tags).then_some(number);
        let steps = (0..=tags).flat_map(|from| (0..=tags).map(move |to| [from, to]));
        Ok(Self {
            chain: Chain {
                tags,
                steps: steps.filter(|&[from, to]| may_follow(tag(from), tag(to))).collect(),
            },
            transitions: weights.own(&format!("{name}.transitions"), &[tags + 1; 2], [0.0; 2])?,
        })
    }

    /// The negative log chance of the right tags, summed over sequences of `lengths`. Each token has a bit in `allowed`
    /// for each tag that may be right, so labels can be partial. It is not finite if they leave no path.
    pub fn loss(&self, scores: &Tensor, lengths: &[usize], allowed: &[u128]) -> Result<Tensor> {
        require(self.tokens(scores, lengths)? == allowed.len(), "the allowed tags", "a set for each token")?;
        Ok(self.chain.loss(scores, &self.transitions, lengths, allowed)?.to_device(scores.device())?)
    }

    /// The tags of the best path through each sequence, each with its chance.
    pub fn decode(&self, scores: &Tensor, lengths: &[usize]) -> Result<Vec<(usize, f32)>> {
        self.tokens(scores, lengths)?;
        Ok(with_floats(scores, |scores| {
            with_floats(&self.transitions, |transitions| self.chain.decode(scores, transitions, lengths))
        })??)
    }

    fn tokens(&self, scores: &Tensor, lengths: &[usize]) -> Result<usize> {
        let tokens = lengths.iter().sum();
        let is_sound = scores.dims2()? == (tokens, self.chain.tags) && !lengths.contains(&0);
        require(is_sound, "the scores", "one for each tag and each token, of sequences that are not empty")?;
        Ok(tokens)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Mode;

    const TAGS: usize = 3;

    fn may_follow(last: Option<usize>, next: Option<usize>) -> bool {
        ![(None, Some(2)), (Some(0), Some(2)), (Some(1), None)].contains(&(last, next))
    }

    /// Every path, with its score as a node of candle's own graph.
    fn paths(scores: &Tensor, transitions: &Tensor) -> Vec<(Vec<usize>, Tensor)> {
        let length = scores.dim(0).unwrap() as u32;
        let cell = |matrix: &Tensor, row, column| matrix.get(row).unwrap().get(column).unwrap();
        let scored = |number: usize| {
            let path = Vec::from_iter((0..length).map(|at| number / TAGS.pow(at) % TAGS));
            let walk = Vec::from_iter([None].into_iter().chain(path.iter().copied().map(Some)).chain([None]));
            let steps = walk
                .windows(2)
                .map(|step| cell(transitions, step[0].unwrap_or(TAGS), step[1].unwrap_or(TAGS)));
            let own = path.iter().enumerate().map(|(token, &tag)| cell(scores, token, tag));
            let score = steps.chain(own).reduce(|sum, term| (sum + term).unwrap()).unwrap();
            walk.windows(2).all(|step| may_follow(step[0], step[1])).then_some((path, score))
        };
        (0..TAGS.pow(length)).filter_map(scored).collect()
    }

    fn values(tensor: &Tensor) -> Vec<f32> {
        tensor.flatten_all().unwrap().to_vec1().unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn loss_gradients_and_decoding_agree_with_listing_every_path(seed: u64, length in 1..5usize) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut draw = |rows, columns| {
                let values = Vec::from_iter((0..rows * columns).map(|_| 6.0 * random.f32() - 3.0));
                Var::from_vec(values, (rows, columns), &Device::Cpu).unwrap().into_inner()
            };
            let (scores, transitions) = (draw(length, TAGS), draw(TAGS + 1, TAGS + 1));
            let crf = Crf { transitions: transitions.clone(), ..Crf::new(&Weights::random(0, Mode::Train), "crf", TAGS, may_follow)? };
            let allowed = Vec::from_iter((0..length).map(|_| 1 | random.u128(..8)));
            let paths = paths(&scores, &transitions);
            let ln_sum = |keep: &dyn Fn(&[usize]) -> bool| {
                let kept = Vec::from_iter(paths.iter().filter(|(path, _)| keep(path)).map(|(_, score)| score));
                Tensor::stack(&kept, 0).unwrap().log_sum_exp(0).unwrap()
            };
            let all = ln_sum(&|_| true);
            let right = ln_sum(&|path| path.iter().zip(&allowed).all(|(tag, allowed)| allowed >> tag & 1 == 1));
            // The sequence is given twice.
            let twice = Tensor::cat(&[&scores, &scores], 0)?;
            let (found, expected) = (crf.loss(&twice, &[length; 2], &allowed.repeat(2))?, ((&all - right)? * 2.0)?);
            let [of_found, of_expected] = [&found, &expected].map(|loss| loss.backward().unwrap());
            let gradients = [&scores, &transitions].map(|input| [&of_found, &of_expected].map(|of| of.get(input).unwrap()));
            for [one, other] in gradients.into_iter().chain([[&found, &expected]]) {
                prop_assert!(values(&(one - other)?).iter().all(|gap| gap.abs() < 1e-3));
            }
            let best = &paths.iter().max_by(|one, other| values(&one.1)[0].total_cmp(&values(&other.1)[0])).unwrap().0;
            for (token, (tag, chance)) in crf.decode(&twice, &[length; 2])?.into_iter().skip(length).enumerate() {
                prop_assert_eq!(tag, best[token]);
                prop_assert!((chance - values(&(ln_sum(&|path| path[token] == tag) - &all)?)[0].exp()).abs() < 1e-4);
            }
        }
    }
}
