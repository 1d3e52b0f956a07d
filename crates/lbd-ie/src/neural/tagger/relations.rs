//! The relation between two arguments.
//!
//! PL-Marker and PURE run the encoder again with markers around each pair. We run it once, and give the markers to a small
//! BiLSTM that reads the words from one mention to the other.

use lbd_nn::candle::Tensor;
use lbd_nn::{BiLstm, Linear, Pass, Pooling, Result, Weights};
use serde::{Deserialize, Serialize};

use super::DROPOUT;
use super::candidates::{Candidate, Candidates, FEATURES};
use crate::extraction::Relation;
use crate::labelled::{Arguments, Link};
use crate::neural::layers::{KERNELS, MENTION, beside, chances, linear, one_hot, table};

const WORD: usize = 96;
const READER: usize = 64;
const HIDDEN: usize = 160;
/// The reader also sees this many words outside the two mentions.
const MARGIN: usize = 3;
/// Candidates are read this many at a time, which bounds the memory.
const CHUNK: usize = 512;

/// One answer that the classifier can give, other than none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Class {
    pub kind: String,
    /// Whether the second argument is the head, or `None` for a relation with no direction.
    pub is_backward: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RelationDesign {
    pub arguments: Arguments,
    pub classes: Vec<Class>,
    /// The pairs of types that were ever related, each in ascending order.
    pub between: Vec<[usize; 2]>,
    pub threshold: f32,
}

impl Class {
    /// That of `link`, seen from a candidate with `ends`.
    pub fn of(link: &Link, arguments: Arguments, ends: [usize; 2]) -> Self {
        let is_directed =
            arguments == Arguments::Mentions && !["compare", "conjunction"].contains(&link.kind.as_str());
        Self { kind: link.kind.clone(), is_backward: is_directed.then_some(link.ends != ends) }
    }
}

impl RelationDesign {
    pub fn may_relate(&self, [one, other]: [usize; 2]) -> bool {
        self.between.contains(&[one.min(other), one.max(other)])
    }
}

pub(super) struct Relations {
    pub design: RelationDesign,
    kinds: usize,
    word: Linear,
    /// Before, between and after the two; in the first; in the second; and then in a mention of each type.
    markers: Tensor,
    reader: BiLstm,
    hidden: Linear,
    out: Linear,
}

impl Relations {
    pub fn new(weights: &Weights, width: usize, kinds: usize, design: RelationDesign) -> Result<Self> {
        Ok(Self {
            word: linear(weights, "relations.word", width, WORD)?,
            markers: weights.own("head.relations.markers", &[5 + kinds, WORD], [0.0, 0.7])?,
            reader: BiLstm::new(weights, "head.relations.reader", WORD, READER)?,
            hidden: linear(
                weights,
                "relations.hidden",
                2 * READER + 3 * MENTION + 2 * kinds + FEATURES,
                HIDDEN,
            )?,
            out: linear(weights, "relations.out", HIDDEN, 1 + design.classes.len())?,
            design,
            kinds,
        })
    }

