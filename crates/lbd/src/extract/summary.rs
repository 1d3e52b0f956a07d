//! What many papers hold, counted.

use std::collections::{BTreeMap, BTreeSet};

use lbd_ie::extraction::{GENERIC, LIKELY};
use lbd_ie::name_key;

use super::{Extracted, FoundEntity};

/// Something, and how many papers hold it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counted {
    /// An entity's name, or those of a relation's head and tail.
    pub names: Vec<String>,
    /// The papers.
    pub papers: usize,
}

/// Counts by type and by merged names.
#[derive(Clone, Debug, Default)]
struct Counts(BTreeMap<String, foldhash::HashMap<Vec<String>, Counted>>);

/// The commonest entities and relations of the papers that it is [extended](Extend) with.
#[derive(Clone, Debug, Default)]
pub struct ExtractionSummary {
    /// How many papers each tagger, and each model for full text, has read.
    pub readers: BTreeMap<String, usize>,
    entities: Counts,
    relations: Counts,
}

impl Counts {
    /// Each counts once for its paper.
    fn add<'a>(&mut self, of_paper: impl Iterator<Item = (&'a String, Vec<&'a FoundEntity>)>) {
        let mut seen = BTreeSet::new();
        for (kind, entities) in
            of_paper.filter(|(_, entities)| entities.iter().all(|entity| entity.kind != GENERIC))
        {
            let names = Vec::from_iter(
                entities.iter().map(|entity| entity.concept.as_ref().unwrap_or(&entity.name).clone()),
            );
            let key = Vec::from_iter(names.iter().map(|name| name_key(name)));
            if seen.insert((kind, key.clone())) {
                self.0
                    .entry(kind.clone())
                    .or_default()
                    .entry(key)
                    .or_insert(Counted { names, papers: 0 })
                    .papers += 1;
            }
        }
    }

    fn top(&self, count: usize) -> Vec<(&str, Vec<&Counted>)> {
        let tops = self.0.iter().map(|(kind, all)| {
            let mut all = Vec::from_iter(all.values());
            all.sort_unstable_by_key(|counted| (std::cmp::Reverse(counted.papers), &counted.names));
            all.truncate(count);
            (kind.as_str(), all)
        });
        tops.collect()
    }
}

impl ExtractionSummary {
    /// The `count` commonest entities of each type.
    pub fn entities(&self, count: usize) -> Vec<(&str, Vec<&Counted>)> {
        self.entities.top(count)
    }

    /// The `count` commonest relations of each type, other than negated and doubtful ones.
    pub fn relations(&self, count: usize) -> Vec<(&str, Vec<&Counted>)> {
        self.relations.top(count)
    }
}

impl Extend<Extracted> for ExtractionSummary {
    fn extend<I: IntoIterator<Item = Extracted>>(&mut self, papers: I) {
        for Extracted { tagger, entities, relations, full_text, .. } in papers {
            [tagger]
                .into_iter()
                .chain(full_text.map(|whole| whole.model))
                .for_each(|name| *self.readers.entry(name).or_default() += 1);
            self.entities.add(entities.iter().map(|entity| (&entity.kind, vec![entity])));
            self.relations.add(
                relations.iter().filter(|relation| relation.confidence >= LIKELY && !relation.negated).map(
                    |relation| {
                        let mut ends = relation.entities.map(|at| &entities[at]);
                        if !relation.directed {
                            ends.sort_by_key(|entity| {
                                name_key(entity.concept.as_ref().unwrap_or(&entity.name))
                            });
                        }
                        (&relation.kind, ends.to_vec())
                    },
                ),
            );
        }
    }
}
