//! The paper, as it is exchanged and stored.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::{Annotation, Relation, Scheme};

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
    /// The Semantic Scholar corpus id.
    #[serde(skip_serializing_if = "is_default")]
    pub s2: String,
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
    /// References from another record of it that names them in another way. Most are the same works
    /// again, so they are not counted, but they resolve to citations too.
    #[serde(skip_serializing_if = "is_default")]
    pub other_references: Vec<String>,
    /// The full text.
    #[serde(skip_serializing_if = "is_default")]
    pub sections: Vec<Section>,
    /// Entities that were marked in its text before it was imported.
    #[serde(skip_serializing_if = "is_default")]
    pub annotations: Vec<Annotation>,
    /// Relations between those entities.
    #[serde(skip_serializing_if = "is_default")]
    pub relations: Vec<Relation>,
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
    /// The heading of the outermost section that holds it.
    #[serde(skip_serializing_if = "is_default")]
    pub within: String,
    /// Whether it is the caption of a figure or a table.
    #[serde(skip_serializing_if = "is_default")]
    pub caption: bool,
    /// Where it cites the paper's references.
    #[serde(skip_serializing_if = "is_default")]
    pub citations: Vec<Citation>,
}

/// A place where a section cites a reference. A range such as "3–7" is one of these for each reference in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Citation {
    /// Its first byte in the section's text.
    pub start: usize,
    /// The byte after its last.
    pub end: usize,
    /// A name of the reference.
    pub reference: String,
}

/// Which of a paper's texts a byte range refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
            Scheme::S2 => &self.s2,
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
            Scheme::S2 => &mut self.s2,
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

    /// The address of its page, by its DOI or else by another public id.
    pub fn link(&self) -> Option<String> {
        self.public_ids().min_by_key(|(scheme, _)| *scheme != Scheme::Doi).map(|(scheme, id)| scheme.link(id))
    }

    /// Its id and aliases, which mean something only to the files that gave them.
    pub(crate) fn own_ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.aliases).map(String::as_str).filter(|id| !id.is_empty())
    }

    /// Appends a paragraph to the abstract. A `label` is written before it, and makes it a part.
    pub fn add_abstract_part(&mut self, label: &str, category: &str, text: &str) {
        let whole = &mut self.abstract_text;
        if text.is_empty() {
            return;
        }
        if !whole.is_empty() {
            whole.push(' ');
        }
        if !label.is_empty() {
            whole.extend([label, ": "]);
            let category = if category.is_empty() { label } else { category }.to_owned();
            self.abstract_parts.push(AbstractPart {
                category,
                start: whole.len(),
                end: whole.len() + text.len(),
            });
        }
        whole.push_str(text);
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
        self.title.chars().chain(self.abstract_text.chars()).any(|c| !c.is_whitespace() && !c.is_control())
    }
}

/// Looks back only so far, which keeps a huge list linear; a stored paper's lists are made distinct anyway.
pub(crate) fn push_new(list: &mut Vec<String>, item: &str) {
    if !list.iter().rev().take(256).any(|known| known == item) {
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
