//! A review of an area: its topics, each with sentences of its key papers.

mod answer;
#[cfg(feature = "formats")]
mod latex;
#[cfg(feature = "formats")]
mod markdown;
mod places;
mod prose;

use std::collections::BTreeSet;
use std::sync::Arc;

use lbd_core::Stage;
use lbd_corpus::text::fold;
use lbd_corpus::{Field, Paper};
use lbd_gen::review::{Article, Said, SentenceScorer, Statement, Surface, best_citance, glosses};
use lbd_ie::extraction::Span;
use lbd_ie::name_key;
use lbd_retrieve::{Highlighter, Query};
use rayon::prelude::*;

pub use self::answer::{CitingSentence, Entry, Review, ReviewTopic};
use self::places::Prospect;
use crate::map::label;
use crate::{Area, Literature, Map, MapParams, MappedPaper, Note, Quote, Result};

/// What a sentence counts for if it has none of the query's terms.
const OFF_QUERY: f32 = 0.55;

/// The settings of [`Literature::review`].
#[derive(Clone)]
pub struct ReviewParams {
    /// How many papers to quote.
    pub papers: usize,
    /// What scores their sentences. The default needs no model; `BertSum`, in [`generation::review`](lbd_gen::review), is better.
    pub scorer: Arc<dyn SentenceScorer>,
}

impl ReviewParams {
    /// The default number of papers.
    pub const PAPERS: usize = 30;
}

impl Default for ReviewParams {
    fn default() -> Self {
        Self { papers: Self::PAPERS, scorer: Arc::new(Surface::shipped()) }
    }
}

/// A paper that may be quoted.
struct Source<'a> {
    mapped: &'a MappedPaper,
    paper: Paper,
    statements: Vec<Statement>,
}

impl Source<'_> {
    /// Its entry for the first of `ranked` that has not been said, or else for its title.
    fn entry(
        &self,
        ranked: Vec<(Statement, f32)>,
        said: &mut Said,
        highlighter: &Highlighter,
    ) -> Option<Entry> {
        let Self { mapped, paper, .. } = self;
        let title =
            (!paper.title.is_empty()).then_some((Span::new(Field::Title, 0..paper.title.len()), false, 0.0));
        let article = Article::new(paper);
        let options =
            ranked.into_iter().map(|(it, score)| (it.span, it.span != article.spans()[it.number], score));
        let (span, is_trimmed, score) =
            options.chain(title).find(|(span, ..)| said.insert(span.text(paper)))?;
        let sentence = span.text(paper);
        Some(Entry {
            paper: (*mapped).clone(),
            quote: Quote::new(paper, span.field, span.start..span.end, highlighter.marks(sentence)),
            is_trimmed,
            score,
            abbreviations: glosses(paper, sentence)
                .into_iter()
                .map(|forms| forms.map(String::from))
                .collect(),
            citance: None,
        })
    }
}

/// For the query's terms, and for two words that stand alone together as a phrase too.
fn highlighter(query: Option<&Query>) -> Highlighter {
    let runs = query.into_iter().flat_map(Query::wanted).filter_map(|part| match part {
        Query::Words(words) if words.split(' ').count() == 2 => Some(words.as_str()),
        _ => None,
    });
    Highlighter::of_phrases(query.into_iter().flat_map(Query::terms).chain(runs))
}

/// Only what a bibliography prints.
fn reference(paper: Paper) -> Paper {
    Paper {
        id: paper.id,
        pmid: paper.pmid,
        doi: paper.doi,
        pmcid: paper.pmcid,
        arxiv: paper.arxiv,
        anthology: paper.anthology,
        openalex: paper.openalex,
        s2: paper.s2,
        citation_key: paper.citation_key,
        title: paper.title,
        year: paper.year,
        authors: paper.authors,
        venue: paper.venue,
        volume: paper.volume,
        issue: paper.issue,
        pages: paper.pages,
        retracted: paper.retracted,
        ..Paper::default()
    }
}

impl Literature {
    /// Reviews an area, by the method of Nikiforovskaya et al. (2020). It is [`map`](Self::map) with its defaults, and then
    /// [`review_map`](Self::review_map).
    pub fn review(&self, area: impl Into<Area>, params: &ReviewParams) -> Result<Review> {
        self.review_map(&self.map(area, &MapParams::default())?, params)
    }

