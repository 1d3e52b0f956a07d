//! The seam for models that turn text into vectors.

use ndarray::Array2;

/// Why an [`Embedder`] failed: its own error.
pub type EmbedError = Box<dyn std::error::Error + Send + Sync>;

/// Which side of a search a text is on. Some models embed the two differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextRole {
    /// What is sought.
    Query,
    /// What is searched.
    Document,
}

/// Turns texts into vectors that are close where the texts mean much the same.
pub trait Embedder: Send + Sync {
    /// Names the model and its version. Stored vectors are keyed by it.
    fn id(&self) -> &str;

    /// One unit-length row for each text.
    fn embed(&self, texts: &[&str], role: TextRole) -> Result<Array2<f32>, EmbedError>;
}

impl dyn Embedder + '_ {
    /// As [`embed`](Embedder::embed), but an answer that is not one finite vector for each text is an error.
    pub fn embed_checked(&self, texts: &[&str], role: TextRole) -> Result<Array2<f32>, EmbedError> {
        let vectors = self.embed(texts, role)?;
        let is_whole = vectors.nrows() == texts.len()
            && vectors.ncols() > 0
            && vectors.iter().all(|value| value.is_finite());
        is_whole
            .then_some(vectors)
            .ok_or_else(|| "the embedder must give one finite vector for each text".into())
    }
}
