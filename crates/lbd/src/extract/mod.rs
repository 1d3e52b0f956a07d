//! What each paper studies, uses and finds.

mod answer;
pub(crate) mod findings;
mod linking;
mod report;
pub(crate) mod source;
mod summary;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use lbd_core::{Format, Stage};
use lbd_corpus::Paper;
use lbd_ie::Discipline;
use lbd_ie::extraction::{Citance, Extraction, Extractor, Imported};
use rayon::prelude::*;

pub use self::answer::{
    Extracted, FoundEntity, FoundMention, FoundRelation, FoundResult, FoundSentence, WholeText,
};
pub use self::findings::Claim;
use self::source::Source;
pub use self::summary::{Counted, ExtractionSummary};
use crate::kept::{Kept, Key, key_of};
use crate::{Error, Literature, Result};

const EXTRACTION: Format = Format::new(b"extracts", 1);
/// The folders, among the derived files, of what was found in abstracts and in whole papers.
const ABSTRACTS: &str = "abstracts";
const FULL_TEXTS: &str = "full-texts";
/// Papers are extracted and kept a second or two's work at a time: this many abstracts, or this many whole papers.
const CHUNK_PAPERS: usize = 96;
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
    fn is_for_tagger(&self, paper: &Paper) -> bool {
        !self.prefers_imported || paper.annotations.is_empty()
    }
}

/// What can be told of a paper without reading it again.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Digest {
    key: Key,
    is_annotated: u8,
    is_whole: u8,
    pub has_markers: u8,
}

/// A hash of all that an extractor may read.
fn key(paper: &Paper, citances: &[Citance]) -> Key {
    let texts = [&paper.id, &paper.title, &paper.abstract_text].into_iter();
    let sections =
        paper.sections.iter().flat_map(|section| [&section.within, &section.heading, &section.text]);
    let all = texts.chain(sections).chain(citances.iter().map(|citance| &citance.text));
    key_of(Vec::from_iter(all.map(|text| key_of(text.as_bytes()))).as_flattened())
}

impl Digest {
    pub fn of(paper: &Paper) -> Self {
        let has_markers = paper.sections.iter().any(|section| !section.citations.is_empty()).into();
        Self {
            key: key(paper, &[]),
            is_annotated: (!paper.annotations.is_empty()).into(),
            is_whole: (!paper.sections.is_empty()).into(),
            has_markers,
        }
    }
}

struct Row {
    tagger: String,
    extraction: Extraction,
}
lbd_core::stored!(Row { ; tagger, extraction });

fn decode(bytes: &[u8]) -> Option<Row> {
    EXTRACTION.decode(&bytes.to_vec().into(), "".as_ref()).ok()
}

/// One extractor, and all that it has found so far.
struct Reader<'a> {
    literature: &'a Literature,
    extractor: &'a dyn Extractor,
    kept: Kept<u8>,
}

impl<'a> Reader<'a> {
    fn new(literature: &'a Literature, folder: &str, extractor: &'a dyn Extractor) -> Self {
        Self { literature, extractor, kept: Kept::open(literature.cache.of_model(folder, extractor.id())) }
    }

    /// What it finds in each of `papers` that `is_wanted`.
    fn read(
        &mut self,
        papers: &[(Paper, Vec<Citance>)],
        is_wanted: impl Fn(&Paper) -> bool + Sync,
    ) -> Result<Vec<Option<Extraction>>> {
        let extractor = self.extractor;
        let given =
            |at: usize| (&papers[at].0, if extractor.reads_citances() { &papers[at].1[..] } else { &[] });
        let look_up = |at: usize| {
            let key = is_wanted(given(at).0).then(|| key(given(at).0, given(at).1))?;
            Some((key, self.kept.get(&key).and_then(decode)))
        };
        let mut rows: Vec<Option<(Key, Option<Row>)>> =
            (0..papers.len()).into_par_iter().map(look_up).collect();
        let missing = rows
            .iter_mut()
            .enumerate()
            .filter_map(|(at, row)| Some((at, row.as_mut().filter(|row| row.1.is_none())?)));
        let mut missing = Vec::from_iter(missing);
        if !missing.is_empty() {
            extractor.prepare(&*self.literature.progress)?;
            let extract = |(at, (key, row)): &mut (usize, &mut (Key, Option<Row>))| {
                let (paper, citances) = given(*at);
                let extraction = extractor.extract(paper, citances)?;
                if !extraction.is_sound(paper) {
                    return Err(Error::UnsoundExtraction { id: paper.id.clone() });
                }
                Ok((
                    *key,
                    EXTRACTION
                        .encode(row.insert(Row { tagger: extractor.name().into(), extraction }))
                        .to_vec(),
                ))
            };
            let (keys, bytes): (Vec<_>, Vec<_>) =
                missing.par_iter_mut().with_max_len(1).map(extract).collect::<Result<_>>()?;
            self.kept.add(keys, bytes.into_iter().collect());
        }
        Ok(rows.into_iter().map(|row| Some(row?.1?.extraction)).collect())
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
        let mut is_to_be_chosen = ids.is_none() || Source::find(self).is_none();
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
                Source::choose(self, extractors);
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
