//! Search by meaning, with an embedder of our own.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use lbd::core::ndarray::Array2;
use lbd::core::{EmbedError, TextRole};
use lbd::{Embedder, Error, Literature, Paper, SearchMode, Silent, Transaction};

/// Knows fish from trees, and fails once it has encoded its allowance of documents.
struct Taxonomist(AtomicUsize);

impl Embedder for Taxonomist {
    fn id(&self) -> &str {
        "taxonomist"
    }

    fn embed(&self, texts: &[&str], role: TextRole) -> Result<Array2<f32>, EmbedError> {
        let spend = |left: usize| left.checked_sub(if role == TextRole::Document { texts.len() } else { 0 });
        self.0.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).map_err(|_| "spent")?;
        let is_fish = |text: &str| ["cod", "eel"].iter().any(|fish| text.contains(fish));
        Ok(Array2::from_shape_fn((texts.len(), 2), |(row, column)| {
            f32::from(is_fish(texts[row]) == (column == 0))
        }))
    }
}

fn allowed(literature: Literature, documents: usize) -> Literature {
    literature.with_embedder(Arc::new(Taxonomist(AtomicUsize::new(documents))))
}

fn paper(id: impl ToString, title: &str) -> Paper {
    Paper { id: id.to_string(), ..Paper::titled(title) }
}

#[test]
fn meaning_finds_other_words_and_operators_still_select() {
    let literature =
        Literature::from_papers([paper("a", "oak bark"), paper("b", "eel bark"), paper("c", "cod liver")])
            .unwrap();
    assert!(matches!(literature.search_by(SearchMode::Hybrid, "cod", 9), Err(Error::NoEmbedder)));
    let literature = allowed(literature, 3);
    let ids = |mode, query| String::from_iter(literature.search_by(mode, query, 9).unwrap().paper_ids());
    assert_eq!(
        [SearchMode::Keyword, SearchMode::Semantic, SearchMode::Hybrid].map(|mode| ids(mode, "cod")),
        ["c", "bca", "cba"]
    );
    assert_eq!(
        ["cod \"bark\"", "bark NOT oak", " "].map(|query| ids(SearchMode::Semantic, query)),
        ["ba", "b", ""]
    );
}

fn add(corpus: &Path, numbers: std::ops::Range<usize>) {
    let mut transaction = Transaction::create(corpus).unwrap();
    transaction
        .import(Vec::from_iter(numbers.map(|number| paper(number, &format!("cod {number}")))), &Silent)
        .unwrap();
    transaction.commit().unwrap();
}

#[test]
fn an_interrupted_run_resumes_and_only_new_or_damaged_vectors_are_made_again() {
    let corpus = tempfile::tempdir().unwrap();
    let suffices = |documents| {
        allowed(Literature::open(&corpus).unwrap(), documents)
            .search_by(SearchMode::Semantic, "eel", 1)
            .is_ok()
    };
    add(corpus.path(), 0..600);
    assert_eq!([599, 87, 88, 0].map(suffices), [false, false, true, true]);
    add(corpus.path(), 600..605);
    assert_eq!([4, 5].map(suffices), [false, true]);

    let files = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let model = files(&corpus.path().join("derived/vectors")).next().unwrap();
    std::fs::write(files(&model).min_by_key(|file| file.metadata().unwrap().len()).unwrap(), "cut").unwrap();
    assert_eq!([4, 5].map(suffices), [false, true]);
}
