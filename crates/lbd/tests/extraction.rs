//! Extraction through a caller's own extractor, which needs no model.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lbd::corpus::{Annotation, Citation, Field, Relation, Section};
use lbd::ie::extraction::{Citance, Extraction, Extractor, Imported};
use lbd::ie::{self, Discipline};
use lbd::{
    ConnectParams, DiscoverParams, Error, Extracted, Extractors, Kind, Literature, Note, Paper, Silent,
    Transaction,
};

const NAMES: [(&str, &str); 5] = [
    ("beam search", "method"),
    ("word alignment", "task"),
    ("random field", "method"),
    ("WA", "task"),
    ("word alignment task", "task"),
];

/// Marks `NAMES` in the abstract, and takes each method as used for each task.
fn annotated(mut paper: Paper) -> Paper {
    for (name, kind) in NAMES {
        let places = paper
            .abstract_text
            .match_indices(name)
            .filter(|(at, _)| !paper.abstract_text[at + name.len()..].starts_with(" task"));
        paper.annotations.extend(places.map(|(start, _)| Annotation {
            field: Field::Abstract,
            start,
            end: start + name.len(),
            text: name.into(),
            kind: kind.into(),
            id: if kind == "task" { "task" } else { name }.into(),
        }));
    }
    paper.relations = NAMES
        .map(|(name, _)| Relation { kind: "treat".into(), head: name.into(), tail: "task".into() })
        .to_vec();
    paper
}

/// It fails once it has read as many papers as it may.
struct Lexicon {
    read: AtomicUsize,
    most: usize,
}

impl Extractor for Lexicon {
    fn name(&self) -> &str {
        "lexicon"
    }

    fn extract(&self, paper: &Paper, _: &[Citance]) -> ie::Result<Extraction> {
        if self.read.fetch_add(1, Relaxed) >= self.most {
            return Err(ie::Error::Extractor("worn out".into()));
        }
        Imported.extract(&annotated(Paper { annotations: Vec::new(), ..paper.clone() }), &[])
    }
}

fn extract(literature: &Literature, most: usize) -> (lbd::Result<Vec<Extracted>>, usize) {
    let lexicon = Arc::new(Lexicon { read: 0.into(), most });
    let extractors = Extractors::new(lexicon.clone());
    (literature.extract(None, &extractors).unwrap().collect(), lexicon.read.load(Relaxed))
}

fn paper(id: &str, year: i32, text: &str) -> Paper {
    Paper {
        id: id.into(),
        year: Some(year),
        abstract_text: text.into(),
        ..Paper::titled(format!("Paper {id}"))
    }
}

fn papers() -> Vec<Paper> {
    let texts = [
        "We use beam search for word alignment.",
        "We study word alignment (WA). Here beam search helps WA.",
        "Our beam search does not help word alignment.",
        "A random field solves the word alignment task.",
        "We use a random field for word alignment.",
        "We like the random field.",
    ];
    let keywords = |text: &str| {
        NAMES[..3].iter().filter(|(name, _)| text.contains(name)).map(|(name, _)| name.to_string()).collect()
    };
    texts
        .iter()
        .zip(2000..)
        .map(|(text, year)| Paper { keywords: keywords(text), ..paper(&format!("p{year}"), year, text) })
        .collect()
}

fn stored(folder: &Path, papers: Vec<Paper>) -> Literature {
    let mut transaction = Transaction::create(folder).unwrap();
    transaction.import(papers, &Silent).unwrap();
    transaction.commit().unwrap();
    Literature::open(folder).unwrap()
}

/// The relations on the legs of the first bridge.
fn claims(literature: &Literature) -> Vec<String> {
    let link = literature
        .connect("beam search", "random field", &ConnectParams { topics: 0, ..ConnectParams::default() })
        .unwrap();
    let claims = link.bridges[0].relations.iter();
    claims
        .map(|it| format!("{} {} {} {} {}", it.head, it.kind, it.tail, it.papers, it.quote.sentence))
        .collect()
}

