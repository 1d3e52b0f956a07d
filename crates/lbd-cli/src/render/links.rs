//! The answers of `discover` and `connect`.

use lbd::{Bridge, Claim, Connection, Discovery, Evidence, Matched, Side, Subject};

use super::extract::arrow;
use super::{Render, Tabulate, citation, extent, marked, render_cautions};
use crate::page::{Page, bold, count, dim, number, printable, warning};

const FORMS_SHOWN: usize = 8;
const VARIANTS_SHOWN: usize = 3;
/// `discover` quotes the best bridge of this many candidates.
const CANDIDATES_QUOTED: usize = 5;

pub(super) fn render_subject(letter: &str, subject: &Subject, page: &mut Page) {
    page.hanging(
        &format!("{letter}  "),
        &format!("{} is in {}", bold(&subject.name), count(subject.papers, "paper")),
    );
    for (label, matches) in
        [("written as", &subject.forms), ("indexed as", &subject.headings), ("including ", &subject.narrower)]
    {
        let shown = matches
            .iter()
            .take(FORMS_SHOWN)
            .map(|Matched { text, papers, .. }| format!("{text} ({})", number(papers)));
        let more = (matches.len() > FORMS_SHOWN).then(|| format!("and {} more", matches.len() - FORMS_SHOWN));
        if !matches.is_empty() {
            page.hanging(
                &dim(&format!("   {label} ")),
                &printable(&shown.chain(more).collect::<Vec<_>>().join("; ")),
            );
        }
    }
}

fn render_evidence(evidence: &Evidence, page: &mut Page) {
    let lead = match evidence.side {
        Side::A => "     A–B  ",
        Side::C => "     B–C  ",
        Side::Direct => "     A–C  ",
    };
    let mut parts =
        vec![marked(&evidence.quote), dim(&format!("[{}]", citation(&evidence.id, evidence.year)))];
    parts.extend(evidence.negated.then(|| warning("(negated)")));
    parts.extend((!evidence.together).then(|| dim("(same paper, not same sentence)")));
    parts.extend(
        evidence
            .qualifiers
            .iter()
            .map(|found| dim(&format!("({}: {})", found.heading, found.qualifiers.join(", ")))),
    );
    page.hanging(&dim(lead), &parts.join(" "));
}

/// Its sentence is shown unless it is already there.
fn render_claim(
    Claim { head, tail, kind, directed, papers, id, year, quote, .. }: &Claim,
    bridge: &Bridge,
    page: &mut Page,
) {
    let is_shown =
        bridge.evidence.iter().any(|shown| shown.id == *id && shown.quote.sentence == quote.sentence);
    let source = if is_shown {
        String::new()
    } else {
        format!(": {} {}", marked(quote), dim(&format!("[{}]", citation(id, *year))))
    };
    page.hanging(
        "          ",
        &format!("{}, in {}{source}", arrow(head, kind, *directed, tail), count(papers, "paper")),
    );
}

fn with_variants(name: &str, variants: &[String]) -> String {
    let shown = &variants[..variants.len().min(VARIANTS_SHOWN)];
    bold(name)
        + &if shown.is_empty() { String::new() } else { printable(&format!(" (also {})", shown.join("; "))) }
}

fn is_weak(bridge: &Bridge) -> bool {
    bridge.with_a.min(bridge.with_c) == 1
}

