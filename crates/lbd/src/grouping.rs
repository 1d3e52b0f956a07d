//! Folding near-duplicates into one line of a ranking.

use std::sync::OnceLock;

use lbd_core::ConceptId;
use lbd_ie::Wording;

use crate::indexes::Links;

/// The least Jaccard index of their papers at which a concept and its parent are one finding.
const KIN_LIKENESS: f32 = 0.5;
/// The same for names that share a word.
const NAMESAKE_LIKENESS: f32 = 0.65;
/// Once a ranking is full, this many more items are still offered to its groups.
const STRAGGLERS: usize = 10;

/// The concepts, with each one's wording worked out at most once.
pub(crate) struct Names<'a> {
    pub links: &'a Links,
    wordings: Vec<OnceLock<Box<Wording>>>,
}

/// An item, and those ranked below it that say the same.
pub(crate) struct Group<T> {
    pub leader: T,
    pub variants: Vec<ConceptId>,
}

impl<'a> Names<'a> {
    pub fn new(links: &'a Links) -> Self {
        Self { links, wordings: links.concepts.ids().map(|_| OnceLock::new()).collect() }
    }

    pub fn wording(&self, concept: ConceptId) -> &Wording {
        self.wordings[concept.index()]
            .get_or_init(|| Box::new(Wording::of(self.links.concepts.name(concept))))
    }

    pub fn of(&self, concepts: &[ConceptId]) -> Vec<String> {
        concepts.iter().map(|&concept| self.links.concepts.name(concept).to_owned()).collect()
    }

    /// The first `limit` groups of `ranked`. An item with no concept stands alone.
    pub fn group<T>(
        &self,
        ranked: impl IntoIterator<Item = T>,
        concept_of: impl Fn(&T) -> Option<ConceptId>,
        limit: usize,
    ) -> Vec<Group<T>> {
        let (mut groups, mut stragglers) = (Vec::<Group<T>>::new(), 0);
        for item in ranked {
            let concept = concept_of(&item);
            let is_like = |group: &&mut Group<T>| {
                concept_of(&group.leader)
                    .zip(concept)
                    .is_some_and(|(leader, concept)| self.are_alike(leader, concept))
            };
            let is_full = groups.len() >= limit;
            match groups.iter_mut().find(is_like) {
                Some(group) => group.variants.extend(concept),
                None if !is_full => groups.push(Group { leader: item, variants: Vec::new() }),
                None if stragglers < STRAGGLERS => stragglers += 1,
                None => break,
            }
        }
        groups
    }

    fn are_alike(&self, one: ConceptId, other: ConceptId) -> bool {
        let Links { concepts, graph } = self.links;
        let (wording, other_wording) = (self.wording(one), self.wording(other));
        let is_kin = concepts.broader(one).contains(&other) || concepts.broader(other).contains(&one);
        let least = match () {
            () if wording.equals(other_wording) => return true,
            () if is_kin => KIN_LIKENESS,
            () if wording.touches(other_wording) => NAMESAKE_LIKENESS,
            () => return false,
        };
        let (count, other_count) = (graph.count(one) as f32, graph.count(other) as f32);
        count.min(other_count) >= least * count.max(other_count) && graph.likeness(one, other) >= least
    }
}
