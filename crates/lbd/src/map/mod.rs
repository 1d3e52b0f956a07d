//! The map of an area: its papers, what ties them, and its topics.

mod area;
#[cfg(feature = "formats")]
mod files;
mod overview;
mod words;

use std::ops::RangeInclusive;

use lbd_core::ConceptId;
use lbd_kg::{SimilarityParams, Tie, WeightedGraph};
use lbd_retrieve::Query;
use serde::Serialize;

pub use self::area::{Area, Order};
use self::area::{Member, Selected};
pub use self::overview::{Leader, Overview, Rising, YearCount};
use crate::{Error, Extent, Literature, Note, Result};

const TOPICS: RangeInclusive<usize> = 4..=12;
/// A topic has at least one in so many of the papers, and at least two.
const SMALLEST_TOPIC: usize = 40;
/// Below so many papers for each topic, no more are sought than the ties show.
const PAPERS_PER_TOPIC: usize = 8;
const KEYWORDS: usize = 5;
/// A paper is typical of its topic by how many of so many keywords it holds.
const TRAITS: usize = 12;

/// The settings of [`Literature::map`].
#[derive(Clone, Debug, PartialEq)]
pub struct MapParams {
    /// The most papers on the map, up to [`MOST_PAPERS`](Self::MOST_PAPERS).
    pub papers: usize,
    /// Which come first.
    pub order: Order,
    /// The [number](MapTopic::number) of a topic to map in its turn, then of one within that, and so on.
    pub zoom: Vec<usize>,
    /// How much each kind of tie weighs.
    pub similarity: SimilarityParams,
}

impl MapParams {
    /// In one field most pairs of papers share a reference, so the ties grow with the square of the papers.
    pub const MOST_PAPERS: usize = 5000;
}

impl Default for MapParams {
    fn default() -> Self {
        Self { papers: 1000, order: Order::Key, zoom: Vec::new(), similarity: SimilarityParams::default() }
    }
}

/// The answer to [`Literature::map`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// What it is of.
    pub title: String,
    /// How many papers the area has.
    pub matching: usize,
    /// Those on the map, in the order that was asked for.
    pub papers: Vec<MappedPaper>,
    /// Between them, by their positions.
    pub ties: Vec<Tie>,
    /// The largest first. Papers that are tied to no topic make up the last.
    pub topics: Vec<MapTopic>,
    /// That of the topics.
    pub modularity: f64,
    /// The area's years, authors, venues and most noted papers.
    pub overview: Overview,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that it was drawn from.
    pub corpus: Extent,
    pub(crate) query: Option<Query>,
    pub(crate) order: Order,
}

/// A paper on a map.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MappedPaper {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its first authors and its year, as in "Ray et al. 2004".
    pub label: String,
    /// Its year.
    pub year: Option<i32>,
    /// How many papers of the corpus cite it.
    pub citations: usize,
    /// Its PageRank among the papers of the corpus.
    pub page_rank: f32,
    /// The address of its page.
    pub link: Option<String>,
    /// The [number](MapTopic::number) of its topic.
    pub topic: usize,
    /// How much it deserves a place in a review.
    #[serde(skip)]
    pub(crate) merit: f32,
}

/// Papers that are more tied to each other than to the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MapTopic {
    /// Counted from 1.
    pub number: usize,
    /// The concepts that tell it from the others. No two topics share one.
    pub keywords: Vec<String>,
    /// How many papers it has.
    pub papers: usize,
    /// How many in each year.
    pub years: Vec<YearCount>,
    /// Whether its papers are only those that are left over.
    pub is_rest: bool,
}

/// All the ties between the papers of two topics.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicTie {
    /// Their [numbers](MapTopic::number), the lower first.
    pub topics: [usize; 2],
    /// The sum of the ties' weights.
    pub weight: f32,
}

impl Map {
    pub(crate) fn topic_ties(&self) -> Vec<TopicTie> {
        let mut sums = std::collections::BTreeMap::new();
        for tie in &self.ties {
            let mut topics = tie.ends.map(|end| self.papers[end as usize].topic);
            topics.sort_unstable();
            *sums.entry(topics).or_default() += tie.weight;
        }
        let between = sums.into_iter().filter(|([one, other], _)| one != other);
        between.map(|(topics, weight)| TopicTie { topics, weight }).collect()
    }
}

impl MapTopic {
    /// What to call it.
    pub fn name(&self) -> String {
        if self.keywords.is_empty() { "Other papers".into() } else { self.keywords.join(" · ") }
    }
}

/// "Ray et al. 2004", "Ray and Lee 2004", or with no author the id.
pub(crate) fn label(paper: &lbd_corpus::Paper) -> String {
    let surname = |author: &String| author.split(',').next().unwrap_or_default().trim().to_owned();
    let names = match &paper.authors[..] {
        [] => paper.id.clone(),
        [only] => surname(only),
        [first, second] => format!("{} and {}", surname(first), surname(second)),
        [first, ..] => format!("{} et al.", surname(first)),
    };
    paper.year.iter().fold(names, |names, year| format!("{names} {year}"))
}

