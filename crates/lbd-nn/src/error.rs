use std::path::PathBuf;

/// Why a model cannot be had, run or trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file of a model is not on this machine, and cannot be downloaded.
    #[error("{file} of the model {model} is not on this machine, and {reason}. From {address} fetch config.json, model.safetensors and \
        tokenizer.json, and those that it has of modules.json, sentence_bert_config.json, config_sentence_transformers.json and \
        1_Pooling/config.json. Save them under {}, or in a folder that you then name as the model", path.display())]
    Unavailable {
        /// The model's name.
        model: String,
        /// The file's name.
        file: String,
        /// Why it cannot be downloaded.
        reason: String,
        /// Where the model's files are published.
        address: String,
        /// The folder in which they belong.
        path: Box<std::path::Path>,
    },
    /// A name is neither a folder nor a model on the hub.
    #[error(
        "{name:?} is neither a folder nor a public model on the hub, such as sentence-transformers/all-MiniLM-L6-v2"
    )]
    UnknownModel {
        /// As it was given.
        name: String,
    },
    /// A model lacks a file that it must have.
    #[error("the model {model} has no {file}{}", if file.ends_with("safetensors") { "; weights in another format must be converted to it" } else { "" })]
    MissingFile {
        /// The model's name or folder.
        model: String,
        /// The file's name.
        file: String,
    },
    /// A file of a model makes no sense.
    #[error("{} is damaged or belongs to another model: {reason}. Replace it; a downloaded one can be deleted, and is then fetched again", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// A model is of a kind that is not implemented.
    #[error("a model with the {setting} {value:?} is not supported; it must be {supported}")]
    Unsupported {
        /// The setting of its configuration.
        setting: &'static str,
        /// What that is.
        value: String,
        /// What it may be.
        supported: &'static str,
    },
    /// A folder holds no model that can be used.
    #[error("{} is not a usable model: {reason}", path.display())]
    Unusable {
        /// The folder, or the name of a shipped model.
        path: PathBuf,
        /// What is wrong.
        reason: String,
    },
    /// An adapter is given another encoder than its own.
    #[error("{model} was trained on the encoder {base}, and fits no other; train one for {given}")]
    OtherEncoder {
        /// The model's name.
        model: String,
        /// Its own encoder.
        base: String,
        /// The one that was given.
        given: String,
    },
    /// A trained model would be written over.
    #[error("{} already holds a model; name another folder, or delete that one", path.display())]
    Occupied {
        /// The folder.
        path: PathBuf,
    },
    /// A setting or an input is out of range.
    #[error("{name} must be {range}")]
    Parameter {
        /// What it is.
        name: &'static str,
        /// What it may be.
        range: &'static str,
    },
    /// A whole epoch gave a trainable weight no gradient.
    #[error(
        "{weight} got no gradient; the loss does not use it, or uses an operation that has no backward pass"
    )]
    NoGradient {
        /// Its name.
        weight: String,
    },
    /// The loss or its gradient is not finite.
    #[error("training diverged at step {step}; lower the learning rate")]
    Diverged {
        /// Counted from 0.
        step: usize,
    },
    /// A checkpoint cannot be resumed.
    #[error("{} is the checkpoint of other settings or weights; move it, or name another file", path.display())]
    OtherCheckpoint {
        /// The file.
        path: PathBuf,
    },
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] lbd_core::Error),
    /// A tensor operation failed.
    #[error(transparent)]
    Tensor(#[from] candle_core::Error),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] lbd_core::Cancelled),
}

/// The result of loading, running or training a model.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn require(is_sound: bool, name: &'static str, range: &'static str) -> Result<()> {
    is_sound.ok_or(Error::Parameter { name, range })
}

pub(crate) fn unsupported<T>(setting: &'static str, value: &str, supported: &'static str) -> Result<T> {
    Err(Error::Unsupported { setting, value: value.to_owned(), supported })
}

pub(crate) fn damaged(path: &std::path::Path, reason: impl ToString) -> Error {
    Error::Damaged { path: path.to_owned(), reason: reason.to_string() }
}
