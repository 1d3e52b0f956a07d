//! From scores to a list of papers.

/// A paper that matches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The caller's number for it.
    pub paper: u32,
    /// Its BM25 score.
    pub score: f32,
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// The best matches. Ties go to the lower number.
    pub hits: Vec<Hit>,
    /// How many papers match.
    pub total: usize,
}

impl Found {
    /// The `top` of `papers`, by `scores`, which has one for every paper. Ties break by number.
    pub fn best(papers: impl IntoIterator<Item = u32>, scores: &[f32], top: usize) -> Self {
        let mut hits =
            Vec::from_iter(papers.into_iter().map(|paper| Hit { paper, score: scores[paper as usize] }));
        let total = hits.len();
        let better =
            |one: &Hit, other: &Hit| other.score.total_cmp(&one.score).then(one.paper.cmp(&other.paper));
        if top < hits.len() {
            hits.select_nth_unstable_by(top, better);
            hits.truncate(top);
        }
        hits.sort_unstable_by(better);
        Self { hits, total }
    }
}

/// For each paper, the mean of its two scores, after each list is scaled to run from 0 to 1.
pub fn blend(one: &[f32], other: &[f32]) -> Vec<f32> {
    fn scaled(scores: &[f32]) -> impl Iterator<Item = f32> {
        let (least, most) = scores
            .iter()
            .fold((f32::MAX, f32::MIN), |(least, most), &score| (least.min(score), most.max(score)));
        scores.iter().map(move |score| (score - least) / (most - least).max(f32::MIN_POSITIVE))
    }
    scaled(one).zip(scaled(other)).map(|(one, other)| one.midpoint(other)).collect()
}
