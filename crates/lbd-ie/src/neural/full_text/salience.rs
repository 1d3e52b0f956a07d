//! Whether a mention names something that takes part in its paper's results.

use foldhash::{HashMap, HashSet};
use lbd_corpus::text::{fold, lemma, terms};
use lbd_corpus::{Field, Paper};
use lbd_nn::candle::Tensor;
use lbd_nn::{Pass, Result, Weights};

use super::Reading;
use super::document::Document;
use super::feed_forward::{FeedForward, Graph};
use crate::neural::coreference::Names;
use crate::neural::layers::{MENTION, beside, chances_of_yes, group_means, one_hot, scaled, table};
use crate::neural::layout::Phrase;

/// After the title and the abstract, the parts of a paper, by words in their headings. Any other is the last part.
const HEADINGS: [&str; 4] = [
    "introduction",
    "related previous prior background",
    "experiment result evaluat data benchmark comparison",
    "conclu",
];
const PARTS: usize = HEADINGS.len() + 3;
const FEATURES: usize = 2 * PARTS + 11;

pub(super) struct Salience(FeedForward);

fn part(paper: &Paper, field: Field) -> usize {
    let Field::Section(number) = field else { return usize::from(field == Field::Abstract) };
    let heading = fold(&format!("{} {}", paper.sections[number].within, paper.sections[number].heading));
    2 + HEADINGS
        .iter()
        .position(|words| words.split(' ').any(|word| heading.contains(word)))
        .unwrap_or(HEADINGS.len())
}

/// For each mention, where it lies, and where and how often the paper uses its name and the words of its name.
pub(super) fn features(document: &Document<'_>, phrases: &[Phrase], names: &Names) -> Vec<Vec<f32>> {
    let (Document { paper, layout, .. }, mut rows) = (document, vec![Vec::new(); phrases.len()]);
    let parts = Vec::from_iter(phrases.iter().map(|phrase| part(paper, layout.field_of(phrase.sentence))));
    let place = |mention: usize| phrases[mention].words.start as f32 / layout.words.len() as f32;
    let [title, summary] = [&paper.title, &paper.abstract_text]
        .map(|text| HashSet::from_iter(terms(text).map(|it| lemma(it.text))));
    let (mut uses, mut most) = (HashMap::<&str, usize>::default(), HashMap::<usize, usize>::default());
    for name in &names.0 {
        name.lemmas.iter().for_each(|lemma| *uses.entry(lemma).or_default() += name.mentions.len());
        // The commonest come first.
        most.entry(phrases[name.mentions[0]].kind).or_insert(name.mentions.len());
    }
    for name in &names.0 {
        let (own, lemmas) = (&name.mentions, &name.lemmas);
        let share_in = |text: &HashSet<String>| {
            lemmas.iter().filter(|it| text.contains(*it)).count() as f32 / lemmas.len().max(1) as f32
        };
        let fields = own.chunk_by(|&one, &next| {
            layout.field_of(phrases[one].sentence) == layout.field_of(phrases[next].sentence)
        });
        let of_name = [
            scaled(own.len()),
            own.len() as f32 / most[&phrases[own[0]].kind] as f32,
            fields.count() as f32 / (paper.sections.len() + 2) as f32,
            place(own[0]),
            place(own[own.len() - 1]),
            share_in(&title),
            share_in(&summary),
            scaled(lemmas.iter().map(|lemma| uses[lemma.as_str()]).min().unwrap_or(0)),
            scaled(lemmas.iter().map(|lemma| uses[lemma.as_str()]).max().unwrap_or(0)),
        ];
        let by_part: [f32; PARTS] =
            std::array::from_fn(|part| scaled(own.iter().filter(|&&at| parts[at] == part).count()));
        for &at in own {
            let cited = (100.0 * document.tf_idf(layout.span(&phrases[at].words).text(paper))).ln_1p();
            let all = one_hot(parts[at], PARTS).chain([place(at), cited]).chain(of_name).chain(by_part);
            rows[at] = all.map(|feature| 2.0 * feature).collect();
        }
    }
    rows
}

impl Salience {
    pub fn new(weights: &Weights, graph: Graph) -> Result<Self> {
        Ok(Self(FeedForward::new(weights, "salience", [2 * MENTION + FEATURES, 2], graph)?))
    }

    /// From each mention's vector, the mean vector of its name, and its features.
    pub fn logits(
        &self,
        reading: &Reading<'_>,
        mentions: &Tensor,
        names: &Names,
        features: &[Vec<f32>],
        pass: &mut Pass,
    ) -> Result<Tensor> {
        let usual = group_means(mentions, &names.groups())?;
        let features = table(features.iter().map(|row| row.iter().copied()))?;
        self.0.forward(&beside(&[mentions, &usual, &features])?, reading.graph.as_ref(), pass)
    }

    pub fn chances(
        &self,
        reading: &Reading<'_>,
        mentions: &Tensor,
        names: &Names,
        features: &[Vec<f32>],
    ) -> Result<Vec<f32>> {
        chances_of_yes(&self.logits(reading, mentions, names, features, &mut Pass::inference())?)
    }
}
