//! What could be tried for a problem.

mod answer;
mod earlier;
mod pool;
mod seed;
mod sift;
mod vectors;

use std::sync::Arc;

use lbd_core::Stage;
use lbd_gen::ideas::{
    Brief, Direction, Drafts, DualEncoder, Generator, Instance, Library, Neighbours, Novelty, Predictor,
    Problem, Proposals, Verdict, Work, gist,
};
use lbd_ie::Wording;
use lbd_ie::extraction::plain_kind;
use rayon::prelude::*;

pub use self::answer::{Idea, IdeaSource, Ideas, Inspired, NearestWork, RankedConcept};
use self::pool::Pool;
use self::seed::Seed;
use crate::{Error, Extractors, Literature, Note, Result};

const MOST_TERM_BYTES: usize = 300;
const MOST_CONTEXT_BYTES: usize = 20_000;
/// The encoders read 256 tokens.
const READ_WORDS: usize = 180;
/// At least so many concepts are ranked, and at most so many known ideas are shown.
const CONCEPTS: usize = 10;
const KNOWN: usize = 5;
/// What people call the taggers' types.
const KINDS: [(&str, &str); 4] =
    [("dataset", "material"), ("data", "material"), ("drug", "chemical"), ("protein", "gene")];

/// A problem, as a researcher puts it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// The seed term. With `None`, the context suggests one.
    pub term: Option<String>,
    /// A few sentences on what is known and what is lacking.
    pub context: String,
    /// How the ideas stand to the term. With `None`, it is as the papers mostly use the term.
    pub direction: Option<Direction>,
    /// The type of concept that is sought, such as "method" or "gene".
    pub kind: Option<String>,
    /// The ids of papers that bear on the problem. They are always read, and give the citation neighbours.
    pub cited: Vec<String>,
}

impl Question {
    /// About `term`, in any direction and of any type.
    pub fn new(term: impl Into<String>, context: impl Into<String>) -> Self {
        Self { term: Some(term.into()), context: context.into(), ..Self::default() }
    }
}

/// The settings of [`Literature::ideas`].
#[derive(Clone)]
pub struct IdeasParams {
    /// Who reads the papers. Only the tagger is used.
    pub extractors: Extractors,
    /// What ranks the concepts of the [`Proposals`]. With `None`, it is the literature's own embedder.
    pub ranker: Option<DualEncoder>,
    /// What writes the ideas, in place of the proposals.
    pub generator: Option<Arc<dyn Generator>>,
    /// What names the concepts, in place of the proposals.
    pub predictor: Option<Arc<dyn Predictor>>,
    /// When an idea is a near copy.
    pub novelty: Novelty,
    /// How many ideas to give.
    pub top: usize,
    /// How many of the nearest papers to read.
    pub papers: usize,
}

impl IdeasParams {
    /// The default number of ideas.
    pub const TOP: usize = 5;
    /// The default number of papers.
    pub const PAPERS: usize = 600;

    /// With the defaults.
    pub fn new(extractors: Extractors) -> Self {
        let novelty = Novelty::default();
        Self {
            extractors,
            ranker: None,
            generator: None,
            predictor: None,
            novelty,
            top: Self::TOP,
            papers: Self::PAPERS,
        }
    }
}

impl Idea {
    fn repeats(&self, other: &Self) -> bool {
        let wording = |idea: &Self| Wording::of(gist(idea.concept.as_ref().unwrap_or(&idea.text)));
        let is_same_paper = self.concept.is_some()
            && self.sources.first().map(|it| &it.id) == other.sources.first().map(|it| &it.id);
        is_same_paper || wording(self).overlaps(&wording(other))
    }
}

impl Literature {
    /// The instances of all the papers, for training and for evaluation. The papers that have not been extracted are read now.
    pub fn instances(&self, extractors: &Extractors) -> Result<Vec<Instance>> {
        let (numbers, bibliography) = (self.trusted_numbers()?, self.bibliography()?);
        let works =
            self.places_to_index()?.par_iter().map(|&place| Ok(Work::of(&self.snapshot.paper(place)?)));
        let works = works.collect::<Result<Vec<_>>>()?;
        let instances = self.tagged(&numbers, extractors, |number, paper, found| {
            let cited = bibliography.references(number).iter().filter_map(|&cited| works.get(cited as usize));
            Ok(Instance::of(paper, found, cited.cloned().collect()))
        })?;
        Ok(instances.into_iter().flatten().collect())
    }

