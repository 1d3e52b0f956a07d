//! BibTeX and BibLaTeX. Entries are cut out one at a time, so that a bad one spoils only itself.

pub(super) mod latex;

use biblatex::{Pair, RawBibliography, RawChunk};
use foldhash::HashMap;

use super::draft::{Draft, Slot};
use super::emitter::Emitter;
use super::input::TextReader;
use super::text_reader::{RECORD_BYTES, RECORD_LIMIT};
use crate::{Paper, Problem, Result, Scheme};

/// The field under which our export keeps what BibTeX has no place for.
pub(super) const REST_FIELD: &str = "lbd";

/// In the order in which to read them.
#[rustfmt::skip]
const FIELDS: &[(&str, Slot)] = &[
    ("title", Slot::Title), ("abstract", Slot::Abstract), ("year", Slot::Date), ("date", Slot::Date),
    ("journal", Slot::Venue), ("journaltitle", Slot::Venue), ("booktitle", Slot::Venue), ("volume", Slot::Volume),
    ("number", Slot::Issue), ("issue", Slot::Issue), ("keywords", Slot::IndexTerm), ("author_keywords", Slot::Keyword),
    ("keywords-plus", Slot::Keyword), ("type", Slot::Type), ("references", Slot::Reference), ("note", Slot::Note),
];
/// Fields that are not LaTeX.
#[rustfmt::skip]
const VERBATIM_FIELDS: &[(&str, Slot)] = &[
    ("doi", Slot::PublicId(Scheme::Doi)), ("pmid", Slot::PublicId(Scheme::Pmid)), ("pubmed_id", Slot::PublicId(Scheme::Pmid)),
    ("pmcid", Slot::PublicId(Scheme::Pmcid)), ("arxivid", Slot::PublicId(Scheme::Arxiv)), ("url", Slot::Link),
];

/// The kind of the entry that starts `text`, and what follows its opening bracket.
fn entry_start(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start().strip_prefix('@')?.trim_start();
    let (kind, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic())?);
    (!kind.is_empty()).then_some((kind, rest.trim_start().strip_prefix(['{', '('])?))
}

pub(super) fn is_bibtex(head: &str) -> bool {
    head.match_indices('@').any(|(at, _)| {
        let starts_line = at == 0
            || head[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
            || head[..at].trim().is_empty();
        starts_line && entry_start(&head[at..]).is_some()
    })
}

pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let mut reader = Reader { macros: HashMap::default(), out };
    let (mut chunk, mut start) = (String::new(), 1);
    while let Some((number, line)) = text.next_line_of_record()? {
        // An entry runs to the next line that starts one, whatever its braces say.
        let kind = line.trim().strip_prefix('@');
        if entry_start(&line).is_some()
            || kind
                .is_some_and(|kind| !kind.is_empty() && kind.bytes().all(|byte| byte.is_ascii_alphabetic()))
        {
            reader.entries(&std::mem::take(&mut chunk), start)?;
            start = number;
            text.begin_record();
        }
        if !line.trim_start().starts_with('%')
            || line.contains('}') && !line.contains('=') && !line.contains('@')
        {
            chunk.extend([&line, "\n"]);
        }
    }
    reader.entries(&chunk, start)
}

struct Reader<'o, 's, 'a> {
    macros: HashMap<String, String>,
    out: &'o mut Emitter<'s, 'a>,
}

