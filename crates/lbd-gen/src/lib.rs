//! The sentences of a literature review, chosen from the papers themselves.
//!
//! An [`Article`](review::Article) is a paper as sentences. Its statements are those that stand alone and say what the paper
//! did or found, and a [`SentenceScorer`](review::SentenceScorer) ranks them.
//!
//! ```
//! use lbd_corpus::Paper;
//! use lbd_gen::review::{Article, Surface};
//!
//! let text = "Plaques harm neurons. We show that microglia clear plaques in old mice. These mice live longer.";
//! let paper = Paper { abstract_text: text.into(), ..Paper::titled("Microglia clear plaques") };
//! let article = Article::new(&paper);
//! let ranked = article.rank(article.statements(), &Surface::shipped())?;
//!
//! assert_eq!(ranked[0].0.span.text(&paper), "We show that microglia clear plaques in old mice.");
//! # Ok::<(), lbd_gen::Error>(())
//! ```
//!
//! The `neural` feature adds `BertSum`, the trained scorer.

mod error;
pub mod review;

pub use error::{Error, Result};
