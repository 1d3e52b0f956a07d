//! What a question is given, and the forms of its answer.

use std::sync::Arc;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use lbd::corpus::formats::{ExportFormat, TableFormat, write_papers};
use lbd::generation::ideas::Generator;
use lbd::{Literature, Models, Paper, Progress, Tabulate};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Reply};

use crate::report::Reportable;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    Csv,
    Ris,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Output {
    format: Format,
}

pub(super) struct Desk<'a> {
    pub literature: Literature,
    pub models: &'a Models,
    pub generator: Option<Arc<dyn Generator>>,
    pub progress: &'a dyn Progress,
    pub output: Output,
}

fn download(kind: &'static str, bytes: Vec<u8>) -> Reply {
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, "attachment")], bytes).into_response())
}

impl Desk<'_> {
    pub fn json(&self, answer: &impl Serialize) -> Reply {
        match self.output.format {
            Format::Json => Ok(Json(answer).into_response()),
            _ => Err(Failure::new(StatusCode::BAD_REQUEST, "this answer does not come in that format")),
        }
    }

    pub fn table(&self, answer: &(impl Serialize + Tabulate)) -> Reply {
        if self.output.format != Format::Csv {
            return self.json(answer);
        }
        let mut bytes = Vec::new();
        answer.write_table(TableFormat::Csv, &mut bytes)?;
        download("text/csv; charset=utf-8", bytes)
    }

    /// As RIS it is `papers`, and else it is what `otherwise` gives.
    pub fn papers_or(
        &self,
        papers: impl FnOnce() -> lbd::Result<Vec<Paper>>,
        otherwise: impl FnOnce() -> Reply,
    ) -> Reply {
        if self.output.format != Format::Ris {
            return otherwise();
        }
        let mut bytes = Vec::new();
        write_papers(ExportFormat::Ris, papers()?.into_iter().map(Ok::<_, lbd::Error>), &mut bytes)?;
        download("application/x-research-info-systems; charset=utf-8", bytes)
    }

    pub fn answer(&self, answer: &(impl Reportable + Tabulate)) -> Reply {
        self.papers_or(|| self.literature.papers_named(answer.papers()), || self.table(answer))
    }
}
