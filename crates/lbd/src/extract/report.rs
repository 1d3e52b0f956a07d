//! An extraction in words, with its evidence.

use foldhash::HashSet;
use lbd_corpus::{Field, Paper};
use lbd_ie::extraction::{Citance, Extraction, KEY, Relation, Span};
use lbd_ie::{Concepts, is_negated};

use super::linking::concept_of;
use super::{Extracted, FoundEntity, FoundMention, FoundRelation, FoundResult, FoundSentence, WholeText};
use crate::{Note, Quote};

/// A longer sentence is cut around its first mention.
const QUOTE_BYTES: usize = 2000;

/// An extraction, with its entities in the order in which they are shown.
struct Reporter<'a> {
    paper: &'a Paper,
    found: Extraction,
    order: Vec<usize>,
    /// For each mention, the position of its entity in that order.
    owners: Vec<usize>,
}

/// The sentence of some `mentions` of `found`, with each of them marked.
pub(super) fn quote(paper: &Paper, found: &Extraction, mentions: &[usize]) -> Quote {
    let (first, Span { field, start, end }) =
        (found.mentions[mentions[0]].span, found.mentions[mentions[0]].sentence);
    let from = if end - start > QUOTE_BYTES {
        start.max(first.start.saturating_sub(QUOTE_BYTES / 4))
    } else {
        start
    };
    let [start, end] =
        [from, end.min(from + QUOTE_BYTES)].map(|at| paper.text(field).floor_char_boundary(at));
    let marks = mentions
        .iter()
        .map(|&at| found.mentions[at].span)
        .filter(|span| start <= span.start && span.end <= end);
    Quote::new(paper, field, start..end, marks.map(|span| span.start - start..span.end - start).collect())
}

/// Whether the one sentence that shows a relation negates it.
pub(super) fn negates(evidence: &[Quote]) -> bool {
    matches!(evidence, [quote] if is_negated(&quote.sentence, &Vec::from_iter(quote.marks.iter().map(|&[start, end]| start..end))))
}

pub(super) fn evidence(paper: &Paper, found: &Extraction, relation: &Relation) -> Vec<Quote> {
    let ends = [relation.head.min(relation.tail), relation.head.max(relation.tail)];
    let sentences =
        ends.chunk_by(|&one, &other| found.mentions[one].sentence == found.mentions[other].sentence);
    sentences.map(|mentions| quote(paper, found, mentions)).collect()
}

impl<'a> Reporter<'a> {
    fn new(paper: &'a Paper, citances: &[Citance], mut found: Extraction) -> Self {
        found.weigh_citances(paper, citances);
        let (order, mut positions) = (found.by_salience(), vec![0; found.entities.len()]);
        order.iter().enumerate().for_each(|(position, &entity)| positions[entity] = position);
        let owners = found.entity_numbers().into_iter().map(|entity| positions[entity]).collect();
        Self { paper, found, order, owners }
    }

    fn mentions(&self) -> Vec<FoundMention> {
        let mentions = self.found.mentions.iter().zip(&self.owners).map(|(mention, &entity)| FoundMention {
            text: mention.span.text(self.paper).to_owned(),
            kind: mention.kind.clone(),
            span: mention.span,
            confidence: mention.confidence,
            entity,
        });
        mentions.collect()
    }

    fn entities(&self, concepts: &Concepts) -> Vec<FoundEntity> {
        let entities = self.order.iter().map(|&at| &self.found.entities[at]).map(|entity| {
            let concept = concept_of(concepts, self.paper, &self.found, entity);
            FoundEntity {
                name: entity.name.clone(),
                kind: entity.kind.clone(),
                concept: concept.map(|concept| concepts.name(concept).to_owned()),
                id: entity.id.as_deref().or_else(|| concepts.vocabulary_id(concept?)).map(String::from),
                confidence: entity
                    .mentions
                    .iter()
                    .map(|&at| self.found.mentions[at].confidence)
                    .fold(0.0, f32::max),
                salience: entity.salience,
                key: entity.salience >= KEY,
                mentions: entity.mentions.len(),
                citances: entity.citances,
            }
        });
        entities.collect()
    }

