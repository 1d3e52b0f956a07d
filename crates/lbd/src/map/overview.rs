//! An area in figures: its years, authors, venues and most noted papers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lbd_corpus::Paper;
use lbd_corpus::text::fold;
use serde::{Deserialize, Serialize};

use super::MappedPaper;
use super::area::Member;
use crate::{Literature, Result};

const SHOWN: usize = 5;
/// A paper is rising if the corpus's last so many years cite it at least this often, and more than as many years before.
const RECENT_YEARS: i32 = 3;
const LEAST_RECENT: usize = 3;

/// An area in figures. Citations are those within the corpus.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Overview {
    /// The years that have papers, in order.
    pub years: Vec<YearCount>,
    /// The authors with the most papers.
    pub authors: Vec<Leader>,
    /// The venues with the most papers.
    pub venues: Vec<Leader>,
    /// The cited papers with the highest PageRank.
    pub influential: Vec<MappedPaper>,
    /// The papers whose citations grew most.
    pub rising: Vec<Rising>,
}

/// The papers of one year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct YearCount {
    /// The year.
    pub year: i32,
    /// How many.
    pub papers: usize,
}

/// An author or a venue with two or more papers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Leader {
    /// As the first of them writes it.
    pub name: String,
    /// How many papers.
    pub papers: usize,
    /// How often they are cited.
    pub citations: usize,
}

/// A paper that is cited more and more.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rising {
    /// The paper.
    #[serde(flatten)]
    pub paper: MappedPaper,
    /// The first of the corpus's last three years.
    pub since: i32,
    /// Its citations in those.
    pub recent: usize,
    /// Its citations in the three years before.
    pub earlier: usize,
}

impl YearCount {
    pub(crate) fn of(years: impl Iterator<Item = Option<i32>>) -> Vec<Self> {
        let mut years = Vec::from_iter(years.flatten());
        years.sort_unstable();
        years.chunk_by(i32::eq).map(|run| Self { year: run[0], papers: run.len() }).collect()
    }
}

/// Middle names come and go, so an author is known by the surname and the first given name.
fn author_key(name: &str) -> String {
    let (surname, given) = name.split_once(',').unwrap_or((name, ""));
    format!("{} {}", fold(surname), fold(given.split_whitespace().next().unwrap_or_default()))
}

fn leaders(
    papers: &[(&Paper, usize)],
    names: fn(&Paper) -> &[String],
    key: fn(&str) -> String,
) -> Vec<Leader> {
    let mut all = BTreeMap::<String, Leader>::new();
    for &(paper, citations) in papers {
        let own = BTreeMap::from_iter(
            names(paper).iter().filter(|name| !name.is_empty()).map(|name| (key(name), name)),
        );
        for (key, name) in own {
            let leader =
                all.entry(key).or_insert_with(|| Leader { name: name.clone(), papers: 0, citations: 0 });
            leader.papers += 1;
            leader.citations += citations;
        }
    }
    let mut leaders = Vec::from_iter(all.into_values().filter(|leader| leader.papers > 1));
    leaders.sort_by_key(|leader| Reverse((leader.papers, leader.citations)));
    leaders.truncate(SHOWN);
    leaders
}

impl Literature {
    pub(super) fn overview(&self, members: &[Member], mapped: &[MappedPaper]) -> Result<Overview> {
        let (bibliography, years) = (self.bibliography()?, self.years()?);
        let since = years.iter().flatten().max().map_or(0, |last| last.saturating_sub(RECENT_YEARS - 1));
        let rising = |(member, paper): (&Member, &MappedPaper)| {
            let cited =
                || bibliography.citers(member.number).iter().filter_map(|&citer| years[citer as usize]);
            let [recent, earlier] = [since, since.saturating_sub(RECENT_YEARS)].map(|first| {
                cited().filter(|year| (first..first.saturating_add(RECENT_YEARS)).contains(year)).count()
            });
            (recent >= LEAST_RECENT && recent > earlier).then(|| Rising {
                paper: paper.clone(),
                since,
                recent,
                earlier,
            })
        };
        let mut rising = Vec::from_iter(members.iter().zip(mapped).filter_map(rising));
        rising.sort_by_cached_key(|it| (Reverse(it.recent - it.earlier), it.paper.id.clone()));
        rising.truncate(SHOWN);
        let mut influential = Vec::from_iter(mapped.iter().filter(|paper| paper.citations > 0));
        influential
            .sort_by(|one, other| other.page_rank.total_cmp(&one.page_rank).then(one.id.cmp(&other.id)));
        let cited = Vec::from_iter(
            members.iter().zip(mapped).map(|(member, mapped)| (&member.paper, mapped.citations)),
        );
        Ok(Overview {
            years: YearCount::of(mapped.iter().map(|paper| paper.year)),
            authors: leaders(&cited, |paper| &paper.authors, author_key),
            venues: leaders(&cited, |paper| std::slice::from_ref(&paper.venue), fold),
            influential: influential.into_iter().take(SHOWN).cloned().collect(),
            rising,
        })
    }
}
