/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The corpus cannot be read.
    #[error(transparent)]
    Corpus(#[from] lbd_corpus::Error),
    /// An index failed.
    #[error(transparent)]
    Search(lbd_retrieve::Error),
    /// Vectors could not be trained.
    #[error(transparent)]
    Vectors(lbd_embed::Error),
    /// A search by meaning, and ideas, need an embedder.
    #[error("a search by meaning, and ideas, need an embedder; give one with `Literature::with_embedder`")]
    NoEmbedder,
    /// The embedder failed.
    #[error(transparent)]
    Embedder(lbd_core::EmbedError),
    /// A model cannot be found or loaded.
    #[cfg(feature = "neural")]
    #[error(transparent)]
    Model(Box<lbd_nn::Error>),
    /// An extractor failed.
    #[error(transparent)]
    Extraction(lbd_ie::Error),
    /// The caller's own extractor gave something that makes no sense.
    #[error("the extraction of {id} has a span that is not in the paper, or a number that names nothing")]
    UnsoundExtraction {
        /// The paper.
        id: String,
    },
    /// A question for ideas has no seed.
    #[error(
        "the context names no concept that could be the seed; give a term, or say more about the problem"
    )]
    NoSeed,
    /// A text is past a limit.
    #[error("the {name} is longer than {} bytes; give only its gist", crate::grouped(most))]
    TooLong {
        /// Which text.
        name: &'static str,
        /// The limit.
        most: usize,
    },
    /// A sentence scorer, or what makes ideas, failed.
    #[error(transparent)]
    Generation(Box<lbd_gen::Error>),
    /// A map would have no papers, or too many.
    #[error("a map holds from 1 to {} papers, and not {papers}", crate::MapParams::MOST_PAPERS)]
    MapSize {
        /// How many were asked for.
        papers: usize,
    },
    /// A map has no topic with the number.
    #[error("there is no topic {number}; they are numbered from 1 to {topics}")]
    UnknownTopic {
        /// As it was given.
        number: usize,
        /// How many there are.
        topics: usize,
    },
    /// The settings of a story are out of range.
    #[error(transparent)]
    Story(lbd_story::Error),
    /// No paper can stand for one end of a story.
    #[error("a story cannot use {name:?}: {cause}")]
    UnfitEnd {
        /// The paper or the concept.
        name: String,
        /// Why not.
        cause: Unfit,
    },
    /// A story would end where it starts.
    #[error("both ends are {name:?}; name two different ones")]
    SameEnd {
        /// The paper or the concept.
        name: String,
    },
    /// A list of starts or of ends is empty.
    #[error("a story needs a start and a different end")]
    NoEnds,
    /// None of the caller's pairs can be validated on.
    #[error("none of the pairs is of two concepts that are each in 5 earlier papers, and together in none")]
    NoUsablePairs,
    /// There is nothing to validate on.
    #[error(
        "there are {past_papers} papers before {cut} and {future_papers} from then on, and they give no new link between concepts \
         that were in 5 earlier papers; choose another year, or add dated papers"
    )]
    NoNewLinks {
        /// The first year of the future.
        cut: i32,
        /// How many papers come before it.
        past_papers: usize,
        /// How many do not.
        future_papers: usize,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
    /// No paper mentions the concept, the phrase or the query.
    #[error("no paper mentions {name:?}{}", suggestion(near))]
    UnknownConcept {
        /// As it was given.
        name: String,
        /// Concepts with names like it.
        near: Vec<String>,
    },
    /// A query selects no paper, though no part of it is unknown.
    #[error(
        "no paper matches {query:?}; a query needs a part that is not under NOT, and may need fewer that are under AND"
    )]
    NoMatch {
        /// As it was given.
        query: String,
    },
    /// The two ends of a link are the same.
    #[error("{a:?} and {c:?} are the same concept; name two different ones")]
    SameConcept {
        /// One name.
        a: String,
        /// The other.
        c: String,
    },
    /// No paper has the tag.
    #[error("no paper is tagged {tag:?}{}", suggestion(known))]
    UnknownTag {
        /// As it was given.
        tag: String,
        /// The tags in use.
        known: Vec<String>,
    },
    /// There is nothing to ask about.
    #[error("{}", if *hidden == 0 { "the corpus holds no papers; add some".into() } else { format!("all {hidden} papers are hidden, being later than the last year, undated or untagged") })]
    NoPapers {
        /// How many papers the scope hides.
        hidden: usize,
    },
}

/// Why no paper can stand for one end of a story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unfit {
    /// The paper is a review.
    #[error("it is a review, and stories leave reviews out; name its subject, or a paper that it cites")]
    Review,
    /// The paper has no abstract.
    #[error("it has no abstract; add one, or name its subject")]
    NoAbstract,
    /// The paper is out of scope.
    #[error("it is hidden, being later than the last year, undated or untagged")]
    Hidden,
    /// The paper is retracted.
    #[error("it is retracted")]
    Retracted,
    /// None of the concept's own papers can be used.
    #[error("the papers that hold it are all reviews or have no abstract; add more")]
    NoResearchAbstract,
    /// The concept is found only with the other end.
    #[error("every usable paper that holds it holds the other end too, so nothing lies between them")]
    Contained,
    /// The caller ruled out all its papers.
    #[error("all its papers are avoided")]
    Avoided,
}

impl From<lbd_story::Error> for Error {
    fn from(error: lbd_story::Error) -> Self {
        match error {
            lbd_story::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Story(error),
        }
    }
}

impl From<lbd_retrieve::Error> for Error {
    fn from(error: lbd_retrieve::Error) -> Self {
        match error {
            lbd_retrieve::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Search(error),
        }
    }
}

impl From<lbd_ie::Error> for Error {
    fn from(error: lbd_ie::Error) -> Self {
        match error {
            lbd_ie::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Extraction(error),
        }
    }
}

impl From<lbd_gen::Error> for Error {
    fn from(error: lbd_gen::Error) -> Self {
        match error {
            lbd_gen::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Generation(Box::new(error)),
        }
    }
}

#[cfg(feature = "neural")]
impl From<lbd_nn::Error> for Error {
    fn from(error: lbd_nn::Error) -> Self {
        Self::Model(Box::new(error))
    }
}

impl From<lbd_embed::Error> for Error {
    fn from(error: lbd_embed::Error) -> Self {
        match error {
            lbd_embed::Error::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Vectors(error),
        }
    }
}

fn suggestion(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("\"{name}\"")).collect();
    if names.is_empty() { String::new() } else { format!("; did you mean {}?", quoted.join(", ")) }
}

/// The result of a question.
pub type Result<T, E = Error> = std::result::Result<T, E>;
