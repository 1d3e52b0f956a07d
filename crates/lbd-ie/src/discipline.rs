//! Which field some papers are in.

use lbd_corpus::Paper;
use lbd_corpus::text::{lemma, terms};

const BIOMEDICAL: &str = "patient cell protein gene disease clinical drug treatment therapy mouse rat tissue blood dose receptor \
    enzyme species plant acid infection tumor cancer mutation serum trial symptom syndrome molecular brain";
const SCIENCE: &str = "algorithm corpus dataset task network learning language translation computational system architecture \
    classifier semantic image training benchmark software baseline propose text speech parsing framework";

/// A field that has a tagger of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discipline {
    /// Computer science, and for want of a better one any field that is not biomedicine.
    Science,
    /// Biology and medicine.
    Biomedical,
}

fn is_biomedical(paper: &Paper) -> bool {
    let texts = [&paper.title, &paper.abstract_text].map(|text| &text[..text.floor_char_boundary(2000)]);
    let lemmas = Vec::from_iter(texts.into_iter().flat_map(terms).map(|term| lemma(term.text)));
    let count = |words: &str| {
        lemmas.iter().filter(|lemma| words.split_whitespace().any(|word| word == *lemma)).count()
    };
    let is_indexed = !paper.pmid.is_empty() || !paper.pmcid.is_empty() || !paper.headings.is_empty();
    let endings = lemmas.iter().filter(|lemma| crate::kind::of_head(lemma).is_some()).count();
    count(BIOMEDICAL) + endings + 4 * usize::from(is_indexed) > count(SCIENCE)
}

impl Discipline {
    /// That of most of `papers`, by their words and by whether PubMed has them.
    pub fn of<'a>(papers: impl IntoIterator<Item = &'a Paper>) -> Self {
        let lead: isize = papers.into_iter().map(|paper| if is_biomedical(paper) { 1 } else { -1 }).sum();
        if lead > 0 { Self::Biomedical } else { Self::Science }
    }
}
