//! PubMed, through NCBI's E-utilities.

use std::ops::RangeInclusive;

use foldhash::HashSet;
use lbd_core::http::{Client, Method, Service};

use super::{Services, records, unexpected};
use crate::formats::input::TextReader;
use crate::formats::xml::{Element, Item, opening_names, read_records};
use crate::{Record, Result};

const YEARS: RangeInclusive<i32> = 1700..=2100;
const ALL_PMIDS: RangeInclusive<u32> = 1..=99_999_999;
const LONGEST_ADDRESS_QUERY: usize = 1000;

/// The client of PubMed.
pub struct PubMed {
    client: Client,
    until: Option<i32>,
}

/// The papers that match a query.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// How many there are.
    pub total: usize,
    /// The PMIDs of as many as were asked for.
    pub pmids: Vec<String>,
    /// The terms of the query that PubMed does not know, and searched without.
    pub ignored: Vec<String>,
}

/// A PubMed query for `phrase` in `field`, such as `tiab` or `mh`. Nothing in it can act as an operator.
pub fn phrase_query(phrase: &str, field: &str) -> String {
    let words = phrase
        .split(|c: char| c.is_whitespace() || "\"“”[]()*#:".contains(c))
        .filter(|word| !word.is_empty());
    format!("\"{}\"[{field}]", words.collect::<Vec<_>>().join(" ").replace('’', "'"))
}

impl PubMed {
    /// A search lists no more than this, whatever it is asked for.
    pub const CAP: usize = 9999;
    /// How many records [`records`](Self::records) should be asked for at a time.
    pub const BATCH: usize = 200;

    /// A client whose searches find only papers published up to `until`, if that is given.
    pub fn new(services: &Services, until: Option<i32>) -> Self {
        let service =
            services.service("PubMed", &services.pubmed, if services.ncbi_key.is_some() { 10 } else { 3 });
        let mut parameters =
            vec![("db", "pubmed".to_owned()), ("retmode", "xml".into()), ("tool", "lbd".into())];
        parameters.extend(services.email.clone().map(|email| ("email", email)));
        Self { client: Client::new(Service { parameters, key: services.ncbi_key.clone(), ..service }), until }
    }

    /// How many papers match `query`, which is in PubMed's own syntax.
    pub fn count(&self, query: &str) -> Result<usize> {
        Ok(self.best(query, 0)?.total)
    }

    /// The best matches, up to `limit` and to PubMed's cap of 9,999.
    pub fn best(&self, query: &str, limit: usize) -> Result<Matches> {
        self.search(query, limit, self.until.map(|_| self.all_days()))
    }

    /// The newest `limit` matches, past the cap. The search is split by date until each slice fits, and a
    /// day that still does not is split by PMID.
    pub fn newest(&self, query: &str, limit: usize) -> Result<Vec<String>> {
        let (mut pmids, mut seen) = (Vec::new(), HashSet::default());
        // With each slice goes the count of the one that it was cut from.
        let mut slices = vec![(self.all_days(), ALL_PMIDS, usize::MAX)];
        while let Some((days, range, outer_total)) = slices.pop().filter(|_| pmids.len() < limit) {
            let sliced = if range == ALL_PMIDS {
                query.to_owned()
            } else {
                format!("({query}) AND {}:{}[uid]", range.start(), range.end())
            };
            let found = self.search(&sliced, Self::CAP, Some(days.clone()))?;
            let is_ignored =
                found.pmids.iter().any(|pmid| pmid.parse().is_ok_and(|pmid| !range.contains(&pmid)))
                    && found.total >= outer_total;
            if found.total > Self::CAP && days.start() < days.end() {
                slices.extend(halves(&days).map(|half| (half, ALL_PMIDS, found.total)));
                continue;
            }
            if found.total > Self::CAP && range.start() < range.end() && !is_ignored {
                slices.extend(halves(&range).map(|half| (days.clone(), half, found.total)));
            }
            // A paper has an online and a print date, so slices overlap.
            pmids.extend(found.pmids.into_iter().filter(|pmid| seen.insert(pmid.clone())));
        }
        pmids.truncate(limit);
        Ok(pmids)
    }

