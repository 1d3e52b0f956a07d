//! Formats that put a tag at the start of each line: RIS, MEDLINE (nbib), Web of Science and EndNote.

mod endnote;
mod medline;
pub(super) mod ris;
mod wos;

use super::draft::{Draft, Slot};
use super::emitter::Emitter;
use super::input::TextReader;
use super::lists::split_list;
use crate::{Paper, Problem, Result};

const DIALECTS: [&Dialect; 4] = [&ris::RIS, &medline::MEDLINE, &wos::WOS, &endnote::ENDNOTE];

/// The characters of "PMID- " and "TI  - ".
const TAG_WIDTH: usize = 6;

/// How the lines of a tag make its values.
#[derive(Clone, Copy)]
enum Lines {
    /// One value, wrapped.
    Joined,
    /// A value on each line.
    Apart,
    /// A wrapped list with separators.
    List,
}

/// What tells one tagged format from another.
pub(super) struct Dialect {
    name: &'static str,
    /// The tag and the value of a line that has a tag.
    split: fn(&str) -> Option<(&str, &str)>,
    /// Tags that a file of this format must show.
    signature: &'static [&'static [&'static str]],
    /// Whether a tag, which may follow a blank line, belongs to the next record.
    starts: fn(&Fields, &str, bool) -> bool,
    end: Option<&'static str>,
    /// Whether an indented line goes on with the item before it, even under a tag with one to a line.
    indent_wraps: bool,
    /// In the order in which to read them.
    tags: &'static [(&'static [&'static str], Slot, Lines)],
    /// Reads what depends on more than one tag.
    finish: fn(&Fields, &mut Draft),
}

/// The tags of one record, each with its lines.
#[derive(Default)]
struct Fields(Vec<(String, Vec<String>)>);

impl Fields {
    fn has(&self, tag: &str) -> bool {
        self.0.iter().any(|(known, _)| known == tag)
    }

    fn lines<'a>(&'a self, tags: &'a [&str]) -> impl Iterator<Item = &'a Vec<String>> {
        self.0.iter().filter(|(tag, _)| tags.contains(&tag.as_str())).map(|(_, lines)| lines)
    }

    fn values<'a>(&'a self, tags: &'a [&str]) -> impl Iterator<Item = String> {
        self.lines(tags).map(|lines| lines.join(" "))
    }
}

impl Dialect {
    /// The dialect whose tags stand in `head`.
    pub fn of_text(head: &str) -> Option<&'static Self> {
        DIALECTS.into_iter().find(|dialect| {
            dialect.is_shown_by(
                &head.split(['\n', '\r']).filter_map(dialect.split).map(|(tag, _)| tag).collect::<Vec<_>>(),
            )
        })
    }

