//! The terms by which papers are compared, and the keywords by which topics are told apart.

use foldhash::HashMap;
use lbd_core::{ConceptId, Places, Ragged};
use lbd_corpus::text::{is_stop_word, lemma, stem, terms};
use lbd_embed::TfIdf;
use lbd_ie::{Wording, passages};
use lbd_retrieve::Query;

use super::area::Member;
use crate::indexes::Links;

/// A concept of lower quality makes a poor label.
const LEAST_QUALITY: f32 = 0.3;
/// What a concept counts for in a paper that has it only once.
const IN_PASSING: f32 = 0.5;
/// A phrase says more than a word.
const ONE_WORD: f32 = 0.7;
/// A longer name is better known by its abbreviation.
const LONGEST_NAME: usize = 40;
/// From this Jaccard index of their papers on, two concepts are mostly two names for one thing.
const TWINS: f32 = 0.45;

/// The tf-idf, among these papers, of the stems in each one's title and abstract, and of its concepts.
pub(super) fn weighted_terms(members: &[Member], links: &Links) -> Vec<Vec<(u32, f32)>> {
    let (first_stem, mut stems) = (links.concepts.ids().len(), HashMap::<String, u32>::default());
    let mut known = HashMap::<&str, Option<u32>>::default();
    let mut number = |word: &str| {
        let (lemma, next) = (lemma(word), (first_stem + stems.len()) as u32);
        let is_telling = lemma.len() > 1 && lemma.starts_with(char::is_alphabetic) && !is_stop_word(&lemma);
        is_telling.then(|| *stems.entry(stem(&lemma)).or_insert(next))
    };
    let texts = Ragged::from_iter(members.iter().map(|Member { number: paper_number, paper, .. }| {
        let words = passages(paper).flat_map(|passage| terms(&paper.text(passage.field)[passage.span]));
        let words = words.filter_map(|word| *known.entry(word.text).or_insert_with(|| number(word.text)));
        let concepts = links
            .graph
            .occurrences(*paper_number)
            .iter()
            .filter(|it| links.graph.quality(it.concept) >= LEAST_QUALITY);
        let concepts = concepts
            .flat_map(|it| std::iter::repeat_n(it.concept.0, 1 + usize::from(it.places.is_prominent())));
        Vec::from_iter(words.chain(concepts))
    }));
    let weights = TfIdf::of(&texts);
    texts.iter().map(|text| weights.weights(text)).collect()
}

/// How papers mostly write it out, since headings are stilted: "transgenic mice", and not "Mice, Transgenic".
pub(super) fn name(concept: ConceptId, Links { concepts, .. }: &Links) -> String {
    let most = concepts.forms(concept).next().map_or(0, |form| form.papers);
    let is_written_out = |text: &str| {
        text.split(|c: char| !c.is_lowercase()).any(|run| run.len() > 3) || !text.contains(char::is_uppercase)
    };
    let form = concepts
        .forms(concept)
        .find(|form| form.papers * 4 >= most && form.text.len() <= LONGEST_NAME && is_written_out(form.text));
    form.or_else(|| concepts.forms(concept).next())
        .map_or(concepts.name(concept), |form| form.text)
        .to_owned()
}

/// For each group of papers, up to `limit` concepts that are common in it and rare in the others, the most telling first.
///
/// A concept in the share p of a group and q of the other papers, or if that is more of the corpus, scores p · ln(p / q), times its quality. It goes to the
/// group where it scores best. One that overlaps a better one in wording, or only repeats the query, is passed over.
pub(super) fn keywords(
    groups: &[Vec<&Member>],
    query: Option<&Query>,
    links: &Links,
    limit: usize,
) -> Vec<Vec<ConceptId>> {
    let count = |group: &Vec<&Member>| {
        let mut counts = HashMap::<ConceptId, (f32, usize)>::default();
        for found in group.iter().flat_map(|member| links.graph.occurrences(member.number)) {
            if links.graph.quality(found.concept) > 0.0 && !found.places.contains(Places::WITHIN_NAMES) {
                let (weight, papers) = counts.entry(found.concept).or_default();
                *weight += if found.places.is_prominent() { 1.0 } else { IN_PASSING };
                *papers += 1;
            }
        }
        counts
    };
    let (counts, total) =
        (Vec::from_iter(groups.iter().map(count)), groups.iter().map(Vec::len).sum::<usize>());
    let mut scored = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        for (&concept, &(own, _)) in
            counts[at].iter().filter(|(_, (_, papers))| *papers >= group.len().div_ceil(3).min(2))
        {
            let elsewhere =
                counts.iter().filter_map(|counts| Some(counts.get(&concept)?.0)).sum::<f32>() - own;
            let usual = links.graph.count(concept) as f32 / (links.graph.total() + 1) as f32;
            let inside = own / group.len() as f32;
            let outside = (elsewhere / (total - group.len()).max(1) as f32)
                .max(IN_PASSING * usual)
                .max(0.5 / total as f32);
            let by_length = if links.concepts.name(concept).contains(' ') { 1.0 } else { ONE_WORD };
            let score = inside * (inside / outside).ln() * links.graph.quality(concept) * by_length;
            scored.extend((score > 0.0).then_some((score, concept, at)));
        }
    }
    scored.sort_by(|one, other| other.0.total_cmp(&one.0).then((one.1, one.2).cmp(&(other.1, other.2))));

    let asked = Wording::of(&query.map(Query::terms).unwrap_or_default().join(" "));
    let mut chosen = vec![Vec::<(ConceptId, Wording)>::new(); groups.len()];
    for (_, concept, at) in scored {
        if chosen[at].len() == limit {
            continue;
        }
        let wording = Wording::of(links.concepts.name(concept));
        let is_taken =
            chosen.iter().flatten().any(|(other, taken)| *other == concept || taken.equals(&wording));
        let is_like = |(other, taken): &(ConceptId, Wording)| {
            taken.overlaps(&wording)
                || (links.graph.count(concept) > 4 && links.graph.likeness(concept, *other) >= TWINS)
        };
        if !is_taken && !asked.contains(&wording) && !chosen[at].iter().any(is_like) {
            chosen[at].push((concept, wording));
        }
    }
    chosen.into_iter().map(|own| own.into_iter().map(|(concept, _)| concept).collect()).collect()
}
