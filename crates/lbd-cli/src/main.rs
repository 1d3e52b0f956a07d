//! The `lbd` command line: parse, call, print.

mod args;
mod bar;
mod commands;
mod page;
mod render;

use std::io::{self, Write};
use std::process::ExitCode;

use crate::args::{Args, Command};

/// Papers are made on one thread and freed on another, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Candle's own threads would ignore --threads, and spin beside ours, which already fill the cores.
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1");
    }
    let args = Args::from_command_line();
    let is_import = matches!(args.command, Command::Add(_) | Command::Vocabulary(_));
    match commands::run(args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "error: {}{}",
                page::printable(&format!("{error:#}")),
                hint(&error, is_import)
            );
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// The cure for an error, where it is a command that the libraries know nothing of.
fn hint(error: &anyhow::Error, is_import: bool) -> &'static str {
    let corpus_error = match error.downcast_ref() {
        Some(lbd::Error::Corpus(error)) => Some(error),
        _ => error.downcast_ref(),
    };
    match corpus_error {
        Some(lbd::corpus::Error::NoCorpus { .. }) => {
            "\nName one with --corpus, make one with `lbd add FILE`, or try `lbd demo`."
        }
        Some(lbd::corpus::Error::Unreadable { .. }) if is_import => "\nThe corpus is unchanged.",
        _ => "",
    }
}
