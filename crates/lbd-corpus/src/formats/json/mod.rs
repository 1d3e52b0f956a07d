//! Papers in JSON: one to a line, in an array, or in a service's reply. Each object's keys show its format.

mod csl;
mod document;
mod europepmc;
mod native;
pub(crate) mod node;
mod openalex;
mod s2orc;

use serde_json::{Map, Value};

use self::document::read_document;
use self::node::Node;
use super::bioc;
use super::draft::{Draft, Slot};
use super::emitter::Emitter;
use super::input::TextReader;
use crate::{Paper, Problem, Record, Result};

/// The keys under which an object holds a list of papers.
const WRAPPERS: &[&str] = &[
    "papers",
    "results",
    "records",
    "items",
    "data",
    "documents",
    "PubTator3",
    "resultList",
    "result",
    "message",
];

const LONG_LINE_BYTES: usize = 60_000;

pub(super) fn is_json(head: &str) -> bool {
    let mut visible = head.chars().filter(|c| !c.is_whitespace());
    let starts_well = matches!(
        (visible.next(), visible.next()),
        (Some('{'), Some('"' | '}') | None) | (Some('['), Some('{' | ']'))
    );
    // JSON lines whose first line is bad.
    starts_well
        || head
            .lines()
            .filter(|line| !line.trim().is_empty())
            .nth(1)
            .is_some_and(|line| line.starts_with("{\""))
}

pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let mut lines = text.head().trim_start().lines().map(str::trim);
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let runs_on = first.ends_with(['{', '[']) || (first.ends_with(',') && second.starts_with('"'));
    // A reply or a collection on one line may be far larger than any record.
    let is_wrapped = |key: &&str| {
        first
            .split_once(&format!("\"{key}\":"))
            .is_some_and(|(before, list)| !before.contains("\"title\"") && list.trim_start().starts_with('['))
    };
    let is_one_long_line =
        first.len() > LONG_LINE_BYTES && second.is_empty() && WRAPPERS.iter().any(is_wrapped);
    if first.starts_with('[') || runs_on || is_one_long_line {
        read_document(text, out)
    } else {
        read_lines(text, out)
    }
}

fn read_lines(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    while let Some((number, line)) = text.next_line()? {
        // Parsed whole first, so that a bad line gives no papers at all.
        let values: Result<Vec<Value>, _> =
            serde_json::Deserializer::from_str(line.trim_end_matches([',', ' '])).into_iter().collect();
        match values {
            Ok(values) => values.into_iter().try_for_each(|value| emit(value, number, out))?,
            Err(error) => out.paper(number, Err(syntax(&error)))?,
        }
    }
    Ok(())
}

fn syntax(error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    let reason = message.rsplit_once(" at line ").map_or(message.as_str(), |(reason, _)| reason);
    Problem::syntax("JSON", format!("{reason} at column {}", error.column()))
}

/// Passes on the paper or papers in `value`.
fn emit(value: Value, line: u64, out: &mut Emitter<'_, '_>) -> Result<()> {
    match value {
        Value::Array(values) => values.into_iter().try_for_each(|value| emit(value, line, out)),
        Value::Object(mut object) => match WRAPPERS.iter().find(|key| is_wrapper(key, &object)) {
            Some(key) => emit(object.remove(*key).unwrap_or_default(), line, out),
            None => {
                let computed = object.remove("computed").filter(Value::is_array);
                let is_pubmeds =
                    object.remove("pubmed_record") == Some(true.into()) && object.contains_key("pmid");
                let wrap = if is_pubmeds { Record::Revision } else { Record::Paper };
                let paper = paper(Value::Object(object), out.draft());
                let computed = computed.filter(|_| paper.as_ref().is_ok_and(Paper::has_text));
                out.record(line, paper, wrap)?;
                computed.into_iter().try_for_each(|json| (out.sink)(Record::Computed(json.to_string())))
            }
        },
        _ => out.paper(line, Err(Problem::syntax("JSON", "a paper must be an object"))),
    }
}

fn paper(value: Value, mut draft: Draft) -> Result<Paper, Problem> {
    let node = Node(&value);
    match () {
        () if node.has("passages") => return bioc::of_json(node, draft),
        () if openalex::is_openalex(node) => openalex::fill(node, &mut draft)?,
        () if europepmc::is_europepmc(node) => europepmc::fill(node, &mut draft),
        () if s2orc::is_s2orc(node) => s2orc::fill(node, &mut draft),
        () if csl::is_csl(node) => csl::fill(node, &mut draft),
        () => native::fill(value, &mut draft)?,
    }
    draft.finish()
}

impl Draft {
    /// Puts the values at each path into its slot.
    fn put_all(&mut self, node: Node<'_>, fields: &[(Slot, &str)]) {
        fields
            .iter()
            .for_each(|(slot, path)| node.items(path).for_each(|value| self.put(*slot, &value.text())));
    }
}

fn has_text(object: &Map<String, Value>) -> bool {
    ["title", "abstract", "passages"].iter().any(|key| object.contains_key(*key))
}

fn is_wrapper(key: &str, object: &Map<String, Value>) -> bool {
    let holds_objects = |value: &Value| {
        value.is_object() || value.as_array().is_some_and(|values| values.iter().all(Value::is_object))
    };
    object.get(key).is_some_and(holds_objects) && !has_text(object)
}
