//! Large files, as streams.

use std::io::{self, Read, Write};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use ureq::Body;
use ureq::http::Response;

use super::{Error, agent};
use crate::{Progress, Stage};

const RETRIES: usize = 2;

/// `None` where the status is one of `absent`.
fn ask(
    absent: &[u16],
    request: impl Fn() -> Result<Response<Body>, ureq::Error>,
) -> Result<Option<Response<Body>>, Error> {
    let mut tries = 0;
    let attempt = || {
        tries += 1;
        let response = request()?;
        match response.status().as_u16() {
            status if absent.contains(&status) => Ok(None),
            status @ 400.. => Err(ureq::Error::StatusCode(status)),
            _ => Ok(Some(response)),
        }
    };
    let delays = ExponentialBuilder::new().with_min_delay(Duration::from_millis(300)).with_max_times(RETRIES);
    let reply =
        attempt.retry(delays).when(|error| !matches!(error, ureq::Error::StatusCode(400..=407))).call();
    reply.map_err(|error| Error::Failed { service: "the server", tries, reason: error.to_string() })
}

/// One header of the reply to a HEAD request, if there is such a public file and it has that header.
pub fn header(address: &str, name: &str) -> Result<Option<String>, Error> {
    let response = ask(&[401, 403, 404], || agent(address).head(address).call())?;
    Ok(response.and_then(|response| Some(response.headers().get(name)?.to_str().ok()?.to_owned())))
}

/// A file that has begun to arrive.
pub struct Download(Body);

impl Download {
    /// `None` if there is no such file.
    pub fn start(address: &str) -> Result<Option<Self>, Error> {
        Ok(ask(&[404], || agent(address).get(address).call())?.map(|response| Self(response.into_body())))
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
