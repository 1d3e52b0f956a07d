//! The seed of a question: what the corpus calls it, or what the context suggests.

use lbd_corpus::Paper;
use lbd_ie::extraction::{Entity, Extractor, GENERIC};
use lbd_ie::{Wording, specificity};
use lbd_kg::PaperSet;

use crate::{Literature, Note, Result};

const SUGGESTIONS: usize = 3;
const PROPOSED: usize = 5;
/// What a problem is most often about.
const AIMS: [&str; 2] = ["task", "disease"];
/// A concept in more of the papers than this is the field, and not the problem.
const FIELD_SHARE: f32 = 0.25;
const KEYWORD_SHARE: f32 = 0.015;

pub(super) struct Seed {
    pub name: String,
    /// That, and its usual synonyms and abbreviations.
    pub names: Vec<String>,
    pub papers: PaperSet,
    /// Its rarest word, if that is rare enough to stand for it, as "simplification" does for "text simplification".
    pub keyword: Option<String>,
    wordings: Vec<Wording>,
}

impl Seed {
    /// Whether `name` is the seed, or an aspect of it.
    pub fn is_in(&self, name: &str) -> bool {
        let wording = Wording::of(name);
        self.wordings.iter().any(|own| wording.contains(own))
    }
}

impl Literature {
    /// `name`, and its usual synonyms and abbreviations.
    pub(super) fn synonyms(&self, name: &str) -> Result<Vec<String>> {
        let (concepts, mut names) = (&self.links()?.concepts, vec![name.to_owned()]);
        if let Some(concept) = concepts.find(name) {
            let usual = concepts.forms(concept).filter(|form| form.papers * 10 >= concepts.papers(concept));
            names.extend(usual.map(|form| form.text).chain([concepts.name(concept)]).map(String::from));
        }
        Ok(names)
    }

    /// An abbreviation is spelt out, as it is in the instances.
    pub(super) fn seed(&self, term: &str, notes: &mut Vec<Note>) -> Result<Seed> {
        let (links, term) = (self.links()?, Vec::from_iter(term.split_whitespace()).join(" "));
        let (concepts, names) = (&links.concepts, self.synonyms(&term)?);
        let is_short = !term.contains(' ') && term.chars().skip(1).any(char::is_uppercase);
        let long = concepts.find(&term).map(|concept| concepts.name(concept));
        let name = long.filter(|long| is_short && long.contains(' ')).unwrap_or(&term).to_owned();
        let mut papers = PaperSet::new();
        for name in &names {
            papers |= self.keywords()?.papers_with(name)?;
        }
        if papers.is_empty() {
            let near = concepts
                .near(&term, SUGGESTIONS)
                .into_iter()
                .map(|concept| concepts.name(concept).to_owned());
            notes.push(Note::NewSeed { seed: term, near: near.collect() });
        }
        let counted = name.split(' ').map(|word| Ok((self.keywords()?.papers_with(word)?.len(), word)));
        let most = KEYWORD_SHARE * self.places_to_index()?.len() as f32;
        let rarest = counted.collect::<Result<Vec<_>>>()?.into_iter().filter(|(papers, _)| *papers > 0).min();
        let keyword = rarest.filter(|(papers, _)| (*papers as f32) < most).map(|(_, word)| word.to_owned());
        Ok(Seed {
            name,
            keyword,
            wordings: names.iter().map(|name| Wording::of(name)).collect(),
            names,
            papers,
        })
    }

    /// The entities of `context`, the best first: those that it dwells on or opens with, that the corpus knows, and that are tasks
    /// or diseases. If the tagger finds none, the corpus's own concepts stand in.
    pub(super) fn seeds(&self, context: &str, tagger: &dyn Extractor) -> Result<Vec<String>> {
        let (paper, concepts) =
            (Paper { abstract_text: context.into(), ..Paper::default() }, &self.links()?.concepts);
        tagger.prepare(&*self.progress)?;
        let (found, all) = (tagger.extract(&paper, &[])?, self.places_to_index()?.len() as f32);
        let mut rated = Vec::new();
        for (order, Entity { name, kind, salience, .. }) in found.entities.into_iter().enumerate() {
            let papers = self.keywords()?.papers_with(&name)?.len() as f32;
            let is_focal = papers > 1.0 && papers < FIELD_SHARE * all;
            let merit = salience
                + f32::from(is_focal)
                + 0.4 * f32::from(AIMS.contains(&&*kind))
                + 0.2 / (order + 1) as f32;
            rated.extend((kind != GENERIC && specificity(&name) >= 1.0).then_some((merit, name)));
        }
        for concept in concepts.mentions(&paper).into_iter().map(|mention| mention.concept) {
            rated.push((concepts.quality(concept) - 1.0, concepts.name(concept).to_owned()));
        }
        rated.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut seeds = Vec::<String>::new();
        for (_, name) in rated {
            if seeds.len() < PROPOSED
                && seeds.iter().all(|other| !Wording::of(other).contains(&Wording::of(&name)))
            {
                seeds.push(name);
            }
        }
        Ok(seeds)
    }
}
