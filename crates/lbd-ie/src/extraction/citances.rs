//! The sentences that cite a paper (Nakov et al. 2004), and what they show about its entities.

use std::ops::Range;

use foldhash::HashSet;
use lbd_corpus::text::{lemma, sentences, terms};
use lbd_corpus::{Field, Paper};

use super::{Extraction, GENERIC, Span};

/// An entity that all of very many citances name has its odds multiplied by one more than this.
const BOOST: f32 = 30.0;
/// Few citances count as if there were this many more, which name nothing.
const DOUBT: f32 = 5.0;

/// Where one paper cites another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citance {
    /// The id of the citing paper.
    pub citing: String,
    /// The citing sentence, with those before and after it in its section.
    pub text: String,
    /// The bytes of the citing sentence in `text`.
    pub sentence: Range<usize>,
}

impl Citance {
    /// The most that are used for one paper, as in CitationIE.
    pub const MOST: usize = 25;

    /// One sentence with no neighbours.
    pub fn new(citing: impl Into<String>, sentence: impl Into<String>) -> Self {
        let text = sentence.into();
        Self { citing: citing.into(), sentence: 0..text.len(), text }
    }

    /// The one around a citation's `marker` in the text of `citing`.
    pub fn at(citing: &Paper, marker: Span) -> Option<Self> {
        let text = citing.text(marker.field);
        let spans = Vec::from_iter(sentences(text));
        // A raised number follows the full stop of the sentence that it belongs to.
        let opens = |span: &Range<usize>| {
            span.start == marker.start && !marker.text(citing).contains(char::is_alphabetic)
        };
        let at = spans.iter().rposition(|span| span.start <= marker.start)?;
        let at = at.saturating_sub(usize::from(opens(&spans[at]) && text[..marker.start].ends_with('.')));
        let (start, end) = (spans[at.saturating_sub(1)].start, spans[(at + 1).min(spans.len() - 1)].end);
        Some(Self {
            citing: citing.id.clone(),
            text: text[start..end].to_owned(),
            sentence: spans[at].start - start..spans[at].end - start,
        })
    }

    /// The first marker of each reference in the running text of `citing`, with the reference's name.
    pub fn markers(citing: &Paper) -> Vec<(&str, Span)> {
        let mut seen = HashSet::default();
        let sections = citing.sections.iter().enumerate().filter(|(_, section)| !section.caption);
        let markers = sections.flat_map(|(number, section)| {
            let place = move |bytes| Span::new(Field::Section(number), bytes);
            section.citations.iter().map(move |cite| (cite.reference.as_str(), place(cite.start..cite.end)))
        });
        markers.filter(|(reference, _)| seen.insert(*reference)).collect()
    }

    /// The citing sentence alone.
    pub fn citing_sentence(&self) -> &str {
        self.text.get(self.sentence.clone()).unwrap_or_default()
    }
}

/// Its lemmas, each between spaces, so that a name is found only as whole words.
fn spaced(text: &str) -> String {
    terms(text).fold(" ".into(), |all: String, term| all + &lemma(term.text) + " ")
}

impl Extraction {
    /// Raises the salience of the entities that `citances` name. It needs no training: the odds of one that n of N name
    /// are multiplied by 1 + 30 n / (N + 5).
    pub fn weigh_citances(&mut self, paper: &Paper, citances: &[Citance]) {
        let sentences = Vec::from_iter(citances.iter().map(|citance| spaced(citance.citing_sentence())));
        for entity in
            self.entities.iter_mut().filter(|entity| !sentences.is_empty() && entity.kind != GENERIC)
        {
            let naming = entity.mentions.iter().map(|&at| &self.mentions[at]).filter(|it| it.kind != GENERIC);
            let written = naming.map(|mention| mention.span.text(paper)).chain([entity.name.as_str()]);
            let names = HashSet::from_iter(written.filter(|name| !crate::is_everyday_word(name)).map(spaced));
            let is_named =
                |sentence: &&String| names.iter().any(|name| name.len() > 3 && sentence.contains(name));
            entity.citances = sentences.iter().filter(is_named).count();
            let raised =
                entity.salience * (1.0 + BOOST * entity.citances as f32 / (sentences.len() as f32 + DOUBT));
            entity.salience = raised / (raised + 1.0 - entity.salience);
        }
    }
}