    /// The dialect whose tags name the columns of a table.
    pub fn of_columns(names: &[String]) -> Option<&'static Self> {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        DIALECTS.into_iter().find(|dialect| {
            names.iter().any(|name| name.eq_ignore_ascii_case("TI")) && dialect.is_shown_by(&names)
        })
    }

    fn is_shown_by(&self, tags: &[&str]) -> bool {
        self.signature
            .iter()
            .all(|any_of| tags.iter().any(|tag| any_of.iter().any(|wanted| wanted.eq_ignore_ascii_case(tag))))
    }

    pub fn read(&self, text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
        let (mut fields, mut start, mut follows_blank) = (Fields::default(), 1, false);
        while let Some((number, line)) = text.next_line_of_record()? {
            let retyped = retyped(&line);
            let Some((tag, value)) = (self.split)(&line).or_else(|| (self.split)(retyped.as_deref()?)) else {
                follows_blank = line.trim().is_empty();
                // Between records, a line with no tag is a header or a link.
                if let Some((_, lines)) = fields.0.last_mut().filter(|_| !follows_blank) {
                    match lines.last_mut().filter(|_| self.indent_wraps && line.starts_with(' ')) {
                        Some(item) => item.extend([" ", line.trim()]),
                        None => lines.push(line.trim().to_owned()),
                    }
                }
                continue;
            };
            let tag = if tag.len() > 1 { tag.to_ascii_uppercase() } else { tag.to_owned() };
            let ends = self.end == Some(&tag);
            if ends || (self.starts)(&fields, &tag, std::mem::take(&mut follows_blank)) {
                self.emit(&std::mem::take(&mut fields), start, out)?;
            }
            if fields.0.is_empty() {
                start = number;
                text.begin_record();
            }
            fields.0.extend((!ends).then(|| (tag, vec![value.trim().to_owned()])));
        }
        match self.end {
            Some(end) if self.is_record(&fields) => out.paper(
                start,
                Err(Problem::syntax(
                    self.name,
                    format!("the last record has no closing {end} tag; is the file cut short?"),
                )),
            ),
            _ => self.emit(&fields, start, out),
        }
    }

    /// The paper in a row of a table whose columns are named by tags.
    pub fn row(&self, names: &[String], cells: &[&str], draft: Draft) -> Result<Paper, Problem> {
        let field = |(name, cell): (&String, &&str)| {
            let tag = name.to_ascii_uppercase();
            let slot =
                self.tags.iter().find(|(tags, ..)| tags.contains(&tag.as_str())).map(|(_, slot, _)| *slot);
            let items = match slot {
                Some(slot) if slot.is_list() || cell.starts_with('[') && slot != Slot::Title => {
                    split_list(cell, slot)
                }
                None if cell.starts_with('[') => split_list(cell, Slot::Alias),
                _ => vec![cell.to_string()],
            };
            items.into_iter().map(move |item| (tag.clone(), vec![item]))
        };
        self.paper(&Fields(names.iter().zip(cells).flat_map(field).collect()), draft)
    }

    /// Some makers put tags of their own outside the records.
    fn is_record(&self, fields: &Fields) -> bool {
        let mut texts = self
            .tags
            .iter()
            .filter(|(_, slot, _)| matches!(slot, Slot::Title | Slot::Abstract))
            .flat_map(|(tags, ..)| *tags);
        self.signature[0].iter().any(|tag| fields.has(tag)) || texts.any(|tag| fields.has(tag))
    }

    fn emit(&self, fields: &Fields, line: u64, out: &mut Emitter<'_, '_>) -> Result<()> {
        if self.is_record(fields) { out.paper(line, self.paper(fields, out.draft())) } else { Ok(()) }
    }

    fn paper(&self, fields: &Fields, mut draft: Draft) -> Result<Paper, Problem> {
        for &(tags, slot, lines) in self.tags {
            match lines {
                _ if slot == Slot::Author && !draft.paper.authors.is_empty() => {}
                // Some makers repeat the tag for each paragraph.
                _ if slot == Slot::Abstract => {
                    draft.put(slot, &fields.values(tags).collect::<Vec<_>>().join(" "))
                }
                Lines::Joined => fields.values(tags).for_each(|value| draft.put(slot, &value)),
                Lines::Apart => fields.lines(tags).flatten().for_each(|line| draft.put(slot, line)),
                Lines::List => fields
                    .values(tags)
                    .for_each(|value| value.split(';').for_each(|item| draft.put(slot, item))),
            }
        }
        (self.finish)(fields, &mut draft);
        draft.finish()
    }
}

/// The line with plain spaces and hyphens around its tag, if a web page or a word processor changed them.
fn retyped(line: &str) -> Option<String> {
    let (start, rest) = line.split_at(line.char_indices().nth(TAG_WIDTH).map_or(line.len(), |(at, _)| at));
    (!start.is_ascii()).then(|| start.replace('\u{a0}', " ").replace(['–', '—'], "-") + rest)
}

fn is_tag(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Whether a record's database, named under `tags`, is one whose accession numbers are PMIDs.
fn is_from_pubmed(fields: &Fields, tags: &[&str]) -> bool {
    fields
        .values(tags)
        .any(|name| ["nlm", "pubmed", "medline"].iter().any(|word| name.to_lowercase().contains(word)))
}
