//! From what a person typed to the papers that it means.

use std::cmp::Reverse;

use lbd_core::ConceptId;
use lbd_ie::{Wording, is_everyday_word};
use lbd_kg::{Node, PaperSet};
use lbd_retrieve::{Highlighter, Query};
use roaring::MultiOps;
use serde::Serialize;

use crate::grouping::Names;
use crate::indexes::Links;
use crate::{Error, Literature, Note, Result};

const SUGGESTIONS: usize = 5;
/// With fewer papers than this, a subject's links are labelled as weak.
const FEW_PAPERS: u32 = 5;

/// How a concept, a phrase or a query was understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// The concept's preferred name, or else what was typed.
    pub name: String,
    /// How many papers hold it in any form.
    pub papers: u32,
    /// The spellings, synonyms and abbreviations that matched in the text, the commonest first.
    pub forms: Vec<Matched>,
    /// The headings, chemicals and keywords that matched.
    pub headings: Vec<Matched>,
    /// The narrower concepts that it includes.
    pub narrower: Vec<Matched>,
}

/// A name, and how many papers have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Matched {
    /// The name.
    pub text: String,
    /// The papers.
    pub papers: u32,
}

/// A subject, with what is needed to find its links and its mentions.
#[derive(Default)]
pub(crate) struct Resolved {
    pub name: String,
    pub subject: lbd_kg::Subject,
    /// The concepts that were named, without those below them.
    named: Vec<ConceptId>,
    is_one_name: bool,
    /// Phrases that are no concept and were sought in the text.
    phrases: Vec<Matched>,
    /// Parts of a query that no paper mentions.
    unknown: Vec<String>,
    wordings: Vec<Wording>,
}

impl Resolved {
    pub fn of_concept(concept: ConceptId, links: &Links) -> Self {
        let mut resolved =
            Self { name: links.concepts.name(concept).to_owned(), is_one_name: true, ..Self::default() };
        resolved.subject.papers = resolved.add_concept(concept, links);
        resolved
    }

    pub fn of_papers(id: &str, papers: PaperSet) -> Self {
        Self {
            name: format!("paper:{id}"),
            subject: lbd_kg::Subject { papers, concepts: Vec::new() },
            ..Self::default()
        }
    }

    /// A bridge stands for itself alone: a broad class would otherwise join any two of its members.
    pub fn without_narrower(concept: ConceptId, links: &Links) -> Self {
        Self {
            name: links.concepts.name(concept).to_owned(),
            subject: links.graph.subject(&[concept]),
            named: vec![concept],
            ..Self::default()
        }
    }

    fn add_concept(&mut self, concept: ConceptId, Links { concepts, graph }: &Links) -> PaperSet {
        let included = graph.subject(&[concepts.narrower(concept), &[concept]].concat());
        self.named.push(concept);
        self.subject.concepts.extend(included.concepts);
        self.subject.concepts.sort_unstable();
        let usual = concepts.forms(concept).filter(|form| form.papers * 10 >= concepts.papers(concept));
        self.wordings.extend(usual.map(|form| form.text).chain([concepts.name(concept)]).map(Wording::of));
        included.papers
    }

    pub fn papers(&self) -> u32 {
        self.subject.papers.len() as u32
    }

    /// The concept, if it is just one.
    pub fn concept(&self) -> Option<ConceptId> {
        self.named.first().copied().filter(|_| self.is_one_name)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.subject == other.subject && self.name.eq_ignore_ascii_case(&other.name)
    }

    /// Where it stands in the network: at its concepts, or with none at its papers.
    pub fn nodes(&self) -> Vec<Node> {
        match self.subject.concepts.is_empty() {
            true => self.subject.papers.iter().map(Node::Paper).collect(),
            false => self.subject.concepts.iter().copied().map(Node::Term).collect(),
        }
    }

    pub fn phrases(&self) -> impl Iterator<Item = &str> {
        self.phrases.iter().map(|phrase| phrase.text.as_str())
    }

    pub fn highlighter(&self) -> Highlighter {
        Highlighter::of_phrases(self.phrases())
    }

    /// Whether `concept` is this subject under another name, or a parent, a child or an aspect of it.
    pub fn is_related(&self, concept: ConceptId, names: &Names<'_>) -> bool {
        self.subject.concepts.binary_search(&concept).is_ok()
            || self.named.iter().any(|&named| names.links.concepts.broader(named).contains(&concept))
            || self.wordings.iter().any(|wording| wording.overlaps(names.wording(concept)))
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let few = (self.papers() < FEW_PAPERS)
            .then(|| Note::FewPapers { subject: self.name.clone(), papers: self.papers() });
        few.into_iter().chain((!self.unknown.is_empty()).then(|| Note::Unmatched(self.unknown.clone())))
    }

    pub fn describe(&self, Links { concepts, .. }: &Links) -> Subject {
        let listed = |matches: Vec<(&str, u32)>| {
            let mut listed: Vec<Matched> = matches
                .into_iter()
                .filter(|(_, papers)| *papers > 0)
                .map(|(text, papers)| Matched { text: text.to_owned(), papers })
                .collect();
            listed.sort_by_key(|matched| (Reverse(matched.papers), matched.text.clone()));
            listed.dedup();
            listed
        };
        let forms =
            self.named.iter().flat_map(|&named| concepts.forms(named)).map(|form| (form.text, form.papers));
        let forms = listed(
            forms.chain(self.phrases.iter().map(|phrase| (phrase.text.as_str(), phrase.papers))).collect(),
        );

        let narrower = self.subject.concepts.iter().filter(|concept| !self.named.contains(concept));
        Subject {
            name: self.name.clone(),
            papers: self.papers(),
            forms,
            headings: listed(
                self.named
                    .iter()
                    .map(|&named| (concepts.name(named), concepts.labelled_papers(named)))
                    .collect(),
            ),
            narrower: listed(
                narrower.map(|&concept| (concepts.name(concept), concepts.papers(concept))).collect(),
            ),
        }
    }
}

