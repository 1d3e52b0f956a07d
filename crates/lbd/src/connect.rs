//! Why two concepts might be linked.

use std::sync::Arc;

use lbd_kg::{Profile, pooled_score};
use rayon::prelude::*;
use serde::Serialize;

use crate::extract::findings::Findings;
use crate::grouping::{Group, Names};
use crate::subject::Resolved;
use crate::{Claim, Error, Evidence, Extent, Hypothesis, Literature, Note, Result, Side, Subject, YearCount};

/// Enough bridges for a link's score, however few are shown.
const SCORED_BRIDGES: usize = 20;
const DIRECT_EVIDENCE: usize = 3;

/// The settings of [`Literature::connect`].
#[derive(Clone, Debug)]
pub struct ConnectParams {
    /// How many bridges to give.
    pub top: usize,
    /// How many sentences to give on each side of a bridge.
    pub sentences: usize,
    /// How many topics to give. With none there is no path and no metric either, and no vectors are trained.
    pub topics: usize,
}

impl Default for ConnectParams {
    fn default() -> Self {
        Self { top: 15, sentences: 1, topics: 5 }
    }
}

/// The answer to [`Literature::connect`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Connection {
    /// How A was understood.
    pub a: Subject,
    /// How C was understood.
    pub c: Subject,
    /// The [default score](crate::Scorer::Default), from 0 to 1. It compares links within one corpus.
    pub score: f32,
    /// The percentage of A's pairs with concepts as common as C that score lower, if there are enough of them.
    pub percentile: Option<f32>,
    /// The evidence pooled over the bridges.
    pub bridge_score: f32,
    /// How many papers already hold both.
    pub direct: u32,
    /// The dated ones among those, by year.
    pub direct_years: Vec<YearCount>,
    /// The best of those papers.
    pub direct_evidence: Vec<Evidence>,
    /// The best bridges.
    pub bridges: Vec<Bridge>,
    /// The path, the topics and the metrics.
    #[serde(flatten)]
    pub hypothesis: Hypothesis,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that it rests on.
    pub corpus: Extent,
}

impl Connection {
    /// The id of each paper that it quotes, in order and with repeats.
    pub fn paper_ids(&self) -> impl Iterator<Item = &str> {
        self.direct_evidence
            .iter()
            .chain(self.bridges.iter().flat_map(|bridge| &bridge.evidence))
            .map(|found| found.id.as_str())
            .chain(self.bridges.iter().flat_map(|bridge| &bridge.relations).map(|claim| claim.id.as_str()))
            .chain(self.hypothesis.papers().map(|paper| paper.id.as_str()))
    }
}

/// A concept that is found with A in some papers, and with C in others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bridge {
    /// Its name.
    pub concept: String,
    /// Near-duplicates that it stands for.
    pub variants: Vec<String>,
    /// From 0 to 1: how specific it is, and how well both sides support it.
    pub score: f32,
    /// The papers that hold it.
    pub papers: u32,
    /// Those that hold it and A, and not C.
    pub with_a: u32,
    /// Those that hold it and C, and not A.
    pub with_c: u32,
    /// The dated ones among those with A, by year.
    pub a_years: Vec<YearCount>,
    /// Likewise with C.
    pub c_years: Vec<YearCount>,
    /// The false discovery rate at which both sides are more than chance, where that can be tested.
    pub q_value: Option<f64>,
    /// The best sentences on the A side, and then on the C side.
    pub evidence: Vec<Evidence>,
    /// How the papers that have been [extracted](Literature::extract) relate it to A, and then to C.
    pub relations: Vec<Claim>,
}

/// The A of a question.
pub(crate) struct Start<'a> {
    pub literature: &'a Literature,
    pub names: Names<'a>,
    pub a: Resolved,
    pub profile: Profile<'a>,
    pub findings: Arc<Findings>,
}

/// The distinct bridges from A to one C.
pub(crate) struct Link {
    pub bridges: Vec<Group<lbd_kg::Bridge>>,
    pub score: f32,
}

impl<'a> Start<'a> {
    pub fn new(literature: &'a Literature, name: &str) -> Result<Self> {
        let (links, a) = (literature.links()?, literature.resolve(name)?);
        Ok(Self {
            literature,
            names: Names::new(links),
            profile: links.graph.profile(a.subject.clone()),
            a,
            findings: literature.findings()?,
        })
    }

    pub fn extraction_note(&self) -> Result<Option<Note>> {
        let (readers, papers) = (self.findings.readers.clone(), self.literature.extent()?.papers);
        Ok((!readers.is_empty()).then_some(Note::Extracted { readers, papers }))
    }

