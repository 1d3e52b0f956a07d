//! The running text of an article: its sections, its captions, and where they cite.

use foldhash::HashMap;

use crate::formats::xml::{Content, Element};
use crate::{Citation, Section};

const FLOATS: &[&str] = &["fig", "table-wrap", "supplementary-material", "media"];
const SECTIONS: &[&str] = &["sec", "app", "ack", "boxed-text", "abstract"];
const BLOCKS: &[&str] = &["p", "title", "list-item", "disp-quote", "def-item", "statement"];
/// The content of tables, and what repeats other text or is not text at all.
const LEFT_OUT: &[&str] = &[
    "ref-list",
    "object-id",
    "table",
    "array",
    "annotation",
    "alt-text",
    "permissions",
    "fn-group",
    "glossary",
    "label",
    "sec-meta",
];
const DASHES: [char; 5] = ['-', '–', '—', '−', '‐'];
/// A longer range is a misprint.
const MAX_RANGE: usize = 200;

/// The references in their order, and by their XML ids.
#[derive(Default)]
pub(super) struct Bibliography {
    names: Vec<Option<String>>,
    positions: HashMap<String, usize>,
}

impl Bibliography {
    pub fn push(&mut self, reference: Element<'_>, name: Option<&str>) {
        // Some publishers point at the citation inside the reference.
        let ids = [reference]
            .into_iter()
            .chain(reference.children())
            .map(|element| element.attribute("id").into_owned());
        self.positions.extend(ids.filter(|id| !id.is_empty()).map(|id| (id, self.names.len())));
        self.names.push(name.map(str::to_owned));
    }
}

pub(super) struct Body<'a> {
    bibliography: &'a Bibliography,
    finished: Vec<Section>,
    captions: Vec<Section>,
    current: Section,
    /// What to put before the next word.
    separator: &'static str,
    /// The position in the bibliography, and the bytes, of the latest citation in `current`.
    last_cited: Option<(usize, usize, usize)>,
}

impl<'a> Body<'a> {
    /// The sections of `parts` in order, and then the captions.
    pub fn of<'x>(parts: impl Iterator<Item = Element<'x>>, bibliography: &'a Bibliography) -> Vec<Section> {
        let mut body = Self {
            bibliography,
            finished: Vec::new(),
            captions: Vec::new(),
            current: Section::default(),
            separator: "",
            last_cited: None,
        };
        for part in parts {
            body.element(part);
            body.switch_to(Section::default());
        }
        body.finished.extend(body.captions);
        body.finished
    }

    fn switch_to(&mut self, next: Section) {
        let section = std::mem::replace(&mut self.current, next);
        self.last_cited = None;
        if !section.text.is_empty() {
            if section.caption { &mut self.captions } else { &mut self.finished }.push(section);
        }
    }

    fn element(&mut self, element: Element<'_>) {
        match element.name() {
            name if LEFT_OUT.contains(&name) => {}
            // "Click here for additional data file."
            "media" if self.current.caption => {}
            name if FLOATS.contains(&name) => self.float(element),
            name if SECTIONS.contains(&name) => self.section(element),
            // eLife closes each abstract and caption with its own DOI.
            "p" if element.at("bold").is_some_and(|lead| lead.text() == "DOI:") => {}
            name if BLOCKS.contains(&name) => {
                self.separator = "\n\n";
                self.content(element, "");
                self.separator = "\n\n";
            }
            // A formula comes as a picture, as a whole LaTeX document, and as MathML.
            "alternatives" => element.at("math").into_iter().for_each(|math| self.content(math, "")),
            "tex-math" if element.raw_text().contains("\\documentclass") => {}
            "break" => self.text(" "),
            "xref" => self.cross_reference(element),
            _ => self.content(element, ""),
        }
    }

    fn content(&mut self, element: Element<'_>, except: &str) {
        for content in element.content() {
            match content {
                Content::Text(text) => self.text(text),
                Content::Element(inner) if inner.name() == except => {}
                Content::Element(inner) => self.element(inner),
            }
        }
    }

    fn text(&mut self, text: &str) {
        for (index, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            if index > 0 && self.separator.is_empty() {
                self.separator = " ";
            }
            if !word.is_empty() {
                let separator = std::mem::take(&mut self.separator);
                self.current.text.extend([if self.current.text.is_empty() { "" } else { separator }, word]);
            }
        }
    }

    fn section(&mut self, element: Element<'_>) {
        let outer = Section {
            heading: self.current.heading.clone(),
            within: self.current.within.clone(),
            caption: self.current.caption,
            ..Section::default()
        };
        let within = if outer.within.is_empty() { &outer.heading } else { &outer.within }.clone();
        self.switch_to(Section {
            heading: element.text_at("title"),
            within,
            caption: outer.caption,
            ..Section::default()
        });
        self.content(element, "title");
        self.switch_to(outer);
    }

    /// A figure may stand in the middle of a paragraph, which goes on after it.
    fn float(&mut self, element: Element<'_>) {
        let caption = Section { heading: element.text_at("label"), caption: true, ..Section::default() };
        let (outer, separator) = (std::mem::replace(&mut self.current, caption), self.separator);
        self.last_cited = None;
        self.content(element, "");
        self.switch_to(outer);
        self.separator = if separator.is_empty() { " " } else { separator };
    }

    fn cross_reference(&mut self, element: Element<'_>) {
        let words = element.text();
        self.text(element.raw_text());
        let end = self.current.text.len();
        let start = end - words.len().min(end);
        let cited: Vec<usize> = element
            .attribute("rid")
            .split_whitespace()
            .filter_map(|id| self.bibliography.positions.get(id).copied())
            .collect();
        let (Some(&first), Some(&last)) = (cited.first(), cited.last()) else { return };
        // "[3]–[7]" links both ends.
        if let Some((previous, from, to)) = self.last_cited.filter(|&(_, _, to)| to <= start)
            && start - to < 12
            && self.current.text.get(to..start).is_some_and(is_dash)
        {
            self.cite((previous + 1..first).take_while(|_| first - previous <= MAX_RANGE), from, end);
        }
        // "[3–7]" may link only its first.
        let count = range_length(&words).filter(|_| cited.len() <= 2);
        match count {
            Some(count) => self.cite(first..first + count, start, end),
            None => self.cite(cited.into_iter(), start, end),
        }
        self.last_cited = Some((last, start, end));
    }

    fn cite(&mut self, positions: impl Iterator<Item = usize>, start: usize, end: usize) {
        let names = positions.filter_map(|position| self.bibliography.names.get(position)?.clone());
        self.current.citations.extend(names.map(|reference| Citation { start, end, reference }));
    }
}

fn is_dash(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| c.is_whitespace() || "[]()".contains(c));
    !inner.is_empty() && inner.chars().all(|c| DASHES.contains(&c))
}

/// 5 for "[3–7]".
fn range_length(words: &str) -> Option<usize> {
    let (from, to) = words.trim_matches(['[', ']', '(', ')']).split_once(DASHES)?;
    let length = to.trim().parse::<usize>().ok()?.checked_sub(from.trim().parse().ok()?)?;
    (length < MAX_RANGE).then_some(length + 1)
}
