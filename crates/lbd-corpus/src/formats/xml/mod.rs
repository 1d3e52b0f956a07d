//! XML as a stream of small trees, one for each record.
//!
//! Only the entities of XML and HTML are known. A document's own are never expanded, so nothing in a
//! file can reach the disk or the network, or grow as it is read.

mod tree;

use quick_xml::Reader;
use quick_xml::errors::SyntaxError;
use quick_xml::escape::resolve_html5_entity;
use quick_xml::events::Event;

use self::tree::Tree;
pub(super) use self::tree::collapse_space;
pub use self::tree::{Content, Element};
use super::input::TextReader;

use crate::{Error, Problem, Result};

const MAX_DEPTH: usize = 256;
const DEPTH_LIMIT: Problem = Problem::Limit { what: "the nesting of XML", limit: "256 deep" };
const MAX_ELEMENTS: usize = 2_000_000;
const ELEMENT_LIMIT: Problem = Problem::Limit { what: "the elements of one record", limit: "2 million" };

/// The names of the first few elements of `head`, or none if it is not XML.
pub fn opening_names(head: &str) -> Vec<String> {
    let mut reader = Reader::from_str(head);
    let events = std::iter::from_fn(|| reader.read_event().ok().filter(|event| *event != Event::Eof));
    let names = events.filter_map(|event| match event {
        Event::Start(start) | Event::Empty(start) => Some(start.local_name().into_inner().to_owned()),
        _ => None,
    });
    names.take(if head.trim_start().starts_with('<') { 64 } else { 0 }).collect()
}

/// What [`read_records`] meets.
pub enum Item<'a> {
    /// An element outside any record has opened. It shows its attributes, and no content.
    Opened(Element<'a>),
    /// A whole record, or why it is malformed, and its first line.
    Record(Result<Element<'a>, Problem>, u64),
}

/// Streams the elements of `text` that have one of `names`. A malformed record spoils only itself,
/// but a file that stops before its last closing tag is an error.
pub fn read_records(
    text: &mut TextReader<'_>,
    names: &[&str],
    mut visit: impl FnMut(Item<'_>) -> Result<()>,
) -> Result<()> {
    let mut parser = Parser {
        names,
        visit: &mut visit,
        tree: Tree::default(),
        outer_depth: 0,
        has_new_record: false,
        record_line: 1,
        line: 1,
    };
    let mut block = String::new();
    loop {
        // On a stream quick-xml copies every event, and on a slice none, so it is fed block by block.
        // A block that ends inside a comment or CDATA is retried at twice the size.
        let wanted = 2 * block.len() + 1;
        let mut has_more = true;
        while has_more && block.len() < wanted {
            has_more = text.append_to(&mut block)?;
        }
        let whole = if has_more { block.rfind('<').unwrap_or(0) } else { block.len() };

        let (used, stop) = parser.parse(&block[..whole], has_more)?;
        let is_cut = !has_more && (parser.outer_depth > 0 || !parser.tree.open.is_empty());
        if let Some(problem) = stop.or(is_cut.then_some(Problem::CutShort)) {
            return Err(Error::Unreadable { file: text.name().to_owned(), line: Some(parser.line), problem });
        }
        if !has_more {
            return Ok(());
        }
        block.drain(..used);
        if used > 0 && (parser.tree.open.is_empty() || std::mem::take(&mut parser.has_new_record)) {
            text.begin_record();
        }
    }
}

struct Parser<'a> {
    names: &'a [&'a str],
    visit: &'a mut dyn FnMut(Item<'_>) -> Result<()>,
    tree: Tree,
    /// How many elements are open around the records.
    outer_depth: usize,
    has_new_record: bool,
    record_line: u64,
    line: u64,
}

impl Parser<'_> {
    /// Returns how many bytes it used, and the problem that makes the file unreadable, if it met one.
    fn parse(&mut self, block: &str, has_more: bool) -> Result<(usize, Option<Problem>)> {
        let mut reader = Reader::from_str(block);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        // The reader does not count a byte-order mark, which a joined file can have anywhere.
        let offset = if block.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut counted = 0;
        let mut lines_to = |end: usize| {
            memchr::memchr_iter(b'\n', &block.as_bytes()[std::mem::replace(&mut counted, end)..end]).count()
                as u64
        };
        let (used, stop) = loop {
            let position = offset + reader.buffer_position() as usize;
            let (start, is_empty) = match reader.read_event() {
                Ok(Event::Start(start)) => (start, false),
                Ok(Event::Empty(start)) => (start, true),
                Ok(Event::Eof) => break (block.len(), None),
                Ok(event) => {
                    self.content(&event)?;
                    continue;
                }
                Err(quick_xml::Error::Syntax(error))
                    if has_more && error != SyntaxError::InvalidBangMarkup =>
                {
                    break (position, None);
                }
                Err(error) => break (position, Some(Problem::syntax("XML", error))),
            };
            let name = local_name(start.name().into_inner());
            if self.tree.fault.is_some() && self.tree.root().name() == name {
                self.finish_record()?;
            }
            match (self.tree.open.len(), self.tree.nodes.len()) {
                (0, _) => {
                    self.line += lines_to(position);
                    (self.record_line, self.has_new_record) = (self.line, true);
                }
                (MAX_DEPTH.., _) => break (position, Some(DEPTH_LIMIT)),
                (_, MAX_ELEMENTS..) => break (position, Some(ELEMENT_LIMIT)),
                _ => {}
            }
            self.tree.start(&start, name);
            if self.tree.nodes.len() == 1 && !self.names.contains(&name) {
                self.outer_depth += usize::from(!is_empty);
                (self.visit)(Item::Opened(self.tree.root()))?;
                self.tree.clear();
            } else if is_empty {
                self.end(name)?;
            }
        };
        self.line += lines_to(used);
        Ok((used, stop))
    }

    fn content(&mut self, event: &Event<'_>) -> Result<()> {
        let tree = &mut self.tree;
        match event {
            Event::End(_) if tree.open.is_empty() => self.outer_depth = self.outer_depth.saturating_sub(1),
            Event::End(end) => self.end(local_name(end.name().into_inner()))?,
            _ if tree.open.is_empty() => {}
            Event::Text(text) => tree.text.push_str(text),
            Event::CData(text) => tree.text.push_str(text),
            Event::GeneralRef(entity) => match (entity.resolve_char_ref(), resolve_html5_entity(entity)) {
                (Ok(Some(character)), _) => tree.text.push(character),
                (_, Some(text)) => tree.text.push_str(text),
                _ => tree.fail(format!("the entity &{}; is unknown", &**entity)),
            },
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<()> {
        self.tree.end(name);
        if self.tree.open.is_empty() { self.finish_record() } else { Ok(()) }
    }

    fn finish_record(&mut self) -> Result<()> {
        (self.visit)(Item::Record(self.tree.finish(), self.record_line))?;
        self.tree.clear();
        Ok(())
    }
}

fn local_name(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}
