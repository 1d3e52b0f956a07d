use serde_json::json;

use crate::{assert_fields, error, papers, read, titles};

const COD: &str = "TY  - JOUR\nTI  - Cod\nAU  - Ray, Ann\nAB  - They swim.\nPY  - 1990///\nER  - \n";

#[test]
fn ris_as_its_makers_write_it_gives_the_papers_of_a_clean_file() {
    let twice = papers(COD.repeat(2));
    assert_fields(
        &twice[1],
        json!({"title": "Cod", "authors": ["Ray, Ann"], "abstract": "They swim.", "year": 1990}),
    );
    let variants = [
        ("a byte-order mark before each TY", format!("\u{feff}{COD}\u{feff}{COD}")),
        (
            "headers between records",
            format!(
                "Record #1 of 2\nProvider: Sea, Ltd.\nContent: text/plain; charset=\"UTF-8\"\n\n{COD}\nRecord #2 of 2\n{COD}"
            ),
        ),
        (
            "numbers, links and A1",
            format!(
                "1.\n{0}NL  - Sea\n\nLink to the full text: https://example.org/1\n\n2.\n{0}",
                COD.replace("AU", "A1")
            ),
        ),
        ("a blank line inside", COD.replace("They swim", "They\n\nswim").replace("\nAU", "\n\nAU").repeat(2)),
        ("CRLF and no space after ER", COD.replace("ER  - ", "ER  -").replace('\n', "\r\n").repeat(2)),
        ("one space", COD.replace("  - ", " - ").repeat(2)),
        ("a missing ER", COD.replace("ER  - \n", "") + COD),
    ];
    variants.iter().for_each(|(what, text)| assert_eq!(papers(text), twice, "{what}"));
}

#[test]
fn one_bad_ris_record_among_thousands_spoils_only_itself() {
    let (papers, problems) = read(format!("{0}TY  - JOUR\nPY  - 1990\nER  - \n{0}", COD.repeat(6500)));
    assert_eq!(
        (papers.len(), problems),
        (13_000, vec!["input:39001: the record has neither a title nor an abstract".to_owned()])
    );
}

#[test]
fn a_ris_record_that_is_cut_short_is_reported_and_not_stored() {
    let (papers, problems) = read(format!("{COD}TY  - JOUR\nTI  - Eel\nAB  - They wa"));
    assert!(
        titles(&papers) == ["Cod"]
            && problems[0].starts_with("input:7: bad RIS: the last record has no closing ER"),
        "{problems:?}"
    );
}

#[test]
fn each_database_hides_its_pmid_and_references_somewhere_else() {
    let with = |tags: &str| papers(COD.replace("ER  -", &format!("{tags}\nER  -"))).remove(0);
    for tags in [
        "AN  - 77\nDP  - NLM",
        "C2  - 77\nDB  - Scopus",
        "C5  - 77\nDB  - Embase",
        "UR  - https://pubmed.ncbi.nlm.nih.gov/77/",
    ] {
        assert_eq!(with(tags).pmid, "77", "{tags}");
    }
    assert_eq!(with("AN  - 77\nDB  - PsycINFO").pmid, "");
    assert_eq!(
        with("N1  - References: Ray, A., Eels (1980) Sea, 1;\nDab, B., Rays (1981) Sea, 2").references.len(),
        2
    );
    assert_fields(
        &with("KW  - Eels/*physiology\ntides\nID  - ray1990"),
        json!({"headings": ["Eels"], "keywords": ["tides"], "citation_key": "ray1990"}),
    );
}

#[test]
fn endnotes_own_format_is_read_whatever_it_is_called() {
    let found = papers(
        "%0 Journal Article\n%T Cod\n%A Ray, Ann\n%X They\nswim.\n%D 1990\n%R 10.5555/cod\n%K one; two\n\n%T Eel\n%0 Book\n",
    );
    assert_fields(
        &found[0],
        json!({"title": "Cod", "abstract": "They swim.", "doi": "10.5555/cod", "keywords": ["one", "two"]}),
    );
    assert_eq!(titles(&found), ["Cod", "Eel"]);
}

