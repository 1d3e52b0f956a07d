//! Merging and storing papers.

use std::fs;
use std::path::Path;

use lbd_core::Silent;
use lbd_corpus::{Error, Paper, Record, Report, Snapshot, Transaction, resolve_citations};
use serde_json::{Value, json};

/// Imports each list as one file.
fn add(corpus: &Path, files: &[Value]) -> Report {
    let mut transaction = Transaction::create(corpus).unwrap();
    for file in files {
        transaction.import(serde_json::from_value::<Vec<Paper>>(file.clone()).unwrap(), &Silent).unwrap();
    }
    transaction.commit().unwrap()
}

fn papers_in(snapshot: &Snapshot) -> Vec<Paper> {
    snapshot.select(&Default::default()).places.iter().map(|&place| snapshot.paper(place).unwrap()).collect()
}

/// The papers that `files` make, which must not depend on whether they come in one commit or several.
fn merged(files: &[Value]) -> Vec<Paper> {
    let [together, apart] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    add(together.path(), files);
    files.chunks(1).for_each(|file| _ = add(apart.path(), file));
    let papers = papers_in(&Snapshot::open(together.path()).unwrap());
    assert_eq!(papers, papers_in(&Snapshot::open(apart.path()).unwrap()));
    assert_eq!(add(together.path(), files).added, 0, "adding them again");
    assert_eq!(papers, papers_in(&Snapshot::open(together.path()).unwrap()));
    papers
}

fn data_files(corpus: &Path) -> usize {
    fs::read_dir(corpus.join("data")).unwrap().count()
}

#[test]
fn the_id_is_the_records_own_else_its_pmid_else_its_doi_else_a_hash() {
    let file = json!([{"id": "x", "pmid": "1", "title": "A"}, {"pmid": "2", "doi": "10.5555/b", "title": "B"}, {"doi": "doi:10.5555/c", "title": "C"}, {"title": "D"}]);
    let mut papers = merged(&[file]);
    papers.sort_by_key(|paper| paper.title.clone());
    assert_eq!(
        papers.iter().map(|paper| paper.id.as_str()).take(3).collect::<Vec<_>>(),
        ["x", "2", "10.5555/c"]
    );
    assert_eq!(papers[3].id.len(), 12);
}

#[test]
fn a_record_with_two_ids_joins_the_papers_that_each_had_one() {
    let papers = merged(&[
        json!([{"pmid": "1", "title": "Tides", "year": 1990}]),
        json!([{"doi": "10.5555/T", "title": "On tides", "abstract": "They rise."}]),
        json!([{"pmid": "1", "doi": "10.5555/t", "title": "Tides"}]),
    ]);
    assert_eq!(
        (papers.len(), papers[0].id.as_str(), papers[0].year, papers[0].abstract_text.as_str()),
        (1, "1", Some(1990), "They rise.")
    );
}

#[test]
fn different_ids_of_one_scheme_never_merge() {
    assert_eq!(merged(&[json!([{"pmid": "1", "doi": "10.5555/t", "title": "Tides"}, {"pmid": "2", "doi": "10.5555/t", "title": "Tides"}])]).len(), 2);
}

#[test]
fn the_abstracts_of_a_meeting_stay_apart_under_one_doi() {
    let file = json!([{"doi": "10.5555/s", "title": "Tides at noon", "authors": ["Ray, A"]}, {"doi": "10.5555/s", "title": "Why eels wander", "authors": ["Dab, B"]}]);
    assert_eq!(merged(&[file]).len(), 2);
}

#[test]
fn two_files_that_both_count_from_one_keep_their_papers_and_their_references() {
    let papers = merged(&[
        json!([{"id": "1", "title": "Cod", "references": ["2"]}, {"id": "2", "title": "Dab"}]),
        json!([{"id": "1", "title": "Eel", "references": ["2"]}, {"id": "2", "title": "Ray"}]),
    ]);
    let links = resolve_citations(&papers);
    let cites: Vec<_> = papers
        .iter()
        .zip(links.iter())
        .flat_map(|(paper, cited)| {
            cited.iter().map(|&cited| (paper.title.as_str(), papers[cited as usize].title.as_str()))
        })
        .collect();
    assert_eq!((papers.len(), cites), (4, vec![("Cod", "Dab"), ("Eel", "Ray")]));
}

#[test]
fn an_own_id_that_is_a_pmid_merges_only_with_that_paper() {
    let files = [
        json!([{"id": "7", "title": "The tides of the sea"}, {"id": "8", "title": "Cod"}]),
        json!([{"pmid": "7", "title": "The tides of the sea."}, {"pmid": "8", "title": "Eel"}]),
    ];
    assert_eq!(merged(&files).len(), 3);
}

