//! Makes a paper's mentions agree with each other, and with its abbreviations and brackets.
//!
//! The tags are chosen a sentence at a time, and so miss what the rest of the paper makes plain.

use std::ops::Range;

use foldhash::HashMap;
use lbd_corpus::Paper;

use super::layout::{Layout, Phrase, kind_of};
use crate::abbreviation::in_sentence;
use crate::extraction::Span;
use crate::extraction::names::group;

/// A name of more words is not sought again.
const NAME_WORDS: usize = 6;

struct Mender<'a> {
    paper: &'a Paper,
    layout: &'a Layout,
    /// In order, and apart.
    phrases: Vec<Phrase>,
}

pub(super) fn mend(paper: &Paper, layout: &Layout, phrases: Vec<Phrase>) -> Vec<Phrase> {
    let mut mender = Mender { paper, layout, phrases };
    mender.join_neighbours();
    mender.close_brackets();
    mender.follow_abbreviations();
    mender.repeat_symbols();
    mender.phrases
}

impl<'a> Mender<'a> {
    fn text(&self, words: &Range<usize>) -> &'a str {
        self.layout.span(words).text(self.paper)
    }

    fn word(&self, at: usize) -> &'a str {
        self.layout.words.get(at).map_or("", |word| word.text(self.paper))
    }

    fn is_attached(&self, at: usize) -> bool {
        self.layout.words.get(at).is_some_and(|word| at > 0 && self.layout.words[at - 1].end == word.start)
    }

    /// The phrases that touch `words`.
    fn touching(&self, words: &Range<usize>) -> &[Phrase] {
        let rest = &self.phrases[self.phrases.partition_point(|phrase| phrase.words.end <= words.start)..];
        &rest[..rest.partition_point(|phrase| phrase.words.start < words.end)]
    }

    /// The earlier of two that overlap stays, or the longer if they start together.
    fn add(&mut self, more: Vec<Phrase>) {
        self.phrases.extend(more);
        self.phrases.sort_by_key(|phrase| (phrase.words.start, std::cmp::Reverse(phrase.words.end)));
        self.phrases.dedup_by(|next, last| next.words.start < last.words.end);
    }

    /// "Frontotemporal" and "dementia".
    fn join_neighbours(&mut self) {
        self.phrases.dedup_by(|next, last| {
            let is_one = last.words.end == next.words.start
                && (last.sentence, last.kind) == (next.sentence, next.kind);
            if is_one {
                (last.words.end, last.confidence) = (next.words.end, last.confidence.max(next.confidence));
            }
            is_one
        });
    }

    /// "Vitamin B(12)" gets its subscript, and no name stops inside a bracket that it opened.
    fn close_brackets(&mut self) {
        let closed = |phrase: &Phrase| {
            let (Range { start, end }, text) = (phrase.words.clone(), self.text(&phrase.words));
            let is_open = text.matches('(').count() > text.matches(')').count();
            let has_subscript =
                self.word(end) == "(" && self.is_attached(end) && self.word(end + 1).parse::<u8>().is_ok();
            let last = if is_open { end } else { end + 2 };
            let fits = (is_open || has_subscript)
                && self.word(last) == ")"
                && last < self.layout.sentences[phrase.sentence].end;
            fits.then(|| Phrase { words: start..last + 1, ..*phrase })
        };
        self.add(self.phrases.iter().filter_map(closed).collect());
    }

    /// A short form is what its long form is: a mention of that type, or none.
    fn follow_abbreviations(&mut self) {
        let (mut more, mut doubted) = (Vec::new(), foldhash::HashSet::default());
        for (sentence, words) in self.layout.sentences.iter().enumerate() {
            let Span { field, start, end } = self.layout.span(words);
            for found in in_sentence(self.paper.text(field), start..end) {
                let [short, long] =
                    [found.short, found.long].map(|bytes| self.layout.words_in(Span::new(field, bytes)));
                match (self.touching(&long), self.touching(&short)) {
                    ([], _) => doubted.extend([self.text(&short)]),
                    ([own], []) if own.words.end == long.end && own.words.start <= long.start => {
                        more.push(Phrase { words: short, sentence, ..*own })
                    }
                    ([.., last], [own]) if own.words == short && own.kind == last.kind => {
                        more.push(Phrase { words: long, sentence, ..*own })
                    }
                    _ => {}
                }
            }
        }
        self.phrases = self
            .phrases
            .iter()
            .filter(|phrase| !doubted.contains(self.text(&phrase.words)))
            .cloned()
            .collect();
        self.add(more);
    }

    /// A name with a digit or an inner capital, such as "TREM2", is a mention wherever it stands.
    fn repeat_symbols(&mut self) {
        let mut symbols = HashMap::default();
        for same in group(self.phrases.iter().map(|phrase| self.text(&phrase.words))) {
            let kind = kind_of(&self.phrases, &same);
            let confidence =
                same.iter().map(|&at| self.phrases[at].confidence).sum::<f32>() / (same.len() + 1) as f32;
            let text = self.text(&self.phrases[same[0]].words);
            if text.contains(char::is_alphabetic)
                && text.chars().skip(1).any(|mark| mark.is_uppercase() || mark.is_numeric())
            {
                symbols.insert(text, (kind, confidence));
            }
        }
        let mut more = Vec::new();
        for (sentence, words) in self.layout.sentences.iter().enumerate() {
            for start in words.clone() {
                let free = (start + 1..=words.end.min(start + NAME_WORDS))
                    .map(|end| start..end)
                    .take_while(|words| self.touching(words).is_empty());
                more.extend(free.filter_map(|words| {
                    symbols.get(self.text(&words)).map(|&(kind, confidence)| Phrase {
                        words,
                        sentence,
                        kind,
                        confidence,
                    })
                }));
            }
        }
        self.add(more);
    }
}
