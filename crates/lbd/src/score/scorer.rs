//! The ways to score a pair, by name.

use std::fmt;
use std::str::FromStr;

use lbd_topic::Metric;

/// A way to score a pair. A higher score is always better, so distances are negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scorer {
    /// A logistic model of graph, recency and vector signals, fitted on the corpus's own past. From 0 to 1.
    #[default]
    Default,
    /// A baseline: the product of the two paper counts.
    Popularity,
    /// A baseline: Σ 1 / papers(B), over the concepts B that are found with both.
    ResourceAllocation,
    /// A baseline: the cosine of the two rows of PPMI.
    PpmiCosine,
    /// One of MOLIERE's metrics.
    Metric(Metric),
    /// MOLIERE's polynomial of its metrics.
    PolyMulti,
}

impl Scorer {
    /// All of them.
    pub fn all() -> Vec<Self> {
        let plain = [Self::Default, Self::Popularity, Self::ResourceAllocation, Self::PpmiCosine];
        plain.into_iter().chain(Metric::ALL.map(Self::Metric)).chain([Self::PolyMulti]).collect()
    }

    /// Its name in files and options.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Popularity => "popularity",
            Self::ResourceAllocation => "resource_allocation",
            Self::PpmiCosine => "ppmi_cosine",
            Self::Metric(metric) => metric.name(),
            Self::PolyMulti => "poly_multi",
        }
    }

    pub(crate) fn needs_vectors(self) -> bool {
        matches!(self, Self::Metric(_) | Self::PolyMulti)
    }

    /// Whether it fits a topic model for each pair, which takes some hundredths of a second.
    pub fn needs_topics(self) -> bool {
        self.needs_vectors() && !matches!(self, Self::Metric(metric) if !metric.needs_topics())
    }
}

impl fmt::Display for Scorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl serde::Serialize for Scorer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A name that is no [`Scorer`]'s.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the scorers are {}", Vec::from_iter(Scorer::all().into_iter().map(Scorer::name)).join(", "))]
pub struct UnknownScorer;

impl FromStr for Scorer {
    type Err = UnknownScorer;

    fn from_str(name: &str) -> Result<Self, UnknownScorer> {
        let key = lbd_corpus::text::fold;
        Self::all().into_iter().find(|scorer| key(scorer.name()) == key(name)).ok_or(UnknownScorer)
    }
}
