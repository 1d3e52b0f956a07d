//! The relations and types that are known of a corpus without running a model: those that `extract` has kept, and those
//! that papers came with.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use lbd_core::{Array, ConceptId, Stage, Strings};
use lbd_corpus::{Field, Paper};
use lbd_ie::extraction::{Extraction, Extractor, GENERIC, Imported, LIKELY};
use lbd_ie::{Kind, Kinds, name_key};
use lbd_kg::{Edge, PaperSet, RelationGraph};
use rayon::prelude::*;
use serde::Serialize;

use super::linking::{concept_of, kind_of};
use super::reader::Row;
use super::report::{evidence, negates};
use super::source::Source;
use crate::indexes::Links;
use crate::kept::Kept;
use crate::subject::Resolved;
use crate::{Literature, Quote, Result, Side};

/// A leg of a bridge shows at most this many types of relation.
const SHOWN: usize = 2;

/// What the papers say of how two concepts are related.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// Which two.
    pub side: Side,
    /// The name of one.
    pub head: String,
    /// That of the other.
    pub tail: String,
    /// The type of the relation.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether it runs from the head to the tail.
    pub directed: bool,
    /// How many papers state it.
    pub papers: usize,
    /// The surest of them.
    pub id: String,
    /// Its year.
    pub year: Option<i32>,
    /// How sure.
    pub confidence: f32,
    /// Its sentence.
    #[serde(flatten)]
    pub quote: Quote,
}

/// The first nodes of its graph are the concepts. The others are the names that are no concept.
pub(crate) struct Findings {
    graph: RelationGraph,
    /// Of those others, sorted.
    keys: Strings,
    /// Of each concept that the taggers mostly give one type.
    kinds: Array<Kinds>,
    /// Of each type of relation: its name, and whether it is directed.
    relations: Vec<(String, bool)>,
    /// How many papers each tagger has read.
    pub readers: Vec<(String, usize)>,
}
lbd_core::stored!(Findings { graph, keys, kinds; relations, readers });

/// A concept, or else the key of a name.
type Node = Result<ConceptId, String>;

/// One paper's share.
struct Part {
    tagger: String,
    paper: u32,
    votes: Vec<(ConceptId, Kind)>,
    edges: Vec<([Node; 2], (String, bool), Edge)>,
}

impl Part {
    /// Only a likely relation that one sentence states, and does not negate, becomes an edge.
    fn new(links: &Links, paper: &Paper, number: u32, Row { tagger, extraction: found }: Row) -> Self {
        let concepts = Vec::from_iter(
            found.entities.iter().map(|entity| concept_of(&links.concepts, paper, &found, entity)),
        );
        let (owners, Extraction { entities, .. }) = (found.entity_numbers(), &found);
        let node = |mention: usize| {
            let (entity, concept) = (&entities[owners[mention]], concepts[owners[mention]]);
            (entity.kind != GENERIC).then(|| concept.ok_or_else(|| name_key(&entity.name)))
        };
        let edges = found
            .distinct_relations()
            .into_iter()
            .filter(|relation| relation.confidence >= LIKELY)
            .filter_map(|relation| {
                let quotes = evidence(paper, &found, relation);
                let [quote] = Some(&quotes[..]).filter(|quotes| !negates(quotes))? else { return None };
                let text = match quote.field {
                    Field::Title => 0,
                    Field::Abstract => 1,
                    Field::Section(number) => 2 + number,
                };
                let (year, sentence) =
                    (paper.year.unwrap_or(Edge::UNDATED), [text, quote.start, quote.end].map(|at| at as u32));
                let edge = Edge {
                    head: 0,
                    tail: 0,
                    kind: 0,
                    confidence: relation.confidence,
                    paper: number,
                    year,
                    sentence,
                };
                Some((
                    [node(relation.head)?, node(relation.tail)?],
                    (relation.kind.clone(), relation.is_directed),
                    edge,
                ))
            });
        let votes =
            entities.iter().zip(&concepts).filter_map(|(entity, concept)| concept.zip(kind_of(entity)));
        Self { tagger, paper: number, votes: votes.collect(), edges: edges.collect() }
    }
}

/// A concept has each type that a third of the papers that hold it, and were read, give it.
fn voted_kinds(Links { concepts, graph }: &Links, parts: &[Part]) -> Array<Kinds> {
    let (read, mut votes) =
        (PaperSet::from_iter(parts.iter().map(|part| part.paper)), HashMap::<_, u64>::default());
    parts.iter().flat_map(|part| &part.votes).for_each(|vote| *votes.entry(vote).or_default() += 1);
    let mut kinds = vec![Kinds::default(); if parts.is_empty() { 0 } else { concepts.ids().len() }];
    for (&(concept, kind), votes) in votes {
        if 3 * votes >= graph.papers(concept).intersection_len(&read) {
            kinds[concept.index()] = kinds[concept.index()].with([kind]);
        }
    }
    kinds.into()
}

