//! The answer of `story`.

use lbd::{Stories, Story, StoryEnd, StoryPaper};

use super::hypothesis::cited;
use super::links::render_subject;
use super::{Render, Tabulate, citation, extent, marked, render_cautions};
use crate::page::{Page, bold, count, dim, number, printable};

fn chance(value: f64) -> String {
    if value < 0.001 { format!("{value:.0e}") } else { format!("{value:.3}") }
}

fn render_story(story: &Story, rank: usize, clusters: usize, page: &mut Page) {
    let mut labels = Vec::from_iter(story.papers.iter().map(|paper| paper.label.as_str()));
    labels.dedup();
    page.blank();
    page.hanging(&format!("{rank:>3}. "), &bold(&labels.join(" → ")));
    let facts = format!(
        "cost {:.2}, p {}, q {}, dispersion {:.2}, through {} of {}",
        story.cost,
        chance(story.p_value),
        chance(story.q_value),
        story.dispersion,
        story.clusters,
        count(clusters, "cluster")
    );
    page.hanging("     ", &dim(&facts));
    page.blank();
    for (at, StoryPaper { id, year, label, quote, terms, clique, .. }) in story.papers.iter().enumerate() {
        page.hanging(
            "     ",
            &format!("{} {}", marked(quote), dim(&format!("[{}; {label}]", citation(id, *year)))),
        );
        let Some(distance) = story.distances.get(at) else { continue };
        let support = Vec::from_iter(clique.iter().map(|paper| paper.id.as_str())).join(", ");
        let support = if support.is_empty() { support } else { format!("; in a clique with {support}") };
        page.hanging(&dim(&format!("       ↓ {distance:.2}  ")), &dim(&(terms.join(", ") + &support)));
    }
}

impl Render for Stories {
    fn render(&self, page: &mut Page) {
        for (side, ends) in [("From", &self.from), ("To  ", &self.to)] {
            for end in ends {
                match end {
                    StoryEnd::Paper(paper) => page.hanging(&format!("{side}  "), &cited(paper)),
                    StoryEnd::Concept(subject) => render_subject(side, subject, page),
                }
            }
        }
        if !self.stories.is_empty() {
            page.blank();
            page.paragraph("Each paper is close to the next in its words. That is a lead to read up on, and not a proof.");
        }
        self.stories.iter().zip(1..).for_each(|(story, rank)| render_story(story, rank, self.clusters, page));
        let stages =
            self.stages.iter().map(|stage| format!("{} {}", printable(&stage.name), number(stage.stories)));
        page.blank();
        page.paragraph(&format!(
            "Of the {}, {} have an abstract and are not reviews. Tried {} of a first and a last paper, with θ {} and cliques of {}.",
            extent(&self.corpus),
            number(self.usable_papers),
            count(self.pairs, "pair"),
            self.theta,
            self.clique
        ));
        if self.searched_papers < self.usable_papers {
            page.paragraph(&format!(
                "The search kept to the {} that are nearest to those.",
                number(self.searched_papers)
            ));
        }
        page.paragraph(&format!("Stories left after each stage: {}.", Vec::from_iter(stages).join(", ")));
        render_cautions(&self.cautions(), page);
    }
}
