//! Bridges, candidates and their validation.

use super::Tabulate;
use crate::{Bridge, Candidate, Connection, Discovery, Judged, Side, Validation};
use lbd_corpus::Column::{self, Real, Text, Truth, Whole};

impl Tabulate for Connection {
    const COLUMNS: &[Column] = &[
        Text("concept"),
        Real("score"),
        Whole("with_a"),
        Whole("with_c"),
        Real("q_value"),
        Text("a_paper"),
        Text("a_sentence"),
        Truth("a_negated"),
        Text("c_paper"),
        Text("c_sentence"),
        Truth("c_negated"),
        Text("a_relation"),
        Text("c_relation"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |bridge: &Bridge| {
            let best = |side| {
                let evidence = bridge.evidence.iter().find(|evidence| evidence.side == side);
                evidence
                    .map(|best| [best.id.clone(), best.quote.sentence.clone(), best.negated.to_string()])
                    .unwrap_or_default()
            };
            let q_value = bridge.q_value.map(|q| format!("{q:.3e}")).unwrap_or_default();
            let facts = [
                bridge.concept.clone(),
                bridge.score.to_string(),
                bridge.with_a.to_string(),
                bridge.with_c.to_string(),
                q_value,
            ];
            let relations = [Side::A, Side::C].map(|side| {
                let claim = bridge.relations.iter().find(|claim| claim.side == side);
                claim
                    .map(|claim| format!("{} | {} | {}", claim.head, claim.kind, claim.tail))
                    .unwrap_or_default()
            });
            facts.into_iter().chain(best(Side::A)).chain(best(Side::C)).chain(relations).collect()
        };
        self.bridges.iter().map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}

impl Tabulate for Discovery {
    const COLUMNS: &[Column] = &[
        Text("concept"),
        Real("score"),
        Whole("direct"),
        Whole("pubmed"),
        Whole("papers"),
        Text("types"),
        Text("variants"),
        Text("bridges"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let row = |Candidate { concept, variants, types, score, papers, direct, pubmed, bridges, .. }: &Candidate| {
            let types = types.iter().map(|kind| kind.name()).collect::<Vec<_>>().join("; ");
            let bridges = bridges.iter().map(|bridge| bridge.concept.as_str()).collect::<Vec<_>>().join("; ");
            vec![
                concept.clone(),
                score.to_string(),
                direct.to_string(), pubmed.map(|papers| papers.to_string()).unwrap_or_default(), papers.to_string(),
                types,
                variants.join("; "),
                bridges,
            ]
        };
        self.candidates.iter().map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}

impl Tabulate for Validation {
    const COLUMNS: &[Column] = &[
        Text("name"),
        Whole("links"),
        Real("auc"),
        Real("auc_low"),
        Real("auc_high"),
        Real("auc_matched"),
        Real("auc_matched_low"),
        Real("auc_matched_high"),
    ];

    fn rows(&self) -> Vec<Vec<String>> {
        let figures = |auc, interval: Option<[f64; 2]>| {
            [auc, interval.map(|ends| ends[0]), interval.map(|ends| ends[1])]
                .map(|value: Option<f64>| value.map_or_default(|value| format!("{value:?}")))
        };
        let row = |judged: &Judged| {
            let (random, matched) =
                (figures(judged.auc, judged.interval), figures(judged.auc_matched, judged.interval_matched));
            [judged.name.to_string(), judged.links.to_string()]
                .into_iter()
                .chain(random)
                .chain(matched)
                .collect()
        };
        self.scorers.iter().map(row).collect()
    }

    fn cautions(&self) -> Vec<String> {
        self.corpus.cautions(&self.notes)
    }
}
