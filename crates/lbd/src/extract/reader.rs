//! Running an extractor, and keeping what it finds by a hash of the text.

use bytemuck::{Pod, Zeroable};
use lbd_core::Format;
use lbd_corpus::Paper;
use lbd_ie::extraction::{Citance, Extraction, Extractor};
use rayon::prelude::*;

use crate::kept::{Kept, Key, key_of};
use crate::{Error, Literature, Result};

const EXTRACTION: Format = Format::new(b"extracts", 1);
/// The folders, among the derived files, of what was found in abstracts and in whole papers.
pub(crate) const ABSTRACTS: &str = "abstracts";
pub(crate) const FULL_TEXTS: &str = "full-texts";

/// What can be told of a paper without reading it again.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Digest {
    pub key: Key,
    pub is_annotated: u8,
    pub is_whole: u8,
    pub has_markers: u8,
    pub has_abstract: u8,
    pub has_headings: u8,
    pub has_references: u8,
}

/// A hash of all that an extractor may read.
pub(crate) fn key(paper: &Paper, citances: &[Citance]) -> Key {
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
            has_abstract: (!paper.abstract_text.is_empty()).into(),
            has_headings: (!paper.headings.is_empty()).into(),
            has_references: (!paper.references.is_empty()).into(),
        }
    }
}

pub(crate) struct Row {
    pub tagger: String,
    pub extraction: Extraction,
}
lbd_core::stored!(Row { ; tagger, extraction });

impl Row {
    pub fn of(extractor: &dyn Extractor, paper: &Paper, citances: &[Citance]) -> Result<Self> {
        let extraction = extractor.extract(paper, citances)?;
        match extraction.is_sound(paper) {
            true => Ok(Self { tagger: extractor.name().into(), extraction }),
            false => Err(Error::UnsoundExtraction { id: paper.id.clone() }),
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        EXTRACTION.encode(self).to_vec()
    }

    /// It may have come from a file, so one that does not fit `paper` is passed over.
    pub fn decode(bytes: &[u8], paper: &Paper) -> Option<Self> {
        let row: Self = EXTRACTION.decode(&bytes.to_vec().into(), "".as_ref()).ok()?;
        row.extraction.is_sound(paper).then_some(row)
    }
}

/// One extractor, and all that it has found so far.
pub(super) struct Reader<'a> {
    literature: &'a Literature,
    extractor: &'a dyn Extractor,
    kept: Kept<u8>,
}

impl<'a> Reader<'a> {
    pub fn new(literature: &'a Literature, folder: &str, extractor: &'a dyn Extractor) -> Self {
        Self { literature, extractor, kept: Kept::open(literature.cache.of_model(folder, extractor.id())) }
    }

    /// What it finds in each of `papers` that `is_wanted`.
    pub fn read(
        &mut self,
        papers: &[(Paper, Vec<Citance>)],
        is_wanted: impl Fn(&Paper) -> bool + Sync,
    ) -> Result<Vec<Option<Extraction>>> {
        let extractor = self.extractor;
        let given =
            |at: usize| (&papers[at].0, if extractor.reads_citances() { &papers[at].1[..] } else { &[] });
        let look_up = |at: usize| {
            let key = is_wanted(given(at).0).then(|| key(given(at).0, given(at).1))?;
            Some((key, self.kept.get(&key).and_then(|bytes| Row::decode(bytes, given(at).0))))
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
                Ok((*key, row.insert(Row::of(extractor, paper, citances)?).encode()))
            };
            let (keys, bytes): (Vec<_>, Vec<_>) =
                missing.par_iter_mut().with_max_len(1).map(extract).collect::<Result<_>>()?;
            self.kept.add(keys, bytes.into_iter().collect());
        }
        Ok(rows.into_iter().map(|row| Some(row?.1?.extraction)).collect())
    }
}
