//! Large files, as streams.

use std::io::{self, Read, Write};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use ureq::Body;
use ureq::http::Response;

use super::{Error, agent};
use crate::{Progress, Stage};

const RETRIES: usize = 2;

/// `None` where the server says that there is no such file.
fn ask(request: impl Fn() -> Result<Response<Body>, ureq::Error>) -> Result<Option<Response<Body>>, Error> {
    let attempt = || match request()? {
        // The Hugging Face hub answers 401 for a model that does not exist.
        response if [401, 404].contains(&response.status().as_u16()) => Ok(None),
        response if response.status().as_u16() >= 400 => {
            Err(ureq::Error::StatusCode(response.status().as_u16()))
        }
        response => Ok(Some(response)),
    };
    let delays = ExponentialBuilder::new().with_min_delay(Duration::from_millis(300)).with_max_times(RETRIES);
    attempt.retry(delays).call().map_err(|error| Error::Failed {
        service: "the server",
        tries: RETRIES + 1,
        reason: error.to_string(),
    })
}

/// One header of the reply to a HEAD request, if there is such a file and it has that header.
pub fn header(address: &str, name: &str) -> Result<Option<String>, Error> {
    Ok(ask(|| agent(address).head(address).call())?
        .and_then(|response| Some(response.headers().get(name)?.to_str().ok()?.to_owned())))
}

/// A file that has begun to arrive.
pub struct Download(Body);

impl Download {
    /// `None` if there is no such file.
    pub fn start(address: &str) -> Result<Option<Self>, Error> {
        Ok(ask(|| agent(address).get(address).call())?.map(|response| Self(response.into_body())))
    }

    /// It is an error if the file ends early, or if `progress` cancels.
    pub fn copy_to(self, out: &mut dyn Write, stage: &str, progress: &dyn Progress) -> io::Result<()> {
        let stage = Stage::begin(progress, stage, self.0.content_length().unwrap_or(0) as usize);
        let mut body = self.0.into_reader();
        while let copied @ 1.. = io::copy(&mut body.by_ref().take(1 << 20), out)? {
            stage.advance(copied as usize).map_err(io::Error::other)?;
        }
        Ok(())
    }
}
