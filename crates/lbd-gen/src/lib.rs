//! [Ideas](ideas) for a research problem, and the sentences of a literature [review].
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
//! The `neural` feature adds the trained models, `online` adds chat servers, and `formats` the files of instances.

mod error;
pub mod ideas;
pub mod review;

pub use error::{Error, Result};
