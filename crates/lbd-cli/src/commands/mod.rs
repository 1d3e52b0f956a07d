//! What each command does.

mod demo;
mod papers;
mod questions;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use anyhow::Result;
use lbd::corpus::formats::write_table;
use lbd::{Literature, Progress, Silent};
use serde::Serialize;

use crate::args::{Args, Command, Global, Vocabulary};
use crate::bar::Bar;
use crate::page::Page;
use crate::render::{Render, Tabulate};

pub fn run(Args { command, global }: Args) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(global.threads.map_or(0, usize::from)).build_global()?;
    let progress: Arc<dyn Progress> = if global.quiet { Arc::new(Silent) } else { Arc::new(Bar::default()) };
    let context = Context { global, progress };
    match command {
        Command::Demo => context.demo(),
        Command::Add(add) => context.add(&add),
        Command::Vocabulary(Vocabulary::Add { paths, name, encoding }) => {
            context.add_vocabulary(&paths, name, encoding)
        }
        Command::Vocabulary(Vocabulary::Remove { name }) => context.remove_vocabulary(&name),
        Command::Info => context.print(&context.literature()?.info()?),
        Command::Show { id } => context.print(&context.literature()?.paper(&id)?),
        Command::Remove { ids } => context.remove(&ids),
        Command::Export { format } => context.export(format),
        Command::Search(search) => context.search(&search),
        Command::Discover(discover) => context.discover(&discover),
        Command::Connect(connect) => context.connect(&connect),
    }
}

/// What every command needs.
struct Context {
    global: Global,
    progress: Arc<dyn Progress>,
}

impl Context {
    fn literature(&self) -> Result<Literature> {
        let Global { corpus, until, within, include_retracted, .. } = &self.global;
        let literature = Literature::open(corpus)?.with_progress(Arc::clone(&self.progress));
        let literature = until.iter().copied().fold(literature, Literature::until);
        let literature = within.iter().fold(literature, Literature::within);
        Ok(if *include_retracted { literature.including_retracted() } else { literature })
    }

    fn print(&self, result: &(impl Render + Serialize)) -> Result<()> {
        if self.global.json {
            return to_stdout(|out| Ok(writeln!(out, "{}", serde_json::to_string(result)?)?));
        }
        let mut page = Page::default();
        result.render(&mut page);
        to_stdout(|out| Ok(out.write_all(page.as_str().as_bytes())?))
    }

    fn print_list<T: Render + Tabulate + Serialize>(&self, result: &T) -> Result<()> {
        if !self.global.csv {
            return self.print(result);
        }
        result.cautions().iter().for_each(warn);
        to_stdout(|out| write_table(T::COLUMNS, result.rows().into_iter().map(Ok), out))
    }
}

fn to_stdout(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

fn warn(message: impl ToString) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "warning: {}", crate::page::printable(&message.to_string()));
}
