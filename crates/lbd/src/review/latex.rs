//! A review as a LaTeX document.

use std::collections::BTreeSet;

use lbd_corpus::Paper;
use lbd_corpus::formats::escape_latex;
use lbd_corpus::text::fold;

use super::{Entry, Review};

/// `\standin` makes a character print as its third argument. pdfLaTeX keeps those that it knows.
const PREAMBLE: &str = r"\documentclass{article}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \newcommand\standin[3]{\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi}
\else
  \newcommand\standin[3]{\iffontchar\font`#1\else\catcode`#1=13\begingroup\lccode`~=`#1\lowercase{\endgroup\protected\def~}{#3}\fi}
\fi
\usepackage{lmodern}
\usepackage[hidelinks]{hyperref}
\sloppy";

#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 14] = [
    ("≤⩽≦", r"\leq"), ("≥⩾≧", r"\geq"), ("≈", r"\approx"), ("∼", r"\sim"), ("≠", r"\neq"), ("−", "-"), ("′", "{}'"), ("∞", r"\infty"),
    ("→", r"\rightarrow"), ("∆", r"\Delta"), ("⁺", "{}^+"), ("⁻", "{}^-"), ("∗", r"\ast"), ("ο", "o"),
];

/// What prints in place of a character that the font lacks.
fn stand_in(character: char) -> String {
    let name = fold(&character.to_string());
    let symbol = SYMBOLS
        .iter()
        .find(|(characters, _)| characters.contains(character))
        .map(|(_, symbol)| symbol.to_string());
    let greek = || match character {
        'α'..='ω' => Some(format!("\\{name}")),
        _ if "ΓΔΘΛΞΠΣΥΦΨΩ".contains(character) => {
            Some(format!("\\{}{}", name[..1].to_uppercase(), &name[1..]))
        }
        _ => None,
    };
    match symbol.or_else(greek) {
        Some(formula) => format!("\\ensuremath{{{formula}}}"),
        None if character.is_whitespace() => "\\ ".into(),
        None if ('‐'..='‒').contains(&character) => "-".into(),
        None if !name.is_empty() && name.is_ascii() => {
            if character.is_uppercase() {
                name.to_uppercase()
            } else {
                name
            }
        }
        None => format!("[U+{:04X}]", u32::from(character)),
    }
}

/// The characters of a paper's entry in the bibliography.
fn printed(paper: &Paper) -> impl Iterator<Item = char> {
    let Paper { authors, title, venue, volume, issue, pages, .. } = paper;
    authors
        .iter()
        .chain([title, venue, volume, issue, pages])
        .flat_map(|text| text.chars())
        .filter(|c| !c.is_control())
}

impl Review {
    /// It as a whole document, which cites the BibTeX of its bibliography in the file that is called `bibliography` and `.bib`.
    pub fn to_latex(&self, bibliography: &str) -> String {
        let (keys, text) = (self.keys(), escape_latex);
        let cite = |label: &str, id: &str| {
            format!("{}~\\cite{{{}}}", text(label), keys.get(id).map_or(id, String::as_str))
        };
        let entry = |entry: &Entry| {
            let Entry { paper, citance, .. } = entry;
            let link = paper.link.iter().map(|link| format!(" \\url{{{link}}}"));
            let mut lines = vec![
                format!("``{}''", text(&entry.quotation())),
                format!(
                    "{{\\small --- {} ({}){}}}",
                    cite(&paper.label, &paper.id),
                    entry.figures(),
                    String::from_iter(link)
                ),
            ];
            lines.extend(entry.glossary().map(|glossary| format!("{{\\small ({})}}", text(&glossary))));
            lines.extend(citance.iter().map(|it| {
                format!("{{\\small Cited by {}: ``{}''}}", cite(&it.label, &it.id), text(&it.sentence))
            }));
            format!("\\begin{{quote}}\n{}\n\\end{{quote}}", lines.join("\n\n"))
        };
        let mut blocks = vec![format!("\\section*{{A review of {}}}", text(&self.title)), self.summary()];
        blocks.extend(self.corpus.cautions(&self.notes).iter().map(|note| format!("Note: {}", text(note))));
        for part in &self.topics {
            blocks.extend([format!("\\section{{{}}}", text(&part.topic.name())), part.topic.summary() + "."]);
            blocks.extend(part.entries.iter().map(entry));
        }
        blocks.extend((!self.facts().is_empty()).then(|| "\\section*{The area in figures}".into()));
        blocks.extend(
            self.facts()
                .into_iter()
                .map(|(heading, items)| format!("\\paragraph{{{heading}}} {}.", text(&items.join("; ")))),
        );
        let (body, names) = (blocks.join("\n\n"), self.bibliography.iter().flat_map(printed));
        let special = BTreeSet::from_iter(body.chars().chain(names).filter(|c| !c.is_ascii()));
        let special = special
            .into_iter()
            .map(|c| format!("\\standin{{{c}}}{{{:04X}}}{{{}}}\n", u32::from(c), stand_in(c)));
        format!(
            "{PREAMBLE}\n{}\\begin{{document}}\n\n{body}\n\n\\bibliographystyle{{plain}}\n\\bibliography{{{bibliography}}}\n\\end{{document}}\n",
            String::from_iter(special)
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::{Literature, Paper, ReviewParams};

    #[test]
    fn a_thin_space_in_the_bibliography_alone_gets_a_stand_in() {
        let literature = Literature::from_papers([Paper::titled("Cod liver")]).unwrap();
        let mut review = literature.review("cod", &ReviewParams::default()).unwrap();
        review.bibliography.push(Paper::titled("Oil at 5\u{2009}mg"));
        assert!(review.to_latex("review").contains("\\standin{\u{2009}}{2009}{\\ }"));
    }
}
