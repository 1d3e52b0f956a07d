//! Making the concept table: gather the names, tag every paper, keep what occurs.

use std::cmp::Reverse;

use lbd_core::{Cancelled, ConceptId, Occurrence, Progress, Ragged, Silent, Stage};

use lbd_corpus::{Paper, Place};
use rayon::prelude::*;

use super::census::{Census, Rows};
use super::registry::{Origin, Registry};
use super::{Concepts, FormCount, NO_CONCEPT, Traits, shorthands};

use crate::matcher::{Matcher, Pattern};
use crate::texts::Texts;
use crate::{Tokens, Vocabulary, phrases};

impl Concepts {
    /// The concepts of `papers`, and for each paper those that it holds.
    pub fn of_papers(papers: &[Paper], vocabularies: &[Vocabulary]) -> (Self, Ragged<Occurrence>) {
        let rows: Vec<_> = (0..papers.len() as u32).map(|row| Some(Place { batch: 0, row })).collect();
        Self::build(&[Tokens::of(papers)], &rows, vocabularies, &Silent).expect("nothing cancels it")
    }

    /// Like [`of_papers`](Self::of_papers), for papers that are already split. Each of `papers` names a
    /// row of one of `parts`, or is `None` for a paper that is to hold nothing. Other rows affect nothing.
    ///
    /// Time and memory are linear in the text. Each paper's concepts are sorted by id.
    pub fn build(
        parts: &[Tokens],
        papers: &[Option<Place>],
        vocabularies: &[Vocabulary],
        progress: &dyn Progress,
    ) -> Result<(Self, Ragged<Occurrence>), Cancelled> {
        let stage = Stage::begin(progress, "Mining phrases", 4);
        let texts = Texts::new(parts, papers);
        stage.advance(1)?;
        let phrases = phrases::mine(&texts);
        stage.advance(1)?;
        let mut registry = Registry::default();
        let hierarchy = registry.add_vocabularies(vocabularies, &texts);
        let label_concepts = registry.add_labels(&texts);
        stage.advance(1)?;
        let expansions = registry.add_abbreviations(&texts);
        registry.add_phrases(&phrases, &expansions, &texts);
        registry.add_joined_spellings(&texts);
        registry.merge_eponyms(&texts);
        registry.merge_variants(&texts);
        let mut forms: Vec<(Pattern, u32)> = std::mem::take(&mut registry.forms).into_iter().collect();
        forms.par_sort_unstable();
        let (patterns, form_concepts): (Vec<Pattern>, Vec<u32>) = forms.into_iter().unzip();
        let matcher = Matcher::new(texts.lexicon.len(), &patterns);
        stage.advance(1)?;
        drop(stage);

        let take_census = |registry: &Registry| {
            let census = Census::new(&matcher, &form_concepts, &label_concepts, registry);
            census
                .take(&texts, &Stage::begin(progress, "Finding concepts", papers.len()))
                .map(|rows| (census, rows))
        };
        let (mut census, mut rows) = take_census(&registry)?;
        let shorthands = shorthands::find(&registry, &census, &rows, &patterns, &texts);
        if !shorthands.is_empty() {
            shorthands.into_iter().for_each(|(shorthand, heading)| registry.merge(heading, shorthand));
            drop(rows);
            (census, rows) = take_census(&registry)?;
        }

        texts.release();
        let mut kept = Kept::all(&registry, &census, &texts, &patterns, |concept| {
            hierarchy.ancestors(concept, &registry)
        });
        kept.par_sort_by_cached_key(|kept| (kept.name.to_lowercase(), kept.draft));
        texts.release();
        let mut ids = vec![NO_CONCEPT; registry.drafts.len()];
        kept.iter().zip(0..).for_each(|(kept, id)| ids[kept.draft as usize] = ConceptId(id));
        let renumber = |row: &[Occurrence]| {
            let renumbered =
                row.iter().map(|found| Occurrence { concept: ids[found.concept.index()], ..*found });
            let mut row: Vec<Occurrence> = renumbered.filter(|found| found.concept != NO_CONCEPT).collect();
            row.sort_unstable_by_key(|found| found.concept);
            row
        };
        let all = Vec::from_iter(rows.iter().flat_map(Rows::iter));
        let occurrences = Ragged::from_fn(all.len(), |paper| renumber(all[paper]));
        drop(rows);
        let concepts = Self::assemble(&kept, &ids, &registry, &census, &texts);
        Ok((concepts, occurrences))
    }

