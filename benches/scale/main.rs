//! The Rust half of `peers/scale.py`.
//!
//! `scale papers FIRST END` prints generated papers as JSON lines, and `scale concepts` some concepts to ask about.
//! `scale ask CORPUS QUESTION A C…` puts a question through the library, once for each pair, and prints the seconds as JSON.

mod corpus;
mod language;

use std::io::{BufWriter, Write};
use std::time::Instant;

use anyhow::{Result, bail};
use lbd::{
    ConnectParams, DiscoverParams, Literature, MapParams, Models, ReviewParams, Scorer, Silent, StoryParams,
};

use self::corpus::{Corpus, concept};
use self::language::Language;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Fields and ranks. The first is the commonest concept of the largest field.
const ASKED: [[u64; 2]; 6] = [[1, 0], [6, 3], [3, 8], [12, 0], [2, 20], [20, 2]];

fn print_papers(first: usize, end: usize) -> Result<()> {
    let (mut corpus, mut out) = (Corpus::new(), BufWriter::new(std::io::stdout().lock()));
    for number in 0..end {
        let field = corpus.advance();
        if number >= first {
            writeln!(out, "{}", corpus.paper(field))?;
        }
    }
    Ok(out.flush()?)
}

fn ask(corpus: &str, question: &str, concepts: &[&str]) -> Result<()> {
    let (literature, models) = (Literature::open(corpus)?, Models::new(lbd::nn::Hub::from_env(), None));
    let review = |a: &str| {
        let map = literature.map(a, &MapParams::default())?;
        let scorer = models.scorer(&literature, &map, &Silent).0;
        literature.review_map(&map, &ReviewParams { papers: ReviewParams::PAPERS, scorer })
    };
    let time = |&[a, c]: &[&str; 2]| {
        let start = Instant::now();
        match question {
            "info" => _ = literature.info()?,
            "search" => _ = literature.search(&format!("effects of {a} on {c} in patients"), 10)?,
            "discover" => _ = literature.discover(a, &DiscoverParams::default())?,
            "score" => _ = literature.score(&[[a, c]], Scorer::Default)?,
            "story" => _ = literature.story(&[a], &[c], &StoryParams::default())?,
            "connect" => _ = literature.connect(a, c, &ConnectParams::default())?,
            "review" => _ = review(a)?,
            _ => bail!("{question} is no question"),
        }
        Ok(start.elapsed().as_secs_f64())
    };
    println!("{}", serde_json::json!(concepts.array_windows().map(time).collect::<Result<Vec<_>>>()?));
    Ok(())
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["papers", first, end] => print_papers(first.parse()?, end.parse()?),
        ["concepts"] => {
            let language = Language::new();
            ASKED.iter().for_each(|&[field, rank]| println!("{}", language.name(concept(field, rank))));
            Ok(())
        }
        ["ask", corpus, question, ref concepts @ ..] => ask(corpus, question, concepts),
        _ => bail!("usage: scale papers FIRST END | concepts | ask CORPUS QUESTION CONCEPT…"),
    }
}
