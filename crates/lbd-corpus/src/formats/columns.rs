//! The names that tables and JSON give to a paper's fields.

use super::draft::Slot;
use super::rows::column_key;
use crate::Scheme;

/// Each field's names as [`column_key`] makes them. Where a record has several, the earlier wins.
#[rustfmt::skip]
const COLUMNS: &[(Slot, &[&str])] = &[
    (Slot::Id, &["id", "paperid", "recordid", "docid", "articleid", "lensid"]),
    (Slot::PublicId(Scheme::Pmid), &["pmid", "pubmedid", "pubmed", "medlinepmid", "idspmid", "entrezuid"]),
    (Slot::PublicId(Scheme::Doi), &["doi", "itemdoi", "digitalobjectidentifier"]),
    (Slot::PublicId(Scheme::Pmcid), &["pmcid", "pmc", "idspmcid"]),
    (Slot::PublicId(Scheme::Arxiv), &["arxiv", "arxivid"]),
    (Slot::PublicId(Scheme::Anthology), &["anthology", "anthologyid", "aclid"]),
    (Slot::PublicId(Scheme::OpenAlex), &["openalex", "openalexid"]),
    (Slot::PublicId(Scheme::S2), &["s2", "corpusid"]),
    (Slot::CitationKey, &["citationkey", "citekey", "bibkey", "key"]),
    (Slot::Alias, &["aliases", "eid", "utuniquewosid"]),
    (Slot::Link, &["url", "link", "doilink", "openurllink", "fulltextlink", "identifiers"]),
    (Slot::Title, &["title", "articletitle", "papertitle", "documenttitle", "itemtitle", "primarytitle", "titles", "displayname"]),
    (Slot::Abstract, &["abstract", "abstracttext", "abstractnote", "abstracts", "notesabstract", "summary"]),
    (Slot::Date, &["year", "publicationyear", "pubyear", "yearpublished", "publishedyear", "yearofpublication", "publicationdate", "pubdate", "datepublished", "dateofpublication", "published", "publishtime", "date", "earlyaccessdate"]),
    (Slot::Author, &["authorfullnames", "authors", "author", "authornames", "contributors", "authorshipsauthordisplayname"]),
    (Slot::Venue, &["venue", "journal", "journaltitle", "journalname", "journalbook", "sourcetitle", "publicationtitle", "booktitle", "pubtitle", "publication", "primarylocationsourcedisplayname"]),
    (Slot::SourceLine, &["source", "details"]),
    (Slot::Volume, &["volume", "journalvolume"]),
    (Slot::Issue, &["issue", "issuenumber", "journalissue"]),
    (Slot::Pages, &["pages", "pagination", "startpage", "pagestart", "firstpage"]),
    (Slot::LastPage, &["endpage", "pageend", "lastpage"]),
    (Slot::Heading, &["headings", "mesh", "meshterms", "meshheadings"]),
    (Slot::Chemical, &["chemicals"]),
    (Slot::Keyword, &["keywords", "keyword", "authorkeywords", "indexkeywords", "keywordsplus", "identifierkeywords", "ieeeterms", "subjects", "subjectterms"]),
    (Slot::IndexTerm, &["manualtags", "automatictags", "emtreedrugindextermsmajorfocus", "emtreedrugindexterms", "emtreemedicalindextermsmajorfocus", "emtreemedicalindexterms"]),
    (Slot::Type, &["types", "publicationtypes", "documenttype", "publicationtype", "itemtype", "type"]),
    (Slot::Reference, &["references", "citedreferences", "referencedworks"]),
    (Slot::FullText, &["fulltext", "bodytext", "body", "text"]),
    (Slot::Tag, &["tags"]),
    (Slot::Retracted, &["retracted", "isretracted"]),
    (Slot::Note, &["extra"]),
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