    fn assemble(
        kept: &[Kept],
        ids: &[ConceptId],
        registry: &Registry,
        census: &Census<'_>,
        texts: &Texts<'_>,
    ) -> Self {
        let id_of = |draft: u32| ids[registry.leader(draft) as usize];
        let mut keys: Vec<(&str, ConceptId)> =
            registry.keys.iter().map(|(key, &draft)| (key.as_str(), id_of(draft))).collect();
        keys.retain(|(_, id)| *id != NO_CONCEPT);
        keys.par_sort_unstable();
        let broader: Ragged<ConceptId> = kept
            .iter()
            .map(|kept| kept.ancestors.iter().map(|&draft| id_of(draft)).filter(|&id| id != NO_CONCEPT))
            .collect();
        let mut narrower = vec![Vec::new(); kept.len()];
        for (ancestors, id) in broader.iter().zip(0..) {
            ancestors.iter().for_each(|ancestor| narrower[ancestor.index()].push(ConceptId(id)));
        }
        let uses = |origin: Origin| -> u64 {
            let of_origin = kept.iter().filter(|kept| registry.drafts[kept.draft as usize].origin <= origin);
            of_origin.map(|kept| u64::from(census.concepts[kept.draft as usize].papers.get())).sum()
        };
        let is_indexed = uses(Origin::Label) * 3 > uses(Origin::Text);
        let mut form_names = 0..;
        let mut count = |(_, papers): &(String, u32)| FormCount {
            name: form_names.next().unwrap_or_default(),
            papers: *papers,
        };
        Self {
            names: kept.iter().map(|kept| &kept.name).collect(),
            vocabulary_ids: kept
                .iter()
                .map(|kept| &registry.drafts[kept.draft as usize].vocabulary_id)
                .collect(),
            traits: kept
                .par_iter()
                .map(|kept| {
                    Traits::of(
                        &kept.name,
                        &registry.drafts[kept.draft as usize],
                        &census.concepts[kept.draft as usize],
                        is_indexed,
                    )
                })
                .collect::<Vec<_>>()
                .into(),
            forms: kept.iter().map(|kept| kept.forms.iter().map(&mut count).collect::<Vec<_>>()).collect(),
            form_names: kept.iter().flat_map(|kept| &kept.forms).map(|(name, _)| name).collect(),
            broader,
            narrower: narrower.into_iter().collect(),
            keys: keys.iter().map(|(key, _)| key).collect(),
            key_concepts: keys.iter().map(|(_, id)| *id).collect(),
            lexicon: texts.lexicon.clone(),
            matcher: census.matcher.clone(),
            form_concepts: census.form_concepts.iter().map(|&draft| id_of(draft)).collect(),
        }
    }
}

/// A concept that enters the table.
struct Kept {
    draft: u32,
    name: String,
    /// How papers write it, and how many do, the commonest first.
    forms: Vec<(String, u32)>,
    ancestors: Vec<u32>,
}

impl Kept {
    /// The concepts that occur, and those above them, by which they can be asked for.
    fn all(
        registry: &Registry,
        census: &Census<'_>,
        texts: &Texts<'_>,
        patterns: &[Pattern],
        ancestors: impl Fn(u32) -> Vec<u32> + Sync,
    ) -> Vec<Self> {
        let occurs = |draft: &u32| {
            let least = if registry.drafts[*draft as usize].origin == Origin::Text { 2 } else { 1 };
            census.concepts[*draft as usize].papers.get() >= least
        };
        let occurring = (0..registry.drafts.len() as u32).into_par_iter().filter(occurs);
        let mut drafts: Vec<u32> = occurring
            .flat_map_iter(|draft| ancestors(draft).into_iter().chain([draft]))
            .map(|draft| registry.leader(draft))
            .collect();
        drafts.par_sort_unstable();
        drafts.dedup();
        let mut forms_of = vec![Vec::new(); registry.drafts.len()];
        for (form, &draft) in
            census.form_concepts.iter().enumerate().filter(|(form, _)| census.forms[*form].papers.get() > 0)
        {
            forms_of[draft as usize].push(form);
        }
        let keep = |draft: u32| {
            let spell = |&form: &usize| {
                let usage = &census.forms[form];
                (
                    commonest_spelling(usage.samples(), patterns[form].lemmas().count(), texts),
                    usage.papers.get(),
                )
            };
            let mut forms: Vec<(String, u32)> = forms_of[draft as usize].iter().map(spell).collect();
            // Forms that differ only in punctuation or case look alike, and are listed as one.
            forms.sort_by_cached_key(|(text, papers)| (text.to_lowercase(), Reverse(*papers)));
            forms.dedup_by(|(text, papers), (first, sum)| {
                let is_same = text.eq_ignore_ascii_case(first);
                *sum = (*sum + if is_same { *papers } else { 0 })
                    .min(census.concepts[draft as usize].in_text.get());
                is_same
            });
            forms.sort_by_key(|(_, papers)| Reverse(*papers));
            let given = &registry.drafts[draft as usize].name;
            let name = if given.is_empty() { best_name(&forms) } else { given.clone() };
            Self { draft, name, forms, ancestors: ancestors(draft) }
        };
        drafts.into_par_iter().map(keep).filter(|kept| !kept.name.is_empty()).collect()
    }
}

fn commonest_spelling(
    samples: impl Iterator<Item = (usize, usize)>,
    length: usize,
    texts: &Texts<'_>,
) -> String {
    let mut spellings: Vec<String> =
        samples.map(|(paper, start)| texts.written_at(paper, start..start + length)).collect();
    spellings.sort_unstable();
    let groups = spellings.chunk_by(|one, other| one == other);
    groups
        .max_by_key(|group| (group.len(), Reverse(group[0].len())))
        .map(|group| group[0].clone())
        .unwrap_or_default()
}

/// The commonest form that is spelled out, unless nearly everyone abbreviates it, as with "DNA".
fn best_name(forms: &[(String, u32)]) -> String {
    let is_spelled_out = |name: &str| {
        name.split([' ', '-']).all(|word| word.len() == 1 || !word.chars().skip(1).any(char::is_uppercase))
            && name.len() > 5
    };
    let is_usual = |papers: u32| forms.first().is_some_and(|(_, most)| papers * 4 >= *most);
    let spelled_out = forms.iter().find(|(name, papers)| is_spelled_out(name) && is_usual(*papers));
    spelled_out.or(forms.first()).map(|(name, _)| name.clone()).unwrap_or_default()
}
