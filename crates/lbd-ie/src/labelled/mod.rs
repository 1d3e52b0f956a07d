//! Papers with the right answers, for training and for testing.

#[cfg(feature = "formats")]
mod files;
#[cfg(feature = "formats")]
mod prose;
#[cfg(feature = "formats")]
mod records;

use std::collections::BTreeSet;

use lbd_corpus::{Field, Paper};

#[cfg(feature = "formats")]
pub use self::files::{read_labelled, read_vectors};
#[cfg(feature = "formats")]
pub use self::prose::untokenized;
use crate::extraction::imported::Identities;
use crate::extraction::{Citance, Extraction, Span, plain_kind};
use crate::{Role, labelled_sentences};

const LEAST_SECTION_BYTES: usize = 200;

/// What the relations of a set hold between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arguments {
    /// Two mentions in one sentence, as in SciERC.
    Mentions,
    /// Two entities, anywhere in the paper, as in BioRED. These have no direction.
    Entities,
}

/// A labelled relation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// The numbers of its head and its tail, among the mentions or the entities.
    pub ends: [usize; 2],
    /// Its type.
    pub kind: String,
}

/// A paper and its labels. Whatever is `None` or empty is unknown, and is neither learned nor scored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labelled {
    /// The raw text.
    pub paper: Paper,
    /// Each mention and its type.
    pub mentions: Option<Vec<(Span, String)>>,
    /// If only some types were marked, which.
    pub only: Option<BTreeSet<String>>,
    /// The numbers of each entity's mentions. One mention may belong to several, or to none.
    pub entities: Option<Vec<Vec<usize>>>,
    /// Its relations, and what they hold between.
    pub links: Option<(Arguments, Vec<Link>)>,
    /// The roles of its abstract's sentences.
    pub roles: Vec<(Span, Role)>,
    /// The entities of each result, in the order of [`RESULT_KINDS`](crate::extraction::RESULT_KINDS). Where they are
    /// known, `entities` holds the salient ones alone.
    pub results: Option<Vec<[usize; 4]>>,
    /// The sentences that cite it.
    pub citances: Vec<Citance>,
}

impl Labelled {
    /// The labels that a paper carries: its annotations and their relations, and those of a structured abstract.
    pub fn of_paper(paper: Paper) -> Self {
        let roles = labelled_sentences(&paper).into_iter();
        let roles = roles.map(|(bytes, role)| Some((Span::new(Field::Abstract, bytes), role?)));
        let is_structured =
            |roles: &Vec<(Span, Role)>| roles.chunk_by(|one, next| one.1 == next.1).count() > 2;
        let roles = roles.collect::<Option<_>>().filter(is_structured).unwrap_or_default();
        if paper.annotations.is_empty() {
            return Self { paper, roles, ..Self::default() };
        }
        let identities = Identities::new(&paper.annotations);
        let link =
            |relation| Some(Link { ends: identities.ends(relation)?, kind: plain_kind(&relation.kind) });
        let mentions =
            paper.annotations.iter().map(|it| (Span::new(it.field, it.start..it.end), plain_kind(&it.kind)));
        let has_ids = identities.has_ids();
        Self {
            mentions: Some(mentions.collect()),
            links: has_ids.then(|| (Arguments::Entities, paper.relations.iter().filter_map(link).collect())),
            entities: has_ids.then_some(identities.members),
            roles,
            paper,
            ..Self::default()
        }
    }

    /// Takes the mentions that a model `found` as its labels, and with `arguments` the relations too.
    pub fn learn(&mut self, found: &Extraction, arguments: Option<Arguments>) {
        let (owners, is_wide) = (found.entity_numbers(), arguments == Some(Arguments::Entities));
        let link = |relation: &crate::extraction::Relation| Link {
            ends: [relation.head, relation.tail]
                .map(|mention| if is_wide { owners[mention] } else { mention }),
            kind: relation.kind.clone(),
        };
        self.mentions =
            Some(found.mentions.iter().map(|mention| (mention.span, mention.kind.clone())).collect());
        self.entities =
            is_wide.then(|| found.entities.iter().map(|entity| entity.mentions.clone()).collect());
        self.links = arguments.map(|arguments| (arguments, found.relations.iter().map(link).collect()));
    }

    /// Its abstract and each of its sections as the abstract of a paper of its own, labelled for mentions alone. Those
    /// of a line or two, such as bare headings, are left out.
    pub fn sections(&self) -> impl Iterator<Item = Self> {
        self.paper.texts().filter(|(_, text)| text.len() >= LEAST_SECTION_BYTES).map(|(field, text)| {
            let moved =
                |(span, kind): &(Span, String)| (Span { field: Field::Abstract, ..*span }, kind.clone());
            let own = |all: &Vec<(Span, String)>| {
                all.iter().filter(|(span, _)| span.field == field).map(moved).collect()
            };
            let paper = Paper { abstract_text: text.into(), ..Paper::default() };
            Self {
                paper,
                mentions: self.mentions.as_ref().map(own),
                only: self.only.clone(),
                ..Self::default()
            }
        })
    }

    /// Whether it has anything to learn from.
    pub fn has_labels(&self) -> bool {
        self.mentions.is_some() || !self.roles.is_empty()
    }

    /// The types of its mentions, with repeats.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.mentions.iter().flatten().map(|(_, kind)| kind.as_str())
    }

    /// Takes a set as marked only for the types that occur in it, and forgets its relations. So a set with a narrower
    /// scheme can teach a model with a wider one.
    pub fn make_partial(set: &mut [Self]) {
        let kinds = BTreeSet::from_iter(set.iter().flat_map(Self::kinds).map(String::from));
        set.iter_mut().for_each(|labelled| (labelled.only, labelled.links) = (Some(kinds.clone()), None));
    }

    /// Whether each of its numbers names something that it holds.
    pub fn is_sound(&self) -> bool {
        let (mentions, entities) =
            (self.mentions.iter().flatten().count(), self.entities.iter().flatten().count());
        let are_below =
            |links: &[Link], count| links.iter().flat_map(|link| link.ends).all(|end| end < count);
        self.entities.iter().flatten().flatten().all(|&mention| mention < mentions)
            && self.results.iter().flatten().flatten().all(|&entity| entity < entities)
            && self.links.as_ref().is_none_or(|(arguments, links)| {
                are_below(links, if *arguments == Arguments::Mentions { mentions } else { entities })
            })
    }
}
