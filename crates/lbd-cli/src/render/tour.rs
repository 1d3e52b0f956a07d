//! What `demo` shows.

use lbd::{Connection, Discovery, Stories};
use serde::Serialize;

use super::Render;
use crate::page::{Page, bold, count, printable, warning};

#[derive(Serialize)]
pub struct Tour {
    pub notice: &'static str,
    pub corpus: String,
    pub papers: usize,
    pub discover_command: String,
    pub discovery: Discovery,
    pub connect_command: String,
    pub connection: Connection,
    pub story_command: String,
    pub stories: Stories,
    pub next: Vec<String>,
}

impl Render for Tour {
    fn render(&self, page: &mut Page) {
        page.paragraph(&format!(
            "Loaded {} into {}.",
            count(self.papers, "sample record"),
            printable(&self.corpus)
        ));
        page.paragraph(&warning(self.notice));
        let steps: [(&str, &String, &dyn Render); 3] = [
            ("What might Raynaud's disease be linked to?", &self.discover_command, &self.discovery),
            ("Why fish oil?", &self.connect_command, &self.connection),
            ("Which papers lead from one to the other?", &self.story_command, &self.stories),
        ];
        for (question, command, answer) in steps {
            page.blank();
            page.paragraph(&bold(question));
            page.line(&format!("$ {}", printable(command)));
            page.blank();
            answer.render(page);
        }
        page.blank();
        page.paragraph(&bold("The model-written sample is kept. Try these next:"));
        self.next.iter().for_each(|command| page.line(&format!("  {}", printable(command))));
        page.blank();
        page.paragraph("For real findings, load your own papers with `lbd add FILE`.");
    }
}