#[test]
fn nbib_survives_blank_lines_and_wrapped_headings() {
    let text = "\nPMID- 1\nDP  - 1990 Spring\nTI  - On cod \n      and dab.\nLID - 10.5555/cod [doi]\nAB  - They\n      \n      swim.\nFAU - Ray, Ann\nAU  - Ray A\n\
        RN  - 0 (Fish Oils)\nMH  - *Eels\nMH  - Fish Oils/administration &\n      dosage/*toxicity\nPMC - PMC5\nRIN - Sea. 1991\n\nPMID- 2\nTI  - Eel\nPMID- 3\nTI  - Ray\n";
    let found = papers(text);
    let expected = json!({
        "title": "On cod and dab.", "abstract": "They swim.", "year": 1990, "doi": "10.5555/cod", "pmcid": "PMC5", "authors": ["Ray, Ann"], "retracted": true,
        "headings": ["Eels", "Fish Oils"], "major_headings": ["Eels", "Fish Oils"], "qualifiers": {"Fish Oils": ["administration & dosage", "toxicity"]},
        "chemicals": ["Fish Oils"],
    });
    assert_fields(&found[0], expected);
    assert_eq!(found.len(), 3);
}

#[test]
fn web_of_science_gives_the_same_paper_plain_and_as_a_utf16_table() {
    let plain = "FN Web of Science\nVR 1.0\nPT J\nAU Ray, A\n   Dab, B\nTI \"Cod\" and\n   dab\nSO SEA\nDE one; two\n   words\n\
        CR Eel C, 1980, SEA, V1, DOI 10.5555/e;2-K\n   Ling D, 1970, BOOK\nPY 1990\nUT WOS:1\nER\n\nEF";
    let table = "\u{feff}PT\tAU\tTI\tSO\tDE\tCR\tPY\tUT\r\nJ\tRay, A; Dab, B\t\"Cod\" and dab\tSEA\tone; two words\t\
        Eel C, 1980, SEA, V1, DOI 10.5555/e;2-K; Ling D, 1970, BOOK\t1990\tWOS:1\t\r\n";
    let expected = json!({"title": "\"Cod\" and dab", "authors": ["Ray, A", "Dab, B"], "keywords": ["one", "two words"], "references": ["10.5555/e;2-K", "Ling D, 1970, BOOK"]});
    assert_fields(&papers(plain)[0], expected);
    assert_eq!(papers(table.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), papers(plain));
}

#[test]
fn what_cannot_be_read_says_what_to_do() {
    assert!(error(b"%PDF-1.7\n\xe2\xe3").contains("pdftotext"));
    assert!(error(b"\xd0\xcf\x11\xe0\xa1\xb1").contains("save it as .xlsx"));
    assert!(error(b"T\0Y\0 \0").contains("--encoding utf-16le"));
}

#[test]
fn a_tag_survives_a_word_processor() {
    let pasted = papers("TY  - JOUR\nTI  – Cod–dab\nAB\u{a0}\u{a0}-\u{a0}Fish.\nER  - \n");
    assert_fields(&pasted[0], json!({"title": "Cod–dab", "abstract": "Fish."}));
}

#[test]
fn the_headings_of_ovid_and_cochrane_are_read_with_their_qualifiers() {
    let record = "TY  - JOUR\nTI  - Cod\nKW  - *Gout/dt [Drug Therapy]\nKW  - 0 (Cod Oil)\n\
        KW  - Pain [*etiology, therapy]; Adult\nKW  - a wrapped\n      keyword\nC3  - PUBMED 17,EMBASE 9\n\
        PT  - Retracted Publication\nER  - \n";
    let expected = json!({"pmid": "17", "major_headings": ["Gout", "Pain"], "chemicals": ["Cod Oil"], "types": ["Retracted Publication"],
        "qualifiers": {"Gout": ["drug therapy"], "Pain": ["etiology", "therapy"]}, "keywords": ["Adult", "a wrapped keyword"]});
    assert_fields(&papers(record)[0], expected);
}
