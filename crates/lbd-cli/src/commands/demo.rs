//! The first run: the real pipeline on a sample that is built in.

use anyhow::{Result, ensure};
use lbd::corpus::Snapshot;
use lbd::{ConnectParams, DiscoverParams, Literature, Sample, StoryParams, Transaction};

use super::Context;
use crate::render::Tour;

const CORPUS: &str = "demo.lbd";
const ID_PREFIX: &str = "demo-";
/// The year before any record of the sample joins the two.
const UNTIL: i32 = 1985;
const A: &str = "raynaud disease";
const C: &str = "fish oil";

const NEXT: &[&str] = &[
    "discover migraine --type drug",
    "connect migraine magnesium",
    "connect \"raynaud disease\" \"fish oil\"",
    "story migraine magnesium --clique 3",
    "review migraine --papers 8",
    "search '\"blood viscosity\" NOT raynaud'",
    "validate --cut 1983",
    "show demo-001",
    "info",
];

impl Context {
    pub(super) fn demo(&self) -> Result<()> {
        // `LBD_CORPUS` names the user's real corpus, which invented papers must never enter.
        let corpus = if self.global.corpus_is_typed { self.global.corpus.clone() } else { CORPUS.into() };
        let mut transaction = Transaction::create(&corpus)?;
        let before = Snapshot::open(&corpus)?;
        let is_demo = before.places().all(|place| before.id(place).starts_with(ID_PREFIX));
        ensure!(is_demo, "{} holds other papers; give the demo a new folder with --corpus", corpus.display());
        transaction.import(Sample, &*self.progress)?;
        let papers = transaction.commit()?.read;

        let literature = Literature::open(&corpus)?.until(UNTIL);
        let program = std::env::args_os().next().unwrap_or_else(|| "lbd".into());
        let prefix =
            format!("{} --corpus {}", quoted(&program.to_string_lossy()), quoted(&corpus.to_string_lossy()));
        self.print(&Tour {
            notice: Sample::NOTICE,
            papers,
            discover_command: format!("{prefix} discover \"{A}\" --until {UNTIL} --top 3"),
            discovery: literature.discover(A, &DiscoverParams { top: 3, ..DiscoverParams::default() })?,
            connect_command: format!("{prefix} connect \"{A}\" \"{C}\" --until {UNTIL} --top 3 --topics 2"),
            connection: literature.connect(
                A,
                C,
                &ConnectParams { top: 3, topics: 2, ..ConnectParams::default() },
            )?,
            story_command: format!("{prefix} story \"{A}\" \"{C}\" --until {UNTIL} --top 1"),
            stories: literature.story(&[A], &[C], &StoryParams { top: 1, ..StoryParams::default() })?,
            next: NEXT.iter().map(|command| format!("{prefix} {command}")).collect(),
            corpus: corpus.to_string_lossy().into_owned(),
        })
    }
}

/// `word` as one argument of a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
