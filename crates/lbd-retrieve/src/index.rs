//! Searching shards as one index.

use lbd_corpus::Paper;
use lbd_corpus::text::{Gap, Term as Word, is_stop_word, lemma, terms};
use roaring::RoaringBitmap;
use tantivy::query::{Bm25StatisticsProvider, EnableScoring, PhraseQuery, TermQuery};
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{Searcher, Term};

use crate::Found;
use crate::shard::TEXT;
use crate::{Error, Query, Result, Shard, analyzer};

/// BM25 (k₁ 1.2, b 0.75) over the stems of each paper's title, abstract, full text and headings.
#[derive(Clone)]
pub struct KeywordIndex {
    /// Each with the caller's number for each of its papers.
    shards: Vec<(Shard, Vec<u32>)>,
    numbers: RoaringBitmap,
}

impl KeywordIndex {
    /// Indexes `papers`, which are numbered by their position.
    pub fn of(papers: &[Paper]) -> Result<Self> {
        Ok(Self::new(vec![(Shard::of(papers)?, (0..papers.len() as u32).collect())]))
    }

    /// Joins shards. With each goes the number by which to call each of its papers; memory is linear in
    /// the largest number.
    pub fn new(shards: Vec<(Shard, Vec<u32>)>) -> Self {
        Self { numbers: set_of(shards.iter().flat_map(|(_, numbers)| numbers).copied()), shards }
    }

    /// The best `top` papers for `query`.
    pub fn search(&self, query: &Query, top: usize) -> Result<Found> {
        let (matching, scores) = self.scores(query)?;
        Ok(Found::best(matching, &scores, top))
    }

    /// The papers that match `query`, and a score for every number up to the last, which is 0 for the others.
    pub fn scores(&self, query: &Query) -> Result<(RoaringBitmap, Vec<f32>)> {
        let mut scores = vec![0.0; self.numbers.max().map_or(0, |last| last as usize + 1)];
        let matching = self.evaluate(query, &mut scores)?;
        (&self.numbers - &matching).iter().for_each(|paper| scores[paper as usize] = 0.0);
        Ok((matching, scores))
    }

    /// The papers in which the words of `phrase` stand together.
    pub fn papers_with(&self, phrase: &str) -> Result<RoaringBitmap> {
        self.score_phrase(phrase, &mut [])
    }

    /// Tantivy scores each word and phrase. They are summed here, in the order of the query, so that a
    /// score does not depend on how the papers are split into shards.
    fn evaluate(&self, query: &Query, scores: &mut [f32]) -> Result<RoaringBitmap> {
        let all = |sets: Vec<RoaringBitmap>| roaring::MultiOps::intersection(sets);
        let any = |sets: Vec<RoaringBitmap>| roaring::MultiOps::union(sets);
        let mut each = |parts: &[Query]| {
            parts.iter().map(|part| self.evaluate(part, scores)).collect::<Result<Vec<_>>>()
        };
        Ok(match query {
            Query::And(parts) => all(each(parts)?),
            Query::Or(parts) => any(each(parts)?),
            Query::Not(part) => &self.numbers - self.evaluate(part, &mut [])?,
            Query::Phrase(phrase) => self.score_phrase(phrase, scores)?,
            Query::Words(words) => all(self.score_words(words, scores)?),
            Query::Plain(parts) => {
                let (mut required, mut optional) = (Vec::new(), Vec::new());
                for part in parts {
                    match part {
                        Query::Words(words) => optional.extend(self.score_words(words, scores)?),
                        _ => required.push(self.evaluate(part, scores)?),
                    }
                }
                if required.is_empty() { any(optional) } else { all(required) }
            }
        })
    }

    fn score_words(&self, words: &str, scores: &mut [f32]) -> Result<Vec<RoaringBitmap>> {
        units(words).into_iter().map(|unit| self.score_phrase(unit, scores)).collect()
    }

    /// Adds to `scores`, unless that is empty.
    fn score_phrase(&self, phrase: &str, scores: &mut [f32]) -> Result<RoaringBitmap> {
        let stems = analyzer::phrase(phrase).into_iter();
        let mut stems: Vec<(usize, Term)> =
            stems.map(|(position, stem)| (position, Term::from_field_text(TEXT, &stem))).collect();
        let query: Box<dyn tantivy::query::Query> = match stems.len() {
            0 => return Ok(RoaringBitmap::new()),
            1 => Box::new(TermQuery::new(stems.remove(0).1, IndexRecordOption::WithFreqs)),
            _ => Box::new(PhraseQuery::new_with_offset(stems)),
        };
        let Some(first) = self.searchers().next() else { return Ok(RoaringBitmap::new()) };
        let weight = query
            .weight(EnableScoring::enabled_from_statistics_provider(&Statistics(self), first))
            .map_err(Error::engine)?;
        let mut papers = Vec::new();
        for (shard, numbers) in &self.shards {
            let mut add = |document: u32, score: f32| {
                let paper = numbers[document as usize];
                papers.push(paper);
                scores.get_mut(paper as usize).into_iter().for_each(|sum| *sum += score);
            };
            shard
                .searcher
                .segment_readers()
                .iter()
                .try_for_each(|segment| weight.for_each(segment, &mut add))
                .map_err(Error::engine)?;
        }
        Ok(set_of(papers))
    }

    fn searchers(&self) -> impl Iterator<Item = &Searcher> {
        self.shards.iter().map(|(shard, _)| &shard.searcher)
    }
}

/// By way of plain bits, which take numbers in any order.
fn set_of(numbers: impl IntoIterator<Item = u32>) -> RoaringBitmap {
    let mut bits = Vec::new();
    for number in numbers {
        bits.resize(bits.len().max(number as usize / 8 + 1), 0);
        bits[number as usize / 8] |= 1 << (number % 8);
    }
    RoaringBitmap::from_lsb0_bytes(0, &bits)
}

/// Of all the shards together.
struct Statistics<'a>(&'a KeywordIndex);

impl Bm25StatisticsProvider for Statistics<'_> {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        self.0.searchers().map(|searcher| searcher.total_num_tokens(field)).sum()
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        self.0.searchers().map(Searcher::total_num_docs).sum()
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        self.0.searchers().map(|searcher| searcher.doc_freq(term)).sum()
    }
}

/// What to look for in unquoted words: each word, where a name such as "IL-1β" or "p53" stays in one
/// piece. Function words are dropped, unless there is nothing else.
pub(crate) fn units(words: &str) -> Vec<&str> {
    let terms: Vec<Word<'_>> = terms(words).collect();
    let is_short = |word: &Word<'_>| {
        word.text.chars().count() <= 2 && !word.text.contains(|c: char| c.is_ascii_lowercase())
    };
    let is_one_name = |one: &Word<'_>, other: &Word<'_>| {
        other.gap == Gap::Fused || (other.gap == Gap::Hyphen && (is_short(one) || is_short(other)))
    };
    let all: Vec<&str> = terms
        .chunk_by(is_one_name)
        .map(|name| &words[name[0].start..name[name.len() - 1].span().end])
        .collect();
    let is_acronym = |unit: &str| unit.len() > 1 && !unit.contains(char::is_lowercase);
    let telling: Vec<&str> =
        all.iter().copied().filter(|unit| is_acronym(unit) || !is_stop_word(&lemma(unit))).collect();
    if telling.is_empty() { all } else { telling }
}
