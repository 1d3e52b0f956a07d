//! The names that tables and JSON give to a paper's fields.

use super::draft::Slot;
use super::rows::column_key;
use crate::Scheme;

/// Each field's names as [`column_key`] makes them. Where a record has several, the earlier wins.
#[rustfmt::skip]
const COLUMNS: &[(Slot, &[&str])] = &[
    (Slot::Id, &["id", "paperid", "recordid", "docid", "articleid"]),
    (Slot::PublicId(Scheme::Pmid), &["pmid", "pubmedid", "pubmed"]),
    (Slot::PublicId(Scheme::Doi), &["doi"]),
    (Slot::PublicId(Scheme::Pmcid), &["pmcid", "pmc"]),
    (Slot::PublicId(Scheme::Arxiv), &["arxiv", "arxivid"]),
    (Slot::PublicId(Scheme::Anthology), &["anthology", "anthologyid", "aclid"]),
    (Slot::PublicId(Scheme::OpenAlex), &["openalex", "openalexid"]),
    (Slot::CitationKey, &["citationkey", "citekey", "bibkey"]),
    (Slot::Alias, &["aliases"]),
    (Slot::Link, &["url", "link"]),
    (Slot::Title, &["title", "articletitle", "papertitle", "documenttitle", "primarytitle", "titles"]),
    (Slot::Abstract, &["abstract", "abstracttext", "abstracts", "summary"]),
    (Slot::Date, &["year", "publicationyear", "pubyear", "yearpublished", "yearofpublication", "publicationdate", "pubdate", "datepublished", "published", "publishtime", "date"]),
    (Slot::Author, &["authors", "author", "authornames"]),
    (Slot::Venue, &["venue", "journal", "journaltitle", "journalname", "sourcetitle", "publicationtitle", "booktitle"]),
    (Slot::Volume, &["volume"]),
    (Slot::Issue, &["issue"]),
    (Slot::Pages, &["pages", "startpage", "pagestart"]),
    (Slot::LastPage, &["endpage", "pageend"]),
    (Slot::Heading, &["headings", "mesh", "meshterms", "meshheadings"]),
    (Slot::Chemical, &["chemicals"]),
    (Slot::Keyword, &["keywords", "keyword", "authorkeywords"]),
    (Slot::Type, &["types", "publicationtypes", "publicationtype", "documenttype", "type"]),
    (Slot::Reference, &["references", "citedreferences"]),
    (Slot::FullText, &["fulltext", "bodytext", "body", "text"]),
    (Slot::Tag, &["tags"]),
    (Slot::Retracted, &["retracted", "isretracted"]),
];

/// A column that we know. Columns sort into the order in which to read them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    pub rank: (usize, usize),
    pub slot: Slot,
}

pub(super) fn column(name: &str) -> Option<Column> {
    let key = column_key(name);
    COLUMNS.iter().enumerate().find_map(|(row, (slot, names))| {
        Some(Column { rank: (row, names.iter().position(|name| *name == key)?), slot: *slot })
    })
}
