//! Controlled vocabularies: names, synonyms, types and a hierarchy.

#[cfg(feature = "formats")]
mod files;
#[cfg(feature = "formats")]
mod mesh;
#[cfg(feature = "formats")]
mod obo;
#[cfg(feature = "formats")]
mod table;
#[cfg(feature = "formats")]
mod umls;

use std::io;

use lbd_core::{Format, SectionReader, SectionWriter, Stored};
use serde::{Deserialize, Serialize};

use crate::kind::{self, Kind, Kinds};

/// How many entries are stored as one value.
const ENTRIES_PER_VALUE: usize = 4096;

/// A controlled vocabulary, such as MeSH.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// Its concepts.
    pub entries: Vec<Entry>,
}

/// One concept of a [`Vocabulary`]. It is stored field by field, so a change needs a new format version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Its id, which may be empty.
    pub id: String,
    /// Its preferred name.
    pub name: String,
    /// Its other names.
    pub synonyms: Vec<String>,
    /// The ids or names of its broader concepts, in any vocabulary.
    pub parents: Vec<String>,
    /// Its places in MeSH's trees, which imply further parents.
    pub tree_numbers: Vec<String>,
    /// UMLS semantic types such as `T047`, or the names of [`Kind`]s.
    pub types: Vec<String>,
}

impl Vocabulary {
    /// The format in which a corpus stores a vocabulary.
    pub const FORMAT: Format = Format::new(b"vocab   ", 1);
}

impl Stored for Vocabulary {
    fn write(&self, out: &mut SectionWriter<'_>) -> io::Result<()> {
        let mut chunks = self.entries.chunks(ENTRIES_PER_VALUE);
        out.value(&chunks.len())?;
        chunks.try_for_each(|chunk| out.value(&chunk))
    }

    fn read(input: &mut SectionReader<'_>) -> lbd_core::Result<Self> {
        let mut entries = Vec::new();
        for _ in 0..input.value::<usize>()? {
            entries.extend(input.value::<Vec<Entry>>()?);
        }
        Ok(Self { entries })
    }
}

impl Entry {
    /// Its kinds, by its types or else by its trees.
    pub(crate) fn kinds(&self) -> Kinds {
        // UMLS has one type for amino acids, peptides and proteins; MeSH's trees tell them apart.
        let is_amino_acid = self.tree_numbers.iter().any(|number| number.starts_with("D12.125"));
        let of_type = |name: &String| match name.as_str() {
            "T116" if is_amino_acid => Some(Kind::Chemical),
            name => kind::of_semantic_type(name).or_else(|| name.parse().ok()),
        };
        let trees = self.tree_numbers.iter().filter(|_| !self.has_semantic_types());
        Kinds::default()
            .with(self.types.iter().filter_map(of_type))
            .with(trees.filter_map(|number| kind::of_tree_number(number)))
    }

    /// Whether the vocabulary files it only under people, places, study designs, ideas and the like.
    pub(crate) fn is_generic(&self) -> bool {
        let has_no_tree_kind = self.tree_numbers.iter().all(|number| kind::of_tree_number(number).is_none());
        (self.has_semantic_types() && self.kinds().is_empty())
            || (!self.tree_numbers.is_empty() && has_no_tree_kind)
    }

    fn has_semantic_types(&self) -> bool {
        self.types.iter().any(|name| {
            name.len() == 4 && name.strip_prefix('T').is_some_and(|digits| digits.parse::<u16>().is_ok())
        })
    }
}
