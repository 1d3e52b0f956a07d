use lbd_corpus::formats::{ExportFormat, ReadOptions, write_papers};
use lbd_corpus::{Error, Paper};
use serde_json::json;

use crate::{assert_fields, error, papers, read, records_with, titles};

const CLEAN: &str =
    "pmid,title,abstract,year\n1,\"Tides, étale\",\"One \"\"line\"\"\nand another\",1990\n2,Eels,,1991\n";

#[test]
fn a_table_as_people_save_it_gives_the_papers_of_a_clean_one() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        utf16,
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        format!("My search\n,,,\n\n{CLEAN},,,\n\n").into(),
        "sep=;\nPMID;Title ;ABSTRACT;Publication Year;\n1;Tides, étale;\"One \"\"line\"\"\nand another\";31.12.1990;\n2;Eels;NA;1991.0;".into(),
        "Year\tTitle\tPMID\tAbstract\n1990\tTides, étale\t1\t\"One \"\"line\"\"\nand another\"\n1991\tEels\t2\n".into(),
    ];
    assert_fields(
        &papers(CLEAN)[0],
        json!({"title": "Tides, étale", "abstract": "One \"line\"\nand another", "year": 1990}),
    );
    variants.iter().for_each(|variant| {
        assert_eq!(papers(variant), papers(CLEAN), "{}", String::from_utf8_lossy(variant))
    });
}

#[test]
fn a_bad_row_is_skipped_with_its_line_and_takes_no_other_with_it() {
    let (papers, problems) =
        read("title,year\n\"Never closed,1990\nCod,1991\n\"Dab, again\",1992\n,1993\nEel, no quotes,1994\n");
    assert_eq!(titles(&papers), ["Cod", "Dab, again"]);
    assert_eq!(
        problems.iter().map(|problem| &problem[..8]).collect::<Vec<_>>(),
        ["input:2:", "input:5:", "input:6:"]
    );
}

#[test]
fn quotes_in_a_tab_separated_file_may_be_plain_text() {
    assert_eq!(
        titles(&papers("title\tyear\n\"Tides\" revisited\t1990\n\"Half\t1991\nA 5\" eel\t1992\n")),
        ["\"Tides\" revisited", "\"Half", "A 5\" eel"]
    );
}

#[test]
fn a_legacy_encoding_is_refused_until_it_is_named() {
    let bytes = b"title\nCod\nCaf\xe9\n";
    assert!(
        error(bytes).starts_with("input:3: the text is not UTF-8") && error(bytes).contains("--encoding")
    );
    let options = ReadOptions { encoding: "latin-1".parse().ok(), ..ReadOptions::default() };
    assert_eq!(records_with(bytes, &options).unwrap().last().unwrap().paper().unwrap().title, "Café");
}

#[test]
fn an_ambiguous_date_stops_the_file_and_names_the_option() {
    assert!(
        error("title,date\nCod,03-04-05\n")
            .contains("input:2: cannot tell the year in the date \"03-04-05\"; say --dates")
    );
}

#[test]
fn lists_are_split_as_their_makers_meant() {
    let found = papers(
        "title,authors,mesh\nA,\"Ray A., Dab B.C.\",\"Oils, Fish/*toxicity; Eels\"\nB,\"Ray, Ann\",\nC,\"Ray, A; Dab, B\",\n",
    );
    assert_fields(
        &found[0],
        json!({"authors": ["Ray A.", "Dab B.C."], "headings": ["Oils, Fish", "Eels"], "qualifiers": {"Oils, Fish": ["toxicity"]}}),
    );
    assert_eq!((found[1].authors.len(), found[2].authors.len()), (1, 2));
}

#[test]
fn exported_cells_are_never_formulas_and_read_back_equal() {
    let paper = Paper {
        id: "-1".into(),
        abstract_text: "'=quoted already".into(),
        authors: vec!["@Ray; and friends".into()],
        keywords: vec!["one, whole".into()],
        ..Paper::titled("=HYPERLINK(\"x\")")
    };
    let mut csv = Vec::new();
    write_papers::<Error>(ExportFormat::Csv, [Ok(paper.clone())], &mut csv).unwrap();
    let cells = csv::Reader::from_reader(&csv[..]).into_records().next().unwrap().unwrap();
    assert!(!cells.iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])));
    assert_eq!(papers(csv), [paper]);
}

#[test]
fn a_comma_in_a_chemical_name_separates_nothing() {
    let paper = &papers("title,keywords,authors\nCod,\"1,25-dihydroxyvitamin D, gout\",Ray A and Dab B\n")[0];
    assert_eq!(paper.keywords, ["1,25-dihydroxyvitamin D", "gout"]);
    assert_eq!(paper.authors, ["Ray A", "Dab B"]);
}
