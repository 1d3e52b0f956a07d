//! JATS, the XML of full-text articles: alone, in a `pmc-articleset`, or in an OAI envelope.

mod body;

use self::body::{Bibliography, Body};
use super::date::four_digit_year;
use super::draft::{Draft, Slot, person};
use super::emitter::Emitter;
use super::input::TextReader;
use super::reference::find_doi;
use super::xml::{Content, Element, Item, collapse_space, read_records};
use crate::{Paper, Problem, Result, Scheme};

pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    read_records(text, &["article"], |item| match item {
        Item::Record(article, line) => {
            out.paper(line, article.and_then(|article| paper(article, out.draft())))
        }
        Item::Opened(_) => Ok(()),
    })
}

fn paper(article: Element<'_>, mut draft: Draft) -> Result<Paper, Problem> {
    let meta = article.at("front/article-meta").ok_or(Problem::NoText)?;
    add_metadata(article, meta, &mut draft);
    let mut paper = draft.finish()?;
    // Peer reviews and replies are sub-articles, and no part of the paper.
    let parts =
        || ["body", "back", "floats-group", "floats-wrap"].into_iter().filter_map(|name| article.at(name));
    let mut bibliography = Bibliography::default();
    for reference in parts().flat_map(|part| part.descendants("ref")) {
        bibliography.push(reference, paper.add_reference(reference_names(reference)));
    }
    let mut summaries: Vec<Element<'_>> = meta.named("abstract").collect();
    summaries
        .sort_by_key(|summary| !matches!(summary.attribute("abstract-type").as_ref(), "" | "structured"));
    for section in Body::of(summaries.iter().copied().take(1), &bibliography)
        .into_iter()
        .filter(|section| !section.caption)
    {
        let label = Some(section.heading.trim_end_matches([':', '.']))
            .filter(|label| !label.eq_ignore_ascii_case("abstract"));
        paper.add_abstract_part(label.unwrap_or_default(), "", &collapse_space(&section.text));
    }
    if article.at("body").is_some() {
        paper.sections = Body::of(summaries.into_iter().skip(1).chain(parts()), &bibliography);
    }
    Ok(paper)
}

fn add_metadata(article: Element<'_>, meta: Element<'_>, draft: &mut Draft) {
    meta.named("article-id").filter_map(public_id).for_each(|(scheme, id)| draft.paper.offer_id(scheme, &id));
    let titles = ["article-title", "subtitle"]
        .map(|name| meta.at("title-group").and_then(|group| group.at(name)).map(title).unwrap_or_default());
    draft.put(Slot::Title, titles.join(": ").trim_end_matches([':', ' ']));
    let is_published = |date: &Element<'_>| {
        !["pub-type", "date-type"]
            .iter()
            .any(|name| ["release", "nihms"].iter().any(|word| date.attribute(name).contains(word)))
    };
    draft.paper.year =
        meta.named("pub-date").filter(is_published).find_map(|date| four_digit_year(&date.text_at("year")));
    let journal =
        article.at("front/journal-meta").and_then(|journal| journal.descendants("journal-title").next());
    draft.put(Slot::Venue, &journal.map(Element::text).unwrap_or_default());
    for (slot, name) in [
        (Slot::Volume, "volume"),
        (Slot::Issue, "issue"),
        (Slot::Pages, "fpage"),
        (Slot::LastPage, "lpage"),
        (Slot::Pages, "elocation-id"),
    ] {
        draft.put(slot, &meta.text_at(name));
    }
    let contributors = meta.named("contrib-group").flat_map(|group| group.named("contrib"));
    for author in contributors
        .filter(|contributor| matches!(contributor.attribute("contrib-type").as_ref(), "author" | ""))
    {
        let name = author.at("name").or(author.at("name-alternatives/name")).or(author.at("string-name"));
        let by_parts = name
            .map(|name| person(&name.text_at("surname"), &name.text_at("given-names")))
            .filter(|name| !name.is_empty());
        draft.put(
            Slot::Author,
            &by_parts.or_else(|| name.or(author.at("collab")).map(title)).unwrap_or_default(),
        );
    }
    let groups =
        meta.named("kwd-group").filter(|group| !group.attribute("kwd-group-type").starts_with("abbrev"));
    groups.flat_map(|group| group.named("kwd")).for_each(|keyword| draft.put(Slot::Keyword, &keyword.text()));
    let kind = article.attribute("article-type");
    draft.put(Slot::Type, if kind == "review-article" { "Review" } else { &kind });
    draft.paper.retracted = meta
        .named("related-article")
        .any(|related| related.attribute("related-article-type") == "retraction-forward");
}

/// The text of a title or a group's name, without its footnote marks and its members.
fn title(element: Element<'_>) -> String {
    let part = |content| match content {
        Content::Text(text) => text.to_owned(),
        Content::Element(inner) if matches!(inner.name(), "xref" | "fn" | "contrib-group") => String::new(),
        Content::Element(inner) if inner.name() == "break" => " ".into(),
        Content::Element(inner) => inner.raw_text().to_owned(),
    };
    collapse_space(&element.content().map(part).collect::<String>())
}

fn public_id(id: Element<'_>) -> Option<(Scheme, String)> {
    let scheme = match id.attribute("pub-id-type").as_ref() {
        "pmid" => Scheme::Pmid,
        "doi" => Scheme::Doi,
        "pmc" | "pmcid" | "pmc-uid" => Scheme::Pmcid,
        "arxiv" => Scheme::Arxiv,
        _ => return Scheme::recognize(&id.attribute("href")),
    };
    Some((scheme, scheme.parse(&id.text())?))
}

/// Its ids, the preferred first, and then its title or else its text. It may hold several citations.
fn reference_names(reference: Element<'_>) -> Vec<String> {
    let mut ids: Vec<_> = ["pub-id", "object-id", "ext-link"]
        .iter()
        .flat_map(|name| reference.descendants(name))
        .filter_map(public_id)
        .collect();
    ids.sort_by_key(|(scheme, _)| *scheme as u8);
    let text = || {
        collapse_space(
            &reference.children().filter(|part| part.name() != "label").map(spaced).collect::<String>(),
        )
    };
    let title = reference.descendants("article-title").map(Element::text).find(|title| !title.is_empty());
    let doi = ids.is_empty().then(|| find_doi(&text())).flatten();
    let words = title.or_else(|| (ids.is_empty() && doi.is_none()).then(text));
    ids.into_iter().map(|(_, id)| id).chain(doi).chain(words).collect()
}

/// Element citations have no spaces or punctuation of their own.
fn spaced(element: Element<'_>) -> String {
    let part = |content| match content {
        Content::Text(text) => text.to_owned(),
        Content::Element(inner) => spaced(inner) + " ",
    };
    element.content().map(part).collect()
}
