//! Vectors of many texts, from any embedder.

use lbd_core::ndarray::{Array2, Axis, concatenate};
use lbd_core::{Embedder, Progress, Silent, Stage, TextRole};

use crate::{Error, Result};

/// A second or two of encoding.
const CHUNK_TEXTS: usize = 2048;

/// A unit row for each of `texts`, of which there must be some.
pub(super) fn embed(
    embedder: &dyn Embedder,
    texts: &[impl AsRef<str>],
    role: TextRole,
    progress: &dyn Progress,
) -> Result<Array2<f32>> {
    let stage = (texts.len() > CHUNK_TEXTS).then(|| Stage::begin(progress, "Encoding", texts.len()));
    let part = |texts: &[_]| {
        let vectors = embedder
            .embed_checked(&Vec::from_iter(texts.iter().map(AsRef::as_ref)), role)
            .map_err(Error::Embedder)?;
        stage.iter().try_for_each(|stage| stage.advance(texts.len()))?;
        Ok(vectors)
    };
    let parts = texts.chunks(CHUNK_TEXTS).map(part).collect::<Result<Vec<_>>>()?;
    let all = concatenate(Axis(0), &Vec::from_iter(parts.iter().map(|part: &Array2<f32>| part.view())));
    Ok(all.map_err(|flaw| Error::Embedder(flaw.into()))?.as_standard_layout().into_owned())
}

/// The cosine of `text`, as a query, with each of `others`.
pub(super) fn cosines(
    embedder: &dyn Embedder,
    text: &str,
    others: &[&str],
    progress: &dyn Progress,
) -> Result<Vec<f32>> {
    if others.is_empty() {
        return Ok(Vec::new());
    }
    let own = embed(embedder, &[text], TextRole::Query, &Silent)?;
    Ok(embed(embedder, others, TextRole::Document, progress)?.dot(&own.row(0)).to_vec())
}
