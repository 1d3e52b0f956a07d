//! The files of one model.

use std::path::PathBuf;

use lbd_core::{Array, Progress, Silent, fingerprint};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::error::damaged;
use crate::hub::Repository;
use crate::{BertConfig, Error, Mode, Result, T5Config, Tokenizer, Weights};

const CONFIG: &str = "config.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
const TOKENIZER: &str = "tokenizer.json";

/// A model as `transformers` saves it, in a folder or on the [hub](crate::Hub).
pub struct ModelFiles<'a> {
    place: Place,
    progress: &'a dyn Progress,
}

enum Place {
    Folder(PathBuf),
    Hub(Repository),
}

#[derive(Deserialize)]
struct TokenizerConfig {
    do_lower_case: Option<bool>,
}

impl<'a> ModelFiles<'a> {
    /// The model in `folder`.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { place: Place::Folder(folder.into()), progress: &Silent }
    }

    pub(crate) fn on_hub(repository: Repository, progress: &'a dyn Progress) -> Self {
        Self { place: Place::Hub(repository), progress }
    }

    /// What finds it again: its name and revision on the hub, or the whole path of its folder.
    pub fn name(&self) -> String {
        match &self.place {
            Place::Folder(folder) => {
                std::path::absolute(folder).as_ref().unwrap_or(folder).display().to_string()
            }
            Place::Hub(repository) => format!("{}@{}", repository.name, repository.revision),
        }
    }

    /// Names this very model: by its commit, or in a folder by a hash of its weights, configuration and tokenizer.
    pub fn id(&self) -> Result<String> {
        if let Place::Hub(Repository { name, revision, .. }) = &self.place
            && revision != "main"
        {
            return Ok(format!("{name}@{revision}"));
        }
        let hash = |file| {
            Ok(format!(
                "{:032x}",
                self.find(file, false)?
                    .map(|path| Array::map(&path))
                    .transpose()?
                    .map_or(0, |bytes| fingerprint(&bytes))
            ))
        };
        [WEIGHTS, CONFIG, TOKENIZER, "vocab.txt", "tokenizer_config.json"].into_iter().map(hash).collect()
    }

    /// The configuration of an encoder.
    pub fn bert_config(&self) -> Result<BertConfig> {
        let config: BertConfig = parse(self.required(CONFIG)?)?;
        config.check().map(|_| config)
    }

    /// The configuration of a T5.
    pub fn t5_config(&self) -> Result<T5Config> {
        let config: T5Config = parse(self.required(CONFIG)?)?;
        config.check().map(|()| config)
    }

    /// Its weights.
    pub fn weights(&self, mode: Mode) -> Result<Weights> {
        Weights::open(&self.required(WEIGHTS)?, mode)
    }

    /// Its weights, frozen and [quantised](Weights::quantized), under new adapters of `rank` that are drawn from `seed`.
    pub fn weights_to_adapt(&self, rank: usize, seed: u64) -> Result<Weights> {
        Ok(self.weights(Mode::Adapt { rank })?.quantized().with_seed(seed))
    }

    /// Its tokenizer.
    pub fn tokenizer(&self) -> Result<Tokenizer> {
        if self.find(TOKENIZER, false)?.is_none()
            && let Some(pieces) = self.find("vocab.txt", false)?
        {
            let config = self.settings::<TokenizerConfig>("tokenizer_config.json")?;
            // A cased vocabulary has capitals outside its special tokens.
            let is_cased = || {
                std::fs::read_to_string(&pieces).is_ok_and(|pieces| {
                    pieces.lines().any(|piece| piece.starts_with(|c: char| c.is_ascii_uppercase()))
                })
            };
            return Tokenizer::of_word_pieces(
                &pieces,
                config.and_then(|config| config.do_lower_case).unwrap_or_else(|| !is_cased()),
            );
        }
        Tokenizer::open(&self.required(TOKENIZER)?)
    }

    /// The content of a JSON file, if it has that file.
    pub fn settings<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        self.find(file, false)?.map(parse).transpose()
    }

    fn find(&self, file: &str, is_required: bool) -> Result<Option<PathBuf>> {
        match &self.place {
            Place::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
            Place::Hub(repository) => repository.file(file, is_required, self.progress),
        }
    }

    fn required(&self, file: &str) -> Result<PathBuf> {
        self.find(file, true)?.ok_or(Error::MissingFile { model: self.name(), file: file.to_owned() })
    }
}

fn parse<T: DeserializeOwned>(path: PathBuf) -> Result<T> {
    serde_json::from_slice(&Array::map(&path)?).map_err(|error| damaged(&path, error))
}
