//! What was trained on top of an encoder, as it is kept: a folder with a card and weights.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lbd_core::{Array, fingerprint, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::ops::with_floats;
use crate::{Error, Mode, ModelFiles, Result, Weights};

const FORMAT: u32 = 1;
const CARD: &str = "card.json";
const PARTS: [&str; 2] = ["weights.safetensors", "adapter.safetensors"];

/// What a model is, and how it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    format: u32,
    /// What the output calls it.
    pub name: String,
    /// The encoder that it was trained on: a name and revision on the hub, or a folder.
    pub base: String,
    /// What trained it, such as a command.
    pub command: String,
    /// How many papers it was trained on, and tuned on.
    pub papers: [usize; 2],
    /// Its scores on the papers that it was tuned on.
    pub tuning_scores: BTreeMap<String, f64>,
    base_signature: String,
    /// Of each part.
    checksums: Vec<String>,
    design: serde_json::Value,
}

impl Card {
    /// Records one of its tuning scores, to four places.
    pub fn score(&mut self, name: &str, score: f64) {
        self.tuning_scores.insert(name.into(), (score * 1e4).round() / 1e4);
    }
}

/// A card and its weights, without the encoder.
#[derive(Clone)]
pub struct Tuned {
    /// Its card.
    pub card: Card,
    place: PathBuf,
    parts: Vec<Cow<'static, [u8]>>,
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", fingerprint(bytes))
}

/// Tells pretrained models apart, whatever their names and files, by some gains that adapters do not change.
fn signature(files: &ModelFiles<'_>, weights: &Weights) -> Result<String> {
    let gains = match files.bert_config() {
        Ok(config) => weights.get("embeddings.LayerNorm.weight", &[config.hidden_size])?,
        Err(error) => {
            let config = files.t5_config().map_err(|_| error)?;
            weights.get("encoder.final_layer_norm.weight", &[config.d_model])?
        }
    };
    Ok(format!("{:016x}", with_floats(&gains, |values| lbd_core::checksum(bytemuck::cast_slice(values)))?))
}

impl Tuned {
    /// What was trained on the encoder in `files`. `design` is all else that rebuilds it. `parts` are its own weights as
    /// safetensors, and perhaps those of another model whose adapter it reads through.
    pub fn new(
        files: &ModelFiles<'_>,
        design: &impl Serialize,
        parts: Vec<Cow<'static, [u8]>>,
    ) -> Result<Self> {
        // Through text, so that an f32 keeps its short form.
        let design = serde_json::to_string(design).and_then(|text| serde_json::from_str(&text));
        let card = Card {
            format: FORMAT,
            name: "trained".into(),
            base: files.name(),
            command: String::new(),
            papers: [0; 2],
            tuning_scores: BTreeMap::new(),
            base_signature: signature(files, &files.weights(Mode::Float)?)?,
            checksums: parts.iter().map(|bytes| checksum(bytes)).collect(),
            design: design.map_err(|error| unusable(CARD.as_ref(), error))?,
        };
        Ok(Self { card, place: PathBuf::new(), parts })
    }

    /// One whose files are built into the program.
    pub fn embedded(card: &str, parts: &[&'static [u8]]) -> Result<Self> {
        let card: Card = serde_json::from_str(card).map_err(|error| unusable(CARD.as_ref(), error))?;
        Ok(Self {
            place: card.name.clone().into(),
            card,
            parts: parts.iter().copied().map(Cow::Borrowed).collect(),
        })
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.join(CARD).is_file() {
            return Err(unusable(folder, format!("it is not a folder with a {CARD}")));
        }
        let card: Card = serde_json::from_slice(&Array::map(&folder.join(CARD))?)
            .map_err(|error| unusable(folder, format!("{CARD}: {error}")))?;
        if card.format != FORMAT || card.checksums.is_empty() {
            return Err(unusable(folder, format!("its {CARD} is not of format {FORMAT}")));
        }
        let read = |(file, expected): (&str, &String)| match Array::<u8>::map(&folder.join(file))? {
            bytes if checksum(&bytes) == *expected => Ok(Cow::Owned(bytes.to_vec())),
            _ => Err(unusable(folder, format!("{file} is damaged, or belongs to another card"))),
        };
        let parts = PARTS.into_iter().zip(&card.checksums).map(read).collect::<Result<_>>()?;
        Ok(Self { card, place: folder.to_owned(), parts })
    }

    /// Makes `folder`, and makes sure that [`save`](Self::save) will not find a model there.
    pub fn reserve(folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|error| unusable(folder, error))?;
        match PARTS.iter().chain([&CARD]).any(|file| folder.join(file).exists()) {
            true => Err(Error::Occupied { path: folder.to_owned() }),
            false => Ok(()),
        }
    }

    /// Writes it into `folder`, unless that holds a model. The card comes last, so half a model is never taken for one.
    pub fn save(&self, folder: &Path) -> Result<()> {
        Self::reserve(folder)?;
        for (file, bytes) in PARTS.into_iter().zip(&self.parts) {
            write_atomically(&folder.join(file), |out| out.write_all(bytes))?;
        }
        Ok(write_atomically(&folder.join(CARD), |out| {
            writeln!(out, "{}", serde_json::to_string_pretty(&self.card)?)
        })?)
    }

    /// Its design, if that is a `D`. `purpose` says what a `D` is for, as in "for extraction".
    pub fn design<D: DeserializeOwned>(&self, purpose: &str) -> Result<D> {
        D::deserialize(&self.card.design).map_err(|_| self.unusable(&format!("it is not a model {purpose}")))
    }

    /// Its safetensors files.
    pub fn parts(&self) -> &[Cow<'static, [u8]>] {
        &self.parts
    }

    /// Names all that its output depends on, given the `recipe`: a version of the code that runs it.
    pub fn id(&self, recipe: u32) -> String {
        checksum(
            format!("{recipe} {} {:?} {}", self.card.name, self.card.checksums, self.card.design).as_bytes(),
        )
    }

    /// The error that says why it cannot be used.
    pub fn unusable(&self, reason: &str) -> Error {
        unusable(&self.place, reason)
    }

    /// The weights of its encoder in 8 bits, with `adapter` merged in. `files` must be those that it was trained on.
    pub fn encoder_weights(&self, files: &ModelFiles<'_>, adapter: Option<&[u8]>) -> Result<Weights> {
        let weights = files.weights(Mode::Int8)?;
        if signature(files, &weights)? != self.card.base_signature {
            let Card { name, base, .. } = &self.card;
            return Err(Error::OtherEncoder { model: name.clone(), base: base.clone(), given: files.name() });
        }
        adapter.into_iter().try_fold(weights, |weights, bytes| weights.tuned(&self.place, bytes.to_vec()))
    }

    /// The same, where the adapter is among its own weights.
    pub fn adapted_weights(&self, files: &ModelFiles<'_>) -> Result<Weights> {
        self.encoder_weights(files, self.parts.first().map(AsRef::as_ref))
    }
}

fn unusable(path: &Path, reason: impl ToString) -> Error {
    Error::Unusable { path: path.to_owned(), reason: reason.to_string() }
}