#[test]
fn an_uncommitted_transaction_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let corpus = folder.path().join("corpus");
    let abandon = || {
        let mut transaction = Transaction::create(&corpus).unwrap();
        // More than one batch, so that some reach the disk.
        transaction
            .import(
                (0..9000).map(|number| Paper::titled(format!("Paper {number}"))).collect::<Vec<_>>(),
                &Silent,
            )
            .unwrap();
    };
    abandon();
    assert!(!corpus.exists());
    add(&corpus, &[json!([{"title": "Cod"}])]);
    abandon();
    assert_eq!((papers_in(&Snapshot::open(&corpus).unwrap()).len(), data_files(&corpus)), (1, 1));
}

#[test]
fn a_snapshot_outlives_the_removal_of_its_files() {
    let folder = tempfile::tempdir().unwrap();
    add(folder.path(), &[json!([{"id": "a", "title": "Cod"}])]);
    let before = Snapshot::open(folder.path()).unwrap();
    let mut transaction = Transaction::open(folder.path()).unwrap();
    transaction.remove(&["a", "a"]).unwrap();
    assert_eq!(transaction.commit().unwrap().removed, 1);
    assert_eq!(
        (
            papers_in(&before).len(),
            papers_in(&Snapshot::open(folder.path()).unwrap()).len(),
            data_files(folder.path())
        ),
        (1, 0, 0)
    );
}

#[test]
fn many_small_commits_are_folded_into_few_files() {
    let folder = tempfile::tempdir().unwrap();
    (0..40).for_each(|number| _ = add(folder.path(), &[json!([{"title": format!("Paper {number}")}])]));
    assert_eq!(papers_in(&Snapshot::open(folder.path()).unwrap()).len(), 40);
    assert!(data_files(folder.path()) <= 18);
}

#[test]
fn a_corpus_is_never_made_among_other_files_nor_over_a_lost_manifest() {
    let folder = tempfile::tempdir().unwrap();
    add(folder.path(), &[json!([{"title": "Cod"}])]);
    fs::remove_file(folder.path().join("manifest")).unwrap();
    assert!(matches!(Transaction::create(folder.path()), Err(Error::NotEmpty { .. })));
    assert_eq!(data_files(folder.path()), 1);
}

fn by(author: &str, title: &str, more: Value) -> Value {
    let mut record = json!({"title": title, "year": 1990, "authors": [author]});
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!([record])
}

#[test]
fn records_with_no_shared_id_merge_on_title_year_and_first_author() {
    let papers = merged(&[
        by("van der Berg, Åsa", "Tides of the inner sea.", json!({"pmid": "1", "pages": "152-60"})),
        by(
            "Berg AB",
            "TIDES OF THE INNER SEA",
            json!({"doi": "10.5555/t", "abstract": "They rise.", "pages": "152–160"}),
        ),
        by("Asa van der Berg", "Tides of the inner-sea", json!({"keywords": ["tide"]})),
    ]);
    assert_eq!(
        (papers.len(), papers[0].doi.as_str(), papers[0].abstract_text.as_str()),
        (1, "10.5555/t", "They rise.")
    );
}

#[test]
fn any_doubt_keeps_papers_of_one_title_apart() {
    let tides = |author, more| by(author, "Tides", more);
    let pairs = [
        [tides("Ray, A", json!({"pmid": "1"})), tides("Ray, A", json!({"pmid": "2"}))],
        [tides("Ray, Ann", json!({})), tides("Dab, Ann", json!({}))],
        [tides("Ray, A", json!({})), tides("Ray, A", json!({"year": 1991}))],
        [tides("Ray, A", json!({"pages": "1-2"})), tides("Ray, A", json!({"pages": "40"}))],
        [
            tides("Ray, A", json!({"abstract": "They rise at noon."})),
            tides("Ray, A", json!({"abstract": "Eels ignore them."})),
        ],
        [by("Ray, A", "Editorial", json!({"pmid": "1"})), by("Ray, A", "Editorial", json!({}))],
        [
            by("Ray, A", "The authors' reply", json!({"venue": "Sea"})),
            by("Ray, A", "The authors' reply", json!({})),
        ],
    ];
    pairs.iter().for_each(|pair| assert_eq!(merged(pair).len(), 2, "{pair:?}"));
    let twins = json!([tides("Ray, A", json!({"id": "P1"}))[0], tides("Ray, A", json!({"id": "C1"}))[0]]);
    assert_eq!(merged(&[twins]).len(), 2);
}

