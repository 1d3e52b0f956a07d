//! The sentences of the whole corpus that may already say what a draft says.

use std::collections::BTreeSet;

use lbd_gen::ideas::{Direction, Draft, Earlier, Instance, Novelty, gist};
use lbd_ie::name_key;
use lbd_retrieve::Query;
use rayon::prelude::*;

use super::pool::Pool;
use super::seed::Seed;
use crate::{Literature, Result};

impl Literature {
    pub(super) fn earlier(
        &self,
        draft: &Draft<'_>,
        (seed, direction): (&Seed, Direction),
        pool: &Pool,
    ) -> Result<Vec<Earlier>> {
        let is_other = |paper| !pool.own.contains(paper);
        let sentences = |draft: &Draft<'_>, papers: Vec<u32>| {
            let sentence = |&number: &u32| Ok(Earlier::of(&self.paper_numbered(number)?, draft, &seed.names));
            papers.par_iter().map(sentence).filter_map(Result::transpose).collect::<Result<Vec<_>>>()
        };
        let mut found = Vec::new();
        if let Some(concept) = draft.concept {
            // The tagger knows a paper's abbreviations, which a search for the words would miss.
            let key = name_key(gist(concept));
            let states_it = |it: &&Instance| name_key(gist(&it.concept)) == key && pool.is_on(seed, it);
            if let Some(Instance { source, sentence, span, .. }) = pool.instances.iter().find(states_it) {
                let (work, sentence) = (source.work.clone(), sentence.clone());
                return Ok(vec![Earlier { work, sentence, span: *span, states_it: true, shared: 1.0 }]);
            }
            let seeds = Query::Or(seed.names.iter().cloned().map(Query::Phrase).collect());
            // As in `discover`, a link is no news once one paper has both its ends.
            let is_link = direction == Direction::Linked;
            for name in BTreeSet::from_iter(self.synonyms(gist(concept))?) {
                let own = if is_link { Query::Phrase(name.clone()) } else { Query::Words(name.clone()) };
                let papers =
                    self.best_papers(&Query::And(vec![own, seeds.clone()]), Novelty::EARLIER, is_other)?;
                let more = sentences(&Draft { concept: Some(&name), ..draft.clone() }, papers)?;
                found.extend(Vec::from_iter(
                    more.into_iter().filter(|it| found.iter().all(|old: &Earlier| old.work != it.work)),
                ));
            }
            if is_link && found.iter().all(|it| !it.states_it) {
                found.iter_mut().for_each(|it| it.states_it = true);
            }
        }
        if found.iter().all(|it| !it.states_it) {
            let query = Query::Plain(vec![Query::Words(draft.concept.map_or(&*draft.text, gist).into())]);
            let best = |passes: &dyn Fn(u32) -> bool| {
                sentences(
                    draft,
                    self.best_papers(&query, Novelty::EARLIER, |paper| is_other(paper) && passes(paper))?,
                )
            };
            // A concept is sought among the seed's papers first, and a sentence has the seed's words itself.
            let mut more = best(&|paper| draft.concept.is_none() || seed.papers.contains(paper))?;
            if more.is_empty() && found.is_empty() {
                more = best(&|_| true)?;
            }
            found.extend(Vec::from_iter(more.into_iter().filter(|it| !found.contains(it))));
            found.truncate(Novelty::EARLIER);
        }
        Ok(found)
    }
}