    /// Ideas for a problem, by the method of Wang et al. (2023), each with the papers that inspired it and the nearest work that
    /// exists. It needs an [embedder](Self::with_embedder).
    ///
    /// Only the papers nearest to the question are extracted, so the answer is the same whatever has been extracted before.
    /// Earlier work is sought in the whole corpus.
    pub fn ideas(&self, question: &Question, params: &IdeasParams) -> Result<Ideas> {
        let (context, term) = (
            question.context.trim(),
            question.term.as_deref().filter(|term| term.contains(char::is_alphanumeric)),
        );
        for (name, text, most) in
            [("term", term.unwrap_or_default(), MOST_TERM_BYTES), ("context", context, MOST_CONTEXT_BYTES)]
        {
            if text.len() > most {
                return Err(Error::TooLong { name, most });
            }
        }
        let (words, embedder) =
            (Vec::from_iter(context.split_whitespace()), self.embedder.clone().ok_or(Error::NoEmbedder)?);
        let (context, mut notes) = (&words.join(" "), Vec::from_iter(self.retraction_note()?));
        notes.extend(
            words
                .is_empty()
                .then_some(Note::NoContext)
                .or((words.len() > READ_WORDS).then_some(Note::LongContext)),
        );
        let numbers = question
            .cited
            .iter()
            .map(|id| self.number_of(id))
            .collect::<Result<std::collections::BTreeSet<_>>>()?;
        let places = self.places_to_index()?;
        let numbers =
            Vec::from_iter(numbers.into_iter().filter(|&number| self.is_trusted(places[number as usize])));
        let cited = numbers
            .iter()
            .map(|&number| Ok(Work::of(&self.paper_numbered(number)?)))
            .collect::<Result<Vec<_>>>()?;

        let seeds =
            if term.is_some() { Vec::new() } else { self.seeds(context, &*params.extractors.tagger)? };
        let seed = self.seed(term.or(seeds.first().map(String::as_str)).ok_or(Error::NoSeed)?, &mut notes)?;
        let mut pool =
            self.pool((&seed, context), &numbers, params.papers, &params.extractors, &mut notes)?;
        let kind = question.kind.as_deref().map(plain_kind);
        let kind = kind.map(|kind| {
            KINDS.iter().find(|(other, _)| *other == kind).map_or(kind, |(_, own)| (*own).into())
        });
        let direction = pool.direction(&seed, question.direction, &mut notes);
        let problem = Problem { seed: &seed.name, context, direction, kind: kind.as_deref() };

        let embedder = self.remembering(embedder);
        let ranker = match &params.ranker {
            Some(ranker) => {
                DualEncoder { embedder: self.remembering(Arc::clone(&ranker.embedder)), ..ranker.clone() }
            }
            None => DualEncoder::untrained(Arc::clone(&embedder)),
        };
        let (proposals, empty) =
            (Proposals::new(ranker), Library::new([], &*embedder).with_progress(&*self.progress));
        let searched = pool.sift(self, (&seed, &empty.brief(problem)), &proposals, params.top)?;
        notes.extend((searched == 0).then(|| pool.lack(&problem)));
        let library =
            Library::new(&pool.instances, &*embedder).searching(searched).with_progress(&*self.progress);
        let mut brief = library.brief(problem);
        brief.cited = &cited;

        // The leads serve as both the concepts and the drafts, so they are ranked once.
        let is_proposing = params.predictor.is_none() || params.generator.is_none();
        let leads = if is_proposing { proposals.leads(&brief)? } else { Vec::new() };
        let count = params.top.max(CONCEPTS);
        let predicted = match &params.predictor {
            Some(predictor) => predictor.predict(&brief, count)?,
            None => leads.iter().take(count).map(|(lead, score)| (lead.text.to_owned(), *score)).collect(),
        };
        let neighbours =
            |kind| Ok::<_, Error>(brief.neighbours(kind)?.into_iter().map(IdeaSource::of).collect());
        let generator = params.generator.as_deref().unwrap_or(&proposals);
        let mut ideas = Ideas {
            seed: seed.name.clone(),
            seeds,
            direction,
            kind: kind.clone(),
            concepts: predicted
                .into_iter()
                .map(|(concept, score)| RankedConcept { concept, score })
                .collect(),
            ideas: Vec::new(),
            known: Vec::new(),
            copies: 0,
            inspirations: Inspired {
                semantic: neighbours(Neighbours::Semantic)?,
                graph: neighbours(Neighbours::Graph)?,
                citations: neighbours(Neighbours::Citations)?,
            },
            generator: generator.name().to_owned(),
            read: pool.read,
            notes,
            corpus: self.extent()?,
        };
        let drafts = match &params.generator {
            Some(generator) => generator.generate(&brief)?,
            None => Proposals::drafts(problem, leads),
        };
        self.draw_ideas(&mut ideas, drafts, (&brief, generator), (&seed, &pool), params)?;
        Ok(ideas)
    }

    /// Draws drafts until enough have passed the checks.
    fn draw_ideas(
        &self,
        answer: &mut Ideas,
        mut drafts: Drafts<'_>,
        (brief, generator): (&Brief<'_>, &dyn Generator),
        (seed, pool): (&Seed, &Pool),
        params: &IdeasParams,
    ) -> Result<()> {
        let stage = Stage::begin(&*self.progress, "Checking ideas", params.top);
        while answer.ideas.len() < params.top
            && let Some(draft) = drafts.next()
        {
            let judged = params.novelty.judge(brief, generator, draft?, |draft| {
                self.earlier(draft, (seed, brief.problem.direction), pool)
            })?;
            let (verdict, idea) = (judged.verdict, Idea::of(judged));
            let is_among = |others: &[Idea]| others.iter().any(|other| idea.repeats(other));
            let before = answer.ideas.len();
            match verdict {
                Verdict::Kept if !is_among(&answer.ideas) => answer.ideas.push(idea),
                Verdict::CopiesEarlier if answer.known.len() < KNOWN && !is_among(&answer.known) => {
                    answer.known.push(idea)
                }
                Verdict::CopiesContext => answer.copies += 1,
                _ => {}
            }
            stage.advance(answer.ideas.len() - before)?;
        }
        let has_dropped = answer.copies > 0 || !answer.known.is_empty();
        answer.notes.extend((answer.ideas.is_empty() && has_dropped).then_some(Note::OnlyCopies));
        Ok(())
    }
}