impl Findings {
    pub fn build(literature: &Literature, source: Option<&Source>) -> Result<Self> {
        let kept = Kept::<u8>::open(source.map(|source| source.folder.clone()));
        let (links, digests) = (literature.links()?, literature.digests()?);
        let places = &literature.selection()?.places;
        let is_known = |&at: &usize| {
            literature.is_trusted(places[at])
                && (digests[at].is_annotated > 0 || kept.get(&digests[at].key).is_some())
        };
        let known = Vec::from_iter((0..digests.len()).filter(is_known));
        let stage = Stage::begin(&*literature.progress, "Gathering relations", known.len());
        let part = |&number: &usize| {
            let paper = literature.paper_in_turn(number as u32)?;
            stage.advance(1)?;
            let is_tagged =
                paper.annotations.is_empty() || source.is_some_and(|source| !source.prefers_imported);
            let row = match kept
                .get(&digests[number].key)
                .filter(|_| is_tagged)
                .and_then(|bytes| Row::decode(bytes, &paper))
            {
                None if !paper.annotations.is_empty() => {
                    Some(Row { tagger: Imported.name().into(), extraction: Imported.extract(&paper, &[])? })
                }
                row => row,
            };
            Ok(row.map(|row| Part::new(links, &paper, number as u32, row)))
        };
        Ok(Self::of_parts(
            links,
            &known.par_iter().map(part).filter_map(Result::transpose).collect::<Result<Vec<_>>>()?,
        ))
    }

    fn of_parts(links: &Links, parts: &[Part]) -> Self {
        let (all, mut readers) =
            (|| parts.iter().flat_map(|part| &part.edges), BTreeMap::<String, usize>::new());
        parts.iter().for_each(|part| *readers.entry(part.tagger.clone()).or_default() += 1);
        let keys = std::collections::BTreeSet::from_iter(
            all().flat_map(|(ends, ..)| ends).filter_map(|node| node.as_ref().err()),
        );
        let relations = Vec::from_iter(
            std::collections::BTreeSet::from_iter(all().map(|(_, kind, _)| kind)).into_iter().cloned(),
        );
        let keys = Strings::from_iter(keys);
        let number = |node: &Node| match node {
            Ok(concept) => concept.0,
            Err(key) => (links.concepts.ids().len() + keys.find_sorted(key).unwrap_or(0)) as u32,
        };
        let edges = all().filter(|([head, tail], ..)| head != tail).map(|([head, tail], kind, edge)| Edge {
            head: number(head),
            tail: number(tail),
            kind: relations.partition_point(|other| other < kind) as u32,
            ..*edge
        });
        Self {
            graph: RelationGraph::new(edges.collect()),
            kinds: voted_kinds(links, parts),
            readers: readers.into_iter().collect(),
            keys,
            relations,
        }
    }

    pub fn knows(&self, kind: Kind) -> bool {
        self.kinds.iter().any(|kinds| kinds.contains(kind))
    }

    /// A vocabulary's word is final. Otherwise the taggers' types replace those that were guessed, but a guessed drug that
    /// they call a chemical is still a drug.
    pub fn kinds(&self, links: &Links, concept: ConceptId) -> Kinds {
        let (guessed, voted) =
            (links.concepts.kinds(concept), self.kinds.get(concept.index()).copied().unwrap_or_default());
        match voted.is_empty() || (links.concepts.vocabulary_id(concept).is_some() && !guessed.is_empty()) {
            true => guessed,
            false => voted
                .with(guessed.iter().filter(|&kind| kind == Kind::Drug && voted.contains(Kind::Chemical))),
        }
    }

    /// The commonest relations that `papers` state between `end` and the concept `bridge`.
    pub fn claims(
        &self,
        literature: &Literature,
        end: &Resolved,
        bridge: ConceptId,
        papers: &PaperSet,
        side: Side,
    ) -> Result<Vec<Claim>> {
        let concepts = &literature.links()?.concepts;
        let phrases = end.phrases().filter_map(|phrase| {
            Some(((concepts.ids().len() + self.keys.find_sorted(&name_key(phrase))?) as u32, phrase))
        });
        let phrases = HashMap::from_iter(phrases);
        let is_end = |node: u32| {
            phrases.contains_key(&node) || end.subject.concepts.binary_search(&ConceptId(node)).is_ok()
        };
        let mut groups = BTreeMap::<_, Vec<&Edge>>::new();
        for edge in
            self.graph.of(bridge.0).filter(|edge| is_end(edge.other(bridge.0)) && papers.contains(edge.paper))
        {
            groups
                .entry((edge.kind, self.relations[edge.kind as usize].1 && edge.head == bridge.0))
                .or_default()
                .push(edge);
        }
        let count = |edges: &[&Edge]| edges.chunk_by(|one, next| one.paper == next.paper).count();
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|edges| Reverse(count(edges)));
        let claim = |edges: &Vec<&Edge>| {
            let best = edges
                .iter()
                .fold(edges[0], |best, edge| if edge.confidence > best.confidence { edge } else { best });
            let ([text, start, end], paper) =
                (best.sentence.map(|at| at as usize), literature.paper_numbered(best.paper)?);
            let field = [Field::Title, Field::Abstract]
                .get(text)
                .copied()
                .unwrap_or(Field::Section(text.saturating_sub(2)));
            let [head, tail] = [best.head, best.tail].map(|node| {
                phrases.get(&node).copied().unwrap_or_else(|| concepts.name(ConceptId(node))).to_owned()
            });
            let ((kind, directed), quote) = (
                self.relations[best.kind as usize].clone(),
                Quote::new(&paper, field, start..end, Vec::new()),
            );
            Ok(Claim {
                side,
                head,
                tail,
                kind,
                directed,
                papers: count(edges),
                id: paper.id,
                year: paper.year,
                confidence: best.confidence,
                quote,
            })
        };
        groups.iter().take(SHOWN).map(claim).collect()
    }
}
