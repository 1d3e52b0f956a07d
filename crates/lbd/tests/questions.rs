//! The questions, through the library, on invented papers.

use std::sync::Arc;

use lbd::ie::Entry;
use lbd::{
    ConnectParams, Connection, DiscoverParams, Error, Kind, Literature, Note, Paper, Progress, Side,
    Vocabulary,
};

fn paper(id: &str, year: i32, title: &str, text: &str) -> Paper {
    Paper { id: id.into(), year: Some(year), abstract_text: text.into(), ..Paper::titled(title) }
}

fn papers() -> Vec<Paper> {
    let mut qualified =
        paper("f2", 1981, "Fish oil in volunteers", "Fish oil did not change blood viscosity.");
    qualified.add_heading("Fish Oils/therapeutic use");
    vec![
        paper(
            "r1",
            1976,
            "Cold hands",
            "Patients came in winter. Blood viscosity was raised in Raynaud’s disease.",
        ),
        paper("r2", 1978, "Platelet aggregation in Raynaud's phenomenon", "Patients had more attacks."),
        paper("r3", 1980, "Raynaud's disease and blood viscosity", "Platelet aggregation rose too."),
        paper("f1", 1979, "Fish oil inhibits platelet aggregation", "Patients took it daily."),
        qualified,
        paper("e1", 1982, "Eicosapentaenoic acid (EPA) and platelet aggregation", "EPA was purified."),
        paper("e2", 1983, "A trial of EPA", "Blood viscosity fell with EPA."),
        paper("p1", 1983, "Propranolol and platelet aggregation", "We gave propranolol."),
        paper("p2", 1984, "Tremor after propranolol", "It eased."),
    ]
}

fn literature() -> Literature {
    Literature::from_papers(papers()).unwrap()
}

fn connect(literature: &Literature, a: &str, c: &str) -> Connection {
    literature.connect(a, c, &ConnectParams { sentences: 5, ..ConnectParams::default() }).unwrap()
}

fn discovered(literature: &Literature, params: DiscoverParams) -> Vec<String> {
    let mut names: Vec<_> = literature
        .discover("raynaud disease", &params)
        .unwrap()
        .candidates
        .into_iter()
        .map(|found| found.concept)
        .collect();
    names.sort();
    names
}

fn with_hierarchy() -> Literature {
    let entry = |name: &str, parent: &str| Entry {
        name: name.into(),
        parents: vec![parent.into()],
        ..Entry::default()
    };
    let entries = vec![
        entry("Marine Lipids", ""),
        entry("Fish Oils", "Marine Lipids"),
        entry("Eicosapentaenoic Acid", "Fish Oils"),
    ];
    literature().with_vocabulary(Vocabulary { entries })
}

#[test]
fn bridges_are_specific_and_everyday_words_are_not_bridges() {
    let link = connect(&literature(), "Raynaud disease", "fish oil");
    let mut bridges: Vec<_> =
        link.bridges.iter().map(|bridge| (bridge.concept.as_str(), bridge.with_a, bridge.with_c)).collect();
    bridges.sort();
    assert_eq!(bridges, [("blood viscosity", 2, 1), ("platelet aggregation", 2, 1)]);
    assert!(link.direct == 0 && link.notes.contains(&Note::Untestable));
}

#[test]
fn evidence_is_a_byte_range_of_the_stored_text() {
    let literature = literature();
    let evidence: Vec<_> = connect(&literature, "Raynaud disease", "EPA")
        .bridges
        .into_iter()
        .flat_map(|bridge| bridge.evidence)
        .collect();
    assert_eq!(evidence.len(), 6);
    for found in &evidence {
        assert_eq!(
            literature.paper(&found.id).unwrap().text(found.quote.field)[found.quote.start..found.quote.end],
            found.quote.sentence
        );
    }
    let quote = &evidence.iter().find(|found| found.id == "r1").unwrap().quote;
    let marked: Vec<_> = quote.marks.iter().map(|&[start, end]| &quote.sentence[start..end]).collect();
    assert_eq!(marked, ["Blood viscosity", "Raynaud’s disease"]);
}

