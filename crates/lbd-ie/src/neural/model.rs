//! A trained model as it is kept: a folder with a card and weights.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lbd_core::{Array, fingerprint, write_atomically};
use lbd_nn::{Mode, ModelFiles};
use serde::{Deserialize, Serialize};

use super::encoder::Encoder;
use super::{full_text, tagger};
use crate::{Discipline, Error, Result};

const FORMAT: u32 = 1;
/// Raise it with any change to what the same weights would find, so that nothing that was kept is taken for current.
const RECIPE: u32 = 1;
const CARD: &str = "card.json";
const WEIGHTS: &str = "weights.safetensors";
const ADAPTER: &str = "adapter.safetensors";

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
    /// Of its weights, and of the adapter under them.
    checksums: Vec<String>,
    pub(super) design: Design,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Design {
    Tagger(tagger::Design),
    FullText(full_text::Design),
}

/// A card and its weights, without the encoder.
#[derive(Clone)]
pub struct Model {
    pub(super) card: Card,
    place: PathBuf,
    /// Its own, and then perhaps those of a tagger whose adapter it reads through.
    pub(super) weights: Vec<Cow<'static, [u8]>>,
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:032x}", fingerprint(bytes))
}

/// Tells encoders apart, whatever their names and files.
fn signature(files: &ModelFiles<'_>) -> Result<String> {
    Ok(format!("{:016x}", files.bert_config()?.signature(&files.weights(Mode::Float)?)?))
}

impl Model {
    /// The shipped tagger for computer science, trained on SciERC and CSAbstruct.
    pub fn science() -> Self {
        Self::shipped(
            include_str!("../../models/science/card.json"),
            &[include_bytes!("../../models/science/weights.safetensors")],
        )
    }

    /// The shipped tagger for biomedicine, trained on BioRED, BC5CDR and structured abstracts.
    pub fn biomedical() -> Self {
        let weights = include_bytes!("../../models/biomedical/weights.safetensors");
        Self::shipped(include_str!("../../models/biomedical/card.json"), &[weights])
    }

    /// The shipped model for whole papers on machine learning, trained on SciREX.
    pub fn full_text() -> Self {
        let weights = include_bytes!("../../models/full-text/weights.safetensors");
        let adapter = include_bytes!("../../models/full-text/adapter.safetensors");
        Self::shipped(include_str!("../../models/full-text/card.json"), &[weights, adapter])
    }

    /// The shipped tagger for a field.
    pub fn tagger_for(discipline: Discipline) -> Self {
        match discipline {
            Discipline::Science => Self::science(),
            Discipline::Biomedical => Self::biomedical(),
        }
    }

