//! The Rich Release Format of the UMLS Metathesaurus: fields that each end in `|`, with no header.

use std::collections::BTreeMap;

use lbd_corpus::formats::input::TextReader;
use lbd_corpus::{Problem, Result, Skip};

use super::Entry;

#[derive(Clone, Copy)]
pub(super) enum Table {
    /// MRCONSO.
    Names,
    /// MRSTY.
    Types,
    /// MRREL.
    Relations,
}

fn is_code(field: &str, letter: char) -> bool {
    field
        .strip_prefix(letter)
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Table {
    pub fn of(head: &str) -> Option<Self> {
        match head.trim_start().lines().next()?.split('|').collect::<Vec<_>>()[..] {
            [concept, ..] if !is_code(concept, 'C') => None,
            [_, _, "P" | "S", term, ..] if is_code(term, 'L') => Some(Self::Names),
            [_, code, _, _, ..] if is_code(code, 'T') => Some(Self::Types),
            [_, _, _, _, other, ..] if is_code(other, 'C') => Some(Self::Relations),
            _ => None,
        }
    }
}

/// Concepts by their CUI, gathered from the three tables in any order.
#[derive(Default)]
pub(super) struct Umls(BTreeMap<String, Entry>);

impl Umls {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read(&mut self, table: Table, text: &mut TextReader<'_>, skipped: &mut Vec<Skip>) -> Result<()> {
        while let Some((number, line)) = text.next_line()? {
            let fields: Vec<&str> = line.split('|').map(str::trim).collect();
            match (table, &fields[..]) {
                (_, [""]) => {}
                (
                    Table::Names,
                    &[
                        concept,
                        language,
                        status,
                        _,
                        form,
                        _,
                        preferred,
                        _,
                        _,
                        _,
                        _,
                        _,
                        _,
                        _,
                        name,
                        ref rest @ ..,
                    ],
                ) => {
                    let is_suppressed = matches!(rest.get(1), Some(&("O" | "E" | "Y")));
                    if language == "ENG" && !is_suppressed {
                        self.add_name(concept, name, (status, form, preferred) == ("P", "PF", "Y"));
                    }
                }
                (Table::Types, &[concept, code, ..]) => self.entry(concept).types.push(code.to_owned()),
                // The relation is that of the second concept to the first.
                (Table::Relations, &[first, _, _, relation, second, ..]) => match relation {
                    "PAR" | "RB" => self.add_parent(first, second),
                    "CHD" | "RN" => self.add_parent(second, first),
                    _ => {}
                },
                _ => skipped.push(Skip {
                    file: text.name().to_owned(),
                    line: Some(number),
                    problem: Problem::syntax("UMLS row", "it has too few fields"),
                }),
            }
        }
        Ok(())
    }

    /// The concepts that have an English name.
    pub fn into_entries(self) -> impl Iterator<Item = Entry> {
        self.0.into_iter().filter_map(|(id, mut entry)| {
            if entry.name.is_empty() {
                entry.name = entry.synonyms.first()?.clone();
            }
            for list in [&mut entry.synonyms, &mut entry.parents] {
                list.sort_unstable();
                list.dedup();
            }
            Some(Entry { id, ..entry })
        })
    }

    fn entry(&mut self, concept: &str) -> &mut Entry {
        self.0.entry(concept.to_owned()).or_default()
    }

    fn add_name(&mut self, concept: &str, name: &str, is_preferred: bool) {
        let entry = self.entry(concept);
        if is_preferred && entry.name.is_empty() {
            entry.name = name.to_owned()
        } else {
            entry.synonyms.push(name.to_owned())
        }
    }

    fn add_parent(&mut self, child: &str, parent: &str) {
        let parents = &mut self.entry(child).parents;
        if child != parent && parents.last().is_none_or(|last| last != parent) {
            parents.push(parent.to_owned());
        }
    }
}
