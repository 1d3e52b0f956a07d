//! A review as Markdown.

use std::collections::BTreeMap;

use lbd_corpus::formats::CitationKeys;

use super::{Entry, Review};

/// Text in which nothing is markup, for CommonMark, GitHub and Pandoc.
fn text(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if c.is_control() => " ".into(),
        _ if r"\`*_[]{}<>#|~^$@&!".contains(c) => format!("\\{c}"),
        _ => String::from(c),
    };
    text.chars().map(escaped).collect()
}

impl Review {
    /// The key of each paper in the bibliography, by its id: as its BibTeX has it.
    pub(super) fn keys(&self) -> BTreeMap<&str, String> {
        let mut keys = CitationKeys::default();
        self.bibliography.iter().map(|paper| (paper.id.as_str(), keys.key(paper))).collect()
    }

    /// It as Markdown. Citations are written `[@key]`, which Pandoc resolves in the BibTeX of the bibliography.
    pub fn to_markdown(&self) -> String {
        let keys = self.keys();
        let cite = |label: &str, id: &str| {
            let key = keys.get(id).map_or(id, String::as_str);
            let is_plain = key.starts_with(char::is_alphanumeric)
                && key.ends_with(char::is_alphanumeric)
                && !key.contains("__");
            if is_plain {
                format!("{} [@{key}]", text(label))
            } else {
                format!("{} [@{{{key}}}]", text(label))
            }
        };
        let link = |link: Option<String>| link.map(|link| format!(" <{link}>")).unwrap_or_default();
        let entry = |entry: &Entry| {
            let Entry { paper, citance, .. } = entry;
            let mut lines = vec![
                format!("> “{}”", text(&entry.quotation())),
                format!(
                    "> — {} ({}){}",
                    cite(&paper.label, &paper.id),
                    entry.figures(),
                    link(paper.link.clone())
                ),
            ];
            lines.extend(entry.glossary().map(|glossary| format!("> ({})", text(&glossary))));
            lines.extend(
                citance
                    .iter()
                    .map(|it| format!("> Cited by {}: “{}”", cite(&it.label, &it.id), text(&it.sentence))),
            );
            lines.join("\n>\n")
        };
        let mut blocks = vec![format!("# A review of {}", text(&self.title)), self.summary()];
        blocks.extend(self.corpus.cautions(&self.notes).iter().map(|note| format!("Note: {}", text(note))));
        for part in &self.topics {
            blocks.extend([
                format!("## {}. {}", part.topic.number, text(&part.topic.name())),
                part.topic.summary() + ".",
            ]);
            blocks.extend(part.entries.iter().map(entry));
        }
        let facts = self
            .facts()
            .into_iter()
            .map(|(heading, items)| format!("- **{heading}:** {}", text(&items.join("; "))));
        let facts = Vec::from_iter(facts).join("\n");
        blocks.extend((!facts.is_empty()).then(|| format!("## The area in figures\n\n{facts}")));
        let references = self.bibliography.iter().map(|paper| {
            format!("- `{}` {}{}", keys[paper.id.as_str()], text(&Self::reference(paper)), link(paper.link()))
        });
        blocks.extend(["## Bibliography".into(), Vec::from_iter(references).join("\n")]);
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}
