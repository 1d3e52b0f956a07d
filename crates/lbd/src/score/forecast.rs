//! The default scorer: a logistic model of which pairs come to be linked, fitted on the corpus's own past.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use lbd_core::vector::dot;
use lbd_core::{ConceptId, Occurrence, Places, RaggedBuilder};
use lbd_embed::Projection;
use lbd_eval::{Example, fit_logistic, sigmoid};
use lbd_kg::{Cooccurrence, History, Period, Popularity, Signature, Subject, Trial};
use rayon::prelude::*;

/// The commonest concepts span the space of the vectors.
const CONTEXTS: usize = 3000;
const DIMENSIONS: usize = 32;
/// About this share of the papers, the latest, plays the future in a fit.
const FUTURE_SHARE: f64 = 0.25;
const FITTED_LINKS: usize = 6000;
/// With fewer new links than this, the fixed weights stand.
const LEAST_LINKS: usize = 100;
pub(crate) const LEAST_PAPERS: u64 = 5;
pub(crate) const LEAST_QUALITY: f32 = 0.3;
/// The share of the weight of the negatives that goes to those that are matched on frequency.
const MATCHED_SHARE: f64 = 0.15;
const PULL: f64 = 1.0;
/// A fit holds the points of its most used concepts, up to this many of their papers, and works out the others as needed.
const HELD_PAPERS: usize = 1 << 20;
/// In this many papers as a heading, a subject is taken to be one.
const HEADING_PAPERS: f32 = 3.0;

const FEATURES: usize = 15;
type Features = [f64; FEATURES];
/// The features from this one on describe the pair, and those before it only how common each end is.
const FIRST_OF_PAIR: usize = 6;
/// Rounded from fits on two biomedical corpora.
const FIXED_WEIGHTS: Features = [-4.2, 0.1, 0.15, 0.1, 0.0, 0.0, 0.3, 4.5, 0.4, 1.5, 0.5, 0.0, 0.0, 0.0, 0.0];
const FIXED_TYPICAL: Features = [1.0, 5.5, 3.0, 1.0, 0.0, 0.0, 0.0, 0.2, 3.3, 0.9, 0.0, 0.0, 0.0, 0.0, 0.0];

/// The concepts of one period, as signatures and vectors.
pub(crate) struct Space {
    pub period: Period,
    projection: Projection,
}
lbd_core::stored!(Space { period, projection });

/// A subject in a [`Space`].
#[derive(Clone)]
pub(crate) struct Point {
    pub signature: Signature,
    vector: Vec<f32>,
}

impl Space {
    fn new(graph: &Cooccurrence, period: Period, seed: u64) -> Self {
        let mut common: Vec<u32> =
            (0..).zip(period.counts()).filter(|(_, count)| **count > 1).map(|(concept, _)| concept).collect();
        common.sort_by_key(|&concept| std::cmp::Reverse(period.counts()[concept as usize]));
        common.truncate(CONTEXTS);
        let is_common = HashSet::from_iter(common.iter().copied());
        let rows: Vec<_> = common
            .par_iter()
            .map(|&concept| {
                let ppmi = period.signature(graph, &graph.subject(&[ConceptId(concept)])).ppmi();
                ppmi.iter().copied().filter(|(other, _)| is_common.contains(other)).collect()
            })
            .collect();
        Self { projection: Projection::fit(&rows, &common, DIMENSIONS, seed), period }
    }

    pub fn point(&self, graph: &Cooccurrence, subject: &Subject) -> Point {
        let signature = self.period.signature(graph, subject);
        Point { vector: self.projection.project(&signature.ppmi()), signature }
    }

    fn features(&self, a: &Point, c: &Point) -> Features {
        let (signals, ends) = (self.period.signals(&a.signature, &c.signature), [&a.signature, &c.signature]);
        let logs = |Popularity { papers, recent }| [papers.ln_1p(), (recent + 0.2).ln()];
        let ([all_a, all_c], [heading_a, heading_c]) =
            (ends.map(|end| logs(end.popularity)), ends.map(|end| logs(end.as_heading)));
        let features = [
            1.0,
            all_a[0] + all_c[0],
            all_a[1] + all_c[1],
            (all_a[0] - all_c[0]).abs(),
            heading_a[0] + heading_c[0],
            heading_a[1] + heading_c[1],
            dot(&a.vector, &c.vector),
            signals.ppmi_cosine.sqrt(),
            signals.walk.ln_1p(),
            signals.resource_allocation.sqrt().ln_1p(),
            (signals.direct as f32).ln_1p(),
            (signals.heading_allocation + 0.01).ln(),
            ends.iter().map(|end| (end.fellow_headings as f32).ln_1p()).sum(),
            ends.iter().map(|end| end.headings_per_paper.ln_1p()).sum(),
            ends.iter().map(|end| end.focus.ln_1p()).sum(),
        ];
        features.map(f64::from)
    }

