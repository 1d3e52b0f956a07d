//! Plain text and Markdown: one paper to a file.

use std::path::Path;

use super::Attach;
use super::emitter::Emitter;
use super::input::TextReader;
use crate::text::fold;
use crate::{Paper, Problem, Record, Result, Scheme, Section};

const MAX_TITLE_BYTES: usize = 300;
/// A text with no headings that is longer than this is a full text, and not an abstract.
const MAX_ABSTRACT_BYTES: usize = 4000;
/// A file that the user names must have this many words to be taken for a paper and not for a slip.
const LEAST_WORDS: usize = 20;

const LIST_OF_IDS: &str =
    "this is a list of ids; fetch them, as in `lbd fetch pubmed '91820[pmid] OR 10.5555/a[doi]'`";
const NOT_PAPERS: &[&str] = &["readme", "license", "licence", "copying", "changelog", "requirements"];
#[rustfmt::skip]
const HEADINGS: &[&str] = &[
    "abstract", "introduction", "background", "relatedwork", "methods", "materialsandmethods", "experiments", "results",
    "discussion", "resultsanddiscussion", "conclusion", "conclusions", "acknowledgments", "acknowledgements", "references", "appendix",
];

/// The name of a file without its folder and extensions, and its extension.
fn name_parts(file: &str) -> (&str, String) {
    let name =
        Path::new(file).file_name().and_then(|name| name.to_str()).unwrap_or(file).trim_end_matches(".gz");
    name.rsplit_once('.').map_or((name, String::new()), |(stem, extension)| (stem, extension.to_lowercase()))
}

/// Anything can be read as plain text, so here alone the name has a say.
pub(super) fn has_text_name(file: &str) -> bool {
    ["txt", "text", "md"].contains(&name_parts(file).1.as_str())
}

/// Refuses what would be many records, or none, taken for one paper.
pub(super) fn check_is_prose(file: &str, head: &str, is_named: bool) -> Result<(), Problem> {
    let lines: Vec<&str> = head.lines().filter(|line| !line.trim().is_empty()).collect();
    let is_mostly = |test: &dyn Fn(&str) -> bool| {
        lines.len() > 2 && lines.iter().filter(|line| test(line)).count() * 2 > lines.len()
    };
    let reason = match () {
        () if NOT_PAPERS.contains(&fold(name_parts(file).0).as_str()) => "by its name, this is not a paper",
        () if lines.iter().filter(|line| line.starts_with("PMID: ")).count() > 1 => {
            "this is PubMed's abstract text; save the search in its PubMed format"
        }
        () if is_mostly(&|line| line.trim().contains('\t')) => {
            "this looks like a table, and it has no column named title or abstract"
        }
        () if is_mostly(&|line| Scheme::Pmid.parse(line).or(Scheme::Doi.parse(line)).is_some()) => {
            LIST_OF_IDS
        }
        () if lines.first().is_some_and(|line| line.starts_with("RT "))
            || is_mostly(&|line| line.get(2..6) == Some("  - ")) =>
        {
            "this is a tagged format that lbd does not read; export RIS"
        }
        () if is_named && head.split_whitespace().count() < LEAST_WORDS => {
            "this is no format of papers that lbd reads, and too short to be a paper's text"
        }
        () => return Ok(()),
    };
    Err(Problem::Unrecognised(reason.into()))
}

/// The first line is the title. The rest is the abstract if it is short, and else the full text.
pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let (id, whole) = (name_parts(text.name()).0.to_owned(), whole(text)?);
    let (first, rest) = whole.trim().split_once('\n').unwrap_or((whole.trim(), ""));
    let has_title = first.len() <= MAX_TITLE_BYTES && !HEADINGS.contains(&fold(first).as_str());
    let title = if has_title { first.trim_start_matches('#').trim() } else { &id };
    let mut paper =
        Paper { sections: sections(if has_title { rest } else { &whole }), ..Paper::titled(title) };
    let is_whole = paper.sections.len() == 1;
    let is_abstract = |section: &Section| {
        section.text.len() <= MAX_ABSTRACT_BYTES && (fold(&section.heading) == "abstract" || is_whole)
    };
    if let Some(index) = paper.sections.iter().position(is_abstract) {
        paper.abstract_text = paper.sections.remove(index).text;
    }
    out.paper(1, Ok(Paper { id, ..paper }))
}

pub(super) fn attach(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let paper = match &out.options.attach {
        Some(Attach::To(id)) => id.clone(),
        _ => name_parts(text.name()).0.to_owned(),
    };
    (out.sink)(Record::FullText { file: out.file.clone(), paper, sections: sections(&whole(text)?) })
}

fn whole(text: &mut TextReader<'_>) -> Result<String> {
    let mut whole = String::new();
    while text.append_to(&mut whole)? {}
    // A form feed is the page break of a converted PDF.
    Ok(whole.replace("\r\n", "\n").replace(['\r', '\u{c}'], "\n"))
}

fn sections(text: &str) -> Vec<Section> {
    let mut sections = vec![Section::default()];
    for line in text.lines() {
        let words = line.trim().trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let marked = line
            .strip_prefix('#')
            .map(|rest| rest.trim_start_matches('#'))
            .filter(|rest| rest.starts_with(' '));
        let is_known = words.trim_start().starts_with(char::is_uppercase)
            && !words.ends_with('.')
            && HEADINGS.contains(&fold(words).as_str());
        match (marked.or(is_known.then_some(line)), sections.last_mut()) {
            (None, Some(section)) => section.text.extend([line, "\n"]),
            (heading, _) => sections.push(Section {
                heading: heading.unwrap_or_default().trim().to_owned(),
                ..Section::default()
            }),
        }
    }
    sections.iter_mut().for_each(|section| section.text = section.text.trim().to_owned());
    sections.retain(|section| !section.text.is_empty() || !section.heading.is_empty());
    sections
}
