use serde_json::json;

use crate::{assert_fields, papers, read, titles};

const PUBTATOR: &str = "1234|t|On β cod\n1234|a|É: oil calms cod.\n1234\t5\t8\tcod\tSpecies\tS1\n1234\t12\t15\toil\tChemical\tC1\n1234\tCalms\tC1\tS1\n\n";

#[test]
fn pubtator_and_bioc_keep_their_annotations_as_byte_ranges() {
    let expected = json!({
        "pmid": "1234", "title": "On β cod", "abstract": "É: oil calms cod.", "relations": [{"type": "Calms", "head": "C1", "tail": "S1"}],
        "annotations": [
            {"field": "title", "start": 6, "end": 9, "text": "cod", "type": "Species", "id": "S1"},
            {"field": "abstract", "start": 4, "end": 7, "text": "oil", "type": "Chemical", "id": "C1"},
        ],
    });
    let entity = |text, kind, id, offset| json!({"text": text, "infons": {"type": kind, "identifier": id}, "locations": [{"offset": offset, "length": 3}]});
    let bioc_json = json!({"source": "x", "documents": [{
        "id": "1234", "relations": [{"infons": {"type": "Calms", "role1": {"identifier": "C1"}, "role2": {"identifier": "S1"}}}],
        "passages": [
            {"offset": 0, "text": "On β cod", "annotations": [entity("cod", "Species", "S1", 5)]},
            {"offset": 9, "text": "É: oil calms cod.", "annotations": [entity("oil", "Chemical", "C1", 12)]},
        ],
    }]});
    let bioc_xml = r#"<collection><document><id>1234</id><passage><infon key="type">title</infon><offset>0</offset><text>On β cod</text>
        <annotation><infon key="type">Species</infon><infon key="identifier">S1</infon><location offset="5" length="3"/><text>cod</text></annotation></passage>
        <passage><infon key="type">abstract</infon><offset>9</offset><text>É: oil calms cod.</text>
        <annotation><infon key="type">Chemical</infon><infon key="identifier">C1</infon><location offset="12" length="3"/><text>oil</text></annotation></passage>
        <relation><infon key="type">Calms</infon><infon key="entity1">C1</infon><infon key="entity2">S1</infon></relation></document></collection>"#;
    for text in [PUBTATOR, &format!("{bioc_json:#}"), bioc_xml] {
        assert_fields(&papers(text)[0], expected.clone());
    }
}

#[test]
fn a_bad_pubtator_line_spoils_only_its_paper() {
    let (papers, problems) = read(format!("7777|t|Eel\nstray\n7777|a|More.\n\n{PUBTATOR}"));
    assert_eq!((titles(&papers), problems.len()), (vec!["On β cod"], 1));
}
