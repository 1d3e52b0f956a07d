//! The measures of CitationIE, beside baselines.

use std::collections::BTreeSet;

use lbd_core::Progress;
use lbd_eval::{Average, Confusion};
use lbd_nn::Pass;
use rayon::prelude::*;

use super::results::PAIRS;
use super::train::Example;
use super::{Analysis, FullText, Thresholds};
use crate::Result;
use crate::extraction::{Extraction, RESULT_KINDS};
use crate::labelled::Labelled;
use crate::neural::Measures;
use crate::neural::measures::{compare, compare_entities, compare_mentions, matching_entity};
use crate::neural::training::require;

const COMMON: &str = "names used 5 times or more";
const COMMON_MENTIONS: usize = 5;

/// What the model says of one paper.
pub(super) struct Answer<'a> {
    example: &'a Example<'a>,
    /// From the raw text.
    found: Extraction,
    /// From the labelled mentions.
    analysis: Analysis,
    /// Of each combination of the labelled entities.
    chances: Vec<f32>,
}

pub(super) fn score(answers: &[Answer<'_>], thresholds: Thresholds) -> Measures {
    let measure = |answer: &Answer<'_>| {
        let mut measures = Measures::default();
        answer.score_mentions(thresholds, &mut measures);
        answer.score_results(thresholds.result, &mut measures);
        answer.score_whole(&mut measures);
        measures
    };
    answers.par_iter().map(measure).collect::<Vec<_>>().into_iter().collect()
}

fn whole(results: &[[usize; 4]]) -> BTreeSet<Vec<usize>> {
    results.iter().map(Vec::from).collect()
}

/// Each two entities of each result.
fn flattened(results: &[[usize; 4]]) -> BTreeSet<Vec<usize>> {
    results.iter().flat_map(|four| PAIRS.map(|pair| pair.map(|slot| four[slot]).to_vec())).collect()
}

impl Answer<'_> {
    pub const SALIENT_MENTIONS: &'static str = "salient mentions";
    pub const SALIENT_ENTITIES: &'static str = "salient entities";
    pub const RESULTS: &'static str = "4-ary, corpus level";

    fn score_mentions(&self, thresholds: Thresholds, measures: &mut Measures) {
        let (Example { labelled, document, phrases, entities, is_salient, names, .. }, analysis) =
            (self.example, &self.analysis);
        let by_kind =
            RESULT_KINDS.map(|kind| compare_mentions(&self.found.mentions, labelled, |other| other == kind));
        measures.add("mentions", None, Average::Corpus, by_kind.to_vec());
        for (baseline, found) in [(None, &analysis.entities), (Some("the same name"), &names.groups())] {
            measures.count("coreference", baseline, compare_entities(found, entities, false));
        }
        let common = Vec::from_iter(names.groups().into_iter().filter(|own| own.len() >= COMMON_MENTIONS));
        let salient =
            Vec::from_iter((0..phrases.len()).filter(|&at| analysis.saliences[at] >= thresholds.mention));
        for (baseline, found) in [(None, salient), (Some(COMMON), common.concat())] {
            measures.count(
                Self::SALIENT_MENTIONS,
                baseline,
                compare(found, (0..phrases.len()).filter(|&at| is_salient[at])),
            );
        }
        let key = Vec::from_iter(
            analysis.entities.iter().filter(|own| analysis.salience_of(own) >= thresholds.entity).cloned(),
        );
        for (baseline, found) in [(None, key), (Some(COMMON), common)] {
            let spans = |own: &Vec<usize>| {
                Vec::from_iter(own.iter().map(|&at| document.layout.span(&phrases[at].words)))
            };
            let matched = found.iter().filter_map(|own| matching_entity(labelled, &spans(own)));
            let counts = compare(matched, (0..entities.len()).filter(|&at| !entities[at].is_empty()));
            measures.count(Self::SALIENT_ENTITIES, baseline, Confusion { predicted: found.len(), ..counts });
        }
    }

    /// Over the combinations of the labelled entities. At the corpus level, yes and no are each a class.
    fn score_results(&self, threshold: f32, measures: &mut Measures) {
        let all = &self.example.combinations;
        let chosen = |is_chosen: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..all.len()).filter(|&at| is_chosen(at)).map(|at| all[at].0))
        };
        let answers = [
            (None, chosen(&|at| self.chances[at] >= threshold)),
            (Some("yes to all"), chosen(&|_| true)),
            (Some("no to all"), Vec::new()),
        ];
        let levels = [
            (whole as fn(&_) -> _, Self::RESULTS, "4-ary, document level"),
            (flattened, "binary, corpus level", "binary, document level"),
        ];
        for (view, of_corpus, of_documents) in levels {
            let (asked, gold) = (view(&chosen(&|_| true)), view(&chosen(&|at| all[at].1)));
            for (baseline, found) in answers.iter().map(|(baseline, found)| (*baseline, view(found))) {
                let no = compare(asked.difference(&found), asked.difference(&gold));
                measures.add(of_corpus, baseline, Average::Corpus, vec![compare(&found, &gold), no]);
            }
            for (baseline, found) in &answers[..2] {
                measures.add(of_documents, *baseline, Average::Documents, vec![compare(&view(found), &gold)]);
            }
        }
    }

    /// From the raw text to the results, at the document level.
    fn score_whole(&self, measures: &mut Measures) {
        let (Example { labelled, entities, .. }, found) = (self.example, &self.found);
        let number = |entity: usize| {
            let spans =
                Vec::from_iter(found.entities[entity].mentions.iter().map(|&at| found.mentions[at].span));
            matching_entity(labelled, &spans).unwrap_or(entities.len() + entity)
        };
        let results = Vec::from_iter(found.results().into_iter().map(|(entities, _)| entities.map(number)));
        for (view, name) in [(whole as fn(&_) -> _, "4-ary, end to end"), (flattened, "binary, end to end")] {
            let mut gold = view(labelled.results.as_deref().unwrap_or_default());
            gold.retain(|own| own.iter().all(|&entity| !entities[entity].is_empty()));
            measures.add(name, None, Average::Documents, vec![compare(view(&results), gold)]);
        }
    }
}

impl FullText {
    /// Its scores on the papers of `set` that have labelled results. As in the paper, coreference and salience are given the
    /// labelled mentions, and relations the labelled entities, except end to end.
    pub fn evaluate(&self, set: &[Labelled], progress: &dyn Progress) -> Result<Measures> {
        require(set, "for testing", "labelled results, as SciREX does", |labelled| {
            labelled.results.is_some()
        })?;
        let thresholds = self.design.thresholds;
        Ok(score(&self.answers(&self.examples(set, progress)?, thresholds)?, thresholds))
    }

    pub(super) fn answers<'a>(
        &self,
        examples: &'a [Example<'a>],
        thresholds: Thresholds,
    ) -> lbd_nn::Result<Vec<Answer<'a>>> {
        let answer = |example: &'a Example<'a>| {
            let reading = self.read(&example.document, &mut Pass::inference())?;
            let analysis = self.analyse(&reading, &example.phrases)?;
            let asked = Vec::from_iter(example.combinations.iter().map(|(four, _)| *four));
            let chances = self.results.chances(
                &reading,
                &example.phrases,
                &analysis.vectors,
                &example.entities,
                &asked,
            )?;
            Ok(Answer { example, found: self.find(&reading, thresholds)?, analysis, chances })
        };
        examples.par_iter().with_max_len(1).map(answer).collect()
    }
}
