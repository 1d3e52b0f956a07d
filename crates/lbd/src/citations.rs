//! The citation graph of a corpus, and the sentences in which its papers cite each other.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use foldhash::{HashMap, HashSet};
use lbd_core::{Ragged, checksum};
use lbd_corpus::{Field, Outlines, Paper, References};
use lbd_ie::extraction::{Citance, Span};
use lbd_ie::labelled::Labelled;
use lbd_kg::{Bibliography, CitationGraph};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Cited, Literature, Result};

/// The answer to [`Literature::citers`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Citers {
    /// How many papers of the corpus cite it.
    pub total: usize,
    /// Those whose words are known, and then the newest.
    pub citers: Vec<Citer>,
}

/// A paper that cites another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Citer {
    /// The citing paper.
    #[serde(flatten)]
    pub paper: Cited,
    /// The first sentence in which it does so, if its full text marks one.
    pub sentence: Option<String>,
}

/// Where a paper is first cited in another.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Marker {
    citing: u32,
    section: u32,
    bytes: [u32; 2],
}

impl Marker {
    fn citance(&self, citing: &Paper) -> Option<Citance> {
        let [start, end] = self.bytes.map(|byte| byte as usize);
        Citance::at(citing, Span::new(Field::Section(self.section as usize), start..end))
    }
}

impl Literature {
    pub(crate) fn references(&self) -> Result<References<'_>> {
        let batches = self.for_whole_batches("Reading references", Outlines::FORMAT, Outlines::of)?;
        Ok(References::new(batches, &self.selection()?.places))
    }

    /// The citations among the papers, and to the works outside them that two or more cite.
    pub fn citation_graph(&self) -> Result<CitationGraph> {
        let (references, places) = (self.references()?, &self.selection()?.places);
        let (id, mut citers) =
            (|paper: usize| self.snapshot.id(places[paper]), HashMap::<&str, usize>::default());
        (0..places.len())
            .flat_map(|paper| references.outside(paper))
            .for_each(|name| *citers.entry(name).or_default() += 1);
        let pairs = (0..places.len()).flat_map(|paper| {
            let inside = references.cited_by(paper).into_iter().map(move |cited| id(cited as usize));
            let cited = inside.chain(references.outside(paper).filter(|name| citers[name] > 1));
            cited.map(move |cited| [id(paper), cited]).filter(|[citing, cited]| citing != cited)
        });
        Ok(CitationGraph::of_pairs(pairs))
    }

    /// A retracted paper cites nothing.
    pub(crate) fn build_bibliography(&self) -> Result<Bibliography> {
        let (mut works, places) = (self.references()?.works(), &self.selection()?.places);
        works
            .iter_mut()
            .zip(places.iter())
            .filter(|(_, place)| !self.is_trusted(**place))
            .for_each(|(own, _)| own.clear());
        Ok(Bibliography::new(works))
    }

    /// For each paper, where the others first cite it.
    pub(crate) fn find_markers(&self) -> Result<Ragged<Marker>> {
        let (references, digests) = (self.references()?, self.digests()?);
        let markers_of = |citing: u32| {
            let (paper, mut seen) = (self.paper_in_turn(citing)?, HashSet::from_iter([citing]));
            let marker = |(name, Span { field, start, end })| {
                let Field::Section(section) = field else { return None };
                let cited = references.resolve(&paper, name).filter(|&cited| seen.insert(cited))?;
                Some((
                    cited as usize,
                    Marker { citing, section: section as u32, bytes: [start as u32, end as u32] },
                ))
            };
            Ok(Vec::from_iter(Citance::markers(&paper).into_iter().filter_map(marker)))
        };
        let citing =
            self.trusted_numbers()?.into_par_iter().filter(|&paper| digests[paper as usize].has_markers > 0);
        let markers = citing.map(markers_of).collect::<Result<Vec<_>>>()?;
        Ok(Ragged::grouped(digests.len(), || markers.iter().flatten().copied()))
    }

    /// Where the corpus's full texts cite the paper `id`: once for each citing paper, and a random 25 if there are more.
    pub fn citances(&self, id: &str) -> Result<Vec<Citance>> {
        self.citances_of(self.number_of(id)?)
    }

    /// Up to `top` of the papers that cite the paper `id`.
    pub fn citers(&self, id: &str, top: usize) -> Result<Citers> {
        let (number, places) = (self.number_of(id)?, &self.selection()?.places);
        let markers = self.markers()?.map_or_default(|markers| markers.get(number as usize));
        let marker = |citing| Some(&markers[markers.binary_search_by_key(&citing, |it| it.citing).ok()?]);
        let mut all = self.bibliography()?.citers(number).to_vec();
        all.sort_by_cached_key(|&it| {
            Reverse((marker(it).is_some(), self.snapshot.year(places[it as usize])))
        });
        let citer = |&citing: &u32| {
            let paper = self.paper_numbered(citing)?;
            let citance = marker(citing).and_then(|marker| marker.citance(&paper));
            let sentence = citance.map(|Citance { text, sentence, .. }| text[sentence].to_owned());
            Ok(Citer { paper: Cited { id: paper.id, title: paper.title, year: paper.year }, sentence })
        };
        Ok(Citers { total: all.len(), citers: all.iter().take(top).map(citer).collect::<Result<_>>()? })
    }

    /// The papers that the corpus's full texts cite, each with its [citances](Self::citances).
    pub fn cited_papers(&self) -> Result<Vec<Labelled>> {
        let Some(markers) = self.markers()? else { return Ok(Vec::new()) };
        let cited = (0..markers.len() as u32)
            .into_par_iter()
            .filter(|&paper| !markers.get(paper as usize).is_empty());
        let labelled = |number| {
            Ok(Labelled {
                paper: self.paper_numbered(number)?,
                citances: self.citances_of(number)?,
                ..Labelled::default()
            })
        };
        cited.map(labelled).collect()
    }

    pub(crate) fn citances_of(&self, paper: u32) -> Result<Vec<Citance>> {
        let Some(markers) = self.markers()? else { return Ok(Vec::new()) };
        let (mut markers, places) = (markers.get(paper as usize).to_vec(), &self.selection()?.places);
        let id = |marker: &Marker| self.snapshot.id(places[marker.citing as usize]);
        markers.sort_by_cached_key(|marker| checksum(format!("{} {}", self.seed, id(marker)).as_bytes()));
        let citance =
            |marker: &Marker| self.paper_numbered(marker.citing).map(|it| marker.citance(&it)).transpose();
        markers.iter().take(Citance::MOST).filter_map(citance).collect()
    }
}
