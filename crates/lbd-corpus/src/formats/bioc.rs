//! BioC, in XML or JSON: passages with their entities, and relations.

use std::collections::BTreeMap;

use super::draft::{Draft, Slot, person};
use super::emitter::Emitter;
use super::input::TextReader;
use super::json::node::Node;
use super::xml::{Element, Item, read_records};
use crate::{Annotation, Field, Paper, Problem, Relation, Result, Scheme, Section};

type Infons = BTreeMap<String, String>;

/// What both containers hold.
struct Document {
    id: String,
    passages: Vec<Passage>,
    relations: Vec<Infons>,
}

struct Passage {
    infons: Infons,
    offset: usize,
    text: String,
    /// The infons, the offset in the document and the words of each.
    entities: Vec<(Infons, usize, String)>,
}

/// The byte at which character number `index` of `text` starts.
pub(super) fn byte_at(text: &str, index: usize) -> usize {
    if text.is_ascii() {
        index.min(text.len())
    } else {
        text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
    }
}

/// These formats name documents by PMID, unless somebody has just counted them.
pub(super) fn is_pmid(id: &str) -> bool {
    id.len() > 3 && !id.starts_with('0') && id.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn read_xml(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    read_records(text, &["document"], |item| match item {
        Item::Record(record, line) => {
            out.paper(line, record.and_then(|record| Document::of_xml(record).paper(out.draft())))
        }
        Item::Opened(_) => Ok(()),
    })
}

pub(super) fn of_json(document: Node<'_>, mut draft: Draft) -> Result<Paper, Problem> {
    let infons = |node: Node<'_>| -> Infons {
        // PubTator 3 nests each end of a relation.
        let text = |value: Node<'_>| {
            Some(value.text_at("identifier")).filter(|id| !id.is_empty()).unwrap_or_else(|| value.text())
        };
        node.at("infons").entries().map(|(key, value)| (key.to_owned(), text(value))).collect()
    };
    let entity = |entity: Node<'_>| {
        (infons(entity), entity.text_at("locations/offset").parse().unwrap_or(0), entity.text_at("text"))
    };
    let passage = |passage: Node<'_>| Passage {
        infons: infons(passage),
        offset: passage.text_at("offset").parse().unwrap_or(0),
        text: [passage.text_at("text")]
            .into_iter()
            .chain(passage.items("sentences").map(|sentence| sentence.text_at("text")))
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join(" "),
        entities: [passage]
            .into_iter()
            .chain(passage.items("sentences"))
            .flat_map(|part| part.items("annotations"))
            .map(entity)
            .collect(),
    };
    draft.put(Slot::PublicId(Scheme::Pmid), &document.text_at("pmid"));
    draft.put(Slot::PublicId(Scheme::Pmcid), &document.text_at("pmcid"));
    draft.put(Slot::Venue, &document.text_at("journal"));
    draft.put(Slot::Date, &document.text_at("date"));
    document.items("authors").for_each(|name| draft.put(Slot::Author, &name.text()));
    let relations = [document]
        .into_iter()
        .chain(document.items("passages"))
        .flat_map(|part| part.items("relations"))
        .map(infons)
        .collect();
    Document {
        id: document.text_at("id"),
        passages: document.items("passages").map(passage).collect(),
        relations,
    }
    .paper(draft)
}

