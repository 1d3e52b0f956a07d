//! What a reader must know to judge an answer.

use std::fmt;

use lbd_corpus::Hidden;
use lbd_ie::Kind;
use serde::{Serialize, Serializer};

/// A caution that goes with an answer, or the cause and the cure of an empty one. In JSON it is its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The start concept is in most papers, so nearly everything has been mentioned with it.
    Saturated {
        /// The start concept.
        subject: String,
        /// The share of papers that hold it.
        percent: u32,
        /// Its closest neighbours, whose literatures would help.
        neighbours: Vec<String>,
    },
    /// A concept is in so few papers that its links rest on little.
    FewPapers {
        /// The concept.
        subject: String,
        /// How many hold it.
        papers: u32,
    },
    /// No q-values are given, since they would say nothing.
    Untestable,
    /// No concept is found with both ends.
    NoBridges,
    /// No concept is reached that is not already found with the start.
    NoCandidates {
        /// The type that candidates had to have.
        kind: Option<Kind>,
    },
    /// Types were guessed from names and usage.
    GuessedKinds,
    /// Names in the user's list that no paper mentions.
    Unknown(Vec<String>),
    /// Names in the user's list that are the start concept, related to it, or already found with it.
    AlreadyLinked(Vec<String>),
    /// Names in the user's list that are not known to be of the type asked for.
    OtherKind(Vec<String>),
    /// Parts of a query that no paper mentions.
    Unmatched(Vec<String>),
    /// Every paper of one end also holds the other, as when one is a narrower term.
    Contained {
        /// The end that has no papers of its own.
        inner: String,
        /// The other.
        outer: String,
    },
    /// Names in the user's list that no bridge reaches.
    Unreached(Vec<String>),
    /// Retracted papers that were left out.
    Retracted(usize),
    /// The default scorer could not be fitted to this corpus.
    FixedWeights,
    /// Pairs of known concepts that have no score.
    Unscored(usize),
    /// A concept is in too few papers to have a vector.
    NoVector {
        /// The concept.
        subject: String,
    },
    /// PolyMulti could not be fitted.
    NoPolynomial,
    /// The user's pairs that could not serve as new links.
    DroppedPairs(usize),
    /// A validation rests on so few new links.
    FewLinks(usize),
    /// Nothing in the network joins the two ends.
    NoPath,
    /// A name in a list could not be used, for this reason.
    LeftOut(String),
    /// No story was left.
    NoStory {
        /// The stage that removed the last, or "search" if none was found.
        stage: String,
        /// What might help.
        cures: Vec<&'static str>,
    },
    /// No paper has a word of a hybrid search.
    NoWords,
    /// No paper matches a search.
    NoHits,
    /// The paper is retracted.
    IsRetracted,
    /// The paper has a title and no more.
    OnlyTitle,
    /// The abstract is in another language.
    NotEnglish,
    /// The paper is too long to be read to its end.
    Cut,
    /// Relations or types rest on the papers that have been extracted.
    Extracted {
        /// How many papers each tagger has read.
        readers: Vec<(String, usize)>,
        /// How many there are.
        papers: usize,
    },
    /// The type is known only from extraction, and there has been none.
    NotExtracted(Kind),
    /// Papers that are out of scope.
    Hidden(Hidden),
    /// No paper has all the terms of a query.
    NoneWithAll {
        /// Each term, and how many papers have it.
        terms: Vec<(String, usize)>,
        /// Concepts with names like those of the terms that none has.
        near: Vec<String>,
    },
    /// No paper shares a telling word with a text.
    NothingNear,
    /// An area has more papers than its map.
    PartlyMapped {
        /// How many are on the map.
        mapped: usize,
        /// How many there are.
        matching: usize,
    },
    /// Papers that were left out, since only their full text matches.
    InPassing(usize),
    /// No citations join the papers of a map.
    TextAlone,
    /// Papers that a review quotes by their titles.
    Titles(usize),
    /// No paper of a review has more than a title.
    NoAbstracts,
    /// The sentences of a review were scored without the model, for this reason.
    NoModel(String),
    /// No paper mentions the seed of a question for ideas.
    NewSeed {
        /// The seed.
        seed: String,
        /// Concepts with names like it.
        near: Vec<String>,
    },
    /// A question for ideas has no context.
    NoContext,
    /// The context is too long for the models to read all of it.
    LongContext,
    /// The context is from this paper, which was therefore not drawn on.
    OwnPaper(String),
    /// A direction was asked for, and the relations have none.
    Undirected,
    /// The papers that were read give no concept of the kind that was sought.
    NoPrecedents {
        /// How many were read.
        papers: usize,
        /// The types that they do give in that direction.
        kinds: Vec<String>,
    },
    /// Every draft was a near copy.
    OnlyCopies,
}

