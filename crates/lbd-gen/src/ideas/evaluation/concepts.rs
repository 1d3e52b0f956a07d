//! Scoring predicted concepts: by their ranks, in the multiple-choice test, and by their likeness to the truth.

use std::cmp::Reverse;

use foldhash::HashMap;
use lbd_core::{Stage, TextRole};
use lbd_eval::{Rank, avg_and_max};
use lbd_retrieve::Found;
use rayon::prelude::*;

use super::{Evaluation, Outcome, Test, Trial};
use crate::Result;
use crate::ideas::bank::Bank;
use crate::ideas::vectors::embed;
use crate::ideas::words::{self, copied};
use crate::ideas::{Direction, DualEncoder, Instance, Library, Predictor};

const TOP: usize = 10;
const DISTRACTORS: usize = 3;
/// So many queries meet all the concepts in one matrix product.
const BLOCK: usize = 128;
/// What re-ranking adds to a cosine: for the log of a concept's count, and for one in the context, twice if it has the right
/// type. They were tuned on the Anthology's papers of 2021.
const FREQUENT: f32 = 0.045;
const IN_CONTEXT: f32 = 0.18;
const MEASURES: [(&str, Test); 13] = [
    ("MRR", Test::Higher),
    ("Hits@1", Test::Higher),
    ("Hits@5", Test::Higher),
    ("Hits@10", Test::Higher),
    ("not in context: MRR", Test::Higher),
    ("choice: MRR", Test::Higher),
    ("choice: Hits@1", Test::Higher),
    ("choice: Hits@3", Test::Higher),
    ("Avg BERTScore", Test::Higher),
    ("Max BERTScore", Test::Higher),
    ("Avg BARTScore", Test::Higher),
    ("Max BARTScore", Test::Higher),
    ("copy rate", Test::Lower),
];

/// A system that names concepts.
pub enum Contender {
    /// It ranks them all.
    Encoder(DualEncoder),
    /// It ranks them all, with a bonus for those that often were the answer, and for those that the context names. SimKGC
    /// re-ranks likewise by its graph. That predicts better, but the gain is in concepts that are not new.
    Reranked(DualEncoder),
    /// It names ten, and any other has no rank.
    Predictor(Box<dyn Predictor>),
}

/// One case, by the numbers of its concepts.
struct Question {
    answer: u32,
    /// They take no rank from it: the seed, and the paper's other answers to it.
    passed_over: Vec<u32>,
    /// The answer and the paper's three concepts that are most like it, if it has so many.
    options: Vec<u32>,
}

struct Answer {
    rank: Rank,
    top: Vec<String>,
    /// A score for each option.
    choices: Option<Vec<f32>>,
}

struct Quiz<'a> {
    trial: &'a Trial<'a>,
    /// The first `ranked` are the candidates, and the rest are only options.
    bank: Bank,
    ranked: usize,
    questions: Vec<Question>,
}

/// For each direction and type, how often each concept is the answer before the cut: the commonest first.
pub(super) fn frequencies<'a>(library: &Library<'a>) -> HashMap<(Direction, &'a str), Vec<(u32, usize)>> {
    let mut counts = HashMap::<_, HashMap<u32, usize>>::default();
    for (instance, [_, concept]) in
        library.instances.iter().zip(&library.ends).filter(|(it, _)| library.is_early(it))
    {
        *counts.entry((instance.direction, &*instance.kind)).or_default().entry(*concept).or_default() += 1;
    }
    let sorted = |(key, counts): (_, HashMap<u32, usize>)| {
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|&(concept, count)| (Reverse(count), concept));
        (key, counts)
    };
    counts.into_iter().map(sorted).collect()
}

