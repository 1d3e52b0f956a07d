//! What each paper cites, what cites it, and its PageRank.

use lbd_core::{Array, Ragged};

const DAMPING: f64 = 0.85;
/// Of the sum of all changes in one round.
const TOLERANCE: f64 = 1e-9;

/// The citations of some papers, which are numbered from 0. Higher numbers are works outside them.
///
/// A method panics if it is given a paper that is not there.
///
/// ```
/// let bibliography = lbd_kg::Bibliography::new(vec![vec![2, 70], vec![2], vec![]]);
/// assert_eq!(bibliography.citers(2), [0, 1]);
/// assert!(bibliography.page_rank(2) > bibliography.page_rank(0));
/// ```
#[derive(Clone, Debug)]
pub struct Bibliography {
    references: Ragged<u32>,
    citers: Ragged<u32>,
    ranks: Array<f32>,
}
lbd_core::stored!(Bibliography { references, citers, ranks });

impl Bibliography {
    /// From the works that each paper cites. Repeats, and a paper's own number, are ignored.
    pub fn new(mut references: Vec<Vec<u32>>) -> Self {
        let mut citers = vec![Vec::new(); references.len()];
        for (works, paper) in references.iter_mut().zip(0..) {
            works.retain(|&work| work != paper);
            works.sort_unstable();
            works.dedup();
            works
                .iter()
                .for_each(|&work| citers.get_mut(work as usize).into_iter().for_each(|own| own.push(paper)));
        }
        let citers = citers.into_iter().collect();
        Self { references: references.into_iter().collect(), ranks: page_ranks(&citers), citers }
    }

    /// The works that a paper cites, ascending.
    pub fn references(&self, paper: u32) -> &[u32] {
        self.references.get(paper as usize)
    }

    /// The papers that cite it, ascending.
    pub fn citers(&self, paper: u32) -> &[u32] {
        self.citers.get(paper as usize)
    }

    /// Its PageRank (Page et al. 1999) among the papers, with a damping of 0.85. The ranks sum to 1, and a paper that cites
    /// none of the others shares its own among all.
    pub fn page_rank(&self, paper: u32) -> f32 {
        self.ranks[paper as usize]
    }
}

/// By the power method, each round of which is one pass over the citations.
fn page_ranks(citers: &Ragged<u32>) -> Array<f32> {
    let (count, mut cited) = (citers.len() as f64, vec![0.0; citers.len()]);
    citers.iter().flatten().for_each(|&citer| cited[citer as usize] += 1.0);
    let (mut ranks, mut change) = (vec![count.recip(); citers.len()], 1.0);
    while change > TOLERANCE {
        let shares = Vec::from_iter(ranks.iter().zip(&cited).map(|(rank, cited)| rank / cited));
        let dangling: f64 =
            ranks.iter().zip(&cited).filter(|(_, cited)| **cited == 0.0).map(|(rank, _)| rank).sum();
        let base = (1.0 - DAMPING + DAMPING * dangling) / count;
        change = 0.0;
        for (rank, citers) in ranks.iter_mut().zip(citers.iter()) {
            let new = base + DAMPING * citers.iter().map(|&citer| shares[citer as usize]).sum::<f64>();
            change += (new - std::mem::replace(rank, new)).abs();
        }
    }
    ranks.into_iter().map(|rank| rank as f32).collect()
}
