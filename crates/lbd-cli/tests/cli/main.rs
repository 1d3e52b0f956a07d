//! The real binary, run as people run it.

mod annotate;
mod chat;
mod demo;
mod extract;
#[cfg(unix)]
mod faults;
mod fetch;
mod ideas;
#[cfg(unix)]
mod limits;
mod meaning;
mod mock;
mod papers;
mod parquet;
mod questions;
mod real_data;
mod review;
mod scoring;
mod serve;
mod story;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const SAMPLE: &str = include_str!("../../../lbd/src/sample.jsonl");

/// An empty folder to work in, and the address of its services.
struct Desk(tempfile::TempDir, Option<String>);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), None)
    }

    fn served_by(server: &mock::Server) -> Self {
        Self(tempfile::tempdir().unwrap(), Some(server.address.clone()))
    }

    /// With the demo's sample in the default corpus.
    fn with_sample() -> Self {
        let desk = Self::new();
        desk.add(SAMPLE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lbd"));
        command.args(args);
        self.prepare(command)
    }

    /// Runs `lbd` from a shell, after `limits` such as "ulimit -f 8".
    #[cfg(unix)]
    fn limited(&self, limits: &str, args: &[&str]) -> Output {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{limits}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_lbd")]).args(args);
        self.prepare(command).output().unwrap()
    }

    fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path()).env_clear();
        // Every service is the desk's own mock, or else an address that cannot be reached at all.
        for service in ["PUBMED", "EUROPEPMC", "OPENALEX", "PUBTATOR", "MESH"] {
            command.env(format!("LBD_{service}_URL"), self.1.as_deref().unwrap_or("no service"));
        }
        command.env("HF_HUB_OFFLINE", "1").env("HF_HOME", self.path("models"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// What a command that succeeds prints.
    #[track_caller]
    fn text(&self, args: &[&str]) -> String {
        succeeded(self.run(args))
    }

    #[track_caller]
    fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[args, &["--json"]].concat())).unwrap()
    }

    /// The message of a command that fails with status 1 and prints no result.
    #[track_caller]
    fn error(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Pipes `content` to `add -`.
    #[track_caller]
    fn add(&self, content: &str) -> Value {
        let mut child = self.command(&["add", "-", "--json"]).spawn().unwrap();
        child.stdin.take().unwrap().write_all(content.as_bytes()).unwrap();
        serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap()
    }

    fn papers(&self) -> u64 {
        self.json(&["info"])["papers"].as_u64().unwrap()
    }

    fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        let mut files: Vec<_> =
            fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        files
    }
}

#[track_caller]
fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// One field of each item of a JSON list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
