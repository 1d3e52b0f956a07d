//! The hits of `search`.

use lbd::Search;

use super::{Render, Tabulate, citation, extent, marked, render_cautions};
use crate::page::{Page, bold, dim, number, warning};

impl Render for Search {
    fn render(&self, page: &mut Page) {
        page.paragraph(&format!("Matches: {} of {}.", number(self.total), extent(&self.corpus)));
        render_cautions(&self.cautions(), page);
        for (hit, rank) in self.hits.iter().zip(1..) {
            let retracted = if hit.retracted { warning("RETRACTED ") } else { String::new() };
            let source = dim(&format!("[{}] score {:.2}", citation(&hit.id, hit.year), hit.score));
            page.blank();
            page.hanging(&format!("{rank:>3}. "), &format!("{retracted}{} {source}", bold(&hit.title)));
            hit.snippet.iter().for_each(|snippet| page.hanging("     ", &marked(snippet)));
        }
    }
}
