//! What the papers on each side of the cut hold.

use foldhash::HashMap;
use lbd_core::{ConceptId, Ragged, Stage};
use lbd_corpus::Paper;
use lbd_kg::{History, Trial};
use rayon::prelude::*;

use crate::score::forecast::{LEAST_PAPERS, LEAST_QUALITY};
use crate::{Literature, Result};

/// The things that are paired, by number.
pub(super) struct Items {
    names: Vec<String>,
    pub history: History,
    /// The caller's own new links.
    given: Option<Vec<[u32; 2]>>,
}

impl Items {
    /// The concepts of `past`, which are sought in the later papers too.
    pub fn of_concepts(
        whole: &Literature,
        past: &Literature,
        cut: i32,
        given: Option<&[[String; 2]]>,
    ) -> Result<Self> {
        let (links, papers) = (past.links()?, past.selection()?.places.len() as u32);
        let concepts = &links.concepts;
        let given: Option<Vec<[u32; 2]>> = given.map(|pairs| {
            let mut found: Vec<[u32; 2]> =
                pairs.iter().filter_map(|[a, c]| Some([concepts.find(a)?.0, concepts.find(c)?.0])).collect();
            found.iter_mut().for_each(|pair| pair.sort_unstable());
            found.sort_unstable();
            found.dedup();
            found
        });
        let is_good = |concept: &ConceptId| concepts.quality(*concept) >= LEAST_QUALITY;
        let row = |found: &mut dyn Iterator<Item = ConceptId>| {
            Vec::from_iter(found.filter(is_good).map(|concept| concept.0))
        };
        let earlier: Ragged<u32> = (0..papers)
            .map(|paper| row(&mut links.graph.occurrences(paper).iter().map(|found| found.concept)))
            .collect();
        let mut later = dated(
            whole,
            |year| year >= cut,
            |paper| {
                let labels = paper
                    .headings
                    .iter()
                    .chain(&paper.chemicals)
                    .chain(&paper.keywords)
                    .filter_map(|label| concepts.find(label));
                row(&mut concepts.mentions(&paper).into_iter().map(|mention| mention.concept).chain(labels))
            },
        )?;
        later.extend(given.iter().flatten().map(|pair| pair.to_vec()));
        let names = concepts.ids().map(|concept| concepts.name(concept).to_owned()).collect();
        Ok(Self { names, history: History::new(&earlier, &later.into_iter().collect(), LEAST_PAPERS), given })
    }

    pub fn of_headings(whole: &Literature, cut: i32) -> Result<Self> {
        let (mut names, mut numbers) = (Vec::new(), HashMap::<String, u32>::default());
        let mut number = |heading: String| {
            *numbers.entry(heading).or_insert_with_key(|heading| {
                names.push(heading.clone());
                names.len() as u32 - 1
            })
        };
        let mut rows = |is_future: bool| -> Result<Ragged<u32>> {
            let headings = dated(whole, |year| (year >= cut) == is_future, |paper| paper.headings)?;
            Ok(headings.into_iter().map(|row| Vec::from_iter(row.into_iter().map(&mut number))).collect())
        };
        let history = History::new(&rows(false)?, &rows(true)?, LEAST_PAPERS);
        Ok(Self { names, history, given: None })
    }

    pub fn name(&self, item: u32) -> &str {
        &self.names[item as usize]
    }

    pub fn trial(&self, links: usize, seed: u64) -> Trial {
        let Some(mut given) = self.given.clone() else {
            return self.history.trial(self.history.new_links(links, seed), seed);
        };
        fastrand::Rng::with_seed(seed).shuffle(&mut given);
        let is_new = |pair: &[u32; 2]| {
            self.history.links(*pair)[0] == 0
                && pair.iter().all(|item| self.history.eligible().binary_search(item).is_ok())
        };
        self.history.trial(given.into_iter().filter(is_new).take(links).collect(), seed)
    }
}

/// Something from each trusted paper of the years that are wanted.
fn dated<T: Send>(
    literature: &Literature,
    is_wanted: impl Fn(i32) -> bool,
    read: impl Fn(Paper) -> T + Sync,
) -> Result<Vec<T>> {
    let (snapshot, places) = (&literature.snapshot, literature.selection()?.places.iter().copied());
    let places: Vec<_> = places
        .filter(|&place| literature.is_trusted(place) && snapshot.year(place).is_some_and(&is_wanted))
        .collect();
    let stage = Stage::begin(&*literature.progress, "Reading links", places.len());
    places
        .into_par_iter()
        .map(|place| Ok(stage.advance(1).map(|()| snapshot.paper(place).map(&read))??))
        .collect()
}
