//! What a concept might be linked to.

use lbd_core::ConceptId;
use lbd_ie::Kind;
use rayon::prelude::*;
use serde::Serialize;

use crate::connect::{Link, Start};
use crate::grouping::Group;
use crate::score::forecast::{Forecast, Point};
use crate::subject::Resolved;
use crate::{Bridge, Extent, Literature, Note, Result, Subject};

/// How many of A's closest neighbours are followed to find candidates.
const FOLLOWED: usize = 128;
/// The least number of candidates whose bridges are then counted in full.
const FINALISTS: usize = 160;
/// "Barely mentioned" is in at most this many papers, and at most one in `BARELY_SHARE` of either's.
const BARELY: u32 = 2;
const BARELY_SHARE: u32 = 10;
/// The share of the papers from which A is said to fill the corpus.
const SATURATED_PERCENT: u32 = 50;

/// The settings of [`Literature::discover`].
#[derive(Clone, Debug)]
pub struct DiscoverParams {
    /// How many candidates to give.
    pub top: usize,
    /// The type that candidates must have.
    pub kind: Option<Kind>,
    /// The only concepts or phrases to consider.
    pub among: Option<Vec<String>>,
    /// The most papers that may already hold both. By default it is 2, or fewer where that would be
    /// over a tenth of either concept's papers.
    pub max_direct: Option<u32>,
    /// How many bridges to give for each candidate.
    pub bridges: usize,
    /// How many sentences to give on each side of a bridge.
    pub sentences: usize,
}

impl Default for DiscoverParams {
    fn default() -> Self {
        Self { top: 20, kind: None, among: None, max_direct: None, bridges: 5, sentences: 1 }
    }
}

/// The answer to [`Literature::discover`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Discovery {
    /// How A was understood.
    pub a: Subject,
    /// The best candidates.
    pub candidates: Vec<Candidate>,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that it rests on.
    pub corpus: Extent,
}

/// A concept that this corpus never, or barely, mentions with A.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name.
    pub concept: String,
    /// Near-duplicates that it stands for.
    pub variants: Vec<String>,
    /// Its plain types, where they are known.
    pub types: Vec<Kind>,
    /// The evidence pooled over its bridges, times its own quality as a concept, times the root of the
    /// default score that the pair would have if both were of typical popularity.
    pub score: f32,
    /// The papers that hold it or a narrower concept.
    pub papers: u32,
    /// Those that also hold A.
    pub direct: u32,
    /// The papers in all of PubMed that hold both, once that has been checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pubmed: Option<usize>,
    /// Its best bridges, as [`Literature::connect`] gives them.
    pub bridges: Vec<Bridge>,
}

impl Discovery {
    /// The id of each paper that it quotes, in order and with repeats.
    pub fn paper_ids(&self) -> impl Iterator<Item = &str> {
        self.candidates
            .iter()
            .flat_map(|candidate| &candidate.bridges)
            .flat_map(|bridge| &bridge.evidence)
            .map(|found| found.id.as_str())
    }
}

struct Finalist {
    c: Resolved,
    link: Link,
    score: f32,
}

impl Literature {
    /// The concepts that are never, or barely, mentioned with `a`, ranked by the evidence of their
    /// bridges. `a` is read as in [`connect`](Self::connect).
    pub fn discover(&self, a: &str, params: &DiscoverParams) -> Result<Discovery> {
        let (start, forecast) = (Start::new(self, a)?, self.forecast()?);
        let point = forecast.space.point(&start.names.links.graph, &start.a.subject);
        let search = Search { start, forecast, point, params };
        let Start { names, a, .. } = &search.start;
        let neighbours = search.neighbours();
        let mut notes: Vec<Note> = search
            .saturation(&neighbours)
            .into_iter()
            .chain(a.notes())
            .chain(self.retraction_note()?)
            .collect();
        let mut finalists = match &params.among {
            Some(list) => search.listed(list, &mut notes)?,
            None => search.reached(&neighbours),
        };
        finalists.sort_by(|one, other| {
            other.score.total_cmp(&one.score).then_with(|| one.c.name.cmp(&other.c.name))
        });
        // What the user listed apart stays apart.
        let groups = names.group(
            finalists,
            |finalist| finalist.c.concept().filter(|_| params.among.is_none()),
            params.top,
        );
        if groups.is_empty() && params.top > 0 && params.among.is_none() {
            notes.push(Note::NoCandidates { kind: params.kind });
        }
        let has_vocabulary = !self.snapshot.attachments().is_empty() || !self.vocabularies.is_empty();
        let extracted = search.start.extraction_note()?;
        notes.extend(params.kind.and_then(|kind| match extracted {
            _ if kind.needs_extraction() && !search.start.findings.knows(kind) => {
                Some(Note::NotExtracted(kind))
            }
            None => (!has_vocabulary).then_some(Note::GuessedKinds),
            note => note,
        }));
        let candidates = groups.par_iter().map(|group| search.explain(group)).collect::<Result<_>>()?;
        Ok(Discovery { a: a.describe(names.links), candidates, notes, corpus: self.extent()? })
    }
}

struct Search<'a> {
    start: Start<'a>,
    forecast: &'a Forecast,
    point: Point,
    params: &'a DiscoverParams,
}

