//! Scoring the sentences of generators.

use lbd_corpus::text::{sentences, terms};
use lbd_eval::Rouge;

use super::concepts::frequencies;
use super::{Evaluation, Outcome, Test, Trial};
use crate::Result;
use crate::ideas::words::{copied, names};
use crate::ideas::{Brief, Generator, Instance, Problem};

const MEASURES: [(&str, Test); 8] = [
    ("ROUGE-L", Test::Higher),
    ("BERTScore", Test::Higher),
    ("BARTScore", Test::Higher),
    ("names the concept", Test::Higher),
    ("copy rate", Test::Lower),
    ("words", Test::None),
    ("loss", Test::Lower),
    ("loss, contexts shuffled", Test::AboveLast),
];

/// The last of its sentences that names the seed, or else the last.
fn from_context(Problem { seed, context, .. }: Problem<'_>) -> &str {
    let all = Vec::from_iter(sentences(context).map(|span| &context[span]));
    all.iter().rfind(|sentence| names(sentence, seed)).or(all.last()).copied().unwrap_or_default()
}

impl Trial<'_> {
    /// Scores the first draft of each generator, before any check of its novelty. The baselines are a fixed sentence with the
    /// seed in it, a sentence of the context, and the proposal of the most frequent concept.
    pub fn sentences(&self, generators: &[&dyn Generator]) -> Result<Evaluation> {
        self.check()?;
        let (library, numbers, mut systems) = (self.library, Vec::from_iter(0..self.cases.len()), Vec::new());
        for generator in generators {
            let outcome = |&number: &usize| {
                let (case, brief) = (self.cases[number], library.brief_of(self.cases[number]));
                let text = generator.generate(&brief)?.next().transpose()?.map(|draft| draft.text);
                let shuffled = |context| Brief { problem: Problem { context, ..brief.problem }, ..brief };
                let loss = generator.loss(&brief, &case.sentence)?;
                let other = self
                    .other_context(number)
                    .map(|context| generator.loss(&shuffled(context), &case.sentence));
                self.outcome(number, text.unwrap_or_default(), [loss, other.transpose()?.flatten()])
            };
            systems
                .push((generator.name().to_owned(), library.for_each(generator.name(), &numbers, outcome)?));
        }
        let frequent = frequencies(library);
        let commonest = |case: &Instance| {
            let first = frequent.get(&(case.direction, &*case.kind)).and_then(|counts| counts.first());
            case.problem().proposal(first.map_or("", |(concept, _)| &library.bank.names[*concept as usize]))
        };
        type Baseline<'a> = (&'a str, &'a (dyn Fn(&Instance) -> String + Sync));
        let baselines: [Baseline<'_>; 3] = [
            ("fixed sentence", &|case| {
                format!("In this paper, we propose a novel method for {}.", case.seed)
            }),
            ("copying the context", &|case| from_context(case.problem()).to_owned()),
            ("most frequent concept", &commonest),
        ];
        for (name, write) in baselines {
            let outcome = |&number: &usize| self.outcome(number, write(self.cases[number]), [None; 2]);
            systems.push((name.to_owned(), library.for_each(name, &numbers, outcome)?));
        }
        Ok(self.table(MEASURES, |case| &case.sentence, &systems))
    }

    /// That of the next case from another paper, starting half the list away.
    fn other_context(&self, number: usize) -> Option<&str> {
        let (count, own) = (self.cases.len(), &self.cases[number].source.context);
        let others = self.cases.iter().cycle().skip(number + count / 2).take(count);
        others.map(|case| case.source.context.as_str()).find(|context| context != own)
    }

    fn outcome(&self, number: usize, text: String, [loss, shuffled]: [Option<f64>; 2]) -> Result<Outcome<8>> {
        let case = self.cases[number];
        let judged =
            (number < self.judged).then(|| self.judge.scores(&[&text], &case.sentence)).transpose()?;
        let [bert, bart] = [0, 1].map(|at| Some(judged.as_ref()?.first()?[at]));
        let scores = [
            Some(Rouge::new(&text).subsequence(&Rouge::new(&case.sentence)).f1()),
            bert,
            bart,
            Some(f64::from(names(&text, &case.concept))),
            Some(copied(&text, &case.problem())),
            Some(terms(&text).count() as f64),
            loss,
            shuffled,
        ];
        Ok((text, scores))
    }
}
