//! The default generator: concepts that answered similar problems, put as plain proposals.

use lbd_eval::copy_rate;

use super::words::{copied, is_answer, telling};
use super::{Brief, Draft, Drafts, DualEncoder, Generator, Inspiration, Instance, Predictor, Problem};
use crate::Result;

/// What each cue adds to the cosine of the backgrounds. They were set by reading answers.
const FIT: f32 = 0.4;
/// The seed tells the arguments of events from those of debates. With more weight, only its own field would come.
const NEAR_SEED: f32 = 0.25;
const IN_TITLE: f32 = 0.08;
const OF_USUAL_TYPE: f32 = 0.12;
const CONFIDENCE: f32 = 0.1;
const COPIED: f32 = -0.1;
/// A title is a poor witness to a paper's trouble.
const NO_BACKGROUND: f32 = -0.08;

/// Ranks the answers to the most similar problems. It needs no training and no server, and each of its ideas is a concept of
/// one paper.
///
/// The score is mostly the cosine of the two backgrounds, which finds the papers with the same trouble. The dual encoder's
/// cosine and a few cues then tell what such a paper did about it from what it only mentions.
#[derive(Clone)]
pub struct Proposals {
    name: String,
    ranker: DualEncoder,
}

impl Proposals {
    /// How many of the most similar problems lend their answers.
    pub const CONSIDERED: usize = 250;

    /// `ranker` judges the concepts.
    pub fn new(ranker: DualEncoder) -> Self {
        Self { name: format!("proposals by {}", ranker.name), ranker }
    }

    /// How well the concept of each of `instances` may answer the problem.
    pub fn scores(&self, brief: &Brief<'_>, instances: &[&Instance]) -> Result<Vec<f32>> {
        let problem = brief.problem;
        let near = |text| brief.library.cosines(text, instances.iter().map(|it| it.problem().context));
        let near_seed = near(problem.seed)?;
        let likeness = if problem.context.is_empty() { near_seed.clone() } else { near(problem.context)? };
        let fits = self.ranker.scores(brief, &Vec::from_iter(instances.iter().map(|it| &*it.concept)))?;
        let score = |at: usize| {
            likeness[at] + NEAR_SEED * near_seed[at] + FIT * fits[at] + cues(instances[at], &problem)
        };
        Ok((0..instances.len()).map(score).collect())
    }

    /// The specific concepts of the right direction and type, the best first, each with its score.
    pub fn leads<'a>(&self, brief: &Brief<'a>) -> Result<Vec<(Inspiration<'a>, f32)>> {
        let problem = brief.problem;
        let is_fit = |it: &&Instance| it.could_answer(&problem) && is_answer(&it.concept, problem.seed);
        let found = brief.nearest(Self::CONSIDERED)?.into_iter();
        let (found, instances): (Vec<_>, Vec<_>) =
            found.filter_map(|lead| Some((lead, lead.instance.filter(is_fit)?))).unzip();
        let mut leads = Vec::from_iter(found.into_iter().zip(self.scores(brief, &instances)?));
        leads.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(leads)
    }

    /// Each of `leads` as a plain proposal for `problem`.
    pub fn drafts<'a>(problem: Problem<'a>, leads: Vec<(Inspiration<'a>, f32)>) -> Drafts<'a> {
        Box::new(leads.into_iter().map(move |(lead, _)| {
            Ok(Draft {
                text: problem.proposal(lead.text),
                concept: Some(lead.text),
                inspirations: vec![lead],
            })
        }))
    }
}

fn cues(instance: &Instance, problem: &Problem<'_>) -> f32 {
    let Instance { source, concept, kind, confidence, .. } = instance;
    let in_title = copy_rate(&telling(concept), &telling(&source.work.title)) as f32;
    IN_TITLE * in_title
        + OF_USUAL_TYPE * f32::from(kind == problem.sought())
        + CONFIDENCE * confidence
        + COPIED * copied(concept, problem) as f32
        + NO_BACKGROUND * f32::from(source.context.is_empty())
}

impl Generator for Proposals {
    fn name(&self) -> &str {
        &self.name
    }

    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> Result<Drafts<'a>> {
        Ok(Self::drafts(brief.problem, self.leads(brief)?))
    }
}

impl Predictor for Proposals {
    fn name(&self) -> &str {
        &self.name
    }

    fn predict(&self, brief: &Brief<'_>, count: usize) -> Result<Vec<(String, f32)>> {
        Ok(self
            .leads(brief)?
            .into_iter()
            .take(count)
            .map(|(lead, score)| (lead.text.to_owned(), score))
            .collect())
    }
}
