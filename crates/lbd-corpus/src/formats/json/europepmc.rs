//! Europe PMC's search results.

use super::node::Node;
use crate::Scheme;
use crate::formats::draft::{Draft, Slot, person};
use crate::formats::markup;

pub(super) fn is_europepmc(result: Node<'_>) -> bool {
    result.has("source") && ["pubYear", "authorString", "isOpenAccess"].iter().any(|key| result.has(key))
}

pub(super) fn fill(result: Node<'_>, draft: &mut Draft) {
    // For PubMed and PubMed Central the id is a public one. Preprints, patents and theses have their own.
    let id_slot = match result.text_at("source").as_str() {
        "MED" => Slot::PublicId(Scheme::Pmid),
        "PMC" => Slot::PublicId(Scheme::Pmcid),
        _ => Slot::Alias,
    };
    draft.put(Slot::Title, &markup::strip(&result.text_at("title")));
    draft.put(Slot::Abstract, &markup::strip(&result.text_at("abstractText")));
    draft.put_all(
        result,
        &[
            (id_slot, "id"),
            (Slot::PublicId(Scheme::Pmid), "pmid"),
            (Slot::PublicId(Scheme::Pmcid), "pmcid"),
            (Slot::PublicId(Scheme::Doi), "doi"),
            (Slot::Date, "pubYear"),
            (Slot::Date, "firstPublicationDate"),
            (Slot::Venue, "journalInfo/journal/title"),
            (Slot::Venue, "journalTitle"),
            (Slot::Volume, "journalInfo/volume"),
            (Slot::Volume, "journalVolume"),
            (Slot::Issue, "journalInfo/issue"),
            (Slot::Issue, "issue"),
            (Slot::Pages, "pageInfo"),
            (Slot::Keyword, "keywordList/keyword"),
            (Slot::Type, "pubTypeList/pubType"),
        ],
    );
    for author in result.items("authorList/author") {
        let names = [
            person(&author.text_at("lastName"), &author.text_at("firstName")),
            author.text_at("fullName"),
            author.text_at("collectiveName"),
        ];
        draft.put(Slot::Author, names.iter().find(|name| !name.is_empty()).map_or("", String::as_str));
    }
    draft.put_cell(Slot::Author, &result.text_at("authorString"));
    draft.put_cell(Slot::Type, &result.text_at("pubType"));
    result
        .items("chemicalList/chemical")
        .for_each(|chemical| draft.put(Slot::Chemical, &chemical.text_at("name")));
    for heading in result.items("meshHeadingList/meshHeading") {
        let part = |node: Node<'_>, name| {
            format!("{}{}", if node.text_at("majorTopic_YN") == "Y" { "*" } else { "" }, node.text_at(name))
        };
        let qualifiers = heading
            .items("meshQualifierList/meshQualifier")
            .map(|qualifier| part(qualifier, "qualifierName"));
        draft.put(
            Slot::Heading,
            &[part(heading, "descriptorName")].into_iter().chain(qualifiers).collect::<Vec<_>>().join("/"),
        );
    }
    draft.paper.retracted = result
        .items("commentCorrectionList/commentCorrection")
        .any(|note| note.text_at("type") == "Retraction in");
}
