//! Ontologies in the OBO flat file format.

use lbd_corpus::Result;
use lbd_corpus::formats::input::TextReader;

use super::Entry;
use super::files::Findings;
use crate::Kind;

/// The kind of every term of some well-known ontologies, by the prefix of its id or by its namespace.
#[rustfmt::skip]
const KINDS: &[(Kind, &[&str])] = &[
    (Kind::Disease, &["DOID", "MONDO", "HP", "MP"]),
    (Kind::Chemical, &["CHEBI"]),
    (Kind::Gene, &["PR"]),
    (Kind::Anatomy, &["CL", "UBERON", "FMA", "PO", "cellular_component"]),
    (Kind::Organism, &["NCBITaxon"]),
    (Kind::Process, &["biological_process", "molecular_function"]),
];

pub(super) fn is_obo(head: &str) -> bool {
    head.lines().any(|line| line.starts_with("format-version:") || line.trim() == "[Term]")
}

pub(super) fn read(text: &mut TextReader<'_>, findings: &mut Findings) -> Result<()> {
    let mut term: Option<(u64, Entry)> = None;
    loop {
        let next = text.next_line()?;
        let line = next.as_ref().map(|(_, line)| line.trim());
        if line.is_none_or(|line| line.starts_with('['))
            && let Some((start, entry)) = term.take()
        {
            findings.add(text.name(), start, Ok(entry));
        }
        let (Some((number, _)), Some(line)) = (&next, line) else { return Ok(()) };
        match (line.split_once(':').map(|(tag, value)| (tag, value.trim())), &mut term) {
            _ if line == "[Term]" => term = Some((*number, Entry::default())),
            (Some(("is_obsolete", "true")), _) => term = None,
            (Some((tag, value)), Some((_, entry))) => add_tag(entry, tag, value),
            _ => {}
        }
    }
}

fn add_tag(entry: &mut Entry, tag: &str, value: &str) {
    let kind_of = |key: &str| {
        KINDS.iter().find(|(_, keys)| keys.contains(&key)).map(|(kind, _)| kind.name().to_owned())
    };
    match tag {
        "id" => {
            entry.id = unescaped(value, '!').0;
            entry.types.extend(value.split(':').next().and_then(kind_of));
        }
        "name" => entry.name = unescaped(value, '!').0,
        "namespace" => entry.types.extend(kind_of(value)),
        "is_a" => entry.parents.extend(value.split_whitespace().next().map(str::to_owned)),
        "synonym" | "exact_synonym" => {
            let (synonym, scope) = unescaped(value.trim_start_matches('"'), '"');
            // Broad and merely related synonyms name other things.
            if tag == "exact_synonym" || matches!(scope.split_whitespace().next(), Some("EXACT" | "NARROW")) {
                entry.synonyms.push(synonym);
            }
        }
        _ => {}
    }
}

/// The text up to the first unescaped `end`, and what follows it.
fn unescaped(value: &str, end: char) -> (String, &str) {
    let (mut text, mut characters) = (String::new(), value.chars());
    while let Some(c) = characters.next().filter(|&c| c != end) {
        text.extend(if c == '\\' { characters.next() } else { Some(c) });
    }
    (text.trim().to_owned(), characters.as_str())
}
