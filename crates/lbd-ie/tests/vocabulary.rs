//! Reading vocabulary files.

use lbd_core::Silent;
use lbd_ie::{Entry, Vocabulary};

fn entries(text: &str) -> Vec<Entry> {
    Vocabulary::read_bytes("test", text.as_bytes()).unwrap().0.entries
}

fn list(items: &[&str]) -> Vec<String> {
    items.iter().map(|item| item.to_string()).collect()
}

#[test]
fn mesh_supplementary_records_hang_under_their_headings() {
    let xml = r#"<SupplementalRecordSet><SupplementalRecord SCRClass="1"><SupplementalRecordUI>C1</SupplementalRecordUI>
        <SupplementalRecordName><String>zorbium</String></SupplementalRecordName>
        <HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D9</DescriptorUI></DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>
        <PharmacologicalActionList><PharmacologicalAction/></PharmacologicalActionList>
        <ConceptList><Concept><TermList><Term><String>ZB-1</String></Term></TermList></Concept></ConceptList>
        </SupplementalRecord></SupplementalRecordSet>"#;
    let expected = Entry {
        id: "C1".into(),
        name: "zorbium".into(),
        synonyms: list(&["ZB-1"]),
        parents: list(&["D9"]),
        types: list(&["chemical", "drug"]),
        ..Entry::default()
    };
    assert_eq!(entries(xml), [expected]);
}

#[test]
fn obo_keeps_exact_synonyms_and_drops_obsolete_terms() {
    let obo = "format-version: 1.2\r\n\r\n[Term]\r\nid: CL:1\r\nname: tide cell ! note\r\nsynonym: \"\\\"T\\\" cell\" EXACT []\r\n\
        synonym: \"cell\" BROAD []\r\nis_a: CL:0 ! cell\r\n\r\n[Term]\r\nid: CL:2\r\nname: old\r\nis_obsolete: true\r\n[Typedef]\r\nid: part_of\r\nname: part of\r\n";
    let expected = Entry {
        id: "CL:1".into(),
        name: "tide cell".into(),
        synonyms: list(&["\"T\" cell"]),
        parents: list(&["CL:0"]),
        types: list(&["anatomy"]),
        ..Entry::default()
    };
    assert_eq!(entries(obo), [expected]);
}

#[test]
fn umls_tables_join_in_any_order() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("MRREL.RRF", "C2|A2|AUI|CHD|C1|A1|AUI|isa|R1||X|X|||N||\nC1|A1|AUI|RO|C3|A3|AUI||R2||X|X|||N||\n"),
        ("MRSTY.RRF", "C1|T047|B2.2|Disease or Syndrome|AT1|256|\n"),
        (
            "MRCONSO.RRF",
            "C1|ENG|S|L2|PF|S2|Y|A2||||X|SY|1|cold hands|0|N||\nC1|ENG|P|L1|PF|S1|Y|A1||||X|PT|1|Tide fever|0|N||\n\
          C1|FRE|P|L3|PF|S3|Y|A3||||X|PT|1|Mains froides|0|N||\nC1|ENG|S|L4|PF|S4|Y|A4||||X|SY|1|old name|0|O||\nC1|cut short\n",
        ),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let (vocabulary, skipped) = Vocabulary::read(&[folder.path()], None, &Silent).unwrap();
    let expected = Entry {
        id: "C1".into(),
        name: "Tide fever".into(),
        synonyms: list(&["cold hands"]),
        parents: list(&["C2"]),
        types: list(&["T047"]),
        ..Entry::default()
    };
    assert_eq!((vocabulary.entries, skipped[0].line), (vec![expected], Some(5)));

    let alone = Vocabulary::read(&[folder.path().join("MRSTY.RRF")], None, &Silent).unwrap_err();
    assert!(alone.to_string().contains("with MRCONSO"));
}

#[test]
fn a_table_needs_only_names() {
    let expected = Entry {
        name: "Zorbium".into(),
        synonyms: list(&["ZB-1", "zorb"]),
        types: list(&["drug"]),
        ..Entry::default()
    };
    assert_eq!(entries("My drugs\n\nName;Type;Synonyms\nZorbium;drug;ZB-1 | zorb\n"), [expected]);
}

#[test]
fn another_kind_of_file_is_refused() {
    assert!(
        Vocabulary::read_bytes("papers.csv", b"title,year\nTides,1990\n")
            .unwrap_err()
            .to_string()
            .starts_with("papers.csv: this is no vocabulary")
    );
}
