//! Choosing the papers of an area.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use lbd_core::checksum;
use lbd_corpus::Paper;
use lbd_corpus::text::terms;
use lbd_ie::is_everyday_word;
use lbd_kg::PaperSet;
use lbd_retrieve::{Hit, KeywordIndex, Query};
use rayon::prelude::*;

use super::MapParams;
use crate::{Literature, Note, Result};

/// A text is sought by this many of its commonest words.
const GIST: usize = 60;
/// A paper is near a text if it is among so many, and has this share of the nearest one's score.
const NEAR: (usize, f32) = (200, 0.3);
/// What a citation between them adds to the nearness of two papers, as a share of the nearest one's score.
const CITED: f32 = 0.25;
/// Papers are read at least so many at a time.
const LEAST_PART: usize = 200;
const SUGGESTIONS: usize = 3;

/// The papers that a [map](Literature::map) or a [review](Literature::review) is of. A `&str` is a query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Area {
    /// Those that match all of a [query](Query::parse)'s terms.
    Query(String),
    /// The paper with this id, and those near it in words or citations.
    Near(String),
    /// Those near this text, such as the draft of a paper.
    Draft(String),
    /// Those with these ids. A note names any that are not there.
    Papers(Vec<String>),
    /// All of them.
    Corpus,
}

impl From<&str> for Area {
    fn from(query: &str) -> Self {
        Self::Query(query.to_owned())
    }
}

/// Which papers come first: for the map if there are too many, and then for the review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// By relevance and citations together, and in a review by how typical of its topic each is.
    #[default]
    Key,
    /// By BM25.
    Relevant,
    /// By how many papers of the corpus cite them.
    Cited,
    /// By year.
    Recent,
}

pub(super) struct Member {
    pub number: u32,
    pub paper: Paper,
    /// By the order. That of the paper that the others are near is infinite.
    pub merit: f32,
}

pub(super) struct Selected {
    pub title: String,
    pub matching: usize,
    /// The best first.
    pub members: Vec<Member>,
    pub notes: Vec<Note>,
}

/// It needs every term, and ranks papers higher in which the words stand together.
pub(super) fn strict(text: &str) -> Query {
    let together = |part: Query| match &part {
        Query::Words(words) if words.contains(' ') => Query::Or(vec![Query::Phrase(words.clone()), part]),
        _ => part,
    };
    match Query::parse(text) {
        Query::Plain(parts) => Query::And(parts.into_iter().map(together).collect()),
        boolean => boolean,
    }
}

/// The parts of a plain query that finds the papers nearest to `text`.
fn near_words(text: &str) -> Vec<Query> {
    let mut counts = HashMap::<String, usize>::default();
    let words = terms(text)
        .map(|term| term.text)
        .filter(|word| word.len() > 2 && word.starts_with(char::is_alphabetic));
    words.for_each(|word| *counts.entry(word.to_lowercase()).or_default() += 1);
    let mut words = Vec::from_iter(counts.into_iter().filter(|(word, _)| !is_everyday_word(word)));
    words.sort_by(|one, other| {
        other.1.cmp(&one.1).then(other.0.len().cmp(&one.0.len())).then(one.0.cmp(&other.0))
    });
    // A word counts again each time that its count doubles.
    let repeated = words
        .into_iter()
        .take(GIST)
        .flat_map(|(word, count)| vec![Query::Words(word); 1 + count.ilog2() as usize]);
    repeated.collect()
}

impl Literature {
    pub(super) fn select(&self, area: &Area, params: &MapParams) -> Result<Selected> {
        let (places, mut notes) = (self.places_to_index()?, Vec::new());
        let alike = |paper| Hit { paper, score: 1.0 };
        let (title, mut hits) = match area {
            Area::Query(query) => {
                (query.trim().to_owned(), self.keywords()?.search(&strict(query), usize::MAX)?.hits)
            }
            Area::Near(id) => {
                let (number, paper) = (self.number_of(id)?, self.paper(id)?);
                let text = Vec::from_iter(lbd_ie::passages(&paper).map(|it| &paper.text(it.field)[it.span]))
                    .join(" ");
                (
                    format!("papers near “{}”", paper.title),
                    self.near(&format!("{} {text}", paper.title), Some(number))?,
                )
            }
            Area::Draft(text) => ("papers near the draft".into(), self.near(text, None)?),
            Area::Papers(ids) => {
                let is_known = |id: &&String| {
                    self.snapshot.find(id).into_iter().any(|place| self.number_in(places, place).is_some())
                };
                let (known, unknown): (Vec<_>, Vec<_>) = ids.iter().partition(is_known);
                notes.extend(
                    (!unknown.is_empty()).then(|| Note::Unknown(unknown.into_iter().cloned().collect())),
                );
                let numbers = known.into_iter().map(|id| self.number_of(id)).collect::<Result<PaperSet>>()?;
                ("the listed papers".into(), numbers.into_iter().map(alike).collect())
            }
            Area::Corpus => ("the whole corpus".into(), (0..places.len() as u32).map(alike).collect()),
        };
        let found = hits.len();
        hits.retain(|hit| self.is_trusted(places[hit.paper as usize]));
        notes.extend((hits.len() < found).then_some(Note::Retracted(found - hits.len())));
        match area {
            Area::Query(query) if found == 0 => notes.push(self.why_no_match(query)?),
            Area::Draft(_) if found == 0 => notes.push(Note::NothingNear),
            _ => {}
        }

        let mut ranked = self.ranked(&hits, params.order)?;
        if let Area::Near(id) = area {
            let own = self.number_of(id)?;
            ranked
                .iter_mut()
                .filter(|(paper, _)| *paper == own)
                .for_each(|(_, merit)| *merit = f32::INFINITY);
            ranked.sort_by_key(|(paper, _)| *paper != own);
        }
        let (mut members, mut passing) = (Vec::new(), Vec::new());
        for part in ranked.chunks(params.papers.max(LEAST_PART)) {
            let load = |&(number, merit): &(u32, f32)| {
                Ok(Member { number, merit, paper: self.paper_numbered(number)? })
            };
            let mut part = part.par_iter().map(load).collect::<Result<Vec<_>>>()?;
            if let Area::Query(query) = area {
                let numbers = passing_mentions(&part, &strict(query))?;
                part.retain(|member| !numbers.contains(&member.number));
                passing.extend(numbers);
            }
            members.extend(part);
            if members.len() >= params.papers {
                break;
            }
        }
        let matching = hits.len() - passing.len();
        members.truncate(params.papers);
        notes.extend(
            (members.len() < matching).then_some(Note::PartlyMapped { mapped: members.len(), matching }),
        );
        notes.extend((!passing.is_empty()).then_some(Note::InPassing(passing.len())));
        Ok(Selected { title, matching, members, notes })
    }

