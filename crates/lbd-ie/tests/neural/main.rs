//! Training from end to end, on a tiny encoder with random weights and on generated papers.

mod full_text;
mod tagger;

use lbd_corpus::{Field, Paper};
use lbd_ie::extraction::Span;
use lbd_nn::{Bert, Mode, ModelFiles, Weights};

const WORDS: &str = "[UNK] [CLS] [SEP] . we they use used try and for on by is hard it works alpha beta gamma parsing tagging treebank accuracy";

/// The folder lives as long as the files are used.
fn encoder(seed: u64) -> (tempfile::TempDir, ModelFiles<'static>) {
    let folder = tempfile::tempdir().unwrap();
    let config = r#"{"vocab_size": 32, "hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2,
        "intermediate_size": 32, "max_position_embeddings": 40}"#;
    std::fs::write(folder.path().join("config.json"), config).unwrap();
    std::fs::write(folder.path().join("vocab.txt"), WORDS.replace(' ', "\n")).unwrap();
    let (files, weights) = (ModelFiles::in_folder(folder.path()), Weights::random(seed, Mode::Train));
    Bert::new(&files.bert_config().unwrap(), &weights).unwrap();
    weights.save(&folder.path().join("model.safetensors")).unwrap();
    (folder, files)
}

/// Where `words` first stand in the abstract.
fn span(paper: &Paper, words: &str) -> Span {
    let start = paper.abstract_text.find(words).unwrap();
    Span::new(Field::Abstract, start..start + words.len())
}
