use lbd_corpus::formats::{ReadOptions, read_bytes};
use lbd_corpus::{Paper, Result};
use serde_json::json;

use crate::{assert_fields, papers};

fn reference(number: u32) -> String {
    format!(
        r#"<ref id="r{number}"><element-citation><pub-id pub-id-type="pmid">{number}</pub-id></element-citation></ref>"#
    )
}

fn article(body: &str, back: &str) -> String {
    format!(
        r#"<article article-type="review-article"><front><article-meta><article-id pub-id-type="pmc">5</article-id>
        <title-group><article-title>On <italic>cod</italic><xref rid="fn">*</xref></article-title></title-group>
        <contrib-group><contrib contrib-type="editor"><name><surname>Ed</surname></name></contrib>
        <contrib contrib-type="author"><name><surname>Ray</surname><given-names>Ann</given-names></name></contrib></contrib-group>
        <pub-date pub-type="pmc-release"><year>2001</year></pub-date><pub-date pub-type="epub"><year>2000</year></pub-date>
        <abstract><sec><title>Aim:</title><p>To swim.</p></sec><sec><title>Results</title><p>We did.</p></sec></abstract>
        </article-meta></front><body>{body}</body><back>{back}</back><sub-article><body><p>A review.</p></body></sub-article></article>"#
    )
}

/// The words and the reference of each citation.
fn citations(paper: &Paper) -> Vec<(&str, &str)> {
    let cited = paper.sections.iter().flat_map(|section| {
        section
            .citations
            .iter()
            .map(move |found| (&section.text[found.start..found.end], found.reference.as_str()))
    });
    cited.collect()
}

#[test]
fn jats_metadata_is_read_alone_or_in_an_oai_envelope() {
    let alone = papers(article("", ""));
    let expected = json!({"pmcid": "PMC5", "title": "On cod", "authors": ["Ray, Ann"], "year": 2000, "abstract": "Aim: To swim. Results: We did.", "types": ["Review"]});
    assert_fields(&alone[0], expected);
    assert_eq!(
        papers(format!(
            "<OAI-PMH><GetRecord><record><header/><metadata>{}</metadata></record></GetRecord></OAI-PMH>",
            article("", "")
        )),
        alone
    );
}

#[test]
fn nested_sections_and_captions_hold_each_paragraph_once() {
    let body = "<sec><title>Methods</title><p>One <fig><label>Fig. 1</label><caption><p>A net.</p></caption></fig>net.</p><p>Two.</p>
        <sec><title>Nets</title><p>Fine.</p></sec></sec>";
    let expected = json!([
        {"heading": "Methods", "text": "One net.\n\nTwo."},
        {"heading": "Nets", "text": "Fine.", "within": "Methods"},
        {"heading": "Fig. 1", "text": "A net.", "caption": true},
    ]);
    assert_fields(&papers(article(body, ""))[0], json!({"sections": expected}));
}

#[test]
fn a_range_of_citations_cites_every_reference_in_it() {
    let body = r#"<p>β [<xref rid="r1">1</xref>]–[<xref rid="r3">3</xref>], and [<xref rid="r3">3–5</xref>, <xref rid="r1 r2">1,2</xref>] <xref rid="f1">Fig</xref>.</p>"#;
    let found = papers(article(
        body,
        &format!("<ref-list>{}</ref-list>", (1..=5).map(reference).collect::<String>()),
    ));
    let expected = [
        ("1", "1"),
        ("1]–[3", "2"),
        ("3", "3"),
        ("3–5", "3"),
        ("3–5", "4"),
        ("3–5", "5"),
        ("1,2", "1"),
        ("1,2", "2"),
    ];
    assert_eq!(citations(&found[0]), expected);
}

#[test]
fn references_are_found_in_the_body_and_inside_alternatives() {
    let list = r#"<sec><title>Works</title><ref-list><ref id="a"><citation-alternatives><mixed-citation>Text</mixed-citation><element-citation>
        <article-title>On eels</article-title><pub-id pub-id-type="doi">10.5555/e</pub-id></element-citation></citation-alternatives></ref>
        <ref id="b"><label>2</label><element-citation><surname>Dab</surname><source>A book</source></element-citation></ref></ref-list></sec>"#;
    let expected = json!({"references": ["10.5555/e", "Dab A book"], "reference_aliases": {"10.5555/e": ["On eels"]}, "sections": null});
    assert_fields(&papers(article(list, ""))[0], expected);
}

#[test]
fn s2orc_full_text_cites_by_characters() {
    let record = json!({
        "paper_id": "7", "abstract": [{"text": "Cod."}], "bib_entries": {"B0": {"title": "On eels", "link": "8"}},
        "body_text": [{"section": "Intro", "text": "One."}, {"section": "Intro", "text": "β [1]", "cite_spans": [{"start": 2, "end": 5, "ref_id": "B0"}]}],
    });
    let found = papers(record.to_string());
    assert_eq!((found[0].s2.as_str(), citations(&found[0])), ("7", vec![("[1]", "s2:8")]));
}

fn text_file(name: &str, text: &str) -> Result<Vec<Paper>> {
    let mut papers = Vec::new();
    let read = read_bytes(name, text.as_bytes(), &ReadOptions::default(), &mut |record| {
        papers.extend(record.paper().cloned());
        Ok(())
    });
    read.map(|()| papers)
}

#[test]
fn plain_text_is_a_title_and_an_abstract_or_sections() {
    let words = "Cod swim far. ".repeat(10);
    let short = text_file("notes/ray1990.txt", &format!("On cod\r\n\r\n{words}")).unwrap();
    assert_fields(
        &short[0],
        json!({"id": "ray1990", "title": "On cod", "abstract": words.trim(), "sections": null}),
    );
    let long = text_file(
        "a.md",
        &format!("# On cod\n\nAbstract\n{words}\n1. Introduction\nNets.\n## Our nets\nFine."),
    )
    .unwrap();
    assert_fields(
        &long[0],
        json!({"abstract": words.trim(), "sections": [{"heading": "1. Introduction", "text": "Nets."}, {"heading": "Our nets", "text": "Fine."}]}),
    );
}

#[test]
fn an_export_in_an_unknown_format_is_not_taken_for_one_paper() {
    for line in ["UI  - 1 and more words\n", "PMID: 1 and more words\n", "one two\tthree four\n"] {
        assert!(text_file("export.txt", &line.repeat(20)).is_err(), "{line}");
    }
}