    pub fn link(&self, c: &Resolved, bridges: usize) -> Link {
        let is_third = |bridge: &lbd_kg::Bridge| {
            ![&self.a, c].iter().any(|end| end.is_related(bridge.concept, &self.names))
        };
        let ranked = self.profile.bridges(&c.subject).into_iter().filter(is_third);
        let mut groups = self.names.group(ranked, |bridge| Some(bridge.concept), bridges.max(SCORED_BRIDGES));
        let score =
            pooled_score(groups.iter().map(|group| group.leader.score), [self.a.papers(), c.papers()]);
        groups.truncate(bridges);
        Link { bridges: groups, score }
    }

    /// Gives the bridges of a link their names, q-values and sentences.
    pub fn explain(&self, c: &Resolved, link: &Link, sentences: usize) -> Result<Vec<Bridge>> {
        let (links, q_values) = (self.names.links, self.profile.q_values(&c.subject).unwrap_or_default());
        let explain = |Group { leader, variants }: &Group<lbd_kg::Bridge>| {
            let b = Resolved::without_narrower(leader.concept, links);
            let (mut evidence, mut relations) = (Vec::new(), Vec::new());
            let (mut a_years, mut c_years) = (Vec::new(), Vec::new());
            for (side, end, other, years) in
                [(Side::A, &self.a, c, &mut a_years), (Side::C, c, &self.a, &mut c_years)]
            {
                let papers = (&b.subject.papers & &end.subject.papers) - &other.subject.papers;
                *years = self.literature.per_year(&papers)?;
                evidence.extend(self.literature.evidence([end, &b], &papers, side, sentences)?);
                relations.extend(self.findings.claims(
                    self.literature,
                    end,
                    leader.concept,
                    &papers,
                    side,
                )?);
            }
            Ok(Bridge {
                variants: self.names.of(variants),
                score: leader.score,
                papers: b.papers(),
                concept: b.name,
                with_a: leader.with_a,
                with_c: leader.with_c,
                a_years,
                c_years,
                q_value: q_values
                    .binary_search_by_key(&leader.concept, |(concept, _)| *concept)
                    .ok()
                    .map(|at| q_values[at].1),
                evidence,
                relations,
            })
        };
        link.bridges.par_iter().map(explain).collect()
    }
}

impl Literature {
    /// The concepts that bridge `a` and `c`, with the sentences on each side. Each may be a concept, a
    /// phrase, or a Boolean query over them, and a concept includes its synonyms and narrower terms.
    pub fn connect(&self, a: &str, c: &str, params: &ConnectParams) -> Result<Connection> {
        let (start, end) = (Start::new(self, a)?, self.resolve(c)?);
        if start.a.is_same(&end) {
            return Err(Error::SameConcept { a: a.to_owned(), c: c.to_owned() });
        }
        let link = start.link(&end, params.top);
        let bridges = start.explain(&end, &link, params.sentences)?;
        let both = &start.a.subject.papers & &end.subject.papers;
        let mut notes: Vec<Note> =
            start.a.notes().chain(end.notes()).chain(self.retraction_note()?).collect();
        let contained = [(&start.a, &end), (&end, &start.a)]
            .into_iter()
            .find(|(inner, _)| u64::from(inner.papers()) == both.len());
        let contained = contained
            .map(|(inner, outer)| Note::Contained { inner: inner.name.clone(), outer: outer.name.clone() });
        notes.extend(contained.or((link.score == 0.0).then_some(Note::NoBridges)));
        notes.extend(bridges.first().filter(|bridge| bridge.q_value.is_none()).map(|_| Note::Untestable));
        notes.extend(start.extraction_note()?.filter(|_| !bridges.is_empty()));
        let (score, percentile) = start.overall_score(&end)?;
        let hypothesis =
            (params.topics > 0).then(|| self.hypothesis([&start.a, &end], params.topics, &mut notes));
        Ok(Connection {
            hypothesis: hypothesis.transpose()?.unwrap_or_default(),
            a: start.a.describe(start.names.links),
            c: end.describe(start.names.links),
            score,
            percentile,
            bridge_score: link.score,
            direct: both.len() as u32,
            direct_years: self.per_year(&both)?,
            direct_evidence: self.evidence(
                [&start.a, &end],
                &both,
                Side::Direct,
                DIRECT_EVIDENCE.max(params.sentences),
            )?,
            bridges,
            notes,
            corpus: self.extent()?,
        })
    }
}
