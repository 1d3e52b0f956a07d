//! Ideas from an embedder and a generator of our own, with no model: `cargo run --example plugins`.
//!
//! The papers are a model-written illustration.

use std::sync::Arc;

use lbd::core::{checksum, ndarray::Array2};
use lbd::corpus::text::{lemma, terms};
use lbd::corpus::{Annotation, Field, Relation};
use lbd::generation::ideas::{Brief, Draft, Drafts, Generator, Inspiration, Neighbours};
use lbd::ie::extraction::Imported;
use lbd::{EmbedError, Embedder, Extractors, IdeasParams, Literature, Paper, Question, TextRole, generation};

const PAPERS: [[&str; 3]; 3] = [
    ["Labels from distant supervision are often noisy.", "reinforcement learning", "relation extraction"],
    ["Labels from crowds are often wrong.", "label smoothing", "sentiment classification"],
    ["Decoding long sentences is often slow.", "cube pruning", "machine translation"],
];

/// Texts are as close as the words that they share.
struct HashedWords;

impl Embedder for HashedWords {
    fn id(&self) -> &str {
        "hashed-words-1"
    }

    fn embed(&self, texts: &[&str], _: TextRole) -> Result<Array2<f32>, EmbedError> {
        let mut vectors = Array2::<f32>::zeros((texts.len(), 512));
        for (text, mut row) in texts.iter().zip(vectors.rows_mut()) {
            terms(text).for_each(|term| row[checksum(lemma(term.text).as_bytes()) as usize % 512] += 1.0);
            row /= row.dot(&row).sqrt().max(1.0);
        }
        Ok(vectors)
    }
}

/// Carries over the answers to the most similar problems. `Literature` checks each draft, and attaches its sources.
struct Analogy;

impl Generator for Analogy {
    fn name(&self) -> &str {
        "analogy"
    }

    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> generation::Result<Drafts<'a>> {
        let draft = |lead: Inspiration<'a>| {
            let text = format!("Could {} do for {} what it did elsewhere?", lead.text, brief.problem.seed);
            Ok(Draft { text, concept: Some(lead.text), inspirations: vec![lead] })
        };
        Ok(Box::new(brief.neighbours(Neighbours::Semantic)?.into_iter().map(draft)))
    }
}

/// A paper that comes with its entities and their relation, so that no tagger is needed.
fn annotated([problem, method, task]: [&str; 3]) -> Paper {
    let text = format!("{problem} We use {method} for {task}.");
    let mark = |(name, kind): (&str, &str)| {
        let start = text.find(name)?;
        let (field, end) = (Field::Abstract, start + name.len());
        Some(Annotation { field, start, end, text: name.into(), kind: kind.into(), id: kind.into() })
    };
    Paper {
        annotations: [(method, "method"), (task, "task")].into_iter().filter_map(mark).collect(),
        relations: vec![Relation { kind: "used-for".into(), head: "method".into(), tail: "task".into() }],
        abstract_text: text,
        ..Paper::default()
    }
}

fn main() -> lbd::Result<()> {
    let literature = Literature::from_papers(PAPERS.map(annotated))?.with_embedder(Arc::new(HashedWords));
    let extractors = Extractors::new(Arc::new(Imported));
    let params = IdeasParams { generator: Some(Arc::new(Analogy)), ..IdeasParams::new(extractors) };

    let question = Question::new("named entity recognition", "Labels from dictionaries are noisy.");
    for idea in literature.ideas(&question, &params)?.ideas {
        println!("{}", idea.text);
        idea.sources.iter().for_each(|source| println!("  from: {}", source.quote.sentence));
    }
    Ok(())
}
