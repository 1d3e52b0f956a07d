#![doc = include_str!("../README.md")]

#[cfg(feature = "formats")]
mod annotate;
mod cache;
mod citations;
mod connect;
mod discover;
mod error;
mod evidence;
mod extract;
#[cfg(feature = "online")]
mod fetch;
mod grouping;
mod hypothesis;
mod ideas;
mod indexes;
mod info;
mod kept;
mod literature;
mod map;
mod meaning;
#[cfg(feature = "neural")]
mod models;
mod note;
mod review;
#[cfg(feature = "formats")]
mod sample;
mod score;
mod search;
mod story;
mod subject;
mod table;
mod validate;

#[cfg(feature = "formats")]
pub use annotate::{Annotated, Annotator, Computed, Output, Taken, import};
pub use citations::{Citer, Citers};
pub use connect::{Bridge, ConnectParams, Connection};
pub use discover::{Candidate, DiscoverParams, Discovery};
pub use error::{Error, Result, Unfit};
pub use evidence::{Evidence, Qualified, Quote, Side};
pub use extract::{
    Claim, Counted, Extracted, ExtractionSummary, Extractors, FoundEntity, FoundMention, FoundRelation,
    FoundResult, FoundSentence, WholeText,
};
#[cfg(feature = "online")]
pub use fetch::{AroundParams, Event, FetchParams, Fetcher, FillParams};
pub use hypothesis::{AllMetrics, Cited, Hypothesis, Step, Topic};
pub use ideas::{Idea, IdeaSource, Ideas, IdeasParams, Inspired, NearestWork, Question, RankedConcept};
pub use info::{Extent, Info};
pub use lbd_core::{EmbedError, Embedder, Progress, Silent, TextRole};
pub use lbd_corpus::{Paper, Transaction};
pub use lbd_ie::{Kind, Vocabulary};
#[cfg(feature = "neural")]
pub use lbd_nn as nn;
pub use literature::Literature;
pub use map::{
    Area, Leader, Map, MapParams, MapTopic, MappedPaper, Order, Overview, Rising, TopicTie, YearCount,
};
#[cfg(feature = "neural")]
pub use models::Models;
pub use note::{Note, counted, grouped};
pub use review::{CitingSentence, Entry, Review, ReviewParams, ReviewTopic};
#[cfg(feature = "formats")]
pub use sample::Sample;
pub use score::{ScoredPair, Scorer, Scores, UnknownScorer};
pub use search::{Hit, Search, SearchMode};
pub use story::{Stories, Story, StoryEnd, StoryPaper, StoryParams, StoryStage};
pub use subject::{Matched, Subject};
pub use table::Tabulate;
pub use validate::{Judged, Precision, TextUse, ValidateParams, Validation};
pub use {
    lbd_core as core, lbd_corpus as corpus, lbd_embed as embed, lbd_eval as eval, lbd_gen as generation,
    lbd_ie as ie, lbd_kg as kg, lbd_retrieve as retrieve, lbd_story as storytelling, lbd_topic as topic,
};
