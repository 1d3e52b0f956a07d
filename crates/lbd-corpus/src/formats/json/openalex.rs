//! OpenAlex's works. Its keywords and topics are machine-made and very broad, and are left out.

use super::node::Node;
use crate::formats::draft::{Draft, Slot};
use crate::formats::markup;
use crate::formats::text_reader::{RECORD_BYTES, RECORD_LIMIT};
use crate::{Problem, Scheme};

pub(super) fn is_openalex(work: Node<'_>) -> bool {
    work.has("abstract_inverted_index")
        || work.has("authorships")
        || (work.has("publication_year") && work.text_at("id").contains("openalex.org/"))
}

pub(super) fn fill(work: Node<'_>, draft: &mut Draft) -> Result<(), Problem> {
    for text in [work.text_at("title"), work.text_at("display_name")] {
        draft.put(Slot::Title, &markup::strip(&text));
    }
    draft.put(Slot::Abstract, &markup::strip(&uninverted(work.at("abstract_inverted_index"))?));
    draft.put_all(
        work,
        &[
            (Slot::Link, "id"),
            (Slot::Link, "doi"),
            (Slot::PublicId(Scheme::Pmid), "ids/pmid"),
            (Slot::PublicId(Scheme::Pmcid), "ids/pmcid"),
            (Slot::Link, "primary_location/landing_page_url"),
            (Slot::Abstract, "abstract"),
            (Slot::Date, "publication_year"),
            (Slot::Venue, "primary_location/source/display_name"),
            (Slot::Volume, "biblio/volume"),
            (Slot::Issue, "biblio/issue"),
            (Slot::Pages, "biblio/first_page"),
            (Slot::LastPage, "biblio/last_page"),
            (Slot::Type, "type"),
            (Slot::Reference, "referenced_works"),
            (Slot::Retracted, "is_retracted"),
        ],
    );
    work.items("authorships")
        .for_each(|authorship| draft.put(Slot::Author, &authorship.text_at("author/display_name")));
    for heading in work.items("mesh") {
        let star = if heading.text_at("is_major_topic") == "true" { "*" } else { "" };
        let written =
            format!("{star}{}/{}", heading.text_at("descriptor_name"), heading.text_at("qualifier_name"));
        draft.put(Slot::Heading, written.trim_end_matches('/'));
    }
    Ok(())
}

/// The text, from a map of each word to its positions.
fn uninverted(index: Node<'_>) -> Result<String, Problem> {
    let mut words = Vec::new();
    for (word, positions) in index.entries() {
        words.extend(
            positions
                .0
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|position| Some((position.as_u64()?, word))),
        );
    }
    // One huge word at many positions would make a small record into gigabytes.
    if words.iter().map(|(_, word)| word.len()).sum::<usize>() > RECORD_BYTES {
        return Err(RECORD_LIMIT);
    }
    words.sort_unstable();
    Ok(words.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join(" "))
}
