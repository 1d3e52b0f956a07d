//! Entities and relations that came with a paper.

use serde::{Deserialize, Serialize};

use crate::{Field, Paper};

/// How far from its stated place an annotation is sought.
const SEARCH_BYTES: usize = 2000;

/// An entity in a paper's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotation {
    /// The text that holds it.
    pub field: Field,
    /// Its first byte in that text.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// Its words.
    pub text: String,
    /// Its type, as its source named it.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its id in some vocabulary, or "".
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
}

/// A relation between two entities of a paper.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relation {
    /// Its type, as its source named it.
    #[serde(rename = "type")]
    pub kind: String,
    /// The [`Annotation::id`] of one.
    pub head: String,
    /// That of the other.
    pub tail: String,
}

impl Paper {
    /// Moves each annotation to the nearest place that has its words, and drops it if there is none. Its
    /// offsets may have been counted in characters, or in another record's copy of the text.
    pub(crate) fn anchor_annotations(&mut self) {
        let mut annotations = std::mem::take(&mut self.annotations);
        annotations.retain_mut(|Annotation { field, start, end, text: words, .. }| {
            let text = self.text(*field);
            if text.get(*start..*end) == Some(words) {
                return true;
            }
            let from = text.floor_char_boundary(start.saturating_sub(SEARCH_BYTES));
            let to = text.ceil_char_boundary(start.saturating_add(SEARCH_BYTES));
            let places = text[from..to].match_indices(words.as_str()).map(|(at, _)| from + at);
            places
                .min_by_key(|at| at.abs_diff(*start))
                .map(|at| (*start, *end) = (at, at + words.len()))
                .is_some()
        });
        self.annotations = annotations;
    }
}
