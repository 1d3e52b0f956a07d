//! PubMed's XML: `efetch` replies, and the baseline and update files.

use super::date::four_digit_year;
use super::draft::person;
use super::emitter::Emitter;
use super::input::TextReader;
use super::xml::{Element, Item, read_records};
use crate::{Paper, Record, Result, Scheme};

const RECORDS: &[&str] =
    &["PubmedArticle", "PubmedBookArticle", "MedlineCitation", "DeleteCitation", "DeleteDocument"];

pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    read_records(text, RECORDS, |item| match item {
        Item::Record(Ok(list), _) if list.name().starts_with("Delete") => {
            list.named("PMID").try_for_each(|pmid| (out.sink)(Record::Deletion(pmid.text())))
        }
        Item::Record(record, line) => out.record(line, record.map(paper), Record::Revision),
        Item::Opened(_) => Ok(()),
    })
}

fn paper(record: Element<'_>) -> Paper {
    let citation = record.at("MedlineCitation").or(record.at("BookDocument")).unwrap_or(record);
    let article = citation.at("Article").unwrap_or(citation);
    let first_text = |paths: &[&str]| {
        paths.iter().map(|path| article.text_at(path)).find(|text| !text.is_empty()).unwrap_or_default()
    };
    let dates = [
        "Journal/JournalIssue/PubDate/Year",
        "Journal/JournalIssue/PubDate/MedlineDate",
        "ArticleDate/Year",
        "Book/PubDate/Year",
    ];
    let mut paper = Paper {
        pmid: citation.text_at("PMID"),
        title: first_text(&["ArticleTitle", "VernacularTitle", "Book/BookTitle"]),
        year: dates.iter().find_map(|path| four_digit_year(&article.text_at(path))),
        authors: authors(article),
        venue: first_text(&["Journal/Title", "Book/BookTitle"]),
        volume: article.text_at("Journal/JournalIssue/Volume"),
        issue: article.text_at("Journal/JournalIssue/Issue"),
        pages: first_text(&["Pagination/MedlinePgn", "Pagination/StartPage"]),
        chemicals: texts(citation.at("ChemicalList"), "NameOfSubstance"),
        keywords: citation.named("KeywordList").flat_map(|list| texts(Some(list), "Keyword")).collect(),
        types: texts(article.at("PublicationTypeList").or(Some(article)), "PublicationType"),
        ..Paper::default()
    };
    paper.keywords.extend(texts(citation.at("SupplMeshList"), "SupplMeshName"));
    let other_abstract = || {
        citation
            .named("OtherAbstract")
            .find(|other| matches!(other.attribute("Language").as_ref(), "" | "eng"))
    };
    if let Some(summary) = article.at("Abstract").or_else(other_abstract) {
        add_abstract(&mut paper, summary);
    }
    // The lists inside a `ReferenceList` hold other papers' ids, so only these three are the article's.
    for list in ["PubmedData/ArticleIdList", "PubmedBookData/ArticleIdList", "BookDocument/ArticleIdList"] {
        record.at(list).into_iter().flat_map(ids).for_each(|(scheme, id)| paper.offer_id(scheme, &id));
    }
    for location in article
        .named("ELocationID")
        .filter(|id| id.attribute("EIdType") == "doi" && id.attribute("ValidYN") != "N")
    {
        paper.offer_id(Scheme::Doi, &location.text());
    }
    citation
        .at("MeshHeadingList")
        .into_iter()
        .flat_map(Element::children)
        .for_each(|heading| add_heading(&mut paper, heading));
    add_references(&mut paper, record, citation);
    paper
}

fn texts<'a>(list: Option<Element<'a>>, name: &'a str) -> Vec<String> {
    list.into_iter().flat_map(|list| list.descendants(name)).map(Element::text).collect()
}

fn authors(article: Element<'_>) -> Vec<String> {
    let is_authors = |list: &Element<'_>| list.attribute("Type") != "editors";
    let list = article
        .named("AuthorList")
        .find(is_authors)
        .or_else(|| article.at("Book/AuthorList").filter(is_authors));
    let name = |author: Element<'_>| match author.at("LastName") {
        Some(last) => person(
            &last.text(),
            &author.at("ForeName").or(author.at("Initials")).map(Element::text).unwrap_or_default(),
        ),
        None => author.text_at("CollectiveName"),
    };
    let valid =
        list.into_iter().flat_map(Element::children).filter(|author| author.attribute("ValidYN") != "N");
    valid.map(name).filter(|name| !name.is_empty()).collect()
}

fn add_abstract(paper: &mut Paper, summary: Element<'_>) {
    for part in summary.named("AbstractText") {
        let label = Some(part.attribute("Label")).filter(|label| label != "UNLABELLED").unwrap_or_default();
        paper.add_abstract_part(&label, &part.attribute("NlmCategory"), &part.text());
    }
}

fn add_heading(paper: &mut Paper, heading: Element<'_>) {
    let name = heading.text_at("DescriptorName");
    if heading.children().any(|part| part.attribute("MajorTopicYN") == "Y") {
        paper.major_headings.push(name.clone());
    }
    for qualifier in heading.named("QualifierName") {
        paper.qualifiers.entry(name.clone()).or_default().push(qualifier.text());
    }
    paper.headings.push(name);
}

/// The valid ids of an `ArticleIdList`, the preferred first.
fn ids(list: Element<'_>) -> Vec<(Scheme, String)> {
    let parse = |id: Element<'_>| {
        let scheme = match id.attribute("IdType").as_ref() {
            "pubmed" | "" => Scheme::Pmid,
            "doi" => Scheme::Doi,
            "pmc" | "pmcid" => Scheme::Pmcid,
            _ => return None,
        };
        Some((scheme, scheme.parse(&id.text())?))
    };
    let mut ids: Vec<_> = list.children().filter_map(parse).collect();
    ids.sort_by_key(|(scheme, _)| *scheme as u8);
    ids
}

fn add_references(paper: &mut Paper, record: Element<'_>, citation: Element<'_>) {
    for reference in record.descendants("Reference") {
        let mut names: Vec<String> =
            reference.at("ArticleIdList").into_iter().flat_map(ids).map(|(_, id)| id).collect();
        if names.is_empty() {
            names.push(reference.text_at("Citation"));
        }
        paper.add_reference(names);
    }
    for note in citation.at("CommentsCorrectionsList").into_iter().flat_map(Element::children) {
        paper.retracted |= note.attribute("RefType") == "RetractionIn";
        // Where references were kept before 2019.
        if note.attribute("RefType") == "Cites" {
            paper.add_reference(note.at("PMID").or(note.at("RefSource")).map(Element::text));
        }
    }
}
