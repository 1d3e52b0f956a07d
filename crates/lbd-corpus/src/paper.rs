//! The paper, as it is exchanged and stored.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::Scheme;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// One paper. It needs a title or an abstract; whatever else is unknown stays empty.
///
/// Its JSON is the native exchange format and the stored one, so a field is only ever added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Paper {
    /// Unique in a corpus, and never changed. If empty, the corpus takes the PMID, else the DOI, else
    /// a hash of the content.
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// The PubMed id.
    #[serde(skip_serializing_if = "is_default")]
    pub pmid: String,
    /// The DOI, without a prefix.
    #[serde(skip_serializing_if = "is_default")]
    pub doi: String,
    /// The PubMed Central id, with its `PMC`.
    #[serde(skip_serializing_if = "is_default")]
    pub pmcid: String,
    /// The arXiv id, without a version.
    #[serde(skip_serializing_if = "is_default")]
    pub arxiv: String,
    /// The ACL Anthology id.
    #[serde(skip_serializing_if = "is_default")]
    pub anthology: String,
    /// The OpenAlex id, with its `W`.
    #[serde(skip_serializing_if = "is_default")]
    pub openalex: String,
    /// The key by which a bibliography cites it.
    #[serde(skip_serializing_if = "is_default")]
    pub citation_key: String,
    /// Other ids that files gave it.
    #[serde(skip_serializing_if = "is_default")]
    pub aliases: Vec<String>,
    /// The title.
    #[serde(skip_serializing_if = "is_default")]
    pub title: String,
    /// The abstract.
    #[serde(rename = "abstract", skip_serializing_if = "is_default")]
    pub abstract_text: String,
    /// The labelled parts of a structured abstract.
    #[serde(skip_serializing_if = "is_default")]
    pub abstract_parts: Vec<AbstractPart>,
    /// The year of publication.
    #[serde(skip_serializing_if = "is_default")]
    pub year: Option<i32>,
    /// The authors, as "Last, First" where the source tells them apart.
    #[serde(skip_serializing_if = "is_default")]
    pub authors: Vec<String>,
    /// The journal, proceedings or book.
    #[serde(skip_serializing_if = "is_default")]
    pub venue: String,
    /// The venue's volume.
    #[serde(skip_serializing_if = "is_default")]
    pub volume: String,
    /// The venue's issue.
    #[serde(skip_serializing_if = "is_default")]
    pub issue: String,
    /// The pages, such as "12-19".
    #[serde(skip_serializing_if = "is_default")]
    pub pages: String,
    /// The names of its subject headings. See [`add_heading`](Self::add_heading).
    #[serde(skip_serializing_if = "is_default")]
    pub headings: Vec<String>,
    /// Those of the headings that are its main topics.
    #[serde(skip_serializing_if = "is_default")]
    pub major_headings: Vec<String>,
    /// The qualifiers of each heading that has some.
    #[serde(skip_serializing_if = "is_default")]
    pub qualifiers: BTreeMap<String, Vec<String>>,
    /// The substances that indexers listed.
    #[serde(skip_serializing_if = "is_default")]
    pub chemicals: Vec<String>,
    /// Free keywords.
    #[serde(skip_serializing_if = "is_default")]
    pub keywords: Vec<String>,
    /// Publication types, such as "Review".
    #[serde(skip_serializing_if = "is_default")]
    pub types: Vec<String>,
    /// The works that it cites, each by its best id, or else by its title or its text.
    #[serde(skip_serializing_if = "is_default")]
    pub references: Vec<String>,
    /// Further names of each reference that has some.
    #[serde(skip_serializing_if = "is_default")]
    pub reference_aliases: BTreeMap<String, Vec<String>>,
    /// The full text.
    #[serde(skip_serializing_if = "is_default")]
    pub sections: Vec<Section>,
    /// The user's own labels.
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// Whether it has been retracted.
    #[serde(skip_serializing_if = "is_default")]
    pub retracted: bool,
}

/// A labelled part of a structured abstract.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AbstractPart {
    /// NLM's category, such as "METHODS", or else the journal's own label.
    pub category: String,
    /// Its first byte in the abstract, after the label.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
}

/// A section of the full text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Section {
    /// Its heading.
    pub heading: String,
    /// Its paragraphs, with a blank line between them.
    pub text: String,
}

/// Which of a paper's texts a byte range refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    /// [`Paper::title`].
    Title,
    /// [`Paper::abstract_text`].
    Abstract,
    /// The text of one of [`Paper::sections`], counted from 0.
    Section(usize),
}

