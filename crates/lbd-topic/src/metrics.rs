//! MOLIERE's metrics (Sybrandt et al. 2018), as its authors' program computes them.

use lbd_core::vector::{add_scaled, cosine, distance};
use serde::Serialize;

use crate::{TopicModel, walk};

/// One way to rate a hypothesis. Below, a and c are the vectors of its ends, m is a topic's centroid, and
/// S(x) is the mean cosine of a topic's words with x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// ‖a − c‖.
    L2,
    /// cos(a, c).
    Cosine,
    /// The best topic's 1 − ‖m − (a + c)/2‖ / (‖a − c‖/2).
    CentroidL2,
    /// The best topic's (cos(a, m) + cos(c, m)) / 2.
    CentroidCosine,
    /// The best topic's min(S(a), S(c)). The paper's prose has a mean distance to the midpoint instead.
    TopicPerWord,
    /// The cosine between S(a) and S(c) over the topics.
    TopicCorrelation,
    /// The mean betweenness along the shortest walk from a to c, among the nearest neighbours of the centroids.
    WalkBetweenness,
}

impl Metric {
    /// All of them.
    pub const ALL: [Self; 7] = [
        Self::L2,
        Self::Cosine,
        Self::CentroidL2,
        Self::CentroidCosine,
        Self::TopicPerWord,
        Self::TopicCorrelation,
        Self::WalkBetweenness,
    ];

    /// Its name in files and options.
    pub fn name(self) -> &'static str {
        [
            "l2",
            "cosine",
            "centroid_l2",
            "centroid_cosine",
            "topic_per_word",
            "topic_correlation",
            "walk_betweenness",
        ][self as usize]
    }

    /// Whether it needs more than the two vectors.
    pub fn needs_topics(self) -> bool {
        !matches!(self, Self::L2 | Self::Cosine)
    }
}

/// Where a topic lies from the two ends of a hypothesis.
#[derive(Clone, Debug, PartialEq)]
pub struct TopicPlace {
    /// The topic.
    pub topic: usize,
    /// The mean of its words' vectors, by their shares.
    pub centroid: Vec<f32>,
    /// The mean cosine of its words with each end.
    pub likeness: [f32; 2],
}

impl TopicPlace {
    /// The place of each topic that has a word with a vector. Vectors must have unit length.
    pub fn all<'v>(
        ends: [&[f32]; 2],
        model: &dyn TopicModel,
        vector: impl Fn(u32) -> Option<&'v [f32]>,
    ) -> Vec<Self> {
        let place = |topic: usize| {
            let (mut centroid, mut total) = (vec![0.0; ends[0].len()], 0.0);
            for (vector, share) in
                model.words(topic).into_iter().filter_map(|(word, share)| Some((vector(word)?, share)))
            {
                add_scaled(&mut centroid, share, vector);
                total += share;
            }
            centroid.iter_mut().for_each(|value| *value /= total);
            // At unit length, the mean of the cosines is the product with the mean.
            (total > 0.0).then(|| Self {
                topic,
                likeness: ends.map(|end| lbd_core::vector::dot(end, &centroid)),
                centroid,
            })
        };
        (0..model.topics()).filter_map(place).collect()
    }

    /// How close it is to the farther end.
    pub fn betweenness(&self) -> f32 {
        self.likeness[0].min(self.likeness[1])
    }
}

/// The metrics of one hypothesis. In JSON they are an object, with null for one that could not be had.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metrics([Option<f32>; 7]);

impl Metrics {
    /// With no topics, there are only L2 and the cosine.
    pub fn of([a, c]: [&[f32]; 2], topics: &[TopicPlace]) -> Self {
        let middle: Vec<f32> = a.iter().zip(c).map(|(a, c)| a.midpoint(*c)).collect();
        let best = |value: &dyn Fn(&TopicPlace) -> f32| topics.iter().map(value).reduce(f32::max);
        let likeness = |end: usize| Vec::from_iter(topics.iter().map(|topic| topic.likeness[end]));
        let points: Vec<&[f32]> =
            [a, c].into_iter().chain(topics.iter().map(|topic| &topic.centroid[..])).collect();
        let value = |metric| match metric {
            Metric::L2 => Some(distance(a, c)),
            Metric::Cosine => Some(cosine(a, c)),
            _ if topics.is_empty() => None,
            Metric::CentroidL2 => {
                best(&|topic| 1.0 - distance(&topic.centroid, &middle) / (distance(a, c) / 2.0))
            }
            Metric::CentroidCosine => {
                best(&|topic| cosine(a, &topic.centroid).midpoint(cosine(c, &topic.centroid)))
            }
            Metric::TopicPerWord => best(&TopicPlace::betweenness),
            Metric::TopicCorrelation => Some(cosine(&likeness(0), &likeness(1))),
            Metric::WalkBetweenness => walk::betweenness(&points),
        };
        Self(Metric::ALL.map(|metric| value(metric).filter(|value| value.is_finite())))
    }

    /// The value of a metric.
    pub fn get(&self, metric: Metric) -> Option<f32> {
        self.0[metric as usize]
    }

    /// Likewise, but negated where less is better, as for L2 and for the betweenness, which is low in a well connected network.
    pub fn score(&self, metric: Metric) -> Option<f32> {
        self.get(metric)
            .map(|value| if matches!(metric, Metric::L2 | Metric::WalkBetweenness) { -value } else { value })
    }
}

impl Serialize for Metrics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Metric::ALL.map(|metric| (metric.name(), self.get(metric))))
    }
}
