//! Papers, the corpus, and changes to it.

use lbd::corpus::Report;
use lbd::{Info, Paper};
use serde::Serialize;

use super::{Render, hidden_papers, render_cautions};
use crate::page::{Page, bold, count, number, printable, warning};

#[derive(Serialize)]
pub struct Removed {
    pub removed: usize,
    #[serde(skip)]
    pub noun: &'static str,
}

impl Render for Removed {
    fn render(&self, page: &mut Page) {
        page.paragraph(&format!("Removed {}.", count(self.removed, self.noun)));
    }
}

/// A vocabulary that was added.
#[derive(Serialize)]
pub struct Loaded {
    pub name: String,
    pub concepts: usize,
    pub skipped: usize,
    pub replaced: bool,
}

impl Render for Loaded {
    fn render(&self, page: &mut Page) {
        let replaced = if self.replaced { ", in place of the earlier one of that name" } else { "" };
        page.paragraph(&format!(
            "Loaded {} as the vocabulary {}{replaced}.",
            count(self.concepts, "concept"),
            printable(&self.name)
        ));
    }
}

impl Render for Report {
    fn render(&self, page: &mut Page) {
        let [added, merged, skipped] = [self.added, self.merged, self.skipped].map(number);
        page.paragraph(&format!(
            "Read {}: {added} added, {merged} merged with papers already there, {skipped} skipped.",
            count(self.read, "record")
        ));
        if self.removed > 0 {
            page.paragraph(&format!("Removed {} that PubMed has deleted.", count(self.removed, "paper")));
        }
        let gaps = [
            (self.without_abstract, "with no abstract"),
            (self.without_year, "with no year"),
            (self.without_references, "with no references"),
            (self.retracted, "retracted"),
        ];
        let gaps: Vec<String> = gaps
            .iter()
            .filter(|(papers, _)| *papers > 0)
            .map(|(papers, gap)| format!("{} {gap}", number(papers)))
            .collect();
        if !gaps.is_empty() {
            page.paragraph(&format!("Of these papers: {}.", gaps.join(", ")));
        }
    }
}

impl Render for Info {
    fn render(&self, page: &mut Page) {
        let share = |papers: usize| format!("{} ({}%)", number(papers), 100 * papers / self.papers.max(1));
        page.field("Papers", &number(self.papers));
        page.field(
            "Years",
            &self.years.map(|[first, last]| format!("{first} to {last}")).unwrap_or_default(),
        );
        page.field("With year", &share(self.with_year));
        page.field("Abstracts", &share(self.with_abstract));
        page.field("Full text", &share(self.with_full_text));
        page.field("Headings", &share(self.with_headings));
        page.field("References", &share(self.with_references));
        page.field("Citations", &format!("{} between these papers", number(self.citations)));
        page.field("Retracted", &if self.retracted > 0 { number(self.retracted) } else { String::new() });
        page.field("Tags", &self.tags.join(", "));
        page.field(
            "Vocabularies",
            &if self.vocabularies.is_empty() { "none".into() } else { self.vocabularies.join(", ") },
        );
        render_cautions(hidden_papers(&self.hidden).as_slice(), page);
    }
}

impl Render for Paper {
    fn render(&self, page: &mut Page) {
        let retracted = if self.retracted { warning("RETRACTED ") } else { String::new() };
        page.paragraph(&(retracted + &bold(&self.title)));
        page.blank();
        let public = self.public_ids().map(|(scheme, id)| format!("{}:{id}", scheme.name()));
        let others = self.aliases.iter().chain([&self.citation_key]).filter(|name| !name.is_empty()).cloned();
        let source =
            [&self.venue, &self.volume, &self.issue, &self.pages].into_iter().filter(|part| !part.is_empty());
        page.field("Id", &self.id);
        page.field("Also known as", &public.chain(others).collect::<Vec<_>>().join(", "));
        page.field("Authors", &self.authors.join("; "));
        page.field("Year", &self.year.map(|year| year.to_string()).unwrap_or_default());
        page.field("Published in", &source.cloned().collect::<Vec<_>>().join(", "));
        page.field("Types", &self.types.join("; "));
        page.field("Headings", &self.written_headings().join("; "));
        page.field("Chemicals", &self.chemicals.join("; "));
        page.field("Keywords", &self.keywords.join("; "));
        page.field("Tags", &self.tags.join(", "));
        page.field(
            "References",
            &if self.references.is_empty() { String::new() } else { number(self.references.len()) },
        );
        page.field(
            "Annotations",
            &if self.annotations.is_empty() {
                String::new()
            } else {
                format!(
                    "{} mentions, {}",
                    number(self.annotations.len()),
                    count(self.relations.len(), "relation")
                )
            },
        );
        let sections = self.sections.iter().map(|section| (section.heading.as_str(), &section.text));
        for (heading, text) in [("Abstract", &self.abstract_text)]
            .into_iter()
            .chain(sections)
            .filter(|(_, text)| !text.is_empty())
        {
            page.blank();
            if !heading.is_empty() {
                page.paragraph(&bold(heading));
            }
            text.split("\n\n").for_each(|paragraph| page.paragraph(&printable(paragraph)));
        }
    }
}
