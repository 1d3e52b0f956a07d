//! A tagger's scores on labelled papers, beside baselines.

use foldhash::HashMap;
use lbd_eval::Confusion;
use lbd_nn::Pass;
use rayon::prelude::*;

use super::candidates::Candidates;
use super::relations::Class;
use super::train::Gold;
use super::{Reading, Tagger};
use crate::extraction::{Extraction, Relation, Span};
use crate::labelled::{Arguments, Labelled, Link};
use crate::neural::Measures;
use crate::neural::layout::Layout;
use crate::neural::measures::{compare, compare_entities, compare_mentions, matching_entity};
use crate::neural::training::require;
use crate::{Error, NaiveBayes, Result, Role, RoleClassifier};

/// No threshold is lower.
const LEAST: f32 = 0.05;
const TOGETHER: &str = "all that share a sentence";

/// A relation in the labels' own terms. An end that matches nothing has a number past theirs.
type Guess = (Link, f32);

/// What a tagger says of one paper, before relations meet their threshold.
pub(super) struct Answer<'a> {
    labelled: &'a Labelled,
    measures: Measures,
    /// From the raw text, and from the labelled entities.
    relations: Option<[Vec<Guess>; 2]>,
    /// The labelled arguments that share a sentence, and whose types can be related.
    together: Vec<[usize; 2]>,
}

pub(super) fn score(answers: &[Answer<'_>], threshold: f32) -> Measures {
    let mut counts = HashMap::<&str, usize>::default();
    let links = answers.iter().flat_map(|answer| &answer.labelled.links).flat_map(|(_, links)| links);
    links.for_each(|link| *counts.entry(&link.kind).or_default() += 1);
    let commonest =
        counts.into_iter().max_by_key(|&(kind, count)| (count, kind)).map_or("", |(kind, _)| kind);
    answers.iter().map(|answer| answer.score(threshold, commonest)).collect()
}

impl Answer<'_> {
    fn score(&self, threshold: f32, commonest: &str) -> Measures {
        let mut measures = self.measures.clone();
        let Some(((arguments, gold), [raw, given])) =
            self.labelled.links.as_ref().zip(self.relations.as_ref())
        else {
            return measures;
        };
        let pair = |link: &Link| [link.ends[0].min(link.ends[1]), link.ends[0].max(link.ends[1])];
        let class = |link: &Link| (pair(link), Class::of(link, *arguments, pair(link)));
        let kept =
            |all: &[Guess]| Vec::from_iter(all.iter().filter(|it| it.1 >= threshold).map(|it| it.0.clone()));
        let together =
            Vec::from_iter(self.together.iter().map(|&ends| Link { ends, kind: commonest.into() }));
        let typed = |found: &[Link]| compare(found.iter().map(class), gold.iter().map(class));
        let paired = |found: &[Link]| compare(found.iter().map(pair), gold.iter().map(pair));
        measures.count("relations", None, typed(&kept(raw)));
        measures.count("relations, given entities", None, typed(&kept(given)));
        measures.count("relations, given entities", Some(TOGETHER), typed(&together));
        measures.count("related pairs, given entities", None, paired(&kept(given)));
        measures.count("related pairs, given entities", Some(TOGETHER), paired(&together));
        measures
    }
}

/// With as many answers as sentences, F1 is accuracy.
fn compare_roles(gold: &[(Span, Role)], role_of: impl Fn(usize) -> Option<Role>) -> Confusion {
    let correct = (0..gold.len()).filter(|&at| role_of(at) == Some(gold[at].1)).count();
    Confusion { correct, predicted: gold.len(), gold: gold.len() }
}

/// The relations of an extraction, with their ends as the labels number them.
fn matched(found: &Extraction, labelled: &Labelled, arguments: Arguments) -> Vec<Guess> {
    let spans = HashMap::from_iter(labelled.mentions.iter().flatten().map(|(span, _)| *span).zip(0..));
    let (owners, unknown) = (found.entity_numbers(), usize::MAX / 2);
    let number = |mention: usize| match arguments {
        Arguments::Mentions => spans.get(&found.mentions[mention].span).copied().unwrap_or(unknown + mention),
        Arguments::Entities => {
            let own = Vec::from_iter(
                found.entities[owners[mention]].mentions.iter().map(|&at| found.mentions[at].span),
            );
            matching_entity(labelled, &own).unwrap_or(unknown + owners[mention])
        }
    };
    let guess =
        |it: &Relation| (Link { ends: [it.head, it.tail].map(number), kind: it.kind.clone() }, it.confidence);
    found.relations.iter().map(guess).collect()
}

