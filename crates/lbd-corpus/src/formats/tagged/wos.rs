//! Web of Science, in plain text or as the columns of a table.

use super::Lines::{Apart, Joined, List};
use super::{Dialect, is_tag};
use crate::Scheme;
use crate::formats::draft::Slot;

pub const WOS: Dialect = Dialect {
    name: "Web of Science",
    split,
    signature: &[&["PT"], &["TI"], &["ER", "UT", "SO", "PY"]],
    starts: |fields, tag, _| tag == "PT" && !fields.0.is_empty(),
    end: Some("ER"),
    indent_wraps: false,
    tags: &[
        (&["TI"], Slot::Title, Joined),
        (&["AB"], Slot::Abstract, Joined),
        (&["AF"], Slot::Author, Apart),
        (&["AU"], Slot::Author, Apart),
        (&["CA", "GP"], Slot::Author, Apart),
        (&["PY"], Slot::Date, Joined),
        (&["EA"], Slot::Date, Joined),
        (&["SO"], Slot::Venue, Joined),
        (&["VL"], Slot::Volume, Joined),
        (&["IS"], Slot::Issue, Joined),
        (&["BP"], Slot::Pages, Joined),
        (&["EP"], Slot::LastPage, Joined),
        (&["DI"], Slot::PublicId(Scheme::Doi), Joined),
        (&["PM"], Slot::PublicId(Scheme::Pmid), Joined),
        (&["UT"], Slot::Alias, Joined),
        (&["DE", "ID"], Slot::Keyword, List),
        (&["DT"], Slot::Type, List),
        (&["CR"], Slot::CitedText, Apart),
    ],
    finish: |_, _| {},
};

fn split(line: &str) -> Option<(&str, &str)> {
    line.split_at_checked(2).filter(|(tag, rest)| is_tag(tag) && (rest.is_empty() || rest.starts_with(' ')))
}