impl Reader<'_, '_, '_> {
    /// A chunk usually holds one entry, but several may share a line.
    fn entries(&mut self, mut chunk: &str, line: u64) -> Result<()> {
        while let Some((kind, rest)) = entry_start(chunk) {
            let is_round = chunk[..chunk.len() - rest.len()].ends_with('(');
            let end = if is_round { rest.rfind(')') } else { closing_brace(rest) };
            let is_paper = !["comment", "preamble", "string"].contains(&kind.to_lowercase().as_str());
            let Some(end) = end else {
                return if is_paper {
                    self.out.paper(line, Err(Problem::syntax("BibTeX", "a brace is not closed")))
                } else {
                    Ok(())
                };
            };
            let body = &rest[..end];
            chunk = &rest[end + 1..];
            if is_paper {
                // A brace too many ends the entry early, and would cut its fields off.
                let paper = if chunk.trim_start().starts_with(',') && chunk.contains('=') {
                    Err(Problem::syntax("BibTeX", "a brace closes too early"))
                } else {
                    self.paper(body)
                };
                self.out.paper(line, paper)?;
            } else if kind.eq_ignore_ascii_case("string") {
                self.macros.extend(self.fields(body).unwrap_or_default());
            }
        }
        Ok(())
    }

    /// Each field's name in lower case, and its LaTeX.
    fn fields(&self, body: &str) -> Result<HashMap<String, String>, Problem> {
        let source = format!("@entry{{key,{body}\n}}");
        let parsed =
            RawBibliography::parse(&source).map_err(|error| Problem::syntax("BibTeX", error.kind))?;
        let mut room = RECORD_BYTES;
        let field = |Pair { key, value }: &Pair<'_>| {
            let mut text = String::new();
            for chunk in &value.v {
                let part = match chunk.v {
                    RawChunk::Normal(text) => text,
                    RawChunk::Abbreviation(name) => {
                        self.macros.get(&name.to_lowercase()).map_or(name, String::as_str)
                    }
                };
                // Macros made of macros can double in size at each step.
                room = room
                    .checked_sub(part.len() * if matches!(chunk.v, RawChunk::Normal(_)) { 1 } else { 1024 })
                    .ok_or(RECORD_LIMIT)?;
                text.push_str(part);
            }
            Ok((key.v.to_lowercase(), text))
        };
        parsed.entries.iter().flat_map(|entry| &entry.v.fields).map(field).collect()
    }

    fn paper(&self, body: &str) -> Result<Paper, Problem> {
        // Keys in the wild hold spaces and brackets, or are missing.
        let (key, rest) =
            body.split_once(',').filter(|(key, _)| !key.contains(['=', '{'])).unwrap_or(("", body));
        let (fields, mut draft) = (self.fields(rest)?, self.out.draft());
        let field = |name: &str| fields.get(name).map_or("", String::as_str);
        draft.put(Slot::CitationKey, key);
        FIELDS.iter().for_each(|(name, slot)| draft.put_cell(*slot, &latex::to_text(field(name))));
        VERBATIM_FIELDS
            .iter()
            .for_each(|(name, slot)| draft.put(*slot, &field(name).replace(['\\', '{', '}'], "")));
        draft.put(
            Slot::Pages,
            &field("pages")
                .split(['-', '–'])
                .map(latex::to_text)
                .filter(|page| !page.is_empty())
                .collect::<Vec<_>>()
                .join("-"),
        );
        names(field("author"))
            .iter()
            .filter(|name| *name != "others")
            .for_each(|name| draft.put(Slot::Author, &latex::to_text(name)));
        field("cited-references")
            .lines()
            .for_each(|reference| draft.put(Slot::CitedText, &latex::to_text(reference)));
        add_preprint_id(&field, &mut draft);
        draft.rest = fields.get(REST_FIELD).map(|rest| latex::to_text(rest));
        draft.finish()
    }
}

fn add_preprint_id<'a>(field: &impl Fn(&str) -> &'a str, draft: &mut Draft) {
    let is_pubmed = matches!(field("eprinttype").to_lowercase().as_str(), "pubmed" | "pmid");
    draft.paper.offer_id(if is_pubmed { Scheme::Pmid } else { Scheme::Arxiv }, field("eprint"));
    // Google Scholar writes "arXiv preprint arXiv:2101.00001", and DBLP "abs/2101.00001".
    let in_venue =
        field("journal").split_once("arXiv:").map(|(_, id)| id).or(field("volume").strip_prefix("abs/"));
    draft.paper.offer_id(Scheme::Arxiv, in_venue.unwrap_or_default());
}

/// The byte of the brace that closes the one just before `text`.
fn closing_brace(text: &str) -> Option<usize> {
    let (mut depth, mut bytes) = (0usize, text.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Splits at each "and" outside braces.
fn names(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |word: &&str| {
        depth += word.matches('{').count() as isize - word.matches('}').count() as isize;
        depth == 0 && word.eq_ignore_ascii_case("and")
    };
    list.split_whitespace().collect::<Vec<_>>().split(is_separator).map(|words| words.join(" ")).collect()
}
