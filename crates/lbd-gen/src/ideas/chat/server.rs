//! The chat completions of OpenAI's protocol, as local servers really give them.

use std::time::Duration;

use lbd_core::http::{self, Client, Method, Service};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::ChatParams;
use super::prompts::Prompt;
use crate::{Error, Result};

/// A model on a laptop's processor can take minutes.
const PATIENCE: Duration = Duration::from_secs(600);
const RETRIES: usize = 4;
/// No tokenizer fits this many bytes of English into a token on average, so a server that counts fewer has cut the prompt.
const BYTES_PER_TOKEN: usize = 10;
const REASONING_ENDS: [&str; 3] = ["</think>", "</thinking>", "</reasoning>"];

#[derive(Deserialize)]
struct Models {
    data: Vec<Model>,
}

#[derive(Deserialize)]
struct Model {
    id: String,
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Choice {
    message: Said,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
}

#[derive(Deserialize)]
struct Usage {
    #[serde(default)]
    prompt_tokens: usize,
}

pub(super) struct Server {
    client: Client,
    pub model: String,
    tokens: usize,
    seed: u64,
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    serde_json::from_slice(body)
        .map_err(|_| format!("the reply is not of OpenAI's protocol: {}", String::from_utf8_lossy(body)))
}

/// People give the server, its API, or the whole address of a completion.
fn base(address: &str) -> Result<String> {
    let address = address.trim().trim_end_matches('/').trim_end_matches("/chat/completions");
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    if !["http", "https"].contains(&scheme.to_lowercase().as_str())
        || rest.is_empty()
        || rest.contains(['?', '#'])
    {
        return Err(Error::Address);
    }
    Ok(if rest.contains('/') { address.to_owned() } else { format!("{address}/v1") })
}

impl Server {
    pub fn new(ChatParams { address, key, model, tokens, seed, .. }: &ChatParams) -> Result<Self> {
        let service = Service {
            progress: std::sync::Arc::new(lbd_core::Silent),
            name: "the chat server",
            base: base(address)?,
            interval: Duration::ZERO,
            parameters: Vec::new(),
            key: key.as_deref().map(str::trim).filter(|key| !key.is_empty()).map(String::from),
            retries: RETRIES,
        };
        let client = Client::bearing(service, PATIENCE);
        let only_model = || {
            let Models { data } = client.request(Method::Get, "models", &[], parse)?;
            match <[_; 1]>::try_from(data) {
                Ok([Model { id }]) => Ok(id),
                Err(all) => {
                    Err(Error::WhichModel { offered: all.into_iter().map(|model| model.id).collect() })
                }
            }
        };
        Ok(Self { model: model.clone().map_or_else(only_model, Ok)?, client, tokens: *tokens, seed: *seed })
    }

    /// One sample, without its reasoning and on one line. Servers ignore or refuse `n`, so each is a request.
    pub fn ask(&self, prompt: &Prompt, sample: usize) -> Result<String> {
        let seed = (self.seed.wrapping_mul(1000).wrapping_add(sample as u64)) % (1 << 31);
        let send = |limit: &str| {
            let body = json!({"model": self.model, "messages": prompt, limit: self.tokens, "seed": seed, "stream": false});
            self.client.request(Method::Json(&body.to_string()), "chat/completions", &[], parse::<Completion>)
        };
        // OpenAI's reasoning models refuse the limit's old name, which is the only one that other servers know.
        let Completion { choices, usage } = match send("max_tokens") {
            Err(http::Error::Refused { status: 400, reason, .. })
                if reason.contains("max_completion_tokens") =>
            {
                send("max_completion_tokens")
            }
            reply => reply,
        }?;
        if let Some(tokens) =
            usage.map(|it| it.prompt_tokens).filter(|it| (1..prompt.bytes() / BYTES_PER_TOKEN).contains(it))
        {
            return Err(Error::PromptCut { tokens });
        }
        let none = |reason| Err(Error::NoReply { reason });
        let Some(Choice { message, finish_reason }) = choices.into_iter().next() else {
            return none("it was empty");
        };
        let content = message.content.unwrap_or_default();
        let answer =
            REASONING_ENDS.iter().fold(&*content, |text, end| text.rsplit(end).next().unwrap_or(text));
        match finish_reason.as_deref() {
            Some("length") => {
                none("it ran past the limit on tokens, perhaps while reasoning; raise the limit")
            }
            Some("content_filter") => none("the server's content filter stopped it"),
            _ if answer.trim_start().starts_with("<think") => none("it held only reasoning"),
            _ if !answer.contains(char::is_alphanumeric) => none("it was empty"),
            _ => Ok(Vec::from_iter(answer.split_whitespace()).join(" ")),
        }
    }
}