impl Literature {
    /// How a concept, a phrase or a Boolean query over them is understood.
    pub fn subject(&self, name: &str) -> Result<Subject> {
        Ok(self.resolve(name)?.describe(self.links()?))
    }

    /// Up to `limit` concepts with a name, a synonym or an abbreviation that starts with `text`.
    pub fn complete(&self, text: &str, limit: usize) -> Result<Vec<Matched>> {
        let concepts = &self.links()?.concepts;
        let matched =
            |concept| Matched { text: concepts.name(concept).to_owned(), papers: concepts.papers(concept) };
        Ok(concepts.starting_with(text, limit).into_iter().map(matched).collect())
    }

    pub(crate) fn resolve(&self, name: &str) -> Result<Resolved> {
        let resolved = self.read_subject(name)?;
        if resolved.papers() > 0 {
            return Ok(resolved);
        }
        let Some(name) = resolved.unknown.first().map(String::as_str).or(resolved.concept().map(|_| name))
        else {
            return Err(Error::NoMatch { query: name.to_owned() });
        };
        let concepts = &self.links()?.concepts;
        let near =
            concepts.near(name, SUGGESTIONS).into_iter().map(|concept| concepts.name(concept).to_owned());
        Err(Error::UnknownConcept { name: name.to_owned(), near: near.collect() })
    }

    /// `None` if no paper mentions it.
    pub(crate) fn try_resolve(&self, name: &str) -> Result<Option<Resolved>> {
        Ok(Some(self.read_subject(name)?).filter(|resolved| resolved.papers() > 0))
    }

    /// Like [`try_resolve`](Self::try_resolve), for a name from a list. There, gene symbols such as WAS and
    /// CAT must not be read as words.
    pub(crate) fn resolve_listed(&self, name: &str) -> Result<Option<Resolved>> {
        let links = self.links()?;
        match !name.contains(char::is_lowercase) && is_everyday_word(name) {
            true => Ok(links.concepts.find_acronym(name).map(|concept| Resolved::of_concept(concept, links))),
            false => self.try_resolve(name),
        }
    }

    fn read_subject(&self, name: &str) -> Result<Resolved> {
        if let Some(id) = name.strip_prefix("paper:") {
            let number = |place| {
                self.number_in(&self.selection().ok()?.places, place).filter(|_| self.is_trusted(place))
            };
            let papers = self
                .snapshot
                .find(id.trim())
                .into_iter()
                .filter_map(number)
                .map(|number| number as u32)
                .collect();
            let resolved = Resolved::of_papers(id, papers);
            let unknown = Vec::from_iter((resolved.papers() == 0).then(|| name.to_owned()));
            return Ok(Resolved { unknown, ..resolved });
        }
        let (links, query) = (self.links()?, Query::parse(name));
        let mut resolved = Resolved::default();
        if !query.wanted().is_empty() {
            resolved.subject.papers = self.papers_of(&query, &mut resolved)?;
        }
        resolved.is_one_name = matches!(&query, Query::Plain(parts) if parts.len() == 1);
        resolved.name =
            resolved.concept().map_or(name.trim(), |concept| links.concepts.name(concept)).to_owned();
        Ok(resolved)
    }

    fn papers_of(&self, query: &Query, resolved: &mut Resolved) -> Result<PaperSet> {
        let (links, places) = (self.links()?, &self.selection()?.places);
        let is_trusted = |paper: &u32| self.is_trusted(places[*paper as usize]);
        let mut each = |parts: &[Query]| {
            parts.iter().map(|part| self.papers_of(part, resolved)).collect::<Result<Vec<_>>>()
        };
        match query {
            Query::Plain(parts) | Query::And(parts) => Ok(each(parts)?.intersection()),
            Query::Or(parts) => Ok(each(parts)?.union()),
            Query::Not(part) => {
                let mut unwanted = Resolved::default();
                let papers = self.papers_of(part, &mut unwanted)?;
                resolved.unknown.extend(unwanted.unknown);
                Ok((0..places.len() as u32).filter(is_trusted).collect::<PaperSet>() - papers)
            }
            Query::Words(text) | Query::Phrase(text) => {
                resolved.wordings.push(Wording::of(text));
                // People write "aspirin (ASA)".
                let unglossed =
                    text.strip_suffix(')').and_then(|text| text.rsplit_once(" (")).map(|(name, _)| name);
                if let Some(concept) = links.concepts.find(text).or_else(|| links.concepts.find(unglossed?)) {
                    return Ok(resolved.add_concept(concept, links));
                }
                // The search goes by stems, which would take "human" for "humanism".
                let found = links.concepts.has_words(text).then(|| self.keywords()).transpose()?;
                let found = found.map(|keywords| keywords.papers_with(text)).transpose()?;
                let papers: PaperSet = found.into_iter().flatten().filter(is_trusted).collect();
                match papers.len() as u32 {
                    0 => resolved.unknown.push(text.clone()),
                    papers => resolved.phrases.push(Matched { text: text.clone(), papers }),
                }
                Ok(papers)
            }
        }
    }

    /// The note on retracted papers, if any are left out.
    pub fn retraction_note(&self) -> Result<Option<Note>> {
        let left_out = self.selection()?.places.iter().filter(|&&place| !self.is_trusted(place)).count();
        Ok((left_out > 0).then_some(Note::Retracted(left_out)))
    }
}
