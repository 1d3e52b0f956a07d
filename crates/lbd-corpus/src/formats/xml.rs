//! XML as a stream of small trees, one for each record.
//!
//! Only the entities of XML and HTML are known. A document's own are never expanded, so nothing in a
//! file can reach the disk or the network, or grow as it is read.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::resolve_html5_entity;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use super::input::TextReader;
use super::text_reader::problem_of;
use crate::{Problem, Result};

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
    let mut reader = Reader::from_reader(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    let (mut buffer, mut tree, mut outer_depth, mut line) = (Vec::new(), Tree::default(), 0usize, 1);
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).map_err(|error| {
            reader.get_mut().error(match error {
                quick_xml::Error::Io(error) => problem_of(&error),
                error => Problem::syntax("XML", error),
            })
        })?;
        match &event {
            Event::Start(start) | Event::Empty(start) => {
                let name = start.local_name().into_inner();
                if tree.fault.is_some() && tree.root().name() == name {
                    visit(Item::Record(tree.finish(), line))?;
                    tree.clear();
                }
                if tree.open.is_empty() {
                    line = reader.get_mut().begin_record();
                    tree.start(start);
                    if !names.contains(&name) {
                        outer_depth += usize::from(matches!(event, Event::Start(_)));
                        visit(Item::Opened(tree.root()))?;
                        tree.clear();
                        continue;
                    }
                } else if tree.open.len() >= MAX_DEPTH || tree.nodes.len() >= MAX_ELEMENTS {
                    return Err(reader.get_mut().error(if tree.open.len() >= MAX_DEPTH {
                        DEPTH_LIMIT
                    } else {
                        ELEMENT_LIMIT
                    }));
                } else {
                    tree.start(start);
                }
                if matches!(event, Event::Empty(_)) {
                    tree.end(name);
                }
            }
            Event::End(_) if tree.open.is_empty() => outer_depth = outer_depth.saturating_sub(1),
            Event::End(end) => tree.end(end.local_name().into_inner()),
            Event::Eof if outer_depth == 0 && tree.open.is_empty() => return Ok(()),
            Event::Eof => {
                return Err(reader.get_mut().error(Problem::syntax(
                    "XML",
                    "the file stops before its closing tag; is it cut short?",
                )));
            }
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
        if tree.open.is_empty() && !tree.nodes.is_empty() {
            visit(Item::Record(tree.finish(), line))?;
            tree.clear();
        }
    }
}

/// One record. Its text is kept end to end, so that the text of any element is a slice.
#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    tags: String,
    text: String,
    open: Vec<usize>,
    fault: Option<String>,
}

struct Node {
    name: Range<usize>,
    tag_end: usize,
    text: Range<usize>,
    /// The first node that is not inside this one.
    next: usize,
}

impl Tree {
    fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    fn start(&mut self, start: &BytesStart<'_>) {
        let name_end = self.tags.len() + start.name().into_inner().len();
        let name = name_end - start.local_name().into_inner().len()..name_end;
        self.tags.push_str(start);
        self.open.push(self.nodes.len());
        let (text, next) = (self.text.len()..self.text.len(), self.nodes.len() + 1);
        self.nodes.push(Node { name, tag_end: self.tags.len(), text, next });
    }

    fn end(&mut self, name: &str) {
        let name_of = |index: usize| &self.tags[self.nodes[index].name.clone()];
        let Some(depth) = self.open.iter().rposition(|&index| name_of(index) == name) else {
            return self.fail(format!("</{name}> closes nothing"));
        };
        if let Some(&unclosed) = self.open.get(depth + 1) {
            self.fail(format!("<{}> is not closed", name_of(unclosed)));
        }
        let (index, next) = (self.open[depth], self.nodes.len());
        (self.nodes[index].text.end, self.nodes[index].next) = (self.text.len(), next);
        self.open.truncate(depth);
    }

    fn fail(&mut self, reason: String) {
        self.fault.get_or_insert(reason);
    }

    fn finish(&self) -> Result<Element<'_>, Problem> {
        self.fault.as_ref().map_or(Ok(self.root()), |reason| Err(Problem::syntax("XML", reason)))
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.tags.clear();
        self.text.clear();
        self.open.clear();
        self.fault = None;
    }
}

/// An element of a record. Names are matched without their namespace prefix.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree,
    index: usize,
}

/// A piece of an element's content.
pub enum Content<'a> {
    /// Text as it stands in the file, with entities resolved.
    Text(&'a str),
    /// A child.
    Element(Element<'a>),
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index]
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        &self.tree.tags[self.node().name.clone()]
    }

    /// The value of an attribute, or "".
    pub fn attribute(self, name: &str) -> String {
        let mut attributes = Attributes::new(&self.tree.tags[self.node().name.end..self.node().tag_end], 0);
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|found| found.key.local_name().into_inner() == name);
        found
            .and_then(|found| {
                Some(found.normalized_value(quick_xml::XmlVersion::default()).ok()?.into_owned())
            })
            .unwrap_or_default()
    }

    /// All the text inside it, with white space collapsed.
    pub fn text(self) -> String {
        collapse_space(&self.tree.text[self.node().text.clone()])
    }

    /// The [`text`](Self::text) of the first element at a `/`-separated path, or "".
    pub fn text_at(self, path: &str) -> String {
        self.at(path).map(Self::text).unwrap_or_default()
    }

    /// The first element at a `/`-separated path.
    pub fn at(self, path: &str) -> Option<Self> {
        path.split('/').try_fold(self, |element, name| element.children().find(|child| child.name() == name))
    }

    /// Its children.
    pub fn children(self) -> impl Iterator<Item = Self> + use<'a> {
        let within = move |index| (index < self.node().next).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.node().next))
    }

    /// Its children of one name.
    pub fn named(self, name: &'a str) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.name() == name)
    }

    /// The elements of one name anywhere inside it.
    pub fn descendants(self, name: &'a str) -> impl Iterator<Item = Self> + use<'a> {
        (self.index + 1..self.node().next)
            .map(move |index| Self { index, ..self })
            .filter(move |inner| inner.name() == name)
    }

    /// Its text and its children, in order.
    pub fn content(self) -> impl Iterator<Item = Content<'a>> + use<'a> {
        let Range { start: mut position, end } = self.node().text;
        self.children().map(Some).chain([None]).flat_map(move |child| {
            let inner = child.map_or(end..end, |child| child.node().text.clone());
            let before = &self.tree.text[std::mem::replace(&mut position, inner.end)..inner.start];
            std::iter::once(Content::Text(before)).chain(child.map(Content::Element))
        })
    }
}

/// `text` with one space for each run of white space, and none at its ends.
pub(super) fn collapse_space(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        if !collapsed.is_empty() {
            collapsed.push(' ');
        }
        collapsed.push_str(word);
    }
    collapsed
}
