//! What each command does.

mod annotate;
mod demo;
mod extract;
mod fetch;
mod graph;
mod ideas;
mod learning;
mod papers;
mod questions;
mod review;
mod reviewer;
mod scoring;
mod story;
mod study;
mod web;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use clap::CommandFactory;
use lbd::corpus::formats::{ExportFormat, write_papers};

use lbd::nn::{Hub, ModelFiles};
use lbd::{Area, Embedder, Literature, MapParams, Models, Progress, Silent};
use lbd_web::{Report, Reportable};
use serde::Serialize;

use crate::args::{Args, Command, Evaluate, Format, Global, Train, Vocabulary};
use crate::bar::Bar;
use crate::page::Page;
use crate::render::{Render, Tabulate};

pub fn run(Args { command, global }: Args) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(global.threads.map_or(0, usize::from)).build_global()?;
    let progress: Arc<dyn Progress> = if global.quiet { Arc::new(Silent) } else { Arc::new(Bar::default()) };
    let is_binary = global.parquet
        || matches!(global.export, Some(Format::Parquet))
        || matches!(command, Command::Export { format: Format::Parquet, .. });
    ensure!(
        !(is_binary && io::stdout().is_terminal()),
        "Parquet is not text; send it to a file, as with > FILE.parquet"
    );
    global.html.as_deref().map(web::check_report).transpose()?;
    let context = Context { global, progress };
    match command {
        Command::Demo => context.demo(),
        Command::Add(add) => context.add(&add),
        Command::Vocabulary(Vocabulary::Add { paths, name, encoding }) => {
            context.add_vocabulary(&paths, name, encoding)
        }
        Command::Vocabulary(Vocabulary::Remove { name }) => context.remove_vocabulary(&name),
        Command::Fetch(fetch) => context.fetch(fetch),
        Command::Info => context.print(&context.literature()?.info()?),
        Command::Show { id } => context.print(&context.literature()?.paper(&id)?),
        Command::Remove { ids } => context.remove(&ids),
        Command::Export { ids, format, query, mapping } => match format.papers() {
            Some(format) => context.export(&ids, format),
            None => context.export_map(&ids, query.as_deref(), &mapping, format),
        },
        Command::Search(search) => context.search(&search),
        Command::Discover(discover) => context.discover(&discover),
        Command::Connect(connect) => context.connect(&connect),
        Command::Score(score) => context.score(&score),
        Command::Validate(validate) => context.validate(&validate),
        Command::Story(story) => context.story(&story),
        Command::Review(review) => context.review(&review),
        Command::Extract(extract) => context.extract(&extract),
        Command::Annotate(annotate) => context.annotate(&annotate),
        Command::Completions { shell } => {
            // The generator panics where it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "lbd", &mut script);
            to_stdout(|out| Ok(out.write_all(&script)?))
        }
        Command::Ideas(ideas) => context.ideas(&ideas),
        Command::Serve(serve) => context.serve(&serve),
        Command::Train(Train::Ideas(train)) => context.train_ideas(&train),
        Command::Evaluate(Evaluate::Ideas(testing)) => context.evaluate_ideas(&testing),
        Command::Train(Train::Graph(train)) => context.train_graph(&train),
        Command::Evaluate(Evaluate::Graph(testing)) => context.evaluate_graph(&testing),
        Command::Train(Train::Tagger(train)) => context.train_tagger(&train),
        Command::Train(Train::FullText(train)) => context.train_full_text(&train),
        Command::Train(Train::Review(train)) => context.train_review(&train),
        Command::Evaluate(Evaluate::Review(testing)) => context.evaluate_review(&testing),
        Command::Evaluate(Evaluate::Tagger(testing)) => context.evaluate_tagger(&testing),
        Command::Evaluate(Evaluate::FullText(testing)) => context.evaluate_full_text(&testing),
    }
}

/// What every command needs.
struct Context {
    global: Global,
    progress: Arc<dyn Progress>,
}

impl Context {
    fn literature(&self) -> Result<Literature> {
        Ok(self.scoped(Literature::open(&self.global.corpus)?))
    }

    /// For commands that can do without a corpus. One that was named must be there.
    fn literature_if_any(&self) -> Result<Option<Literature>> {
        (self.global.corpus_is_typed || self.global.corpus.exists()).then(|| self.literature()).transpose()
    }

    fn scoped(&self, literature: Literature) -> Literature {
        let Global { until, within, include_retracted, seed, .. } = &self.global;
        let literature = literature.with_seed(*seed).with_progress(Arc::clone(&self.progress));
        let literature = until.iter().copied().fold(literature, Literature::until);
        let literature = within.iter().fold(literature, Literature::within);
        if *include_retracted { literature.including_retracted() } else { literature }
    }

    /// A model in a folder, or on the hub.
    fn files(&self, name: &str) -> Result<ModelFiles<'_>> {
        Ok(Hub::from_env().model(name, &*self.progress)?)
    }

    /// By default it is MiniLM.
    fn embedder(&self, name: Option<&str>) -> Result<Arc<dyn Embedder>> {
        Ok(models(name).embedder(&*self.progress)?)
    }

    fn print(&self, result: &(impl Render + Serialize)) -> Result<()> {
        if self.global.json {
            return to_stdout(|out| Ok(writeln!(out, "{}", serde_json::to_string(result)?)?));
        }
        self.print_page(result)
    }

    fn print_page(&self, result: &impl Render) -> Result<()> {
        let mut page = Page::default();
        result.render(&mut page);
        to_stdout(|out| Ok(out.write_all(page.as_str().as_bytes())?))
    }

    /// Gives an answer in the form that was asked for.
    fn answer(&self, literature: &Literature, result: &(impl Render + Tabulate + Reportable)) -> Result<()> {
        self.answer_to("", literature, result)
    }

    /// Likewise, where a report must also show the `question`.
    fn answer_to(
        &self,
        question: &str,
        literature: &Literature,
        result: &(impl Render + Tabulate + Reportable),
    ) -> Result<()> {
        if let Some(file) = &self.global.html {
            result.cautions().iter().for_each(warn);
            return self.write_report(file, &Report::of(result, literature)?.asking(question));
        }
        let Some(format) = self.global.export else { return self.list(result) };
        let papers = result.papers().into_iter();
        result.cautions().iter().for_each(warn);
        match format.papers() {
            Some(format) => export_papers(literature, papers, format),
            None => review::write_map(
                &literature.map(Area::Papers(papers.map(String::from).collect()), &MapParams::default())?,
                format,
            ),
        }
    }

    /// Prints a result that can also be a table.
    fn list<T: Render + Tabulate + Serialize>(&self, result: &T) -> Result<()> {
        let Some(format) = self.global.table() else { return self.print(result) };
        result.cautions().iter().for_each(warn);
        to_stdout(|out| Ok(result.write_table(format, out)?))
    }
}

/// The shipped models, whose encoder is at `place` if that is given.
fn models(place: Option<&str>) -> Models {
    Models::new(Hub::from_env(), place.map(String::from))
}

/// Writes each of the papers once, or nothing if one is unknown.
fn export_papers<'a>(
    literature: &Literature,
    ids: impl Iterator<Item = &'a str>,
    format: ExportFormat,
) -> Result<()> {
    let papers = literature.papers_named(ids)?;
    to_stdout(|out| write_papers(format, papers.into_iter().map(Ok), out))
}

fn write_plot(path: &Path, svg: &str) -> Result<()> {
    std::fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))
}

fn to_stdout(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

fn warn(message: impl ToString) {
    tell(&format!("warning: {}", message.to_string()));
}

fn tell(message: &str) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", crate::page::printable(message));
}
