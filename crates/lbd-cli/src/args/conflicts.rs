//! The options that do not go together.

use super::{Add, Args, Command, Evaluate, Extract, Global, Mapping, Mode, Search};

impl Args {
    pub(super) fn conflict(&self) -> Option<&'static str> {
        let is_table = self.global.table().is_some();
        let Global { json, csv, parquet, export, html, until, within, .. } = &self.global;
        let is_question = matches!(
            self.command,
            Command::Search(_)
                | Command::Discover(_)
                | Command::Connect(_)
                | Command::Story(_)
                | Command::Review(_)
                | Command::Ideas(_)
        );
        let is_list = is_question
            || matches!(
                self.command,
                Command::Export { .. }
                    | Command::Score(_)
                    | Command::Validate(_)
                    | Command::Extract(_)
                    | Command::Evaluate(
                        Evaluate::Tagger(_)
                            | Evaluate::FullText(_)
                            | Evaluate::Review(_)
                            | Evaluate::Ideas(_)
                    )
            );
        let changes_papers = matches!(self.command, Command::Add(_) | Command::Remove { .. });
        let is_one_file = |add: &Add| matches!(&add.paths[..], [path] if !path.is_dir());
        match &self.command {
            _ if [*json, *csv, *parquet, export.is_some(), html.is_some()]
                .iter()
                .filter(|&&is_asked| is_asked)
                .count()
                > 1 =>
            {
                Some("choose one of --json, --csv, --parquet, --export and --html")
            }
            Command::Extract(Extract { all: true, .. }) if html.is_some() => {
                Some("--html goes with the ids of some papers, and not with --all")
            }
            _ if html.is_some()
                && !is_question
                && !matches!(self.command, Command::Validate(_) | Command::Extract(_)) =>
            {
                Some("--html goes with search, discover, connect, validate, story, review, extract and ideas")
            }
            _ if is_table && !is_list => Some(
                "--csv and --parquet go with search, discover, connect, story, review, ideas, score, validate, extract, export, and evaluate tagger, full-text, review or ideas",
            ),
            _ if export.is_some() && !is_question => {
                Some("--export goes with search, discover, connect, story, review and ideas")
            }
            _ if changes_papers && (until.is_some() || within.is_some()) => {
                Some("--until and --within limit questions; they do not limit add or remove")
            }
            Command::Export { format, .. } if is_table && format.papers().is_none() => {
                Some("choose one of --csv, --parquet and --format")
            }
            Command::Extract(Extract { results: true, .. }) if !is_table => {
                Some("--results goes with --csv or --parquet")
            }
            Command::Extract(Extract { instances: true, .. }) if is_table => {
                Some("--instances prints JSON lines, and no table")
            }
            Command::Annotate(_) if until.is_some() || within.is_some() => {
                Some("--until and --within do not limit annotate")
            }
            Command::Export { format, query, mapping, .. }
                if format.papers().is_some() && (query.is_some() || *mapping != Mapping::default()) =>
            {
                Some("the options of a map go with --format vosviewer or graphml")
            }
            Command::Add(add) if add.attach_to.is_some() && !is_one_file(add) => {
                Some("--attach-to takes one file; for several, see --attach")
            }
            Command::Extract(Extract { ids, .. }) if ids.len() > 1 && ids.iter().any(|id| id == "-") => {
                Some("give extract either ids or -, and not both")
            }
            Command::Search(Search { mode: Mode::Keyword, model, .. }) if model != lbd::nn::MINI_LM => {
                Some("--model goes with --mode semantic or --mode hybrid")
            }
            _ => None,
        }
    }
}
