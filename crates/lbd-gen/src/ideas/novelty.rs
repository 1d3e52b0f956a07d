//! Setting an idea against its context and against earlier work, with the novelty loop of SciMON (Wang et al. 2024).

use lbd_corpus::text::sentences;
use lbd_corpus::{Field, Paper};
use lbd_eval::copy_rate;
use lbd_ie::extraction::Span;

use super::words::{copied, names, telling};
use super::{Brief, Draft, Generator, Inspiration, Work};
use crate::{Error, Result};

/// How many sources an idea shows.
const SOURCES: usize = 3;
/// An inspiration that an idea does not name is its source only from this cosine on.
const RELATED: f32 = 0.4;

/// A sentence of an earlier paper.
#[derive(Clone, Debug, PartialEq)]
pub struct Earlier {
    /// The paper.
    pub work: Work,
    /// The sentence.
    pub sentence: String,
    /// Where it is in the paper.
    pub span: Span,
    /// Whether it, or its paper, joins the very concept that is proposed with the seed.
    pub states_it: bool,
    /// The share of the idea's telling words that it has.
    pub shared: f32,
}

impl Earlier {
    /// The title or the sentence of the abstract that has most of the words of `draft`, if any has one. `seeds` are the names of
    /// the seed.
    pub fn of(paper: &Paper, draft: &Draft<'_>, seeds: &[impl AsRef<str>]) -> Option<Self> {
        let (wanted, seeds) =
            (telling(draft.concept.unwrap_or(&draft.text)), seeds.iter().map(|seed| telling(seed.as_ref())));
        let seeds = Vec::from_iter(seeds.filter(|words| !words.is_empty()));
        let rated = |span: Span| {
            let words = telling(span.text(paper));
            let of_seed = seeds.iter().map(|seed| copy_rate(seed, &words)).fold(0.0, f64::max);
            let (shared, is_concept) = (copy_rate(&wanted, &words), draft.concept.is_some());
            // "Adversarial attacks on machine learning" does not name adversarial learning.
            let states_it =
                is_concept && of_seed == 1.0 && words.windows(wanted.len().max(1)).any(|run| run == wanted);
            let merit = shared + f64::from(states_it) + if is_concept { of_seed } else { 0.0 };
            // One word of two would make a paper on the cerebral cortex the nearest to "cerebral amyloidosis".
            (shared > if is_concept { 0.5 } else { 0.0 }).then_some((merit, shared as f32, states_it, span))
        };
        let spans = sentences(&paper.abstract_text).map(|bytes| Span::new(Field::Abstract, bytes));
        let all = spans.chain([Span::new(Field::Title, 0..paper.title.len())]).filter_map(rated);
        let (_, shared, states_it, span) = all.min_by(|one, other| other.0.total_cmp(&one.0))?;
        Some(Self { work: Work::of(paper), sentence: span.text(paper).to_owned(), span, states_it, shared })
    }
}

/// What is held against an idea.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Nothing. That is no proof that it is new.
    Kept,
    /// It is the context said again.
    CopiesContext,
    /// An earlier paper says it.
    CopiesEarlier,
}

/// An idea after its checks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged<'a> {
    /// Its last form, with only the inspirations that it bears out.
    pub draft: Draft<'a>,
    /// The earlier sentences with their cosines: any that state it, and then the nearest. If there are none, there is no evidence.
    pub nearest: Vec<(Earlier, f32)>,
    /// The share of it that is [`copied`] from the context.
    pub copied: f64,
    /// How often it was revised.
    pub revisions: usize,
    /// Whether it is a near copy.
    pub verdict: Verdict,
}

/// The settings of the checks. The cosines suit all-MiniLM-L6-v2.
#[derive(Clone, Debug)]
pub struct Novelty {
    /// From this cosine on, an earlier sentence is shown to the generator, which is asked for something else.
    pub similar: f32,
    /// How often that is done at most.
    pub rounds: usize,
    /// From this cosine on, the idea is a near copy of the sentence.
    pub same: f32,
    /// From this share of copied words on, it is a near copy of the context.
    pub copied: f64,
}

impl Default for Novelty {
    fn default() -> Self {
        Self { similar: 0.6, rounds: 2, same: 0.85, copied: 0.6 }
    }
}

impl Novelty {
    /// How many earlier sentences to set against an idea.
    pub const EARLIER: usize = 20;

    /// Checks `draft`, and has `generator` revise it while it is like earlier work or the context. `earlier` finds the sentences
    /// that may be nearest to a draft.
    pub fn judge<'a, E: From<Error>>(
        &self,
        brief: &Brief<'a>,
        generator: &dyn Generator,
        mut draft: Draft<'a>,
        earlier: impl Fn(&Draft<'_>) -> Result<Vec<Earlier>, E>,
    ) -> Result<Judged<'a>, E> {
        let mut revisions = 0;
        loop {
            let copied = copied(draft.concept.unwrap_or(&draft.text), &brief.problem);
            let mut found = earlier(&draft)?;
            // Once one states it, the others need not be encoded.
            if let Some(first) = found.iter().position(|it| it.states_it) {
                found = vec![found.swap_remove(first)];
            }
            let cosines = brief.library.cosines(&draft.text, found.iter().map(|it| it.sentence.as_str()))?;
            let mut nearest = Vec::from_iter(found.into_iter().zip(cosines));
            // The cosine of a plain proposal is mostly that of its seed.
            let merit = |(it, cosine): &(Earlier, f32)| cosine + draft.concept.map_or(0.0, |_| it.shared);
            nearest.sort_by(|one, other| merit(other).total_cmp(&merit(one)));

            let similar = nearest
                .iter()
                .filter(|(_, cosine)| *cosine >= self.similar)
                .map(|(it, _)| it.sentence.as_str());
            let similar = Vec::from_iter(
                (copied >= self.copied).then_some(brief.problem.context).into_iter().chain(similar),
            );
            if revisions < self.rounds
                && !similar.is_empty()
                && let Some(text) = generator.revise(brief, &draft.text, &similar)?
            {
                (draft.text, draft.concept, revisions) = (text, None, revisions + 1);
                continue;
            }
            let verdict = match nearest.first() {
                _ if copied >= self.copied => Verdict::CopiesContext,
                Some((it, cosine)) if it.states_it || (*cosine >= self.same && draft.concept.is_none()) => {
                    Verdict::CopiesEarlier
                }
                _ => Verdict::Kept,
            };
            if draft.concept.is_none() {
                draft.inspirations = borne_out(brief, &draft)?;
            }
            return Ok(Judged { draft, nearest, copied, revisions, verdict });
        }
    }
}

/// Those that it names, and then the nearest: one for each paper.
fn borne_out<'a>(
    brief: &Brief<'a>,
    Draft { text, inspirations, .. }: &Draft<'a>,
) -> Result<Vec<Inspiration<'a>>> {
    let sentences = inspirations.iter().map(|it| it.instance.map_or(it.text, |instance| &instance.sentence));
    let rated = inspirations.iter().zip(brief.library.cosines(text, sentences)?);
    let mut rated = Vec::from_iter(rated.map(|(it, cosine)| (*it, cosine + f32::from(names(text, it.text)))));
    rated.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut seen = foldhash::HashSet::default();
    rated.retain(|(it, merit)| *merit >= RELATED && seen.insert(&it.work.id));
    Ok(rated.into_iter().take(SOURCES).map(|(it, _)| it).collect())
}
