//! Folding a second record of a paper into the first, field by field.

use std::mem::take;

use foldhash::{HashMap, HashSet};

use crate::paper::{keep_distinct, push_new};
use crate::{Paper, Scheme};

impl Paper {
    /// Takes what `other` knows and this record does not.
    ///
    /// Empty fields are filled, the longer abstract, author list and full text win, and lists are
    /// united. The id stays, and the other's becomes an alias.
    pub fn absorb(&mut self, mut other: Paper) {
        for scheme in Scheme::ALL {
            fill(self.id_in_mut(scheme), take(other.id_in_mut(scheme)));
        }
        if self.citation_key.is_empty() {
            self.citation_key = take(&mut other.citation_key);
        }
        self.absorb_references(&other);
        for name in [other.id, other.citation_key].into_iter().chain(other.aliases) {
            let is_known =
                name == self.id || name == self.citation_key || self.public_ids().any(|(_, id)| id == name);
            if !name.is_empty() && !is_known {
                push_new(&mut self.aliases, &name);
            }
        }
        fill(&mut self.title, other.title);
        fill(&mut self.venue, other.venue);
        fill(&mut self.volume, other.volume);
        fill(&mut self.issue, other.issue);
        fill(&mut self.pages, other.pages);
        self.year = self.year.or(other.year);
        self.retracted |= other.retracted;
        if (other.abstract_text.len(), other.abstract_parts.len())
            > (self.abstract_text.len(), self.abstract_parts.len())
        {
            (self.abstract_text, self.abstract_parts) = (other.abstract_text, other.abstract_parts);
        }
        if other.authors.len() > self.authors.len() {
            self.authors = other.authors;
        }
        let length =
            |sections: &[crate::Section]| sections.iter().map(|section| section.text.len()).sum::<usize>();
        if length(&other.sections) > length(&self.sections) {
            self.sections = other.sections;
        }
        if other.annotations.len() > self.annotations.len() {
            (self.annotations, self.relations) = (other.annotations, other.relations);
        }
        self.anchor_annotations();
        unite(&mut self.headings, other.headings);
        unite(&mut self.major_headings, other.major_headings);
        unite(&mut self.chemicals, other.chemicals);
        unite(&mut self.keywords, other.keywords);
        unite(&mut self.types, other.types);
        unite(&mut self.tags, other.tags);
        for (heading, qualifiers) in other.qualifiers {
            unite(self.qualifiers.entry(heading).or_default(), qualifiers);
        }
    }

    /// Gives way to a later record. What that record lacks, or could not hold, stays.
    pub(crate) fn revise(&mut self, revised: Paper) {
        let mut earlier = std::mem::replace(self, revised);
        earlier.aliases.push(std::mem::replace(&mut self.id, take(&mut earlier.id)));
        if !self.abstract_text.is_empty() {
            (earlier.abstract_text, earlier.abstract_parts) = Default::default();
        }
        if !self.authors.is_empty() {
            earlier.authors.clear();
        }
        if !self.headings.is_empty() {
            (earlier.headings, earlier.major_headings, earlier.qualifiers, earlier.chemicals) =
                Default::default();
        }
        self.absorb(earlier);
    }

    /// References that share any name are one reference. Where the other record names a reference in a way
    /// that this one does not use, nothing can tell whether it is new, so it is kept apart.
    fn absorb_references(&mut self, other: &Paper) {
        let mut listed_under: HashMap<String, String> = HashMap::default();
        for reference in self.references.iter().chain(&self.other_references) {
            listed_under
                .extend(self.reference_names(reference).map(|name| (name.to_lowercase(), reference.clone())));
        }
        let namings: HashSet<Naming> = self.references.iter().map(|name| Naming::of(name)).collect();
        for (index, reference) in other.references.iter().chain(&other.other_references).enumerate() {
            let names: Vec<&str> = other.reference_names(reference).collect();
            let known = names.iter().find_map(|name| listed_under.get(&name.to_lowercase()));
            let best = known.unwrap_or(reference);
            for name in
                names.iter().filter(|name| *name != best && !listed_under.contains_key(&name.to_lowercase()))
            {
                push_new(self.reference_aliases.entry(best.clone()).or_default(), name);
            }
            let is_comparable = namings.is_empty()
                || names
                    .iter()
                    .map(|name| Naming::of(name))
                    .any(|naming| naming != Naming::Words && namings.contains(&naming));
            match known {
                Some(_) => {}
                None if is_comparable && index < other.references.len() => {
                    self.references.push(reference.clone())
                }
                None => self.other_references.push(reference.clone()),
            }
        }
    }
}

/// How a reference is named.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Naming {
    Public(Scheme),
    /// A PMID, or a file's own id.
    Bare,
    Words,
}

impl Naming {
    fn of(name: &str) -> Self {
        match Scheme::recognize(name) {
            Some((scheme, _)) => Self::Public(scheme),
            None if name.contains(' ') => Self::Words,
            None => Self::Bare,
        }
    }
}

fn fill(field: &mut String, other: String) {
    if field.is_empty() {
        *field = other;
    }
}

fn unite(list: &mut Vec<String>, other: Vec<String>) {
    list.extend(other);
    keep_distinct(list);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_poorer_record_takes_nothing_away() {
        let rich =
            Paper { abstract_text: "The whole abstract.".into(), year: Some(1990), ..Paper::titled("Tides") };
        let mut merged = rich.clone();
        merged.absorb(Paper { abstract_text: "The whole…".into(), ..Paper::titled("TIDES") });
        assert_eq!(merged, rich);
    }

    #[test]
    fn a_reference_known_by_two_ids_counts_once() {
        let [mut first, mut second] = [(); 2].map(|()| Paper::titled("Tides"));
        first.add_reference(["10.5555/A".into()]);
        second.add_reference(["17".into(), "10.5555/a".into()]);
        second.add_reference(["10.5555/b".into()]);
        second.add_reference(["Ray A, Tides, 1990".into()]);
        first.absorb(second);
        assert_eq!(first.references, ["10.5555/A", "10.5555/b"]);
        assert_eq!(first.other_references, ["Ray A, Tides, 1990"]);
        assert_eq!(first.reference_aliases["10.5555/A"], ["17"]);
    }
}
