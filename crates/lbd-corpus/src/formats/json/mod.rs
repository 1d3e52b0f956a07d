//! Papers in JSON: one to a line, or in an array.

mod native;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::io::{self, Read};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::emitter::Emitter;
use super::input::TextReader;
use super::text_reader::problem_of;
use crate::{Error, Problem, Result};

/// The keys under which an object holds a list of papers.
const WRAPPERS: &[&str] = &["papers", "results", "records", "items", "data"];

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
    if first.starts_with('[') || runs_on { read_document(text, out) } else { read_lines(text, out) }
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
            None => out.paper(line, native::paper(object, out.draft())),
        },
        _ => out.paper(line, Err(Problem::syntax("JSON", "a paper must be an object"))),
    }
}

fn is_wrapper(key: &str, object: &Map<String, Value>) -> bool {
    let holds_objects = |value: &Value| {
        value.is_object() || value.as_array().is_some_and(|values| values.iter().all(Value::is_object))
    };
    object.get(key).is_some_and(holds_objects)
        && !object.contains_key("title")
        && !object.contains_key("abstract")
}

/// Streams a document of any size, holding one paper at a time.
fn read_document(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let stream = Stream { text: RefCell::new(text), out: RefCell::new(out), failure: Cell::new(None) };
    let mut deserializer = serde_json::Deserializer::from_reader(&stream);
    // Pretty-printed objects may follow one another.
    let parsed = loop {
        match (&stream).deserialize(&mut deserializer) {
            Ok(()) if deserializer.end().is_ok() => break Ok(()),
            Ok(()) => {}
            Err(error) => break Err(error),
        }
    };
    parsed.map_err(|error| {
        let problem = if error.is_io() { problem_of(&error.into()) } else { syntax(&error) };
        stream.failure.take().unwrap_or_else(|| stream.text.borrow_mut().error(problem))
    })
}

struct Stream<'r, 't, 's, 'a> {
    text: RefCell<&'r mut TextReader<'t>>,
    out: RefCell<&'r mut Emitter<'s, 'a>>,
    /// Our own error, which serde's cannot carry.
    failure: Cell<Option<Error>>,
}

impl Stream<'_, '_, '_, '_> {
    fn emit<E: de::Error>(&self, value: Value, line: u64) -> Result<(), E> {
        emit(value, line, &mut self.out.borrow_mut()).map_err(|error| {
            self.failure.set(Some(error));
            E::custom("stopped")
        })
    }
}

impl Read for &Stream<'_, '_, '_, '_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.text.borrow_mut().read(out)
    }
}

impl<'de> DeserializeSeed<'de> for &Stream<'_, '_, '_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &Stream<'_, '_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a paper or a list of papers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        let line = self.text.borrow_mut().line();
        self.emit(Value::Null, line)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let line = self.text.borrow_mut().begin_record();
        let (mut object, mut is_wrapper) = (Map::new(), false);
        while let Some(key) = entries.next_key::<String>()? {
            if WRAPPERS.contains(&key.as_str()) && !object.contains_key("title") && !object.contains_key("id")
            {
                is_wrapper = true;
                entries.next_value_seed(self)?;
            } else {
                object.insert(key, entries.next_value()?);
            }
        }
        if is_wrapper { Ok(()) } else { self.emit(Value::Object(object), line) }
    }
}
