//! Training and loading the dual encoder.

use std::sync::Arc;

use foldhash::HashMap;
use lbd_embed::{DualParams, Pair, Pairs, SentenceEncoder};
use lbd_nn::{ModelFiles, Tuned};
use serde::{Deserialize, Serialize};

use super::DualEncoder;
use crate::Result;
use crate::ideas::bank::Bank;
use crate::ideas::{Instance, Library, Neighbours, Split};

/// More would tell the epochs apart no better.
const DEV_INSTANCES: usize = 3000;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Design {
    Dual { neighbours: Option<Neighbours>, in_context: usize, instances: usize },
}

impl DualEncoder {
    /// The shipped adapter, trained on the ACL Anthology before 2021.
    pub fn shipped() -> Tuned {
        let weights = include_bytes!("../../../models/ideas/weights.safetensors");
        Tuned::embedded(include_str!("../../../models/ideas/card.json"), &[weights])
            .expect("a test reads the shipped cards")
    }

    /// Whether `model` is one.
    pub fn fits(model: &Tuned) -> bool {
        model.design::<Design>("").is_ok()
    }

    /// `files` are those of the encoder that the model's card names.
    pub fn load(model: &Tuned, files: &ModelFiles<'_>) -> Result<Self> {
        let Design::Dual { neighbours, .. } = model.design("that ranks concepts")?;
        Ok(Self {
            name: model.card.name.clone(),
            embedder: Arc::new(SentenceEncoder::adapted(model, files)?),
            neighbours,
        })
    }

    /// Trains an adapter for the encoder in `files`. Any `neighbours` come from `library`.
    pub fn fit(
        params: &DualParams,
        files: &ModelFiles<'_>,
        library: &Library<'_>,
        split: &Split<'_>,
        neighbours: Option<Neighbours>,
    ) -> Result<Tuned> {
        let (papers, mut bank) = (split.papers(DEV_INSTANCES)?, Bank::default());
        let mut pairs = |part: &[&Instance]| {
            let queries = library
                .for_each("Finding neighbours", part, |it| Ok(library.brief_of(it).query(neighbours)?.0))?;
            let (mut answers, mut pairs) = (HashMap::<_, Vec<u32>>::default(), Vec::new());
            for (instance, query) in part.iter().zip(queries) {
                let [seed, answer] = [&instance.seed, &instance.concept].map(|name| bank.add(name));
                let in_context = instance.source.in_context.iter().map(|[name, _]| bank.add(name)).collect();
                answers.entry((&instance.source.work.id, seed, instance.direction)).or_default().push(answer);
                pairs.push(Pair { query, answer, seed, in_context, also_right: Vec::new() });
            }
            for (instance, pair) in part.iter().zip(&mut pairs) {
                pair.also_right
                    .clone_from(&answers[&(&instance.source.work.id, pair.seed, instance.direction)]);
            }
            Ok::<_, crate::Error>(pairs)
        };
        let (train, dev) = (pairs(&split.train)?, pairs(split.tuning(DEV_INSTANCES))?);
        let design = Design::Dual { neighbours, in_context: params.in_context, instances: train.len() };
        let pairs = Pairs { concepts: &bank.names, train: &train, dev: &dev };
        let mut tuned = params.fit(files, pairs, &design, library.progress)?;
        tuned.card.papers = papers;
        Ok(tuned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_card_is_whole() {
        let model =
            Tuned::open(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("models/ideas")).unwrap();
        assert!(DualEncoder::fits(&model) && model.id(0) == DualEncoder::shipped().id(0));
    }
}
