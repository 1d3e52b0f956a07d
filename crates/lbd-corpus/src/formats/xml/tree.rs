//! The elements of one record.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::events::BytesStart;
use quick_xml::events::attributes::Attributes;

use crate::Problem;

/// One record. Its text is kept end to end, so that the text of any element is a slice.
#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    tags: String,
    pub text: String,
    pub open: Vec<usize>,
    pub fault: Option<String>,
}

pub(super) struct Node {
    name: Range<usize>,
    tag_end: usize,
    text: Range<usize>,
    /// The first node that is not inside this one.
    next: usize,
}

impl Tree {
    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    pub fn start(&mut self, start: &BytesStart<'_>, local_name: &str) {
        let name_end = self.tags.len() + start.name().into_inner().len();
        let name = name_end - local_name.len()..name_end;
        self.tags.push_str(start);
        self.open.push(self.nodes.len());
        let (text, next) = (self.text.len()..self.text.len(), self.nodes.len() + 1);
        self.nodes.push(Node { name, tag_end: self.tags.len(), text, next });
    }

    pub fn end(&mut self, name: &str) {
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

    pub fn fail(&mut self, reason: String) {
        self.fault.get_or_insert(reason);
    }

    pub fn finish(&self) -> Result<Element<'_>, Problem> {
        self.fault.as_ref().map_or(Ok(self.root()), |reason| Err(Problem::syntax("XML", reason)))
    }

    pub fn clear(&mut self) {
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
    pub fn attribute(self, name: &str) -> Cow<'a, str> {
        let mut attributes = Attributes::new(&self.tree.tags[self.node().name.end..self.node().tag_end], 0);
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|found| found.key.local_name().into_inner() == name);
        found
            .and_then(|found| found.normalized_value(quick_xml::XmlVersion::default()).ok())
            .unwrap_or_default()
    }

    /// All the text inside it, with white space collapsed.
    pub fn text(self) -> String {
        collapse_space(self.raw_text())
    }

    /// All the text inside it, as it stands.
    pub fn raw_text(self) -> &'a str {
        &self.tree.text[self.node().text.clone()]
    }

    /// The [`text`](Self::text) of the first element at a `/`-separated path, or "".
    pub fn text_at(self, path: &str) -> String {
        self.at(path).map(Self::text).unwrap_or_default()
    }

    /// The first element at a `/`-separated path.
    pub fn at(self, path: &str) -> Option<Self> {
        let mut names = path.as_bytes().split(|&byte| byte == b'/');
        names.try_fold(self, |element, name| element.children().find(|child| child.name().as_bytes() == name))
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
pub(crate) fn collapse_space(text: &str) -> String {
    let text = text.trim_ascii();
    // Most text is already tidy, and this test has no branch for the compiler to trip on.
    let pairs = text.as_bytes().windows(2).map(|pair| (pair[0], pair[1]));
    if !pairs
        .fold(false, |is_untidy, (one, next)| is_untidy | (one < b' ') | ((one == b' ') & (next == b' ')))
    {
        return text.to_owned();
    }
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
