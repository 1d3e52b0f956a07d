//! Whether a paper reports a result for four entities together.

use std::collections::BTreeSet;

use lbd_nn::candle::Tensor;
use lbd_nn::{Pass, Pooling, Result, Weights};

use super::Reading;
use super::feed_forward::{FeedForward, Graph};
use crate::extraction::{Extraction, Outcome, RESULT_KINDS};
use crate::neural::layers::{KERNELS, MENTION, beside, chances_of_yes, look_up, pool, scaled, table};
use crate::neural::layout::Phrase;

/// So many of the most salient entities of each type are tried together.
const TRIED: usize = 4;
/// An entity that is less salient is not tried, since no citances would make it a key one.
const LEAST_SALIENCE: f32 = 0.03;
/// With more sections than this, neighbours are read as one.
const MOST_SECTIONS: usize = 40;
pub(super) const PAIRS: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

pub(super) struct Results(FeedForward);

/// Every way to take one from each of `slots`.
pub(super) fn combinations(slots: &[Vec<usize>; 4]) -> Vec<[usize; 4]> {
    let pick = |mut number: usize| {
        slots.each_ref().map(|slot| {
            slot[{
                let rest = number / slot.len();
                std::mem::replace(&mut number, rest)
            } % slot.len()]
        })
    };
    (0..slots.iter().map(Vec::len).product()).map(pick).collect()
}

/// The combinations of the entities that take part in `results`, and have a mention.
pub(super) fn gold_combinations(results: &[[usize; 4]], entities: &[Vec<usize>]) -> Vec<[usize; 4]> {
    combinations(&std::array::from_fn(|slot| {
        let named = results.iter().map(|result| result[slot]).filter(|&entity| !entities[entity].is_empty());
        BTreeSet::from_iter(named).into_iter().collect()
    }))
}

impl Results {
    pub fn new(weights: &Weights, graph: Graph) -> Result<Self> {
        Ok(Self(FeedForward::new(weights, "results", [4 * MENTION + PAIRS.len(), 2], graph)?))
    }

    /// In each section, an entity is the maximum of its mentions there. The first layer reads the four together, with how
    /// many sentences each two share, and the second reads the mean over the sections.
    pub fn logits(
        &self,
        reading: &Reading<'_>,
        phrases: &[Phrase],
        mentions: &Tensor,
        entities: &[Vec<usize>],
        asked: &[[usize; 4]],
        pass: &mut Pass,
    ) -> Result<Tensor> {
        let used = Vec::from_iter(BTreeSet::from_iter(asked.as_flattened().iter().copied()));
        let field = |mention: usize| reading.document.layout.field_of(phrases[mention].sentence);
        let fields = Vec::from_iter(BTreeSet::from_iter((0..phrases.len()).map(field)));
        let sections = fields.len().min(MOST_SECTIONS);
        let mut groups = vec![Vec::new(); used.len() * sections];
        for (number, &entity) in used.iter().enumerate() {
            for &mention in &entities[entity] {
                let section =
                    fields.partition_point(|&other| other < field(mention)) * sections / fields.len();
                groups[number * sections + section].push(mention);
            }
        }
        let row = |entity: usize, section: usize| {
            used.partition_point(|&other| other < entity) * sections + section
        };
        let rows = Vec::from_iter(
            asked.iter().flat_map(|four| (0..sections).map(|section| four.map(|it| row(it, section)))),
        );
        let sentences = Vec::from_iter(
            groups.iter().map(|own| BTreeSet::from_iter(own.iter().map(|&at| phrases[at].sentence))),
        );
        let shared = |four: &[usize; 4]| {
            PAIRS.map(|[a, b]| 4.0 * scaled(sentences[four[a]].intersection(&sentences[four[b]]).count()))
        };
        let together = look_up(&pool(mentions, &groups, Pooling::Max)?, rows.as_flattened().iter().copied())?;
        let inputs = beside(&[&together.reshape((rows.len(), ()))?, &table(rows.iter().map(shared))?])?;
        let each = self.0.first(&inputs, reading.graph.as_ref(), pass)?;
        let means = KERNELS.pool(
            &each,
            (0..asked.len()).map(|at| at * sections..(at + 1) * sections),
            Pooling::Mean,
        )?;
        self.0.second(&means, reading.graph.as_ref())
    }

    pub fn chances(
        &self,
        reading: &Reading<'_>,
        phrases: &[Phrase],
        mentions: &Tensor,
        entities: &[Vec<usize>],
        asked: &[[usize; 4]],
    ) -> Result<Vec<f32>> {
        let rate = |asked| {
            chances_of_yes(&self.logits(
                reading,
                phrases,
                mentions,
                entities,
                asked,
                &mut Pass::inference(),
            )?)
        };
        Ok(asked.chunks(64).map(rate).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The outcomes among the more salient entities of `found`. Those with a chance of `least` or more are likely.
    pub fn find(
        &self,
        reading: &Reading<'_>,
        phrases: &[Phrase],
        mentions: &Tensor,
        found: &Extraction,
        least: f32,
    ) -> Result<Vec<Outcome>> {
        let ranked = found.by_salience();
        let asked = combinations(&RESULT_KINDS.map(|kind| {
            let fits = |&at: &usize| {
                found.entities[at].kind == kind && found.entities[at].salience >= LEAST_SALIENCE
            };
            ranked.iter().copied().filter(fits).take(TRIED).collect()
        }));
        let entities = Vec::from_iter(found.entities.iter().map(|entity| entity.mentions.clone()));
        let rated = asked.iter().zip(self.chances(reading, phrases, mentions, &entities, &asked)?);
        Ok(rated
            .map(|(&entities, confidence)| Outcome { entities, confidence, is_likely: confidence >= least })
            .collect())
    }
}
