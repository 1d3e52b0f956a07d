//! The default generator: concepts that answered similar problems, put as plain proposals.

use super::words::is_answer;
use super::{Brief, Draft, Drafts, DualEncoder, Generator, Inspiration, Predictor};
use crate::Result;

/// Ranks the answers to the most similar problems, by the mean of two cosines: that of the two problems, and the dual encoder's
/// for the concept. It needs no training and no server, and each of its ideas is a concept of one paper.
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

    /// The specific concepts of the right direction and type, the best first, each with its score.
    pub fn leads<'a>(&self, brief: &Brief<'a>) -> Result<Vec<(Inspiration<'a>, f32)>> {
        let problem = brief.problem;
        let mut found = brief.nearest(Self::CONSIDERED)?;
        found.retain(|lead| {
            lead.instance.is_some_and(|it| it.could_answer(&problem) && is_answer(&it.concept, problem.seed))
        });
        let scores = self.ranker.scores(brief, &Vec::from_iter(found.iter().map(|lead| lead.text)))?;
        let mut leads = Vec::from_iter(
            found.into_iter().zip(scores).map(|(lead, score)| (lead, lead.score.midpoint(score))),
        );
        leads.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(leads)
    }
}

impl Generator for Proposals {
    fn name(&self) -> &str {
        &self.name
    }

    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> Result<Drafts<'a>> {
        let draft = |(lead, _): (Inspiration<'a>, f32)| {
            Ok(Draft {
                text: brief.problem.proposal(lead.text),
                concept: Some(lead.text),
                inspirations: vec![lead],
            })
        };
        Ok(Box::new(self.leads(brief)?.into_iter().map(draft)))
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
