//! MEDLINE's tagged format, which PubMed calls "PubMed" and saves as `.nbib` or `.txt`.

use super::Lines::Joined;
use super::{Dialect, Fields, is_tag};
use crate::Scheme;
use crate::formats::draft::{Draft, Slot};

pub const MEDLINE: Dialect = Dialect {
    name: "nbib",
    split,
    signature: &[&["PMID", "PMC"]],
    // PubMed Central's records begin with PMC, which in PubMed's stands in the middle.
    starts: |fields, tag, follows_blank| {
        (tag == "PMID" && fields.has(tag))
            || (follows_blank && (tag == "PMID" || fields.has("SO") || (tag == "PMC" && fields.has(tag))))
    },
    end: None,
    indent_wraps: false,
    tags: &[
        (&["PMID"], Slot::PublicId(Scheme::Pmid), Joined),
        (&["PMC"], Slot::PublicId(Scheme::Pmcid), Joined),
        (&["TI"], Slot::Title, Joined),
        (&["BTI", "TT"], Slot::Title, Joined),
        (&["AB"], Slot::Abstract, Joined),
        (&["FAU", "CN"], Slot::Author, Joined),
        (&["AU"], Slot::Author, Joined),
        (&["DP"], Slot::Date, Joined),
        (&["JT"], Slot::Venue, Joined),
        (&["TA", "BTI"], Slot::Venue, Joined),
        (&["VI"], Slot::Volume, Joined),
        (&["IP"], Slot::Issue, Joined),
        (&["PG"], Slot::Pages, Joined),
        (&["MH"], Slot::Heading, Joined),
        (&["OT"], Slot::Keyword, Joined),
        (&["PT"], Slot::Type, Joined),
    ],
    finish,
};

/// "TI  - text" and "PMID- 1": the tag is padded to four characters.
fn split(line: &str) -> Option<(&str, &str)> {
    let (tag, rest) = line.split_at_checked(4)?;
    let value = rest.strip_prefix('-').filter(|value| value.is_empty() || value.starts_with(' '))?;
    Some((tag.trim_end(), value)).filter(|(tag, _)| tag.len() > 1 && is_tag(tag))
}

fn finish(fields: &Fields, draft: &mut Draft) {
    for id in fields.values(&["AID", "LID"]) {
        // "e12 [pii] 10.5555/x [doi]"
        let doi = id.split_once("[doi]").and_then(|(before, _)| before.split_whitespace().next_back());
        doi.into_iter().for_each(|doi| draft.paper.offer_id(Scheme::Doi, doi));
    }
    for substance in fields.values(&["RN"]) {
        // "EC 3.1.1.8 (Butyrylcholinesterase)"
        let name = substance.split_once(" (").and_then(|(_, rest)| rest.strip_suffix(')'));
        draft.put(Slot::Chemical, name.unwrap_or_default());
    }
    let other_abstract =
        fields.values(&["OAB"]).find(|text| !text.ends_with("available from the publisher."));
    draft.put(Slot::Abstract, &other_abstract.unwrap_or_default());
    draft.paper.retracted |= fields.values(&["RIN"]).any(|notice| !notice.is_empty());
}
