//! From what a person typed to the papers at which stories start and end.

use lbd_core::Places;
use lbd_corpus::Scheme;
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

impl End {
    fn unfit(&self, cause: Unfit) -> Error {
        Error::UnfitEnd { name: self.resolved.name.trim_start_matches("paper:").to_owned(), cause }
    }
}

pub(super) fn papers_of(ends: &[End]) -> PaperSet {
    ends.iter().map(|end| &end.resolved.subject.papers).union()
}

impl Literature {
    /// Names that cannot be resolved join `failures`.
    pub(super) fn resolve_ends(
        &self,
        names: &[impl AsRef<str>],
        failures: &mut Vec<Error>,
    ) -> Result<Vec<End>> {
        let mut ends = Vec::new();
        for name in names.iter().map(|name| name.as_ref().trim()).filter(|name| !name.is_empty()) {
            match self.resolve_end(name, failures) {
                Ok(found) => ends.extend(found),
                Err(
                    error @ (Error::UnfitEnd { .. }
                    | Error::UnknownConcept { .. }
                    | Error::Corpus(lbd_corpus::Error::UnknownPaper { .. })),
                ) => failures.push(error),
                Err(error) => return Err(error),
            }
        }
        Ok(ends)
    }

    pub(super) fn describe_end(&self, end: &End) -> Result<StoryEnd> {
        Ok(match end.resolved.subject.papers.min().filter(|_| end.is_paper) {
            Some(number) => StoryEnd::Paper(self.cited(number)?),
            None => StoryEnd::Concept(end.resolved.describe(self.links()?)),
        })
    }

    fn is_known(&self, name: &str) -> bool {
        self.resolve_end(name, &mut Vec::new()).is_ok()
    }

    /// A semicolon separates names. So does a comma, where the whole means nothing.
    fn resolve_end(&self, name: &str, failures: &mut Vec<Error>) -> Result<Vec<End>> {
        let mut split = |mark| self.resolve_ends(&Vec::from_iter(name.split(mark)), failures);
        let places = &self.selection()?.places;
        let id = name.strip_prefix("paper:");
        let is_an_id =
            id.is_some() || !name.contains(char::is_alphabetic) || Scheme::recognize(name).is_some();
        match self.snapshot.find_one(id.unwrap_or(name), |place| self.number_in(places, place).is_some()) {
            Ok(place) => {
                let number = self.number_in(places, place).map(|number| number as u32);
                let resolved = Resolved::of_papers(self.snapshot.id(place), number.into_iter().collect());
                Ok(vec![End { resolved, is_paper: true }])
            }
            Err(lbd_corpus::Error::UnknownPaper { .. })
                if !self.snapshot.find(id.unwrap_or(name)).is_empty() =>
            {
                Err(Error::UnfitEnd { name: name.to_owned(), cause: Unfit::Hidden })
            }
            Err(lbd_corpus::Error::UnknownPaper { .. }) if name.contains(';') => split(';'),
            Err(lbd_corpus::Error::UnknownPaper { .. }) if !is_an_id => match self.resolve(name) {
                Err(_) if name.contains(',') && name.split(',').all(|part| self.is_known(part.trim())) => {
                    split(',')
                }
                resolved => Ok(vec![End { resolved: resolved?, is_paper: false }]),
            },
            Err(lbd_corpus::Error::UnknownPaper { .. }) if name.contains(',') => split(','),
            Err(error) => Err(error.into()),
        }
    }

    /// Up to about `limit` pairs of documents, shared out evenly among the pairs of ends. An end that cannot serve joins `failures`.
    pub(super) fn pairs_between(
        &self,
        ends: &[Vec<End>; 2],
        avoided: &PaperSet,
        limit: usize,
        failures: &mut Vec<Error>,
    ) -> Result<Vec<[u32; 2]>> {
        let (shelf, mut sides) = (self.shelf()?, [Vec::new(), Vec::new()]);
        for (side, end) in (0..2).flat_map(|side| ends[side].iter().map(move |end| (side, end))) {
            match self.best_documents(shelf, end, avoided) {
                Err(error @ Error::UnfitEnd { .. }) => failures.push(error),
                documents => sides[side].push((end, documents?)),
            }
        }
        let (taken, mut pairs) = ((sides[0].len() * sides[1].len()).min(limit), Vec::new());
        for number in 0..taken {
            // Along the diagonals, so that a few combinations still use every end.
            let start = number % sides[0].len();
            let both = [&sides[0][start], &sides[1][(number / sides[0].len() + start) % sides[1].len()]];
            let own = [0, 1].map(|side| {
                let ((end, documents), opposite) = (both[side], &both[1 - side].0.resolved.subject.papers);
                Vec::from_iter(
                    documents.iter().copied().filter(|&document| {
                        end.is_paper || !opposite.contains(shelf.papers[document as usize])
                    }),
                )
            });
            let inner = own
                .iter()
                .position(Vec::is_empty)
                .filter(|_| !both[0].0.resolved.is_same(&both[1].0.resolved));
            failures.extend(inner.map(|side| both[side].0.unfit(Unfit::Contained)));
            pairs.extend(distant_pairs(shelf.index.documents(), &own[0], &own[1], limit.div_ceil(taken)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }

    /// The documents that can stand for `end`, first those that are most about it.
    fn best_documents(&self, shelf: &Shelf, end: &End, avoided: &PaperSet) -> Result<Vec<u32>> {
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
        let mut ranked =
            Vec::from_iter(shelf.documents_of(&usable).map(|document| (prominence(document), document)));
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        if !ranked.is_empty() {
            return Ok(ranked.into_iter().map(|(_, document)| document).collect());
        }
        let cause = match usable.min() {
            None => Unfit::Avoided,
            Some(_) if !end.is_paper => Unfit::NoResearchAbstract,
            Some(number) => match self.paper_numbered(number)? {
                paper if is_review(&paper) => Unfit::Review,
                paper if paper.retracted && !self.includes_retracted => Unfit::Retracted,
                _ => Unfit::NoAbstract,
            },
        };
        Err(end.unfit(cause))
    }
}