#[test]
fn merging_two_databases_keeps_the_abstract_and_counts_each_reference_once() {
    let papers = merged(&[
        json!([{"doi": "10.5555/a", "title": "Cod", "abstract": "They swim.", "references": ["7"]}, {"pmid": "7", "doi": "10.5555/b", "title": "Dab"}]),
        json!([{"doi": "10.5555/a", "title": "Cod", "references": ["10.5555/b", "10.5555/c"]}, {"doi": "10.5555/c", "title": "Eel"}]),
    ]);
    assert_eq!(
        (
            papers[0].abstract_text.as_str(),
            papers[0].references.len(),
            resolve_citations(&papers).get(0).len()
        ),
        ("They swim.", 1, 2)
    );
}

#[test]
fn retraction_is_read_from_types_and_titles_and_a_notice_is_not_retracted() {
    let file = json!([
        {"id": "a", "title": "Cod", "types": ["Retracted Publication"]},
        {"id": "b", "title": "RETRACTED: Dab"},
        {"id": "c", "title": "Retraction: Eel", "types": ["Retraction of Publication"]},
    ]);
    assert_eq!(merged(&[file]).iter().map(|paper| paper.retracted).collect::<Vec<_>>(), [true, true, false]);
}

fn apply(corpus: &Path, records: Vec<Record>) -> Vec<Paper> {
    let mut transaction = Transaction::create(corpus).unwrap();
    transaction.import(records, &Silent).unwrap();
    transaction.commit().unwrap();
    papers_in(&Snapshot::open(corpus).unwrap())
}

fn revision(fields: Value) -> Record {
    Record::Revision(serde_json::from_value(fields).unwrap())
}

#[test]
fn pubmed_updates_replace_and_delete_and_a_deleted_record_may_come_back() {
    let folder = tempfile::tempdir().unwrap();
    let first = json!({"pmid": "1", "doi": "10.5555/typo", "title": "Cod", "abstract": "A long mistake.", "headings": ["Eels"], "references": ["9"], "tags": ["mine"]});
    apply(folder.path(), vec![revision(first), revision(json!({"pmid": "2", "title": "Dab"}))]);
    let later = json!({"pmid": "1", "doi": "10.5555/cod", "title": "On cod", "abstract": "Right."});
    let papers = apply(
        folder.path(),
        vec![revision(later), Record::Deletion("2".into()), Record::Deletion("3".into())],
    );
    assert_eq!(
        json!(papers),
        json!([{"id": "1", "pmid": "1", "doi": "10.5555/cod", "title": "On cod", "abstract": "Right.", "tags": ["mine"]}])
    );
    assert_eq!(
        apply(
            folder.path(),
            vec![Record::Deletion("1".into()), revision(json!({"pmid": "1", "title": "Back"}))]
        )[0]
        .title,
        "Back"
    );
}

#[test]
fn a_pubmed_update_keeps_what_came_from_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    apply(folder.path(), vec![revision(json!({"pmid": "1", "title": "Cod", "headings": ["Eels"]}))]);
    add(
        folder.path(),
        &[
            json!([{"pmid": "1", "title": "Cod", "abstract": "They swim.", "sections": [{"text": "All of it."}]}]),
        ],
    );
    let paper =
        apply(folder.path(), vec![revision(json!({"pmid": "1", "title": "On cod", "headings": ["Cod"]}))])
            .remove(0);
    assert_eq!(
        (paper.title.as_str(), paper.abstract_text.as_str(), paper.sections.len(), paper.headings),
        ("On cod", "They swim.", 1, vec!["Cod".into()])
    );
}

#[test]
fn annotations_follow_their_words_into_another_records_text() {
    let annotation = json!({"field": "abstract", "start": 0, "end": 3, "text": "Cod", "type": "Species"});
    let papers = merged(&[
        json!([{"pmid": "1", "abstract": "Cod swim.", "annotations": [annotation]}]),
        json!([{"pmid": "1", "abstract": "AIM: Cod swim."}]),
    ]);
    assert_eq!((papers[0].annotations[0].start, papers[0].annotations[0].end), (5, 8));
}

#[test]
fn near_twins_stay_apart() {
    let pairs = [
        [
            ("Ray, A", "Safety of cod in people with gout", "Cod was safe."),
            ("Dab, B", "Safety of eel in people with gout", "Eel harmed."),
        ],
        [("Ray, A", "Cod in gout", "Cod was safe."), ("Ray, A", "Stents after surgery", "Stents clot.")],
    ];
    for pair in pairs {
        let records = pair
            .map(|(author, title, text)| by(author, title, json!({"doi": "10.5555/s", "abstract": text})));
        assert_eq!(merged(&records).len(), 2, "{pair:?}");
    }
    for pair in
        [[("Ray, A", "CD4+ cells"), ("Ray, A", "CD4- cells")], [("Wang, Li", "Gout"), ("Wang, Xu", "Gout")]]
    {
        assert_eq!(merged(&pair.map(|(author, title)| by(author, title, json!({})))).len(), 2, "{pair:?}");
    }
}