#[test]
fn negation_and_qualifiers_are_marked() {
    let link = connect(&literature(), "Raynaud disease", "fish oil");
    let marked: Vec<_> =
        link.bridges.iter().flat_map(|bridge| &bridge.evidence).filter(|found| found.negated).collect();
    assert_eq!((marked.len(), marked[0].id.as_str(), marked[0].side), (1, "f2", Side::C));
    assert_eq!(marked[0].qualifiers[0].qualifiers, ["therapeutic use"]);
}

#[test]
fn concepts_that_co_occur_are_shown_together() {
    let link = connect(&literature(), "Raynaud disease", "blood viscosity");
    assert_eq!(link.direct, 2);
    assert!(link.direct_evidence.iter().all(|found| found.together && found.side == Side::Direct));
}

#[test]
fn a_subject_tells_the_forms_that_matched() {
    let subject = literature().subject("RAYNAUD DISEASES").unwrap();
    let forms: Vec<_> = subject.forms.iter().map(|form| form.papers).collect();
    assert_eq!((subject.papers, forms), (3, vec![2, 1]));
}

#[test]
fn a_subject_includes_its_narrower_concepts() {
    let subject = with_hierarchy().subject("marine lipid").unwrap();
    assert_eq!((subject.papers, subject.narrower.len()), (4, 2));
}

#[test]
fn a_subject_may_be_a_phrase_or_a_boolean_query() {
    let literature = literature();
    let papers = |query| literature.subject(query).unwrap().papers;
    assert_eq!(papers("\"fish oil\" OR eicosapentaenoic"), 3);
    assert_eq!(papers("platelet aggregation NOT (raynaud OR propranolol)"), 2);
    assert_eq!(papers("came in winter"), 1);
}

#[test]
fn an_unknown_concept_gets_near_matches() {
    let error = literature().subject("blood viscocity").unwrap_err();
    assert!(matches!(error, Error::UnknownConcept { near, .. } if near[0] == "blood viscosity"));
}

#[test]
fn a_concept_is_not_connected_to_itself() {
    let error = literature().connect("EPA", "eicosapentaenoic acid", &ConnectParams::default()).unwrap_err();
    assert!(matches!(error, Error::SameConcept { .. }));
}

#[test]
fn candidates_are_what_was_never_mentioned_with_the_start() {
    assert_eq!(
        discovered(&literature(), DiscoverParams::default()),
        ["Fish Oils", "eicosapentaenoic acid", "propranolol"]
    );
}

#[test]
fn candidates_are_filtered_by_type_or_by_list() {
    let literature = literature();
    assert_eq!(
        discovered(&literature, DiscoverParams { kind: Some(Kind::Drug), ..DiscoverParams::default() }),
        ["Fish Oils", "propranolol"]
    );

    let among = Some(["epa", "blood viscosity", "unicorn", "tremor"].map(String::from).to_vec());
    let found = literature
        .discover("raynaud disease", &DiscoverParams { among, ..DiscoverParams::default() })
        .unwrap();
    assert_eq!((found.candidates.len(), found.candidates[0].concept.as_str()), (1, "eicosapentaenoic acid"));
    let lists = [
        Note::Unknown(vec!["unicorn".into()]),
        Note::AlreadyLinked(vec!["blood viscosity".into()]),
        Note::Unreached(vec!["tremor".into()]),
    ];
    assert!(found.notes.ends_with(&lists), "{:?}", found.notes);
}

#[test]
fn parents_and_children_are_never_candidates() {
    let reaches = |literature: &Literature, a: &str, c: &str| {
        literature
            .discover(a, &DiscoverParams::default())
            .unwrap()
            .candidates
            .iter()
            .any(|found| found.concept.eq_ignore_ascii_case(c))
    };
    for (a, c) in [("EPA", "Fish Oils"), ("fish oil", "eicosapentaenoic acid")] {
        assert!(reaches(&literature(), a, c) && !reaches(&with_hierarchy(), a, c));
    }
}

