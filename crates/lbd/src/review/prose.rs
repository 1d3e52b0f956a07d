//! The wording that every form of a review shares.

use lbd_corpus::{Field, Paper};

use super::{Entry, Review};
use crate::{Leader, MapTopic, MappedPaper, Rising, YearCount, counted as count};

/// Papers are counted in at most so many periods.
const PERIODS: i64 = 8;

/// ", 1990 to 2024".
fn span(years: &[YearCount]) -> String {
    match years {
        [] => String::new(),
        [only] => format!(", {}", only.year),
        [first, .., last] => format!(", {} to {}", first.year, last.year),
    }
}

/// The papers in each period of one length, of which the last ends with the last year.
fn periods(years: &[YearCount]) -> Vec<String> {
    let Some((first, last)) =
        years.first().zip(years.last()).map(|(first, last)| (i64::from(first.year), i64::from(last.year)))
    else {
        return Vec::new();
    };
    let length = (last - first) / PERIODS + 1;
    let period = |back: i64| {
        let (from, to) = ((last - (back + 1) * length + 1).max(first), last - back * length);
        let papers: usize =
            years.iter().filter(|it| (from..=to).contains(&it.year.into())).map(|it| it.papers).sum();
        if from == to { format!("{to}: {papers}") } else { format!("{from}–{to}: {papers}") }
    };
    (0..=(last - first) / length).rev().map(period).collect()
}

impl Review {
    /// A sentence on what it covers.
    pub fn summary(&self) -> String {
        let (papers, topics) = (count(self.mapped, "paper"), count(self.topics.len(), "topic"));
        format!("{papers}{}, in {topics}; {} quoted.", span(&self.overview.years), self.entries().count())
    }

    /// The overview as lists, each under its heading. Empty ones are left out.
    pub fn facts(&self) -> Vec<(&'static str, Vec<String>)> {
        let leaders = |all: &[Leader]| all.iter().map(|it| format!("{} ({})", it.name, it.papers)).collect();
        let named = |paper: &MappedPaper| format!("{}, “{}”", paper.label, paper.title.trim_end_matches('.'));
        let influential =
            |paper: &MappedPaper| format!("{} ({})", named(paper), count(paper.citations, "citation"));
        let rising = |Rising { paper, since, recent, earlier }: &Rising| {
            format!("{} ({recent} citations since {since}, up from {earlier})", named(paper))
        };
        let facts = [
            ("Papers by year", periods(&self.overview.years)),
            ("Leading authors", leaders(&self.overview.authors)),
            ("Leading venues", leaders(&self.overview.venues)),
            ("Highest PageRank", self.overview.influential.iter().map(influential).collect()),
            ("Rising", self.overview.rising.iter().map(rising).collect()),
        ];
        facts
            .into_iter()
            .filter(|(_, items): &(_, Vec<String>)| self.mapped > 1 && !items.is_empty())
            .collect()
    }

    /// How a bibliography lists `paper`, less its link.
    pub fn reference(paper: &Paper) -> String {
        const AUTHORS: usize = 6;
        let more = if paper.authors.len() > AUTHORS { " et al" } else { "" };
        let authors = paper.authors[..paper.authors.len().min(AUTHORS)].join("; ") + more;
        let place = Vec::from_iter(
            [&paper.venue, &paper.volume, &paper.pages].into_iter().filter(|it| !it.is_empty()).cloned(),
        );
        let year = paper.year.map(|year| year.to_string()).unwrap_or_default();
        let parts = [
            authors,
            year,
            paper.title.clone(),
            place.join(", "),
            if paper.retracted { "Retracted".into() } else { String::new() },
        ];
        let ended = |part: String| if part.ends_with(['.', '?', '!']) { part } else { part + "." };
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()).map(ended)).join(" ")
    }
}

impl MapTopic {
    /// "64 papers, 1990 to 2024".
    pub fn summary(&self) -> String {
        count(self.papers, "paper") + &span(&self.years)
    }
}

impl Entry {
    /// Its sentence on one line, with an ellipsis for an opening that was left out.
    pub fn quotation(&self) -> String {
        let words = self.is_trimmed.then_some("…").into_iter().chain(self.quote.sentence.split_whitespace());
        Vec::from_iter(words).join(" ")
    }

    /// "score 0.12, 31 citations".
    pub fn figures(&self) -> String {
        let score = if self.quote.field == Field::Title {
            "title".into()
        } else {
            format!("score {:.3}", self.score)
        };
        format!("{score}, {}", count(self.paper.citations, "citation"))
    }

    /// "AD: Alzheimer's disease; …", if it has abbreviations.
    pub fn glossary(&self) -> Option<String> {
        let glosses =
            Vec::from_iter(self.abbreviations.iter().map(|[short, long]| format!("{short}: {long}")));
        (!glosses.is_empty()).then(|| glosses.join("; "))
    }
}
