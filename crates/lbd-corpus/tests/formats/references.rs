//! The formats of reference managers and databases that are tables or JSON, and the way back out.

use lbd_corpus::formats::{ExportFormat, write_papers};
use lbd_corpus::{Error, Paper, Snapshot};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::archives::zip;
use crate::{assert_fields, papers};

#[test]
fn each_database_names_its_columns_in_its_own_way() {
    let tables = [
        // Scopus before 2023, from 2023, and from 2025.
        "Authors,Author(s) ID,Title,Year,Source title,DOI,Abstract,Source\n\"Ray A., Dab B.\",1;2;,Cod,1990,Sea,10.5555/c,[No abstract available],Scopus",
        "Authors,Author full names,Titles,Year,Source title,DOI\nRay A.; Dab B.,\"Ray, Ann (1); Dab, Bo (2)\",Cod,1990,Sea,10.5555/c",
        "Author full names,Document Title,Year,Source title,DOI,References\n\"Ray, Ann (1); Dab, Bo (2)\",Cod,1990,Sea,10.5555/c,\"Eel C.; Ling D., Rays, Sea, (1980)\"",
        // PubMed, now and until 2020.
        "PMID,Title,Authors,Journal/Book,Publication Year,Create Date,DOI\n1,Cod,\"Ray A, Dab B.\",Sea,1990,1991/01/01,10.5555/c",
        "Title,Description,Details,Type,EntrezUID\nCod,\"Ray A, Dab B.\",Sea. 1990 Jul. doi: 10.5555/c. [Epub],citation,1,",
        // Embase by column and by row.
        "Title,Author Names,Source,Open URL Link\nCod,\"Ray A., Dab B.\",Sea (1990) 3:3 (1-2),http://example.org/?id=doi:10.5555%2Fc&x=1",
        "TITLE,Cod\nAUTHOR NAMES,Ray A.,Dab B.\nSOURCE,Sea (1990) 3:3 (1-2)\nDOI,10.5555/c\n\n",
        // Lens and Zotero.
        "Lens ID,Title,Date Published,Source Title,Author/s,DOI\n000-1,Cod,1990-05-01,Sea,Ann Ray; Bo Dab,10.5555/c",
        "Key,Item Type,Publication Year,Author,Title,Publication Title,DOI,Abstract Note,Date Added\nK1,journalArticle,1990,\"Ray, Ann; Dab, Bo\",Cod,Sea,10.5555/c,,2020-01-01",
    ];
    for table in tables {
        let found = papers(table);
        assert_fields(
            &found[0],
            json!({"title": "Cod", "year": 1990, "venue": "Sea", "doi": "10.5555/c", "abstract": null}),
        );
        assert!(
            found.len() == 1 && found[0].authors.len() == 2 && found[0].references.len() <= 1,
            "{table}: {found:?}"
        );
    }
}

#[test]
fn each_service_has_its_own_json() {
    let records = [
        json!([{"id": "ray", "title": "On <i>cod</i>", "abstract": "They swim.", "issued": {"date-parts": [[1990, 5]]}, "DOI": "10.5555/c",
            "author": [{"family": "Ray", "given": "Ann"}], "note": "PMID: 1"}]),
        json!({"resultList": {"result": [{"id": "1", "source": "MED", "doi": "10.5555/c", "title": "On <i>cod</i>", "abstractText": "<p>They swim.</p>",
            "pubYear": "1990", "authorString": "Ray A."}]}}),
        json!({"meta": {}, "results": [{"id": "https://openalex.org/W1", "doi": "https://doi.org/10.5555/c", "title": "On cod", "publication_year": 1990,
            "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/1"}, "abstract_inverted_index": {"swim.": [1], "They": [0]}, "authorships": [{"author": {"display_name": "Ann Ray"}}]}]}),
        json!({"paper_id": "9", "title": "On cod", "abstract": "They swim.", "year": 1990, "doi": "10.5555/c", "pubmed_id": "1",
            "authors": [{"first": "Ann", "middle": [], "last": "Ray"}], "outbound_citations": []}),
    ];
    for text in records.iter().flat_map(|record| [format!("{record}"), format!("{record:#}")]) {
        let paper = stored(papers(&text)).remove(0);
        assert_fields(
            &paper,
            json!({"id": "1", "title": "On cod", "abstract": "They swim.", "year": 1990, "doi": "10.5555/c"}),
        );
        assert!(paper.authors[0].contains("Ray"), "{text}");
    }
}

#[test]
fn a_workbook_is_a_table() {
    let text =
        |place: &str, text: &str| format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = [
        text("A1", "My search"),
        text("B3", "Title") + &text("D3", "PMID"),
        text("B4", "\"Cod\", again") + r#"<c r="D4"><v>1234</v></c>"#,
    ];
    let sheet = format!(
        r#"<worksheet><dimension ref="A1:XFD1048576"/><sheetData>{}</sheetData></worksheet>"#,
        rows.map(|row| format!("<row>{row}</row>")).concat()
    );
    let relations = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let workbook = zip(&[
        ("_rels/.rels", relations("officeDocument", "xl/workbook.xml").as_bytes()),
        (
            "xl/workbook.xml",
            br#"<workbook xmlns:r="r"><sheets><sheet name="One" sheetId="1" r:id="r1"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", relations("worksheet", "worksheets/sheet1.xml").as_bytes()),
        ("xl/worksheets/sheet1.xml", sheet.as_bytes()),
    ]);
    assert_eq!(papers(workbook), papers("title,pmid\n\"\"\"Cod\"\", again\",1234"));
}

fn stored(papers: Vec<Paper>) -> Vec<Paper> {
    let snapshot = Snapshot::from_papers(papers).unwrap();
    snapshot.places().map(|place| snapshot.paper(place).unwrap()).collect()
}

fn exported(papers: &[Paper], format: ExportFormat) -> String {
    let mut bytes = Vec::new();
    write_papers::<Error>(format, papers.iter().cloned().map(Ok), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_plain_paper_needs_no_field_of_our_own() {
    let paper = Paper {
        pmid: "1".into(),
        citation_key: "ray".into(),
        year: Some(1990),
        authors: vec!["Ray, Ann".into()],
        ..Paper::titled("Cod & 5%")
    };
    let bibtex = "@article{ray,\n  author = {Ray, Ann},\n  title = {{Cod \\& 5\\%}},\n  year = {1990},\n  pmid = {1},\n}\n\n";
    assert_eq!(exported(&stored(vec![paper.clone()]), ExportFormat::Bibtex), bibtex);
    assert!(!exported(&stored(vec![paper]), ExportFormat::Ris).contains("U1"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn ris_and_bibtex_read_back_equal(texts in vec("([a-bβ1 ,;/*]|[-\\\\{}~^%&$#_\"@]|\n|\r|  | and |\nER  - \n|\n@misc\\{x,){0,8}", 8)) {
        let paper = json!({
            "id": texts[0], "title": format!("T{}", texts[1]), "abstract": texts[2], "authors": [texts[3], "Ray"], "headings": [texts[4]],
            "keywords": [texts[5]], "pages": texts[6], "references": [texts[7]], "sections": [{"heading": texts[1], "text": texts[2]}],
        });
        let original = stored(vec![serde_json::from_value(paper).unwrap(), Paper::titled("Next")]);
        for format in [ExportFormat::Ris, ExportFormat::Bibtex] {
            prop_assert_eq!(&stored(papers(exported(&original, format))), &original, "{}", exported(&original, format));
        }
    }
}
