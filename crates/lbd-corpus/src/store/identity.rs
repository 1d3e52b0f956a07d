//! When two records are one paper, and the hashed keys by which candidates are found.
//!
//! Keys are stored, so a change to how they are made is a change of format.

use lbd_core::fingerprint;

use crate::text::{Term, fold, is_stop_word, lemma, terms};
use crate::{Paper, Scheme};

/// Titles made only of these name no particular paper.
const ROUTINE_WORDS: &str = "abstract acknowledgment announcement answer article author book brief case chief column comment \
    commentary conclusion content correction correspondence corrigendum discussion editor editorial erratum foreword guest highlight \
    index introduction issue letter memoriam message news note obituary overview preface president question rejoinder reply report \
    research respond response review section special summary title untitled update welcome";

fn key(kind: &str, text: &str) -> u64 {
    fingerprint(format!("{kind}\0{text}").as_bytes()) as u64
}

pub(super) fn public_key(scheme: Scheme, id: &str) -> u64 {
    key("public", &scheme.key(id))
}

/// The key of an id, an alias or a citation key.
pub(super) fn name_key(name: &str) -> u64 {
    key("name", name)
}

/// What stands for the paper when only a file's own id ties two records: its title, else its abstract.
fn wording(paper: &Paper) -> String {
    // Scopus appends the title in its original language.
    let title = paper.title.split("; [").next().unwrap_or_default();
    let text = if title.is_empty() { &paper.abstract_text } else { title };
    Some(fold(text)).filter(|folded| !folded.is_empty()).unwrap_or_else(|| text.to_owned())
}

/// Keys that only records of one paper are likely to share.
pub(super) fn merge_keys(paper: &Paper) -> Vec<u64> {
    let wording = wording(paper);
    let own = paper.own_ids().map(|id| key(id, &wording));
    paper.public_ids().map(|(scheme, id)| public_key(scheme, id)).chain(own).collect()
}

/// The key of its title and year, if it has what a match on them needs.
pub(super) fn title_key(paper: &Paper) -> Option<u64> {
    let year = paper.year.filter(|_| !paper.authors.is_empty() && !paper.title.is_empty())?;
    Some(key("title", &format!("{year} {}", wording(paper))))
}

/// Every key by which a stored paper is found.
pub(super) fn keys(paper: &Paper) -> Vec<u64> {
    let mut keys = merge_keys(paper);
    keys.extend(title_key(paper));
    keys.extend(
        paper.own_ids().chain([paper.citation_key.as_str()]).filter(|name| !name.is_empty()).map(name_key),
    );
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The keys under which earlier records of this paper may be stored.
pub(super) fn probes(paper: &Paper) -> Vec<u64> {
    let mut probes = merge_keys(paper);
    // A file's own id is often a public one under another name.
    for scheme in [Scheme::Pmid, Scheme::Anthology] {
        match paper.id_in(scheme) {
            "" if paper.id.is_empty() => {}
            "" => probes.push(public_key(scheme, &paper.id)),
            public => probes.push(name_key(public)),
        }
    }
    probes
}

pub(super) fn same_wording(one: &Paper, other: &Paper) -> bool {
    wording(one) == wording(other)
}

/// Whether two records have different ids of one scheme.
pub(super) fn conflict(one: &Paper, other: &Paper) -> bool {
    let differs = |id: &str, theirs: &str| !theirs.is_empty() && theirs.to_lowercase() != id.to_lowercase();
    one.public_ids().any(|(scheme, id)| differs(id, other.id_in(scheme)))
}

/// Whether two records are of one paper, on the evidence of their ids.
pub(super) fn share_an_id(one: &Paper, other: &Paper) -> bool {
    if conflict(one, other) {
        return false;
    }
    let shared: Vec<Scheme> = one
        .public_ids()
        .map(|(scheme, _)| scheme)
        .filter(|&scheme| !other.id_in(scheme).is_empty())
        .collect();
    let years_agree = one.year.zip(other.year).is_none_or(|(one, other)| one.abs_diff(other) <= 1);
    if shared == [Scheme::Doi] {
        // The abstracts of a meeting share the DOI of their supplement. But a title may be translated.
        let (titles, authors) = (overlap(&one.title, &other.title), first_authors_agree(one, other));
        let abstracts = coverage(&one.abstract_text, &other.abstract_text).map(|shared| shared >= 0.6);
        // A bare title with a DOI was typed, and loosely.
        let is_bare = |paper: &Paper| paper.authors.is_empty() && paper.abstract_text.is_empty();
        let is_likely = titles.is_some_and(|shared| shared >= 0.5) || is_bare(one) != is_bare(other);
        let signs = [authors, abstracts, is_likely.then_some(true)];
        return titles.is_none_or(|shared| shared >= 0.8)
            || (years_agree && signs.contains(&Some(true)) && !signs.contains(&Some(false)));
    }
    let names_publicly =
        |one: &Paper, other: &Paper| one.own_ids().any(|own| other.public_ids().any(|(_, id)| id == own));
    let is_renamed = names_publicly(one, other) || names_publicly(other, one);
    let shares_own_id = one.own_ids().any(|id| other.own_ids().any(|theirs| theirs == id));
    !shared.is_empty()
        || (years_agree && shares_own_id && same_wording(one, other))
        || (years_agree
            && is_renamed
            && overlap(&one.title, &other.title).is_some_and(|overlap| overlap >= 0.7))
}

/// Whether two records with no id in common are of one paper. Any doubt keeps them apart.
pub(super) fn share_a_title(one: &Paper, other: &Paper) -> bool {
    let is_routine = |word: Term<'_>| {
        is_stop_word(&lemma(word.text)) || ROUTINE_WORDS.split(' ').any(|routine| routine == lemma(word.text))
    };
    let number =
        |text: &str| text.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse::<u64>().ok());
    let agree =
        |one: &str, other: &str| number(one).zip(number(other)).is_none_or(|(one, other)| one == other);
    title_key(one).is_some_and(|key| Some(key) == title_key(other))
        && !conflict(one, other)
        && first_authors_agree(one, other) == Some(true)
        && !terms(&one.title).all(is_routine)
        && agree(&one.volume, &other.volume)
        && agree(&one.pages, &other.pages)
        // "CD4+ cells" are not "CD4- cells".
        && one.title.contains(['+', '⁺']) == other.title.contains(['+', '⁺'])
        && coverage(&one.abstract_text, &other.abstract_text).is_none_or(|shared| shared >= 0.3)
}

