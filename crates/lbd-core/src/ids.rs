//! The plain data by which the crates speak of concepts and papers.

use bytemuck::{Pod, Zeroable};

/// A concept's position in one concept table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ConceptId(pub u32);

impl ConceptId {
    /// The id as an index.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where in a paper something occurs: in the title, among the headings, and in which sentences.
///
/// Sentences share 29 bits, so in a longer text two places can seem to meet when they do not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Places(u32);

impl Places {
    /// The title.
    pub const TITLE: Self = Self(1);
    /// The headings, chemicals or keywords.
    pub const HEADING: Self = Self(1 << 31);
    /// Not a place, but a mark that it occurs only within longer names, as "liver" does in "cod liver oil".
    pub const WITHIN_NAMES: Self = Self(1 << 30);

    /// A sentence after the title, counted from 0.
    pub fn sentence(index: usize) -> Self {
        Self(2 << (index % 29))
    }

    /// Whether the two are together in the title or in a sentence.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 & !(Self::HEADING.0 | Self::WITHIN_NAMES.0) != 0
    }

    /// Whether every place of `other` is among these.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it is anywhere in the text, and not only among the headings.
    #[inline]
    pub fn is_in_text(self) -> bool {
        self.meets(self)
    }

    /// Whether the paper dwells on it: it is in the title, or in more than one place.
    #[inline]
    pub fn is_prominent(self) -> bool {
        self.contains(Self::TITLE) || (self.0 & !Self::WITHIN_NAMES.0).count_ones() > 1
    }
}

impl std::ops::BitOr for Places {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A concept that a paper holds, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Occurrence {
    /// The concept.
    pub concept: ConceptId,
    /// Where the paper holds it.
    pub places: Places,
}