impl Render for Connection {
    fn render(&self, page: &mut Page) {
        render_subject("A", &self.a, page);
        render_subject("C", &self.c, page);
        page.blank();
        let among = extent(&self.corpus);
        if self.direct == 0 {
            page.paragraph(&format!("None of the {among} holds both, so the link is new in this corpus."));
        } else {
            page.paragraph(&format!(
                "They already co-occur, in {} of the {among}. The bridges rest on the other papers.",
                number(self.direct)
            ));
            self.direct_evidence.iter().for_each(|evidence| render_evidence(evidence, page));
        }
        let standing = self
            .percentile
            .map(|percentile| format!(", above {percentile:.0}% of A's pairs with concepts as common as C"));
        page.paragraph(&format!(
            "It scores {}{}.",
            bold(&format!("{:.2}", self.score)),
            standing.unwrap_or_default()
        ));
        render_cautions(&self.cautions(), page);
        if !self.bridges.is_empty() {
            page.blank();
            page.paragraph("Bridges (B). Each is an association, and not a cause.");
        }
        for (bridge, rank) in self.bridges.iter().zip(1..) {
            let q_value = bridge.q_value.map(|q| match q {
                ..0.001 => ", q < 0.001".to_owned(),
                ..=0.05 => format!(", q = {q:.3}"),
                _ => format!(", could be chance (q = {q:.2})"),
            });
            let counts =
                format!("{} with A, {} with C", count(bridge.with_a, "paper"), number(bridge.with_c));
            let facts = dim(&format!("score {:.3}, {counts}{}", bridge.score, q_value.unwrap_or_default()));
            page.blank();
            page.hanging(
                &format!("{rank:>3}. "),
                &format!("{}  {facts}", with_variants(&bridge.concept, &bridge.variants)),
            );
            for side in [Side::A, Side::C] {
                bridge
                    .evidence
                    .iter()
                    .filter(|evidence| evidence.side == side)
                    .for_each(|evidence| render_evidence(evidence, page));
                bridge
                    .relations
                    .iter()
                    .filter(|claim| claim.side == side)
                    .for_each(|claim| render_claim(claim, bridge, page));
            }
        }
        self.hypothesis.render(page);
    }
}

impl Render for Discovery {
    fn render(&self, page: &mut Page) {
        render_subject("A", &self.a, page);
        page.blank();
        render_cautions(&self.cautions(), page);
        if self.candidates.is_empty() {
            return page.paragraph(&format!("No candidates among {}.", extent(&self.corpus)));
        }
        page.paragraph(&format!(
            "Concepts (C) that the {} never, or barely, mention with A: new in this corpus, and perhaps not elsewhere. \
             After each bridge (B) come its papers with A and with C.",
            extent(&self.corpus)
        ));
        for (candidate, rank) in self.candidates.iter().zip(1..) {
            let kind = candidate.types.first().map(|kind| format!("{kind}, ")).unwrap_or_default();
            let direct = if candidate.direct == 0 { "none".to_owned() } else { number(candidate.direct) };
            let facts = dim(&format!(
                "{kind}score {:.2}, {}, {direct} with A",
                candidate.score,
                count(candidate.papers, "paper")
            ));
            let weak = if candidate.bridges.iter().all(is_weak) {
                warning(" (weak evidence)")
            } else {
                String::new()
            };
            let bridges: Vec<String> = candidate
                .bridges
                .iter()
                .map(|bridge| format!("{} ({}, {})", bridge.concept, bridge.with_a, bridge.with_c))
                .collect();
            page.blank();
            page.hanging(
                &format!("{rank:>3}. "),
                &format!("{}  {facts}{weak}", with_variants(&candidate.concept, &candidate.variants)),
            );
            match candidate.pubmed {
                Some(0) => page.line("     No paper in PubMed holds both."),
                Some(papers) => page.line(&warning(&format!(
                    "     Not new: PubMed has {} with both.",
                    count(papers, "paper")
                ))),
                None => {}
            }
            page.hanging(&dim("     via  "), &printable(&bridges.join("; ")));
            let quoted = candidate.bridges.first().filter(|_| rank <= CANDIDATES_QUOTED);
            quoted
                .into_iter()
                .flat_map(|bridge| &bridge.evidence)
                .for_each(|evidence| render_evidence(evidence, page));
        }
        page.blank();
        page.paragraph(&dim("`lbd connect A C` shows all the evidence for a link."));
    }
}
