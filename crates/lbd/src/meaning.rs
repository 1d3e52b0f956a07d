//! A vector for each paper.
//!
//! Vectors are kept by a hash of the text that they came from, in small files that are written as they are made. So an
//! interrupted run resumes, and only a new or changed text is ever encoded.

use std::fs;
use std::path::Path;

use foldhash::HashMap;
use lbd_core::vector::{dot, vectorized};
use lbd_core::{Array, Embedder, Format, Stage, TextRole, fingerprint};
use lbd_corpus::Paper;
use rayon::prelude::*;

use crate::{Error, Literature, Result};

const KEYS: Format = Format::new(b"textkeys", 1);
const CHUNK: Format = Format::new(b"meanings", 1);
/// A second or two of work.
const CHUNK_PAPERS: usize = 256;

type Key = [u8; 16];

struct Chunk {
    keys: Array<Key>,
    values: Array<f32>,
}
lbd_core::stored!(Chunk { keys, values });

pub(crate) struct Meanings {
    chunks: Vec<Chunk>,
    /// The chunk and the row of each paper.
    rows: Vec<[usize; 2]>,
}

/// With no abstract, the start of the full text stands in.
fn text(paper: &Paper) -> String {
    let body = paper
        .sections
        .first()
        .filter(|_| paper.abstract_text.is_empty())
        .map_or(&paper.abstract_text, |first| &first.text);
    format!("{} {body}", paper.title).trim().to_owned()
}

/// The vectors end to end.
pub(crate) fn embed(embedder: &dyn Embedder, texts: &[&str], role: TextRole) -> Result<Vec<f32>> {
    let vectors = embedder.embed(texts, role).map_err(Error::Embedder)?;
    match vectors.nrows() == texts.len()
        && vectors.ncols() > 0
        && vectors.iter().all(|value| value.is_finite())
    {
        true => Ok(vectors.into_iter().collect()),
        false => Err(Error::Embedder("the embedder must give one finite vector for each text".into())),
    }
}

/// A damaged file is passed over, and its papers are encoded again.
fn kept_chunks(folder: &Path) -> Vec<Chunk> {
    let files = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()));
    files.par_iter().filter_map(|path| CHUNK.load(path).ok()).collect()
}

impl Meanings {
    pub fn gather(literature: &Literature) -> Result<Self> {
        let embedder = literature.embedder.as_deref().ok_or(Error::NoEmbedder)?;
        let key = |paper: &Paper| fingerprint(text(paper).as_bytes()).to_le_bytes();
        let batches = literature
            .for_whole_batches("Reading papers", KEYS, |papers| Array::from_iter(papers.iter().map(key)))?;
        let keys = Vec::from_iter(
            literature
                .selection()?
                .places
                .iter()
                .map(|place| batches[place.batch as usize][place.row as usize]),
        );
        let folder = literature.cache.of_model(embedder.id());
        let (mut chunks, mut known) =
            (folder.as_deref().map(kept_chunks).unwrap_or_default(), HashMap::default());
        for (number, chunk) in chunks.iter().enumerate() {
            known.extend(chunk.keys.iter().enumerate().map(|(row, key)| (*key, [number, row])));
        }
        let mut missing = Vec::new();
        for (paper, key) in keys.iter().enumerate() {
            known.entry(*key).or_insert_with(|| {
                missing.push(paper);
                [chunks.len() + (missing.len() - 1) / CHUNK_PAPERS, (missing.len() - 1) % CHUNK_PAPERS]
            });
        }
        let stage = (!missing.is_empty())
            .then(|| Stage::begin(&*literature.progress, "Encoding papers", missing.len()));
        for papers in missing.chunks(CHUNK_PAPERS) {
            let texts = papers
                .par_iter()
                .map(|&paper| Ok(text(&literature.paper_numbered(paper as u32)?)))
                .collect::<Result<Vec<_>>>()?;
            let values =
                embed(embedder, &Vec::from_iter(texts.iter().map(String::as_str)), TextRole::Document)?;
            let chunk =
                Chunk { keys: papers.iter().map(|&paper| keys[paper]).collect(), values: values.into() };
            // A read-only or full disk costs only time on the next search.
            if let Some(folder) = folder.as_ref().filter(|folder| fs::create_dir_all(folder).is_ok()) {
                let _ = CHUNK
                    .save(&chunk, &folder.join(format!("{:032x}", fingerprint(chunk.keys.as_flattened()))));
            }
            chunks.push(chunk);
            stage.iter().try_for_each(|stage| stage.advance(papers.len()))?;
        }
        Ok(Self { rows: keys.iter().map(|key| known[key]).collect(), chunks })
    }

    /// The cosine of each paper with `query`.
    pub fn cosines(&self, query: &[f32]) -> Result<Vec<f32>> {
        if self.chunks.iter().any(|chunk| chunk.values.len() != chunk.keys.len() * query.len()) {
            return Err(Error::Embedder(
                "the embedder gives vectors of different lengths under one id".into(),
            ));
        }
        let cosine = |&[chunk, row]: &[usize; 2]| {
            vectorized(
                #[inline(always)]
                || dot(query, &self.chunks[chunk].values[row * query.len()..][..query.len()]),
            )
        };
        Ok(self.rows.par_iter().with_min_len(4096).map(cosine).collect())
    }
}