fn count(topics: &[Option<u32>]) -> u32 {
    topics.iter().flatten().max().map_or(0, |last| last + 1)
}

/// Each paper's topic. If some have none, a place is kept for them.
fn split(graph: &WeightedGraph, papers: usize, seed: u64) -> Vec<Option<u32>> {
    let (least, most) = ((papers / PAPERS_PER_TOPIC).clamp(1, *TOPICS.start()), *TOPICS.end());
    let find = |most| graph.topics(least..=most, (papers / SMALLEST_TOPIC).max(2), seed);
    let found = find(most);
    if found.contains(&None) && count(&found) as usize == most { find(most - 1) } else { found }
}

impl Literature {
    /// Maps an area: citation, co-citation, coupling and text in one graph, and its Louvain communities as topics. An area
    /// with no papers gives an empty map, whose notes say why.
    pub fn map(&self, area: impl Into<Area>, params: &MapParams) -> Result<Map> {
        if !(1..=MapParams::MOST_PAPERS).contains(&params.papers) {
            return Err(Error::MapSize { papers: params.papers });
        }
        let area = area.into();
        let query = if let Area::Query(text) = &area { Some(Query::parse(text)) } else { None };
        let mut selected = self.select(&area, params)?;
        let mut map = self.draw(&selected, query, params)?;
        let zoom = if selected.members.is_empty() { &[][..] } else { &params.zoom };
        for &number in zoom {
            let topic = map.topics.iter().find(|topic| topic.number == number);
            let topic = topic.ok_or(Error::UnknownTopic { number, topics: map.topics.len() })?;
            let mut topics = map.papers.iter().map(|paper| paper.topic);
            selected.members.retain(|_| topics.next() == Some(number));
            selected.title = format!("{}, topic {number} ({})", selected.title, topic.name());
            selected.matching = topic.papers;
            selected.notes.retain(|note| !matches!(note, Note::InPassing(_) | Note::Retracted(_)));
            map = self.draw(&selected, map.query, params)?;
        }
        Ok(map)
    }

    fn draw(
        &self,
        Selected { title, matching, members, notes }: &Selected,
        query: Option<Query>,
        params: &MapParams,
    ) -> Result<Map> {
        let (bibliography, links) = (self.bibliography()?, self.links()?);
        let numbers = Vec::from_iter(members.iter().map(|member| member.number));
        let ties = params.similarity.ties(bibliography, &numbers, &words::weighted_terms(members, links));
        let graph = WeightedGraph::new(members.len(), ties.iter().map(|tie| (tie.ends, tie.weight)));
        let found = split(&graph, members.len(), self.seed);
        let (rest, is_split) = (count(&found), count(&found) > 0);
        let owners = Vec::from_iter(found.iter().map(|topic| topic.unwrap_or(rest)));

        let mut groups = vec![Vec::<&Member>::new(); rest as usize + usize::from(found.contains(&None))];
        members.iter().zip(&owners).for_each(|(member, &topic)| groups[topic as usize].push(member));
        let mut traits = words::keywords(&groups, query.as_ref(), links, TRAITS);
        traits.iter_mut().skip(rest as usize).filter(|_| is_split).for_each(Vec::clear);
        let typicality = |member: &Member, topic: u32| {
            let is_held = |concept: &&ConceptId| links.graph.places(member.number, **concept).is_in_text();
            (traits[topic as usize].iter().filter(is_held).count() as f32 / TRAITS as f32).sqrt()
        };
        let paper = |(member @ Member { number, paper, merit }, &topic): (&Member, &u32)| MappedPaper {
            id: paper.id.clone(),
            title: paper.title.clone(),
            label: label(paper),
            year: paper.year,
            citations: bibliography.citers(*number).len(),
            page_rank: bibliography.page_rank(*number),
            link: paper.link(),
            topic: topic as usize + 1,
            merit: merit + if params.order == Order::Key { typicality(member, topic) } else { 0.0 },
        };
        let papers = Vec::from_iter(members.iter().zip(&owners).map(paper));
        let topic = |(at, (group, traits)): (usize, (&Vec<&Member>, &Vec<ConceptId>))| MapTopic {
            number: at + 1,
            keywords: traits.iter().take(KEYWORDS).map(|&concept| words::name(concept, links)).collect(),
            papers: group.len(),
            years: YearCount::of(group.iter().map(|member| member.paper.year)),
            is_rest: is_split && at == rest as usize,
        };
        let is_by_text = members.len() > 1
            && ties.iter().all(|tie| tie.coupling + tie.co_citations == 0 && !tie.is_citation);
        Ok(Map {
            title: title.clone(),
            matching: *matching,
            topics: groups.iter().zip(&traits).enumerate().map(topic).collect(),
            modularity: graph.modularity(&owners, 1.0),
            overview: self.overview(members, &papers)?,
            notes: notes.iter().cloned().chain(is_by_text.then_some(Note::TextAlone)).collect(),
            corpus: self.extent()?,
            order: params.order,
            papers,
            ties,
            query,
        })
    }
}
