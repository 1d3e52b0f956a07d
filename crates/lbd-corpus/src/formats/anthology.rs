//! The XML of the ACL Anthology.

use super::date::four_digit_year;
use super::draft::person;
use super::emitter::Emitter;
use super::input::TextReader;
use super::xml::{Element, Item, read_records};
use crate::{Paper, Result};

/// What a paper inherits from the elements around it.
#[derive(Default)]
struct Volume {
    collection: String,
    id: String,
    title: String,
    year: Option<i32>,
}

pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let mut volume = Volume::default();
    read_records(text, &["meta", "paper"], |item| {
        match item {
            Item::Opened(element) if element.name() == "collection" => {
                volume.collection = element.attribute("id").into()
            }
            Item::Opened(element) if element.name() == "volume" => {
                volume = Volume {
                    collection: std::mem::take(&mut volume.collection),
                    id: element.attribute("id").into(),
                    ..Volume::default()
                };
            }
            Item::Opened(_) => {}
            Item::Record(Ok(meta), _) if meta.name() == "meta" => {
                (volume.title, volume.year) =
                    (meta.text_at("booktitle"), four_digit_year(&meta.text_at("year")));
            }
            Item::Record(record, line) => out.paper(line, record.map(|record| volume.paper(record)))?,
        }
        Ok(())
    })
}

impl Volume {
    fn paper(&self, record: Element<'_>) -> Paper {
        let id = self.anthology_id(&record.attribute("id"));
        let name = |author: Element<'_>| person(&author.text_at("last"), &author.text_at("first"));
        Paper {
            anthology: id.clone(),
            id,
            doi: record.text_at("doi"),
            citation_key: record.text_at("bibkey"),
            title: record.text_at("title"),
            abstract_text: record.text_at("abstract"),
            year: four_digit_year(&record.text_at("year")).or(self.year),
            authors: record.named("author").map(name).collect(),
            venue: self.title.clone(),
            pages: record.text_at("pages"),
            retracted: record.at("retracted").is_some(),
            ..Paper::default()
        }
    }

    /// "2020.acl-main.1", or before 2020 four digits shared between the volume and the paper: "P98-1001".
    fn anthology_id(&self, paper: &str) -> String {
        let Self { collection, id: volume, .. } = self;
        if collection.starts_with(|c: char| c.is_ascii_digit()) {
            return format!("{collection}-{volume}.{paper}");
        }
        let has_many_volumes = collection.starts_with('W')
            || collection == "C69"
            || (collection == "D19" && volume.parse().is_ok_and(|number: u32| number >= 5));
        if has_many_volumes {
            format!("{collection}-{volume:0>2}{paper:0>2}")
        } else {
            format!("{collection}-{volume}{paper:0>3}")
        }
    }
}
