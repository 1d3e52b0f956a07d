//! Instances, their neighbours, the checks of novelty and the scores, with an embedder that needs no model.

use std::sync::Arc;

use lbd_core::ndarray::Array2;
use lbd_core::vector::normalize;
use lbd_core::{EmbedError, Embedder, Silent, TextRole, checksum};
use lbd_corpus::text::terms;
use lbd_corpus::{Annotation, Field, Paper, Relation};
use lbd_gen::Result;
use lbd_gen::ideas::{
    Brief, Contender, Direction, Draft, Drafts, DualEncoder, Earlier, Evaluation, Generator, Instance, Judge,
    Library, Neighbours, Novelty, Problem, Proposals, Split, Trial, Verdict, Work, copied, is_answer,
};
use lbd_ie::extraction::{Extractor, Imported};

/// Texts are as close as the words that they share.
struct Words;

impl Embedder for Words {
    fn id(&self) -> &str {
        "words"
    }

    fn embed(&self, texts: &[&str], _: TextRole) -> Result<Array2<f32>, EmbedError> {
        let mut vectors = Array2::zeros((texts.len(), 512));
        for (text, mut row) in texts.iter().zip(vectors.rows_mut()) {
            terms(text)
                .for_each(|term| row[checksum(term.text.to_lowercase().as_bytes()) as usize % 512] += 1.0);
            normalize(row.as_slice_mut().unwrap());
        }
        Ok(vectors)
    }
}

fn paper(
    id: &str,
    year: i32,
    context: &str,
    sentence: &str,
    [method, task]: [&str; 2],
    relation: &str,
) -> Paper {
    let text = format!("BACKGROUND: {context} METHODS: {sentence}");
    let marks =
        [(method, "method"), (task, "task"), ("gazetteers", "material"), ("typos", "term")].into_iter();
    let annotations = marks.flat_map(|(name, kind)| {
        text.match_indices(name).map(move |(start, _)| Annotation {
            field: Field::Abstract,
            start,
            end: start + name.len(),
            text: name.into(),
            kind: kind.into(),
            id: name.into(),
        })
    });
    Paper {
        id: id.into(),
        year: Some(year),
        annotations: annotations.collect(),
        relations: vec![Relation { kind: relation.into(), head: method.into(), tail: task.into() }],
        abstract_text: text,
        ..Paper::titled(format!("Paper {id}"))
    }
}

fn instances_of(paper: &Paper) -> Vec<Instance> {
    Instance::of(paper, &Imported.extract(paper, &[]).unwrap(), Vec::new())
}

fn solved(id: &str, year: i32, context: &str, [method, task]: [&str; 2]) -> Vec<Instance> {
    instances_of(&paper(
        id,
        year,
        context,
        &format!("We use {method} for {task}."),
        [method, task],
        "used-for",
    ))
}

fn corpus() -> Vec<Instance> {
    [
        solved("a", 2018, "Noisy labels hurt.", ["bootstrapping", "tagging"]),
        solved("b", 2019, "Noisy labels hurt often.", ["distillation", "parsing"]),
        solved("c", 2020, "Speed is poor.", ["pruning", "tagging"]),
        solved("d", 2020, "Memory is short.", ["pruning", "stemming"]),
        solved("e", 2021, "Noisy labels hurt.", ["voting", "tagging"]),
        solved("f", 2022, "Noisy gazetteers and typos hurt distillation.", ["distillation", "chunking"]),
    ]
    .concat()
}

const PROBLEM: Problem<'_> =
    Problem { seed: "tagging", context: "Noisy labels hurt.", direction: Direction::Backward, kind: None };

#[test]
fn a_relation_gives_an_instance_from_each_end() {
    let found = solved("a", 2018, "Noisy gazetteers hurt tagging.", ["beam search", "tagging"]);
    let prompts = Vec::from_iter(found.iter().map(|it| (it.problem().prompt(), it.concept.as_str())));
    assert_eq!(
        prompts,
        [
            ("beam search is used for task".into(), "tagging"),
            ("tagging is done by using method".into(), "beam search")
        ]
    );
    let Instance { source, sentence, marks: [[start, end], _], .. } = &found[0];
    assert_eq!(
        (&*source.context, &sentence[*start..*end]),
        ("Noisy gazetteers hurt tagging.", "beam search")
    );
    assert_eq!(source.in_context, [["gazetteers", "material"], ["tagging", "task"]]);

    let linked = instances_of(&paper(
        "b",
        2018,
        "Little is known.",
        "We found that tau binds amyloid.",
        ["tau", "amyloid"],
        "bind",
    ));
    assert_eq!(Vec::from_iter(linked.iter().map(|it| it.direction)), [Direction::Linked; 2]);
}