impl<'a> Quiz<'a> {
    fn new(trial: &'a Trial<'a>) -> Result<Self> {
        let Trial { library, cases, .. } = trial;
        let mut bank = library.bank.clone();
        let ends =
            Vec::from_iter(cases.iter().map(|case| [&case.seed, &case.concept].map(|name| bank.add(name))));
        let (ranked, mut answers) = (bank.names.len(), HashMap::<_, Vec<u32>>::default());
        for (instance, &[seed, concept]) in library.instances.iter().zip(&library.ends) {
            answers.entry((&instance.source.work.id, seed, instance.direction)).or_default().push(concept);
        }
        let mut own = Bank::default();
        let named = |case: &&Instance| {
            Vec::from_iter(
                [&case.concept].into_iter().chain(&case.source.concepts).map(|name| own.add(name) as usize),
            )
        };
        let named = Vec::from_iter(cases.iter().map(named));
        let vectors = embed(library.embedder, &own.names, TextRole::Document, library.progress)?;
        let question = |((case, [seed, answer]), named): ((&&Instance, [u32; 2]), Vec<usize>)| {
            let others = named.iter().filter(|&&other| other != named[0]);
            let mut others =
                Vec::from_iter(others.map(|&at| (vectors.row(at).dot(&vectors.row(named[0])), at)));
            others.sort_by(|one, other| other.0.total_cmp(&one.0));
            let distractors = others
                .get(..DISTRACTORS)
                .map(|nearest| nearest.iter().map(|(_, at)| bank.add(&own.names[*at])));
            let options = distractors.map(|distractors| [answer].into_iter().chain(distractors).collect());
            let right =
                answers.get(&(&case.source.work.id, seed, case.direction)).into_iter().flatten().copied();
            let passed_over = right.chain([seed]).filter(|&other| other != answer).collect();
            Question { answer, passed_over, options: options.unwrap_or_default() }
        };
        let questions = cases.iter().zip(ends).zip(named).map(question).collect();
        Ok(Self { trial, bank, ranked, questions })
    }

    fn name(&self, concept: u32) -> &str {
        &self.bank.names[concept as usize]
    }

    /// The concepts of its context in order, and whether each has the type that is sought.
    fn in_context(&self, case: &Instance) -> impl Iterator<Item = (usize, bool)> {
        let named = case.source.in_context.iter();
        named.filter_map(|[name, kind]| Some((self.bank.find(name)? as usize, *kind == case.kind)))
    }

    /// From a score for every concept.
    fn answer(&self, number: usize, scores: &mut [f32]) -> Answer {
        let Question { answer, passed_over, options } = &self.questions[number];
        let choices =
            (!options.is_empty()).then(|| options.iter().map(|&option| scores[option as usize]).collect());
        passed_over.iter().for_each(|&concept| scores[concept as usize] = f32::NEG_INFINITY);
        let (before, [own, after @ ..]) = scores[..self.ranked].split_at(*answer as usize) else {
            unreachable!("an answer is a candidate")
        };
        let rank = Rank::among(*own, before.iter().chain(after).copied());
        // Only the judge needs more than the first.
        let top = match number < self.trial.judged {
            true => Vec::from_iter(
                Found::best(0..self.ranked as u32, scores, TOP).hits.iter().map(|hit| hit.paper),
            ),
            false => {
                let best = scores[..self.ranked].iter().copied().fold(f32::NEG_INFINITY, f32::max);
                Vec::from_iter(scores.iter().position(|&score| score == best).map(|at| at as u32))
            }
        };
        Answer { rank, top: top.into_iter().map(|concept| self.name(concept).to_owned()).collect(), choices }
    }

    fn by_encoder(&self, encoder: &DualEncoder, is_reranked: bool) -> Result<Vec<Answer>> {
        let Trial { library, cases, .. } = self.trial;
        let query = |case: &&Instance| Ok(library.brief_of(case).query(encoder.neighbours)?.0);
        let queries = library.for_each("Finding neighbours", cases, query)?;
        let queries = embed(&*encoder.embedder, &queries, TextRole::Query, library.progress)?;
        let concepts = embed(&*encoder.embedder, &self.bank.names, TextRole::Document, library.progress)?;
        let stage = Stage::begin(library.progress, &encoder.name, cases.len());
        let frequent = frequencies(library);
        let answer = |number: usize, mut scores: Vec<f32>| {
            let case = cases[number];
            if is_reranked {
                for &(concept, count) in frequent.get(&(case.direction, &*case.kind)).into_iter().flatten() {
                    scores[concept as usize] += FREQUENT * (count as f32).ln_1p();
                }
                for (concept, is_of_type) in self.in_context(case) {
                    scores[concept] += IN_CONTEXT * (1.0 + f32::from(is_of_type));
                }
            }
            self.answer(number, &mut scores)
        };
        let block = |first: usize| {
            let rows = first..cases.len().min(first + BLOCK);
            let scores = queries.slice(lbd_core::ndarray::s![rows.clone(), ..]).dot(&concepts.t());
            stage.advance(rows.len())?;
            Ok(Vec::from_iter(rows.zip(scores.rows()).map(|(number, row)| answer(number, row.to_vec()))))
        };
        let blocks =
            (0..cases.len()).into_par_iter().step_by(BLOCK).map(block).collect::<Result<Vec<_>>>()?;
        Ok(blocks.into_iter().flatten().collect())
    }