    /// What the reader finds at each place of `chunk`, and a last row of zeros.
    fn read(
        &self,
        words: &Tensor,
        of: &Candidates<'_>,
        chunk: &[Candidate],
        pass: &mut Pass,
    ) -> Result<Tensor> {
        let (markers, mut steps, mut lengths) = (words.dim(0)?, Vec::new(), Vec::new());
        for place in chunk.iter().flat_map(|candidate| &candidate.places) {
            let [one, other] = place.map(|at| &of.phrases[at]);
            let (start, end) = (one.words.start.min(other.words.start), one.words.end.max(other.words.end));
            let (sentence, near) = (
                &of.layout.sentences[one.sentence],
                &of.phrases[place[0].min(place[1])..=place[0].max(place[1])],
            );
            let read = start.saturating_sub(MARGIN).max(sentence.start)..sentence.end.min(end + MARGIN);
            lengths.push(read.len());
            steps.extend(read.map(|word| {
                let own = [one, other].iter().position(|phrase| phrase.words.contains(&word));
                let marker =
                    own.map_or(usize::from(word >= start) + usize::from(word >= end), |side| 3 + side);
                let kind = near
                    .iter()
                    .find(|phrase| phrase.words.contains(&word))
                    .map(|phrase| markers + 5 + phrase.kind);
                [word, markers + marker].into_iter().chain(kind)
            }));
        }
        if steps.is_empty() {
            return table([[0.0; 2 * READER]].into_iter());
        }
        let inputs = KERNELS.pool(&Tensor::cat(&[words, &self.markers], 0)?, steps, Pooling::Sum)?;
        let states = self.reader.forward(&KERNELS.dropout(&inputs, DROPOUT, pass)?, &lengths)?;
        let rows = lengths
            .iter()
            .chain(&[0])
            .scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end));
        KERNELS.pool(&states, rows, Pooling::Max)
    }

    /// For each of `asked`, which is a candidate and some rows of `readings`.
    fn logits(
        &self,
        [mentions, readings]: [&Tensor; 2],
        of: &Candidates<'_>,
        asked: &[(&Candidate, std::ops::Range<usize>)],
        pass: &mut Pass,
    ) -> Result<Tensor> {
        let argument = |side: usize| {
            let own = asked.iter().map(|(candidate, _)| of.arguments[candidate.ends[side]].iter().copied());
            KERNELS.pool(mentions, own, Pooling::Mean)
        };
        let features = table(asked.iter().map(|(candidate, _)| {
            let kinds = candidate.ends.into_iter().flat_map(|end| one_hot(of.kinds[end], self.kinds));
            kinds.chain(candidate.features.map(|feature| 2.0 * feature))
        }))?;
        let read = KERNELS.pool(readings, asked.iter().map(|(_, rows)| rows.clone()), Pooling::Max)?;
        let (one, other) = (argument(0)?, argument(1)?);
        let hidden = self.hidden.gelu(&beside(&[&read, &(&one * &other)?, &one, &other, &features])?)?;
        self.out.forward(&KERNELS.dropout(&hidden, DROPOUT, pass)?)
    }

    pub fn loss(
        &self,
        words: &Tensor,
        mentions: &Tensor,
        of: &Candidates<'_>,
        links: &[Link],
        pass: &mut Pass,
    ) -> Result<Option<Tensor>> {
        if of.all.is_empty() {
            return Ok(None);
        }
        let target = |candidate: &Candidate| {
            let [one, other] = candidate.ends;
            let link = links.iter().find(|link| link.ends == [one, other] || link.ends == [other, one])?;
            let class = Class::of(link, self.design.arguments, candidate.ends);
            Some(1 + self.design.classes.iter().position(|known| *known == class)? as u32)
        };
        let readings = self.read(&self.word.forward(words)?, of, &of.all, pass)?;
        let logits = self.logits([mentions, &readings], of, &with_rows(&of.all), pass)?;
        KERNELS
            .cross_entropy(&logits, &Vec::from_iter(of.all.iter().map(|it| target(it).unwrap_or(0))))
            .map(Some)
    }

    /// The relations with a chance of `least` or more, each with its head's argument and its tail's. Each is shown at the
    /// place that would best make its case alone.
    pub fn find(
        &self,
        words: &Tensor,
        mentions: &Tensor,
        of: &Candidates<'_>,
        least: f32,
    ) -> Result<Vec<(Relation, [usize; 2])>> {
        let (words, pass, mut found) = (self.word.forward(words)?, &mut Pass::inference(), Vec::new());
        for chunk in of.all.chunks(CHUNK) {
            let (readings, asked) = (self.read(&words, of, chunk, pass)?, with_rows(chunk));
            let mut rate = |asked: &[_]| chances(&self.logits([mentions, &readings], of, asked, pass)?);
            for ((candidate, rows), all) in asked.iter().zip(rate(&asked)?) {
                let surest = |end: usize| {
                    of.arguments[end].iter().map(|&at| of.phrases[at].confidence).fold(0.0, f32::max)
                };
                let (best, confidence) = (
                    greatest(all[1..].iter().copied()),
                    (1.0 - all[0]) * candidate.ends.map(surest).iter().product::<f32>().sqrt(),
                );
                let Some(Class { kind, is_backward }) =
                    self.design.classes.get(best).filter(|_| confidence >= least)
                else {
                    continue;
                };
                let mut place = candidate.nearest;
                if rows.len() > 1 {
                    let alone = rate(&Vec::from_iter(rows.clone().map(|row| (*candidate, row..row + 1))))?;
                    place = candidate.places[greatest(alone.iter().map(|all| all[1 + best]))];
                }
                let mut ends = candidate.ends;
                if is_backward.unwrap_or(place[0] > place[1]) {
                    ends.reverse();
                    place.reverse();
                }
                let ([head, tail], is_directed) = (place, is_backward.is_some());
                found.push((Relation { head, tail, kind: kind.clone(), is_directed, confidence }, ends));
            }
        }
        Ok(found)
    }
}

/// Each candidate with the rows of its places.
fn with_rows(candidates: &[Candidate]) -> Vec<(&Candidate, std::ops::Range<usize>)> {
    let rows =
        |end: &mut usize, candidate: &Candidate| std::mem::replace(end, *end + candidate.places.len())..*end;
    candidates.iter().scan(0, |end, candidate| Some((candidate, rows(end, candidate)))).collect()
}

fn greatest(values: impl Iterator<Item = f32>) -> usize {
    values.enumerate().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(at, _)| at)
}
