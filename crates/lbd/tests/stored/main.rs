//! What a release stored must open whole in every later one. A folder here is never changed: a new format gets its own.
//!
//! `format-1` holds the demo's sample, and then a second batch with a removed paper, and a vocabulary.

use std::fs;
use std::path::Path;

use lbd::{ConnectParams, Literature, Paper, Silent, Transaction};

#[test]
fn format_1_opens_whole_answers_and_takes_more_papers() {
    let (fixture, copy) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1"), tempfile::tempdir().unwrap());
    fs::create_dir(copy.path().join("data")).unwrap();
    let data = fs::read_dir(fixture.join("corpus.lbd/data")).unwrap();
    for file in data.map(|file| Path::new("data").join(file.unwrap().file_name())).chain(["manifest".into()])
    {
        fs::copy(fixture.join("corpus.lbd").join(&file), copy.path().join(file)).unwrap();
    }

    let literature = Literature::open(copy.path()).unwrap();
    let lines = fs::read_to_string(fixture.join("papers.jsonl")).unwrap();
    let expected = Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Paper>(line).unwrap()));
    assert_eq!(literature.papers().unwrap().collect::<Result<Vec<_>, _>>().unwrap(), expected);
    assert!(
        expected.len() == 127 && expected.iter().all(|paper| literature.paper(&paper.id).unwrap() == *paper)
    );
    assert_eq!(literature.clone().within("demo").info().unwrap().papers, 126);
    let link = literature.connect("Raynaud's disease", "marine oil", &ConnectParams::default()).unwrap();
    assert!(link.c.name == "Fish Oils" && !link.bridges.is_empty());

    let mut transaction = Transaction::open(copy.path()).unwrap();
    transaction.import([expected, vec![Paper::titled("New")]].concat(), &Silent).unwrap();
    let report = transaction.commit().unwrap();
    assert_eq!((report.merged, report.added), (127, 1));
}
