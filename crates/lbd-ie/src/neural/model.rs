//! The models for extraction, shipped or trained.

use std::borrow::Cow;
use std::path::Path;

use lbd_nn::{Card, ModelFiles, Tuned};
use serde::{Deserialize, Serialize};

use super::encoder::Encoder;
use super::{full_text, tagger};
use crate::{Discipline, Error, Result};

/// Raise it with any change to what the same weights would find, so that nothing that was kept is taken for current.
const RECIPE: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Design {
    Tagger(tagger::Design),
    FullText(full_text::Design),
}

/// A card and its weights, without the encoder.
#[derive(Clone)]
pub struct Model {
    pub(super) tuned: Tuned,
    pub(super) design: Design,
}

impl From<Model> for Tuned {
    fn from(model: Model) -> Self {
        model.tuned
    }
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

    /// The shipped model for whole papers that goes with this tagger, if any does.
    pub fn partner(&self) -> Option<Self> {
        (self.id() == Self::science().id()).then(Self::full_text)
    }

    fn shipped(card: &str, weights: &[&'static [u8]]) -> Self {
        let model = Tuned::embedded(card, weights).map_err(Error::from).and_then(Self::of_tuned);
        model.expect("a test reads the shipped cards")
    }

    fn of_tuned(tuned: Tuned) -> Result<Self> {
        Ok(Self { design: tuned.design("for extraction")?, tuned })
    }

    /// The shipped model that is called `name`, or else the one in that folder.
    pub fn named(name: &Path) -> Result<Self> {
        match name.to_str() {
            Some("science") => Ok(Self::science()),
            Some("biomedical") => Ok(Self::biomedical()),
            Some("full-text") => Ok(Self::full_text()),
            _ if name.is_dir() => Self::open(name),
            _ => {
                let reason = "it is not science, biomedical or full-text, nor a folder".into();
                Err(lbd_nn::Error::Unusable { path: name.to_owned(), reason }.into())
            }
        }
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::of_tuned(Tuned::open(folder)?)
    }

    pub(super) fn new(
        files: &ModelFiles<'_>,
        design: Design,
        weights: Vec<Cow<'static, [u8]>>,
    ) -> Result<Self> {
        Ok(Self { tuned: Tuned::new(files, &design, weights)?, design })
    }

    /// Writes it into `folder`, unless that holds a model.
    pub fn save(&self, folder: &Path) -> Result<()> {
        Ok(self.tuned.save(folder)?)
    }

    /// Its card.
    pub fn card(&self) -> &Card {
        &self.tuned.card
    }

    /// Whether it is for [`FullText`](super::FullText), and not for a [`Tagger`](super::Tagger).
    pub fn is_for_full_text(&self) -> bool {
        matches!(self.design, Design::FullText(_))
    }

    /// Whether it has learned from citances, and so should be given them.
    pub fn reads_citances(&self) -> bool {
        matches!(&self.design, Design::FullText(design) if design.signals.reads_citances())
    }

    /// Names all that its output depends on.
    pub fn id(&self) -> String {
        self.tuned.id(RECIPE)
    }

    pub(super) fn unusable(&self, reason: &str) -> Error {
        self.tuned.unusable(reason).into()
    }

    /// The weights that hold its adapter. Only a model for full text may have none.
    pub(super) fn adapter(&self) -> Option<&Cow<'static, [u8]>> {
        self.tuned.parts().get(usize::from(self.is_for_full_text()))
    }

    /// Its encoder in 8 bits, with its adapter.
    pub(super) fn encoder(&self, files: &ModelFiles<'_>) -> Result<(Encoder, lbd_nn::Weights)> {
        let adapter = self.adapter().map(AsRef::as_ref);
        let weights = self.tuned.encoder_weights(files, adapter)?;
        Ok((Encoder::new(files, &weights, adapter.is_some())?, weights))
    }
}
