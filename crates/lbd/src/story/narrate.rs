//! From a chain of numbers to a story that can be read.

use foldhash::HashMap;
use lbd_core::{ConceptId, Places};
use lbd_ie::Mention;
use lbd_story::{Cohesion, words};

use super::reading::Reader;
use super::{Story, StoryPaper};
use crate::{Quote, Result};

const SHARED_TERMS: usize = 6;

impl Reader<'_> {
    /// `None` if a paper could not be read.
    pub(super) fn narrate(&self, story: lbd_story::Story, cohesion: &Cohesion<'_>) -> Result<Option<Story>> {
        let documents = &story.chain.documents;
        let Some(storyline) = cohesion.storyline(documents) else { return Ok(None) };
        let concepts_at = |at: usize| {
            let sentence =
                documents.get(at).map(|&document| &self.reading(document).sentences[storyline.sentences[at]]);
            sentence
                .into_iter()
                .flat_map(|sentence| &sentence.concepts)
                .map(|(concept, _)| ConceptId(*concept))
        };
        let paper = |at: usize| {
            let (reading, sentence) = (self.reading(documents[at]), storyline.sentences[at]);
            let side = [0, documents.len() - 1].iter().position(|&end| end == at);
            let end = side.and_then(|side| self.held(side, documents[at]).next());
            let is_linking = |concept| {
                concepts_at(at.wrapping_sub(1)).chain(concepts_at(at + 1)).any(|other| other == concept)
            };
            let marks = reading
                .mentions_in(sentence)
                .filter(|(concept, _)| is_linking(*concept))
                .map(|(_, span)| span);
            let marks =
                marks.chain(end.into_iter().flat_map(|end| reading.marks_of(end, sentence))).collect();
            let passage = &reading.passages[sentence];
            let linking =
                concepts_at(at).filter(|&concept| concepts_at(at + 1).any(|other| other == concept));
            let support = story.chain.support.get(at).into_iter().flatten();
            Ok(StoryPaper {
                id: reading.paper.id.clone(),
                title: reading.paper.title.clone(),
                year: reading.paper.year,
                label: end
                    .map_or_else(|| self.label(documents[at], sentence), |end| end.resolved.name.clone()),
                quote: Quote::new(&reading.paper, passage.field, passage.span.clone(), marks),
                concepts: linking.map(|concept| self.links.concepts.name(concept).to_owned()).collect(),
                terms: documents
                    .get(at + 1)
                    .map(|&next| self.shared_words([documents[at], next]))
                    .unwrap_or_default(),
                clique: support
                    .map(|&other| self.literature.cited(self.shelf.papers[other as usize]))
                    .collect::<Result<_>>()?,
                p_value: story.junctions.get(at).copied(),
            })
        };
        Ok(Some(Story {
            papers: (0..documents.len()).map(paper).collect::<Result<_>>()?,
            distances: story.chain.distances.clone(),
            cost: story.chain.cost,
            p_value: story.p_value,
            q_value: story.q_value,
            dispersion: story.dispersion.coefficient(),
            shortcuts: story.dispersion.shortcuts.clone(),
            clusters: self.literature.clusters()?.crossed(documents),
        }))
    }

    /// The concept that the paper dwells on most, other than the ends. A heading counts double, as does one in the title or in `sentence`.
    fn label(&self, document: u32, sentence: usize) -> String {
        let (reading, mut scores) = (self.reading(document), HashMap::<ConceptId, f32>::default());
        let is_an_end = |concept| {
            self.ends
                .iter()
                .flatten()
                .any(|end| end.resolved.subject.concepts.binary_search(&concept).is_ok())
        };
        for &Mention { concept, .. } in &reading.mentions {
            let places = self.links.graph.places(self.shelf.papers[document as usize], concept);
            let is_quoted = reading.mentions_in(sentence).any(|(other, _)| other == concept);
            let boosts = [places.contains(Places::HEADING), places.contains(Places::TITLE), is_quoted];
            let weight = self
                .weight(concept)
                .filter(|_| !places.contains(Places::WITHIN_NAMES) && !is_an_end(concept))
                .unwrap_or(0.0);
            *scores.entry(concept).or_default() +=
                weight.sqrt() * boosts.map(|boost| 1.0 + f32::from(boost)).iter().product::<f32>();
        }
        let best =
            scores.into_iter().max_by(|one, other| one.1.total_cmp(&other.1).then(other.0.cmp(&one.0)));
        best.map(|(concept, _)| self.links.concepts.name(concept).to_owned()).unwrap_or_default()
    }

    /// The heaviest terms of a step, as its first paper writes them.
    fn shared_words(&self, [from, to]: [u32; 2]) -> Vec<String> {
        let (documents, paper) = (self.shelf.index.documents(), &self.reading(from).paper);
        let mut shared = Vec::from_iter(documents.shared(from, to));
        shared.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        let written = Vec::from_iter(
            words(&paper.abstract_text).chain(words(&paper.title)).map(|word| (documents.term(word), word)),
        );
        let word = |term: u32| {
            let spellings = written.iter().filter(|(other, _)| *other == Some(term)).map(|(_, word)| *word);
            spellings.min_by_key(|word| word.starts_with(char::is_uppercase)).map(String::from)
        };
        shared.iter().filter_map(|found| word(found.term)).take(SHARED_TERMS).collect()
    }
}
