//! The annotations that a paper came with, as an extraction.

use foldhash::HashMap;
use lbd_corpus::{Annotation, Field, Paper};

use super::names::{Glossary, group, neighbours};
use super::{Citance, Extraction, Extractor, Mention, Relation, Sentence, Span, plain_kind};
use crate::{NaiveBayes, Result, Role, RoleClassifier, labelled_sentences, name_key};

/// PubTator's relations that run from the first entity to the second.
const DIRECTED: [&str; 6] = ["treat", "cause", "induces", "inhibit", "stimulate", "prevent"];

/// Takes a paper's own [annotations](Paper::annotations), such as PubTator's, at their word. It needs no model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Imported;

/// The ids in a cell such as "D001943,D010051". A variant's id may have commas of its own.
fn ids(cell: &str) -> impl Iterator<Item = &str> {
    let is_whole = cell.contains('|') && cell.contains(char::is_lowercase);
    cell.split(move |mark| !is_whole && ",;|".contains(mark))
        .map(|id| id.trim().trim_start_matches("MESH:"))
        .filter(|id| !["", "-", "-1"].contains(id))
}

/// The annotations that have each id, or with no id each name.
pub(crate) struct Identities<'a> {
    /// Genes and species are both known by bare numbers, so an id comes with whether it is a species'.
    numbers: HashMap<(Result<&'a str, String>, bool), usize>,
    pub members: Vec<Vec<usize>>,
}

impl<'a> Identities<'a> {
    pub fn new(annotations: impl IntoIterator<Item = &'a Annotation>) -> Self {
        let keys = Vec::from_iter(annotations.into_iter().enumerate().flat_map(|(at, annotation)| {
            let unknown = ids(&annotation.id).next().is_none().then(|| Err(name_key(&annotation.text)));
            let is_species = plain_kind(&annotation.kind) == "species";
            ids(&annotation.id).map(Ok).chain(unknown).map(move |id| ((id, is_species), at))
        }));
        let groups = group(keys.iter().map(|(key, _)| key));
        Self {
            numbers: groups.iter().map(|same| keys[same[0]].0.clone()).zip(0..).collect(),
            members: groups.iter().map(|same| same.iter().map(|&at| keys[at].1).collect()).collect(),
        }
    }

    pub fn has_ids(&self) -> bool {
        self.numbers.keys().any(|(id, _)| id.is_ok())
    }

    /// The positions in `members` of a relation's head and tail.
    pub fn ends(&self, relation: &'a lbd_corpus::Relation) -> Option<[usize; 2]> {
        let find = |cell| {
            [false, true]
                .into_iter()
                .find_map(|is_species| self.numbers.get(&(Ok(ids(cell).next()?), is_species)).copied())
        };
        Some([find(&relation.head)?, find(&relation.tail)?])
    }
}

impl Sentence {
    /// Those of a paper's abstract, given the chances of their roles. The abstract's own labels win.
    pub(crate) fn all(paper: &Paper, chances: impl Fn(Span) -> Option<[f32; 5]>) -> Vec<Self> {
        let sentence = |(bytes, own): (_, Option<Role>)| {
            let span = Span::new(Field::Abstract, bytes);
            let guess =
                || chances(span).map(|all| (Role::likeliest(&all), all[Role::likeliest(&all) as usize]));
            let (role, confidence) = own.map(|role| (role, 1.0)).or_else(guess)?;
            Some(Self { span, role, confidence })
        };
        labelled_sentences(paper).into_iter().filter_map(sentence).collect()
    }

    /// The same, by the classifier that needs no model.
    pub(crate) fn by_words(paper: &Paper) -> Vec<Self> {
        let spans = Vec::from_iter(labelled_sentences(paper).into_iter().map(|(bytes, _)| bytes));
        let chances = NaiveBayes::shipped()
            .classify(&Vec::from_iter(spans.iter().map(|at| &paper.abstract_text[at.clone()])));
        Self::all(paper, |span| chances.get(spans.partition_point(|at| at.start < span.start)).copied())
    }
}

/// The two of `heads` and `tails`, both ascending, that lie nearest: in one sentence if they can.
fn nearest(mentions: &[Mention], heads: &[usize], tails: &[usize]) -> Option<[usize; 2]> {
    neighbours(heads, tails).min_by_key(|&[head, tail]| {
        let [one, other] = [&mentions[head], &mentions[tail]];
        (
            one.sentence != other.sentence,
            one.span.field != other.span.field,
            one.span.start.abs_diff(other.span.start),
        )
    })
}

impl Extractor for Imported {
    fn name(&self) -> &str {
        "imported"
    }

    fn extract(&self, paper: &Paper, _: &[Citance]) -> Result<Extraction> {
        let sentences = Vec::from_iter(paper.texts().flat_map(|(field, text)| {
            // An abstract's headings are no part of its sentences.
            let all = match field {
                Field::Abstract => labelled_sentences(paper).into_iter().map(|(bytes, _)| bytes).collect(),
                _ => Vec::from_iter(lbd_corpus::text::sentences(text)),
            };
            all.into_iter().map(move |bytes| Span::new(field, bytes))
        }));
        let mut annotations =
            Vec::from_iter(paper.annotations.iter().map(|it| (Span::new(it.field, it.start..it.end), it)));
        annotations.retain(|(span, _)| !span.text(paper).is_empty());
        annotations.sort_by_key(|(span, _)| *span);
        let mentions = Vec::from_iter(annotations.iter().map(|&(span, annotation)| {
            let next = sentences.partition_point(|it| (it.field, it.end) <= (span.field, span.start));
            let around = sentences.get(next).filter(|it| it.field == span.field).unwrap_or(&span);
            let sentence = Span::new(span.field, around.start.min(span.start)..around.end.max(span.end));
            Mention { span, sentence, kind: plain_kind(&annotation.kind), confidence: 1.0 }
        }));
        let glossary = Glossary::new(paper, &mentions);
        let id = |at: usize| Some(&annotations[at].1.id).filter(|id| ids(id).next().is_some());
        let keys = mentions.iter().enumerate().map(|(at, mention)| {
            (&mention.kind, id(at).cloned().ok_or_else(|| name_key(&glossary.name(mention))))
        });
        let entities = group(keys).into_iter().map(|members| super::Entity {
            id: id(members[0]).cloned(),
            ..glossary.entity(&mentions, members)
        });
        let identities = Identities::new(annotations.iter().map(|(_, annotation)| *annotation));
        let relations = paper.relations.iter().filter_map(|relation| {
            let [heads, tails] = identities.ends(relation)?.map(|end| &identities.members[end]);
            let ([head, tail], kind) = (nearest(&mentions, heads, tails)?, plain_kind(&relation.kind));
            Some(Relation {
                head,
                tail,
                is_directed: DIRECTED.contains(&kind.as_str()),
                kind,
                confidence: 1.0,
            })
        });
        Ok(Extraction {
            entities: entities.collect(),
            relations: relations.collect(),
            sentences: Sentence::by_words(paper),
            mentions,
            ..Extraction::default()
        })
    }
}
