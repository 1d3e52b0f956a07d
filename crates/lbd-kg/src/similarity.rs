//! How alike papers are, by what they cite, what cites them and what they say.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::Bibliography;

/// What joins two papers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tie {
    /// Their positions among the papers that were compared, the earlier first.
    pub ends: [u32; 2],
    /// How many works both cite.
    pub coupling: u32,
    /// How many papers cite both.
    pub co_citations: u32,
    /// Whether either cites the other.
    pub is_citation: bool,
    /// The cosine of their texts, if either is among the other's nearest, and else 0.
    pub cosine: f32,
    /// The weighted sum of the four. See [`SimilarityParams::is_fractional`].
    pub weight: f32,
}

/// The weights of the four kinds of [tie](Tie). The defaults are those of PubTrends in 2020, but for `is_fractional` and `least_neighbours`.
#[derive(Clone, Debug, PartialEq)]
pub struct SimilarityParams {
    /// For each shared reference.
    pub coupling: f32,
    /// For each paper that cites both.
    pub co_citation: f32,
    /// For a citation between them.
    pub citation: f32,
    /// For their cosine.
    pub text: f32,
    /// Whether a work that n of the papers share counts for 1 / (n − 1) in each of their ties, and not for 1
    /// (Perianes-Rodriguez et al. 2016). Without it, the classics that everybody cites drown all else.
    pub is_fractional: bool,
    /// A lower cosine does not count.
    pub least_cosine: f32,
    /// A paper's text ties it to at most this many others.
    pub most_neighbours: usize,
    /// It ties it to this many even below the least cosine, which few abstracts reach.
    pub least_neighbours: usize,
}

impl Default for SimilarityParams {
    fn default() -> Self {
        Self {
            coupling: 2.0,
            co_citation: 1.0,
            citation: 0.5,
            text: 1.0,
            is_fractional: true,
            least_cosine: 0.3,
            most_neighbours: 20,
            least_neighbours: 10,
        }
    }
}

/// The positions of the rows that hold each key, ascending, with their values.
fn invert<V>(rows: impl Iterator<Item = impl Iterator<Item = (u32, V)>>) -> HashMap<u32, Vec<(u32, V)>> {
    let mut holders = HashMap::<u32, Vec<(u32, V)>>::default();
    for (row, position) in rows.zip(0..) {
        row.for_each(|(key, value)| holders.entry(key).or_default().push((position, value)));
    }
    holders
}

impl SimilarityParams {
    /// The ties among some `papers` of a bibliography, in the order of their ends. `texts` holds the distinct terms of
    /// each with their weights, such as tf-idf. Citers count whether they are among `papers` or not.
    ///
    /// It goes through inverted lists, so beyond a pass over all pairs it costs one step for each thing that a pair shares.
    ///
    /// # Panics
    /// If there is not one text for each paper, or the bibliography lacks a paper.
    pub fn ties(&self, bibliography: &Bibliography, papers: &[u32], texts: &[Vec<(u32, f32)>]) -> Vec<Tie> {
        assert_eq!(papers.len(), texts.len(), "each paper must have a text");
        let lists = |paper: u32| [bibliography.references(paper), bibliography.citers(paper)];
        let holders = [0, 1].map(|side| {
            invert(papers.iter().map(|&paper| lists(paper)[side].iter().map(|&work| (work, ()))))
        });
        let (nearest, positions) =
            (self.nearest(texts), HashMap::from_iter(papers.iter().copied().zip(0u32..)));
        let later_ties = |(position, &paper): (usize, &u32)| {
            let (position, mut row) = (position as u32, vec![Tie::default(); papers.len() - position - 1]);
            let mut update = |other: u32, change: &dyn Fn(&mut Tie)| {
                other.checked_sub(position + 1).into_iter().for_each(|at| change(&mut row[at as usize]));
            };
            for (side, works) in lists(paper).into_iter().enumerate() {
                for work in works {
                    let holders = &holders[side][work];
                    let sharers = if self.is_fractional { holders.len() - 1 } else { 1 };
                    let weight = [self.coupling, self.co_citation][side] / sharers as f32;
                    for &(other, ()) in holders.iter().rev().take_while(|(other, ())| *other > position) {
                        update(other, &|tie| {
                            *[&mut tie.coupling, &mut tie.co_citations][side] += 1;
                            tie.weight += weight;
                        });
                    }
                    positions
                        .get(work)
                        .into_iter()
                        .for_each(|&other| update(other, &|tie| tie.is_citation = true));
                }
            }
            nearest[position as usize]
                .iter()
                .for_each(|&(other, cosine)| update(other, &|tie| tie.cosine = cosine));
            let weighed = row.into_iter().zip(position + 1..).map(|(tie, other)| Tie {
                ends: [position, other],
                weight: tie.weight + self.citation * f32::from(tie.is_citation) + self.text * tie.cosine,
                ..tie
            });
            Vec::from_iter(weighed.filter(|tie| tie.weight > 0.0))
        };
        papers.par_iter().enumerate().flat_map_iter(later_ties).collect()
    }

    /// For each text, the later ones that it is near to, or that are near to it.
    fn nearest(&self, texts: &[Vec<(u32, f32)>]) -> Vec<Vec<(u32, f32)>> {
        let unit = |text: &Vec<(u32, f32)>| {
            let length =
                text.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
            Vec::from_iter(text.iter().map(|&(term, weight)| (term, weight / length)))
        };
        let texts = Vec::from_iter(texts.iter().map(unit));
        let postings = invert(texts.iter().map(|text| text.iter().copied()));
        let nearest = |(position, text): (usize, &Vec<(u32, f32)>)| {
            let mut cosines = vec![0.0; texts.len()];
            for (term, own) in text {
                postings[term].iter().for_each(|&(other, weight)| cosines[other as usize] += own * weight);
            }
            cosines[position] = 0.0;
            let mut near = Vec::from_iter((0..).zip(cosines).filter(|&(_, cosine)| cosine > 0.0));
            let order =
                |one: &(u32, f32), other: &(u32, f32)| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0));
            if near.len() > self.most_neighbours {
                near.select_nth_unstable_by(self.most_neighbours, order);
                near.truncate(self.most_neighbours);
            }
            near.sort_by(order);
            near[..near
                .partition_point(|&(_, cosine)| cosine >= self.least_cosine)
                .max(self.least_neighbours)
                .min(near.len())]
                .to_vec()
        };
        let (lists, mut later): (Vec<_>, _) =
            (texts.par_iter().enumerate().map(nearest).collect(), vec![Vec::new(); texts.len()]);
        for (near, position) in lists.into_iter().zip(0u32..) {
            near.into_iter().for_each(|(other, cosine)| {
                later[position.min(other) as usize].push((position.max(other), cosine))
            });
        }
        later
    }
}