impl Note {
    /// The note on hidden papers, if there are any.
    pub fn of_hidden(hidden: Hidden) -> Option<Self> {
        (hidden != Hidden::default()).then_some(Self::Hidden(hidden))
    }
}

/// "13,583".
pub fn grouped(count: impl fmt::Display) -> String {
    let digits = count.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// "1 paper", "13,583 papers".
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 8;
    let more = if names.len() > SHOWN { format!(" and {} more", names.len() - SHOWN) } else { String::new() };
    names[..names.len().min(SHOWN)].join("; ") + &more
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Saturated { subject, percent, neighbours } => write!(
                f,
                "{subject} is in {percent}% of the papers, so nearly everything here has been mentioned with it and \
                 little can be found. Add papers that do not mention it, on the concepts closest to it: {}.",
                some_of(neighbours)
            ),
            Self::FewPapers { subject, papers } => {
                write!(f, "{subject} is in only {papers} of the papers, so the evidence is weak. Add more on it, or try a broader concept.")
            }
            Self::Untestable => f.write_str("There are no q-values: the corpus is too small, or one concept fills too much of it, for a test of enrichment to mean anything."),
            Self::NoBridges => f.write_str("No concept is found with each of the two in papers that lack the other. Add papers on either, or try broader concepts."),
            Self::NoCandidates { kind: None } => f.write_str("Its bridges lead to nothing new. Add papers on the concepts around it that do not mention it."),
            Self::NoCandidates { kind: Some(kind) } => write!(f, "Its bridges lead to no new concept of the type {kind}. Try without a type, or add papers on the concepts around it."),
            Self::GuessedKinds => f.write_str("With no vocabulary, types are guessed from headings, word endings and usage. A vocabulary such as MeSH makes them reliable."),
            Self::Unknown(names) => write!(f, "From the list, not found in the papers: {}.", some_of(names)),
            Self::AlreadyLinked(names) => write!(f, "From the list, already found with it or related to it: {}.", some_of(names)),
            Self::OtherKind(names) => write!(f, "From the list, not known to be of that type: {}.", some_of(names)),
            Self::Unmatched(names) => write!(f, "No paper mentions this part of the query: {}.", some_of(names)),
            Self::Contained { inner, outer } => write!(f, "Every paper with {inner} also counts for {outer}, so nothing lies between them."),
            Self::Unreached(names) => write!(f, "From the list, reached by no bridge: {}.", some_of(names)),
            Self::Retracted(papers) => write!(f, "Retracted papers left out: {papers}."),
            Self::FixedWeights => f.write_str("The corpus is too small, or has too few years, for the scorer to be fitted to it; it uses fixed weights."),
            Self::Unscored(pairs) => write!(f, "Pairs with no score, because their two ends are the same or the scorer lacks a vector or a path: {pairs}."),
            Self::NoVector { subject } => write!(f, "{subject} is in too few papers to have a vector, so there are no topics and no metrics."),
            Self::NoPolynomial => f.write_str("There is no poly_multi: the latest papers make no new links to fit it on."),
            Self::DroppedPairs(pairs) => write!(f, "Pairs left out as repeated, already linked, or of a concept in under 5 earlier papers: {pairs}."),
            Self::FewLinks(links) => write!(f, "With so few new links ({links}), the figures and their intervals mean little."),
            Self::NoPath => f.write_str("No path through the papers joins the two, so there are no topics."),
            Self::NoStory { stage, cures } if stage == "search" => write!(f, "The search found no chain of close papers. You could {}.", cures.join("; or ")),
            Self::NoStory { stage, cures } => write!(f, "The {stage} filter removed the last story. You could {}.", cures.join("; or ")),
            Self::LeftOut(reason) => write!(f, "Passed over, since {reason}"),
            Self::NoWords => f.write_str("No paper has any of these words, so these are only the nearest in meaning, and may be far."),
            Self::IsRetracted => f.write_str("This paper is retracted."),
            Self::OnlyTitle => f.write_str("The corpus has only the title of this paper."),
            Self::NotEnglish => f.write_str("The abstract does not look like English, which is all that the models know."),
            Self::Cut => f.write_str("Only the first 50,000 words were read."),
            Self::Extracted { readers, papers } => {
                let (names, read): (Vec<&str>, Vec<usize>) = readers.iter().map(|(name, read)| (name.as_str(), *read)).unzip();
                let (names, read) = (names.join(" and "), read.iter().sum::<usize>());
                write!(f, "Relations and types come from {read} of the {papers} papers (tagger: {names}). They can be wrong, so read the sentence.")
            }
            Self::NotExtracted(kind) => write!(f, "Which concepts are of the type {kind} is known only once the papers have been extracted with the science tagger."),
            Self::NoneWithAll { terms, .. } if terms.is_empty() => f.write_str("The query has no word to look for."),
            Self::NoneWithAll { terms, near } => {
                let counts = Vec::from_iter(terms.iter().map(|(term, papers)| format!("{term:?} is in {papers}")));
                let cure = if near.is_empty() { "Use fewer or other words, or add papers.".into() } else { format!("Did you mean: {}?", some_of(near)) };
                write!(f, "No paper matches the whole query: {}. {cure}", some_of(&counts))
            }
            Self::NothingNear => f.write_str("No paper shares a telling word with it. Give more text, or add papers on its subject."),
            Self::PartlyMapped { mapped, matching } => write!(f, "Only the first {} of the {} papers are mapped.", grouped(mapped), grouped(matching)),
            Self::InPassing(papers) => write!(f, "Papers left out, since they have the query only in their full text: {papers}. A search finds them."),
            Self::TextAlone => f.write_str("The corpus holds no citations that join these papers, so the topics rest on their text alone."),
            Self::Titles(papers) => write!(f, "Papers quoted by their titles, since they have no abstract, or no sentence that states their own work and stands alone: {papers}."),
            Self::NoAbstracts => f.write_str("These papers have no abstracts, so their titles are quoted. Add an export with abstracts, or fill them in from the online sources."),
            Self::NoModel(reason) => write!(f, "The model cannot be had, so the sentences were scored without it, by the words that each paper repeats. The cause: {reason}."),
            Self::NewSeed { seed, near } => {
                let cure = if near.is_empty() { String::new() } else { format!(" Did you mean: {}?", some_of(near)) };
                write!(f, "No paper mentions {seed:?}, so there is no evidence on what has been tried for it.{cure}")
            }
            Self::NoContext => f.write_str("With no context, the ideas rest on the term alone. Two or three sentences on the problem make them more specific."),
            Self::LongContext => f.write_str("The models read only about the first 180 words of the context, so put the problem first."),
            Self::OwnPaper(id) => write!(f, "The context is from the paper {id}, which is therefore left out."),
            Self::Undirected => f.write_str("The relations in these papers have no direction, so the ideas are links."),
            Self::NoPrecedents { papers: 0, .. } => f.write_str("No paper shares a telling word with the problem. Use other words, or add papers on its subject."),
            Self::NoPrecedents { papers, kinds } if kinds.is_empty() => {
                write!(f, "No specific concept answers a problem in that direction, in the nearest {}. Try the other direction, or add papers with abstracts.", counted(papers, "paper"))
            }
            Self::NoPrecedents { papers, kinds } => write!(f, "The nearest {} give no answer of that type. Their types are: {}.", counted(papers, "paper"), some_of(kinds)),
            Self::OnlyCopies => f.write_str("Every draft was a near copy of the context or of earlier work. Try a narrower term, or add papers from neighbouring fields."),
            Self::Hidden(Hidden { later, undated, untagged }) => {
                let causes = [(later, "published later"), (undated, "with no year"), (untagged, "without the tag")];
                let causes = causes.iter().filter(|(papers, _)| **papers > 0).map(|(papers, cause)| format!("{} {cause}", grouped(papers)));
                write!(f, "Papers hidden: {}.", Vec::from_iter(causes).join(", "))
            }
            Self::NoHits => f.write_str("No paper matches. Check the spelling, or use fewer quotes and operators."),
        }
    }
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