#[test]
fn connect_and_discover_know_what_has_been_extracted_up_to_their_year() {
    let folder = tempfile::tempdir().unwrap();
    let literature = stored(folder.path(), papers());
    let methods = || {
        literature
            .discover(
                "beam search",
                &DiscoverParams { kind: Some(Kind::Method), ..DiscoverParams::default() },
            )
            .unwrap()
    };
    assert!(claims(&literature).is_empty() && methods().notes.contains(&Note::NotExtracted(Kind::Method)));

    let found = extract(&literature, usize::MAX).0.unwrap();
    assert!(found[2].relations[0].negated && !found[0].relations[0].negated);
    let tasks = found.iter().flat_map(|paper| &paper.entities).filter(|entity| entity.kind == "task");
    assert_eq!(Vec::from_iter(tasks.map(|task| task.concept.as_deref())), [Some("word alignment"); 5]);
    let expected = [
        "beam search treat word alignment 2 We use beam search for word alignment.",
        "random field treat word alignment 2 A random field solves the word alignment task.",
    ];
    assert_eq!(claims(&literature), expected);
    assert_eq!(methods().candidates[0].concept, "random field");

    let (early, only_early) = (literature.until(2003), tempfile::tempdir().unwrap());
    let only_early = stored(only_early.path(), papers()[..4].to_vec());
    assert_eq!(extract(&early, 0).0.unwrap(), extract(&only_early, 4).0.unwrap());
    assert_eq!(claims(&early), claims(&only_early));
}

#[test]
fn imported_annotations_serve_in_the_taggers_place() {
    let literature = Literature::from_papers(papers().into_iter().map(annotated)).unwrap();
    assert_eq!(claims(&literature).len(), 2);
    assert!(extract(&literature, 0).0.unwrap().iter().all(|found| found.tagger == "imported"));
}

#[test]
fn questions_follow_the_tagger_that_last_read_everything_and_never_a_retracted_paper() {
    struct Blind;
    impl Extractor for Blind {
        fn name(&self) -> &str {
            "blind"
        }

        fn extract(&self, _: &Paper, _: &[Citance]) -> ie::Result<Extraction> {
            Ok(Extraction::default())
        }
    }
    let (folder, mut papers) = (tempfile::tempdir().unwrap(), papers());
    papers[0].retracted = true;
    let literature = stored(folder.path(), papers);
    let blind = Extractors::new(Arc::new(Blind));
    assert_eq!(extract(&literature, usize::MAX).1, 5);
    assert_eq!(
        literature.extract(Some(&["p2000".into()]), &blind).unwrap().next().unwrap().unwrap().notes,
        [Note::IsRetracted]
    );
    assert!(claims(&literature)[0].starts_with("beam search treat word alignment 1 "));
    assert_eq!((literature.extract(None, &blind).unwrap().count(), claims(&literature).len()), (5, 0));
    assert_eq!((extract(&literature, 0).1, claims(&literature).len()), (0, 2));
}

#[test]
fn a_gene_is_not_the_species_that_has_its_number() {
    let mark = |start, text: &str, kind: &str, id: &str| Annotation {
        field: Field::Title,
        start,
        end: start + text.len(),
        text: text.into(),
        kind: kind.into(),
        id: id.into(),
    };
    let paper = Paper {
        annotations: vec![
            mark(0, "TRPS1", "Gene", "7227"),
            mark(9, "fly", "Species", "7227"),
            mark(13, "alopecia", "Disease", "D1"),
        ],
        relations: vec![Relation { kind: "associate".into(), head: "7227".into(), tail: "D1".into() }],
        ..Paper::titled("TRPS1 in fly alopecia")
    };
    assert_eq!(
        extract(&Literature::from_papers([paper]).unwrap(), 0).0.unwrap()[0].relations[0].head,
        "TRPS1"
    );
}

#[test]
fn an_interrupted_run_resumes_and_only_new_or_damaged_work_is_done_again() {
    let (folder, many) = (tempfile::tempdir().unwrap(), |numbers: std::ops::Range<i32>| {
        numbers.map(|at| paper(&format!("p{at:03}"), 2000, "On beam search.")).collect()
    });
    let literature = stored(folder.path(), many(0..250));
    assert!(matches!(extract(&literature, 200).0, Err(Error::Extraction(_))));
    let (found, read) = extract(&literature, usize::MAX);
    assert!((1..100).contains(&read));
    assert_eq!(
        found.unwrap(),
        extract(&Literature::from_papers(many(0..250)).unwrap(), usize::MAX).0.unwrap()
    );
    let grown = stored(folder.path(), many(250..253));
    assert_eq!(extract(&grown, usize::MAX).1, 3);

    let files = |folder: &Path| folder.read_dir().into_iter().flatten().map(|file| file.unwrap().path());
    let chunk = files(&folder.path().join("derived/abstracts")).flat_map(|model| files(&model)).next();
    std::fs::write(chunk.unwrap(), "damaged").unwrap();
    assert!((1..100).contains(&extract(&grown, usize::MAX).1));
}

