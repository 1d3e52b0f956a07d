//! What `review` and `evaluate review` say.

use lbd::generation::review::{Evaluation, Measured};
use lbd::{Entry, Review};

use super::{Render, Tabulate, render_cautions};
use crate::page::{Page, bold, count, dim, printable};

const INDENT: &str = "     ";

fn render_entry(entry: &Entry, page: &mut Page) {
    let Entry { paper, citance, .. } = entry;
    page.blank();
    page.hanging(INDENT, &printable(&format!("“{}”", entry.quotation())));
    let figures = Vec::from_iter([entry.figures()].into_iter().chain(paper.link.clone())).join(", ");
    page.hanging(
        &format!("{INDENT}— "),
        &format!("{} {}", printable(&format!("{} [{}]", paper.label, paper.id)), dim(&figures)),
    );
    entry.glossary().iter().for_each(|glossary| page.hanging(&format!("{INDENT}  "), &dim(glossary)));
    if let Some(citance) = citance {
        let sentence = format!("Cited by {} [{}]: “{}”", citance.label, citance.id, citance.sentence);
        page.hanging(&format!("{INDENT}  "), &printable(&sentence));
    }
}

impl Render for Review {
    fn render(&self, page: &mut Page) {
        page.paragraph(&bold(&format!("A review of {}", self.title)));
        if !self.topics.is_empty() {
            page.paragraph(&self.summary());
        }
        render_cautions(&self.cautions(), page);
        for part in &self.topics {
            page.blank();
            let heading =
                format!("{}  {}", bold(&part.topic.name()), dim(&format!("({})", part.topic.summary())));
            page.hanging(&format!("{:>3}. ", part.topic.number), &heading);
            part.entries.iter().for_each(|entry| render_entry(entry, page));
        }
        for (heading, items) in self.facts() {
            let is_long = items.iter().any(|item| item.contains('“'));
            let lines = if is_long { items } else { vec![items.join("; ")] };
            page.blank();
            for (at, line) in lines.iter().enumerate() {
                page.hanging(&dim(&format!("{:<18}", if at == 0 { heading } else { "" })), &printable(line));
            }
        }
        if self.bibliography.is_empty() {
            return;
        }
        page.blank();
        page.line(&bold("Bibliography"));
        for paper in &self.bibliography {
            page.hanging("  - ", &printable(&format!("{} [{}]", Self::reference(paper), paper.id)));
        }
        page.blank();
        let zoom = if self.topics.len() > 1 { " Add --topic N to review one topic in turn." } else { "" };
        page.paragraph(&dim(&format!(
            "Citations are those within this corpus. The scorer is “{}”.{zoom}",
            self.scorer
        )));
    }
}

impl Render for Evaluation {
    fn render(&self, page: &mut Page) {
        page.paragraph(&format!(
            "The mean of ROUGE-1 and ROUGE-2 between the best n sentences of {} and the sentences that cite each. p is the \
             chance, by the bootstrap, that the first line's top sentence is no better.",
            count(self.papers, "paper")
        ));
        for (measure, is_f1) in [("F1", true), ("Recall", false)] {
            page.blank();
            page.line(&dim(&format!(
                "{:<28}{}",
                format!("{measure}, for n ="),
                String::from_iter((1..=10).map(|n| format!("{n:>7}")))
            )));
            for Measured { name, f1, recall, p_value, .. } in &self.scorers {
                let scores =
                    String::from_iter(if is_f1 { f1 } else { recall }.map(|score| format!("{score:>7.3}")));
                let p = p_value.filter(|_| is_f1).map(|p| format!("  p = {p:.3}")).unwrap_or_default();
                page.line(&format!("{:<28}{scores}{}", printable(name), dim(&p)));
            }
        }
    }
}
