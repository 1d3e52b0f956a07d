use serde_json::json;

use crate::{assert_fields, error, papers, read, titles};

pub fn article(pmid: u32, article: &str, rest: &str) -> String {
    format!(
        "<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>{article}</Article></MedlineCitation>{rest}</PubmedArticle>\n"
    )
}

pub fn set(records: &[String]) -> String {
    format!("<?xml version=\"1.0\"?>\n<PubmedArticleSet>\n{}</PubmedArticleSet>", records.concat())
}

pub fn titled(pmid: u32, title: &str) -> String {
    article(pmid, &format!("<ArticleTitle>{title}</ArticleTitle>"), "")
}

#[test]
fn markup_and_entities_inside_an_abstract_lose_no_text() {
    let text = r#"<Abstract><AbstractText Label="AIM" NlmCategory="OBJECTIVE"><i>E. coli</i> &amp; A&#x3b2;<sub>42</sub>
        at <mml:math><mml:mi>x</mml:mi></mml:math>&nbsp;m.</AbstractText><AbstractText><![CDATA[p < 1]]></AbstractText>
        <CopyrightInformation>Ours</CopyrightInformation></Abstract>"#;
    let expected = json!({"abstract": "AIM: E. coli & Aβ42 at x\u{a0}m. p < 1", "abstract_parts": [{"category": "OBJECTIVE", "start": 5, "end": "AIM: E. coli & Aβ42 at x\u{a0}m.".len()}]});
    assert_fields(&papers(set(&[article(1, text, "")]))[0], expected);
}

#[test]
fn a_medline_date_and_a_collective_author_are_read() {
    let text = "<Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue></Journal><ArticleTitle>Cod</ArticleTitle>
        <AuthorList><Author><LastName>Ray</LastName><ForeName>Ann</ForeName></Author><Author><CollectiveName>Tide Group</CollectiveName></Author></AuthorList>";
    assert_fields(
        &papers(set(&[article(1, text, "")]))[0],
        json!({"year": 1998, "authors": ["Ray, Ann", "Tide Group"]}),
    );
}

#[test]
fn the_ids_of_references_are_not_taken_for_the_articles_own() {
    let data = r#"<PubmedData><ReferenceList><Reference><ArticleIdList><ArticleId IdType="pmc">PMC5</ArticleId><ArticleId IdType="pubmed">2</ArticleId>
        </ArticleIdList></Reference><Reference><Citation>An old book.</Citation></Reference></ReferenceList>
        <ArticleIdList><ArticleId IdType="doi">10.5555/own</ArticleId></ArticleIdList></PubmedData>"#;
    let expected = json!({"pmid": "1", "doi": "10.5555/own", "pmcid": null, "references": ["2", "An old book."], "reference_aliases": {"2": ["PMC5"]}});
    assert_fields(&papers(set(&[article(1, "<ArticleTitle>Cod</ArticleTitle>", data)]))[0], expected);
}

#[test]
fn a_book_record_is_a_paper() {
    let book = "<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>All Eels</BookTitle><PubDate><Year>2001</Year></PubDate></Book>
        <Abstract><AbstractText>Long.</AbstractText></Abstract></BookDocument></PubmedBookArticle>";
    assert_fields(
        &papers(set(&[book.into()]))[0],
        json!({"pmid": "3", "title": "All Eels", "year": 2001, "abstract": "Long."}),
    );
}

#[test]
fn a_malformed_record_is_skipped_with_its_line() {
    let unclosed = titled(4, "Dab").replace("</PubmedArticle>", "").replace("</Article>", "");
    let (papers, problems) = read(set(&[
        titled(1, "Cod"),
        titled(2, "<i>Bad"),
        titled(3, "&unknown;"),
        unclosed,
        titled(5, "Eel"),
    ]));
    assert_eq!(titles(&papers), ["Cod", "Eel"]);
    assert_eq!(
        problems.iter().map(|problem| &problem[..8]).collect::<Vec<_>>(),
        ["input:4:", "input:5:", "input:6:"]
    );
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let whole = set(&[titled(1, "Cod"), titled(2, "Eel")]);
    for end in [whole.len() - 1, whole.len() - 19, whole.len() - 60] {
        assert!(error(&whole[..end]).starts_with("input:"), "{end}");
    }
}

#[test]
fn records_and_comments_may_straddle_the_blocks_of_a_large_file() {
    let mut records: Vec<String> = (1..2000).map(|pmid| titled(pmid, "β &amp; <![CDATA[<γ>]]>")).collect();
    records.insert(500, format!("<!-- {} -->", "<a> ".repeat(50_000)));
    records.push(titled(2000, "<i>"));
    let (papers, problems) = read(set(&records));
    assert_eq!(titles(&papers), ["β & <γ>"; 1999]);
    assert!(problems[0].starts_with("input:2002:"), "{problems:?}");
}

#[test]
fn anthology_ids_follow_the_style_of_their_year() {
    let collection = |id: &str, volume: &str| {
        format!(
            r#"<collection id="{id}"><volume id="{volume}"><meta><booktitle>Talks</booktitle><year>1998</year></meta><frontmatter/>
            <paper id="7"><title>On <fixed-case>NP</fixed-case>s</title><author><first>Ann</first><last>Ray</last></author></paper></volume></collection>"#
        )
    };
    for (id, volume, expected) in
        [("P98", "1", "P98-1007"), ("W98", "3", "W98-0307"), ("2020.tide", "main", "2020.tide-main.7")]
    {
        assert_fields(
            &papers(collection(id, volume))[0],
            json!({"id": expected, "title": "On NPs", "year": 1998, "venue": "Talks", "authors": ["Ray, Ann"]}),
        );
    }
}
