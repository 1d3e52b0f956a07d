//! The path, the topics and the metrics of `connect`.

use lbd::topic::Metric;
use lbd::{Cited, Hypothesis, Step};

use super::{Render, citation};
use crate::page::{Page, bold, count, dim, printable};

const PAPERS_SHOWN: usize = 2;

pub(super) fn cited(Cited { id, title, year, .. }: &Cited) -> String {
    format!("{} {}", printable(title), dim(&format!("[{}]", citation(id, *year))))
}

impl Render for Hypothesis {
    fn render(&self, page: &mut Page) {
        if !self.path.is_empty() {
            page.blank();
            page.paragraph("The shortest path from A to C, through papers and concepts that hold or resemble each other:");
        }
        for (step, index) in self.path.iter().zip(0..) {
            let text = match step {
                Step::Term { name } => bold(name),
                Step::Vocabulary { name } => format!("{} {}", bold(name), dim("(in the vocabulary)")),
                Step::Paper(paper) => cited(paper),
            };
            page.hanging(if index == 0 { "     " } else { "   → " }, &text);
        }
        if !self.topics.is_empty() {
            page.blank();
            page.paragraph(&format!(
                "The topics that lie between A and C, in the {} around that path:",
                count(self.cloud, "paper")
            ));
        }
        for (topic, rank) in self.topics.iter().zip(1..) {
            let facts = dim(&format!("{:.2} like A, {:.2} like C", topic.near_a, topic.near_c));
            page.blank();
            page.hanging(&format!("{rank:>3}. "), &format!("{}  {facts}", bold(&topic.concepts.join("; "))));
            topic.papers.iter().take(PAPERS_SHOWN).for_each(|paper| page.hanging("     · ", &cited(paper)));
        }
        let values = Metric::ALL
            .map(|metric| (metric.name(), self.metrics.each.get(metric)))
            .into_iter()
            .chain([("poly_multi", self.metrics.poly_multi)]);
        let values: Vec<String> =
            values.filter_map(|(name, value)| Some(format!("{name} {:.2}", value?))).collect();
        if !values.is_empty() {
            page.blank();
            page.hanging("Metrics: ", &values.join(", "));
        }
    }
}