impl Tagger {
    /// Its scores on whatever `set` has labels for. It reads the raw text, and never sees an abstract's own labels.
    pub fn evaluate(&self, set: &[Labelled]) -> Result<Measures> {
        require(set, "for testing", "labels", Labelled::has_labels)?;
        let mut kinds = set.iter().flat_map(Labelled::kinds).peekable();
        if kinds.peek().is_some() && !kinds.any(|kind| self.design.kinds.iter().any(|own| own == kind)) {
            return Err(Error::Labels {
                reason: format!(
                    "they have none of the types of {}: {}",
                    self.name,
                    self.design.kinds.join(", ")
                ),
            });
        }
        Ok(score(&self.answers(set)?, self.threshold()))
    }

    pub(super) fn answers<'a>(&self, set: &'a [Labelled]) -> lbd_nn::Result<Vec<Answer<'a>>> {
        set.par_iter().filter_map(|labelled| self.answer(labelled).transpose()).collect()
    }

    fn answer<'a>(&self, labelled: &'a Labelled) -> lbd_nn::Result<Option<Answer<'a>>> {
        let layout = Layout::of_abstract(&labelled.paper);
        let Some(reading) = self.read(&labelled.paper, &layout)? else { return Ok(None) };
        let mut answer =
            Answer { labelled, measures: Measures::default(), relations: None, together: Vec::new() };
        if labelled.mentions.is_some() {
            self.answer_entities(&reading, &mut answer)?;
        }
        if let (Some(head), gold @ [_, ..]) = (&self.roles, &labelled.roles[..]) {
            let (chances, paper) = (head.classify(&reading)?, &labelled.paper);
            answer.measures.count(
                "roles",
                None,
                compare_roles(gold, |at| Some(Role::likeliest(&chances(gold[at].0)?))),
            );
            let by_words = NaiveBayes::shipped()
                .classify(&Vec::from_iter(gold.iter().map(|(span, _)| span.text(paper))));
            answer.measures.count(
                "roles",
                Some("naive Bayes"),
                compare_roles(gold, |at| Some(Role::likeliest(&by_words[at]))),
            );
        }
        Ok(Some(answer))
    }

    fn answer_entities(&self, reading: &Reading<'_>, answer: &mut Answer<'_>) -> lbd_nn::Result<()> {
        let (labelled, found) = (answer.labelled, self.find(reading, LEAST)?);
        answer.measures.count("entities", None, compare_mentions(&found.mentions, labelled, |_| true));
        let gold = Gold::new(labelled, reading.layout, &self.design.kinds);
        let vectors = self.mention_vectors(reading, &gold.phrases, &mut Pass::inference())?;
        if let Some(entities) = &gold.entities {
            let found = self.entities(&gold.names, &gold.phrases, vectors.as_ref())?;
            for (baseline, found) in [(None, found), (Some("the same name"), gold.names.groups())] {
                let counts = compare_entities(&found, entities, labelled.results.is_none());
                answer.measures.count("coreference, given mentions", baseline, counts);
            }
        }
        let Some((design, (arguments, _))) = self.design.relations.as_ref().zip(labelled.links.as_ref())
        else {
            return Ok(());
        };
        if design.arguments == *arguments {
            let entities = gold.entities.as_deref().unwrap_or_default();
            let number = |end: usize| if *arguments == Arguments::Mentions { gold.numbers[end] } else { end };
            let given = self.relate(reading, &gold.phrases, vectors.as_ref(), entities, LEAST)?.into_iter();
            let given = given.map(|(relation, ends)| {
                (Link { ends: ends.map(number), kind: relation.kind }, relation.confidence)
            });
            answer.relations = Some([matched(&found, labelled, *arguments), given.collect()]);
            let candidates = Candidates::new(design, reading.layout, &gold.phrases, entities).all.into_iter();
            answer.together =
                candidates.filter(|it| !it.places.is_empty()).map(|it| it.ends.map(number)).collect();
        }
        Ok(())
    }
}
