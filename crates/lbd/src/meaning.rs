//! A vector for each paper.

use lbd_core::vector::{dot, vectorized};
use lbd_core::{Embedder, Format, Stage, TextRole};
use lbd_corpus::Paper;
use rayon::prelude::*;

use crate::kept::{Kept, Key, key_of};
use crate::{Error, Literature, Result};

const KEYS: Format = Format::new(b"textkeys", 1);
/// The folder, among the derived files, of papers' vectors.
pub(crate) const VECTORS: &str = "vectors";
/// A second or two of work.
const CHUNK_PAPERS: usize = 256;

pub(crate) struct Meanings {
    kept: Kept<f32>,
    /// Of each paper.
    keys: Vec<Key>,
}

/// With no abstract, the start of the full text stands in.
pub(crate) fn text(paper: &Paper) -> String {
    let body = paper
        .sections
        .first()
        .filter(|_| paper.abstract_text.is_empty())
        .map_or(&paper.abstract_text, |first| &first.text);
    format!("{} {body}", paper.title).trim().to_owned()
}

/// The vectors end to end.
pub(crate) fn embed(embedder: &dyn Embedder, texts: &[&str], role: TextRole) -> Result<Vec<f32>> {
    Ok(embedder.embed_checked(texts, role).map_err(Error::Embedder)?.into_iter().collect())
}

impl Meanings {
    /// A kept vector that has not these `dimensions` is made again.
    pub fn gather(literature: &Literature, dimensions: usize) -> Result<Self> {
        let embedder = literature.embedder.as_deref().ok_or(Error::NoEmbedder)?;
        let keys =
            literature.for_each_paper("Reading papers", KEYS, |paper| key_of(text(paper).as_bytes()))?;
        let (mut kept, mut seen) =
            (Kept::open(literature.cache.of_model(VECTORS, embedder.id())), foldhash::HashSet::default());
        let missing = Vec::from_iter((0..keys.len()).filter(|&at| {
            kept.get(&keys[at]).is_none_or(|vector| vector.len() != dimensions) && seen.insert(keys[at])
        }));
        let stage = (!missing.is_empty())
            .then(|| Stage::begin(&*literature.progress, "Encoding papers", missing.len()));
        for papers in missing.chunks(CHUNK_PAPERS) {
            let texts = papers
                .par_iter()
                .map(|&paper| Ok(text(&literature.paper_numbered(paper as u32)?)))
                .collect::<Result<Vec<_>>>()?;
            let values =
                embed(embedder, &Vec::from_iter(texts.iter().map(String::as_str)), TextRole::Document)?;
            let rows = values.chunks(values.len() / papers.len()).map(|row| row.iter().copied());
            kept.add(papers.iter().map(|&paper| keys[paper]).collect(), rows.collect());
            stage.iter().try_for_each(|stage| stage.advance(papers.len()))?;
        }
        Ok(Self { kept, keys })
    }

    /// The cosine of each paper with `query`.
    pub fn cosines(&self, query: &[f32]) -> Result<Vec<f32>> {
        let cosine = |key: &Key| {
            let vector = self.kept.get(key).filter(|vector| vector.len() == query.len())?;
            Some(vectorized(
                #[inline(always)]
                || dot(query, vector),
            ))
        };
        let cosines = self.keys.par_iter().with_min_len(4096).map(cosine).collect::<Option<_>>();
        cosines.ok_or_else(|| {
            Error::Embedder("the embedder gives vectors of different lengths under one id".into())
        })
    }
}
