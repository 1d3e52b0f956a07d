//! Telling stories.

use anyhow::{Result, ensure};
use lbd::StoryParams;
use lbd::corpus::formats::read_list;

use super::{Context, write_plot};
use crate::args::{Story, Successors};

/// The names in the file, if `argument` is `@FILE`.
fn names(argument: &str) -> Result<Vec<String>> {
    let Some(file) = argument.strip_prefix('@') else { return Ok(vec![argument.to_owned()]) };
    let names = read_list(file.as_ref())?;
    ensure!(!names.is_empty(), "{file} holds no names");
    Ok(names)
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
        self.answer(&literature, &stories)?;
        options
            .svg
            .iter()
            .filter(|_| !stories.stories.is_empty())
            .try_for_each(|path| write_plot(path, &stories.svg()))
    }
}