    fn near(&self, text: &str, own: Option<u32>) -> Result<Vec<Hit>> {
        let mut hits = self.keywords()?.search(&Query::Plain(near_words(text)), usize::MAX)?.hits;
        hits.retain(|hit| Some(hit.paper) != own);
        let best = hits.first().map_or(1.0, |hit| hit.score);
        if let Some(own) = own {
            let bibliography = self.bibliography()?;
            let is_linked = |paper| {
                [bibliography.references(own), bibliography.citers(own)]
                    .iter()
                    .any(|all| all.binary_search(&paper).is_ok())
            };
            hits.iter_mut().filter(|hit| is_linked(hit.paper)).for_each(|hit| hit.score += CITED * best);
            hits.insert(0, Hit { paper: own, score: (1.0 + CITED) * best });
            hits.sort_by(|one, other| other.score.total_cmp(&one.score));
        }
        hits.truncate(hits.partition_point(|hit| hit.score >= NEAR.1 * best).min(NEAR.0));
        Ok(hits)
    }

    /// Each paper with its merit. Equals come in a seeded order of their ids, so that the first of many are a fair sample.
    fn ranked(&self, hits: &[Hit], order: Order) -> Result<Vec<(u32, f32)>> {
        let (places, bibliography) = (&self.selection()?.places, self.bibliography()?);
        let renown = |hit: &Hit| (bibliography.citers(hit.paper).len() as f32).ln_1p();
        let most = |measure: &dyn Fn(&Hit) -> f32| hits.iter().map(measure).fold(f32::MIN_POSITIVE, f32::max);
        let (best_score, best_renown) = (most(&|hit| hit.score), most(&renown));
        let merit = |hit: &Hit| match order {
            Order::Key => hit.score / best_score + renown(hit) / best_renown,
            Order::Relevant => hit.score,
            Order::Cited => renown(hit),
            Order::Recent => {
                self.snapshot.year(places[hit.paper as usize]).map_or(0.0, |year| year.max(0) as f32)
            }
        };
        let mut hits = hits.to_vec();
        // The bits of floats that are not negative sort as they do.
        hits.par_sort_by_cached_key(|hit| {
            let lot = checksum(
                format!("{} {}", self.seed, self.snapshot.id(places[hit.paper as usize])).as_bytes(),
            );
            (Reverse([merit(hit), hit.score].map(f32::to_bits)), lot)
        });
        Ok(hits.iter().map(|hit| (hit.paper, merit(hit))).collect())
    }

    fn why_no_match(&self, query: &str) -> Result<Note> {
        let (query, concepts) = (Query::parse(query), &self.links()?.concepts);
        let count = |term: &str| Ok((term.to_owned(), self.keywords()?.papers_with(term)?.len() as usize));
        let terms = query.terms().into_iter().map(count).collect::<Result<Vec<_>>>()?;
        let unknown = terms.iter().filter(|(_, papers)| *papers == 0);
        let near = unknown
            .flat_map(|(term, _)| concepts.near(term, SUGGESTIONS))
            .map(|concept| concepts.name(concept).to_owned());
        Ok(Note::NoneWithAll { near: near.collect(), terms })
    }
}

/// The numbers of the papers that match only through their full text. One with no abstract is given the benefit of the doubt.
fn passing_mentions(members: &[Member], query: &Query) -> Result<HashSet<u32>> {
    let is_doubtful =
        |Member { paper, .. }: &&Member| !paper.sections.is_empty() && !paper.abstract_text.is_empty();
    let front = |member: &Member| (member.number, Paper { sections: Vec::new(), ..member.paper.clone() });
    let (numbers, fronts): (Vec<u32>, Vec<Paper>) = members.iter().filter(is_doubtful).map(front).unzip();
    let mut passing = HashSet::from_iter(numbers.iter().copied());
    if !fronts.is_empty() {
        let hits = KeywordIndex::of(&fronts)?.search(query, usize::MAX)?.hits;
        hits.iter().for_each(|hit| _ = passing.remove(&numbers[hit.paper as usize]));
    }
    Ok(passing)
}
