//! Polite HTTP: paced, retried, and never repeating a key.

mod download;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

pub use self::download::{Download, header};
use crate::{Cancelled, Progress};

const USER_AGENT: &str = concat!("lbd/", env!("CARGO_PKG_VERSION"));
const MAX_REPLY_BYTES: u64 = 512 << 20;
const PATIENCE: Duration = Duration::from_secs(60);
/// A service that asks for a longer wait has closed its budget for the day.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
/// A wait is broken this often, to see whether anyone still wants the reply.
const NAP: Duration = Duration::from_millis(200);
const QUOTED_BYTES: usize = 200;

/// Why a request got no usable reply. Its text never holds the key.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The service could not be reached, or kept failing.
    #[error("{service} failed {tries} {}: {reason}", if *tries == 1 { "time" } else { "times" })]
    Failed {
        /// Its name.
        service: &'static str,
        /// How often it was asked.
        tries: usize,
        /// What went wrong the last time.
        reason: String,
    },
    /// The service will not answer this request.
    #[error("{service} refused the request with status {status}: {reason}")]
    Refused {
        /// Its name.
        service: &'static str,
        /// The HTTP status.
        status: u16,
        /// The start of its reply.
        reason: String,
    },
    /// The service takes no more requests for a long time.
    #[error("the allowance of {service} is spent; it asks to wait {} minutes", wait.as_secs().div_ceil(60))]
    Spent {
        /// Its name.
        service: &'static str,
        /// How long it asks to be left alone.
        wait: Duration,
    },
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// How to speak to one service.
#[derive(Clone)]
pub struct Service {
    /// What to call it in messages.
    pub name: &'static str,
    /// The address that paths are appended to.
    pub base: String,
    /// The least time from one reply to the next request.
    pub interval: Duration,
    /// Parameters to send with every request.
    pub parameters: Vec<(&'static str, String)>,
    /// Sent as `api_key` or as a [bearer](Client::bearing) token, and blanked out of every message.
    pub key: Option<String>,
    /// How often to try again after a fault that may pass.
    pub retries: usize,
    /// Once this is cancelled, nothing is tried again.
    pub progress: Arc<dyn Progress>,
}

/// How a request carries its parameters.
#[derive(Clone, Copy, Debug)]
pub enum Method<'a> {
    /// In the address.
    Get,
    /// As a form, for those too long for an address.
    Post,
    /// In the address, with this JSON as the body.
    Json(&'a str),
}

/// A connection to one [`Service`]. Requests from several threads take turns.
pub struct Client {
    service: Service,
    agent: ureq::Agent,
    next_turn: Mutex<Instant>,
    is_bearer: bool,
}

struct Reply {
    status: u16,
    retry_after: Option<Duration>,
    body: Vec<u8>,
}

fn agent(address: &str) -> ureq::Agent {
    settings(address, PATIENCE).build().new_agent()
}

fn settings(address: &str, patience: Duration) -> ConfigBuilder<AgentScope> {
    let config = ureq::Agent::config_builder()
        .user_agent(USER_AGENT)
        .http_status_as_error(false)
        .timeout_connect(Some(PATIENCE / 4))
        .timeout_recv_response(Some(patience))
        .timeout_per_read(Some(patience))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
    let host = address.parse::<ureq::http::Uri>().ok().and_then(|address| address.host().map(str::to_owned));
    if matches!(host.as_deref(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        config.proxy(None)
    } else {
        config
    }
}

impl Client {
    /// Makes no request yet. Proxies are taken from the usual environment variables.
    pub fn new(service: Service) -> Self {
        Self { agent: agent(&service.base), service, next_turn: Mutex::new(Instant::now()), is_bearer: false }
    }

    /// For a service that takes its key as a bearer token, and may think for as long as `patience`. No redirect is followed,
    /// so no other host sees a request, and one that times out is not made again.
    pub fn bearing(service: Service, patience: Duration) -> Self {
        let agent = settings(&service.base, patience).max_redirects(0).build().new_agent();
        Self { agent, service, next_turn: Mutex::new(Instant::now()), is_bearer: true }
    }

    /// Requests `path` until `parse` accepts the reply. Services send errors with status 200 too, so a
    /// reply that does not parse is retried like a lost connection, a 429 or a 5xx.
    pub fn request<T>(
        &self,
        method: Method<'_>,
        path: &str,
        parameters: &[(&str, &str)],
        parse: impl Fn(&[u8]) -> Result<T, String>,
    ) -> Result<T, Error> {
        let service = self.service.name;
        let mut delays = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(500))
            .with_max_times(self.service.retries)
            .build();
        let mut tries = 0;
        loop {
            tries += 1;
            let (reason, asked_wait) = match self.send(method, path, parameters) {
                Err(error) if self.is_final(&error) => {
                    return Err(Error::Failed {
                        service,
                        tries,
                        reason: self.quoted(error.to_string().as_bytes()),
                    });
                }
                Err(error) => (self.quoted(error.to_string().as_bytes()), None),
                Ok(Reply { status: 200..300, body, .. }) => match parse(&body) {
                    Ok(parsed) => return Ok(parsed),
                    Err(reason) => (self.quoted(reason.as_bytes()), None),
                },
                Ok(Reply { retry_after: Some(wait), .. }) if wait > LONGEST_WAIT => {
                    return Err(Error::Spent { service, wait });
                }
                Ok(Reply { status: status @ (408 | 429 | 500..), retry_after, body }) => {
                    (format!("status {status}: {}", self.quoted(&body)), retry_after)
                }
                Ok(Reply { status, body, .. }) => {
                    return Err(Error::Refused { service, status, reason: self.quoted(&body) });
                }
            };
            let delay = delays.next().ok_or(Error::Failed { service, tries, reason })?;
            self.wait(delay.max(asked_wait.unwrap_or_default()))?;
        }
    }

    fn wait(&self, time: Duration) -> Result<(), Cancelled> {
        let end = Instant::now() + time;
        while !self.service.progress.is_cancelled() {
            let Some(left) = end.checked_duration_since(Instant::now()) else { return Ok(()) };
            std::thread::sleep(left.min(NAP));
        }
        Err(Cancelled)
    }

    fn is_final(&self, error: &ureq::Error) -> bool {
        matches!(error, ureq::Error::BadUri(_) | ureq::Error::Http(_) | ureq::Error::BodyExceedsLimit(_))
            || (self.is_bearer && matches!(error, ureq::Error::Timeout(_)))
    }

    fn authorized<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        match self.service.key.as_ref().filter(|_| self.is_bearer) {
            Some(key) => request.header("Authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    fn send(
        &self,
        method: Method<'_>,
        path: &str,
        parameters: &[(&str, &str)],
    ) -> Result<Reply, ureq::Error> {
        let Service { base, interval, parameters: standing, key, .. } = &self.service;
        let address = format!("{}/{path}", base.trim_end_matches('/'));
        let standing = standing
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .chain(key.as_deref().filter(|_| !self.is_bearer).map(|key| ("api_key", key)));
        let parameters = parameters.iter().copied().chain(standing);
        let mut next_turn = self.next_turn.lock().unwrap_or_else(PoisonError::into_inner);
        std::thread::sleep(next_turn.saturating_duration_since(Instant::now()));
        let response = match method {
            Method::Get => self.authorized(self.agent.get(address)).query_pairs(parameters).call(),
            Method::Post => self.authorized(self.agent.post(address)).send_form(parameters),
            Method::Json(body) => self
                .authorized(self.agent.post(address))
                .query_pairs(parameters)
                .content_type("application/json")
                .send(body),
        };
        // Counted from the reply, the pace holds at the server however long a connection took to open.
        *next_turn = Instant::now() + *interval;
        let mut response = response?;
        let retry_after = response.headers().get("retry-after").and_then(|value| {
            let value = value.to_str().ok()?.trim();
            let until_date = || httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok();
            value.parse().ok().map(Duration::from_secs).or_else(until_date)
        });
        let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec()?;
        Ok(Reply { status: response.status().as_u16(), retry_after, body })
    }

    /// The start of a reply or a message, on one line and without the key.
    fn quoted(&self, bytes: &[u8]) -> String {
        let mut text = String::from_utf8_lossy(bytes).into_owned();
        // An address spells punctuation in its own way, so the key's other parts are blanked one by one.
        let key = self.service.key.as_deref().unwrap_or_default();
        for secret in [key]
            .into_iter()
            .chain(key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| part.len() > 2))
        {
            if !secret.is_empty() {
                text = text.replace(secret, "[key]");
            }
        }
        text[..text.floor_char_boundary(QUOTED_BYTES)].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