    fn shipped(card: &str, weights: &[&'static [u8]]) -> Self {
        let card: Card = serde_json::from_str(card).expect("a test reads the shipped cards");
        Self {
            place: card.name.clone().into(),
            card,
            weights: weights.iter().copied().map(Cow::Borrowed).collect(),
        }
    }

    /// The shipped model that is called `name`, or else the one in that folder.
    pub fn named(name: &Path) -> Result<Self> {
        match name.to_str() {
            Some("science") => Ok(Self::science()),
            Some("biomedical") => Ok(Self::biomedical()),
            Some("full-text") => Ok(Self::full_text()),
            _ => Self::open(name),
        }
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        let unusable = |reason: String| Error::Model { path: folder.to_owned(), reason };
        if !folder.join(CARD).is_file() {
            return Err(unusable(format!(
                "it is not science, biomedical or full-text, nor a folder with a {CARD}"
            )));
        }
        let card: Card = serde_json::from_slice(&Array::map(&folder.join(CARD))?)
            .map_err(|error| unusable(format!("{CARD}: {error}")))?;
        if card.format != FORMAT || card.checksums.is_empty() {
            return Err(unusable(format!("its {CARD} is not of format {FORMAT}")));
        }
        let read = |(file, expected): (&str, &String)| match Array::<u8>::map(&folder.join(file))? {
            bytes if checksum(&bytes) == *expected => Ok(Cow::Owned(bytes.to_vec())),
            _ => Err(unusable(format!("{file} is damaged, or belongs to another card"))),
        };
        let weights = [WEIGHTS, ADAPTER].into_iter().zip(&card.checksums).map(read).collect::<Result<_>>()?;
        Ok(Self { card, place: folder.to_owned(), weights })
    }

    pub(super) fn new(
        files: &ModelFiles<'_>,
        design: Design,
        weights: Vec<Cow<'static, [u8]>>,
    ) -> Result<Self> {
        let card = Card {
            format: FORMAT,
            name: "trained".into(),
            base: files.name(),
            command: String::new(),
            papers: [0; 2],
            tuning_scores: BTreeMap::new(),
            base_signature: signature(files)?,
            checksums: weights.iter().map(|bytes| checksum(bytes)).collect(),
            design,
        };
        Ok(Self { card, place: PathBuf::new(), weights })
    }

    /// Makes `folder`, and makes sure that [`save`](Self::save) will not find a model there.
    pub fn reserve(folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::Model { path: folder.to_owned(), reason: error.to_string() })?;
        if [CARD, WEIGHTS, ADAPTER].iter().any(|file| folder.join(file).exists()) {
            Err(Error::Occupied { path: folder.to_owned() })
        } else {
            Ok(())
        }
    }

    /// Writes it into `folder`, unless that holds a model. The card comes last, so half a model is never taken for one.
    pub fn save(&self, folder: &Path) -> Result<()> {
        Self::reserve(folder)?;
        for (file, bytes) in [WEIGHTS, ADAPTER].into_iter().zip(&self.weights) {
            write_atomically(&folder.join(file), |out| out.write_all(bytes))?;
        }
        Ok(write_atomically(&folder.join(CARD), |out| {
            writeln!(out, "{}", serde_json::to_string_pretty(&self.card)?)
        })?)
    }

    /// Its card.
    pub fn card(&self) -> &Card {
        &self.card
    }

    /// Its card, to be filled in.
    pub fn card_mut(&mut self) -> &mut Card {
        &mut self.card
    }

    /// Whether it is for [`FullText`](super::FullText), and not for a [`Tagger`](super::Tagger).
    pub fn is_for_full_text(&self) -> bool {
        matches!(self.card.design, Design::FullText(_))
    }

    /// Whether it has learned from citances, and so should be given them.
    pub fn reads_citances(&self) -> bool {
        matches!(&self.card.design, Design::FullText(design) if design.signals.reads_citances())
    }

    /// Names all that its output depends on.
    pub fn id(&self) -> String {
        checksum(
            format!("{RECIPE} {} {:?} {:?}", self.card.name, self.card.checksums, self.card.design)
                .as_bytes(),
        )
    }

    pub(super) fn unusable(&self, reason: &str) -> Error {
        Error::Model { path: self.place.clone(), reason: reason.into() }
    }

    /// The weights that hold its adapter. Only a model for full text may have none.
    pub(super) fn adapter(&self) -> Option<&Cow<'static, [u8]>> {
        self.weights.get(usize::from(self.is_for_full_text()))
    }

    /// Its encoder in 8 bits, with its adapter.
    pub(super) fn encoder(&self, files: &ModelFiles<'_>) -> Result<(Encoder, lbd_nn::Weights)> {
        let other = || Error::OtherEncoder {
            model: self.card.name.clone(),
            base: self.card.base.clone(),
            given: files.name(),
        };
        let (mut weights, adapter) = (files.weights(Mode::Int8)?, self.adapter());
        if signature(files)? != self.card.base_signature {
            return Err(other());
        }
        if let Some(bytes) = adapter {
            weights = weights.tuned(&self.place, bytes.to_vec())?;
        }
        Ok((Encoder::new(files, &weights, adapter.is_some())?, weights))
    }
}
