//! The answers that list papers, and what is found in them.

use super::Tabulate;
use crate::{
    Entry, Extracted, FoundRelation, Hit, Idea, Ideas, Note, Review, Search, Stories, Story, StoryPaper,
};
use lbd_corpus::Column::{self, Real, Text, Truth, Whole};

impl Tabulate for Search {
    const COLUMNS: &[Column] =
        &[Text("id"), Text("title"), Whole("year"), Real("score"), Truth("retracted"), Text("snippet")];

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |Hit { id, title, year, score, retracted, snippet, .. }: &Hit| {
            let year = year.map(|year| year.to_string()).unwrap_or_default();
            let snippet = snippet.as_ref().map(|snippet| snippet.sentence.clone()).unwrap_or_default();
            vec![id.clone(), title.clone(), year, score.to_string(), retracted.to_string(), snippet]
        };
        self.hits.iter().map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}

impl Tabulate for Stories {
    const COLUMNS: &[Column] = &[
        Whole("story"),
        Text("id"),
        Whole("year"),
        Text("title"),
        Text("label"),
        Text("sentence"),
        Real("distance"),
        Text("terms"),
        Text("clique"),
        Real("cost"),
        Real("p_value"),
        Real("q_value"),
        Real("dispersion"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let rows = |(story, rank): (&Story, usize)| {
            let row = |(at, paper): (usize, &StoryPaper)| {
                let own = [
                    rank.to_string(),
                    paper.id.clone(),
                    paper.year.map(|year| year.to_string()).unwrap_or_default(),
                    paper.title.clone(),
                    paper.label.clone(),
                    paper.quote.sentence.clone(),
                    story.distances.get(at).map(f32::to_string).unwrap_or_default(),
                    paper.terms.join("; "),
                    Vec::from_iter(paper.clique.iter().map(|other| other.id.as_str())).join("; "),
                ];
                let whole = [story.cost, story.p_value, story.q_value, story.dispersion]
                    .map(|value| format!("{value:?}"));
                own.into_iter().chain(whole).collect()
            };
            Vec::from_iter(story.papers.iter().enumerate().map(row))
        };
        self.stories.iter().zip(1..).flat_map(rows).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}

impl Tabulate for Review {
    const COLUMNS: &[Column] = &[
        Whole("topic"),
        Text("keywords"),
        Text("id"),
        Text("authors"),
        Whole("year"),
        Whole("citations"),
        Real("score"),
        Text("sentence"),
        Text("link"),
        Text("citing_id"),
        Text("citing_sentence"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.topics.iter().flat_map(|part| {
            part.entries.iter().map(|entry @ Entry { paper, citance, .. }| {
                let [citing, sentence] =
                    citance.as_ref().map(|it| [it.id.clone(), it.sentence.clone()]).unwrap_or_default();
                vec![
                    part.topic.number.to_string(),
                    part.topic.keywords.join("; "),
                    paper.id.clone(),
                    paper.label.clone(),
                    paper.year.map(|year| year.to_string()).unwrap_or_default(),
                    paper.citations.to_string(),
                    entry.score.to_string(),
                    entry.quotation(),
                    paper.link.clone().unwrap_or_default(),
                    citing,
                    sentence,
                ]
            })
        });
        rows.collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}

impl Tabulate for Extracted {
    const COLUMNS: &[Column] = &[
        Text("id"),
        Whole("year"),
        Text("tagger"),
        Text("head"),
        Text("head_type"),
        Text("type"),
        Text("tail"),
        Text("tail_type"),
        Truth("directed"),
        Real("confidence"),
        Truth("negated"),
        Text("sentence"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |FoundRelation {
                       head,
                       tail,
                       kind,
                       directed,
                       confidence,
                       negated,
                       entities,
                       evidence,
                       ..
                   }: &FoundRelation| {
            let (year, [head_kind, tail_kind]) =
                (self.year.map(|year| year.to_string()), entities.map(|at| &self.entities[at].kind));
            let words =
                [&self.id, &year.unwrap_or_default(), &self.tagger, head, head_kind, kind, tail, tail_kind]
                    .map(String::clone);
            let sentences = Vec::from_iter(evidence.iter().map(|quote| quote.sentence.as_str())).join(" … ");
            words
                .into_iter()
                .chain([directed.to_string(), confidence.to_string(), negated.to_string(), sentences])
                .collect()
        };
        self.relations.iter().map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        // A corpus may hold thousands of papers that have only a title.
        self.notes
            .iter()
            .filter(|note| **note != Note::OnlyTitle)
            .map(|note| format!("{}: {note}", self.id))
            .collect()
    }
}

impl Tabulate for Ideas {
    const COLUMNS: &[Column] = &[
        Text("idea"),
        Text("concept"),
        Real("copied"),
        Text("sources"),
        Text("source_sentence"),
        Text("nearest_id"),
        Text("nearest_sentence"),
        Real("similarity"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |idea: &Idea| {
            let nearest = idea.nearest_other().or(idea.nearest.first());
            let nearest =
                nearest.map(|it| [it.id.clone(), it.quote.sentence.clone(), it.similarity.to_string()]);
            let own = [
                idea.text.clone(),
                idea.concept.clone().unwrap_or_default(),
                idea.copied.to_string(),
                Vec::from_iter(idea.sources.iter().map(|source| source.id.as_str())).join("; "),
                idea.sources.first().map(|source| source.quote.sentence.clone()).unwrap_or_default(),
            ];
            own.into_iter().chain(nearest.unwrap_or_default()).collect()
        };
        self.ideas.iter().map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}