impl Document {
    fn of_xml(document: Element<'_>) -> Self {
        let infons = |element: Element<'_>| {
            element
                .named("infon")
                .map(|infon| (infon.attribute("key").into(), infon.text()))
                .collect::<Infons>()
        };
        let offset = |entity: Element<'_>| {
            entity.at("location").and_then(|location| location.attribute("offset").parse().ok()).unwrap_or(0)
        };
        let passage = |passage: Element<'_>| Passage {
            infons: infons(passage),
            offset: passage.text_at("offset").parse().unwrap_or(0),
            text: passage
                .named("text")
                .chain(passage.named("sentence").filter_map(|sentence| sentence.at("text")))
                .map(Element::text)
                .collect::<Vec<_>>()
                .join(" "),
            entities: passage
                .descendants("annotation")
                .map(|entity| (infons(entity), offset(entity), entity.text_at("text")))
                .collect(),
        };
        Self {
            id: document.text_at("id"),
            passages: document.named("passage").map(passage).collect(),
            relations: document.descendants("relation").map(infons).collect(),
        }
    }

    fn paper(self, mut draft: Draft) -> Result<Paper, Problem> {
        // PubMed Central's documents have a front, and a number of its own.
        let is_full_text = self.passages.iter().any(|passage| infon(&passage.infons, &["type"]) == "front");
        match () {
            () if is_full_text => draft.paper.offer_id(Scheme::Pmcid, &self.id),
            () if is_pmid(&self.id) => draft.put(Slot::PublicId(Scheme::Pmid), &self.id),
            () => draft.put(Slot::Id, &self.id),
        }
        self.passages.into_iter().enumerate().for_each(|(index, passage)| passage.add_to(&mut draft, index));
        let relation = |infons: &Infons| {
            let [kind, head, tail] = [
                &["type", "relation"][..],
                &["entity1", "role1", "Chemical"],
                &["entity2", "role2", "Disease"],
            ]
            .map(|keys| infon(infons, keys).to_owned());
            (!head.is_empty()).then_some(Relation { kind, head, tail })
        };
        draft.paper.relations = self.relations.iter().filter_map(relation).collect();
        draft.finish()
    }
}

fn infon<'a>(infons: &'a Infons, keys: &[&str]) -> &'a str {
    keys.iter().find_map(|key| infons.get(*key)).map_or("", String::as_str)
}

impl Passage {
    fn add_to(self, draft: &mut Draft, index: usize) {
        let kind = infon(&self.infons, &["type"]).to_lowercase();
        let field = match (kind.as_str(), index) {
            ("title" | "front" | "", 0) => Field::Title,
            ("", 1) => Field::Abstract,
            _ if kind.starts_with("abstract") => Field::Abstract,
            ("ref", _) => {
                let ids = ["pub-id_pmid", "pub-id_doi"].map(|key| infon(&self.infons, &[key]).to_owned());
                draft.paper.add_reference(ids.into_iter().chain([self.text]));
                return;
            }
            _ if kind.starts_with("title") => {
                return draft.paper.sections.push(Section { heading: self.text, ..Section::default() });
            }
            _ => Field::Section(draft.paper.sections.len().saturating_sub(1)),
        };
        if field == Field::Title {
            self.add_metadata(draft);
        }
        let paper = &mut draft.paper;
        let (whole, separator) = match field {
            Field::Title => (&mut paper.title, " "),
            Field::Abstract => (&mut paper.abstract_text, " "),
            Field::Section(index) => {
                paper.sections.resize_with(index + 1, Section::default);
                (&mut paper.sections[index].text, "\n\n")
            }
        };
        whole.push_str(if whole.is_empty() { "" } else { separator });
        for (infons, offset, text) in self.entities {
            let start = whole.len() + byte_at(&self.text, offset.saturating_sub(self.offset));
            let [kind, id] = [&["type"][..], &["identifier", "Identifier", "MESH"]]
                .map(|keys| infon(&infons, keys).to_owned());
            paper.annotations.push(Annotation { field, start, end: start + text.len(), text, kind, id });
        }
        whole.push_str(&self.text);
    }

    fn add_metadata(&self, draft: &mut Draft) {
        let value = |key| infon(&self.infons, &[key]);
        draft.paper.offer_id(Scheme::Pmid, value("article-id_pmid"));
        draft.paper.offer_id(Scheme::Doi, value("article-id_doi"));
        draft.put(Slot::Date, value("year"));
        draft.put(Slot::SourceLine, value("journal"));
        draft.put_cell(Slot::Author, value("authors"));
        if draft.paper.authors.is_empty() {
            // "surname:Ray;given-names:Ann"
            let names = (0..).map_while(|number| self.infons.get(&format!("name_{number}")));
            let part = |name: &str, key| {
                name.split(';').find_map(|part| part.strip_prefix(key)).unwrap_or_default().to_owned()
            };
            draft.paper.authors =
                names.map(|name| person(&part(name, "surname:"), &part(name, "given-names:"))).collect();
        }
    }
}
