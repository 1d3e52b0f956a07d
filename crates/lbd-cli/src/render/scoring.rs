//! The answers of `score` and `validate`.

use lbd::corpus::Column::{self, Real, Text, Whole};
use std::fmt::Debug;

use lbd::{Precision, ScoredPair, Scores, Validation};
use serde::Serialize;

use super::{Render, Tabulate, extent, render_cautions};
use crate::page::{Page, bold, count, dim, number, printable};

#[derive(Serialize)]
pub struct Ranking {
    #[serde(flatten)]
    pub scores: Scores,
    #[serde(skip)]
    pub top: usize,
}

fn cell(value: Option<impl Debug>) -> String {
    value.map(|value| format!("{value:?}")).unwrap_or_default()
}

impl Render for Ranking {
    fn render(&self, page: &mut Page) {
        let Scores { scorer, pairs, corpus, .. } = &self.scores;
        let mut ranked: Vec<(f32, &ScoredPair)> =
            pairs.iter().filter_map(|pair| Some((pair.score?, pair))).collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        page.paragraph(&format!(
            "Scored {} of {} with the scorer \"{scorer}\", on {}.",
            number(ranked.len()),
            count(pairs.len(), "pair"),
            extent(corpus)
        ));
        render_cautions(&self.cautions(), page);
        page.blank();
        for ((score, ScoredPair { a, c, direct, .. }), rank) in ranked.iter().take(self.top).zip(1..) {
            let known = if *direct > 0 {
                dim(&format!("  already together in {}", count(direct, "paper")))
            } else {
                String::new()
            };
            page.hanging(
                &format!("{rank:>4}. {score:>6.3}  "),
                &format!("{} – {}{known}", printable(a), printable(c)),
            );
        }
        if ranked.len() > self.top {
            page.paragraph(&format!(
                "And {} more: see --top, --csv and --json.",
                number(ranked.len() - self.top)
            ));
        }
    }
}

impl Tabulate for Ranking {
    const COLUMNS: &[Column] = &[Text("a"), Text("c"), Real("score"), Whole("direct")];

    fn rows(&self) -> Vec<Vec<String>> {
        self.scores
            .pairs
            .iter()
            .map(|pair| vec![pair.a.clone(), pair.c.clone(), cell(pair.score), pair.direct.to_string()])
            .collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.scores.corpus.cautions(&self.scores.notes)
    }
}

impl Render for Validation {
    fn render(&self, page: &mut Page) {
        page.paragraph(&format!(
            "The scorers saw {} from before {}. Below is their ROC AUC, with its 95% interval, for {} first linked from then on \
             ({}) against pairs that never were. Chance is 0.5. Only the matched column shows that a scorer knows more than \
             how common the concepts are.",
            count(self.past_papers, "paper"),
            self.cut,
            count(self.links, "pair"),
            count(self.future_papers, "paper")
        ));
        render_cautions(&self.cautions(), page);
        page.blank();
        page.line(&bold(&format!(
            "{:20} {:>6}  {:22} {}",
            "scorer", "links", "against random", "against matched"
        )));
        let figure = |auc: Option<f64>, interval: Option<[f64; 2]>| {
            auc.zip(interval)
                .map_or("-".into(), |(auc, [low, high])| format!("{auc:.3} ({low:.3}–{high:.3})"))
        };
        for judged in &self.scorers {
            let (random, matched) =
                (figure(judged.auc, judged.interval), figure(judged.auc_matched, judged.interval_matched));
            page.line(&format!(
                "{:20} {:>6}  {random:22} {matched}",
                judged.name.name(),
                number(judged.links)
            ));
        }
        if let Some(Precision { starts, precision, matched, random, commonest, .. }) = &self.discover {
            let [precision, matched, random, commonest] =
                [precision, matched, random, commonest].map(|share| format!("{:.1}%", 100.0 * share));
            page.blank();
            page.paragraph(&format!(
                "For {}, {} of discover's first 20 candidates were linked later. So were {matched} of equally common concepts, \
                 {random} of all, and {commonest} of the 20 commonest.",
                count(starts, "start concept"),
                bold(&precision)
            ));
        }
    }
}
