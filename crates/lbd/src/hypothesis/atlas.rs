//! MOLIERE's view of a corpus: a vector for each concept, and the network of papers, terms and vocabulary.

use lbd_core::vector::normalize;
use lbd_core::{Array, ConceptId, Places, Progress, Ragged, Stage};
use lbd_corpus::Paper;
use lbd_embed::{SkipGramParams, TfIdf, Vectors};
use lbd_kg::{Layer, Network, Node};
use lbd_retrieve::{ExactIndex, GraphParams, VectorIndex};
use rayon::prelude::*;

use crate::indexes::Links;
use crate::{Literature, Result};

const NO_VECTOR: u32 = u32::MAX;
/// A concept in fewer papers gets no vector, and joins nothing.
const LEAST_PAPERS: u32 = 2;
/// Small corpora get more passes, to see about this many tokens.
const TRAINED_TOKENS: usize = 5_000_000;
/// And large ones fewer, to see no more than this many, or else one pass.
const MOST_TRAINED_TOKENS: usize = 50_000_000;
/// MOLIERE links 100, among 24 million papers.
const NEIGHBOURS: usize = 10;
const EXACT_UP_TO: usize = 5000;
const SYNONYM_COST: f32 = 0.1;
const HIERARCHY_COST: f32 = 0.5;

pub(crate) struct Atlas {
    /// At unit length.
    pub vectors: Vectors,
    /// The row of each concept's vector.
    rows: Array<u32>,
    /// For each paper, a concept for each of its mentions and headings, without everyday ones.
    pub bags: Ragged<u32>,
    pub network: Network,
}
lbd_core::stored!(Atlas { vectors, rows, bags, network });

/// The paper with its full text in its abstract, which is where concepts are sought.
pub(crate) fn with_full_text(mut paper: Paper) -> Paper {
    for section in std::mem::take(&mut paper.sections) {
        paper.abstract_text.extend(["\n\n", &section.text]);
    }
    paper
}

impl Atlas {
    pub fn vector(&self, concept: u32) -> Option<&[f32]> {
        let row = self.rows[concept as usize];
        (row != NO_VECTOR).then(|| self.vectors.get(row as usize))
    }

    pub fn build(literature: &Literature) -> Result<Self> {
        let (links, progress) = (literature.links()?, &*literature.progress);
        let (texts, bags) = read_terms(literature, links)?;
        let known: Vec<ConceptId> =
            links.concepts.ids().filter(|&concept| links.graph.count(concept) >= LEAST_PAPERS).collect();
        let mut rows = vec![NO_VECTOR; links.concepts.ids().len()];
        known.iter().zip(0..).for_each(|(concept, row)| rows[concept.index()] = row);
        let texts: Ragged<u32> = texts
            .into_iter()
            .map(|text| {
                text.into_iter().map(|concept| rows[concept as usize]).filter(|&row| row != NO_VECTOR)
            })
            .collect();
        let tokens = texts.items().len().max(1);
        let epochs = (TRAINED_TOKENS / tokens).clamp(5, 20).min(MOST_TRAINED_TOKENS.div_ceil(tokens));
        let names: Vec<&str> = known.iter().map(|&concept| links.concepts.name(concept)).collect();
        let vectors = SkipGramParams { epochs, seed: literature.seed, ..SkipGramParams::default() }
            .fit(&names, &texts, progress)?;
        let mut atlas = Self {
            vectors: vectors.normalized(),
            rows: rows.into(),
            bags: bags.into_iter().collect(),
            network: Network::new(0, 0, []),
        };
        atlas.network = atlas.connect_layers(links, &known, progress)?;
        Ok(atlas)
    }

    fn connect_layers(
        &self,
        Links { concepts, .. }: &Links,
        known: &[ConceptId],
        progress: &dyn Progress,
    ) -> Result<Network> {
        let (weights, papers) = (TfIdf::of(&self.bags), self.bags.len() as u32);
        let bag = |paper: u32| self.bags.get(paper as usize);
        let centroid =
            |paper| Some((Node::Paper(paper), weights.centroid(bag(paper), |term| self.vector(term))?));
        let terms = known.iter().filter(|&&concept| concepts.quality(concept) > 0.0);
        let terms =
            terms.filter_map(|&concept| Some((Node::Term(concept), self.vector(concept.0)?.to_vec())));
        let mentions = (0..papers).flat_map(|paper| {
            weights
                .weights(bag(paper))
                .into_iter()
                .map(move |(term, weight)| (Node::Paper(paper), Node::Term(ConceptId(term)), 1.0 / weight))
        });
        let entries = || concepts.ids().filter(|&concept| concepts.vocabulary_id(concept).is_some());
        let parents = |child: ConceptId| {
            let above = concepts.broader(child);
            let is_direct = move |parent: &&ConceptId| {
                !above.iter().any(|&other| concepts.broader(other).contains(parent))
            };
            above
                .iter()
                .filter(is_direct)
                .map(move |&parent| (Node::Entry(child), Node::Entry(parent), HIERARCHY_COST))
        };
        let layers = [
            (
                1.0,
                nearest_edges(
                    (0..papers).into_par_iter().filter_map(centroid).collect(),
                    "Linking papers",
                    progress,
                )?,
            ),
            (1.0, nearest_edges(terms.collect(), "Linking terms", progress)?),
            (1.0, mentions.collect()),
            (
                1.5,
                entries().map(|concept| (Node::Entry(concept), Node::Term(concept), SYNONYM_COST)).collect(),
            ),
            (2.0, entries().flat_map(parents).collect()),
        ];
        Ok(Network::new(
            papers,
            concepts.ids().len() as u32,
            layers.map(|(weight, edges)| Layer { weight, edges }),
        ))
    }

