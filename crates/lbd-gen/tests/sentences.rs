//! Which sentences may be quoted, and how they are scored.

use lbd_core::Silent;
use lbd_corpus::{Paper, Section};
use lbd_gen::review::{Article, Evaluation, Objective, Said, SentenceScorer, Surface, best_citance, glosses};
use lbd_gen::{Error, Result};
use lbd_ie::extraction::Citance;
use lbd_ie::labelled::Labelled;

fn paper(abstract_text: &str) -> Paper {
    Paper { abstract_text: abstract_text.into(), ..Paper::titled("Microglia clear plaques") }
}

fn statements(paper: &Paper) -> Vec<&str> {
    Article::new(paper).statements().iter().map(|statement| statement.span.text(paper)).collect()
}

/// It gives each sentence its number, times a factor.
struct Later(f32);

impl SentenceScorer for Later {
    fn name(&self) -> &str {
        "later"
    }

    fn score(&self, _: &Article<'_>, wanted: &[usize]) -> Result<Vec<f32>> {
        Ok(wanted.iter().map(|&number| self.0 * number as f32).collect())
    }
}

#[test]
fn sentences_that_lean_on_others_or_are_not_the_papers_own_are_refused() {
    for sentence in [
        "In the next section we show that microglia clear plaques in old mice.",
        "These results show that microglia clear plaques in old mice.",
        "Interestingly, they show, as we found, that microglia clear plaques in old mice.",
        "We show that this protein clears plaques in the brains of old mice.",
        "We show that microglia clear plaques in old mice (Fig. 2).",
        "We also show that microglia clear plaques in old mice.",
        "We show that microglia clear plaques, as Ray et al. (2004) thought.",
        "Previous studies have shown that microglia clear plaques in old mice.",
        "Laboratory studies suggest that microglia clear plaques in old mice.",
        "Microglia are the resident immune cells of the central nervous system.",
        "We show that microglia clear plaques in the brains of",
        "We show it.",
    ] {
        assert_eq!(statements(&paper(sentence)), [""; 0], "{sentence}");
    }
}

#[test]
fn claims_and_findings_are_kept_and_a_mere_connective_is_dropped() {
    let kept = [
        "In this pilot study, we show that cells such as microglia clear plaques.",
        "In conclusion, plaques were significantly fewer in treated mice than in controls.",
    ];
    let impersonal = "It is concluded that microglia clear plaques in old mice.";
    assert_eq!(statements(&paper(impersonal)), [impersonal]);
    let text =
        format!("{} Moreover, we found that astrocytes do not clear plaques at all. {}", kept[0], kept[1]);
    assert_eq!(
        statements(&paper(&text)),
        [kept[0], "we found that astrocytes do not clear plaques at all.", kept[1]]
    );
}

#[test]
fn running_text_gives_only_claims_and_none_from_methods_or_captions() {
    let claim = "We found that microglia clear plaques in old mice.";
    let section = |heading: &str, caption| Section {
        heading: heading.into(),
        text: format!("{claim} Plaques were significantly fewer in treated mice than in controls."),
        caption,
        ..Section::default()
    };
    let sections = vec![
        section("Materials and methods", false),
        section("Figure 1", true),
        section("Discussion", false),
    ];
    assert_eq!(statements(&Paper { sections, ..paper("") }), [claim]);
}

#[test]
fn a_finding_outranks_a_plan_and_an_unsound_scorer_is_an_error() {
    let paper = paper(
        "Microglia matter. We show that microglia clear plaques in old mice. We aimed to test whether microglia clear plaques.",
    );
    let article = Article::new(&paper);
    let ranked = article.rank(article.statements(), &Later(1.0)).unwrap();
    assert_eq!(
        Vec::from_iter(ranked.iter().map(|(statement, score)| (statement.number, *score))),
        [(1, 1.0), (2, 2.0)]
    );
    assert!(matches!(article.rank(article.statements(), &Later(f32::NAN)), Err(Error::UnsoundScores { .. })));
}

#[test]
fn the_surface_scorer_prefers_the_words_that_the_paper_repeats() {
    let paper = paper(
        "Microglia are odd. The weather was fine on the day of the trip. The microglia clear the plaques of old mice.",
    );
    let scores = Surface::shipped().score(&Article::new(&paper), &[1, 2]).unwrap();
    assert!(0.0 < scores[0] && scores[0] < scores[1] && scores[1] < 1.0, "{scores:?}");
}

#[test]
fn a_repeat_is_not_said_twice() {
    let mut said = Said::default();
    let sentences = [
        "We show that microglia clear plaques.",
        "Here we show that microglia clear plaques.",
        "We show that microglia never clear plaques.",
        "We show that microglia build plaques.",
    ];
    assert_eq!(sentences.map(|sentence| said.insert(sentence)), [true, false, true, true]);
}

#[test]
fn the_best_citance_is_about_the_paper_and_brings_what_it_leans_on() {
    let (paper, list) =
        (paper(""), "Microglia clear plaques, or not (Ray 2001; Lee 2002; Kim 2003; Roy 2004).");
    let citances = [list, "Mice were fed as usual (Ray 2001).", "Microglia clear plaques (Ray 2001)."]
        .map(|text| Citance::new("a", text));
    assert_eq!(best_citance(&paper, &citances).unwrap().1, citances[2].text);
    let leaning = [Citance {
        citing: "b".into(),
        text: "Microglia move. They eat [1]. More.".into(),
        sentence: 16..29,
    }];
    assert_eq!(best_citance(&paper, &leaning).unwrap().1, "Microglia move. They eat [1].");
}

#[test]
fn only_abbreviations_that_a_sentence_leaves_unexplained_are_glossed() {
    let paper = paper("Cell cycle events (CCEs) occur in Alzheimer disease (AD) and motor neurons (MN).");
    assert_eq!(
        glosses(&paper, "One CCE in Alzheimer disease (AD) needs MNK."),
        [["CCEs", "Cell cycle events"]]
    );
}

#[test]
fn targets_and_the_evaluation_follow_rouge_against_the_citances() {
    let (paper, citances) =
        (paper("Tau spreads. Microglia clear plaques."), vec![Citance::new("", "Microglia clear debris")]);
    let targets = |objective: Objective| objective.targets(&Article::new(&paper), &citances);
    let best = (2.0 / 3.0 + 1.0 / 2.0) / 2.0;
    assert_eq!(
        (targets(Objective::Regression), targets(Objective::Classification)),
        (vec![0.0, best as f32], vec![0.0, 1.0])
    );

    let set = [Labelled { paper, citances, ..Labelled::default() }, Labelled::default()];
    let evaluation = Evaluation::new(&set, Article::new, &[&Later(1.0)], 0, &Silent).unwrap();
    let of = |name: &str| evaluation.scorers.iter().find(|it| it.name == name).unwrap();
    assert_eq!((evaluation.papers, of("later").f1[0], of("first sentences").f1[0]), (1, best, 0.0));
    assert_eq!((of("first sentences").recall[9], of("oracle").p_value), (best, Some(1.0)));
    assert!(matches!(
        Evaluation::new(&set[1..], Article::new, &[], 0, &Silent),
        Err(Error::NoCitances { .. })
    ));
}
