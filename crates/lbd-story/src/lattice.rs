//! Approximate neighbours, from the concept lattice.

use foldhash::HashSet;
use lbd_core::Ragged;

use crate::charm::closed_sets;
use crate::{Documents, Neighbour, Successors};

/// How many documents are measured, at the most, to find one document's neighbours.
const CANDIDATES: usize = 200;

/// The settings of a [`Lattice`]. Whole abstracts have millions of closed sets, so these bound them.
#[derive(Clone, Copy, Debug)]
pub struct LatticeParams {
    /// How many of each document's heaviest terms are mined, which caps the size of a closed set. A document can be in
    /// two to this power of them.
    pub terms: usize,
    /// The fewest documents in a closed set.
    pub support: usize,
}

impl Default for LatticeParams {
    fn default() -> Self {
        Self { terms: 12, support: 2 }
    }
}

impl LatticeParams {
    /// Mines the lattice of `documents`. Terms that only one document holds are passed over.
    pub fn mine(&self, documents: Documents) -> Lattice {
        let heaviest = |document| {
            let mut vector = documents.shareable(document).to_vec();
            vector.sort_by(|one, other| other.weight.total_cmp(&one.weight));
            Vec::from_iter(vector.iter().take(self.terms).map(|found| found.term))
        };
        let sets = closed_sets(&Vec::from_iter((0..documents.len() as u32).map(heaviest)), self.support);
        let mut memberships = vec![Vec::new(); documents.len()];
        for (set, number) in sets.iter().zip(0..) {
            set.documents.iter().for_each(|&document| memberships[document as usize].push(number));
        }
        Lattice {
            documents,
            terms: sets.iter().map(|set| set.terms.iter().copied()).collect(),
            members: sets.into_iter().map(|set| set.documents).collect(),
            memberships: memberships.into_iter().collect(),
        }
    }
}

/// The closed sets of terms with their documents, numbered from the longest. A document's neighbours are sought
/// in its longest sets first, as in the paper.
///
/// CHARM-L links each set to its parents while it mines. Here [`parents`](Self::parents) works the same links out
/// from one document's sets, so none is stored.
#[derive(Clone, Debug)]
pub struct Lattice {
    documents: Documents,
    terms: Ragged<u32>,
    members: Ragged<u32>,
    /// The sets that hold each document.
    memberships: Ragged<u32>,
}
lbd_core::stored!(Lattice { documents, terms, members, memberships });

impl Lattice {
    /// The terms and the documents of each set, both sorted.
    pub fn sets(&self) -> impl ExactSizeIterator<Item = (&[u32], &[u32])> {
        self.terms.iter().zip(self.members.iter())
    }

    /// The sets just above `set`: those with some of its terms, and with no set in between.
    pub fn parents(&self, set: u32) -> Vec<u32> {
        let is_within = |inner: u32, outer: u32| {
            self.terms.get(inner as usize).iter().all(|term| self.terms.get(outer as usize).contains(term))
        };
        let mut parents = Vec::new();
        for &other in self.memberships.get(self.members.get(set as usize)[0] as usize) {
            if other != set
                && is_within(other, set)
                && !parents.iter().any(|&parent| is_within(other, parent))
            {
                parents.push(other);
            }
        }
        parents
    }
}

impl Successors for Lattice {
    fn near(&self, from: u32, theta: f32) -> Vec<Neighbour> {
        let mut seen = HashSet::from_iter([from]);
        let fellows =
            self.memberships.get(from as usize).iter().flat_map(|&set| self.members.get(set as usize));
        let mut candidates =
            Vec::from_iter(fellows.copied().filter(|&other| seen.insert(other)).take(CANDIDATES));
        candidates.sort_unstable();
        self.documents.within(from, theta, candidates)
    }
}
