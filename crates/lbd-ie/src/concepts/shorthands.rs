//! What authors write where indexers use a longer heading: "migraine" for Migraine Disorders, "tau" for
//! tau Proteins. The words alone cannot tell, since "liver" is not Liver Diseases; the papers can.

use foldhash::HashMap;
use lbd_core::{ConceptId, Places};
use lbd_corpus::text::{lemma, terms};

use super::census::{Census, Rows};
use super::registry::{Origin, Registry};
use crate::english::Class;
use crate::matcher::Pattern;
use crate::texts::Texts;

const LEAST_PAPERS: u32 = 4;
/// Of the indexed papers that use the shorthand, the least share that have the heading.
const PRECISION: f32 = 0.7;
/// Of the papers with the heading, the least share that use the shorthand.
const RECALL: f32 = 0.35;

/// Each shorthand with its heading, in order.
pub(super) fn find(
    registry: &Registry,
    census: &Census<'_>,
    rows: &[Rows],
    patterns: &[Pattern],
    texts: &Texts<'_>,
) -> Vec<(u32, u32)> {
    let mut pairs = by_wording(registry, census, patterns, texts);
    let mut indexed_uses = HashMap::<u32, u32>::default();
    for row in rows
        .iter()
        .flat_map(Rows::iter)
        .filter(|row| row.iter().any(|found| found.places.contains(Places::HEADING)))
    {
        let has_heading = |heading| {
            row.binary_search_by_key(&ConceptId(heading), |found| found.concept)
                .is_ok_and(|at| row[at].places.contains(Places::HEADING))
        };
        for found in row.iter().filter(|found| found.places.is_in_text()) {
            let Some(headings) = pairs.get_mut(&found.concept.0) else { continue };
            *indexed_uses.entry(found.concept.0).or_default() += 1;
            headings.iter_mut().for_each(|(heading, shared)| *shared += u32::from(has_heading(*heading)));
        }
    }
    let confirmed = |(shorthand, headings): (u32, Vec<(u32, u32)>)| {
        let (heading, shared) = headings.into_iter().max_by_key(|&(heading, shared)| (shared, heading))?;
        let share = |whole: u32| shared as f32 / whole as f32;
        let is_same = shared >= LEAST_PAPERS
            && share(indexed_uses[&shorthand]) >= PRECISION
            && share(census.concepts[heading as usize].labelled.get()) >= RECALL;
        is_same.then_some((shorthand, heading))
    };
    let mut found: Vec<_> = pairs.into_iter().filter_map(confirmed).collect();
    found.sort_unstable();
    found
}

/// For each concept from the text, the headings that have all the words of one of its forms, and no other number.
fn by_wording(
    registry: &Registry,
    census: &Census<'_>,
    patterns: &[Pattern],
    texts: &Texts<'_>,
) -> HashMap<u32, Vec<(u32, u32)>> {
    let mut headings_with = HashMap::<String, Vec<(u32, Vec<String>)>>::default();
    for (draft, heading) in registry.drafts.iter().zip(0..) {
        if !draft.is_generic && census.concepts[heading as usize].labelled.get() >= LEAST_PAPERS {
            let words: Vec<String> = terms(&draft.name).map(|term| lemma(term.text)).collect();
            words.iter().for_each(|word| {
                headings_with.entry(word.clone()).or_default().push((heading, words.clone()))
            });
        }
    }
    let mut pairs = HashMap::<u32, Vec<(u32, u32)>>::default();
    for (pattern, &concept) in
        patterns.iter().zip(&census.form_concepts).filter(|_| !headings_with.is_empty())
    {
        let usage = &census.concepts[concept as usize];
        // A heading in its own right is no shorthand, and nor is a word that seldom stands alone.
        let is_heading = registry.drafts[concept as usize].origin == Origin::Vocabulary
            || usage.labelled.get() * 2 > usage.papers.get();
        if is_heading || usage.in_text.get() < LEAST_PAPERS || usage.alone.get() * 4 < usage.in_text.get() {
            continue;
        }
        let words: Vec<&str> = pattern.lemmas().map(|word| texts.lemma(word)).collect();
        let telling = words.iter().find(|word| Class::of(word) == Class::Content);
        for (heading, more) in telling.and_then(|word| headings_with.get(*word)).into_iter().flatten() {
            let has_all = words
                .iter()
                .all(|word| more.iter().any(|other| other == word) || Class::of(word).is_boundary());
            let added: Vec<Class> = more
                .iter()
                .filter(|word| !words.contains(&word.as_str()))
                .map(|word| Class::of(word))
                .collect();
            // "Myocardial" is always found with Myocardial Infarction, and is still only half of it.
            let is_most = added.iter().filter(|&&class| class == Class::Content).count() * 3 <= words.len();
            if has_all && is_most && *heading != concept && !added.contains(&Class::Number) {
                let headings = pairs.entry(concept).or_default();
                headings.extend((!headings.contains(&(*heading, 0))).then_some((*heading, 0)));
            }
        }
    }
    pairs
}
