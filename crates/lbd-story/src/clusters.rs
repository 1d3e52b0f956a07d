//! The paper's cluster analysis: how many regions of the corpus a story crosses.

use fastrand::Rng;
use lbd_core::Array;
use lbd_core::vector::add_scaled;
use rayon::prelude::*;

use crate::Documents;

const SAMPLE: usize = 3000;
const COUNTS: [usize; 9] = [2, 3, 5, 8, 12, 18, 24, 32, 48];
const LEAST_MEAN_SIZE: usize = 10;
const ROUNDS: usize = 12;
/// Only this many of the commonest terms place a document.
const TERMS: usize = 8000;

/// A k-means clustering under the cosine, with the k up to 48 that has the highest mean silhouette.
/// It is fitted on a sample of 3,000 documents.
#[derive(Clone, Debug)]
pub struct Clusters {
    labels: Array<u8>,
    count: usize,
}
lbd_core::stored!(Clusters { labels; count });

/// The sum of each cluster's vectors.
struct Centres<'a> {
    documents: &'a Documents,
    /// A row for each term.
    sums: Vec<f32>,
    lengths: Vec<f32>,
    sizes: Vec<f32>,
}

impl<'a> Centres<'a> {
    fn new(documents: &'a Documents, count: usize, members: impl Iterator<Item = (u32, usize)>) -> Self {
        let (mut sums, mut sizes) =
            (vec![0.0; count * documents.frequencies.len().min(TERMS)], vec![0.0; count]);
        for (document, cluster) in members {
            sizes[cluster] += 1.0;
            for found in
                documents.shareable(document).iter().take_while(|found| (found.term as usize) < TERMS)
            {
                sums[found.term as usize * count + cluster] += found.weight;
            }
        }
        let length =
            |cluster| sums.iter().skip(cluster).step_by(count).map(|sum| sum * sum).sum::<f32>().sqrt();
        Self { documents, lengths: (0..count).map(length).collect(), sums, sizes }
    }

    fn fit(documents: &'a Documents, count: usize, sample: &[u32]) -> (f32, Self) {
        let (mut centres, mut labels) =
            (Self::new(documents, count, sample.iter().copied().zip(0..count)), Vec::new());
        for _ in 0..ROUNDS {
            labels = sample.iter().map(|&document| centres.nearest(document)).collect();
            centres = Self::new(documents, count, sample.iter().copied().zip(labels.iter().copied()));
        }
        (sample.iter().zip(labels).map(|(&document, own)| centres.silhouette(document, own)).sum(), centres)
    }

    /// The document's dot product with each sum, and with itself.
    fn dots(&self, document: u32) -> (Vec<f32>, f32) {
        let (mut dots, mut own, count) = (vec![0.0; self.sizes.len()], 0.0, self.sizes.len());
        for found in
            self.documents.shareable(document).iter().take_while(|found| (found.term as usize) < TERMS)
        {
            add_scaled(&mut dots, found.weight, &self.sums[found.term as usize * count..][..count]);
            own += found.weight.powi(2);
        }
        (dots, own)
    }

    fn nearest(&self, document: u32) -> usize {
        let dots = self.dots(document).0;
        let cosine = |cluster: &usize| dots[*cluster] / self.lengths[*cluster].max(f32::MIN_POSITIVE);
        (0..dots.len()).max_by(|one, other| cosine(one).total_cmp(&cosine(other))).unwrap_or(0)
    }

    fn silhouette(&self, document: u32, own: usize) -> f32 {
        let (dots, with_itself) = self.dots(document);
        let others = (0..dots.len()).filter(|&cluster| cluster != own && self.sizes[cluster] > 0.0);
        let outside = others.map(|cluster| 1.0 - dots[cluster] / self.sizes[cluster]).fold(1.0, f32::min);
        let inside = 1.0 - (dots[own] - with_itself) / (self.sizes[own] - 1.0);
        if self.sizes[own] > 1.0 {
            (outside - inside) / outside.max(inside).max(f32::MIN_POSITIVE)
        } else {
            0.0
        }
    }
}

impl Clusters {
    /// Clusters `documents`. Fewer than 20 make one cluster.
    pub fn of(documents: &Documents, seed: u64) -> Self {
        let (all, mut random) = (0..documents.len() as u32, Rng::with_seed(seed));
        let mut sample = random.choose_multiple(all.clone(), SAMPLE);
        random.shuffle(&mut sample);
        let counts = COUNTS.into_par_iter().filter(|count| count * LEAST_MEAN_SIZE <= sample.len());
        let fits = counts.map(|count| Centres::fit(documents, count, &sample));
        let Some((_, centres)) = fits.max_by(|one, other| one.0.total_cmp(&other.0)) else {
            return Self { labels: vec![0; documents.len()].into(), count: 1 };
        };
        let labels: Vec<u8> = all.into_par_iter().map(|document| centres.nearest(document) as u8).collect();
        Self { labels: labels.into(), count: centres.sizes.iter().filter(|&&size| size > 0.0).count() }
    }

    /// How many clusters there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many of them a story passes through.
    pub fn crossed(&self, story: &[u32]) -> usize {
        story.iter().fold(0u64, |seen, &document| seen | 1 << self.labels[document as usize]).count_ones()
            as usize
    }
}