    /// The mean vector of some nodes, at unit length. A paper stands for its terms.
    pub fn vector_of(&self, nodes: &[Node]) -> Option<Vec<f32>> {
        let terms = nodes.iter().flat_map(|node| match node {
            Node::Paper(paper) => self.bags.get(*paper as usize),
            Node::Term(concept) | Node::Entry(concept) => std::slice::from_ref(&concept.0),
        });
        let mut vectors = terms.filter_map(|&term| self.vector(term));
        let mut sum = vectors.next()?.to_vec();
        vectors.for_each(|vector| lbd_core::vector::add_scaled(&mut sum, 1.0, vector));
        normalize(&mut sum);
        Some(sum)
    }
}

type Texts = Vec<Vec<u32>>;

/// Each paper's concepts in order, for the vectors, and its bag.
fn read_terms(literature: &Literature, Links { concepts, graph }: &Links) -> Result<(Texts, Texts)> {
    let papers = literature.selection()?.places.len();
    let stage = Stage::begin(&*literature.progress, "Reading terms", papers);
    let read = |number: u32| {
        stage.advance(1)?;
        // A retracted paper holds nothing.
        let occurrences = graph.occurrences(number);
        let paper =
            if occurrences.is_empty() { Paper::default() } else { literature.paper_in_turn(number)? };
        let mut mentions = concepts.mentions(&paper);
        let headings = occurrences
            .iter()
            .filter(|found| found.places.contains(Places::HEADING))
            .map(|found| found.concept);
        let is_whole = |concept: &ConceptId| {
            !graph.places(number, *concept).contains(Places::WITHIN_NAMES) && concepts.quality(*concept) > 0.0
        };
        let bag = mentions
            .iter()
            .map(|mention| mention.concept)
            .chain(headings.clone())
            .filter(is_whole)
            .map(|concept| concept.0)
            .collect();
        if literature.has_full_text_vectors {
            mentions = concepts.mentions(&with_full_text(paper));
        }
        // Headings have no place in the text, so they are given one at random.
        let (mut text, mut random) = (
            Vec::from_iter(mentions.iter().map(|mention| mention.concept.0)),
            fastrand::Rng::with_seed(number.into()),
        );
        headings.for_each(|concept| text.insert(random.usize(..=text.len()), concept.0));
        Ok((text, bag))
    };
    (0..papers as u32).into_par_iter().map(read).collect()
}

/// Joins each node to its nearest, at their Euclidean distance.
fn nearest_edges(
    nodes: Vec<(Node, Vec<f32>)>,
    stage: &str,
    progress: &dyn Progress,
) -> Result<Vec<(Node, Node, f32)>> {
    let Some((_, first)) = nodes.first() else { return Ok(Vec::new()) };
    let exact =
        ExactIndex::new(Vec::from_iter(nodes.iter().flat_map(|(_, vector)| vector).copied()), first.len())?;
    let index: Box<dyn VectorIndex> = match nodes.len() {
        ..=EXACT_UP_TO => Box::new(exact),
        _ => Box::new(GraphParams { links: 8, build_breadth: 32, breadth: 32 }.build(exact, progress)?),
    };
    let stage = Stage::begin(progress, stage, nodes.len());
    let edges_of = |(node, vector): &(Node, Vec<f32>)| {
        stage.advance(1)?;
        let found = index.nearest(vector, NEIGHBOURS + 1, None)?.into_iter();
        let edges = found
            .map(|found| (*node, nodes[found.index as usize].0, (2.0 - 2.0 * found.score).max(1e-6).sqrt()));
        Ok(Vec::from_iter(edges.filter(|(one, other, _)| one != other)))
    };
    Ok(nodes.par_iter().map(edges_of).collect::<Result<Vec<_>>>()?.concat())
}
