//! Instances as JSON, in the layout of the paper's own data.

use std::path::Path;
use std::sync::Arc;

use lbd_corpus::formats::input::{Document, Encoding, Input};
use lbd_corpus::{Error, Field, Problem, Result};
use lbd_ie::extraction::{Span, plain_kind};
use lbd_ie::labelled::untokenized;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Direction, Instance, Source, Work};

/// One instance. Its fields are named as in the data of Wang et al. (2023).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The paper's id.
    #[serde(default)]
    id: String,
    /// A number, or its digits.
    #[serde(default)]
    year: Value,
    /// The prompt, which gives the seed, the direction and the type.
    input: String,
    context: String,
    /// The seed.
    #[serde(default)]
    entity: String,
    /// The concept.
    output: String,
    /// The sentence.
    rel_sent: String,
    /// The concepts of the context, each with its type. The paper's data has none.
    #[serde(default)]
    in_context: Vec<[String; 2]>,
}

impl Record {
    /// That of `instance`.
    pub fn of(instance: &Instance) -> Self {
        Self {
            id: instance.source.work.id.clone(),
            year: instance.source.work.year.into(),
            input: instance.problem().prompt(),
            context: instance.source.context.clone(),
            entity: instance.seed.clone(),
            output: instance.concept.clone(),
            rel_sent: instance.sentence.clone(),
            in_context: instance.source.in_context.clone(),
        }
    }

    fn instance(self) -> Result<Instance, String> {
        let input = Vec::from_iter(self.input.split_whitespace()).join(" ");
        let parts = [Direction::Forward, Direction::Backward, Direction::Linked].into_iter().filter_map(
            |direction| {
                let (seed, kind) = input.rsplit_once(&format!(" {} ", direction.phrase()))?;
                Some((seed, direction, kind))
            },
        );
        let (seed, direction, kind) = parts.min_by_key(|(.., kind)| kind.len()).ok_or_else(|| {
            format!("the input {:?} is not a seed, then \"is used for\", \"is done by using\" or \"is linked to\", and a type", self.input)
        })?;
        let year = match &self.year {
            Value::Null => None,
            year => {
                let digits =
                    year.as_str().map_or_else(|| year.to_string(), |digits| digits.trim().to_owned());
                (!digits.is_empty())
                    .then(|| digits.trim_suffix(".0").parse())
                    .transpose()
                    .map_err(|_| format!("{year} is no year"))?
            }
        };
        if [seed, &self.output, &self.rel_sent].iter().any(|text| text.trim().is_empty()) {
            return Err("the seed, the output and rel_sent must not be empty".into());
        }
        let (sentence, work) =
            (untokenized(&self.rel_sent), Work { id: self.id, title: String::new(), year });
        Ok(Instance {
            source: Arc::new(Source {
                work,
                context: untokenized(&self.context),
                in_context: self.in_context,
                ..Source::default()
            }),
            seed: untokenized(seed),
            direction,
            concept: untokenized(&self.output),
            kind: plain_kind(kind),
            span: Span::new(Field::Abstract, 0..sentence.len()),
            marks: [[0; 2]; 2],
            sentence,
            confidence: 1.0,
        })
    }
}

/// The instances in a file, a folder or an archive: [records](Record) in a JSON list, or one after another. Text that was
/// split into tokens is joined again.
pub fn read_instances(path: &Path, encoding: Option<Encoding>) -> Result<Vec<Instance>> {
    let mut instances = Vec::new();
    for input in Input::list(path)? {
        input.open(encoding, &|_| {}, &mut |Document { mut text, .. }| {
            let mut json = String::new();
            while let Some((_, line)) = text.next_line()? {
                json.extend([&line, "\n"]);
            }
            let unreadable = |line: Option<usize>, flaw: String| Error::Unreadable {
                file: text.name().to_owned(),
                line: line.map(|line| line as u64),
                problem: Problem::syntax("idea instance", flaw),
            };
            let records: serde_json::Result<Vec<Record>> = match json.trim_start().starts_with('[') {
                true => serde_json::from_str(&json),
                false => serde_json::Deserializer::from_str(&json).into_iter().collect(),
            };
            for record in records.map_err(|error| unreadable(Some(error.line()), error.to_string()))? {
                instances.push(record.instance().map_err(|flaw| unreadable(None, flaw))?);
            }
            Ok(())
        })?;
    }
    Ok(instances)
}
