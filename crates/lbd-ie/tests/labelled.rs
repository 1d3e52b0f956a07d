//! Reading labelled sets.

use lbd_corpus::Field;
use lbd_ie::Role;
use lbd_ie::labelled::{Arguments, Labelled, read_labelled, read_vectors};

const SCIERC: &str = r#"{"doc_key":"a","sentences":[["We","use","CRFs","-LRB-","fields","-RRB-","for","word","alignment","."],["They","work","."]],"ner":[[[2,2,"Method"],[7,8,"Task"]],[[10,10,"Generic"]]],"relations":[[[2,2,7,8,"USED-FOR"]],[]],"clusters":[[[2,2],[10,10]]]}"#;
const SCIREX: &str = r#"{"doc_id":"b","words":["document",":","Fast","parsing","section",":","Abstract","We","parse",".","section",":","Results","Bi","-","LSTM","has","F1","on","PTB","."],"sentences":[[0,4],[4,7],[7,10],[10,13],[13,21]],"sections":[[0,4],[4,10],[10,21]],"ner":[[3,4,"Task"],[13,16,"Method"],[17,18,"Metric"],[19,20,"Material"]],"coref":{"d":[[19,20]],"m":[[13,16]],"s":[[17,18]],"t":[[3,4]]},"n_ary_relations":[{"Task":"t","Material":"d","Method":"m","Metric":"s"}]}"#;

fn read(content: &str) -> Result<Vec<Labelled>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    read_labelled(file.path(), None).map_err(|error| error.to_string())
}

fn mentions(labelled: &Labelled) -> Vec<(&str, &str)> {
    labelled
        .mentions
        .iter()
        .flatten()
        .map(|(span, kind)| (span.text(&labelled.paper), kind.as_str()))
        .collect()
}

#[test]
fn tokens_become_prose_and_keep_their_labels() {
    let labelled = &read(&format!("\u{feff}{SCIERC}\r\n\r\n")).unwrap()[0];
    assert_eq!(labelled.paper.abstract_text, "We use CRFs (fields) for word alignment. They work.");
    assert_eq!(mentions(labelled), [("CRFs", "method"), ("word alignment", "task"), ("They", "generic")]);
    let (arguments, links) = labelled.links.as_ref().unwrap();
    assert_eq!(
        (*arguments, links[0].ends, links[0].kind.as_str()),
        (Arguments::Mentions, [0, 1], "used-for")
    );
    assert_eq!(labelled.entities, Some(vec![vec![0, 2]]));
}

#[test]
fn a_whole_paper_gets_its_title_abstract_and_sections() {
    let labelled = &read(SCIREX).unwrap()[0];
    let texts = Vec::from_iter(labelled.paper.texts().map(|(_, text)| text));
    assert_eq!(texts, ["Fast parsing", "We parse.", "Results\n\nBi-LSTM has F1 on PTB."]);
    let named = |entity: usize| mentions(labelled)[labelled.entities.as_ref().unwrap()[entity][0]];
    assert_eq!(
        labelled.results.as_ref().unwrap()[0].map(named),
        [("parsing", "task"), ("PTB", "dataset"), ("Bi-LSTM", "method"), ("F1", "metric")]
    );
}

#[test]
fn pubtator_gives_entities_by_id_and_roles_by_label() {
    let text = "7|t|Gout or rash\n7|a|AIMS: To treat. METHODS: We gave aspirin. RESULTS: It fell.\n\
        7\t0\t12\tGout or rash\tDisease\tD1,D2\n7\t46\t53\taspirin\tChemicalEntity\tMESH:D3\n7\tNegative_Correlation\tD3\tD2\tNo\n";
    let labelled = &read(text).unwrap()[0];
    assert_eq!(mentions(labelled), [("Gout or rash", "disease"), ("aspirin", "chemical")]);
    assert_eq!(labelled.entities, Some(vec![vec![0], vec![0], vec![1]]));
    assert_eq!(labelled.links.as_ref().unwrap().1[0].ends, [2, 1]);
    let (span, role) = labelled.roles[1];
    assert_eq!(
        (span.field, span.text(&labelled.paper), role),
        (Field::Abstract, "We gave aspirin.", Role::Method)
    );
}

#[test]
fn a_record_that_makes_no_sense_is_an_error_with_its_line() {
    for (record, cause) in [
        (SCIERC.replace("[10,10,\"G", "[10,99,\"G"), "token 10"),
        (SCIERC.replace("[2,2,7,8", "[2,3,7,8"), "not among its entities"),
        (SCIERC.replace("]]]}", ""), "EOF"),
    ] {
        let error = read(&format!("{SCIERC}\n{record}")).unwrap_err();
        assert!(error.contains(":2:") && error.contains(cause), "{error}");
    }
    assert!(
        read(&SCIREX.replace(r#""Task":"t""#, r#""Task":"x""#)).unwrap_err().contains("not in its coref")
    );
    assert!(read(r#"{"sentences": ["A."], "labels": ["banana"]}"#).unwrap_err().contains("banana"));
}

#[test]
fn vectors_must_have_one_length() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{\"doc_id\":\"a\",\"vector\":[1,2]}\n{\"id\":\"b\",\"vector\":[1]}").unwrap();
    assert!(read_vectors(file.path(), None).unwrap_err().to_string().contains(":2:"));
}
