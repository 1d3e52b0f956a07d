//! Which chain of papers leads from here to there (Hossain et al. 2012).

mod clarity;
mod ends;
mod narrate;
mod reading;
mod shelf;

use std::collections::BTreeSet;

use lbd_eval::{Grid, grid_svg};
use lbd_story::{Cohesion, ContextOverlap, Storyteller};
use serde::Serialize;

use self::ends::{End, papers_of};
use self::reading::Reader;
pub(crate) use self::shelf::Shelf;
use crate::{Cited, Error, Extent, Literature, Note, Quote, Result, Subject};

const SIGNIFICANCE: f64 = 0.05;
/// About the weight of two fairly specific concepts.
const DAMPING: f32 = 8.0;

/// The settings of [`Literature::story`].
#[derive(Clone, Debug)]
pub struct StoryParams {
    /// The greatest Soergel distance of a step. With `None`, the strictest that gives readable stories is found.
    pub theta: Option<f32>,
    /// The size of the clique that holds each step.
    pub clique: usize,
    /// How many cliques around each paper are followed. With `None`, all are.
    pub branching: Option<usize>,
    /// Whether neighbours come from the concept lattice, as in the paper, and not from the exact index.
    pub lattice: bool,
    /// Whether stories must pass the tests of significance, context and cohesion.
    pub filters: bool,
    /// The least Jaccard coefficient of the context terms at each step.
    pub overlap: f32,
    /// About how many pairs of a first and a last paper are tried.
    pub pairs: usize,
    /// Papers, and concepts whose papers, no story may use.
    pub avoid: Vec<String>,
    /// How many stories to give.
    pub top: usize,
}

impl Default for StoryParams {
    fn default() -> Self {
        let lbd_story::StoryParams { theta, clique, branching, top, .. } = lbd_story::StoryParams::default();
        Self {
            theta,
            clique,
            branching,
            lattice: false,
            filters: true,
            overlap: 0.08,
            pairs: 1000,
            avoid: Vec::new(),
            top,
        }
    }
}

/// The answer to [`Literature::story`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stories {
    /// How each start was understood.
    pub from: Vec<StoryEnd>,
    /// Likewise each end.
    pub to: Vec<StoryEnd>,
    /// The threshold that was used.
    pub theta: f32,
    /// The size of the cliques.
    pub clique: usize,
    /// The best distinct stories.
    pub stories: Vec<Story>,
    /// How many papers stories may use: those with an abstract that are not reviews.
    pub usable_papers: usize,
    /// How many of them the search could use. In a large corpus, those are the nearest to the ends.
    pub searched_papers: usize,
    /// How many clusters the usable ones fall into.
    pub clusters: usize,
    /// How many pairs of a first and a last paper were tried.
    pub pairs: usize,
    /// How many stories were left after each stage.
    pub stages: Vec<StoryStage>,
    /// What a reader must know.
    pub notes: Vec<Note>,
    /// The papers that it rests on.
    pub corpus: Extent,
}

/// What stories start from or lead to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum StoryEnd {
    /// One paper.
    Paper(Cited),
    /// A concept, a phrase or a query.
    Concept(Subject),
}

/// A stage of the pipeline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StoryStage {
    /// "search", "significance", "context" or "cohesion".
    pub name: String,
    /// The stories that were left after it.
    pub stories: usize,
}

/// A chain of papers, each close to the next.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Story {
    /// From the first to the last.
    pub papers: Vec<StoryPaper>,
    /// The Soergel distance of each step.
    pub distances: Vec<f32>,
    /// Their sum.
    pub cost: f64,
    /// The product of the steps' p-values.
    pub p_value: f64,
    /// Its q-value among all the stories found.
    pub q_value: f64,
    /// From 0 to 1. It is 1 where only consecutive papers are close.
    pub dispersion: f64,
    /// The positions of the other pairs that are close.
    pub shortcuts: Vec<[usize; 2]>,
    /// How many clusters it passes through.
    pub clusters: usize,
}

/// A paper of a story, and the step that leaves it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StoryPaper {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its year.
    pub year: Option<i32>,
    /// The concept that was asked for, at an end, or else the one that it dwells on most.
    pub label: String,
    /// Its sentence in the story.
    #[serde(flatten)]
    pub quote: Quote,
    /// The concepts that this sentence shares with the next.
    pub concepts: Vec<String>,
    /// The heaviest terms that it shares with the next paper.
    pub terms: Vec<String>,
    /// The other papers of the clique that holds it and the next.
    pub clique: Vec<Cited>,
    /// The chance of such a clique among the papers that share a term with it. The last paper has none.
    pub p_value: Option<f64>,
}

impl Stories {
    /// The id of each paper in a story or a clique, in order and with repeats.
    pub fn paper_ids(&self) -> impl Iterator<Item = &str> {
        let papers = self.stories.iter().flat_map(|story| &story.papers);
        papers
            .flat_map(|paper| [&paper.id].into_iter().chain(paper.clique.iter().map(|other| &other.id)))
            .map(String::as_str)
    }

