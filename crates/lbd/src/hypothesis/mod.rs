//! A link as MOLIERE describes it (Sybrandt et al. 2018): a path, topics and metrics.

mod atlas;
mod cloud;

use lbd_core::{ConceptId, Stage};
use lbd_embed::Vectors;
use lbd_kg::Node;
use lbd_topic::{LdaParams, Metric, Metrics, PolyMulti, TopicModel, TopicPlace};
use rayon::prelude::*;
use serde::Serialize;

pub(crate) use self::atlas::{Atlas, with_full_text};
use self::cloud::{Cloud, Findings, TOPICS};
use crate::score::forecast::{LEAST_QUALITY, earlier_slice, history};
use crate::subject::Resolved;
use crate::{Literature, Note, Result};

/// Fixed, so that the topics do not depend on the threads.
const SHARDS: usize = 6;
const CONCEPTS_PER_TOPIC: usize = 8;
const PAPERS_PER_TOPIC: usize = 3;
/// The polynomial is fitted on this many links, and as many pairs that are none.
const FITTED_LINKS: usize = 120;

/// A paper, by its id and title.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cited {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
}

/// A node on the path from A to C.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Step {
    /// A concept as the papers use it.
    Term {
        /// Its name.
        name: String,
    },
    /// A concept as a vocabulary defines it.
    Vocabulary {
        /// Its name.
        name: String,
    },
    /// A paper.
    Paper(Cited),
}

/// A topic of the papers around the path.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Topic {
    /// Its leading concepts.
    pub concepts: Vec<String>,
    /// Its share of those papers' text.
    pub share: f32,
    /// The mean cosine of its concepts with A.
    pub near_a: f32,
    /// Likewise with C.
    pub near_c: f32,
    /// The papers that are most about it.
    pub papers: Vec<Cited>,
}

/// The path, the topics and the metrics of a link. What could not be had is empty, and a note says why.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hypothesis {
    /// The shortest path from A to C.
    pub path: Vec<Step>,
    /// How many papers lie around it.
    pub cloud: usize,
    /// Their topics, first those that are closest to the farther of A and C.
    pub topics: Vec<Topic>,
    /// MOLIERE's metrics.
    pub metrics: AllMetrics,
}

impl Hypothesis {
    /// The papers on the path, and then those of each topic.
    pub fn papers(&self) -> impl Iterator<Item = &Cited> {
        let on_path = self
            .path
            .iter()
            .filter_map(|step| if let Step::Paper(paper) = step { Some(paper) } else { None });
        on_path.chain(self.topics.iter().flat_map(|topic| &topic.papers))
    }
}

/// The metrics, with their polynomial.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AllMetrics {
    /// Each alone.
    #[serde(flatten)]
    pub each: Metrics,
    /// All in one.
    pub poly_multi: Option<f32>,
}

pub(crate) struct Polynomial {
    pub fitted: Option<PolyMulti>,
}
lbd_core::stored!(Polynomial { ; fitted });

impl Literature {
    /// The skip-gram vector of each concept that is in several papers, at unit length.
    pub fn vectors(&self) -> Result<&Vectors> {
        Ok(&self.atlas()?.vectors)
    }

    pub(crate) fn hypothesis(
        &self,
        ends: [&Resolved; 2],
        shown: usize,
        notes: &mut Vec<Note>,
    ) -> Result<Hypothesis> {
        let (atlas, concepts) = (self.atlas()?, &self.links()?.concepts);
        let Findings { path, cloud, metrics } =
            atlas.investigate(ends, LdaParams::new(TOPICS).shards(SHARDS).seed(self.seed));
        let vectorless = ends.iter().filter(|end| atlas.vector_of(&end.nodes()).is_none());
        notes.extend(
            vectorless
                .map(|end| Note::NoVector { subject: end.name.clone() })
                .chain(path.is_empty().then_some(Note::NoPath)),
        );
        let step = |node| match node {
            Node::Paper(paper) => self.cited(paper).map(Step::Paper),
            Node::Term(concept) => Ok(Step::Term { name: concepts.name(concept).to_owned() }),
            Node::Entry(concept) => Ok(Step::Vocabulary { name: concepts.name(concept).to_owned() }),
        };
        let has_topics = metrics.get(Metric::TopicPerWord).is_some();
        let polynomial = has_topics.then(|| self.polynomial()).transpose()?.flatten();
        notes.extend((has_topics && polynomial.is_none()).then_some(Note::NoPolynomial));
        Ok(Hypothesis {
            path: path.into_iter().map(step).collect::<Result<_>>()?,
            cloud: cloud.as_ref().map_or(0, |cloud| cloud.papers.len()),
            topics: cloud.map_or(Ok(Vec::new()), |cloud| self.topics(&cloud, shown))?,
            metrics: AllMetrics {
                each: metrics,
                poly_multi: polynomial.and_then(|polynomial| polynomial.score(&metrics)),
            },
        })
    }

