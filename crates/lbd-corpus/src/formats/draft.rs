//! A paper put together from the named values of a flat record.

use super::date::{DateOrder, year_of};
use crate::{Paper, Problem, Scheme, Section};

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
    Type,
    Reference,
    FullText,
    Tag,
    Retracted,
}

impl Slot {
    pub fn is_list(self) -> bool {
        use Slot::*;
        matches!(self, Alias | Author | Heading | Chemical | Keyword | Type | Reference | Tag)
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
    date_order: Option<DateOrder>,
    problem: Option<Problem>,
}

impl Draft {
    pub fn new(date_order: Option<DateOrder>) -> Self {
        Self { paper: Paper::default(), date_order, problem: None }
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
                Scheme::recognize(value).into_iter().for_each(|(scheme, id)| paper.offer_id(scheme, &id))
            }
            Slot::Title => fill(&mut paper.title),
            Slot::Abstract => fill(&mut paper.abstract_text),
            Slot::Date if paper.year.is_some() => {}
            Slot::Date => match year_of(value, self.date_order) {
                Ok(year) => paper.year = year,
                Err(problem) => self.problem = Some(problem),
            },
            Slot::Author => paper.authors.push(value.into()),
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
            Slot::Type => paper.types.push(value.into()),
            Slot::Reference => paper.references.push(value.into()),
            Slot::FullText => paper.sections.push(Section { text: value.into(), ..Section::default() }),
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
            _ if slot.is_list() => split_list(cell, slot).iter().for_each(|item| self.put(slot, item)),
            _ => self.put(slot, cell),
        }
    }

    pub fn finish(self) -> Result<Paper, Problem> {
        match self.problem {
            Some(problem) if self.paper.year.is_none() => Err(problem),
            _ => Ok(self.paper),
        }
    }
}

/// The items of a list that was written into one cell.
pub(super) fn split_list(cell: &str, slot: Slot) -> Vec<String> {
    if let Ok(items) = serde_json::from_str(cell) {
        return items;
    }
    let split =
        |cell: &str, separator| cell.split(separator).map(|item| item.trim().to_owned()).collect::<Vec<_>>();
    // A list as Python prints it.
    if let Some(inner) = cell.strip_prefix("['").and_then(|cell| cell.strip_suffix("']")) {
        return split(inner, "', '");
    }
    if let Some(separator) = [";", "|", "\n"].into_iter().find(|separator| cell.contains(separator)) {
        return split(cell, separator);
    }
    let by_comma = split(cell, ",");
    let is_list = match slot {
        // "Liu R., Adler D.G." is two people, and "Liu, R." is one.
        Slot::Author => {
            by_comma.iter().filter(|name| name.contains(' ')).count() * 3 > by_comma.len() * 2
                && by_comma.len() > 2
                || by_comma.iter().all(|name| {
                    name.rsplit_once(' ').is_some_and(|(_, last)| !last.contains(char::is_lowercase))
                })
        }
        Slot::Reference => by_comma.iter().all(|name| !name.contains(' ')),
        Slot::Keyword | Slot::Tag => true,
        _ => false,
    };
    if is_list { by_comma } else { vec![cell.to_owned()] }
}
