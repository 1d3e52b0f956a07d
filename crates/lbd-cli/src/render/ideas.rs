//! What `ideas` and `evaluate ideas` say.

use lbd::generation::ideas::{Direction, Evaluation, Measure, Row};
use lbd::{Idea, IdeaSource, Ideas};

use super::{Render, Tabulate, citation, extent, marked, render_cautions};
use crate::page::{Page, bold, count, dim, number, printable};

const INDENT: &str = "     ";

fn lead(label: &str) -> String {
    format!("{INDENT}{}", dim(&format!("{label:<9}")))
}

fn quoted(title: &str, quote: &lbd::Quote, id: &str, year: Option<i32>) -> String {
    let title = if quote.sentence == title || title.is_empty() {
        String::new()
    } else {
        printable(&format!("{title}: "))
    };
    format!("{title}“{}” {}", marked(quote), dim(&format!("[{}]", citation(id, year))))
}

fn render_idea(number: usize, idea: &Idea, page: &mut Page) {
    let revised =
        if idea.revisions > 0 { format!(", {}", count(idea.revisions, "revision")) } else { String::new() };
    let figures = dim(&format!("({:.0}% from the context{revised})", 100.0 * idea.copied));
    page.blank();
    page.hanging(&format!("{number:>3}. "), &format!("{}  {figures}", bold(&idea.text)));
    for IdeaSource { quote, id, title, year, .. } in &idea.sources {
        page.hanging(&lead("From"), &quoted(title, quote, id, *year));
    }
    let nearest = match idea.nearest_other() {
        Some(work) => format!(
            "{} {}",
            quoted(&work.title, &work.quote, &work.id, work.year),
            dim(&format!("cosine {:.2}", work.similarity))
        ),
        None if idea.nearest.is_empty() => {
            "Nothing like it was found here. That is no evidence that it is new.".into()
        }
        None => "Only what it is from. That is no evidence that it is new.".into(),
    };
    page.hanging(&lead("Nearest"), &nearest);
}

impl Render for Ideas {
    fn render(&self, page: &mut Page) {
        let (seed, sought) =
            (&self.seed, self.kind.as_ref().map_or("What".into(), |kind| format!("What {kind}")));
        let (question, other) = match self.direction {
            Direction::Forward => (
                format!("{sought} could {seed} be used for?"),
                " --direction backward asks what could be used for it.",
            ),
            Direction::Backward => (
                format!("{sought} could be used for {seed}?"),
                " --direction forward asks what it could be used for.",
            ),
            Direction::Linked => (format!("{sought} might be linked to {seed}?"), ""),
        };
        page.paragraph(&bold(&question));
        page.paragraph(&format!(
            "Drawn from the nearest {}, and checked against all {}.",
            number(self.read),
            extent(&self.corpus)
        ));
        if let [_, others @ ..] = &self.seeds[..] {
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(" Others that it suggests: {}.", others.join("; "))
            };
            page.paragraph(&printable(&format!("The term was taken from the context.{others}")));
        }
        render_cautions(&self.cautions(), page);
        (1..).zip(&self.ideas).for_each(|(number, idea)| render_idea(number, idea, page));
        if !self.known.is_empty() {
            page.blank();
            page.line(&bold("Already in the papers"));
        }
        for idea in &self.known {
            let work =
                idea.nearest.first().map_or_default(|it| quoted(&it.title, &it.quote, &it.id, it.year));
            page.hanging("  - ", &format!("{}  {work}", bold(idea.concept.as_ref().unwrap_or(&idea.text))));
        }
        let concepts = Vec::from_iter(self.concepts.iter().map(|ranked| ranked.concept.as_str()));
        let cited =
            Vec::from_iter(self.inspirations.citations.iter().map(|it| format!("{} [{}]", it.title, it.id)));
        page.blank();
        page.field("Concepts", &concepts.join("; "));
        page.field("Cited", &cited.join("; "));
        let copies = if self.copies > 0 {
            format!(" Drafts that only said the context again: {}.", self.copies)
        } else {
            String::new()
        };
        page.paragraph(&dim(&format!(
            "The generator is “{}”. New means new in this corpus.{copies}{other}",
            self.generator
        )));
    }
}

impl Render for Evaluation {
    fn render(&self, page: &mut Page) {
        let among = self
            .concepts
            .map(|concepts| format!(", each ranked among {}", count(concepts, "concept")))
            .unwrap_or_default();
        let [encoder, t5] = self.judges.each_ref().map(|name| name.split('@').next().unwrap_or(name));
        page.paragraph(&printable(&format!(
            "Scores on {}{among}. BERTScore is by {encoder}, and BARTScore is the log-likelihood under {t5}. p is the chance, by the \
             bootstrap over papers, that the first system is no better; for shuffled contexts, that the true ones are no better.",
            count(self.instances, "instance")
        )));
        for Row { name, measures, .. } in &self.systems {
            page.blank();
            page.line(&bold(name));
            for Measure { name, value, instances, p_value, .. } in measures {
                let p = p_value.map(|p| format!("  p = {p:.4}")).unwrap_or_default();
                let fewer = if *instances < self.instances {
                    format!("  on {}", number(instances))
                } else {
                    String::new()
                };
                page.line(&format!("  {name:<26}{value:>8.3}{}", dim(&(p + &fewer))));
            }
        }
        page.blank();
        page.line(&bold("Some answers of the first"));
        for [prompt, truth, answer] in self.systems.iter().take(1).flat_map(|row| &row.samples) {
            page.hanging("  - ", &printable(prompt));
            page.hanging(&lead("Paper"), &printable(truth));
            page.hanging(&lead("Answer"), &printable(answer));
        }
    }
}
