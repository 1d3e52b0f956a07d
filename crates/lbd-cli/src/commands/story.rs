//! Telling stories.

use anyhow::Result;
use lbd::StoryParams;
use lbd::corpus::formats::read_list;

use super::{Context, write_plot};
use crate::args::{Story, Successors};

/// The names in the file, if `argument` is `@FILE`.
fn names(argument: &str) -> Result<Vec<String>> {
    Ok(argument
        .strip_prefix('@')
        .map_or_else(|| Ok(vec![argument.to_owned()]), |file| read_list(file.as_ref()))?)
}

impl Context {
    pub(super) fn story(&self, options: &Story) -> Result<()> {
        let &Story { theta, clique, branching, overlap, pairs, top, .. } = options;
        let params = StoryParams {
            theta,
            clique,
            branching,
            lattice: options.successors == Successors::Lattice,
            filters: !options.no_filters,
            overlap,
            pairs,
            avoid: options.avoid.iter().map(|argument| names(argument)).collect::<Result<Vec<_>>>()?.concat(),
            top,
        };
        let literature = self.literature()?;
        let stories = literature.story(&names(&options.from)?, &names(&options.to)?, &params)?;
        self.answer(&literature, &stories, stories.paper_ids())?;
        options.svg.iter().try_for_each(|path| write_plot(path, &stories.svg()))
    }
}
