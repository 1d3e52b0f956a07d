//! What the graph knew about a subject at some time, and what that says about a pair.

use foldhash::HashMap;
use lbd_core::{Array, Places};

use crate::{Cooccurrence, PaperSet, Subject};

/// The oldest paper counts e⁻³ as much as the newest. Age is a rank, so no corpus needs its own half-life.
const DECAY: f32 = 3.0;
const UNDATED_RECENCY: f32 = 0.3;
/// A paper that names a subject only in passing counts this much towards its company.
const IN_PASSING: f32 = 0.25;

/// The papers of a graph up to some year.
#[derive(Clone, Debug)]
pub struct Period {
    /// From 0 to 1 for each paper. It is 0 only for one outside the period.
    recency: Array<f32>,
    counts: Array<u32>,
    total: u32,
}
lbd_core::stored!(Period { recency, counts; total });

/// A number of papers, plain and weighted towards the newest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Popularity {
    /// The papers.
    pub papers: f32,
    /// The sum of their recencies.
    pub recent: f32,
}

impl Popularity {
    fn add(&mut self, papers: f32, recency: f32) {
        self.papers += papers;
        self.recent += papers * recency;
    }
}

#[derive(Clone, Copy, Debug)]
struct Company {
    concept: u32,
    ppmi: f32,
    /// The share of the subject's papers that hold it.
    share: f32,
    /// Whether some paper has both as headings.
    is_fellow: bool,
}

/// A subject, and the company that it keeps in one [`Period`].
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// In all its papers.
    pub popularity: Popularity,
    /// In those that have it as a heading.
    pub as_heading: Popularity,
    /// How many other headings those have.
    pub fellow_headings: u32,
    /// How many headings each of them has, on average.
    pub headings_per_paper: f32,
    /// How alike its papers are: the squared length of their mean, with each concept weighed by its rarity.
    pub focus: f32,
    papers: PaperSet,
    company: Vec<Company>,
    length: f32,
}

/// What two subjects have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signals {
    /// The papers that hold both.
    pub direct: u32,
    /// The cosine of their rows of PPMI.
    pub ppmi_cosine: f32,
    /// Σ 1 / papers(B), over the concepts B that are found with both.
    pub resource_allocation: f32,
    /// Σ P(B | A) · P(B | C) / P(B): how much likelier than chance a walk of two steps is to join them.
    pub walk: f32,
    /// The resource allocation where only headings count.
    pub heading_allocation: f32,
}

impl Period {
    /// A subject's company is counted in at most this many of its papers, evenly spaced.
    pub const SAMPLED_PAPERS: usize = 2000;

    /// `years` has one entry for each paper. With `until`, later and undated papers are left out.
    pub fn new(graph: &Cooccurrence, years: &[Option<i32>], until: Option<i32>) -> Self {
        let is_within = |year: i32| until.is_none_or(|until| year <= until);
        let mut dated: Vec<i32> = years.iter().flatten().copied().filter(|&year| is_within(year)).collect();
        dated.sort_unstable();
        let recency = |year: &Option<i32>| match *year {
            Some(year) if is_within(year) => {
                let rank = dated.partition_point(|&other| other < year)
                    + dated.partition_point(|&other| other <= year);
                (DECAY * (rank as f32 / 2.0 / dated.len() as f32 - 1.0)).exp()
            }
            None if until.is_none() => UNDATED_RECENCY,
            _ => 0.0,
        };
        let (recency, mut counts, mut total) =
            (Array::from_iter(years.iter().map(recency)), vec![0; graph.concepts()], 0);
        for row in (0..)
            .zip(recency.iter())
            .filter(|(_, recency)| **recency > 0.0)
            .map(|(paper, _)| graph.occurrences(paper))
        {
            row.iter().for_each(|found| counts[found.concept.index()] += 1);
            total += u32::from(!row.is_empty());
        }
        Self { recency, counts: counts.into(), total }
    }

    /// Whether a paper is in the period.
    pub fn holds(&self, paper: u32) -> bool {
        self.recency[paper as usize] > 0.0
    }

