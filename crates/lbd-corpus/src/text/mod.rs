//! Sentences and terms of scientific English, each with its byte range in the original text.
//!
//! ```
//! use lbd_corpus::text::{lemma, sentences, terms};
//!
//! let text = "Doses of 5.3 mg raised IL-1β (Fig. 2). Tumours shrank.";
//! let last = sentences(text).last().unwrap();
//! assert_eq!(&text[last], "Tumours shrank.");
//!
//! let lemmas: Vec<String> = terms("IL-1β in tumours").map(|term| lemma(term.text)).collect();
//! assert_eq!(lemmas, ["il", "1", "beta", "in", "tumor"]);
//! ```

mod sentence;
mod spelling;
mod stop_words;
mod term;

pub use sentence::sentences;
#[cfg(feature = "formats")]
pub(crate) use spelling::greek_letter;
pub use spelling::{fold, lemma, stem};
pub use stop_words::is_stop_word;
pub use term::{Gap, Term, Terms, terms};
