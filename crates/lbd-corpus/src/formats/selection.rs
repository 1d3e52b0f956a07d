//! The files by which people point at papers: a list of them, or a text to compare them with.

use std::path::Path;

use super::input::{Document, Encoding, Input, TextReader};
use super::rows::{Header, Rows, column_key};
use super::{ReadOptions, read_document};
use crate::{Error, Paper, Problem, Record, Result, Scheme, Skip};

/// What people write above a column of ids, or before each.
const LABELS: [&str; 10] =
    ["id", "ids", "pmid", "pmids", "doi", "dois", "pmcid", "key", "citationkey", "paper"];
const LINES_TO_HEADER: usize = 5;

fn for_each_document(
    path: &Path,
    encoding: Option<Encoding>,
    mut visit: impl FnMut(Document<'_>) -> Result<()>,
) -> Result<()> {
    Input::list(path)?
        .iter()
        .try_for_each(|input| input.open(encoding, &|_| {}, &mut |document| visit(document)))
}

fn is_label(word: &str) -> bool {
    LABELS.contains(&column_key(word).as_str())
}

/// The ids between a line's commas, semicolons and spaces. A DOI may hold such marks itself, but not before another.
fn ids(line: &str) -> Vec<String> {
    let line = line.replace(",10.", " 10.").replace(";10.", " 10.");
    let words =
        line.split_whitespace().take_while(|word| !word.starts_with('#') && !word.starts_with("sep="));
    let words = words.flat_map(|word| word.split(move |c: char| ",;".contains(c) && !word.contains('/')));
    let words = words.map(|word| word.trim_matches(['"', '\'', ',', ';', '@']));
    words.filter(|word| word.contains(char::is_alphanumeric) && !is_label(word)).map(String::from).collect()
}

/// It has no markup, and no words side by side but those with digits.
fn is_listing(line: &str) -> bool {
    let are_ids =
        |ids: Vec<String>| ids.len() == 1 || ids.iter().all(|id| id.contains(|c: char| c.is_ascii_digit()));
    !line.contains('{')
        && !line.trim_start().starts_with(['<', '['])
        && line.split([',', ';']).map(ids).all(are_ids)
}

/// The header of a table that has ids and no papers.
fn header_of_ids(text: &TextReader<'_>) -> Option<Header> {
    let is_text = |cell: &String| ["title", "abstract"].iter().any(|name| column_key(cell).contains(name));
    let top = String::from_iter(text.head().split_inclusive('\n').take(LINES_TO_HEADER));
    Header::find(&top, |cells| (cells.len() > 1 && cells.iter().any(|cell| is_label(cell))).into())
        .filter(|header| !header.names.iter().any(is_text))
}

fn paper_of_row(names: &[String], cells: Vec<String>) -> Paper {
    let mut paper = Paper::default();
    for (name, cell) in
        names.iter().zip(cells).filter(|(name, cell)| is_label(name) && !cell.trim().is_empty())
    {
        Scheme::ALL
            .into_iter()
            .filter(|it| column_key(name).starts_with(it.name()))
            .for_each(|it| paper.offer_id(it, &cell));
        if paper.id.is_empty() {
            paper.id = cell.trim().to_owned();
        }
    }
    paper
}

/// The papers that a file lists, and the records that cannot be read. The file holds ids or citation keys, one or more to a line;
/// a table with a column of them; or the records of any export. A paper that is only named has that name as its `id`.
pub fn read_listed(path: &Path, encoding: Option<Encoding>) -> Result<(Vec<Paper>, Vec<Skip>)> {
    let (mut papers, mut skipped) = (Vec::new(), Vec::new());
    for_each_document(path, encoding, |mut document| {
        let (text, is_header) =
            (&mut document.text, |id: &String| ["title", "abstract"].contains(&column_key(id).as_str()));
        if let Some(header) = header_of_ids(text) {
            let (file, names) = (text.name().to_owned(), header.names.clone());
            let mut rows = Rows::new(text, header);
            while let Some((line, cells)) = rows.next_row()? {
                let cells = cells.map_err(|problem| Error::Unreadable {
                    file: file.clone(),
                    line: Some(line),
                    problem,
                })?;
                papers.extend(Some(paper_of_row(&names, cells)).filter(|paper| !paper.id.is_empty()));
            }
        } else if text.head().lines().all(|line| is_listing(line) && !ids(line).iter().any(is_header)) {
            while let Some((_, line)) = text.next_line()? {
                papers.extend(ids(&line).into_iter().map(|id| Paper { id, ..Paper::default() }));
            }
        } else {
            read_document(document, &ReadOptions::default(), &mut |record| {
                papers.extend(record.paper().cloned());
                skipped.extend(if let Record::Skipped(skip) = record { Some(skip) } else { None });
                Ok(())
            })?;
        }
        Ok(())
    })?;
    Ok((papers, skipped))
}

/// The text of a file, or of the files in a folder. Of LaTeX, the comments and the names of commands are left out.
pub fn read_text(path: &Path, encoding: Option<Encoding>) -> Result<String> {
    let mut all = String::new();
    for_each_document(path, encoding, |Document { mut text, .. }| {
        if ["%PDF", "<?xml", "{\\rtf"].iter().any(|start| text.head().starts_with(start))
            || text.head().contains('\0')
        {
            let problem =
                Problem::Unrecognised("a draft must be saved as plain text, Markdown or LaTeX".into());
            return Err(Error::Unreadable { file: text.name().to_owned(), line: None, problem });
        }
        let is_latex = text.name().ends_with(".tex")
            || ["\\section", "\\begin{"].iter().any(|it| text.head().contains(it));
        while let Some((_, line)) = text.next_line()? {
            let comment = line.match_indices('%').find(|(at, _)| is_latex && !line[..*at].ends_with('\\'));
            let mut pieces = line[..comment.map_or(line.len(), |(at, _)| at)].split('\\');
            all.extend(
                pieces
                    .next()
                    .into_iter()
                    .chain(pieces.map(|piece| piece.trim_start_matches(char::is_alphabetic))),
            );
            all.push('\n');
        }
        Ok(())
    })?;
    Ok(all)
}