#[test]
fn what_is_empty_negated_compared_or_background_is_no_instance() {
    let count = |context, sentence, method, relation| {
        instances_of(&paper("a", 2018, context, sentence, [method, "tagging"], relation)).len()
    };
    assert_eq!(count("It is hard.", "We use pruning for tagging.", "pruning", "used-for"), 2);
    assert_eq!(count("It is hard.", "We use a novel approach for tagging.", "novel approach", "used-for"), 0);
    assert_eq!(count("It is hard.", "We do not use pruning for tagging.", "pruning", "used-for"), 0);
    assert_eq!(count("It is hard.", "We use pruning for tagging.", "pruning", "compare"), 0);
    assert_eq!(count("Others use pruning for tagging.", "We count.", "pruning", "used-for"), 0);
}

#[test]
fn the_split_is_by_year_and_the_challenging_part_is_least_like_its_context() {
    let instances = corpus();
    let split = Split::new(&instances, None, 0);
    assert_eq!((split.cut, [&split.train, &split.dev, &split.test].map(Vec::len)), (2021, [8, 2, 2]));
    let part = [split.test[0], split.dev[0]];
    assert_eq!(Split::challenging(&part, &Words, &Silent).unwrap(), [split.dev[0]]);
}

#[test]
fn no_neighbour_is_from_the_own_paper_or_the_cut_year() {
    let instances = corpus();
    let library = Library::before(2021, &instances, &Words);
    let cited = [("a", 2018), ("b", 2019), ("e", 2021)].map(|(id, year)| Work {
        id: id.into(),
        title: id.into(),
        year: Some(year),
    });
    let mut brief = library.brief_of(&instances[1]);
    brief.cited = &cited;
    let papers = |kind| {
        std::collections::BTreeSet::from_iter(
            brief.neighbours(kind).unwrap().iter().map(|it| it.work.id.clone()),
        )
    };
    assert_eq!(Vec::from_iter(papers(Neighbours::Semantic)), ["b", "c", "d"]);
    assert_eq!(Vec::from_iter(papers(Neighbours::Graph)), ["c"]);
    assert_eq!(Vec::from_iter(papers(Neighbours::Citations)), ["b"]);
    assert_eq!(brief.random(9, 0).len(), 3);
}

#[test]
fn copies_are_counted_apart_from_the_seed() {
    assert_eq!(copied("We propose a novel method for tagging.", &PROBLEM), 1.0);
    assert_eq!(copied("Use noisy voting for tagging.", &PROBLEM), 0.5);
}

#[test]
fn an_answer_names_something_other_than_the_seed() {
    let passes = |concept| is_answer(concept, "speech tagging");
    assert!(["Transformer model", "hybrid search", "retrieval"].into_iter().all(passes));
    assert!(!["our method", "Hybrid Approach", "speech tagging model"].into_iter().any(passes));
}

/// Says its lines in turn.
struct Script(&'static [&'static str]);

impl Generator for Script {
    fn name(&self) -> &str {
        "script"
    }

    fn generate<'a>(&'a self, brief: &'a Brief<'a>) -> Result<Drafts<'a>> {
        let draft = Draft {
            text: self.0[0].into(),
            concept: None,
            inspirations: brief.neighbours(Neighbours::Semantic)?,
        };
        Ok(Box::new(std::iter::once(Ok(draft))))
    }

    fn revise(&self, _: &Brief<'_>, draft: &str, _: &[&str]) -> Result<Option<String>> {
        Ok(self.0.iter().skip_while(|line| **line != draft).nth(1).map(|line| line.to_string()))
    }

    fn loss(&self, brief: &Brief<'_>, _: &str) -> Result<Option<f64>> {
        Ok(Some(if brief.problem.context.contains("Speed") { 1.0 } else { 2.0 }))
    }
}

#[test]
fn a_near_copy_is_revised_twice_at_most_and_then_dropped() {
    const OLD: &str = "We use bootstrapping for tagging.";
    let (instances, earlier) = (corpus(), Paper { abstract_text: OLD.into(), ..Paper::default() });
    let library = Library::new(&instances, &Words);
    let brief = library.brief(PROBLEM);
    let judge = |script: Script| {
        let draft = script.generate(&brief).unwrap().next().unwrap().unwrap();
        let find = |draft: &Draft<'_>| Result::Ok(Vec::from_iter(Earlier::of(&earlier, draft, &["tagging"])));
        let judged = Novelty::default().judge::<lbd_gen::Error>(&brief, &script, draft, find).unwrap();
        (
            judged.verdict,
            judged.revisions,
            judged.nearest.len(),
            judged.draft.inspirations.first().map(|it| it.text.to_owned()),
        )
    };
    assert_eq!(
        judge(Script(&[OLD, "Try distillation."])),
        (Verdict::Kept, 1, 0, Some("distillation".into()))
    );
    assert_eq!(judge(Script(&["Zebras dance."])), (Verdict::Kept, 0, 0, None));
    assert_eq!(judge(Script(&["Noisy labels hurt tagging."])).0, Verdict::CopiesContext);
    let stubborn =
        judge(Script(&["Noisy labels hurt.", "we use bootstrapping for tagging", OLD, "Try distillation."]));
    assert_eq!((stubborn.0, stubborn.1), (Verdict::CopiesEarlier, 2));
}

