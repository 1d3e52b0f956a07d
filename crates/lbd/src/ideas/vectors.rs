//! An embedder that keeps what it has made of the papers' own text.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use lbd_core::ndarray::Array2;
use lbd_core::{EmbedError, Embedder, TextRole};

use crate::Literature;
use crate::kept::{Kept, Key, key_of};
use crate::meaning::embed;

/// New vectors are written when there are this many, and at the end.
const CHUNK_TEXTS: usize = 2048;
/// The steps of one question ask for the same few queries.
const RECENT_QUERIES: usize = 8;

struct Memory {
    kept: Kept<f32>,
    new: HashMap<Key, Vec<f32>>,
    /// The latest first.
    queries: VecDeque<(String, Array2<f32>)>,
}

struct Remembering {
    inner: Arc<dyn Embedder>,
    memory: Mutex<Memory>,
}

impl Memory {
    fn get(&self, key: &Key) -> Option<&[f32]> {
        self.kept.get(key).or_else(|| self.new.get(key).map(Vec::as_slice))
    }

    fn write(&mut self) {
        if !self.new.is_empty() {
            let (keys, rows): (Vec<_>, Vec<_>) = self.new.drain().unzip();
            self.kept.add(keys, rows.into_iter().collect());
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.write();
    }
}

impl Remembering {
    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn query(&self, text: &str) -> Result<Array2<f32>, EmbedError> {
        if let Some((_, vector)) = self.memory().queries.iter().find(|(other, _)| other == text) {
            return Ok(vector.clone());
        }
        let vector = self.inner.embed(&[text], TextRole::Query)?;
        let queries = &mut self.memory().queries;
        queries.push_front((text.to_owned(), vector.clone()));
        queries.truncate(RECENT_QUERIES);
        Ok(vector)
    }
}

impl Embedder for Remembering {
    fn id(&self) -> &str {
        self.inner.id()
    }

    /// Queries are the user's own words, and are never written.
    fn embed(&self, texts: &[&str], role: TextRole) -> Result<Array2<f32>, EmbedError> {
        if let (TextRole::Query, [text]) = (role, texts) {
            return self.query(text);
        }
        if role == TextRole::Query || texts.is_empty() {
            return self.inner.embed(texts, role);
        }
        let (keys, memory) =
            (Vec::from_iter(texts.iter().map(|text| key_of(text.as_bytes()))), self.memory());
        let missing =
            keys.iter().copied().zip(texts.iter().copied()).filter(|(key, _)| memory.get(key).is_none());
        let (new_keys, new_texts): (Vec<_>, Vec<_>) = HashMap::from_iter(missing).into_iter().unzip();
        // A rayon worker that waits for the model may come here again.
        drop(memory);
        let values = if new_texts.is_empty() { Vec::new() } else { embed(&*self.inner, &new_texts, role)? };
        let (width, mut memory) = (values.len() / new_keys.len().max(1), self.memory());
        memory.new.extend(new_keys.into_iter().zip(values.chunks(width.max(1)).map(<[f32]>::to_vec)));
        let all = Vec::from_iter(keys.iter().filter_map(|key| memory.get(key))).concat();
        if memory.new.len() >= CHUNK_TEXTS {
            memory.write();
        }
        Ok(Array2::from_shape_vec((texts.len(), all.len() / texts.len()), all)?)
    }
}

impl Literature {
    /// `embedder`, with the vectors of documents kept among this corpus's derived files, so that none is made twice.
    pub fn remembering(&self, embedder: Arc<dyn Embedder>) -> Arc<dyn Embedder> {
        let kept = Kept::open(self.cache.of_model("phrases", embedder.id()));
        Arc::new(Remembering {
            inner: embedder,
            memory: Mutex::new(Memory { kept, new: HashMap::default(), queries: VecDeque::new() }),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU8, Ordering};

    use super::*;
    use crate::Paper;

    /// Its one value is the number of the call.
    struct Counter(AtomicU8);

    impl Embedder for Counter {
        fn id(&self) -> &str {
            "counter"
        }

        fn embed(&self, texts: &[&str], _: TextRole) -> Result<Array2<f32>, EmbedError> {
            Ok(Array2::from_elem((texts.len(), 1), self.0.fetch_add(1, Ordering::Relaxed).into()))
        }
    }

    #[test]
    fn a_recent_query_is_not_encoded_again() {
        let literature = Literature::from_papers([Paper::titled("Cod liver")]).unwrap();
        let embedder = literature.remembering(Arc::new(Counter(AtomicU8::new(0))));
        let calls =
            ["cod", "eel", "cod"].map(|text| embedder.embed(&[text], TextRole::Query).unwrap()[[0, 0]]);
        assert_eq!(calls, [0.0, 1.0, 0.0]);
    }
}
