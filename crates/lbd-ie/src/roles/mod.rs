//! What each sentence of an abstract is for.

mod bayes;

use std::ops::Range;

use lbd_corpus::Paper;
use lbd_corpus::text::{fold, sentences};
use serde::{Deserialize, Serialize};

pub use self::bayes::NaiveBayes;
use crate::tokens::label_length;

/// The part that a sentence plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// What was known.
    Background,
    /// What was sought.
    Objective,
    /// What was done.
    Method,
    /// What was found or concluded.
    Result,
    /// Funding, registration and the like.
    Other,
}

/// The first role with one of these in a label wins, so "METHODS AND RESULTS" is a result.
const LABELS: [(Role, &str); 5] = [
    (Role::Result, "result finding conclusion interpretation discussion implication significance"),
    (Role::Objective, "objective aim purpose goal hypothes"),
    (Role::Background, "background introduction context importance rationale"),
    (Role::Method, "method design setting participant patient subject intervention measure material"),
    (Role::Other, "other funding registration copyright"),
];

impl Role {
    /// All of them, in the order of a classifier's chances.
    pub const ALL: [Self; 5] = [Self::Background, Self::Objective, Self::Method, Self::Result, Self::Other];

    /// What a structured abstract means by a label such as "MAIN RESULTS".
    pub fn of_label(label: &str) -> Option<Self> {
        let label = fold(label);
        LABELS
            .into_iter()
            .find(|(_, words)| words.split(' ').any(|word| label.contains(word)))
            .map(|(role, _)| role)
    }

    /// The word by which people name it.
    pub fn name(self) -> &'static str {
        ["background", "objective", "method", "result", "other"][self as usize]
    }

    /// Whether it sets the scene: background, an objective or a method.
    pub fn is_context(self) -> bool {
        matches!(self, Self::Background | Self::Objective | Self::Method)
    }

    /// The role with the greatest of `chances`.
    pub fn likeliest(chances: &[f32; 5]) -> Self {
        Self::ALL.into_iter().fold(Self::Background, |best, role| {
            if chances[role as usize] > chances[best as usize] { role } else { best }
        })
    }
}

/// Gives sentences their roles.
pub trait RoleClassifier: Send + Sync {
    /// For each sentence of one abstract, the chance of each of [`Role::ALL`].
    fn classify(&self, sentences: &[&str]) -> Vec<[f32; 5]>;

    /// The bytes and the role of each sentence of a paper's abstract. The paper's own labels win.
    fn roles(&self, paper: &Paper) -> Vec<(Range<usize>, Role)> {
        let labelled = labelled_sentences(paper);
        let chances = self
            .classify(&Vec::from_iter(labelled.iter().map(|(span, _)| &paper.abstract_text[span.clone()])));
        labelled
            .into_iter()
            .zip(chances)
            .map(|((span, own), chances)| (span, own.unwrap_or(Role::likeliest(&chances))))
            .collect()
    }
}

/// The bytes of each sentence of an abstract, less any label before it, with the role that the abstract's own labels give it.
pub fn labelled_sentences(paper: &Paper) -> Vec<(Range<usize>, Option<Role>)> {
    let (text, mut current) = (&paper.abstract_text, None);
    let label = |span: Range<usize>| {
        let part = paper.abstract_parts.iter().find(|part| part.start < span.end && span.end <= part.end);
        let start =
            part.map_or(span.start + label_length(&text[span.clone()]), |part| part.start.max(span.start));
        if let Some(label) = part
            .map(|part| part.category.as_str())
            .or(text.get(span.start..start).filter(|label| !label.is_empty()))
        {
            current = Role::of_label(label);
        }
        let sentence = text.get(start..span.end)?.trim_start();
        (!sentence.is_empty()).then(|| (span.end - sentence.len()..span.end, current))
    };
    sentences(text).filter_map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn roles(paper: &Paper) -> Vec<(&str, Role)> {
        NaiveBayes::shipped()
            .roles(paper)
            .into_iter()
            .map(|(span, role)| (&paper.abstract_text[span], role))
            .collect()
    }

    #[test]
    fn an_abstracts_own_labels_win_and_are_left_out_of_its_sentences() {
        let mut parted = Paper::default();
        parted.add_abstract_part("Findings", "RESULTS", "Little is known. It fell.");
        parted.add_abstract_part("Set-up", "METHODS", "We conclude.");
        let plain = Paper {
            abstract_text: "RESULTS: Little is known. It fell. METHODS: We conclude.".into(),
            ..Paper::default()
        };
        let expected =
            [("Little is known.", Role::Result), ("It fell.", Role::Result), ("We conclude.", Role::Method)];
        assert_eq!([roles(&parted), roles(&plain)], [expected; 2]);
    }

    #[test]
    fn the_shipped_table_tells_context_from_results() {
        let text = "Little is known about gout. We measured urate in 40 men. Urate was significantly higher. These results suggest a cause.";
        let paper = Paper { abstract_text: text.into(), ..Paper::default() };
        assert_eq!(
            Vec::from_iter(roles(&paper).iter().map(|(_, role)| role.is_context())),
            [true, true, false, false]
        );
    }
}
