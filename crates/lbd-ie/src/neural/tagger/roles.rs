//! The role of each sentence of an abstract, from a BiLSTM over the sentences' mean states.

use lbd_corpus::Field;
use lbd_nn::candle::Tensor;
use lbd_nn::{BiLstm, Linear, Pass, Pooling, Result, Weights};

use super::{DROPOUT, Reading};
use crate::extraction::Span;
use crate::neural::layers::{KERNELS, beside, chances, linear, look_up, table};
use crate::{Discipline, Role};

const WIDTH: usize = 48;
/// Where the authors speak of their own work, the odds of background are multiplied by this.
const LATE_BACKGROUND: f32 = 0.05;

pub(super) struct Roles {
    reader: BiLstm,
    out: Linear,
}

/// The bytes of each sentence of the abstract, with its words.
fn sentences(reading: &Reading<'_>) -> Vec<(Span, std::ops::Range<usize>)> {
    let all = reading.layout.sentences.iter().map(|words| (reading.layout.span(words), words.clone()));
    all.filter(|(span, _)| span.field == Field::Abstract).collect()
}

/// Which of `spans`, which are in order, shares the most with `span`.
fn fullest<T>(spans: &[(Span, T)], span: Span) -> Option<usize> {
    let first = spans.partition_point(|(other, _)| other.end <= span.start);
    (first..spans.len())
        .take_while(|&at| spans[at].0.overlap(span) > 0)
        .max_by_key(|&at| spans[at].0.overlap(span))
}

/// The training sets often call such a sentence background, or else seldom have one.
fn opens_own_work(sentence: &str) -> bool {
    let words = sentence.to_lowercase().replace(',', "");
    [
        "here we ",
        "herein we ",
        "we ",
        "in this paper ",
        "in this study ",
        "in this work ",
        "this paper ",
        "this study ",
    ]
    .iter()
    .any(|start| words.starts_with(start))
        && !["previous", "recent", "earlier", "we have ", "we and "].iter().any(|past| words.contains(past))
}

impl Roles {
    pub fn new(weights: &Weights, width: usize) -> Result<Self> {
        Ok(Self {
            reader: BiLstm::new(weights, "head.roles.reader", width + 3, WIDTH)?,
            out: linear(weights, "roles.out", 2 * WIDTH, Role::ALL.len())?,
        })
    }

    fn logits(
        &self,
        words: &Tensor,
        sentences: &[(Span, std::ops::Range<usize>)],
        pass: &mut Pass,
    ) -> Result<Tensor> {
        let count = sentences.len();
        let means = KERNELS.pool(words, sentences.iter().map(|(_, words)| words.clone()), Pooling::Mean)?;
        let places =
            (0..count).map(|at| [at as f32 / count as f32, f32::from(at == 0), f32::from(at + 1 == count)]);
        let states = self.reader.forward(&beside(&[&means, &(table(places)? * 3.0)?])?, &[count])?;
        self.out.forward(&KERNELS.dropout(&states, DROPOUT, pass)?)
    }

    /// Our sentences may not be those that were labelled, so each takes the role that covers most of it.
    pub fn loss(
        &self,
        reading: &Reading<'_>,
        roles: &[(Span, Role)],
        pass: &mut Pass,
    ) -> Result<Option<Tensor>> {
        let sentences = sentences(reading);
        let known = sentences
            .iter()
            .enumerate()
            .filter_map(|(at, (span, _))| Some((at, roles[fullest(roles, *span)?].1 as u32)));
        let (rows, targets): (Vec<usize>, Vec<u32>) = known.unzip();
        let loss = || {
            KERNELS.cross_entropy(&look_up(&self.logits(&reading.words, &sentences, pass)?, rows)?, &targets)
        };
        (!targets.is_empty()).then(loss).transpose()
    }

    /// Gives the chances of the roles of any bytes of the abstract.
    pub fn classify(&self, reading: &Reading<'_>) -> Result<impl Fn(Span) -> Option<[f32; 5]> + use<>> {
        let sentences = sentences(reading);
        let rate = || chances(&self.logits(&reading.words, &sentences, &mut Pass::inference())?);
        let mut all = (!sentences.is_empty()).then(rate).transpose()?.unwrap_or_default();
        // In CSAbstruct, which teaches computer science, background often follows the authors' own work.
        let is_lasting = Discipline::of([reading.paper]) == Discipline::Biomedical;
        let mut has_begun = false;
        let is_own = |(span, _): &(Span, _)| {
            has_begun = (has_begun && is_lasting) || opens_own_work(span.text(reading.paper));
            has_begun
        };
        let own = Vec::from_iter(sentences.iter().map(is_own));
        for (chances, _) in all.iter_mut().zip(own).filter(|(_, is_own)| *is_own) {
            chances[Role::Background as usize] *= LATE_BACKGROUND;
            let total = chances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            chances.iter_mut().for_each(|chance| *chance /= total);
        }
        Ok(move |span| all[fullest(&sentences, span)?][..].try_into().ok())
    }
}
