//! RIS, as reference managers and databases really write it.

use super::Lines::{Apart, Joined};
use super::{Dialect, Fields, is_from_pubmed, is_tag};
use crate::Scheme;
use crate::formats::draft::{Draft, Slot};
use crate::formats::lists::split_list;

/// The user-defined tag, and the prefix, under which our export keeps what RIS has no place for.
pub const REST_TAG: &str = "U1";
pub const REST_PREFIX: &str = "lbd:";

pub const RIS: Dialect = Dialect {
    name: "RIS",
    split,
    signature: &[&["TY"]],
    starts: |fields, tag, _| tag == "TY" && !fields.0.is_empty(),
    end: Some("ER"),
    indent_wraps: true,
    tags: &[
        (&["TI"], Slot::Title, Joined),
        (&["T1"], Slot::Title, Joined),
        (&["CT", "BT", "TT", "ST"], Slot::Title, Joined),
        (&["AB"], Slot::Abstract, Joined),
        (&["N2"], Slot::Abstract, Joined),
        (&["AU"], Slot::Author, Apart),
        (&["A1"], Slot::Author, Apart),
        (&["PY"], Slot::Date, Joined),
        (&["Y1"], Slot::Date, Joined),
        (&["DA"], Slot::Date, Joined),
        (&["JF", "T2"], Slot::Venue, Joined),
        (&["JO", "JA", "J2", "J1"], Slot::Venue, Joined),
        (&["VL"], Slot::Volume, Joined),
        (&["IS"], Slot::Issue, Joined),
        (&["SP"], Slot::Pages, Joined),
        (&["EP"], Slot::LastPage, Joined),
        (&["DO", "DI"], Slot::PublicId(Scheme::Doi), Apart),
        (&["PM"], Slot::PublicId(Scheme::Pmid), Joined),
        (&["ID"], Slot::CitationKey, Joined),
        (&["UR", "L2", "L3", "M3", "AN"], Slot::Link, Apart),
        (&["PT"], Slot::Type, Joined),
        (&["CR"], Slot::CitedText, Joined),
    ],
    finish,
};

/// "TY  - JOUR", with one space or in lower case too.
fn split(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.split_at_checked(2)?;
    let value = match rest.strip_prefix("  -") {
        Some(value) if is_tag(&tag.to_ascii_uppercase()) => value,
        // "AD - a disease" may begin a line of an abstract, so one space needs a tag that we read.
        _ => rest.strip_prefix(" -").filter(|_| {
            matches!(tag, "TY" | "ER") || RIS.tags.iter().any(|(tags, ..)| tags.contains(&tag))
        })?,
    };
    (value.is_empty() || value.starts_with(char::is_whitespace) || rest.starts_with("  -"))
        .then_some((tag, value))
}

fn finish(fields: &Fields, draft: &mut Draft) {
    let is_from =
        |database: &str| fields.values(&["DB", "DP"]).any(|name| name.to_lowercase().contains(database));
    // Each database hides the PMID somewhere else.
    let pmid_tags: &[&str] = match () {
        () if is_from("embase") => &["C5"],
        () if is_from("scopus") => &["C2"],
        () if is_from("ovid medline") => &["ID", "AN"],
        () if is_from_pubmed(fields, &["DB", "DP"]) => &["AN"],
        () => &[],
    };
    fields.values(pmid_tags).for_each(|pmid| draft.paper.offer_id(Scheme::Pmid, &pmid));
    // Cochrane's "PUBMED 20123456,EMBASE 358123456".
    for ids in fields.values(&["C3"]) {
        ids.split(',')
            .filter_map(|id| id.trim().strip_prefix("PUBMED "))
            .for_each(|pmid| draft.paper.offer_id(Scheme::Pmid, pmid));
    }
    fields
        .lines(&["KW"])
        .flatten()
        .flat_map(|line| line.split("; "))
        .for_each(|term| draft.put(Slot::IndexTerm, term));
    fields.values(&["C2"]).for_each(|id| draft.put(Slot::Link, &id));
    fields.values(&["AN"]).filter(|id| id.starts_with("WOS:")).for_each(|id| draft.put(Slot::Alias, &id));
    if is_from("scopus") || is_from("embase") {
        fields.values(&["M3"]).for_each(|kind| draft.put(Slot::Type, &kind));
    }
    draft.paper.retracted |= fields.values(&["M3"]).any(|kinds| kinds.contains("Retracted Publication"));
    for note in fields.values(&["N1"]) {
        if note.starts_with("PMID:") || note.starts_with("arXiv:") {
            draft.put(Slot::Note, &note);
        }
        let references =
            note.strip_prefix("References:").into_iter().flat_map(|list| split_list(list, Slot::CitedText));
        references.for_each(|reference| draft.put(Slot::CitedText, &reference));
    }
    // Ovid lists references as miscellany, where Embase lists addresses.
    let is_ovid = fields.values(&["L2", "UR"]).any(|link| link.contains("ovid.com"));
    fields
        .values(&["M1"])
        .filter(|text| is_ovid && text.contains("). "))
        .for_each(|text| draft.put(Slot::CitedText, &text));
    draft.rest =
        fields.values(&[REST_TAG]).find_map(|value| value.strip_prefix(REST_PREFIX).map(str::to_owned));
}