    fn relations(&self) -> Vec<FoundRelation> {
        let relations = self.found.distinct_relations().into_iter().map(|relation| {
            let (entities, evidence) = (
                [relation.head, relation.tail].map(|at| self.owners[at]),
                evidence(self.paper, &self.found, relation),
            );
            let [head, tail] = entities.map(|at| self.found.entities[self.order[at]].name.clone());
            let (kind, directed, confidence) =
                (relation.kind.clone(), relation.is_directed, relation.confidence);
            FoundRelation {
                head,
                tail,
                kind,
                directed,
                confidence,
                negated: negates(&evidence),
                entities,
                evidence,
            }
        });
        relations.collect()
    }

    fn result(&self, (entities, confidence): ([usize; 4], f32)) -> FoundResult {
        let (entities, mentions) = (entities.map(|at| &self.found.entities[at]), &self.found.mentions);
        let mut own = Vec::from_iter(entities.iter().flat_map(|entity| entity.mentions.iter().copied()));
        own.sort_unstable();
        let rating = |within: &&[usize]| {
            let sentence = mentions[within[0]].sentence;
            let named = HashSet::from_iter(within.iter().map(|&at| self.owners[at])).len();
            (named, sentence.text(self.paper).contains(char::is_numeric), sentence.field == Field::Abstract)
        };
        let best =
            own.chunk_by(|&one, &next| mentions[one].sentence == mentions[next].sentence).max_by_key(rating);
        let [task, dataset, method, metric] = entities.map(|entity| entity.name.clone());
        FoundResult {
            task,
            dataset,
            method,
            metric,
            confidence,
            evidence: quote(self.paper, &self.found, best.unwrap_or(&own)),
        }
    }

    fn whole(&self, model: &str, concepts: &Concepts) -> WholeText {
        let results = self.found.results().into_iter().map(|outcome| self.result(outcome)).collect();
        WholeText {
            model: model.into(),
            mentions: self.mentions(),
            entities: self.entities(concepts),
            results,
        }
    }
}

/// English prose has one of its commonest words in every ten or so.
fn is_foreign(text: &str) -> bool {
    let words = Vec::from_iter(text.split_whitespace().take(200));
    let is_common = |word: &&&str| {
        ["the", "of", "and", "to", "with", "for", "is", "that"].iter().any(|it| word.eq_ignore_ascii_case(it))
    };
    words.len() >= 40 && words.iter().filter(is_common).count() * 40 < words.len()
}

impl Extracted {
    pub(super) fn new(
        paper: &Paper,
        citances: &[Citance],
        concepts: &Concepts,
        (tagger, found): (&str, Extraction),
        whole: Option<(&str, Extraction)>,
    ) -> Self {
        let notes = [
            (paper.retracted, Note::IsRetracted),
            (paper.abstract_text.is_empty() && paper.sections.is_empty(), Note::OnlyTitle),
            (is_foreign(&paper.abstract_text), Note::NotEnglish),
            (found.is_cut || whole.as_ref().is_some_and(|(_, whole)| whole.is_cut), Note::Cut),
        ];
        let reporter = Reporter::new(paper, citances, found);
        let sentences = reporter.found.sentences.iter().map(|sentence| FoundSentence {
            text: sentence.span.text(paper).to_owned(),
            role: sentence.role,
            span: sentence.span,
            confidence: sentence.confidence,
        });
        Self {
            id: paper.id.clone(),
            title: paper.title.clone(),
            year: paper.year,
            tagger: tagger.into(),
            mentions: reporter.mentions(),
            entities: reporter.entities(concepts),
            relations: reporter.relations(),
            sentences: sentences.collect(),
            full_text: whole
                .map(|(model, whole)| Reporter::new(paper, citances, whole).whole(model, concepts)),
            citances: citances.len(),
            notes: notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect(),
        }
    }
}
