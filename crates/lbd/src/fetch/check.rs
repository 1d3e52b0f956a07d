//! Asking PubMed whether a candidate is new there too.

use lbd_core::{ConceptId, Stage};
use lbd_corpus::online::{PubMed, Services, phrase_query};
use lbd_ie::Concepts;
use lbd_retrieve::Query;

use crate::{Discovery, Literature, Result};

/// How many of a concept's spellings go into its query.
const FORMS: usize = 4;
/// In all of PubMed, a shorter acronym means many things.
const LEAST_ACRONYM_BYTES: usize = 5;
const CHECKED: usize = 50;

/// A PubMed query for a concept: its commonest spellings, and its heading if it is one.
pub(super) fn concept_query(concepts: &Concepts, concept: ConceptId) -> String {
    let name = concepts.name(concept);
    let is_clear =
        |text: &&str| text.len() >= LEAST_ACRONYM_BYTES || !text.chars().skip(1).any(char::is_uppercase);
    let mut spellings: Vec<&str> =
        concepts.forms(concept).map(|form| form.text).filter(is_clear).take(FORMS).collect();
    if spellings.is_empty() {
        spellings.push(name);
    }
    let is_heading = concepts.labelled_papers(concept) > 0 || concepts.vocabulary_id(concept).is_some();
    let parts = spellings
        .into_iter()
        .map(|text| phrase_query(text, "tiab"))
        .chain(is_heading.then(|| phrase_query(name, "mh")));
    parts.collect::<Vec<_>>().join(" OR ")
}

fn translated(query: &Query, concepts: &Concepts) -> String {
    let bracketed = |part: &Query| format!("({})", translated(part, concepts));
    match query {
        Query::Words(text) | Query::Phrase(text) => concepts
            .find(text)
            .map_or_else(|| phrase_query(text, "tiab"), |concept| concept_query(concepts, concept)),
        Query::Or(parts) => parts.iter().map(bracketed).collect::<Vec<_>>().join(" OR "),
        // PubMed's NOT takes two operands.
        Query::Not(part) => format!("all[sb] NOT {}", bracketed(part)),
        Query::Plain(parts) if parts.len() == 1 => translated(&parts[0], concepts),
        Query::Plain(parts) | Query::And(parts) => {
            parts.iter().map(bracketed).collect::<Vec<_>>().join(" AND ")
        }
    }
}

impl Literature {
    /// Counts, for the first 50 candidates, the papers in PubMed that already hold both it and the start,
    /// up to the same last year. Without this, a gap in a sample looks like a discovery.
    pub fn check_in_pubmed(&self, discovery: &mut Discovery, services: &Services) -> Result<()> {
        let (concepts, pubmed) = (&self.links()?.concepts, PubMed::new(services, self.scope.until));
        let query = |name: &str| {
            concepts.find(name).map_or_else(
                || translated(&Query::parse(name), concepts),
                |concept| concept_query(concepts, concept),
            )
        };
        let stage = Stage::begin(&*self.progress, "Checking PubMed", discovery.candidates.len().min(CHECKED));
        let start = query(&discovery.a.name);
        for candidate in discovery.candidates.iter_mut().take(CHECKED) {
            let end = query(&candidate.concept);
            let both = pubmed.best(&format!("({start}) AND ({end})"), 0)?;
            // PubMed searches without the terms that it does not know, which may be all of one side.
            let is_one_sided =
                !both.ignored.is_empty() && (pubmed.count(&start)? == 0 || pubmed.count(&end)? == 0);
            candidate.pubmed = Some(if is_one_sided { 0 } else { both.total });
            stage.advance(1)?;
        }
        Ok(())
    }
}