    /// The dispersion plot of each story, as an SVG document.
    pub fn svg(&self) -> String {
        let grid = |(story, rank): (&Story, usize)| Grid {
            title: format!("Story {rank}: dispersion {:.2} at θ {}", story.dispersion, self.theta),
            labels: story.papers.iter().map(|paper| format!("{} [{}]", paper.label, paper.id)).collect(),
            filled: (1..story.papers.len())
                .map(|next| [next - 1, next])
                .chain(story.shortcuts.iter().copied())
                .collect(),
        };
        grid_svg(&Vec::from_iter(self.stories.iter().zip(1..).map(grid)))
    }
}

impl Literature {
    /// Chains of papers that lead from any of `from` to any of `to`, with one sentence from each paper. A name is
    /// the id of a paper, or else is read as in [`connect`](Self::connect). Semicolons separate several. Where
    /// some of them cannot serve, the others do, and a note says so.
    pub fn story(
        &self,
        from: &[impl AsRef<str>],
        to: &[impl AsRef<str>],
        params: &StoryParams,
    ) -> Result<Stories> {
        let (shelf, mut failures) = (self.shelf()?, Vec::new());
        let ends = [self.resolve_ends(from, &mut failures)?, self.resolve_ends(to, &mut failures)?];
        if let [[a], [c]] = ends.each_ref().map(Vec::as_slice)
            && a.resolved.is_same(&c.resolved)
        {
            return Err(Error::SameEnd { name: a.resolved.name.clone() });
        }
        let mut unavoided = Vec::new();
        let avoided = papers_of(&self.resolve_ends(&params.avoid, &mut unavoided)?);
        let pairs = self.pairs_between(&ends, &avoided, params.pairs, &mut failures)?;
        if pairs.is_empty() {
            return Err(failures.into_iter().next().unwrap_or(Error::NoEnds));
        }
        let left_out = failures
            .iter()
            .chain(&unavoided)
            .map(Error::to_string)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(Note::LeftOut);
        let (reader, avoided) = (Reader::new(self, &ends)?, Vec::from_iter(shelf.documents_of(&avoided)));
        let context = ContextOverlap { sentences: &reader, least: params.overlap };
        let cohesion = Cohesion { sentences: &reader, damping: DAMPING };
        let mut teller = Storyteller::new(&shelf.index).avoiding(&avoided).progress(&*self.progress);
        if params.lattice {
            teller = teller.successors(self.lattice()?);
        }
        if params.filters {
            teller = teller.filter(&context).filter(&cohesion);
        }
        let &StoryParams { theta, clique, branching, top, .. } = params;
        let significance = params.filters.then_some(SIGNIFICANCE);
        let telling = teller.tell(
            &pairs,
            &lbd_story::StoryParams {
                theta,
                clique,
                branching,
                significance,
                top,
                seed: self.seed,
                ..Default::default()
            },
        )?;
        let stories = telling
            .stories
            .into_iter()
            .filter_map(|story| reader.narrate(story, &cohesion).transpose())
            .collect::<Result<_>>()?;
        reader.finish()?;
        let emptied = telling.stages.iter().find(|(_, left)| *left == 0);
        let emptied =
            emptied.map(|(stage, _)| Note::NoStory { stage: stage.clone(), cures: params.cures(stage) });
        let concepts = ends.iter().flatten().filter(|end| !end.is_paper);
        let describe = |ends: &[End]| ends.iter().map(|end| self.describe_end(end)).collect::<Result<_>>();
        Ok(Stories {
            from: describe(&ends[0])?,
            to: describe(&ends[1])?,
            theta: telling.theta,
            clique,
            stories,
            usable_papers: shelf.papers.len(),
            searched_papers: telling.searched,
            clusters: self.clusters()?.count(),
            pairs: pairs.len(),
            stages: telling.stages.into_iter().map(|(name, stories)| StoryStage { name, stories }).collect(),
            notes: concepts
                .flat_map(|end| end.resolved.notes())
                .chain(left_out)
                .chain(self.retraction_note()?)
                .chain(emptied)
                .collect(),
            corpus: self.extent()?,
        })
    }
}

impl StoryParams {
    /// What to change when `stage` leaves no story.
    fn cures(&self, stage: &str) -> Vec<&'static str> {
        let [is_search, is_significance, is_context] =
            ["search", "significance", "context"].map(|name| name == stage);
        let cures = [
            (is_context, "lower the overlap"),
            (is_significance && self.theta.is_some(), "lower theta, or leave it out"),
            (!is_significance && self.theta.is_some(), "raise theta, or leave it out"),
            (!is_significance && self.clique > 2, "lower the clique size"),
            (is_search && self.branching.is_some(), "raise the branching, or leave it out"),
            (is_search && self.lattice, "use the exact successors"),
            (is_search && !self.avoid.is_empty(), "avoid less"),
            (!is_search, "turn the filters off"),
            (true, "add papers on what lies between the two"),
        ];
        cures.into_iter().filter(|(applies, _)| *applies).map(|(_, cure)| cure).collect()
    }
}
