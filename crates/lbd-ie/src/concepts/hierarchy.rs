//! Which entries of the vocabularies are broader than which.

use foldhash::HashMap;

use super::key;
use super::registry::Registry;
use crate::Entry;

/// UMLS merges many hierarchies into one tangle, in which a concept's far ancestors mean nothing.
const MAX_ANCESTORS: usize = 200;

#[derive(Default)]
pub(super) struct Hierarchy<'a> {
    entries: HashMap<u32, Vec<&'a Entry>>,
    /// Concepts by their ids and tree numbers.
    codes: HashMap<&'a str, u32>,
}

impl<'a> Hierarchy<'a> {
    pub fn add(&mut self, concept: u32, entry: &'a Entry) {
        self.entries.entry(concept).or_default().push(entry);
        self.codes.extend(entry.tree_numbers.iter().chain([&entry.id]).map(|code| (code.as_str(), concept)));
    }

    /// Everything broader than `concept`, the nearest first.
    pub fn ancestors(&self, concept: u32, registry: &Registry) -> Vec<u32> {
        let mut found = vec![concept];
        let mut to_visit = std::collections::VecDeque::from([concept]);
        while let Some(next) = to_visit.pop_front() {
            for entry in self.entries.get(&next).into_iter().flatten() {
                // A tree number names all its ancestors. Their other trees are not followed, as in PubMed.
                let prefixes = entry
                    .tree_numbers
                    .iter()
                    .flat_map(|number| number.rmatch_indices('.').map(|(end, _)| &number[..end]));
                let by_tree = prefixes.filter_map(|prefix| Some((*self.codes.get(prefix)?, false)));
                let named = |parent: &String| {
                    self.codes.get(parent.as_str()).copied().or_else(|| registry.find(&key::of_name(parent)))
                };
                for (ancestor, goes_on) in
                    entry.parents.iter().filter_map(|parent| Some((named(parent)?, true))).chain(by_tree)
                {
                    if found.len() <= MAX_ANCESTORS && !found.contains(&ancestor) {
                        found.push(ancestor);
                        to_visit.extend(goes_on.then_some(ancestor));
                    }
                }
            }
        }
        found.split_off(1)
    }
}
