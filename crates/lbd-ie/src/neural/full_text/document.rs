//! A whole paper after the frozen encoder. It is made once, and kept through all the epochs.

use foldhash::HashMap;
use lbd_corpus::text::{lemma, terms};
use lbd_corpus::{Paper, Section};
use lbd_nn::Result;
use lbd_nn::candle::{Device, Tensor};

use super::Signals;
use crate::extraction::Citance;
use crate::neural::encoder::Encoder;
use crate::neural::layout::Layout;

pub(super) struct Document<'a> {
    pub paper: &'a Paper,
    pub layout: Layout,
    /// Of each word, and then of each word of the citances, as the upper halves of floats.
    states: Vec<u16>,
    width: usize,
    /// Of each lemma that a citance has.
    tf_idf: HashMap<String, f32>,
}

/// A lemma's tf-idf in each citance, averaged over them. Its idf is among the citances and the paper's own sentences.
fn tf_idf(paper: &Paper, layout: &Layout, citances: &[Citance]) -> HashMap<String, f32> {
    let own = layout.sentences.iter().map(|words| layout.span(words).text(paper));
    let (mut shares, mut texts) = (HashMap::<String, f32>::default(), HashMap::<String, f32>::default());
    for (at, text) in citances.iter().map(|citance| citance.text.as_str()).chain(own).enumerate() {
        let mut lemmas = Vec::from_iter(terms(text).map(|term| lemma(term.text)));
        lemmas.sort_unstable();
        for same in lemmas.chunk_by(|one, next| one == next) {
            *texts.entry(same[0].clone()).or_default() += 1.0;
            if at < citances.len() {
                *shares.entry(same[0].clone()).or_default() +=
                    same.len() as f32 / (lemmas.len() * citances.len()) as f32;
            }
        }
    }
    let all = (citances.len() + layout.sentences.len() + 1) as f32;
    shares.iter_mut().for_each(|(lemma, share)| *share *= (all / texts[lemma]).ln());
    shares
}

impl<'a> Document<'a> {
    /// `None` for a paper with no words.
    pub fn new(
        paper: &'a Paper,
        citances: &[Citance],
        encoder: &Encoder,
        signals: Signals,
    ) -> Result<Option<Self>> {
        let (layout, citances) = (Layout::of_whole(paper), &citances[..citances.len().min(Citance::MOST)]);
        if layout.words.is_empty() {
            return Ok(None);
        }
        let section = |citance: &Citance| Section { text: citance.text.clone(), ..Section::default() };
        let citing = Paper {
            sections: citances.iter().filter(|_| signals.citances).map(section).collect(),
            ..Paper::default()
        };
        let mut states = Vec::new();
        for (paper, layout) in [(paper, &layout), (&citing, &Layout::of_whole(&citing))] {
            if !layout.words.is_empty() {
                let values = encoder.read(&encoder.split(paper, layout)?)?.flatten_all()?.to_vec1::<f32>()?;
                states.extend(values.iter().map(|value| (value.to_bits().wrapping_add(0x8000) >> 16) as u16));
            }
        }
        let tf_idf = if signals.tf_idf { tf_idf(paper, &layout, citances) } else { HashMap::default() };
        Ok(Some(Self { paper, layout, states, width: encoder.width(), tf_idf }))
    }

    pub fn states(&self) -> Result<Tensor> {
        let values = Vec::from_iter(self.states.iter().map(|&half| f32::from_bits(u32::from(half) << 16)));
        Ok(Tensor::from_vec(values, (self.states.len() / self.width, self.width), &Device::Cpu)?)
    }

    /// The mean over the terms of `text`.
    pub fn tf_idf(&self, text: &str) -> f32 {
        let values = Vec::from_iter(
            terms(text).map(|term| self.tf_idf.get(&lemma(term.text)).copied().unwrap_or(0.0)),
        );
        values.iter().sum::<f32>() / values.len().max(1) as f32
    }
}
