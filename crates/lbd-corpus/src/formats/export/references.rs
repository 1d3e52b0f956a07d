//! RIS and BibTeX, for reference managers.

use foldhash::HashSet;

use super::rest;
use crate::Paper;
use crate::formats::bibtex::{REST_FIELD, latex};
use crate::formats::tagged::ris::{REST_PREFIX, REST_TAG};

fn year(paper: &Paper) -> String {
    paper.year.map(|year| year.to_string()).unwrap_or_default()
}

fn address(start: &str, id: &str) -> String {
    if id.is_empty() { String::new() } else { format!("{start}{id}") }
}

pub(super) fn ris(paper: &Paper) -> String {
    let (first_page, last_page) = paper.pages.split_once('-').unwrap_or((&paper.pages, ""));
    let mut record = String::new();
    let mut put = |tag: &str, value: &str| {
        if !value.trim().is_empty() {
            // A line break would let the text begin a tag of its own.
            record.extend([
                tag,
                "  - ",
                &value.replace(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c), " "),
                "\r\n",
            ]);
        }
    };
    put("TY", "JOUR");
    put("ID", &paper.citation_key);
    put("TI", &paper.title);
    paper.authors.iter().for_each(|author| put("AU", author));
    let year = year(paper);
    for (tag, value) in [
        ("PY", year.as_str()),
        ("T2", &paper.venue),
        ("VL", &paper.volume),
        ("IS", &paper.issue),
        ("SP", first_page),
        ("EP", last_page),
    ] {
        put(tag, value);
    }
    for (tag, value) in
        [("AB", &paper.abstract_text), ("DO", &paper.doi), ("AN", &paper.pmid), ("C2", &paper.pmcid)]
    {
        put(tag, value);
    }
    put("DP", if paper.pmid.is_empty() { "" } else { "NLM" });
    put("UR", &address("https://pubmed.ncbi.nlm.nih.gov/", &paper.pmid));
    put("UR", &address("https://arxiv.org/abs/", &paper.arxiv));
    put("UR", &address("https://aclanthology.org/", &paper.anthology));
    paper.written_headings().iter().chain(&paper.keywords).for_each(|term| put("KW", term));
    const END: &str = "ER  - \r\n\r\n";
    let rest = rest::lost_in(&(record.clone() + END), paper)
        .map(|json| format!("{REST_TAG}  - {REST_PREFIX}{json}\r\n"));
    record + &rest.unwrap_or_default() + END
}

/// Hands out the keys by which BibTeX knows papers.
#[derive(Debug, Default)]
pub struct CitationKeys {
    /// In lower case.
    taken: HashSet<String>,
}

impl CitationKeys {
    /// The paper's own key, or else its id, made safe and distinct from those given so far.
    pub fn key(&mut self, paper: &Paper) -> String {
        let wanted = if paper.citation_key.is_empty() { &paper.id } else { &paper.citation_key };
        let stem = wanted.replace(|c: char| !c.is_alphanumeric() && !"-_:./+".contains(c), "_");
        let mut key = stem.clone();
        while !self.taken.insert(key.to_lowercase()) {
            key = format!("{stem}-{}", self.taken.len() + key.len());
        }
        key
    }
}

pub(super) fn bibtex(paper: &Paper, key: &str) -> String {
    let mut entry = format!("@article{{{key},\n");
    let mut put = |name: &str, latex: &str| {
        if !latex.trim().is_empty() {
            entry.extend(["  ", name, " = {", latex, "},\n"]);
        }
    };
    // Braces keep a group's name from being split at its "and" or its commas.
    let name = |author: &String| {
        if author.to_lowercase().contains(" and ") || author.ends_with(',') || author.matches(',').count() > 2
        {
            format!("{{{}}}", latex::escape(author))
        } else {
            latex::escape(author)
        }
    };
    put("author", &paper.authors.iter().map(name).collect::<Vec<_>>().join(" and "));
    let (year, terms) = (year(paper), [paper.written_headings(), paper.keywords.clone()].concat().join("; "));
    // Inner braces keep the capitals of names, which most styles would lower.
    put(
        "title",
        &if paper.title.trim().is_empty() {
            String::new()
        } else {
            format!("{{{}}}", latex::escape(&paper.title))
        },
    );
    let texts =
        [("journal", &paper.venue), ("year", &year), ("volume", &paper.volume), ("number", &paper.issue)];
    texts
        .into_iter()
        .chain([("abstract", &paper.abstract_text), ("keywords", &terms)])
        .for_each(|(name, text)| put(name, &latex::escape(text)));
    put("pages", &latex::escape(&paper.pages).replace('-', "--"));
    let url = address("https://aclanthology.org/", &paper.anthology);
    for (name, id) in [
        ("doi", &paper.doi),
        ("pmid", &paper.pmid),
        ("pmcid", &paper.pmcid),
        ("eprint", &paper.arxiv),
        ("url", &url),
    ] {
        put(name, &id.replace(|c: char| c.is_control() || "\\{}".contains(c), ""));
    }
    put("archiveprefix", if paper.arxiv.is_empty() { "" } else { "arXiv" });
    let rest = rest::lost_in(&(entry.clone() + "}"), paper)
        .map(|json| format!("  {REST_FIELD} = {{{}}},\n", latex::escape(&json)));
    entry + &rest.unwrap_or_default() + "}\n\n"
}
