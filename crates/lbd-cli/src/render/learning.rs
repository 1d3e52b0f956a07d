//! What `train` and `evaluate` say.

use std::path::PathBuf;

use lbd::ie::neural::{Evaluation, Scored};
use lbd::nn::Card;
use serde::Serialize;

use super::Render;
use crate::page::{Page, bold, count, dim, number, printable};

#[derive(Serialize)]
pub struct Trained {
    pub folder: PathBuf,
    #[serde(flatten)]
    pub card: Card,
}

impl Render for Trained {
    fn render(&self, page: &mut Page) {
        let (Card { papers: [train, dev], tuning_scores, .. }, folder) =
            (&self.card, self.folder.display().to_string());
        page.paragraph(&format!(
            "Trained on {}, and saved in {}. Below are its scores, out of 100, on the {} that it was tuned on. For a fair score, \
             give `lbd evaluate` other papers.",
            count(train, "paper"),
            printable(&folder),
            number(dev)
        ));
        page.blank();
        tuning_scores.iter().for_each(|(name, f1)| page.line(&format!("{name:<34}{:>6.1}", 100.0 * f1)));
    }
}

fn line(label: &str, Scored { precision, recall, f1, .. }: &Scored) -> String {
    format!("{:<36}{:>6.1}{:>7.1}{:>7.1}", printable(label), 100.0 * f1, 100.0 * precision, 100.0 * recall)
}

impl Render for Evaluation {
    fn render(&self, page: &mut Page) {
        let seeds = if self.models.len() > 1 { ", as the mean of the runs" } else { "" };
        page.paragraph(&format!(
            "Scores of {}{seeds}. Under each measure are its baselines, and p is the chance, by the bootstrap, that the model \
             is no better. For roles, all three scores are the accuracy.",
            printable(&self.models.join(", "))
        ));
        page.blank();
        page.line(&dim(&format!("{:<36}{:>6}{:>7}{:>7}{:>8}", "", "F1", "P", "R", "papers")));
        for measure in &self.measures {
            page.line(&bold(&format!(
                "{}{:>8}",
                line(&measure.scores.name, &measure.scores),
                number(measure.papers)
            )));
            for baseline in &measure.baselines {
                let p = baseline.p_value.map(|p| format!("  p = {p:.4}")).unwrap_or_default();
                page.line(&(line(&format!("  {}", baseline.name), baseline) + &dim(&p)));
            }
        }
    }
}

#[derive(Serialize)]
pub struct Walked {
    pub file: PathBuf,
    pub works: usize,
    pub citations: usize,
}

impl Render for Walked {
    fn render(&self, page: &mut Page) {
        let (works, citations) = (count(self.works, "work"), count(self.citations, "citation"));
        page.paragraph(&printable(&format!(
            "Learned vectors for {works} from {citations}, and saved them in {}.",
            self.file.display()
        )));
    }
}

#[derive(Serialize)]
pub struct Classified {
    pub accuracy: f64,
    pub commonest_class: f64,
    pub train: usize,
    pub test: usize,
}

impl Render for Classified {
    fn render(&self, page: &mut Page) {
        page.paragraph(&format!(
            "From the vectors and the classes of {}, logistic regression classes {} of {} others rightly. Always giving the \
             commonest class gets {:.1}%.",
            count(self.train, "work"),
            bold(&format!("{:.1}%", 100.0 * self.accuracy)),
            number(self.test),
            100.0 * self.commonest_class
        ));
    }
}
