//! All that training must remember, and its checkpoint.

use std::collections::BTreeMap;
use std::path::Path;

use candle_core::{Tensor, Var};
use lbd_core::{Array, Format};
use serde::{Deserialize, Serialize};

use super::Epoch;
use crate::ops::with_floats;
use crate::{Error, Result};

const CHECKPOINT: Format = Format::new(b"training", 1);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// A hash of the settings and of the weights at the start.
    pub run: u128,
    pub step: usize,
    /// The sum over this epoch's steps.
    pub loss: f64,
    pub epochs: Vec<Epoch>,
    /// For each weight, how many gradients it has had.
    pub updates: Vec<u64>,
}

/// Each vector holds a value for every weight, end to end in the order of their names.
pub(super) struct State {
    pub weights: BTreeMap<String, Var>,
    pub moments: [Vec<f32>; 2],
    /// Empty until an epoch has a score.
    pub best: Vec<f32>,
    pub tally: Tally,
}

struct Checkpoint {
    weights: Array<f32>,
    means: Array<f32>,
    squares: Array<f32>,
    best: Array<f32>,
    tally: Tally,
}
lbd_core::stored!(Checkpoint { weights, means, squares, best; tally });

impl State {
    pub fn new(weights: BTreeMap<String, Var>, settings: &str) -> Result<Self> {
        let (size, mut hashed) =
            (weights.values().map(|weight| weight.elem_count()).sum(), settings.to_owned());
        for (name, weight) in &weights {
            hashed += &format!(
                " {name} {}",
                with_floats(weight, |values| lbd_core::checksum(bytemuck::cast_slice(values)))?
            );
        }
        let tally = Tally {
            run: lbd_core::fingerprint(hashed.as_bytes()),
            updates: vec![0; weights.len()],
            ..Tally::default()
        };
        Ok(Self { weights, moments: [vec![0.0; size], vec![0.0; size]], best: Vec::new(), tally })
    }

    pub fn values(&self) -> Result<Vec<f32>> {
        let mut all = Vec::with_capacity(self.moments[0].len());
        self.weights.values().try_for_each(|weight| with_floats(weight, |values| all.extend(values)))?;
        Ok(all)
    }

    pub fn restore(&self, mut values: &[f32]) -> Result<()> {
        for weight in self.weights.values() {
            let own = values.split_off(..weight.elem_count()).unwrap_or_default();
            weight.set(&Tensor::from_slice(own, weight.shape(), weight.device())?)?;
        }
        Ok(())
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let [means, squares] = self.moments.clone().map(Array::from);
        let checkpoint = Checkpoint {
            weights: self.values()?.into(),
            means,
            squares,
            best: self.best.clone().into(),
            tally: self.tally.clone(),
        };
        Ok(CHECKPOINT.save(&checkpoint, path)?)
    }

    pub fn resume(&mut self, path: &Path) -> Result<()> {
        let Checkpoint { weights, means, squares, best, tally } = CHECKPOINT.load(path)?;
        if tally.run != self.tally.run {
            return Err(Error::OtherCheckpoint { path: path.to_owned() });
        }
        (self.moments, self.best, self.tally) = ([means.to_vec(), squares.to_vec()], best.to_vec(), tally);
        self.restore(&weights)
    }
}