#[test]
fn an_entity_that_citing_sentences_name_is_more_salient() {
    let citing = |id: &str, year, text: &str, references: &[&str]| {
        let cite = |(start, marker): (usize, &str)| Citation {
            start,
            end: start + marker.len(),
            reference: "cited".into(),
        };
        let section = Section {
            text: text.into(),
            citations: text.match_indices("[1]").map(cite).collect(),
            ..Section::default()
        };
        Paper {
            sections: vec![section],
            references: references.iter().map(|it| it.to_string()).collect(),
            ..paper(id, year, "")
        }
    };
    let literature = Literature::from_papers([
        paper("cited", 2000, "We use beam search and a random field."),
        citing(
            "later",
            2001,
            "Far. Before. Random fields work well [1]. After. Again, beam search [1].",
            &["cited", "outside"],
        ),
        citing(
            "raised",
            2002,
            "First. A random field was tried.[1] Next. Last.",
            &["cited", "outside", "once"],
        ),
    ])
    .unwrap();
    let mut citances = literature.citances("cited").unwrap();
    citances.sort_by_key(|citance| citance.citing.clone());
    assert_eq!(
        (citances.len(), citances[0].text.as_str()),
        (2, "Before. Random fields work well [1]. After.")
    );
    assert!(citances[1].citing_sentence().starts_with("A random field was tried."));

    let ranked = |literature: &Literature| {
        Vec::from_iter(
            extract(literature, 3).0.unwrap()[0]
                .entities
                .iter()
                .map(|entity| (entity.name.clone(), entity.key, entity.citances)),
        )
    };
    assert_eq!(ranked(&literature), [("random field".into(), true, 2), ("beam search".into(), false, 0)]);
    assert_eq!(ranked(&literature.clone().until(2000))[0], ("beam search".into(), false, 0));
    assert_eq!(literature.citation_graph().unwrap().works, ["cited", "later", "outside", "raised"]);
}

#[test]
fn the_discipline_follows_the_papers_words() {
    let of = |title: &str| Literature::from_papers([Paper::titled(title)]).unwrap().discipline().unwrap();
    assert_eq!(
        [of("Blood cells in patients"), of("A corpus for parsing")],
        [Discipline::Biomedical, Discipline::Science]
    );
}

#[cfg(feature = "formats")]
#[test]
fn what_was_annotated_elsewhere_is_not_read_again_unless_it_has_changed() {
    let lexicon = Extractors::new(Arc::new(Lexicon { read: 0.into(), most: usize::MAX }));
    let mut given = papers();
    given[5].id.clear();
    let mut annotated = lbd::Annotator { extractors: Some(lexicon), embedder: None }
        .annotate(given.clone(), &Silent)
        .unwrap();
    given[0].abstract_text.insert_str(0, "Again. ");
    annotated[0].paper = given[0].clone();
    let mut lines = Vec::from_iter(annotated.iter().map(|paper| serde_json::to_string(paper).unwrap()));
    // One is unreadable, and another has a span past the end of its text.
    lines[1] = lines[1].replace("\"input\"", "\"lost\"");
    lines[2] = lines[2].replace("\"end\":", "\"end\":99");

    let (folder, plain) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (corpus, file) = (folder.path().join("corpus"), folder.path().join("annotated.jsonl"));
    std::fs::write(&file, lines.join("\n")).unwrap();
    let mut transaction = Transaction::create(&corpus).unwrap();
    let taken = lbd::import(&mut transaction, lbd::corpus::formats::Files::new([file]), &Silent).unwrap();
    transaction.commit().unwrap();
    assert_eq!((taken.extractions, taken.unreadable), (5, 1));

    let literature = Literature::open(corpus).unwrap();
    assert!(!claims(&literature).is_empty());
    let (found, read) = extract(&literature, usize::MAX);
    assert_eq!((found.unwrap(), read), (extract(&stored(plain.path(), given), usize::MAX).0.unwrap(), 3));
}