    fn by_predictor(&self, predictor: &dyn Predictor) -> Result<Vec<Answer>> {
        let Trial { library, cases, .. } = self.trial;
        let answer = |(case, Question { answer, passed_over, options }): &(&&Instance, &Question)| {
            let (brief, options) =
                (library.brief_of(case), Vec::from_iter(options.iter().map(|&it| self.name(it))));
            let mut top = Vec::from_iter(predictor.predict(&brief, TOP)?.into_iter().map(|(name, _)| name));
            top.retain(|name| self.bank.find(name).is_none_or(|concept| !passed_over.contains(&concept)));
            let choices =
                (!options.is_empty()).then(|| predictor.choose(&brief, &options)).transpose()?.flatten();
            let rank = Rank::of_first(top.iter().map(|name| self.bank.find(name) == Some(*answer)));
            Ok(Answer { rank, top, choices: choices.filter(|scores| scores.len() == options.len()) })
        };
        library.for_each(predictor.name(), &Vec::from_iter(cases.iter().zip(&self.questions)), answer)
    }

    /// By frequency within the direction and type. With `copies`, the context's own concepts come first: those of the right
    /// type, and then the rest, each in their order.
    fn by_frequency(&self, copies: bool) -> Result<Vec<Answer>> {
        let Trial { library, cases, .. } = self.trial;
        let frequent = frequencies(library);
        let answer = |&number: &usize| {
            let (case, mut scores) = (cases[number], vec![0.0; self.bank.names.len()]);
            for &(concept, count) in frequent.get(&(case.direction, &*case.kind)).into_iter().flatten() {
                scores[concept as usize] = count as f32 / (count + 1) as f32;
            }
            for (at, (concept, is_of_type)) in self.in_context(case).enumerate().filter(|_| copies) {
                scores[concept] = 1.0 + f32::from(is_of_type) + 1.0 / (at + 2) as f32;
            }
            Ok(self.answer(number, &mut scores))
        };
        library.for_each("Baselines", &Vec::from_iter(0..cases.len()), answer)
    }

    fn outcomes(&self, answers: Vec<Answer>) -> Result<Vec<Outcome<13>>> {
        let Trial { library, cases, judge, judged, .. } = self.trial;
        let outcome = |(number, Answer { rank, top, choices }): &(usize, Answer)| {
            let names = Vec::from_iter(top.iter().map(String::as_str).filter(|_| number < judged));
            let case = cases[*number];
            let likeness = judge.scores(&names, &case.concept)?;
            let [bert, bart] =
                [0, 1].map(|at| avg_and_max(&Vec::from_iter(likeness.iter().map(|scores| scores[at]))));
            let choice = choices.as_ref().map(|scores| Rank::among(scores[0], scores[1..].iter().copied()));
            let scores = [
                Some(rank.reciprocal()),
                Some(rank.hit(1)),
                Some(rank.hit(5)),
                Some(rank.hit(10)),
                (!words::names(&case.source.context, &case.concept)).then(|| rank.reciprocal()),
                choice.map(Rank::reciprocal),
                choice.map(|rank| rank.hit(1)),
                choice.map(|rank| rank.hit(3)),
                bert.map(|forms| forms[0]),
                bert.map(|forms| forms[1]),
                bart.map(|forms| forms[0]),
                bart.map(|forms| forms[1]),
                top.first().map(|name| copied(name, &case.problem())),
            ];
            Ok((top.first().cloned().unwrap_or_default(), scores))
        };
        library.for_each("Judging", &Vec::from_iter(answers.into_iter().enumerate()), outcome)
    }
}

impl Trial<'_> {
    /// Ranks each case's concept among all those of the library, and among the three of its own paper that are most like it.
    /// The baselines are the most frequent concept, and copying the context.
    pub fn concepts(&self, contenders: &[Contender]) -> Result<Evaluation> {
        self.check()?;
        let (quiz, mut systems) = (Quiz::new(self)?, Vec::new());
        for contender in contenders {
            let (name, answers) = match contender {
                Contender::Encoder(encoder) => (encoder.name.clone(), quiz.by_encoder(encoder, false)?),
                Contender::Reranked(encoder) => {
                    (format!("{}, re-ranked", encoder.name), quiz.by_encoder(encoder, true)?)
                }
                Contender::Predictor(predictor) => {
                    (predictor.name().to_owned(), quiz.by_predictor(&**predictor)?)
                }
            };
            systems.push((name, quiz.outcomes(answers)?));
        }
        for (name, copies) in [("most frequent concept", false), ("copying the context", true)] {
            systems.push((name.to_owned(), quiz.outcomes(quiz.by_frequency(copies)?)?));
        }
        Ok(Evaluation { concepts: Some(quiz.ranked), ..self.table(MEASURES, |case| &case.concept, &systems) })
    }
}
