//! The answers of `extract`.

use lbd::corpus::Column::{self, Real, Text};
use std::collections::{BTreeMap, HashSet};

use lbd::ie::extraction::{GENERIC, LIKELY};
use lbd::{Counted, Extracted, ExtractionSummary, FoundEntity, FoundRelation, FoundResult, Note, WholeText};

use super::{Render, Tabulate, citation, marked, render_cautions};
use crate::page::{Page, bold, count, dim, number, printable, warning};

const OTHERS_SHOWN: usize = 15;
const RELATIONS_SHOWN: usize = 12;
const RESULTS_SHOWN: usize = 8;
/// A result that is less sure has an entity that is not a key one, or is itself unlikely.
const DOUBTFUL: f32 = 0.1;
const COMMONEST: usize = 8;

/// "BERT –used for→ parsing".
pub(super) fn arrow(head: &str, kind: &str, directed: bool, tail: &str) -> String {
    let link = format!("–{}{}", kind.replace('-', " "), if directed { "→" } else { "–" });
    format!("{} {} {}", bold(head), dim(&link), bold(tail))
}

fn heading(text: &str, page: &mut Page) {
    page.blank();
    page.line(&bold(text));
}

fn render_more(total: usize, shown: usize, page: &mut Page) {
    if total > shown {
        page.line(&dim(&format!("  And {} more: see --json.", total - shown)));
    }
}

fn label(kind: &str) -> String {
    dim(&format!("  {:<11} ", kind.replace('-', " ")))
}

/// A whole paper shows the most salient entity of each type, even if that is not a key one.
fn render_entities(entities: &[FoundEntity], is_whole: bool, citances: usize, page: &mut Page) {
    let (mut by_kind, named) =
        (BTreeMap::<&str, Vec<String>>::new(), entities.iter().filter(|entity| entity.kind != GENERIC));
    // Two names of one concept are shown once.
    let (mut seen, mut kinds) = (HashSet::new(), HashSet::new());
    let (key, others): (Vec<_>, Vec<_>) = named
        .filter(|entity| seen.insert(entity.concept.as_ref().unwrap_or(&entity.name)))
        .partition(|entity| (is_whole && kinds.insert(&entity.kind)) || entity.key);
    for entity in &key {
        let cited = (entity.citances > 0)
            .then(|| format!("in {} of {}", entity.citances, count(citances, "citing sentence")));
        // An abbreviation that the paper does not define.
        let meaning = entity.concept.clone().filter(|concept| {
            entity.name.len() <= 5
                && concept.len() > 2 * entity.name.len()
                && !concept.starts_with(&entity.name)
        });
        let facts = Vec::from_iter(
            meaning
                .into_iter()
                .chain(entity.id.clone())
                .chain(cited)
                .chain((!entity.key).then(|| "unsure".into())),
        );
        let facts = if facts.is_empty() { String::new() } else { dim(&format!(" [{}]", facts.join(", "))) };
        by_kind.entry(&entity.kind).or_default().push(printable(&entity.name) + &facts);
    }
    let title = match (key.is_empty(), others.is_empty()) {
        (true, true) => "No entities were found.",
        (true, false) => "No entity stands out.",
        (false, _) => "Key entities",
    };
    heading(title, page);
    by_kind.iter().for_each(|(kind, names)| page.hanging(&label(kind), &names.join("; ")));
    if !others.is_empty() {
        let names =
            others.iter().take(OTHERS_SHOWN).map(|entity| format!("{} ({})", entity.name, entity.kind));
        let more = (others.len() > OTHERS_SHOWN).then(|| format!("and {} more", others.len() - OTHERS_SHOWN));
        page.hanging(
            &label(if key.is_empty() { "named" } else { "also named" }),
            &dim(&Vec::from_iter(names.chain(more)).join("; ")),
        );
    }
}

fn render_results(results: &[FoundResult], page: &mut Page) {
    if results.is_empty() {
        return heading("No results were found: that takes a task, a dataset, a method and a metric.", page);
    }
    heading(if results[0].confidence < DOUBTFUL { "Results (a doubtful guess)" } else { "Results" }, page);
    let shown = &results[..results.len().min(RESULTS_SHOWN)];
    let rows = Vec::from_iter(
        shown
            .iter()
            .map(|row| [&row.task, &row.dataset, &row.method, &row.metric].map(|cell| printable(cell))),
    );
    let header = ["task", "dataset", "method", "metric"].map(String::from);
    let widths = [0, 1, 2, 3]
        .map(|at| rows.iter().chain([&header]).map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; 4]| {
        String::from_iter(row.iter().zip(widths).map(|(cell, width)| format!("  {cell:<width$}")))
    };
    page.line(&dim(&format!("      {}", line(&header).trim_end())));
    shown
        .iter()
        .zip(&rows)
        .for_each(|(result, row)| page.line(&format!("  {:.2}{}", result.confidence, line(row).trim_end())));
    render_more(results.len(), RESULTS_SHOWN, page);
    page.hanging(&dim("  The first rests on: "), &marked(&results[0].evidence));
}

