//! What each paper studies, uses and finds.

mod answer;
pub(crate) mod findings;
mod linking;
pub(crate) mod reader;
mod report;
pub(crate) mod source;
mod summary;

use std::sync::Arc;

use lbd_core::{Format, Stage};
use lbd_corpus::Paper;
use lbd_ie::Discipline;
use lbd_ie::extraction::{Citance, Extraction, Extractor, Imported};
use rayon::prelude::*;

pub use self::answer::{
    Extracted, FoundEntity, FoundMention, FoundRelation, FoundResult, FoundSentence, WholeText,
};
pub use self::findings::Claim;
pub(crate) use self::reader::Digest;
use self::reader::{ABSTRACTS, FULL_TEXTS, Reader};
use self::source::Source;
pub use self::summary::{Counted, ExtractionSummary};

use crate::{Literature, Result};

/// Papers are extracted and kept a second or two's work at a time: this many abstracts, or this many whole papers.
pub(crate) const CHUNK_PAPERS: usize = 96;
const CHUNK_WHOLE_PAPERS: usize = 12;
/// The discipline of a corpus is judged by this many of its papers.
const SAMPLE: usize = 200;
const DISCIPLINE: Format = Format::new(b"discipli", 1);

struct Guess {
    is_science: bool,
}
lbd_core::stored!(Guess { ; is_science });

/// Who reads the papers.
#[derive(Clone)]
pub struct Extractors {
    /// Reads titles and abstracts.
    pub tagger: Arc<dyn Extractor>,
    /// Whether a paper's own annotations, such as PubTator's, serve in the tagger's place.
    pub prefers_imported: bool,
    /// Reads the papers that have a full text.
    pub full_text: Option<Arc<dyn Extractor>>,
}

impl Extractors {
    /// With this tagger alone, which gives way to a paper's own annotations.
    pub fn new(tagger: Arc<dyn Extractor>) -> Self {
        Self { tagger, prefers_imported: true, full_text: None }
    }

    pub(crate) fn is_for_tagger(&self, paper: &Paper) -> bool {
        !self.prefers_imported || paper.annotations.is_empty()
    }
}

impl Literature {
    /// The field that most of the papers are in, and so which tagger suits them.
    pub fn discipline(&self) -> Result<Discipline> {
        let count = self.places_to_index()?.len();
        let guess = || {
            let sample =
                (0..count).step_by(count.div_ceil(SAMPLE)).map(|number| self.paper_numbered(number as u32));
            Ok(Guess {
                is_science: Discipline::of(&sample.collect::<Result<Vec<_>>>()?) == Discipline::Science,
            })
        };
        let Guess { is_science } = self.cached(DISCIPLINE, ()).load_or_build(guess)?;
        Ok(if is_science { Discipline::Science } else { Discipline::Biomedical })
    }

    /// What `derive` makes of each of the papers `numbers`, given what was found in its title and abstract.
    pub(crate) fn tagged<T: Send>(
        &self,
        numbers: &[u32],
        extractors: &Extractors,
        derive: impl Fn(u32, &Paper, &Extraction) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (mut reader, mut stage, mut all) =
            (Reader::new(self, ABSTRACTS, &*extractors.tagger), None, Vec::new());
        for part in numbers.chunks(CHUNK_PAPERS) {
            let papers = part.par_iter().map(|&number| Ok((self.paper_numbered(number)?, Vec::new())));
            let papers = papers.collect::<Result<Vec<_>>>()?;
            let found = reader.read(&papers, |paper| extractors.is_for_tagger(paper))?;
            stage
                .get_or_insert_with(|| Stage::begin(&*self.progress, "Extracting", numbers.len()))
                .advance(part.len())?;
            let derived = (part, &papers, found).into_par_iter().map(|(&number, (paper, _), found)| {
                derive(number, paper, &found.map_or_else(|| Imported.extract(paper, &[]), Ok)?)
            });
            all.extend(derived.collect::<Result<Vec<_>>>()?);
        }
        Ok(all)
    }

    /// The entities, relations, sentence roles and results of the papers `ids`, or with `None` of all that may serve as evidence.
    ///
    /// Papers are read as the iterator is drawn on. A stored corpus keeps what is found, so an interrupted run resumes,
    /// and [`connect`](Self::connect) and [`discover`](Self::discover) then know its relations and types. They follow the
    /// tagger that was last given all the papers.
    pub fn extract<'a>(
        &'a self,
        ids: Option<&[String]>,
        extractors: &'a Extractors,
    ) -> Result<impl Iterator<Item = Result<Extracted>> + use<'a>> {
        let digests = self.digests()?;
        let numbers = match ids {
            Some(ids) => ids.iter().map(|id| self.number_of(id)).collect::<Result<Vec<_>>>()?,
            None => self.trusted_numbers()?,
        };
        let is_whole =
            |&number: &u32| extractors.full_text.is_some() && digests[number as usize].is_whole > 0;
        let (mut chunks, mut work) = (Vec::<Vec<u32>>::new(), 0);
        for number in &numbers {
            chunks.resize(work / CHUNK_PAPERS + 1, Vec::new());
            chunks[work / CHUNK_PAPERS].push(*number);
            work += if is_whole(number) { CHUNK_PAPERS / CHUNK_WHOLE_PAPERS } else { 1 };
        }
        let mut is_to_be_chosen = ids.is_none() || !self.folder().is_some_and(Source::is_chosen);
        let (concepts, _) = (&self.links()?.concepts, self.markers()?);
        let mut tagger = Reader::new(self, ABSTRACTS, &*extractors.tagger);
        let mut whole =
            extractors.full_text.as_deref().map(|extractor| Reader::new(self, FULL_TEXTS, extractor));
        let (count, mut stage) = (numbers.len(), None);
        let mut read = move |numbers: Vec<u32>| -> Result<Vec<Extracted>> {
            let paper = |&number: &u32| Ok((self.paper_numbered(number)?, self.citances_of(number)?));
            let papers = numbers.par_iter().map(paper).collect::<Result<Vec<_>>>()?;
            let tagged = tagger.read(&papers, |paper| extractors.is_for_tagger(paper))?;
            let wholes = whole
                .as_mut()
                .map(|whole| whole.read(&papers, |paper| !paper.sections.is_empty()))
                .transpose()?;
            if std::mem::take(&mut is_to_be_chosen) {
                self.folder().into_iter().for_each(|corpus| {
                    Source::choose(corpus, extractors.tagger.id(), extractors.prefers_imported)
                });
            }
            // It begins only now, after any download has had the bar.
            stage
                .get_or_insert_with(|| Stage::begin(&*self.progress, "Extracting", count))
                .advance(papers.len())?;
            let report = |((paper, citances), tagged, whole): (
                &(Paper, Vec<Citance>),
                Option<Extraction>,
                Option<Extraction>,
            )| {
                let tagged = match tagged {
                    Some(found) => (extractors.tagger.name(), found),
                    None => (Imported.name(), Imported.extract(paper, &[])?),
                };
                let whole = extractors.full_text.as_deref().map(Extractor::name).zip(whole);
                Ok(Extracted::new(paper, citances, concepts, tagged, whole))
            };
            (&papers, tagged, wholes.unwrap_or(vec![None; papers.len()]))
                .into_par_iter()
                .map(report)
                .collect()
        };
        Ok(chunks.into_iter().flat_map(move |numbers| match read(numbers) {
            Ok(found) => found.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        }))
    }
}