struct Exact;

impl Judge for Exact {
    fn models(&self) -> [String; 2] {
        ["exact".into(), "exact".into()]
    }

    fn scores(&self, candidates: &[&str], reference: &str) -> Result<Vec<[f64; 2]>> {
        Ok(candidates.iter().map(|text| [f64::from(*text == reference), -1.0]).collect())
    }
}

fn score(evaluation: &Evaluation, system: &str, measure: &str) -> Option<f64> {
    let row = evaluation.systems.iter().find(|row| row.name == system).unwrap();
    row.measures.iter().find(|it| it.name == measure).map(|it| it.value)
}

#[test]
fn concepts_are_ranked_among_all_and_the_baselines_know_only_the_past() {
    let instances = corpus();
    let (library, encoder) =
        (Library::before(2021, &instances, &Words), DualEncoder::untrained(Arc::new(Words)));
    let trial = Trial { library: &library, cases: &[&instances[11]], judge: &Exact, judged: 1, seed: 0 };
    let contenders =
        [Contender::Encoder(encoder.clone()), Contender::Predictor(Box::new(Proposals::new(encoder)))];
    let scores = trial.concepts(&contenders).unwrap();
    assert_eq!((&*instances[11].concept, scores.concepts), ("distillation", Some(8)));
    assert_eq!(score(&scores, "untrained encoder", "MRR"), Some(1.0));
    // Pruning was the answer twice, and bootstrapping ties with it.
    assert_eq!(score(&scores, "most frequent concept", "MRR"), Some(1.0 / 2.5));
    assert_eq!(score(&scores, "most frequent concept", "Max BERTScore"), Some(1.0));
    assert_eq!(score(&scores, "most frequent concept", "choice: MRR"), Some(1.0));
    assert_eq!(score(&scores, "copying the context", "Hits@1"), Some(1.0));
    assert_eq!(score(&scores, "copying the context", "copy rate"), Some(1.0));
    // The context names the answer, which proposals hold against it.
    assert_eq!(score(&scores, "proposals by untrained encoder", "MRR"), Some(0.5));
    assert_eq!(score(&scores, "proposals by untrained encoder", "choice: MRR"), None);
}

#[test]
fn reranking_lifts_the_concept_of_the_context_where_the_encoder_cannot_tell() {
    struct Blind;
    impl Embedder for Blind {
        fn id(&self) -> &str {
            "blind"
        }

        fn embed(&self, texts: &[&str], _: TextRole) -> Result<Array2<f32>, EmbedError> {
            Ok(Array2::ones((texts.len(), 1)))
        }
    }
    let instances = corpus();
    let (library, encoder) =
        (Library::before(2021, &instances, &Words), DualEncoder::untrained(Arc::new(Blind)));
    let trial = Trial { library: &library, cases: &[&instances[11]], judge: &Exact, judged: 0, seed: 0 };
    let scores =
        trial.concepts(&[Contender::Reranked(encoder.clone()), Contender::Encoder(encoder)]).unwrap();
    assert_eq!(score(&scores, "untrained encoder, re-ranked", "MRR"), Some(1.0));
    assert!(score(&scores, "untrained encoder", "MRR").unwrap() < 0.5);
    assert_eq!(score(&scores, "untrained encoder", "not in context: MRR"), None);
}

#[test]
fn sentences_stand_beside_the_fixed_one_and_losses_beside_shuffled_contexts() {
    let instances = corpus();
    let library = Library::before(2021, &instances, &Words);
    let trial = Trial {
        library: &library,
        cases: &[&instances[5], &instances[7]],
        judge: &Exact,
        judged: 1,
        seed: 0,
    };
    let scores = trial.sentences(&[&Script(&["We use pruning for tagging."])]).unwrap();
    let own = |measure| score(&scores, "script", measure).unwrap();
    assert!((own("ROUGE-L") - 0.9).abs() < 1e-9);
    assert_eq!(
        ["BERTScore", "names the concept", "loss", "loss, contexts shuffled"].map(own),
        [1.0, 1.0, 1.5, 1.5]
    );
    assert_eq!(score(&scores, "fixed sentence", "names the concept"), Some(0.0));
    assert_eq!(score(&scores, "most frequent concept", "names the concept"), Some(1.0));
    assert!(Trial { cases: &[], ..trial }.sentences(&[]).is_err());
}
