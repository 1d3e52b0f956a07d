//! From only a question to a corpus in which something can be discovered.
//!
//! The papers of one search all mention its subject A, so nothing in them is new. We pick the concepts B
//! that are most specific to A, and sample the papers on each B that do not mention A.

use std::sync::Arc;

use lbd_core::{ConceptId, Stage};
use lbd_corpus::Paper;
use lbd_corpus::online::{Matches, PubMed};

use lbd_ie::Kind;

use super::check::concept_query;
use super::{Event, FetchParams, Fetcher};
use crate::grouping::Names;
use crate::{Literature, Result};

/// How many concepts are counted in PubMed for each bridge that is wanted.
const COUNTED_PER_BRIDGE: usize = 4;
/// A bridge must be in this many of A's papers, and be this good a concept.
const LEAST_PAPERS: u32 = 3;
const LEAST_QUALITY: f32 = 0.4;
/// A bridge with this many papers outside A keeps half its score: it must lead somewhere.
const HALF_USEFUL_PAPERS: f32 = 20.0;
/// What is no substance, process or disease is seldom a mechanism.
const UNTYPED: f32 = 0.4;

/// How far around a subject to fetch.
#[derive(Clone, Debug)]
pub struct AroundParams {
    /// How many bridges to follow.
    pub bridges: usize,
    /// How many papers to take for each.
    pub per_bridge: usize,
}

impl Default for AroundParams {
    fn default() -> Self {
        Self { bridges: 20, per_bridge: 200 }
    }
}

/// A concept of A's papers.
struct Neighbour {
    name: String,
    query: String,
    /// The papers of the sample that hold it.
    papers: f32,
    quality: f32,
}

impl Fetcher<'_> {
    /// Fetches `query` from PubMed, and then a sample of the literature of each of its bridges without it.
    pub fn around(&mut self, query: &str, params: &FetchParams, around: &AroundParams) -> Result<()> {
        self.check_corpus()?;
        let pubmed = PubMed::new(&self.services, params.until);
        let (total, pmids) = self.search_pubmed(&pubmed, query, params)?;
        if pmids.is_empty() {
            return Ok(());
        }
        let neighbours =
            neighbours(self.papers_with(&pmids)?, query, around.bridges.saturating_mul(COUNTED_PER_BRIDGE))?;
        let progress = Arc::clone(&self.progress);
        let stage = Stage::begin(&*progress, "Choosing bridges", neighbours.len());
        let mut bridges = Vec::new();
        for neighbour in neighbours {
            let outside = pubmed.best(&format!("({}) NOT ({query})", neighbour.query), around.per_bridge)?;
            bridges.push((
                neighbour.score(total as f32 / pmids.len() as f32, outside.total as f32),
                neighbour.name,
                outside,
            ));
            stage.advance(1)?;
        }
        drop(stage);
        bridges.retain(|(score, ..)| *score > 0.0);
        if bridges.is_empty() {
            (self.listener)(Event::NoBridges);
        }
        bridges.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (mut wanted, mut seen) = (Vec::new(), foldhash::HashSet::from_iter(pmids));
        for (_, concept, Matches { total, mut pmids, .. }) in bridges.into_iter().take(around.bridges) {
            pmids.truncate(around.per_bridge);
            (self.listener)(Event::Bridge { concept, total, taking: pmids.len() });
            wanted.extend(pmids.into_iter().filter(|pmid| seen.insert(pmid.clone())));
        }
        self.take_pmids(&pubmed, &wanted, params).map(drop)
    }

    fn papers_with(&self, pmids: &[String]) -> Result<Vec<Paper>> {
        let snapshot = self.snapshot()?;
        let places = pmids.iter().filter_map(|pmid| snapshot.find(&format!("pmid:{pmid}")).first().copied());
        Ok(places.map(|place| snapshot.paper(place)).collect::<Result<_, _>>()?)
    }
}

impl Neighbour {
    /// Specific means that much of its literature in PubMed is about A. `scale` is how many of A's papers
    /// each one of the sample stands for, and `outside` counts its papers without A.
    fn score(&self, scale: f32, outside: f32) -> f32 {
        let inside = self.papers * scale;
        self.quality * self.papers.ln_1p() * (inside / (inside + outside)).sqrt() * outside
            / (outside + HALF_USEFUL_PAPERS)
    }
}

/// The `limit` commonest good concepts of `papers` that are not their subject.
fn neighbours(papers: Vec<Paper>, subject: &str, limit: usize) -> Result<Vec<Neighbour>> {
    if papers.is_empty() {
        return Ok(Vec::new());
    }
    let literature = Literature::from_papers(papers)?;
    // PubMed's field tags, as in "migraine[mh]", are no part of a name.
    let subject: String = subject.split(['[', ']']).step_by(2).collect();
    let (links, subject) = (literature.links()?, literature.try_resolve(&subject)?);
    let (concepts, names) = (&links.concepts, Names::new(links));
    let is_usable = |&concept: &ConceptId| {
        concepts.papers(concept) >= LEAST_PAPERS
            && concepts.quality(concept) >= LEAST_QUALITY
            && !subject.as_ref().is_some_and(|subject| subject.is_related(concept, &names))
    };
    let is_mechanism = |kind| matches!(kind, Kind::Chemical | Kind::Gene | Kind::Process | Kind::Disease);
    let quality = |concept| {
        concepts.quality(concept)
            * if concepts.kinds(concept).iter().any(is_mechanism) { 1.0 } else { UNTYPED }
    };
    let weight = |concept: ConceptId| (concepts.papers(concept) as f32).sqrt() * quality(concept);
    let mut usable: Vec<ConceptId> = concepts.ids().filter(is_usable).collect();
    usable.sort_by(|&one, &other| weight(other).total_cmp(&weight(one)));
    let neighbour = |concept| Neighbour {
        name: concepts.name(concept).to_owned(),
        query: concept_query(concepts, concept),
        papers: concepts.papers(concept) as f32,
        quality: quality(concept),
    };
    Ok(names
        .group(usable, |concept| Some(*concept), limit)
        .into_iter()
        .map(|group| neighbour(group.leader))
        .collect())
}
