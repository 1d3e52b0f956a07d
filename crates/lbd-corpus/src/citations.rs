//! Resolving references to the papers that they name.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use lbd_core::{Array, Format, Ragged, checksum};

use crate::text::fold;
use crate::{Paper, Place, Scheme};

/// A shorter title may belong to many works.
const DISTINCTIVE_TITLE_BYTES: usize = 24;
/// A file's row numbers stay below this many digits; longer own ids are PMIDs under another name.
const ROW_NUMBER_DIGITS: usize = 6;
/// These end a name and a reference. No text holds either byte.
const NAME_END: u8 = 0xfe;
const REFERENCE_END: u8 = 0xff;
const AMBIGUOUS: u32 = u32::MAX;

/// The kinds of name that a reference may give a paper.
#[derive(Clone, Copy)]
enum Naming {
    Id,
    Alias,
    Public,
    Title,
}

impl Naming {
    fn key(self, name: &str) -> u64 {
        checksum(name.as_bytes()).wrapping_add(self as u64)
    }
}

fn distinctive(title: &str) -> Option<String> {
    Some(fold(title)).filter(|title| title.len() >= DISTINCTIVE_TITLE_BYTES)
}

fn cites_pmids(paper: &Paper) -> bool {
    !paper.pmid.is_empty() && paper.id == paper.pmid
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Citing {
    /// Its [other references](Paper::other_references) come after this many.
    counted: u32,
    cites_pmids: u32,
}

/// What each of some papers is called and what it cites. It can be kept for a batch, whatever else joins the corpus.
#[derive(Clone, Debug)]
pub struct Outlines {
    keys: Ragged<u64>,
    references: Ragged<u8>,
    citing: Array<Citing>,
}
lbd_core::stored!(Outlines { keys, references, citing });

impl Outlines {
    /// The format in which they are kept.
    pub const FORMAT: Format = Format::new(b"outlines", 1);

    /// One to a row.
    pub fn of(papers: &[Paper]) -> Self {
        let keys = |paper: &Paper| {
            let aliases = paper.aliases.iter().chain([&paper.citation_key]).filter(|alias| !alias.is_empty());
            let mut keys = vec![Naming::Id.key(&paper.id)];
            keys.extend(aliases.map(|alias| Naming::Alias.key(alias)));
            keys.extend(paper.public_ids().map(|(scheme, id)| Naming::Public.key(&scheme.key(id))));
            keys.extend(distinctive(&paper.title).map(|title| Naming::Title.key(&title)));
            keys
        };
        let references = |paper: &Paper| {
            let mut bytes = Vec::new();
            for reference in paper.references.iter().chain(&paper.other_references) {
                paper
                    .reference_names(reference)
                    .for_each(|name| bytes.extend(name.bytes().chain([NAME_END])));
                bytes.push(REFERENCE_END);
            }
            bytes
        };
        let citing = |paper: &Paper| Citing {
            counted: paper.references.len() as u32,
            cites_pmids: cites_pmids(paper).into(),
        };
        Self {
            keys: papers.iter().map(keys).collect(),
            references: papers.iter().map(references).collect(),
            citing: papers.iter().map(citing).collect(),
        }
    }
}

/// One reference of a paper.
#[derive(Clone, Copy)]
struct Reference<'a>(&'a [u8]);

impl<'a> Reference<'a> {
    /// The best first.
    fn names(self) -> impl Iterator<Item = &'a str> {
        ended_by(NAME_END, self.0).filter_map(|name| str::from_utf8(name).ok())
    }
}

fn ended_by(end: u8, bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(move |&byte| byte == end).map(|part| &part[..part.len() - 1])
}

/// For each paper, the positions in `papers` of those that it cites, as [`References::cited_by`] gives them.
pub fn resolve_citations(papers: &[Paper]) -> Ragged<u32> {
    let places = Vec::from_iter((0..papers.len() as u32).map(|row| Place { batch: 0, row }));
    let references = References::new(vec![Outlines::of(papers)], &places);
    Ragged::from_fn(papers.len(), |citing| references.cited_by(citing))
}

/// Some papers, numbered by their positions, and what they cite.
///
/// A reference resolves by any of its names: an id in any scheme, a file's own id, or a title. A name that several papers
/// share finds none.
pub struct References<'a> {
    batches: Vec<Outlines>,
    places: &'a [Place],
    numbers: HashMap<u64, u32>,
}

