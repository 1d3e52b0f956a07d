//! Semantic Scholar: S2ORC's metadata and parsed full text, and the papers of its API.

use super::node::Node;
use crate::formats::bioc::byte_at;
use crate::formats::draft::{Draft, Slot, person};
use crate::{Citation, Scheme, Section};

pub(super) fn is_s2orc(record: Node<'_>) -> bool {
    let is_release = record.has("paper_id")
        && ["outbound_citations", "s2_url", "bib_entries", "pdf_parse"].iter().any(|key| record.has(key));
    is_release || record.has("externalIds") || record.has("externalids")
}

pub(super) fn fill(record: Node<'_>, draft: &mut Draft) {
    let external =
        if record.has("externalIds") { record.at("externalIds") } else { record.at("externalids") };
    let ids = [
        (Scheme::S2, "paper_id", "CorpusId"),
        (Scheme::Pmid, "pubmed_id", "PubMed"),
        (Scheme::Pmcid, "pmc_id", "PubMedCentral"),
        (Scheme::Doi, "doi", "DOI"),
        (Scheme::Arxiv, "arxiv_id", "ArXiv"),
        (Scheme::Anthology, "acl_id", "ACL"),
    ];
    for (scheme, own_key, external_key) in ids {
        [record.text_at(own_key), external.text_at(external_key)]
            .iter()
            .for_each(|id| draft.paper.offer_id(scheme, id));
    }
    // A corpus id is a number, like a PMID, so the paper is not called by it alone.
    if draft.paper.s2.is_empty() {
        draft.put(Slot::Id, &record.text_at("paper_id"));
    }
    let fields = [
        (Slot::Title, "title"),
        (Slot::Date, "year"),
        (Slot::Venue, "journal/name"),
        (Slot::Venue, "journal"),
        (Slot::Venue, "venue"),
    ];
    draft.put_all(record, &fields);
    for author in record.items("authors") {
        let given: Vec<String> =
            author.items("first").chain(author.items("middle")).map(Node::text).collect();
        draft.put(
            Slot::Author,
            &person(&(author.text_at("last") + &author.text_at("name")), &given.join(" ")),
        );
    }
    let parse = if record.has("pdf_parse") { record.at("pdf_parse") } else { record };
    let paragraphs: Vec<String> =
        record.items("abstract").map(|part| part.text() + &part.text_at("text")).collect();
    draft.put(Slot::Abstract, &paragraphs.join(" "));
    record
        .items("outbound_citations")
        .for_each(|id| draft.put(Slot::Reference, &format!("s2:{}", id.text())));
    add_full_text(parse, draft);
}

fn add_full_text(parse: Node<'_>, Draft { paper, .. }: &mut Draft) {
    let mut references = foldhash::HashMap::default();
    for (key, entry) in parse.at("bib_entries").entries() {
        let link = Some(entry.text_at("link")).filter(|id| !id.is_empty()).map(|id| format!("s2:{id}"));
        let names = link.into_iter().chain([entry.text_at("other_ids/DOI"), entry.text_at("title")]);
        references.extend(paper.add_reference(names).map(|name| (key, name.to_owned())));
    }
    for paragraph in parse.items("body_text") {
        let (heading, text) = (paragraph.text_at("section"), paragraph.text_at("text"));
        let mut section = paper
            .sections
            .pop_if(|last| last.heading == heading)
            .unwrap_or(Section { heading, ..Section::default() });
        section.text.push_str(if section.text.is_empty() { "" } else { "\n\n" });
        let citation = |span: Node<'_>| {
            let [start, end] = ["start", "end"].map(|edge| {
                span.text_at(edge).parse().map(|index| section.text.len() + byte_at(&text, index))
            });
            Some(Citation {
                start: start.ok()?,
                end: end.ok()?,
                reference: references.get(span.text_at("ref_id").as_str())?.clone(),
            })
        };
        let citations: Vec<Citation> = paragraph.items("cite_spans").filter_map(citation).collect();
        section.citations.extend(citations);
        section.text.push_str(&text);
        paper.sections.push(section);
    }
    let caption = |(name, entry): (&str, Node<'_>)| Section {
        heading: name.into(),
        text: entry.text_at("text"),
        caption: true,
        ..Section::default()
    };
    paper
        .sections
        .extend(parse.at("ref_entries").entries().map(caption).filter(|caption| !caption.text.is_empty()));
}
