//! CSL-JSON, as Zotero, Pandoc and Crossref write it.

use super::node::Node;
use crate::Scheme;
use crate::formats::draft::{Draft, Slot, person};
use crate::formats::markup;

pub(super) fn is_csl(item: Node<'_>) -> bool {
    item.has("issued")
        || item.has("container-title")
        || item.items("author").any(|author| author.has("family") || author.has("literal"))
}

pub(super) fn fill(item: Node<'_>, draft: &mut Draft) {
    draft.put(Slot::Title, &markup::strip(&item.text_at("title")));
    draft.put(Slot::Abstract, &markup::strip(&item.text_at("abstract")));
    draft.put(Slot::Date, &Node(&item.at("issued/date-parts").0[0]).text());
    draft.put_all(
        item,
        &[
            (Slot::CitationKey, "citation-key"),
            (Slot::CitationKey, "id"),
            (Slot::PublicId(Scheme::Doi), "DOI"),
            (Slot::PublicId(Scheme::Pmid), "PMID"),
            (Slot::PublicId(Scheme::Pmcid), "PMCID"),
            (Slot::Link, "URL"),
            (Slot::Link, "number"),
            (Slot::Note, "note"),
            (Slot::Date, "issued/raw"),
            (Slot::Date, "issued/literal"),
            (Slot::Date, "issued"),
            (Slot::Venue, "container-title"),
            (Slot::Volume, "volume"),
            (Slot::Issue, "issue"),
            (Slot::Pages, "page"),
            (Slot::Type, "type"),
        ],
    );
    draft.put_cell(Slot::IndexTerm, &item.text_at("keyword"));
    for author in item.items("author") {
        let family =
            ["non-dropping-particle", "family", "literal", "name"].map(|part| author.text_at(part)).join(" ");
        draft.put(Slot::Author, &person(&family, &author.text_at("given")));
    }
    for reference in item.items("reference") {
        draft
            .paper
            .add_reference(["DOI", "article-title", "unstructured"].map(|name| reference.text_at(name)));
    }
}
