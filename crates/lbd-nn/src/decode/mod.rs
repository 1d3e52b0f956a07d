//! Greedy, beam, diverse and constrained search over any model of the next token.

mod trie;

use rten_simd::SimdOp;
use rten_vecmath::LogSoftmax;

pub use self::trie::Trie;
use crate::Result;
use crate::error::require;

/// The settings of a search. The rules are those of the `transformers` library.
#[derive(Clone, Copy, Debug)]
pub struct DecodeParams<'a> {
    /// How many outputs are followed and given. With 1 the search is greedy.
    pub beams: usize,
    /// The most tokens in an output.
    pub max_tokens: usize,
    /// Above 1, a token that an output already has is less likely to come again (Keskar et al. 2019).
    pub repetition_penalty: f32,
    /// An output's score is its log chance over its length to this power.
    pub length_penalty: f32,
    /// Into how many equal groups the beams are split, for diverse search (Vijayakumar et al. 2018).
    pub groups: usize,
    /// What a token loses for each beam of an earlier group that took it at this step.
    pub diversity: f32,
    /// If set, only these outputs are given, and none that `max_tokens` would cut.
    pub allowed: Option<&'a Trie>,
}

impl Default for DecodeParams<'_> {
    fn default() -> Self {
        Self {
            beams: 1,
            max_tokens: 32,
            repetition_penalty: 1.0,
            length_penalty: 1.0,
            groups: 1,
            diversity: 0.0,
            allowed: None,
        }
    }
}

/// One output.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generated {
    /// With the end token, unless it was cut short.
    pub tokens: Vec<u32>,
    /// Its penalised log chance over its length.
    pub score: f32,
}

#[derive(Clone)]
struct Beam {
    tokens: Vec<u32>,
    /// The sum over its tokens.
    score: f32,
    /// Its row in the last step.
    row: usize,
}

#[derive(Clone)]
struct Group {
    running: Vec<Beam>,
    /// The best first.
    finished: Vec<Generated>,
}

impl DecodeParams<'_> {
    /// Searches from the `start` token until the `end` token. `step` is given, for each running beam, its row in the last
    /// step and its last token, and returns a row of logits for each.
    pub fn search(
        &self,
        [start, end]: [u32; 2],
        mut step: impl FnMut(&[usize], &[u32]) -> Result<Vec<f32>>,
    ) -> Result<Vec<Generated>> {
        require(
            self.beams > 0 && self.beams.is_multiple_of(self.groups),
            "the beams",
            "a positive multiple of the groups",
        )?;
        require(self.repetition_penalty > 0.0, "the repetition penalty", "positive")?;
        let first =
            Group { running: vec![Beam { tokens: Vec::new(), score: 0.0, row: 0 }], finished: Vec::new() };
        let mut groups = vec![first; self.groups];
        for _ in 0..self.max_tokens {
            let beams = groups.iter_mut().flat_map(|group| &mut group.running).enumerate();
            let last = |(row, beam): (usize, &mut Beam)| {
                (std::mem::replace(&mut beam.row, row), beam.tokens.last().copied().unwrap_or(start))
            };
            let (parents, tokens): (Vec<usize>, Vec<u32>) = beams.map(last).unzip();
            if tokens.is_empty() {
                break;
            }
            let mut logits = step(&parents, &tokens)?;
            require(
                !logits.is_empty() && logits.len().is_multiple_of(tokens.len()),
                "the logits",
                "a row for each beam",
            )?;
            let (width, mut taken) = (logits.len() / tokens.len(), Vec::new());
            for group in &mut groups {
                let mut candidates = Vec::new();
                for (at, beam) in group.running.iter().enumerate() {
                    let row = &mut logits[beam.row * width..][..width];
                    self.penalize(row, [&[start], &beam.tokens[..]].concat(), &taken);
                    self.offer(&mut candidates, at, beam, row);
                }
                taken.extend(self.advance(group, candidates, end));
            }
        }
        let mut outputs = Vec::from_iter(groups.into_iter().flat_map(|group| group.finished));
        outputs.sort_by(|one, other| other.score.total_cmp(&one.score));
        let mut seen = foldhash::HashSet::default();
        outputs.retain(|output| seen.insert(output.tokens.clone()));
        Ok(outputs)
    }

    /// Turns logits into penalised log chances.
    fn penalize(&self, row: &mut [f32], mut seen: Vec<u32>, taken: &[u32]) {
        seen.sort_unstable();
        seen.dedup();
        let discourage = |row: &mut [f32]| {
            for &token in &seen {
                if let Some(value) = row.get_mut(token as usize) {
                    *value *=
                        if *value < 0.0 { self.repetition_penalty } else { self.repetition_penalty.recip() };
                }
            }
        };
        // The reference penalises the logits of a greedy search, and the log chances of a beam.
        if self.beams == 1 {
            discourage(row);
        }
        LogSoftmax::new_mut(row).dispatch();
        taken.iter().for_each(|&token| row[token as usize] -= self.diversity);
        if self.beams > 1 {
            discourage(row);
        }
    }

    /// Keeps the best candidates in order: twice the beams, since half may end.
    fn offer(&self, best: &mut Vec<(f32, usize, u32)>, at: usize, beam: &Beam, row: &[f32]) {
        let (wanted, mut least) = (2 * self.beams / self.groups, f32::NEG_INFINITY);
        let mut offer = |token: u32, chance: f32| {
            let score = beam.score + chance;
            if score > least {
                best.insert(best.partition_point(|other| other.0 >= score), (score, at, token));
                best.truncate(wanted);
                least = best.get(wanted - 1).map_or(least, |worst| worst.0);
            }
        };
        match self.allowed {
            Some(trie) => trie
                .after(&beam.tokens)
                .filter_map(|token| Some((token, *row.get(token as usize)?)))
                .for_each(|(token, chance)| offer(token, chance)),
            None => row.iter().zip(0..).for_each(|(&chance, token)| offer(token, chance)),
        }
    }

    /// Returns the tokens that the group took.
    fn advance(&self, group: &mut Group, candidates: Vec<(f32, usize, u32)>, end: u32) -> Vec<u32> {
        let (size, earlier) = (self.beams / self.groups, std::mem::take(&mut group.running));
        let per_token = |beam: &Beam| beam.score / (beam.tokens.len() as f32).powf(self.length_penalty);
        let taken = Vec::from_iter(candidates.iter().take(size).map(|(.., token)| *token));
        for (rank, (score, at, token)) in candidates.into_iter().enumerate() {
            let beam =
                Beam { tokens: [&earlier[at].tokens[..], &[token]].concat(), score, row: earlier[at].row };
            let is_last = token == end || (beam.tokens.len() == self.max_tokens && self.allowed.is_none());
            if is_last && rank < size {
                group.finished.push(Generated { score: per_token(&beam), tokens: beam.tokens });
            } else if !is_last && group.running.len() < size {
                group.running.push(beam);
            }
        }
        group.finished.sort_by(|one, other| other.score.total_cmp(&one.score));
        group.finished.truncate(size);
        let is_settled = |worst: &Generated| {
            self.beams == 1 || group.running.first().is_none_or(|best| per_token(best) <= worst.score)
        };
        if group.finished.get(size - 1).is_some_and(is_settled) {
            group.running.clear();
        }
        taken
    }
}
