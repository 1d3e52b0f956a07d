//! NLM's XML of MeSH descriptors and supplementary concept records.

use lbd_corpus::formats::input::TextReader;
use lbd_corpus::formats::xml::{Element, Item, read_records};
use lbd_corpus::{Error, Problem, Result};

use super::Entry;
use super::files::Findings;
use crate::Kind;

pub(super) fn is_root(name: &str) -> bool {
    matches!(name, "DescriptorRecordSet" | "SupplementalRecordSet")
}

pub(super) fn read(text: &mut TextReader<'_>, findings: &mut Findings) -> Result<()> {
    let file = text.name().to_owned();
    let read = read_records(text, &["DescriptorRecord", "SupplementalRecord"], |item| {
        if let Item::Record(record, line) = item {
            findings.add(&file, line, record.map(entry));
        }
        Ok(())
    });
    match read {
        // The first lines of NLM's huge file are a usable vocabulary, and one that a later add replaces.
        Err(Error::Unreadable { line: Some(line), problem: Problem::CutShort, .. }) => {
            findings.add(&file, line, Err(Problem::CutShort))
        }
        other => other?,
    }
    Ok(())
}

fn entry(record: Element<'_>) -> Entry {
    let either = |one, other| record.at(one).or(record.at(other)).map(Element::text).unwrap_or_default();
    let all = |list, name| record.at(list).into_iter().flat_map(move |list| list.descendants(name));
    let mut types: Vec<String> = all("ConceptList", "SemanticTypeUI").map(Element::text).collect();
    let class = match record.attribute("SCRClass").as_ref() {
        "1" => Some(Kind::Chemical),
        "2" => Some(Kind::Procedure),
        "3" => Some(Kind::Disease),
        "4" => Some(Kind::Organism),
        _ => None,
    };
    let is_drug = all("PharmacologicalActionList", "PharmacologicalAction").next().is_some();
    types.extend(class.into_iter().chain(is_drug.then_some(Kind::Drug)).map(|kind| kind.name().to_owned()));
    Entry {
        id: either("DescriptorUI", "SupplementalRecordUI"),
        name: either("DescriptorName/String", "SupplementalRecordName/String"),
        synonyms: all("ConceptList", "Term").map(|term| term.text_at("String")).collect(),
        // A star marks the heading that a supplementary record chiefly maps to.
        parents: all("HeadingMappedToList", "DescriptorUI").map(|id| id.text().replace('*', "")).collect(),
        tree_numbers: all("TreeNumberList", "TreeNumber").map(Element::text).collect(),
        types,
    }
}