impl<'a> References<'a> {
    /// The papers at `places` in `batches`. The other rows affect nothing.
    pub fn new(batches: Vec<Outlines>, places: &'a [Place]) -> Self {
        let mut numbers = HashMap::default();
        for (place, number) in places.iter().zip(0..) {
            for &key in batches[place.batch as usize].keys.get(place.row as usize) {
                numbers.entry(key).and_modify(|known| *known = AMBIGUOUS).or_insert(number);
            }
        }
        Self { batches, places, numbers }
    }

    /// The paper that one of the references of `citing` names.
    pub fn resolve(&self, citing: &Paper, reference: &str) -> Option<u32> {
        citing.reference_names(reference).find_map(|name| self.find(name, cites_pmids(citing)))
    }

    /// The papers that one cites, ascending and without itself.
    pub fn cited_by(&self, citing: usize) -> Vec<u32> {
        let mut cited = Vec::from_iter(self.resolved(citing).filter_map(Result::ok));
        cited.retain(|&cited| cited as usize != citing);
        cited.sort_unstable();
        cited.dedup();
        cited
    }

    /// The best name of each work that a paper cites and that is none of the papers.
    pub fn outside(&self, citing: usize) -> impl Iterator<Item = &str> {
        self.resolved(citing).filter_map(|reference| reference.err()?.names().next())
    }

    /// For each paper, a number for each work that it cites, perhaps with repeats: the paper's, or for a work outside
    /// them a higher one. Two references that share an id or a distinctive title get the same.
    pub fn works(&self) -> Vec<Vec<u32>> {
        let key = |name: &str| match Scheme::recognize(name) {
            Some((Scheme::Pmid, id)) => Some(id),
            Some((scheme, id)) => Some(scheme.key(&id)),
            None if name.contains(' ') => distinctive(name),
            None => Some(name.to_owned()),
        };
        let (mut numbers, mut unused) = (HashMap::<u64, u32>::default(), self.places.len() as u32..);
        let mut number = |outside: Reference<'_>| {
            let keys = Vec::from_iter(outside.names().filter_map(key).map(|key| checksum(key.as_bytes())));
            let number = keys.iter().find_map(|key| numbers.get(key).copied()).or_else(|| unused.next())?;
            keys.iter().for_each(|&key| _ = numbers.entry(key).or_insert(number));
            Some(number)
        };
        let works =
            |citing| self.resolved(citing).filter_map(|it| it.map_or_else(&mut number, Some)).collect();
        (0..self.places.len()).map(works).collect()
    }

    /// The paper that each reference names, or else the reference, if it is one that counts.
    fn resolved(&self, citing: usize) -> impl Iterator<Item = Result<u32, Reference<'_>>> {
        let (batch, row) =
            (&self.batches[self.places[citing].batch as usize], self.places[citing].row as usize);
        let Citing { counted, cites_pmids } = batch.citing[row];
        ended_by(REFERENCE_END, batch.references.get(row)).map(Reference).zip(0..).filter_map(
            move |(reference, at)| {
                let found = reference.names().find_map(|name| self.find(name, cites_pmids > 0));
                (found.is_some() || at < counted).then(|| found.ok_or(reference))
            },
        )
    }

    fn find(&self, name: &str, cites_pmids: bool) -> Option<u32> {
        let named = |naming: Naming, name: &str| {
            self.numbers.get(&naming.key(name)).copied().filter(|&it| it != AMBIGUOUS)
        };
        let own = || named(Naming::Id, name).or_else(|| named(Naming::Alias, name));
        let public = |scheme: Scheme, id: &str| named(Naming::Public, &scheme.key(id));
        if cites_pmids && name.bytes().all(|byte| byte.is_ascii_digit()) {
            return public(Scheme::Pmid, name).or_else(|| own().filter(|_| name.len() >= ROW_NUMBER_DIGITS));
        }
        own().or_else(|| match Scheme::recognize(name) {
            Some((scheme, id)) => public(scheme, &id),
            None if name.contains(' ') => named(Naming::Title, &fold(name)),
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
        let batches =
            [first, citing("b", &["doi:10.5555/x", "Ibid again", "PMID:77"])].map(|it| Outlines::of(&[it]));
        let works = References::new(batches.into(), &[0, 1].map(|batch| Place { batch, row: 0 })).works();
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