/// How many words two texts share, and how many each has, if both have some. Function words do not count.
fn shared_words(one: &str, other: &str) -> Option<[f64; 3]> {
    let words = |text| {
        terms(text)
            .map(|term| fold(term.text))
            .filter(|word| !is_stop_word(word))
            .collect::<foldhash::HashSet<_>>()
    };
    let (one, other) = (words(one), words(other));
    (!one.is_empty() && !other.is_empty())
        .then(|| [one.intersection(&other).count(), one.len(), other.len()].map(|count| count as f64))
}

/// Dice's coefficient.
fn overlap(one: &str, other: &str) -> Option<f64> {
    shared_words(one, other).map(|[shared, one, other]| 2.0 * shared / (one + other))
}

/// The share of the shorter text that the longer holds, since an abstract may be cut to a snippet.
fn coverage(one: &str, other: &str) -> Option<f64> {
    shared_words(one, other).map(|[shared, one, other]| shared / one.min(other))
}

/// Whether the first authors have one family name and no different initials, if both records name one.
fn first_authors_agree(one: &Paper, other: &Paper) -> Option<bool> {
    let names = [one.authors.first()?, other.authors.first()?];
    let [one, other] = names.map(|name| family_name(name));
    // Only after a comma is it sure which names are the given ones.
    let [mine, theirs] = names.map(|name| {
        let given = name.split_once(',').map_or("", |(_, given)| given);
        given.matches(char::is_uppercase).map(fold).collect::<Vec<_>>()
    });
    let initials_agree =
        mine.is_empty() || theirs.is_empty() || mine.iter().any(|initial| theirs.contains(initial));
    // Databases disagree on how much of "van der Berg" or "García López" is the family name.
    let families_agree = one.last().is_some_and(|word| other.contains(word))
        || other.last().is_some_and(|word| one.contains(word));
    Some(families_agree && initials_agree)
}

/// The folded words of the family name in "Ray, Ann", "Ray AB" or "Ann Ray".
fn family_name(name: &str) -> Vec<String> {
    let is_initials = |word: &&str| fold(word).len() <= 3 && !word.contains(char::is_lowercase);
    let words: Vec<&str> = name.split(',').next().unwrap_or_default().split_whitespace().collect();
    let family = match words.iter().skip(1).rev().take_while(|word| is_initials(word)).count() {
        _ if name.contains(',') => &words[..],
        0 => &words[words.len().saturating_sub(1)..],
        initials => &words[..words.len() - initials],
    };
    family.iter().flat_map(|word| word.split('-')).map(fold).collect()
}

impl Paper {
    /// The paper as a corpus would store it, if no other there were the same paper or had its id.
    pub fn as_stored(&self) -> Self {
        let mut paper = self.clone();
        paper.normalize();
        if paper.id.is_empty() {
            paper.id = default_id(&paper);
        }
        paper
    }
}

/// The id of a paper that brought none.
pub(super) fn default_id(paper: &Paper) -> String {
    let public = [&paper.pmid, &paper.doi].into_iter().find(|id| !id.is_empty());
    public.cloned().unwrap_or_else(|| content_hash(paper))
}

/// Some id by which to speak of a record.
pub(super) fn any_id(paper: &Paper) -> String {
    paper.public_ids().map(|(_, id)| id).chain(paper.own_ids()).next().unwrap_or_default().to_owned()
}

pub(super) fn content_hash(paper: &Paper) -> String {
    let Paper { title, abstract_text, year, authors, venue, volume, issue, pages, .. } = paper;
    let ids: Vec<&str> = paper.public_ids().map(|(_, id)| id).collect();
    let content = serde_json::json!([title, abstract_text, year, authors, venue, volume, issue, pages, ids]);
    format!("{:012x}", fingerprint(content.to_string().as_bytes()) >> 80)
}
