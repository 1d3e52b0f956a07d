//! Finding every known form in a paper's words.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use lbd_core::{Array, Ragged};
use lbd_corpus::text::Gap;

use crate::english::Class;
use crate::tokens::Definition;
use crate::word::{self, Cue, Word};

const NONE: u32 = u32::MAX;
/// Each definition costs a pass over the paper, so only this many are applied.
const MAX_DEFINITIONS: usize = 64;

/// A way to write a concept, as the steps that lead to it in the trie.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pattern {
    steps: Vec<u32>,
    /// Whether it counts only in capitals, as "NO" and "AIDS" do.
    pub needs_capitals: bool,
}

/// Spaces and hyphens are alike; other punctuation must be in both the form and the text.
fn step(index: usize, lemma: u32, gap: Gap) -> u32 {
    lemma << 1 | u32::from(index > 0 && gap == Gap::Break)
}

impl Pattern {
    pub fn new(words: impl IntoIterator<Item = (u32, Gap)>) -> Self {
        Self {
            steps: words
                .into_iter()
                .enumerate()
                .map(|(index, (lemma, gap))| step(index, lemma, gap))
                .collect(),
            needs_capitals: false,
        }
    }

    pub fn of(words: &[Word]) -> Self {
        Self::new(words.iter().map(|word| (word.lemma, word.gap())))
    }

    pub fn lemmas(&self) -> impl Iterator<Item = u32> + Clone {
        self.steps.iter().map(|step| step >> 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    step: u32,
    node: u32,
}

/// A form found in a paper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    pub words: Range<usize>,
    pub form: u32,
    /// Whether the words are this paper's own abbreviation of the form.
    pub is_abbreviated: bool,
}

/// A trie over words. The first nodes are those of single lemmas, so most words take one array lookup.
#[derive(Clone, Debug)]
pub(crate) struct Matcher {
    edges: Ragged<Edge>,
    /// For each node, the form that ends there in any case, and the one that ends there in capitals.
    forms: Array<[u32; 2]>,
    lemmas: usize,
}
lbd_core::stored!(Matcher { edges, forms; lemmas });

impl Matcher {
    /// Forms are numbered by their order in `patterns`.
    pub fn new<'a>(lemmas: usize, patterns: impl IntoIterator<Item = &'a Pattern>) -> Self {
        let (mut forms, mut children) = (vec![[NONE; 2]; lemmas], HashMap::<(u32, u32), u32>::default());
        for (pattern, form) in patterns.into_iter().zip(0..) {
            let node = pattern.steps[1..].iter().fold(pattern.steps[0] >> 1, |node, &step| {
                *children.entry((node, step)).or_insert_with(|| {
                    forms.push([NONE; 2]);
                    forms.len() as u32 - 1
                })
            });
            forms[node as usize][usize::from(pattern.needs_capitals)] = form;
        }
        let mut edges = vec![Vec::new(); forms.len()];
        children
            .into_iter()
            .for_each(|((parent, step), node)| edges[parent as usize].push(Edge { step, node }));
        edges.iter_mut().for_each(|edges| edges.sort_unstable());
        Self { edges: edges.into_iter().collect(), forms: forms.into(), lemmas }
    }

    /// Every form in `words`, those inside others too, by start and then longest first.
    pub fn tag(
        &self,
        words: &[Word],
        definitions: &[Definition],
        concept_of: impl Fn(u32) -> u32,
    ) -> Vec<Match> {
        let mut matches = Vec::new();
        for start in (0..words.len()).filter(|&start| can_start(words, start)) {
            let whole = self.forms_from(words, start).filter(|(end, _)| can_end(words, *end));
            matches.extend(whole.map(|(end, form)| Match { words: start..end, form, is_abbreviated: false }));
        }
        // A paper's own meaning for an abbreviation overrides the usual one.
        let mut own = BTreeMap::new();
        for definition in definitions.iter().take(MAX_DEFINITIONS) {
            let long = definition.long();
            if let Some((_, form)) = self.forms_from(words, long.start).find(|(end, _)| *end == long.end) {
                own.extend(uses(words, definition.short()).map(|span| ((span.start, span.end), form)));
            }
        }
        matches.retain(|found| match own.entry((found.words.start, found.words.end)) {
            Entry::Occupied(meant) if concept_of(*meant.get()) != concept_of(found.form) => false,
            Entry::Occupied(meant) => {
                meant.remove();
                true
            }
            Entry::Vacant(_) => true,
        });
        matches.extend(own.into_iter().map(|((start, end), form)| Match {
            words: start..end,
            form,
            is_abbreviated: true,
        }));
        matches.sort_unstable_by_key(|found| (found.words.start, std::cmp::Reverse(found.words.end)));
        matches
    }

    /// The end and the number of each form that begins at `start`.
    fn forms_from(&self, words: &[Word], start: usize) -> impl Iterator<Item = (usize, u32)> {
        let first =
            Some((start + 1, words[start].lemma)).filter(|&(_, lemma)| (lemma as usize) < self.lemmas);
        let nodes = std::iter::successors(first, move |&(end, node)| {
            let next = words.get(end).filter(|next| !next.token.opens_passage())?;
            let edges = self.edges.get(node as usize);
            let found =
                edges.binary_search_by_key(&step(1, next.lemma, next.gap()), |edge| edge.step).ok()?;
            Some((end + 1, edges[found].node))
        });
        nodes.filter_map(move |(end, node)| {
            let [plain, capitals] = self.forms[node as usize];
            let form = if capitals != NONE && has_capitals(&words[start..end]) { capitals } else { plain };
            (form != NONE).then_some((end, form))
        })
    }
}

/// Whether the words are written as an acronym.
pub(crate) fn has_capitals(words: &[Word]) -> bool {
    words.iter().any(|word| word.shape.is_acronym())
}

/// "Non-insulin-dependent diabetes" does not mention insulin-dependent diabetes.
fn can_start(words: &[Word], start: usize) -> bool {
    words[start].gap() != Gap::Fused && word::before(words, start).is_none_or(|word| word.cue != Cue::Non)
}

/// "APOE4" mentions APOE, but "CD4" does not mention CD.
fn can_end(words: &[Word], end: usize) -> bool {
    let last = words[end - 1];
    words
        .get(end)
        .is_none_or(|next| next.gap() != Gap::Fused || (last.shape.is_long() && last.class == Class::Content))
}

/// Everywhere that the words of `short` stand, in the same kind of case.
fn uses(words: &[Word], short: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let short = &words[short];
    let spans = (0..=words.len() - short.len()).map(move |start| start..start + short.len());
    spans.filter(move |span| {
        let here = &words[span.clone()];
        here.iter().zip(short).all(|(word, wanted)| word.lemma == wanted.lemma)
            && has_capitals(here) == has_capitals(short)
            && can_start(words, span.start)
            && !here[0].class.is_boundary()
            && can_end(words, span.end)
    })
}
