//! From what a person typed to the papers at which stories start and end.

use lbd_core::Places;
use lbd_kg::PaperSet;
use lbd_story::{distant_pairs, is_review, words};
use roaring::MultiOps;

use super::{Shelf, StoryEnd};
use crate::subject::Resolved;
use crate::{Error, Literature, Result, Unfit};

/// A paper or a concept.
pub(super) struct End {
    pub resolved: Resolved,
    pub is_paper: bool,
}

pub(super) fn papers_of(ends: &[End]) -> PaperSet {
    ends.iter().map(|end| &end.resolved.subject.papers).union()
}

impl Literature {
    pub(super) fn resolve_ends(&self, names: &[impl AsRef<str>]) -> Result<Vec<End>> {
        let each = names.iter().map(|name| self.resolve_end(name.as_ref().trim()));
        Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub(super) fn describe_end(&self, end: &End) -> Result<StoryEnd> {
        Ok(match end.resolved.subject.papers.min().filter(|_| end.is_paper) {
            Some(number) => StoryEnd::Paper(self.cited(number)?),
            None => StoryEnd::Concept(end.resolved.describe(self.links()?)),
        })
    }

    /// A semicolon separates names. So does a comma, where the whole means nothing.
    fn resolve_end(&self, name: &str) -> Result<Vec<End>> {
        let split = |mark| {
            self.resolve_ends(&Vec::from_iter(name.split(mark).filter(|part| !part.trim().is_empty())))
        };
        let places = &self.selection()?.places;
        let id = name.strip_prefix("paper:");
        match self.snapshot.find_one(id.unwrap_or(name), |place| self.number_in(places, place).is_some()) {
            Ok(place) => {
                let number = self.number_in(places, place).map(|number| number as u32);
                let resolved = Resolved::of_papers(self.snapshot.id(place), number.into_iter().collect());
                Ok(vec![End { resolved, is_paper: true }])
            }
            Err(lbd_corpus::Error::UnknownPaper { .. }) if name.contains(';') => split(';'),
            // A bare number would otherwise be sought in the text.
            Err(lbd_corpus::Error::UnknownPaper { .. })
                if id.is_none() && name.contains(char::is_alphabetic) =>
            {
                match self.resolve(name) {
                    Err(_) if name.contains(',') => split(','),
                    resolved => Ok(vec![End { resolved: resolved?, is_paper: false }]),
                }
            }
            Err(lbd_corpus::Error::UnknownPaper { .. }) if name.contains(',') => split(','),
            Err(error) => Err(error.into()),
        }
    }

    /// Up to about `limit` pairs of documents, shared out evenly among the pairs of ends.
    pub(super) fn pairs_between(
        &self,
        ends: &[Vec<End>; 2],
        avoided: &PaperSet,
        limit: usize,
    ) -> Result<Vec<[u32; 2]>> {
        let shelf = self.shelf()?;
        let candidates = |side: usize| {
            let opposite = papers_of(&ends[1 - side]);
            ends[side]
                .iter()
                .map(|end| self.best_documents(shelf, end, avoided, &opposite))
                .collect::<Result<Vec<_>>>()
        };
        let (starts, goals) = (candidates(0)?, candidates(1)?);
        let share = limit.div_ceil((starts.len() * goals.len()).max(1)).max(1);
        let between = |starts| {
            goals.iter().flat_map(move |goals| distant_pairs(shelf.index.documents(), starts, goals, share))
        };
        let mut pairs = Vec::from_iter(starts.iter().map(Vec::as_slice).flat_map(between));
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }

    /// The documents that can stand for `end`, first those that are most about it.
    fn best_documents(
        &self,
        shelf: &Shelf,
        end: &End,
        avoided: &PaperSet,
        opposite: &PaperSet,
    ) -> Result<Vec<u32>> {
        let (graph, documents, subject) =
            (&self.links()?.graph, shelf.index.documents(), &end.resolved.subject);
        let terms = Vec::from_iter(words(&end.resolved.name).filter_map(|word| documents.term(word)));
        let prominence = |document: u32| {
            let places = subject.places(graph.occurrences(shelf.papers[document as usize]));
            let weights = documents.vector(document).iter().filter(|found| terms.contains(&found.term));
            let signs = [
                places.is_in_text(),
                places.is_prominent(),
                places.contains(Places::TITLE),
                !places.contains(Places::WITHIN_NAMES),
            ];
            signs.map(f32::from).iter().sum::<f32>() + weights.map(|found| found.weight).sum::<f32>()
        };
        let usable = &subject.papers - avoided;
        let own = if end.is_paper { usable.clone() } else { &usable - opposite };
        let mut ranked =
            Vec::from_iter(shelf.documents_of(&own).map(|document| (prominence(document), document)));
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        if !ranked.is_empty() {
            return Ok(ranked.into_iter().map(|(_, document)| document).collect());
        }
        let cause = match usable.min() {
            None => Unfit::Avoided,
            Some(_) if own.is_empty() => Unfit::Contained,
            Some(_) if !end.is_paper => Unfit::NoResearchAbstract,
            Some(number) => match self.paper_numbered(number)? {
                paper if is_review(&paper) => Unfit::Review,
                paper if paper.retracted && !self.includes_retracted => Unfit::Retracted,
                _ => Unfit::NoAbstract,
            },
        };
        Err(Error::UnfitEnd { name: end.resolved.name.clone(), cause })
    }
}
