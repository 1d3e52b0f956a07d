//! PubTator's text format: a title, an abstract, and a line for each entity and relation.

use super::bioc::{byte_at, is_pmid};
use super::emitter::Emitter;
use super::input::TextReader;
use crate::{Annotation, Field, Paper, Problem, Relation, Result};

/// The id, the field and the text of a line such as "91820|t|A title".
fn text_line(line: &str) -> Option<(&str, Field, &str)> {
    let (id, rest) =
        line.split_once('|').filter(|(id, _)| !id.is_empty() && !id.contains(char::is_whitespace))?;
    rest.strip_prefix("t|")
        .map(|text| (id, Field::Title, text))
        .or_else(|| Some((id, Field::Abstract, rest.strip_prefix("a|")?)))
}

pub(super) fn is_pubtator(head: &str) -> bool {
    text_line(head.trim_start()).is_some()
}

pub(super) fn read(text: &mut TextReader<'_>, out: &mut Emitter<'_, '_>) -> Result<()> {
    let mut current: Option<(u64, Result<Paper, Problem>)> = None;
    while let Some((number, line)) = text.next_line_of_record()? {
        let is_current = |id| matches!(&current, Some((_, Ok(paper))) if paper.id == id);
        if let Some((id, field, _)) =
            text_line(&line).filter(|(id, field, _)| *field == Field::Title || !is_current(*id))
            && (field == Field::Title || !matches!(current, Some((_, Err(_)))))
        {
            let paper = Paper {
                id: id.into(),
                pmid: if is_pmid(id) { id.into() } else { String::new() },
                ..Paper::default()
            };
            current.replace((number, Ok(paper))).map_or(Ok(()), |(start, paper)| out.paper(start, paper))?;
            text.begin_record();
        }
        if let Some((_, paper)) = &mut current
            && paper.as_mut().is_ok_and(|paper| add_line(paper, &line).is_none())
        {
            *paper = Err(Problem::syntax(
                "PubTator",
                format!("line {number} is no text, entity or relation of this paper"),
            ));
        }
    }
    current.map_or(Ok(()), |(start, paper)| out.paper(start, paper))
}

fn add_line(paper: &mut Paper, line: &str) -> Option<()> {
    match (text_line(line), &line.trim_end().split('\t').collect::<Vec<_>>()[..]) {
        (Some((_, Field::Title, text)), _) => paper.title = text.trim_end().into(),
        (Some((_, _, text)), _) => paper.abstract_text = text.trim_end().into(),
        (_, [""]) => {}
        (_, [id, ..]) if *id != paper.id => return None,
        (_, [_, start, _, text, kind, rest @ ..]) if start.parse::<usize>().is_ok() => {
            // Offsets count characters through the title, one space and the abstract.
            let start: usize = start.parse().ok()?;
            let (field, start) = start
                .checked_sub(paper.title.chars().count() + 1)
                .map_or((Field::Title, start), |start| (Field::Abstract, start));
            let (start, id) =
                (byte_at(paper.text(field), start), rest.first().copied().unwrap_or_default().into());
            paper.annotations.push(Annotation {
                field,
                start,
                end: start + text.len(),
                text: text.to_string(),
                kind: kind.to_string(),
                id,
            });
        }
        (_, [_, kind, head, tail, ..]) => paper.relations.push(Relation {
            kind: kind.to_string(),
            head: head.to_string(),
            tail: tail.to_string(),
        }),
        _ => return None,
    }
    Some(())
}
