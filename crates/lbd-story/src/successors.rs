//! Where a story can go next.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Once this many neighbours are remembered, further rows are worked out each time.
const REMEMBERED: usize = 32 << 20;
/// A query within this distance is so much quicker than a whole row that it is worth not remembering.
const TIGHT: f32 = 0.75;

/// A document near another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its number.
    pub document: u32,
    /// Their [distance](crate::Documents::distance).
    pub distance: f32,
}

/// Finds the neighbours of a document. [`InvertedIndex`](crate::InvertedIndex) finds them all, and
/// [`Lattice`](crate::Lattice) some.
pub trait Successors: Sync {
    /// Other documents within `theta` of `from`, in the order of their numbers.
    fn near(&self, from: u32, theta: f32) -> Vec<Neighbour>;

    /// Whether each document is a neighbour of its neighbours. If so, a search runs from both ends.
    fn is_symmetric(&self) -> bool {
        false
    }
}

/// The rows of the similarity graph that have been asked for.
pub(crate) struct Rows<'a> {
    pub successors: &'a dyn Successors,
    theta: f32,
    rows: Vec<OnceLock<Box<[Neighbour]>>>,
    held: AtomicUsize,
}

impl<'a> Rows<'a> {
    pub fn new(successors: &'a dyn Successors, documents: usize, theta: f32) -> Self {
        Self { successors, theta, rows: vec![OnceLock::new(); documents], held: AtomicUsize::new(0) }
    }

    /// At least the neighbours within `radius`.
    pub fn within(&self, document: u32, radius: f32) -> Cow<'_, [Neighbour]> {
        match radius < TIGHT.min(self.theta) && self.rows[document as usize].get().is_none() {
            true => self.successors.near(document, radius).into(),
            false => self.of(document),
        }
    }

    pub fn joins(&self, one: u32, other: u32) -> bool {
        self.of(one).binary_search_by_key(&other, |found| found.document).is_ok()
    }

    pub fn of(&self, document: u32) -> Cow<'_, [Neighbour]> {
        let cell = &self.rows[document as usize];
        if let Some(row) = cell.get() {
            return Cow::Borrowed(row);
        }
        let row = self.successors.near(document, self.theta);
        match self.held.fetch_add(row.len(), Ordering::Relaxed) < REMEMBERED {
            true => Cow::Borrowed(cell.get_or_init(|| row.into())),
            false => Cow::Owned(row),
        }
    }
}