impl Search<'_> {
    fn neighbours(&self) -> Vec<ConceptId> {
        let Start { names, a, profile, .. } = &self.start;
        let others = profile.neighbours().into_iter().filter(|&concept| !a.is_related(concept, names));
        names
            .group(others, |concept| Some(*concept), FOLLOWED)
            .into_iter()
            .map(|group| group.leader)
            .collect()
    }

    fn saturation(&self, neighbours: &[ConceptId]) -> Option<Note> {
        let Start { names, a, .. } = &self.start;
        let percent =
            (100 * u64::from(a.papers()) / u64::from(names.links.graph.total().max(a.papers()))) as u32;
        let neighbours = names.of(&neighbours[..neighbours.len().min(6)]);
        (percent >= SATURATED_PERCENT).then(|| Note::Saturated {
            subject: a.name.clone(),
            percent,
            neighbours,
        })
    }

    fn is_new(&self, direct: u32, papers: u32) -> bool {
        direct
            <= self.params.max_direct.unwrap_or(BARELY.min(papers.min(self.start.a.papers()) / BARELY_SHARE))
    }

    fn direct(&self, c: &Resolved) -> u32 {
        c.subject.papers.intersection_len(&self.start.a.subject.papers) as u32
    }

    fn has_kind(&self, concept: Option<ConceptId>) -> bool {
        self.params.kind.is_none_or(|kind| {
            concept.is_some_and(|concept| {
                self.start.findings.kinds(self.start.names.links, concept).contains(kind)
            })
        })
    }

    /// A quick estimate picks the finalists, and only theirs are counted in full.
    fn reached(&self, neighbours: &[ConceptId]) -> Vec<Finalist> {
        let Start { names, a, profile, .. } = &self.start;
        let is_open = |&concept: &ConceptId| {
            self.has_kind(Some(concept))
                && self.is_new(profile.direct(concept), names.links.graph.count(concept))
                && !a.is_related(concept, names)
        };
        let open = profile
            .reach(neighbours)
            .into_iter()
            .filter(is_open)
            .map(|concept| (concept, Resolved::of_concept(concept, names.links)));
        let wanted = FINALISTS.max(self.params.top.saturating_mul(2));
        let new: Vec<_> =
            open.filter(|(_, c)| self.is_new(self.direct(c), c.papers())).take(wanted).collect();
        let finalists =
            new.into_par_iter().map(|(concept, c)| self.finalist(c, names.links.concepts.quality(concept)));
        finalists.filter(|finalist| finalist.score > 0.0).collect()
    }

    fn listed(&self, list: &[String], notes: &mut Vec<Note>) -> Result<Vec<Finalist>> {
        let Start { literature, names, a, .. } = &self.start;
        let (mut unknown, mut other_kind, mut linked, mut open) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for name in list {
            match literature.resolve_listed(name)? {
                None => unknown.push(name.clone()),
                Some(c) if !self.has_kind(c.concept()) => other_kind.push(name.clone()),
                Some(c)
                    if !self.is_new(self.direct(&c), c.papers())
                        || c.concept().is_some_and(|concept| a.is_related(concept, names)) =>
                {
                    linked.push(name.clone())
                }
                Some(c) => open.push(c),
            }
        }
        open.sort_by(|one, other| one.name.cmp(&other.name));
        open.dedup_by(|one, other| one.name == other.name);
        let (reached, unreached): (Vec<_>, Vec<_>) =
            open.into_par_iter().map(|c| self.finalist(c, 1.0)).partition(|finalist| finalist.score > 0.0);
        let unreached: Vec<String> = unreached.into_iter().map(|finalist| finalist.c.name).collect();
        notes.extend((!unknown.is_empty()).then_some(Note::Unknown(unknown)));
        notes.extend((!other_kind.is_empty()).then_some(Note::OtherKind(other_kind)));
        notes.extend((!linked.is_empty()).then_some(Note::AlreadyLinked(linked)));
        notes.extend((!unreached.is_empty()).then_some(Note::Unreached(unreached)));
        Ok(reached)
    }

    fn finalist(&self, c: Resolved, quality: f32) -> Finalist {
        let link = self.start.link(&c, self.params.bridges);
        let affinity = self
            .forecast
            .affinity(&self.point, &self.forecast.space.point(&self.start.names.links.graph, &c.subject));
        Finalist { score: link.score * quality * affinity.sqrt(), c, link }
    }

    fn explain(
        &self,
        Group { leader: Finalist { c, link, score }, variants }: &Group<Finalist>,
    ) -> Result<Candidate> {
        let names = &self.start.names;
        let kinds =
            c.concept().map(|concept| self.start.findings.kinds(names.links, concept)).unwrap_or_default();
        let mut types = Vec::from_iter(kinds.iter());
        types.sort_by_key(|&kind| kind.needs_extraction() && Some(kind) != self.params.kind);
        Ok(Candidate {
            concept: c.name.clone(),
            variants: names.of(variants),
            types,
            score: *score,
            papers: c.papers(),
            direct: self.direct(c),
            pubmed: None,
            bridges: self.start.explain(c, link, self.params.sentences)?,
        })
    }
}
