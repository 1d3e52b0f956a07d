//! EndNote's tagged format (`.enw`), which many sites offer under the name of RIS.

use super::Lines::{Apart, Joined};
use super::{Dialect, Fields, is_from_pubmed};
use crate::Scheme;
use crate::formats::draft::{Draft, Slot};

pub const ENDNOTE: Dialect = Dialect {
    name: "EndNote",
    split,
    signature: &[&["0"], &["T", "X"]],
    // Nothing closes a record, and `%0` is not always its first tag.
    starts: |fields, tag, follows_blank| {
        matches!(tag, "0" | "T") && (fields.has(tag) || (follows_blank && fields.has("T")))
    },
    end: None,
    indent_wraps: false,
    tags: &[
        (&["T"], Slot::Title, Joined),
        (&["X"], Slot::Abstract, Joined),
        (&["A"], Slot::Author, Apart),
        (&["D"], Slot::Date, Joined),
        (&["8"], Slot::Date, Joined),
        (&["J", "B"], Slot::Venue, Joined),
        (&["V"], Slot::Volume, Joined),
        (&["N"], Slot::Issue, Joined),
        (&["P"], Slot::Pages, Joined),
        (&["R", "U", "M", "2"], Slot::Link, Apart),
        (&["F"], Slot::CitationKey, Joined),
    ],
    finish,
};

fn split(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix('%')?
        .split_at_checked(1)
        .filter(|(tag, rest)| *tag != " " && (rest.is_empty() || rest.starts_with(' ')))
}

fn finish(fields: &Fields, draft: &mut Draft) {
    fields
        .lines(&["K"])
        .flatten()
        .flat_map(|line| line.split(';'))
        .for_each(|term| draft.put(Slot::IndexTerm, term));
    if is_from_pubmed(fields, &["W", "~"]) {
        fields.values(&["M"]).for_each(|pmid| draft.paper.offer_id(Scheme::Pmid, &pmid));
    }
}
