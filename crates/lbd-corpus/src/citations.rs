//! Resolving references to the papers that they name.

use std::borrow::Borrow;

use foldhash::HashMap;
use lbd_core::{Ragged, checksum};
use rayon::prelude::*;

use crate::text::fold;
use crate::{Paper, Scheme};

/// A shorter title may belong to many works.
const DISTINCTIVE_TITLE_BYTES: usize = 24;
/// A file's row numbers stay below this many digits; longer own ids are PMIDs under another name.
const ROW_NUMBER_DIGITS: usize = 6;

/// For each paper, the positions in `papers` of those that it cites, ascending and without itself.
///
/// A reference resolves by any of its names: an id in any scheme, a file's own id, or a title that
/// only one paper has. Only the ids, title and references of each paper are read.
pub fn resolve_citations(papers: &[impl Borrow<Paper> + Sync]) -> Ragged<u32> {
    let references = References::new(papers);
    let cited_by = |(citing, paper): (usize, &Paper)| {
        let mut cited = Vec::from_iter(references.cited_by(paper));
        cited.retain(|&cited| cited as usize != citing);
        cited.sort_unstable();
        cited.dedup();
        cited
    };
    let rows: Vec<Vec<u32>> = papers.par_iter().map(Borrow::borrow).enumerate().map(cited_by).collect();
    rows.into_iter().collect()
}

/// For each paper, a number for each work that it cites, perhaps with repeats: the work's position in `papers`, or for one
/// outside them a higher number. Two references that share an id or a distinctive title get the same.
pub fn resolve_works(papers: &[impl Borrow<Paper> + Sync]) -> Vec<Vec<u32>> {
    let references = References::new(papers);
    let key = |name: &str| match Scheme::recognize(name) {
        Some((Scheme::Pmid, id)) => Some(id),
        Some((scheme, id)) => Some(scheme.key(&id)),
        None if name.contains(' ') => Some(fold(name)).filter(|title| title.len() >= DISTINCTIVE_TITLE_BYTES),
        None => Some(name.to_owned()),
    };
    let split = |paper: &Paper| {
        let outside = paper.references.iter().filter(|name| references.resolve(paper, name).is_none());
        let keys = outside.map(|name| {
            Vec::from_iter(paper.reference_names(name).filter_map(key).map(|key| checksum(key.as_bytes())))
        });
        (Vec::from_iter(references.cited_by(paper)), Ragged::from_iter(keys))
    };
    let parts: Vec<_> = papers.par_iter().map(Borrow::borrow).map(split).collect();
    let (mut numbers, mut unused) = (HashMap::<u64, u32>::default(), papers.len() as u32..);
    let mut number = |keys: &[u64]| {
        let number = keys.iter().find_map(|key| numbers.get(key).copied()).or_else(|| unused.next())?;
        keys.iter().for_each(|&key| _ = numbers.entry(key).or_insert(number));
        Some(number)
    };
    parts
        .into_iter()
        .map(|(inside, outside)| inside.into_iter().chain(outside.iter().filter_map(&mut number)).collect())
        .collect()
}

/// Some papers, by each kind of name that a reference may give them. A name that several share finds none.
#[derive(Default)]
pub struct References<'a> {
    ids: HashMap<&'a str, u32>,
    aliases: HashMap<&'a str, Option<u32>>,
    public: HashMap<String, Option<u32>>,
    titles: HashMap<String, Option<u32>>,
}

impl<'a> References<'a> {
    /// Only the ids and the title of each paper are read.
    pub fn new(papers: &'a [impl Borrow<Paper>]) -> Self {
        let mut names = Self::default();
        for (paper, index) in papers.iter().map(Borrow::<Paper>::borrow).zip(0..) {
            names.ids.insert(&paper.id, index);
            for alias in paper.aliases.iter().chain([&paper.citation_key]).filter(|alias| !alias.is_empty()) {
                names.aliases.entry(alias).and_modify(|shared| *shared = None).or_insert(Some(index));
            }
            for (scheme, id) in paper.public_ids() {
                names.public.entry(scheme.key(id)).and_modify(|shared| *shared = None).or_insert(Some(index));
            }
            let title = fold(&paper.title);
            if title.len() >= DISTINCTIVE_TITLE_BYTES {
                names.titles.entry(title).and_modify(|shared| *shared = None).or_insert(Some(index));
            }
        }
        names
    }

    /// The position of the paper that one of the references of `citing` names.
    pub fn resolve(&self, citing: &Paper, reference: &str) -> Option<u32> {
        let cites_pmids = !citing.pmid.is_empty() && citing.id == citing.pmid;
        citing.reference_names(reference).find_map(|name| self.find(name, cites_pmids))
    }

    /// The positions of the papers that `citing` cites, perhaps with repeats and with its own.
    pub fn cited_by(&self, citing: &Paper) -> impl Iterator<Item = u32> {
        citing.references.iter().chain(&citing.other_references).filter_map(|name| self.resolve(citing, name))
    }

    fn find(&self, name: &str, cites_pmids: bool) -> Option<u32> {
        let own = || self.ids.get(name).copied().or_else(|| *self.aliases.get(name)?);
        let public = |scheme: Scheme, id: &str| *self.public.get(&scheme.key(id))?;
        if cites_pmids && name.bytes().all(|byte| byte.is_ascii_digit()) {
            return public(Scheme::Pmid, name).or_else(|| own().filter(|_| name.len() >= ROW_NUMBER_DIGITS));
        }
        own().or_else(|| match Scheme::recognize(name) {
            Some((scheme, id)) => public(scheme, &id),
            None if name.contains(' ') => *self.titles.get(&fold(name))?,
            None => Scheme::ALL
                .into_iter()
                .filter(|&scheme| scheme != Scheme::S2)
                .find_map(|scheme| public(scheme, name)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn citing(id: &str, references: &[&str]) -> Paper {
        Paper {
            id: id.into(),
            references: references.iter().map(|name| name.to_string()).collect(),
            ..Paper::default()
        }
    }

    #[test]
    fn references_resolve_by_any_id_or_a_distinctive_title() {
        let papers = [
            citing(
                "a",
                &[
                    "a",
                    "DOI:10.5555/B",
                    "b",
                    "77",
                    "On the tides of the inner sea, again.",
                    "Editorial note",
                    "gone",
                ],
            ),
            Paper { doi: "10.5555/b".into(), ..citing("b", &[]) },
            Paper { pmid: "77".into(), ..citing("c", &[]) },
            Paper { title: "On the Tides of the Inner Sea - Again".into(), ..citing("d", &[]) },
            Paper { title: "Editorial note".into(), ..citing("e", &[]) },
        ];
        assert_eq!(resolve_citations(&papers).get(0), [1, 2, 3]);
    }

    #[test]
    fn works_outside_the_papers_are_the_same_under_any_shared_name() {
        let mut first = citing("a", &["b", "Ibid again"]);
        first.add_reference(["77".into(), "10.5555/X".into()]);
        let works = resolve_works(&[first, citing("b", &["doi:10.5555/x", "Ibid again", "PMID:77"])]);
        assert_eq!(works, [vec![1, 2, 3], vec![3, 4, 3]]);
    }

    #[test]
    fn a_pmid_is_not_taken_for_a_row_number() {
        let papers =
            [Paper { pmid: "900".into(), ..citing("900", &["2"]) }, citing("1", &["2"]), citing("2", &[])];
        let cited = resolve_citations(&papers);
        assert_eq!((cited.get(0), cited.get(1)), (&[][..], &[2][..]));
    }
}
