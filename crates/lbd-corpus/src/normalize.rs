//! The one form in which a paper is stored.

use crate::paper::keep_distinct;
use crate::text::fold;
use crate::{Paper, Scheme, Section};

impl Paper {
    /// Brings ids, headings and lists into the one form in which they are stored.
    pub(crate) fn normalize(&mut self) {
        for scheme in Scheme::ALL {
            let written = std::mem::take(self.id_in_mut(scheme));
            self.offer_id(scheme, &written);
            // Not an id of that scheme, but somebody's name for the paper.
            if self.id_in(scheme).is_empty() && written.contains(|c: char| matches!(c, '1'..='9')) {
                self.aliases.push(written);
            }
        }
        if let Some(arxiv) = self.doi.to_lowercase().strip_prefix("10.48550/arxiv.") {
            self.offer_id(Scheme::Arxiv, arxiv);
        }
        if let Some((scheme, id)) = Scheme::recognize(&self.id) {
            self.offer_id(scheme, &id);
        }
        if self.headings.iter().any(|heading| heading.contains(['/', '*'])) {
            std::mem::take(&mut self.headings).iter().for_each(|heading| self.add_heading(heading));
        }
        for list in [
            &mut self.aliases,
            &mut self.headings,
            &mut self.major_headings,
            &mut self.chemicals,
            &mut self.keywords,
            &mut self.types,
            &mut self.references,
            &mut self.tags,
        ] {
            keep_distinct(list);
        }
        for text in [&mut self.title, &mut self.abstract_text] {
            text.truncate(text.trim_end().len());
        }
        self.retracted |= self.says_retracted();
        self.anchor_annotations();
        self.drop_stray_ranges();
    }

    /// A notice of retraction is not itself retracted, and has other words.
    fn says_retracted(&self) -> bool {
        let is_type = |name: &String| {
            ["retractedpublication", "retracted", "retractedarticle"].contains(&fold(name).as_str())
        };
        let label = self.title.split_once([':', ']']).map(|(label, _)| fold(label));
        self.types.iter().any(is_type)
            // Web of Science says so after the title.
 || self.title.contains("(Retracted article")
            || label
                .is_some_and(|label| ["retracted", "retractedarticle", "withdrawn"].contains(&label.as_str()))
    }

    /// Ranges come from files, and whoever reads a stored paper slices by them.
    fn drop_stray_ranges(&mut self) {
        self.abstract_parts.retain(|part| self.abstract_text.get(part.start..part.end).is_some());
        for Section { text, citations, .. } in &mut self.sections {
            citations.retain(|citation| text.get(citation.start..citation.end).is_some());
        }
    }
}
