//! The records of SciERC, SciREX, CSAbstruct and ScisummNet.

use std::collections::BTreeMap;

use foldhash::HashMap;
use lbd_corpus::text::fold;
use lbd_corpus::{Field, Paper, Section};
use serde::Deserialize;

use super::prose::append;
use super::{Arguments, Labelled, Link};
use crate::Role;
use crate::extraction::{Citance, Span, plain_kind};

/// Why a record makes no sense.
type Flaw = String;

/// The bytes of the tokens `start..end`, if they lie in one field.
fn span_of(tokens: &[Option<Span>], start: usize, end: usize) -> Result<Option<Span>, Flaw> {
    let own = tokens.get(start..end).filter(|own| !own.is_empty());
    let own = own
        .ok_or_else(|| format!("it has no span that starts at token {start} and ends where this one does"))?;
    let ends = own[0].zip(own[own.len() - 1]).filter(|(first, last)| first.field == last.field);
    Ok(ends.map(|(first, last)| Span { end: last.end, ..first }))
}

type Pair = (usize, usize, usize, usize, String);

/// Tokens count from the start of the document, and ends are inclusive.
#[derive(Deserialize)]
pub(super) struct Scierc {
    #[serde(default)]
    doc_key: String,
    sentences: Vec<Vec<String>>,
    ner: Vec<Vec<(usize, usize, String)>>,
    relations: Option<Vec<Vec<Pair>>>,
    clusters: Option<Vec<Vec<[usize; 2]>>>,
}

