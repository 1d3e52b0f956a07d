//! The scores of models.

use lbd_corpus::Column::{self, Real, Text, Whole};
use lbd_gen::ideas::{self, Measure};
use lbd_gen::review::{self, Measured};
#[cfg(feature = "neural")]
use lbd_ie::neural::{self, Scored};

use super::Tabulate;

impl Tabulate for ideas::Evaluation {
    const COLUMNS: &[Column] =
        &[Text("system"), Text("measure"), Real("value"), Whole("instances"), Real("p_value")];

    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.systems.iter().flat_map(|row| {
            row.measures.iter().map(|Measure { name, value, instances, p_value, .. }| {
                let p = p_value.map(|p| p.to_string()).unwrap_or_default();
                vec![row.name.clone(), (*name).to_owned(), value.to_string(), instances.to_string(), p]
            })
        });
        rows.collect()
    }
}

impl Tabulate for review::Evaluation {
    const COLUMNS: &[Column] = &[Text("scorer"), Whole("sentences"), Real("f1"), Real("recall")];

    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.scorers.iter().flat_map(|Measured { name, f1, recall, .. }| {
            (0..f1.len()).map(|at| {
                vec![name.clone(), (at + 1).to_string(), f1[at].to_string(), recall[at].to_string()]
            })
        });
        rows.collect()
    }
}

#[cfg(feature = "neural")]
impl Tabulate for neural::Evaluation {
    const COLUMNS: &[Column] = &[
        Text("measure"),
        Text("baseline"),
        Real("f1"),
        Real("precision"),
        Real("recall"),
        Whole("papers"),
        Real("p_value"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let rows = self.measures.iter().flat_map(|measure| {
            let all = [("", &measure.scores)]
                .into_iter()
                .chain(measure.baselines.iter().map(|it| (it.name.as_str(), it)));
            all.map(|(baseline, Scored { f1, precision, recall, p_value, .. })| {
                let numbers =
                    [Some(*f1), Some(*precision), Some(*recall), Some(measure.papers as f64), *p_value];
                let numbers =
                    numbers.map(|number| number.map(|number| number.to_string()).unwrap_or_default());
                [measure.scores.name.clone(), baseline.to_owned()].into_iter().chain(numbers).collect()
            })
        });
        rows.collect()
    }
}
