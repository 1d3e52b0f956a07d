//! Generated papers. Each is the same whatever comes after it, so a small corpus is the start of a large one.
//!
//! Concepts belong to fields, and each keeps its own company. Their frequencies follow a power law, and a paper repeats
//! what it has already named. It cites earlier papers of its field, and copies references from those.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::language::{Language, capitalised, invented, rank, seeded};

/// Field 0 holds the concepts that all fields use.
const FIELDS: u64 = 400;
const FIRST_PMID: u64 = 10_000_000;
/// Half as many works again are cited and never generated.
const OUTSIDE: u64 = 50_000_000;

/// The concept with this rank in a field.
pub fn concept(field: u64, rank: u64) -> u64 {
    rank.wrapping_mul(FIELDS).wrapping_add(field)
}

fn any_field(random: &mut Rng) -> u64 {
    1 + rank(random, 30.0, 1.0) % (FIELDS - 1)
}

fn in_field(field: u64, random: &mut Rng) -> u64 {
    concept(field, if field == 0 { rank(random, 400.0, 0.9) } else { rank(random, 12.0, 0.75) })
}

/// One of the concepts that `concept` is often found with.
fn companion(concept: u64, random: &mut Rng) -> u64 {
    let fixed = &mut seeded([concept, 2 + rank(random, 6.0, 0.9)]);
    let field = [concept % FIELDS, concept % FIELDS, any_field(fixed), 0][fixed.usize(..4)];
    in_field(field, fixed)
}

pub struct Corpus {
    language: Language,
    /// The papers so far of each field.
    members: Vec<Vec<u32>>,
    references: Vec<Vec<u32>>,
}

impl Corpus {
    pub fn new() -> Self {
        Self { language: Language::new(), members: vec![Vec::new(); FIELDS as usize], references: Vec::new() }
    }

    /// Gives the next paper its place in the citation graph, and returns its field.
    pub fn advance(&mut self) -> u64 {
        let number = self.references.len() as u32;
        let random = &mut seeded([number.into(), u64::MAX]);
        let field = any_field(random);
        let cite = |_| {
            let fellows = &self.members[if random.u8(..5) == 0 { any_field(random) } else { field } as usize];
            let read = *random.choice(fellows)?;
            Some(*random.choice(&self.references[read as usize]).filter(|_| random.bool()).unwrap_or(&read))
        };
        let cited = BTreeSet::from_iter((0..number % 24).filter_map(cite));
        self.references.push(cited.into_iter().collect());
        self.members[field as usize].push(number);
        field
    }

    /// The paper that was last [advanced](Self::advance) to.
    pub fn paper(&self, field: u64) -> Value {
        let number = self.references.len() as u64 - 1;
        let random = &mut seeded([number, u64::MAX - 1]);
        let lead = in_field(field, random);
        let leads = [lead, companion(lead, random), companion(lead, random)];
        let (mut named, mut abbreviated) = (leads.to_vec(), BTreeSet::new());
        let mut own = leads.iter().cycle();
        let title = self.language.title(random, |_| self.language.name(*own.next().unwrap_or(&lead)));
        let mut mention = |random: &mut Rng| {
            let concept = match random.u8(..20) {
                0..5 => leads[random.usize(..leads.len())],
                5..9 => named[random.usize(..named.len())],
                9..14 => companion(leads[random.usize(..leads.len())], random),
                14..16 => in_field(field, random),
                _ => in_field(0, random),
            };
            named.push(concept);
            let name = self.language.name(concept);
            let short = String::from_iter(name.split(' ').map(|word| word[..1].to_uppercase()));
            match short.len() > 2 || (short.len() == 2 && concept == lead) {
                true if abbreviated.insert(concept) => format!("{name} ({short})"),
                true => short,
                false => name,
            }
        };
        let sentences =
            Vec::from_iter((0..random.usize(5..16)).map(|_| self.language.sentence(random, &mut mention)));
        // Indexers have names for the common concepts alone.
        let is_heading =
            |concept: &u64| concept / FIELDS < if concept.is_multiple_of(FIELDS) { 2000 } else { 60 };
        let headings = BTreeSet::from_iter(named.into_iter().filter(is_heading).take(18));
        let inside = self.references[number as usize].iter().map(|&cited| FIRST_PMID + u64::from(cited));
        let outside =
            (0..number % 24 / 2).map(|_| OUTSIDE + concept(field, rank(random, 2000.0, 1.0) % 100_000));
        let references = BTreeSet::from_iter(inside.chain(outside));
        let author = |_| format!("{}, {}", capitalised(&invented(random.u64(..500_000))), random.uppercase());
        json!({
            "pmid": (FIRST_PMID + number).to_string(),
            "doi": format!("10.5555/{number}"),
            "title": title,
            "abstract": sentences.join(" "),
            "authors": Vec::from_iter((0..1 + number % 8).map(author)),
            // The literature doubles every twelve years.
            "year": 2025 - (-(1.0 - random.f64()).ln() * 17.0) as u32 % 60,
            "venue": format!("Journal of {}", capitalised(&invented(concept(field, number % 5)))),
            "headings": Vec::from_iter(headings.into_iter().map(|it| capitalised(&self.language.name(it)))),
            "references": Vec::from_iter(references.iter().map(u64::to_string)),
        })
    }
}