impl Render for Extracted {
    fn render(&self, page: &mut Page) {
        page.paragraph(
            format!("{} {}", bold(&self.title), dim(&format!("[{}]", citation(&self.id, self.year))))
                .trim_start(),
        );
        let whole = self.full_text.as_ref().map(|WholeText { model, .. }| format!("; whole paper: {model}"));
        page.line(&dim(&format!("Tagger: {}{}.", self.tagger, whole.unwrap_or_default())));
        render_cautions(&Vec::from_iter(self.notes.iter().map(Note::to_string)), page);
        render_entities(
            self.full_text.as_ref().map_or(&self.entities, |whole| &whole.entities),
            self.full_text.is_some(),
            self.citances,
            page,
        );
        self.full_text.iter().for_each(|whole| render_results(&whole.results, page));
        let is_shown = |relation: &&FoundRelation| {
            relation.confidence >= LIKELY
                && relation.entities.iter().all(|&at| self.entities[at].kind != GENERIC)
        };
        let relations = Vec::from_iter(self.relations.iter().filter(is_shown));
        if !relations.is_empty() {
            heading("Relations", page);
        }
        for FoundRelation { head, tail, kind, directed, confidence, negated, evidence, .. } in
            relations.iter().take(RELATIONS_SHOWN)
        {
            let numbers = evidence.iter().map(|quote| {
                let own = self
                    .sentences
                    .iter()
                    .position(|it| it.span.field == quote.field && quote.start < it.span.end);
                own.map_or(if quote.sentence == self.title.trim() { "title" } else { "text" }.into(), |at| {
                    (at + 1).to_string()
                })
            });
            let (place, negated) = (
                Vec::from_iter(numbers).join(" and "),
                if *negated { warning(" (negated)") } else { String::new() },
            );
            page.hanging(
                &format!("  {confidence:.2}  "),
                &format!("{} {}{negated}", arrow(head, kind, *directed, tail), dim(&format!("[{place}]"))),
            );
        }
        if !relations.is_empty() {
            render_more(self.relations.len(), relations.len().min(RELATIONS_SHOWN), page);
        }
        if !self.sentences.is_empty() {
            heading("Sentences", page);
        }
        for (sentence, number) in self.sentences.iter().zip(1..) {
            page.hanging(
                &dim(&format!("{number:>3} {:<10} ", sentence.role.name())),
                &printable(&sentence.text),
            );
        }
        page.blank();
    }
}

/// The results of a whole paper.
pub struct ResultsOf(pub Extracted);

impl Tabulate for ResultsOf {
    const COLUMNS: &[Column] = &[
        Text("id"),
        Text("task"),
        Text("dataset"),
        Text("method"),
        Text("metric"),
        Real("confidence"),
        Text("sentence"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |FoundResult { task, dataset, method, metric, confidence, evidence, .. }: &FoundResult| {
            [&self.0.id, task, dataset, method, metric, &confidence.to_string(), &evidence.sentence]
                .map(String::clone)
                .to_vec()
        };
        self.0.full_text.iter().flat_map(|whole| &whole.results).map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.0.cautions()
    }
}

impl Render for ExtractionSummary {
    fn render(&self, page: &mut Page) {
        let readers = self.readers.iter().map(|(name, papers)| format!("{name}, {}", count(papers, "paper")));
        page.paragraph(&printable(&format!(
            "Read by: {}. Each count below is of titles and abstracts.",
            Vec::from_iter(readers).join("; ")
        )));
        for (title, kinds) in [
            ("Commonest entities", self.entities(COMMONEST)),
            ("Commonest relations", self.relations(COMMONEST / 2)),
        ] {
            if !kinds.is_empty() {
                heading(title, page);
            }
            let width = kinds.iter().map(|(kind, _)| kind.chars().count()).max().unwrap_or(0);
            for (kind, all) in kinds {
                let counted = all.iter().map(|Counted { names, papers, .. }| {
                    format!("{} ({})", names.join(" – "), number(papers))
                });
                page.hanging(
                    &dim(&format!("  {:<width$}  ", kind.replace('-', " "))),
                    &printable(&Vec::from_iter(counted).join("; ")),
                );
            }
        }
        page.blank();
        page.paragraph(&dim("`lbd extract ID` shows one paper. `connect` now shows these relations, and `discover --type` knows these types."));
    }
}