    pub(crate) fn cited(&self, number: u32) -> Result<Cited> {
        let paper = self.paper_numbered(number)?;
        Ok(Cited { id: paper.id, title: paper.title, year: paper.year })
    }

    fn topics(&self, Cloud { papers, concepts, model, places }: &Cloud, shown: usize) -> Result<Vec<Topic>> {
        let names = &self.links()?.concepts;
        let mixtures: Vec<Vec<f32>> = (0..papers.len()).map(|paper| model.mixture(paper)).collect();
        let mut places: Vec<&TopicPlace> = places.iter().collect();
        places.sort_by(|one, other| other.betweenness().total_cmp(&one.betweenness()));
        let describe = |&TopicPlace { topic, likeness: [near_a, near_c], .. }: &TopicPlace| {
            let mut words: Vec<(ConceptId, f32)> = model
                .words(topic)
                .into_iter()
                .map(|(word, share)| (ConceptId(concepts[word as usize]), share))
                .collect();
            let weight = |&(concept, share): &(ConceptId, f32)| share * names.quality(concept);
            words.sort_by(|one, other| weight(other).total_cmp(&weight(one)));
            let mut leading = Vec::from_iter(0..papers.len());
            leading.sort_by(|&one, &other| mixtures[other][topic].total_cmp(&mixtures[one][topic]));
            Ok(Topic {
                concepts: words
                    .iter()
                    .take(CONCEPTS_PER_TOPIC)
                    .map(|(concept, _)| names.name(*concept).to_owned())
                    .collect(),
                share: model.share(topic),
                near_a,
                near_c,
                papers: leading
                    .iter()
                    .take(PAPERS_PER_TOPIC)
                    .map(|&at| self.cited(papers[at]))
                    .collect::<Result<_>>()?,
            })
        };
        places.into_iter().take(shown).map(describe).collect()
    }

    /// Fits on the pairs that the latest papers linked, or with no dates the last ones. The network has seen those
    /// papers, which saves building a second one; no pair that is still unlinked has been called a link.
    pub(crate) fn fit_polynomial(&self) -> Result<Polynomial> {
        let (links, atlas, years) = (self.links()?, self.atlas()?, self.years()?);
        let until = earlier_slice(&years);
        let is_future = |(paper, year): (usize, &Option<i32>)| {
            until.map_or(Some(4 * paper >= 3 * years.len()), |until| Some((*year)? > until))
        };
        let history = history(&links.graph, years.iter().enumerate().map(is_future), |found| {
            links.concepts.quality(found.concept) >= LEAST_QUALITY
        });
        let trial = history.trial(history.new_links(FITTED_LINKS, self.seed), self.seed);
        let stage =
            Stage::begin(&*self.progress, "Fitting PolyMulti", trial.linked.len() + trial.random.len());
        let measure = |pair: &[u32; 2]| {
            stage.advance(1)?;
            let [a, c] = pair.map(|concept| Resolved::without_narrower(ConceptId(concept), links));
            Ok(atlas.quick_metrics([&a, &c], true, self.seed))
        };
        let [linked, random] = [&trial.linked, &trial.random]
            .map(|pairs| pairs.par_iter().map(measure).collect::<Result<Vec<_>>>());
        Ok(Polynomial { fitted: PolyMulti::fit(&linked?, &random?, self.seed) })
    }
}