impl Paper {
    /// A paper with only a title.
    pub fn titled(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Its id in a scheme, or "".
    pub fn id_in(&self, scheme: Scheme) -> &str {
        match scheme {
            Scheme::Pmid => &self.pmid,
            Scheme::Doi => &self.doi,
            Scheme::Pmcid => &self.pmcid,
            Scheme::Arxiv => &self.arxiv,
            Scheme::Anthology => &self.anthology,
            Scheme::OpenAlex => &self.openalex,
        }
    }

    pub(crate) fn id_in_mut(&mut self, scheme: Scheme) -> &mut String {
        match scheme {
            Scheme::Pmid => &mut self.pmid,
            Scheme::Doi => &mut self.doi,
            Scheme::Pmcid => &mut self.pmcid,
            Scheme::Arxiv => &mut self.arxiv,
            Scheme::Anthology => &mut self.anthology,
            Scheme::OpenAlex => &mut self.openalex,
        }
    }

    /// Takes `written` as its id in a scheme, if that is valid and it has none yet.
    pub fn offer_id(&mut self, scheme: Scheme, written: &str) {
        if self.id_in(scheme).is_empty() {
            *self.id_in_mut(scheme) = scheme.parse(written).unwrap_or_default();
        }
    }

    /// Its ids in public schemes.
    pub fn public_ids(&self) -> impl Iterator<Item = (Scheme, &str)> {
        Scheme::ALL.into_iter().map(|scheme| (scheme, self.id_in(scheme))).filter(|(_, id)| !id.is_empty())
    }

    /// Its id and aliases, which mean something only to the files that gave them.
    pub(crate) fn own_ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.aliases).map(String::as_str).filter(|id| !id.is_empty())
    }

    /// Adds a reference by all its names, the best first, and returns the name that it is listed under.
    pub fn add_reference(&mut self, names: impl IntoIterator<Item = String>) -> Option<&str> {
        let mut names = names.into_iter().filter(|name| !name.is_empty());
        let best = names.next()?;
        for name in names.filter(|name| *name != best) {
            push_new(self.reference_aliases.entry(best.clone()).or_default(), &name);
        }
        self.references.push(best);
        self.references.last().map(String::as_str)
    }

    /// Every name of one of its references, the best first.
    pub fn reference_names<'a>(&'a self, reference: &'a str) -> impl Iterator<Item = &'a str> {
        let aliases = self.reference_aliases.get(reference).into_iter().flatten();
        std::iter::once(reference).chain(aliases.map(String::as_str))
    }

    /// Its title, abstract and sections, where they are not empty.
    pub fn texts(&self) -> impl Iterator<Item = (Field, &str)> {
        let sections =
            self.sections.iter().enumerate().map(|(index, section)| (Field::Section(index), &section.text));
        [(Field::Title, &self.title), (Field::Abstract, &self.abstract_text)]
            .into_iter()
            .chain(sections)
            .map(|(field, text)| (field, text.as_str()))
            .filter(|(_, text)| !text.is_empty())
    }

    /// One of its texts, or "" if there is no such section.
    pub fn text(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.title,
            Field::Abstract => &self.abstract_text,
            Field::Section(index) => self.sections.get(index).map_or("", |section| &section.text),
        }
    }

    /// Whether it has a title or an abstract, as every stored paper does.
    pub fn has_text(&self) -> bool {
        !self.title.trim().is_empty() || !self.abstract_text.trim().is_empty()
    }

    /// Brings ids, headings and lists into the one form in which they are stored.
    pub(crate) fn normalize(&mut self) {
        for scheme in Scheme::ALL {
            let written = std::mem::take(self.id_in_mut(scheme));
            self.offer_id(scheme, &written);
            // Not an id of that scheme, but somebody's name for the paper.
            if self.id_in(scheme).is_empty() && written.contains(|c: char| matches!(c, '1'..='9')) {
                self.aliases.push(written);
            }
        }
        if let Some((scheme, id)) = Scheme::recognize(&self.id) {
            self.offer_id(scheme, &id);
        }
        if self.headings.iter().any(|heading| heading.contains(['/', '*'])) {
            std::mem::take(&mut self.headings).iter().for_each(|heading| self.add_heading(heading));
        }
        for list in [
            &mut self.aliases,
            &mut self.headings,
            &mut self.chemicals,
            &mut self.keywords,
            &mut self.types,
            &mut self.references,
            &mut self.tags,
        ] {
            keep_distinct(list);
        }
    }
}

pub(crate) fn push_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|known| known == item) {
        list.push(item.to_owned());
    }
}

/// Drops empty items, and those that repeat an earlier one.
pub(crate) fn keep_distinct(list: &mut Vec<String>) {
    let mut seen = HashSet::default();
    let keep: Vec<bool> = list.iter().map(|item| !item.is_empty() && seen.insert(item)).collect();
    let mut keep = keep.into_iter();
    list.retain(|_| keep.next() == Some(true));
}
