//! From an entity of one paper to a concept of the corpus, which merges its names across papers.

use lbd_core::ConceptId;
use lbd_corpus::Paper;
use lbd_corpus::text::lemma;
use lbd_ie::extraction::{Entity, Extraction, GENERIC};
use lbd_ie::{Concepts, Kind};

/// A last word that may add nothing to a name, as in "the BERT model".
const EMPTY_HEADS: &str = "model method approach task problem system technique algorithm framework dataset corpus score gene protein";

/// The most bytes of a name that may be an abbreviation.
const SHORT: usize = 5;

/// The type, for [`discover`](crate::Literature::discover), of an entity of a tagger's type.
pub(super) fn kind_of(entity: &Entity) -> Option<Kind> {
    entity.kind.parse().ok()
}

/// "Word alignment" for "word alignment task". One plain word is seldom the same thing: "language", "topic".
fn without_empty_head(name: &str) -> Option<&str> {
    let (rest, head) = name.rsplit_once(' ')?;
    let is_specific =
        rest.contains(' ') || rest.chars().skip(1).any(|mark| mark.is_uppercase() || mark.is_numeric());
    (is_specific && EMPTY_HEADS.split(' ').any(|empty| empty == lemma(head))).then_some(rest)
}

/// The concept of a name, or of the name less an empty head if far more papers write it so.
fn find(concepts: &Concepts, name: &str) -> Option<ConceptId> {
    let (whole, bare) = (concepts.find(name), without_empty_head(name).and_then(|rest| concepts.find(rest)));
    bare.filter(|&bare| concepts.papers(bare) > 2 * whole.map_or(0, |whole| concepts.papers(whole))).or(whole)
}

/// By its name, which the paper's own abbreviations spell out, or else by another way in which the paper writes that name.
pub(super) fn concept_of(
    concepts: &Concepts,
    paper: &Paper,
    found: &Extraction,
    entity: &Entity,
) -> Option<ConceptId> {
    let is_variant = |text: &&str| {
        text.len() > SHORT && entity.name.chars().next().is_some_and(|initial| text.starts_with(initial))
    };
    let written = entity.mentions.iter().map(|&at| found.mentions[at].span.text(paper)).filter(is_variant);
    // A short name has many senses, and the tagger has seen this one in its context.
    let agrees = |&concept: &ConceptId| {
        let kinds = concepts.kinds(concept);
        let is_among = |kind| kinds.contains(kind) || (kind == Kind::Gene && kinds.contains(Kind::Chemical));
        entity.name.len() > SHORT || kinds.is_empty() || kind_of(entity).is_none_or(is_among)
    };
    let mut names = [entity.name.as_str()].into_iter().chain(written).filter(|_| entity.kind != GENERIC);
    names.find_map(|name| find(concepts, name)).filter(agrees)
}