    /// For each concept, how many papers of the period hold it.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// It costs one pass over the subject's papers.
    pub fn signature(&self, graph: &Cooccurrence, subject: &Subject) -> Signature {
        let papers: PaperSet = subject.papers.iter().filter(|&paper| self.holds(paper)).collect();
        let step = (papers.len() as usize).div_ceil(Self::SAMPLED_PAPERS).max(1);
        let (mut signature, mut shared, mut sampled) =
            (Signature::default(), HashMap::<u32, (f32, bool)>::default(), 0.0);
        for paper in papers.iter().step_by(step) {
            let row = graph.occurrences(paper);
            let (recency, places) = (self.recency[paper as usize], subject.places(row));
            let weight =
                if places.is_prominent() || places.contains(Places::HEADING) { 1.0 } else { IN_PASSING };
            let is_heading = places.contains(Places::HEADING);
            if is_heading {
                signature.headings_per_paper +=
                    (step * row.iter().filter(|found| found.places.contains(Places::HEADING)).count()) as f32;
            }
            for found in row {
                let (sum, is_fellow) = shared.entry(found.concept.0).or_default();
                *sum += weight;
                *is_fellow |= is_heading && found.places.contains(Places::HEADING);
            }
            sampled += weight;
            for popularity in
                [&mut signature.popularity].into_iter().chain(is_heading.then_some(&mut signature.as_heading))
            {
                popularity.add(step as f32, recency);
            }
        }
        signature.headings_per_paper /= signature.as_heading.papers.max(1.0);
        let company = |(concept, (shared, is_fellow)): (u32, (f32, bool))| {
            let rate = self.counts[concept as usize] as f32 / self.total as f32;
            // Rare pairs have the highest PMI, and the least evidence.
            Company {
                concept,
                ppmi: (shared / sampled / rate).ln().max(0.0) * shared / (shared + 1.0),
                is_fellow,
                share: shared / sampled,
            }
        };
        signature.company = shared
            .into_iter()
            .filter(|(concept, _)| self.counts[*concept as usize] > 1)
            .map(company)
            .collect();
        signature.company.shrink_to_fit();
        signature.company.sort_unstable_by_key(|company| company.concept);
        signature.length = signature.company.iter().map(|company| company.ppmi.powi(2)).sum::<f32>().sqrt();
        let rarity =
            |company: &Company| (self.total as f32 / self.counts[company.concept as usize] as f32).ln();
        signature.focus =
            signature.company.iter().map(|company| (company.share * rarity(company)).powi(2)).sum();
        signature.fellow_headings =
            signature.company.iter().filter(|company| company.is_fellow).count() as u32;
        Signature { papers, ..signature }
    }

    /// The same whichever is given first.
    pub fn signals(&self, a: &Signature, c: &Signature) -> Signals {
        let (short, long) = if a.company.len() < c.company.len() { (a, c) } else { (c, a) };
        let is_skewed = long.company.len() > 16 * short.company.len();
        let (mut signals, mut rest) = (Signals::default(), &long.company[..]);
        for one in &short.company {
            let is_before = |other: &Company| other.concept < one.concept;
            rest = &rest[if is_skewed {
                rest.partition_point(is_before)
            } else {
                rest.iter().take_while(|other| is_before(other)).count()
            }..];
            if let Some(other) = rest.first().filter(|other| other.concept == one.concept) {
                let rarity = 1.0 / self.counts[one.concept as usize] as f32;
                signals.ppmi_cosine += one.ppmi * other.ppmi;
                signals.resource_allocation += rarity;
                signals.heading_allocation += f32::from(one.is_fellow && other.is_fellow) * rarity;
                signals.walk += one.share * other.share * rarity * self.total as f32;
            }
        }
        signals.ppmi_cosine /= (a.length * c.length).max(f32::MIN_POSITIVE);
        Signals { direct: a.papers.intersection_len(&c.papers) as u32, ..signals }
    }
}

impl Signature {
    /// Its positive pointwise mutual information with each concept that has some, in order.
    pub fn ppmi(&self) -> Vec<(u32, f32)> {
        self.company
            .iter()
            .filter(|company| company.ppmi > 0.0)
            .map(|company| (company.concept, company.ppmi))
            .collect()
    }
}