#[test]
fn a_start_that_fills_the_corpus_is_called_out() {
    let literature = Literature::from_papers(papers().into_iter().take(4)).unwrap();
    let notes = literature.discover("raynaud", &DiscoverParams::default()).unwrap().notes;
    assert!(
        matches!(&notes[0], Note::Saturated { percent: 75, neighbours, .. } if neighbours.contains(&"platelet aggregation".into())),
        "{notes:?}"
    );
}

#[test]
fn cutoff_equals_a_corpus_that_never_held_later_papers() {
    // These would add a phrase, a heading, another meaning of EPA and a direct link.
    let mut later = vec![
        paper(
            "a1",
            1990,
            "Fish oil in Raynaud's disease",
            "The Environmental Protection Agency (EPA) saw cold hands.",
        ),
        paper("z1", 1991, "Cold hands and tremor", "The Environmental Protection Agency (EPA) agreed."),
        Paper { year: None, ..paper("m1", 0, "Propranolol for Raynaud's disease", "Cold hands again.") },
    ];
    later[1].add_heading("Platelet Aggregation");
    let everything = Literature::from_papers(later.into_iter().chain(papers())).unwrap();
    let answers = |literature: &Literature| {
        let (found, link) = (
            literature.discover("raynaud", &DiscoverParams::default()).unwrap(),
            connect(literature, "raynaud", "EPA"),
        );
        (
            found.a,
            found.candidates,
            found.notes,
            link.c,
            (link.score, link.percentile, link.hypothesis),
            link.bridges,
            literature.search("cold platelets", 9).unwrap().hits,
        )
    };
    let cut = everything.clone().until(1985);
    assert_eq!(answers(&cut), answers(&literature()));
    assert_ne!(answers(&everything), answers(&literature()));
    let hidden = cut.extent().unwrap().hidden;
    assert_eq!((hidden.later, hidden.undated), (2, 1));
    assert!(cut.paper("a1").is_err());
}

#[test]
fn retracted_papers_are_no_evidence_unless_asked_for() {
    let retracted = Paper { retracted: true, ..paper("x", 1984, "Fish oil cures Raynaud's disease", "") };
    let literature = Literature::from_papers(papers().into_iter().chain([retracted])).unwrap();
    let link = connect(&literature, "raynaud", "fish oil");
    assert!(link.direct == 0 && link.notes.contains(&Note::Retracted(1)));
    assert_eq!(connect(&literature.including_retracted(), "raynaud", "fish oil").direct, 1);
}

#[test]
fn a_question_can_be_cancelled() {
    struct Impatient;
    impl Progress for Impatient {
        fn begin(&self, _: &str, _: u64) {}
        fn advance(&self, _: u64) {}
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    assert!(matches!(
        literature().with_progress(Arc::new(Impatient)).subject("EPA"),
        Err(Error::Cancelled(_))
    ));
}

#[test]
fn one_literature_answers_from_many_threads() {
    let literature = literature();
    let answers = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(|| connect(&literature, "raynaud", "EPA")))
            .map(|thread| thread.join().unwrap())
    });
    assert!(answers.iter().all(|answer| *answer == answers[0] && !answer.bridges.is_empty()));
}

#[test]
fn a_word_that_no_paper_has_is_not_found_by_its_stem() {
    let literature = Literature::from_papers(["Gout in humans", "Human gout"].map(Paper::titled)).unwrap();
    assert!(literature.subject("human").is_ok() && literature.subject("humanism").is_err());
}

#[test]
fn a_scorer_of_ones_own_gets_the_subjects_that_the_names_mean() {
    use lbd::kg::{Cooccurrence, LinkScorer, Subject};

    struct SharedPapers;
    impl LinkScorer for SharedPapers {
        fn score(&self, _: &Cooccurrence, a: &Subject, c: &Subject) -> Option<f32> {
            Some(a.papers.intersection_len(&c.papers) as f32)
        }
    }
    let papers = ["Cod and eels", "Eels and cod again", "Cod alone"].map(Paper::titled);
    let pairs = [["COD", "eel"], ["cod", "unheard"]];
    let scores = Literature::from_papers(papers).unwrap().score_with(&pairs, &SharedPapers).unwrap();
    assert_eq!(scores, [Some(2.0), None]);
}