    /// The records of `pmids`. An unknown PMID gives none.
    pub fn records(&self, pmids: &[String]) -> Result<Vec<Record>> {
        let parse = |body: &[u8]| {
            let names = opening_names(&String::from_utf8_lossy(&body[..body.len().min(2000)]));
            let is_set = names.first().is_some_and(|root| root == "PubmedArticleSet")
                && !names.iter().any(|name| name == "ERROR");
            if is_set { records("PubMed", body) } else { Err(unexpected(body)) }
        };
        Ok(self.client.request(Method::Post, "efetch.fcgi", &[("id", &pmids.join(","))], parse)?)
    }

    fn all_days(&self) -> RangeInclusive<u32> {
        let last = self.until.map_or(*YEARS.end(), |until| until.clamp(*YEARS.start(), *YEARS.end()));
        0..=(*YEARS.start()..=last).flat_map(month_lengths).sum::<u32>() - 1
    }

    fn search(&self, query: &str, limit: usize, days: Option<RangeInclusive<u32>>) -> Result<Matches> {
        let (limit, dates) =
            (limit.min(Self::CAP).to_string(), days.map(|days| [date(*days.start()), date(*days.end())]));
        let mut parameters = vec![("term", query), ("retmax", &limit), ("sort", "relevance")];
        parameters.extend(
            dates
                .iter()
                .flat_map(|[first, last]| [("datetype", "pdat"), ("mindate", first), ("maxdate", last)]),
        );
        let method = if query.len() > LONGEST_ADDRESS_QUERY { Method::Post } else { Method::Get };
        Ok(self.client.request(method, "esearch.fcgi", &parameters, |body| {
            matches(body).ok_or_else(|| unexpected(body))
        })?)
    }
}

fn matches(body: &[u8]) -> Option<Matches> {
    let of_result = |result: Element<'_>| {
        let pmids = result.at("IdList").into_iter().flat_map(Element::children).map(Element::text).collect();
        let ignored =
            result.at("ErrorList").into_iter().flat_map(Element::children).map(Element::text).collect();
        let total = result.text_at("Count").parse().ok()?;
        result.at("ERROR").is_none().then_some(Matches { total, pmids, ignored })
    };
    let mut found = None;
    let read =
        read_records(&mut TextReader::new(String::new(), body, None).ok()?, &["eSearchResult"], |item| {
            if let Item::Record(Ok(result), _) = item {
                found = of_result(result);
            }
            Ok(())
        });
    read.ok().and(found)
}

/// The earlier half, and then the later.
fn halves(range: &RangeInclusive<u32>) -> [RangeInclusive<u32>; 2] {
    let middle = range.start().midpoint(*range.end());
    [*range.start()..=middle, middle + 1..=*range.end()]
}

fn month_lengths(year: i32) -> [u32; 12] {
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

/// "1700/01/01" for day 0.
fn date(mut day: u32) -> String {
    let mut months = YEARS
        .flat_map(|year| (1..).zip(month_lengths(year)).map(move |(month, length)| (year, month, length)));
    let found = months.find(|&(.., length)| day.checked_sub(length).map(|rest| day = rest).is_none());
    found.map(|(year, month, _)| format!("{year}/{month:02}/{:02}", day + 1)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_real_dates() {
        let until = |year| *PubMed::new(&Services::default(), Some(year)).all_days().end();
        assert_eq!(
            [date(0), date(until(1999)), date(until(1999) + 60), date(until(1899) + 60)],
            ["1700/01/01", "1999/12/31", "2000/02/29", "1900/03/01"]
        );
    }

    #[test]
    fn a_name_cannot_break_out_of_its_phrase() {
        assert_eq!(phrase_query("x\"[ti] OR (all[sb])*", "tiab"), "\"x ti OR all sb\"[tiab]");
    }
}