    /// The features of each side of a trial: the linked pairs, the random ones and the matched ones.
    fn examples(&self, graph: &Cooccurrence, trial: &Trial) -> Vec<Example<FEATURES>> {
        let matched: Vec<[u32; 2]> = trial.matched.iter().flatten().copied().collect();
        let sides = [
            (&trial.linked, true, 1.0),
            (&trial.random, false, 1.0 - MATCHED_SHARE),
            (&matched, false, MATCHED_SHARE),
        ];
        let mut uses = HashMap::<u32, u32>::default();
        sides
            .iter()
            .flat_map(|(pairs, ..)| pairs.as_flattened())
            .for_each(|&concept| *uses.entry(concept).or_default() += 1);
        let (mut reused, mut papers) = (Vec::from_iter(uses.into_iter().filter(|(_, uses)| *uses > 1)), 0);
        reused.sort_unstable_by_key(|&(_, uses)| std::cmp::Reverse(uses));
        reused.retain(|&(concept, _)| {
            papers += self.period.counts()[concept as usize].min(Period::SAMPLED_PAPERS as u32) as usize;
            papers <= HELD_PAPERS
        });
        let point = |concept: u32| self.point(graph, &graph.subject(&[ConceptId(concept)]));
        let held: HashMap<u32, Point> =
            reused.par_iter().map(|&(concept, _)| (concept, point(concept))).collect();
        let point =
            |concept: u32| held.get(&concept).map_or_else(|| Cow::Owned(point(concept)), Cow::Borrowed);
        let examples = sides.into_par_iter().flat_map(|(pairs, is_positive, weight)| {
            pairs.par_iter().map(move |&[a, c]| Example {
                features: self.features(&point(a), &point(c)),
                is_positive,
                weight,
            })
        });
        examples.collect()
    }
}

pub(crate) struct Forecast {
    pub space: Space,
    /// For any two concepts, and for two headings, which indexers link more sparingly than authors do.
    weights: [Features; 2],
    /// The mean features of the pairs that it was fitted on.
    typical: Features,
    pub is_fitted: bool,
}
lbd_core::stored!(Forecast { space; weights, typical, is_fitted });

/// The last year before the latest papers.
pub(crate) fn earlier_slice(years: &[Option<i32>]) -> Option<i32> {
    let mut dated: Vec<i32> = years.iter().flatten().copied().collect();
    dated.sort_unstable();
    let year = *dated.get((dated.len() as f64 * (1.0 - FUTURE_SHARE)) as usize)?;
    let miss = |until: &i32| {
        (dated.partition_point(|year| year <= until) as f64 - dated.len() as f64 * (1.0 - FUTURE_SHARE)).abs()
            as u64
    };
    [year - 1, year]
        .into_iter()
        .filter(|&until| dated[0] <= until && until < dated[dated.len() - 1])
        .min_by_key(miss)
}

/// The history of the occurrences that `is_wanted`, where `is_future` says on which side of the cut a paper is, if any.
pub(crate) fn history(
    graph: &Cooccurrence,
    is_future: impl Iterator<Item = Option<bool>>,
    is_wanted: impl Fn(&Occurrence) -> bool,
) -> History {
    let mut sides = [RaggedBuilder::default(), RaggedBuilder::default()];
    for (paper, is_future) in (0..).zip(is_future).filter_map(|(paper, side)| Some((paper, side?))) {
        let wanted = graph.occurrences(paper).iter().filter(|found| is_wanted(found));
        sides[usize::from(is_future)].push(wanted.map(|found| found.concept.0));
    }
    let [past, future] = sides.map(RaggedBuilder::finish);
    History::new(&past, &future, LEAST_PAPERS)
}

impl Forecast {
    pub fn fit(graph: &Cooccurrence, years: &[Option<i32>], seed: u64) -> Self {
        let space = Space::new(graph, Period::new(graph, years, None), seed);
        let mut forecast =
            Self { space, weights: [FIXED_WEIGHTS; 2], typical: FIXED_TYPICAL, is_fitted: false };
        let Some(until) = earlier_slice(years) else { return forecast };
        let earlier = Space::new(graph, Period::new(graph, years, Some(until)), seed);
        let examples = |is_wanted: &(dyn Fn(&Occurrence) -> bool + Sync)| {
            let history = history(graph, years.iter().map(|year| Some((*year)? > until)), is_wanted);
            let trial = history.trial(history.new_links(FITTED_LINKS, seed), seed);
            (trial.linked.len().min(trial.random.len()) >= LEAST_LINKS)
                .then(|| earlier.examples(graph, &trial))
        };
        let (of_concepts, of_headings) = rayon::join(
            || examples(&|found| graph.quality(found.concept) >= LEAST_QUALITY),
            || examples(&|found| found.places.contains(Places::HEADING)),
        );
        if let Some(examples) = of_concepts {
            let mean = |feature: usize| {
                examples.iter().map(|example| example.features[feature]).sum::<f64>() / examples.len() as f64
            };
            forecast.weights = [fit_logistic(&examples, FIXED_WEIGHTS, PULL); 2];
            (forecast.typical, forecast.is_fitted) = (std::array::from_fn(mean), true);
        }
        if let Some(examples) = of_headings {
            forecast.weights[1] = fit_logistic(&examples, FIXED_WEIGHTS, PULL);
        }
        forecast
    }

    /// From 0 to 1.
    pub fn score(&self, a: &Point, c: &Point) -> f32 {
        let are_headings = [a, c].iter().all(|end| end.signature.as_heading.papers >= HEADING_PAPERS);
        weighed(self.space.features(a, c), &self.weights[usize::from(are_headings)])
    }

    /// The score that the pair would have if it were of typical popularity and shared no paper, so that only the
    /// likeness of their company counts.
    pub fn affinity(&self, a: &Point, c: &Point) -> f32 {
        let (features, likeness) = (self.space.features(a, c), FIRST_OF_PAIR..FIRST_OF_PAIR + 3);
        weighed(
            std::array::from_fn(|at| if likeness.contains(&at) { features[at] } else { self.typical[at] }),
            &self.weights[0],
        )
    }
}

fn weighed(features: Features, weights: &Features) -> f32 {
    sigmoid(features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum()) as f32
}