    /// Shares the places among the topics of one of its maps, and quotes from each paper the sentence that best states its own
    /// contribution or finding. A paper with no such sentence comes last in its topic, and is quoted by its title.
    pub fn review_map(&self, map: &Map, params: &ReviewParams) -> Result<Review> {
        let highlighter = highlighter(map.query.as_ref());
        let sources = map
            .papers
            .par_iter()
            .map(|mapped| self.source(mapped, &highlighter))
            .collect::<Result<Vec<_>>>()?;
        let prospects = Vec::from_iter(
            sources.iter().map(|source| Prospect::new(source.mapped, &source.statements, map.order)),
        );
        let mut queue = places::queue(&prospects, &map.topics).into_iter().map(|at| &sources[at]);

        let (mut entries, mut said) = (Vec::<Entry>::new(), Said::default());
        let stage = Stage::begin(&*self.progress, "Choosing sentences", params.papers.min(sources.len()));
        // A second round is needed only where one paper repeats another.
        while let round @ [_, ..] = &Vec::from_iter(queue.by_ref().take(params.papers - entries.len()))[..] {
            let rank = |source: &&Source<'_>| {
                let ranked = Article::new(&source.paper).rank(source.statements.clone(), &*params.scorer)?;
                Ok(stage.advance(1).map(|()| ranked)?)
            };
            let ranked = round.par_iter().with_max_len(1).map(rank).collect::<Result<Vec<_>>>()?;
            entries.extend(
                round
                    .iter()
                    .zip(ranked)
                    .filter_map(|(source, ranked)| source.entry(ranked, &mut said, &highlighter)),
            );
        }
        drop(stage);
        for entry in &mut entries {
            entry.citance = self.citing_sentence(&entry.paper.id)?;
        }
        entries.sort_by_cached_key(|Entry { paper, .. }| {
            (paper.topic, paper.year.unwrap_or(i32::MAX), paper.id.clone())
        });
        let mut glossed = BTreeSet::new();
        for Entry { abbreviations, .. } in &mut entries {
            abbreviations.retain(|forms| glossed.insert(forms.each_ref().map(|form| name_key(form))));
        }

        let titles = entries.iter().filter(|entry| entry.quote.field == Field::Title).count();
        let is_bare =
            sources.iter().all(|source| source.paper.texts().all(|(field, _)| field == Field::Title));
        let quoted =
            entries.iter().flat_map(|entry| entry.citance.iter().map(|it| &it.id).chain([&entry.paper.id]));
        let mut bibliography = BTreeSet::from_iter(quoted)
            .into_iter()
            .map(|id| self.paper(id).map(reference))
            .collect::<Result<Vec<_>>>()?;
        bibliography.sort_by_cached_key(|paper| fold(&label(paper)));
        let topic = |topic: &crate::MapTopic| ReviewTopic {
            topic: topic.clone(),
            entries: entries.iter().filter(|entry| entry.paper.topic == topic.number).cloned().collect(),
        };
        let note = (titles > 0).then_some(if is_bare { Note::NoAbstracts } else { Note::Titles(titles) });
        Ok(Review {
            title: map.title.clone(),
            matching: map.matching,
            mapped: map.papers.len(),
            topics: map.topics.iter().map(topic).collect(),
            ties: map.topic_ties(),
            modularity: map.modularity,
            overview: map.overview.clone(),
            scorer: params.scorer.name().to_owned(),
            bibliography,
            notes: map.notes.iter().cloned().chain(note).collect(),
            corpus: map.corpus,
        })
    }

    /// Whether any paper of `map` has more than a title, and so gives a scorer something to read.
    pub fn has_text(&self, map: &Map) -> bool {
        let mut papers = map.papers.iter().filter_map(|mapped| self.paper(&mapped.id).ok());
        papers.any(|paper| !paper.abstract_text.is_empty() || !paper.sections.is_empty())
    }

    /// Its statements weigh more as they hold more of the query.
    fn source<'a>(&self, mapped: &'a MappedPaper, highlighter: &Highlighter) -> Result<Source<'a>> {
        let paper = self.paper(&mapped.id)?;
        let mut statements = Article::new(&paper).statements();
        for statement in &mut statements {
            statement.weight *=
                OFF_QUERY + (1.0 - OFF_QUERY) * highlighter.coverage(statement.span.text(&paper));
        }
        Ok(Source { mapped, paper, statements })
    }

    fn citing_sentence(&self, id: &str) -> Result<Option<CitingSentence>> {
        let citances = self.citances(id)?;
        let Some((best, sentence)) = best_citance(&self.paper(id)?, &citances) else { return Ok(None) };
        let (id, sentence) = (best.citing.clone(), sentence.to_owned());
        Ok(Some(CitingSentence { label: label(&self.paper(&id)?), id, sentence }))
    }
}
