//! A paper put together from the named values of a flat record.

use super::date::{DateOrder, four_digit_year, year_of};
use super::export::rest;
use super::lists::split_list;
use super::reference;
use crate::heading::{is_medline_heading, with_slashes};
use crate::{Paper, Problem, QUALIFIERS, Scheme, Section};

/// What a column or a tag holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Slot {
    Id,
    PublicId(Scheme),
    CitationKey,
    Alias,
    /// An address, which may show a public id.
    Link,
    Title,
    Abstract,
    Date,
    Author,
    Venue,
    Volume,
    Issue,
    Pages,
    LastPage,
    Heading,
    Chemical,
    Keyword,
    /// A keyword, or a heading if it has MEDLINE's qualifiers or star.
    IndexTerm,
    Type,
    /// A reference by its id.
    Reference,
    /// A reference in running text.
    CitedText,
    /// "Journal (2014) 3:3 (152-160)", or any other line with the venue first and then the year.
    SourceLine,
    FullText,
    Tag,
    Retracted,
    /// Lines such as "PMID: 91820", where Zotero keeps the ids that it has no field for.
    Note,
}

impl Slot {
    pub fn is_list(self) -> bool {
        use Slot::*;
        matches!(
            self,
            Alias | Author | Heading | Chemical | Keyword | IndexTerm | Type | Reference | CitedText | Tag
        )
    }
}

/// What exports write where they have no value.
const PLACEHOLDERS: &[&str] = &[
    "n/a",
    "#n/a",
    "na",
    "nan",
    "null",
    "none",
    "-",
    "\\n",
    "[no abstract available]",
    "no abstract available",
    "[no author name available]",
];

pub(super) struct Draft {
    pub paper: Paper,
    /// JSON of the fields that our own export could not put into this format.
    pub rest: Option<String>,
    date_order: Option<DateOrder>,
    problem: Option<Problem>,
}

impl Draft {
    pub fn new(date_order: Option<DateOrder>) -> Self {
        Self { paper: Paper::default(), rest: None, date_order, problem: None }
    }

