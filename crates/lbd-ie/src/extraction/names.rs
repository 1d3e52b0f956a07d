//! Which mentions of a paper have one name, and what to call an entity.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;
use lbd_corpus::{Field, Paper};

use super::{Entity, GENERIC, Mention};
use crate::english::Class;
use crate::find_abbreviations;
use lbd_corpus::text::lemma;

/// The positions of the items with each key, in the order of their first.
pub(crate) fn group<K: Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Vec<Vec<usize>> {
    let (mut numbers, mut groups) = (HashMap::default(), Vec::<Vec<usize>>::new());
    for (at, key) in keys.into_iter().enumerate() {
        let number = *numbers.entry(key).or_insert(groups.len());
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(at);
    }
    groups
}

/// For each of `count` items, the position of its group.
pub(crate) fn owners<'a>(
    groups: impl IntoIterator<Item = &'a Vec<usize>>,
    count: usize,
) -> Vec<Option<usize>> {
    let mut owners = vec![None; count];
    for (number, group) in groups.into_iter().enumerate() {
        group.iter().for_each(|&item| owners[item] = Some(number));
    }
    owners
}

/// Each of `ones` with the nearest of `others` on each side. Both ascend.
pub(crate) fn neighbours(ones: &[usize], others: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    ones.iter().flat_map(move |&one| {
        let next = others.partition_point(|&other| other < one);
        others[next.saturating_sub(1)..].iter().take(2).map(move |&other| [one, other])
    })
}

/// The item with the greatest sum of weights, or the first of several.
pub(crate) fn commonest<K: Hash + Eq + Copy>(votes: impl IntoIterator<Item = (K, f32)>) -> Option<K> {
    let votes = Vec::from_iter(votes);
    let weight = |voters: &Vec<usize>| voters.iter().map(|&at| votes[at].1).sum::<f32>();
    let groups = group(votes.iter().map(|(item, _)| *item));
    groups.iter().min_by(|one, other| weight(other).total_cmp(&weight(one))).map(|voters| votes[voters[0]].0)
}

/// The abbreviations that a paper defines.
pub(crate) struct Glossary<'a> {
    paper: &'a Paper,
    long_forms: HashMap<&'a str, &'a str>,
}

impl<'a> Glossary<'a> {
    /// Of the fields that hold `mentions`.
    pub fn new(paper: &'a Paper, mentions: &[Mention]) -> Self {
        let (mut long_forms, mut fields) =
            (HashMap::default(), Vec::from_iter(mentions.iter().map(|it| it.span.field)));
        fields.dedup();
        for text in fields.into_iter().map(|field| paper.text(field)) {
            for found in find_abbreviations(text) {
                long_forms.entry(singular(&text[found.short])).or_insert(&text[found.long]);
            }
        }
        Self { paper, long_forms }
    }

    /// Its words, with each abbreviation spelt out, and without the brackets that define one.
    pub fn name(&self, mention: &Mention) -> String {
        let mut parts = mention.span.text(self.paper).split('(');
        let first = parts.next().unwrap_or_default().to_owned();
        let bare = parts.fold(first, |text, part| match part.split_once(')') {
            Some((short, rest)) if !text.is_empty() && self.long_forms.contains_key(singular(short)) => {
                text + rest
            }
            _ => text + "(" + part,
        });
        let words =
            bare.split_whitespace().map(|word| self.long_forms.get(singular(word)).copied().unwrap_or(word));
        Vec::from_iter(words.flat_map(str::split_whitespace)).join(" ")
    }

    /// The mentions with each name. A generic one stands alone.
    #[cfg(feature = "neural")]
    pub fn by_name(&self, mentions: &[Mention]) -> Vec<Vec<usize>> {
        group(mentions.iter().enumerate().map(|(at, mention)| {
            (crate::name_key(&self.name(mention)), (mention.kind == GENERIC).then_some(at))
        }))
    }

    /// The entity of some of `mentions`. Its salience grows with their number, and one in the title counts four times.
    pub fn entity(&self, mentions: &[Mention], mut members: Vec<usize>) -> Entity {
        members.sort_unstable();
        let all = Vec::from_iter(members.iter().map(|&member| &mentions[member]));
        let is_generic = all.iter().all(|mention| mention.kind == GENERIC);
        let naming = Vec::from_iter(all.iter().filter(|mention| is_generic || mention.kind != GENERIC));
        let names = Vec::from_iter(naming.iter().map(|mention| self.name(mention)));
        // A title's capitals are seldom the name's own.
        let rank = |at: usize| if naming[at].span.field == Field::Title { 0.1 } else { 1.0 };
        let spellings = group(names.iter().map(|name| crate::name_key(name)));
        let name = spellings
            .iter()
            .min_by_key(|same| Reverse(same.len()))
            .and_then(|same| commonest(same.iter().map(|&at| (names[at].as_str(), rank(at)))));
        let weight = |mention: &&Mention| {
            mention.confidence * if mention.span.field == Field::Title { 4.0 } else { 1.0 }
        };
        let is_vague = is_generic || name.is_some_and(is_everyday);
        let weight: f32 = if is_vague { 0.0 } else { all.iter().map(weight).sum() };
        let kind = commonest(naming.iter().map(|mention| (mention.kind.as_str(), mention.confidence)));
        Entity {
            name: name.unwrap_or_default().to_owned(),
            kind: kind.unwrap_or_default().to_owned(),
            id: None,
            mentions: members,
            salience: weight / (weight + 1.5),
            citances: 0,
        }
    }
}

/// "Patients", but not "NO".
fn is_everyday(name: &str) -> bool {
    name.chars().skip(1).all(char::is_lowercase)
        && !matches!(Class::of(&lemma(name)), Class::Content | Class::Number | Class::Letter)
}

/// "CNN" for "CNNs".
fn singular(short: &str) -> &str {
    short.strip_suffix('s').filter(|rest| rest.ends_with(char::is_uppercase)).unwrap_or(short)
}