impl Scierc {
    pub fn labelled(self) -> Result<Labelled, Flaw> {
        let mut paper = Paper { id: self.doc_key, ..Paper::default() };
        let tokens = self.sentences.iter().flatten();
        let tokens =
            Vec::from_iter(tokens.map(|it| Some(append(&mut paper.abstract_text, Field::Abstract, it))));
        let (mut mentions, mut numbers) = (Vec::new(), HashMap::default());
        for (start, last, kind) in self.ner.into_iter().flatten() {
            numbers.insert([start, last], mentions.len());
            mentions.extend(
                span_of(&tokens, start, last.saturating_add(1))?.map(|span| (span, plain_kind(&kind))),
            );
        }
        let number = |span: &[usize; 2]| numbers.get(span).copied();
        let link = |(a, b, c, d, kind): Pair| {
            let ends = number(&[a, b])
                .zip(number(&[c, d]))
                .ok_or("an end of a relation is not among its entities")?;
            Ok(Link { ends: ends.into(), kind: plain_kind(&kind) })
        };
        let links =
            self.relations.map(|all| all.into_iter().flatten().map(link).collect::<Result<_, Flaw>>());
        let members = |cluster: &Vec<[usize; 2]>| cluster.iter().filter_map(number).collect();
        Ok(Labelled {
            paper,
            mentions: Some(mentions),
            entities: self.clusters.map(|clusters| clusters.iter().map(members).collect()),
            links: links.transpose()?.map(|links| (Arguments::Mentions, links)),
            ..Labelled::default()
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Row {
    task: String,
    material: String,
    method: String,
    metric: String,
}

/// Ends are exclusive.
#[derive(Deserialize)]
pub(super) struct Scirex {
    #[serde(default)]
    doc_id: String,
    words: Vec<String>,
    sentences: Vec<[usize; 2]>,
    sections: Vec<[usize; 2]>,
    ner: Vec<(usize, usize, String)>,
    coref: BTreeMap<String, Vec<[usize; 2]>>,
    n_ary_relations: Vec<Row>,
    #[serde(default)]
    citances: Vec<String>,
}

impl Scirex {
    /// The first sentence of a section is its heading, after a marker such as "subsection :".
    fn paper(&self) -> Result<(Paper, Vec<Option<Span>>), Flaw> {
        let (mut paper, mut tokens) =
            (Paper { id: self.doc_id.clone(), ..Paper::default() }, vec![None; self.words.len()]);
        let ends = HashMap::from_iter(self.sentences.iter().map(|&[start, end]| (start, end)));
        if !self.sections.as_flattened().is_sorted() {
            return Err("its sections are out of order".into());
        }
        for (number, &[start, end]) in self.sections.iter().enumerate() {
            let words = self.words.get(start..end).ok_or("a section lies outside its words")?;
            let is_marked = matches!(words, [marker, colon, ..] if colon == ":" && marker.bytes().all(|b| b.is_ascii_lowercase()));
            let first = start + 2 * usize::from(is_marked);
            let body = ends
                .get(&start)
                .filter(|_| is_marked || number == 0)
                .map_or(first, |&at| at.clamp(first, end));
            let heading = self.words[first..body].join(" ");
            let is_abstract = number == 0 || heading.eq_ignore_ascii_case("abstract");
            let mut write = |text: &mut String, field, words: std::ops::Range<usize>| {
                if !text.is_empty() && !words.is_empty() {
                    text.push_str("\n\n");
                }
                words.for_each(|at| tokens[at] = Some(append(text, field, &self.words[at])));
            };
            if number == 0 {
                write(&mut paper.title, Field::Title, first..body);
            }
            if is_abstract {
                write(&mut paper.abstract_text, Field::Abstract, body..end);
            } else {
                // Headings hold mentions, so each is also the first paragraph of its section.
                let (mut text, field) = (String::new(), Field::Section(paper.sections.len()));
                [first..body, body..end].into_iter().for_each(|words| write(&mut text, field, words));
                paper.sections.push(Section { heading, text, ..Section::default() });
            }
        }
        Ok((paper, tokens))
    }

    pub fn labelled(self) -> Result<Labelled, Flaw> {
        let ((paper, tokens), mut mentions, mut numbers) = (self.paper()?, Vec::new(), HashMap::default());
        for (start, end, kind) in &self.ner {
            let Some(span) = span_of(&tokens, *start, *end)? else { continue };
            numbers.insert([*start, *end], mentions.len());
            mentions.push((span, if kind == "Material" { "dataset".into() } else { plain_kind(kind) }));
        }
        let members =
            |spans: &Vec<[usize; 2]>| spans.iter().filter_map(|span| numbers.get(span).copied()).collect();
        let entities = HashMap::from_iter(self.coref.keys().zip(0..));
        let result = |row: &Row| {
            let [a, b, c, d] = [&row.task, &row.material, &row.method, &row.metric].map(|name| {
                entities.get(name).copied().ok_or_else(|| format!("{name:?} is not in its coref"))
            });
            Ok([a?, b?, c?, d?])
        };
        Ok(Labelled {
            paper,
            mentions: Some(mentions),
            entities: Some(self.coref.values().map(members).collect()),
            results: Some(self.n_ary_relations.iter().map(result).collect::<Result<_, Flaw>>()?),
            citances: self.citances.iter().map(|sentence| Citance::new("", sentence)).collect(),
            ..Labelled::default()
        })
    }
}

#[derive(Deserialize)]
pub(super) struct Csabstruct {
    sentences: Vec<String>,
    labels: Vec<String>,
}

impl Csabstruct {
    pub fn labelled(self) -> Result<Labelled, Flaw> {
        if self.sentences.len() != self.labels.len() {
            return Err("it needs one label for each sentence".into());
        }
        let mut labelled = Labelled::default();
        for (sentence, label) in self.sentences.iter().zip(&self.labels) {
            let role = Role::of_label(label)
                .ok_or_else(|| format!("{label:?} is not background, objective, method, result or other"))?;
            labelled
                .roles
                .push((append(&mut labelled.paper.abstract_text, Field::Abstract, sentence.trim()), role));
        }
        Ok(labelled)
    }
}

#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    heading: String,
    #[serde(default)]
    sentences: Vec<String>,
    #[serde(default)]
    text: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "each citance must be a sentence, or an object with one as its text")]
enum Citing {
    Sentence(String),
    Named {
        #[serde(default)]
        citing: String,
        text: String,
    },
}

/// A paper with the sentences that cite it.
#[derive(Deserialize)]
pub(super) struct Scisummnet {
    #[serde(default)]
    id: String,
    #[serde(default)]
    title: String,
    #[serde(default, rename = "abstract")]
    abstract_text: String,
    #[serde(default)]
    sections: Vec<Part>,
    #[serde(default)]
    citances: Vec<Citing>,
}

impl Scisummnet {
    pub fn labelled(self) -> Result<Labelled, Flaw> {
        let mut paper =
            Paper { id: self.id, title: self.title, abstract_text: self.abstract_text, ..Paper::default() };
        for Part { heading, sentences, text } in self.sections {
            // A blank line always ends a sentence.
            let text = if sentences.is_empty() { text } else { sentences.join("\n\n") };
            if paper.abstract_text.is_empty() && fold(&heading) == "abstract" {
                paper.abstract_text = text;
            } else {
                paper.sections.push(Section { heading, text, ..Section::default() });
            }
        }
        let citance = |citing| match citing {
            Citing::Sentence(text) => Citance::new("", text),
            Citing::Named { citing, text } => Citance::new(citing, text),
        };
        Ok(Labelled {
            paper,
            citances: self.citances.into_iter().map(citance).collect(),
            ..Labelled::default()
        })
    }
}
