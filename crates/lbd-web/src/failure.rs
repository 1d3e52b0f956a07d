//! A request that has no answer.

use std::error::Error;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

pub(crate) type Reply = Result<Response, Failure>;

#[derive(Debug, Serialize)]
pub(crate) struct Failure {
    #[serde(skip)]
    status: StatusCode,
    error: String,
    /// For a name that no paper mentions.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown: Option<Unknown>,
}

#[derive(Debug, Serialize)]
struct Unknown {
    name: String,
    near: Vec<String>,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, error: message.into(), unknown: None }
    }

    /// Says what happened before it.
    pub fn after(self, news: &str) -> Self {
        Self { error: format!("{news}: {}", self.error), ..self }
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error: &(dyn Error + 'static) = &error;
        let causes = std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string);
        let unknown = match error.downcast_ref() {
            Some(lbd::Error::UnknownConcept { name, near }) => {
                Some(Unknown { name: name.clone(), near: near.clone() })
            }
            _ => None,
        };
        Self { unknown, ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, Vec::from_iter(causes).join(": ")) }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
