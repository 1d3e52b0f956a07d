use lbd::corpus::Problem;
use lbd::{Silent, Vocabulary};

use crate::{data, literature, vocabulary};

#[test]
#[ignore = "needs the data sets"]
fn corpora_have_their_published_counts() {
    let expected = [
        ("corpora/alzheimer", 3_690, 3_579, 19_000..19_300),
        ("corpora/drug-reviews.csv.gz", 13_583, 12_174, 0..1),
        ("corpora/acl-anthology.tar.gz", 81_703, 39_014, 0..1),
        ("corpora/aan.jsonl.gz", 15_998, 10_598, 92_058..92_059),
    ];
    for (path, papers, with_abstract, citations) in expected {
        let info = literature(&[path]).info().unwrap();
        assert_eq!((info.papers, info.with_abstract), (papers, with_abstract), "{path}");
        assert!(citations.contains(&info.citations), "{path}: {}", info.citations);
    }
}

#[test]
#[ignore = "needs the data sets"]
fn vocabularies_are_read_with_their_synonyms_and_parents() {
    assert_eq!(vocabulary("vocabularies/mesh.tsv.gz").entries.len(), 29_513);

    // This sample stops in the middle of its third record.
    let (sample, skipped) =
        Vocabulary::read(&[data("vocabularies/mesh-sample.xml.gz")], None, &Silent).unwrap();
    assert_eq!((sample.entries.len(), &skipped[0].problem), (2, &Problem::CutShort));
    let calcimycin = &sample.entries[0];
    assert_eq!((calcimycin.id.as_str(), calcimycin.name.as_str()), ("D000001", "Calcimycin"));
    assert!(calcimycin.synonyms.contains(&"A-23187".into()) && !calcimycin.tree_numbers.is_empty());

    let cells = vocabulary("vocabularies/cell-ontology.obo.zip").entries;
    assert_eq!(
        (cells[1].name.as_str(), &cells[1].parents[..]),
        ("primary cultured cell", &["CL:0000010".to_owned()][..])
    );
    assert!(!cells.iter().any(|cell| cell.name.starts_with("obsolete")));
}