    /// Adds an item to a list, or fills a field that is still empty. So the best source goes first.
    pub fn put(&mut self, slot: Slot, value: &str) {
        let value = value.trim();
        // "Na" is a fair keyword.
        let is_placeholder =
            PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(value)) && value != "Na";
        if value.is_empty() || is_placeholder {
            return;
        }
        let paper = &mut self.paper;
        let fill = |field: &mut String| {
            if field.is_empty() {
                value.clone_into(field);
            }
        };
        match slot {
            Slot::Id => fill(&mut paper.id),
            Slot::PublicId(scheme) => fill(paper.id_in_mut(scheme)),
            Slot::CitationKey => fill(&mut paper.citation_key),
            Slot::Alias => paper.aliases.push(value.into()),
            Slot::Link => {
                let in_query = || {
                    value
                        .split_once("id=doi:")
                        .and_then(|(_, rest)| Some((Scheme::Doi, reference::find_doi(rest)?)))
                };
                Scheme::recognize(value)
                    .or_else(in_query)
                    .into_iter()
                    .for_each(|(scheme, id)| paper.offer_id(scheme, &id));
            }
            Slot::Title => fill(&mut paper.title),
            Slot::Abstract => fill(&mut paper.abstract_text),
            Slot::Date if paper.year.is_some() => {}
            Slot::Date => match year_of(value, self.date_order) {
                Ok(year) => paper.year = year,
                Err(problem) => self.problem = Some(problem),
            },
            Slot::Author => paper.authors.push(without_number(value).into()),
            Slot::Venue => fill(&mut paper.venue),
            Slot::Volume => fill(&mut paper.volume),
            Slot::Issue => fill(&mut paper.issue),
            Slot::Pages => fill(&mut paper.pages),
            Slot::LastPage if paper.pages.is_empty() || paper.pages.contains('-') || paper.pages == value => {
            }
            Slot::LastPage => paper.pages.extend(["-", value]),
            Slot::Heading => paper.add_heading(value),
            Slot::Chemical => paper.chemicals.push(value.into()),
            Slot::Keyword => paper.keywords.push(value.into()),
            Slot::IndexTerm => match (with_slashes(value), value.strip_circumfix("0 (", ')')) {
                (_, Some(substance)) => paper.chemicals.push(substance.into()),
                (term, None) if is_medline_heading(&term) => paper.add_heading(&term),
                (term, None) => paper.keywords.push(term),
            },
            Slot::CitedText => _ = paper.add_reference(reference::names(value)),
            Slot::SourceLine => {
                let Some(year) = four_digit_year(value) else {
                    let is_database =
                        ["scopus", "pubmed", "medline", "embase", "web of science", "pmc", "crossref"]
                            .contains(&value.to_lowercase().as_str());
                    return self.put(Slot::Venue, if is_database { "" } else { value });
                };
                let venue = value
                    .split(&year.to_string())
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches([' ', '(', '.']);
                paper.offer_id(Scheme::Doi, &reference::find_doi(value).unwrap_or_default());
                paper.year.get_or_insert(year);
                self.put(Slot::Venue, venue);
            }
            Slot::Type => paper.types.push(value.into()),
            Slot::Reference => paper.references.push(value.into()),
            Slot::FullText => paper.sections.push(Section { text: value.into(), ..Section::default() }),
            Slot::Note => {
                for (label, rest) in ["PMID:", "PMCID:", "arXiv:", "Citation Key:"]
                    .into_iter()
                    .filter_map(|label| Some((label, value.split_once(label)?.1)))
                {
                    let id = rest.split_whitespace().next().unwrap_or_default();
                    if label == "Citation Key:" {
                        id.clone_into(&mut self.paper.citation_key)
                    } else {
                        self.put(Slot::Link, &format!("{label}{id}"))
                    }
                }
            }
            Slot::Tag => paper.tags.push(value.into()),
            Slot::Retracted => {
                paper.retracted |= ["true", "yes", "y", "1"].contains(&value.to_lowercase().as_str())
            }
        }
    }

    /// Like [`put`](Self::put), for a cell that may hold a whole list. Authors come from one cell only.
    pub fn put_cell(&mut self, slot: Slot, cell: &str) {
        match slot {
            Slot::Author if !self.paper.authors.is_empty() => {}
            Slot::Reference
                if cell.contains(", ")
                    && four_digit_year(cell).is_some()
                    && cell.contains(char::is_alphabetic)
                    && !cell.starts_with("[\"") =>
            {
                self.put_cell(Slot::CitedText, cell)
            }
            // PubMed closes its list of authors with a full stop.
            Slot::Author
                if !cell.contains(".,")
                    && !cell.contains(';')
                    && cell.contains(", ")
                    && cell.split(", ").all(|name| name.contains(' ')) =>
            {
                split_list(cell.trim_end_matches('.'), slot).iter().for_each(|name| self.put(slot, name));
            }
            Slot::Keyword | Slot::IndexTerm => {
                split_list(cell, slot).iter().for_each(|term| self.put(slot, without_subheadings(term)))
            }
            _ if slot.is_list() => split_list(cell, slot).iter().for_each(|item| self.put(slot, item)),
            _ => self.put(slot, cell),
        }
    }

    pub fn finish(self) -> Result<Paper, Problem> {
        match (self.problem, self.rest) {
            (Some(problem), _) if self.paper.year.is_none() => Err(problem),
            (_, Some(rest)) => rest::restore(&self.paper, &rest),
            _ => Ok(self.paper),
        }
    }
}

/// "Ray, Ann", from whichever parts there are.
pub(super) fn person(family: &str, given: &str) -> String {
    [family.trim(), given.trim()].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}

/// "Ray, Ann" for Scopus's "Ray, Ann (57193852372)".
fn without_number(name: &str) -> &str {
    let numbered = name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
    numbered
        .filter(|(_, number)| number.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(name, |(name, _)| name)
}

/// "Cyst" for Embase's "cyst (diagnosis, surgery)".
fn without_subheadings(term: &str) -> &str {
    const EMTREE: &[&str] = &[
        "drug ",
        "adverse ",
        "endogenous compound",
        "side effect",
        "clinical trial",
        "prevention",
        "complication",
        "disease management",
    ];
    let is_subheading = |first: &str| {
        QUALIFIERS.contains(&first)
            || EMTREE.iter().any(|start| first.starts_with(start))
            || first.ends_with("administration")
    };
    let split = term.strip_suffix(')').and_then(|term| term.rsplit_once(" ("));
    split.filter(|(_, list)| list.split(',').next().is_some_and(is_subheading)).map_or(term, |(term, _)| term)
}
