//! A JSON document of any size, read one paper at a time.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::io::{self, Read};

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::{WRAPPERS, emit, has_text, syntax};
use crate::formats::emitter::Emitter;
use crate::formats::input::TextReader;
use crate::formats::text_reader::problem_of;
use crate::{Error, Result};

pub(super) fn read_document(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let stream = Stream {
        text: RefCell::new(text),
        out: RefCell::new(out),
        failure: Cell::new(None),
        list_depth: Cell::new(0),
    };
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
    /// Inside a list, objects are small enough to be read whole.
    list_depth: Cell<usize>,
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
        self.list_depth.update(|depth| depth + 1);
        while list.next_element_seed(self)?.is_some() {}
        self.list_depth.update(|depth| depth - 1);
        Ok(())
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        let line = self.text.borrow_mut().line();
        self.emit(Value::Null, line)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let line = self.text.borrow_mut().begin_record();
        let (mut object, mut is_wrapper) = (Map::new(), false);
        while let Some(key) = entries.next_key::<String>()? {
            if WRAPPERS.contains(&key.as_str()) && self.list_depth.get() == 0 && !has_text(&object) {
                is_wrapper = true;
                entries.next_value_seed(self)?;
            } else {
                object.insert(key, entries.next_value()?);
            }
        }
        if is_wrapper && !has_text(&object) { Ok(()) } else { self.emit(Value::Object(object), line) }
    }
}
