//! Named tensors: where they come from, and which of them are trained.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use candle_core::safetensors::Load;
use candle_core::{DType, Device, Tensor, Var};
use fastrand::Rng;
use lbd_core::{Array, checksum, write_atomically};
use safetensors::SafeTensors;
use safetensors::tensor::{Metadata, TensorView};

use crate::error::{damaged, require};
use crate::ops::with_floats;
use crate::{Kernels, Result};

/// What a model's weights are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Inference, with the linear layers quantised to 8 bits. It is the fastest.
    Int8,
    /// Inference in full precision.
    Float,
    /// Every weight is trained.
    Train,
    /// Each linear layer is trained through a low-rank adapter (Hu et al. 2021), as `W + B · A`. All else is frozen.
    Adapt {
        /// The rank of each adapter.
        rank: usize,
    },
}

/// A safetensors file.
struct File {
    path: PathBuf,
    data: Array<u8>,
    metadata: Metadata,
    /// The stored name of each tensor, by its plain one.
    names: BTreeMap<String, String>,
}

impl File {
    fn parse(path: &Path, bytes: &Array<u8>) -> Result<Self> {
        let (length, metadata) = SafeTensors::read_metadata(bytes).map_err(|error| damaged(path, error))?;
        let data = bytes.part(8 + length..bytes.len()).ok_or_else(|| damaged(path, "it is cut short"))?;
        let plain = |name: &str| {
            let name = ["bert.", "roberta.", "mpnet."]
                .iter()
                .find_map(|prefix| name.strip_prefix(prefix))
                .unwrap_or(name);
            name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
        };
        let names = metadata.tensors().into_keys().map(|name| (plain(&name), name)).collect();
        Ok(Self { path: path.to_owned(), data, metadata, names })
    }

    fn tensor(&self, name: &str, device: &Device) -> Result<Option<Tensor>> {
        let Some(info) = self.names.get(name).and_then(|stored| self.metadata.info(stored)) else {
            return Ok(None);
        };
        let view = TensorView::new(
            info.dtype,
            info.shape.clone(),
            &self.data[info.data_offsets.0..info.data_offsets.1],
        );
        let tensor =
            view.map_err(|error| damaged(&self.path, error))?.load(&Device::Cpu)?.to_dtype(DType::F32)?;
        // A fold, unlike `all`, is vectorised.
        match with_floats(&tensor, |values| values.iter().fold(true, |all, value| all & value.is_finite()))? {
            true => Ok(Some(tensor.to_device(device)?)),
            false => Err(damaged(&self.path, format!("{name} holds a value that is not finite"))),
        }
    }
}

/// The weights that a model is built from. It remembers those that are to be [trained](crate::TrainParams::train).
pub struct Weights {
    /// `None` for random weights.
    base: Option<File>,
    tuned: Option<File>,
    seed: u64,
    pub(crate) mode: Mode,
    pub(crate) is_quantized: bool,
    pub(crate) device: Device,
    kernels: Kernels,
    trained: Mutex<BTreeMap<String, Var>>,
}

impl Weights {
    /// Reads a safetensors file.
    pub fn open(path: &Path, mode: Mode) -> Result<Self> {
        Ok(Self { base: Some(File::parse(path, &Array::map(path)?)?), ..Self::random(0, mode) })
    }

    /// Reads the bytes of a safetensors file. `name` stands for them in errors.
    pub fn from_bytes(name: &Path, bytes: Vec<u8>, mode: Mode) -> Result<Self> {
        Ok(Self { base: Some(File::parse(name, &bytes.into())?), ..Self::random(0, mode) })
    }

    /// Any weight that is asked for, at random.
    pub fn random(seed: u64, mode: Mode) -> Self {
        Self {
            base: None,
            tuned: None,
            seed,
            mode,
            is_quantized: mode == Mode::Int8,
            device: Device::Cpu,
            kernels: Kernels::Fused,
            trained: Mutex::default(),
        }
    }

    /// Applies what [`save`](Self::save) wrote. Adapters are merged into their layers, which then run at full speed.
    /// `name` stands for the bytes in errors.
    pub fn tuned(self, name: &Path, bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { tuned: Some(File::parse(name, &bytes.into())?), ..self })
    }

    /// The seed of new adapters and heads.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Runs the frozen layers under adapters in 8 bits, forward and backward. Training is faster, and its gradients are
    /// off by about a hundredth.
    pub fn quantized(self) -> Self {
        Self { is_quantized: true, ..self }
    }

    /// Uses the plain kernels on `device`. Nothing is quantised there.
    pub fn plain(self, device: Device) -> Self {
        Self { kernels: Kernels::Plain, device, ..self }
    }

    /// The kernels of the models that are built from them.
    pub fn kernels(&self) -> Kernels {
        self.kernels
    }

    /// The weights that are trained, by name.
    pub fn trained(&self) -> BTreeMap<String, Var> {
        self.trained.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Writes the trained weights as safetensors. Beside adapters they are rounded to 16 bits.
    pub fn save(&self, path: &Path) -> Result<()> {
        let bytes = self.to_bytes(if self.mode == Mode::Train { DType::F32 } else { DType::F16 })?;
        Ok(write_atomically(path, |out| out.write_all(&bytes))?)
    }

    /// The trained weights as safetensors.
    pub fn to_bytes(&self, precision: DType) -> Result<Vec<u8>> {
        let rounded = self.trained().into_iter().map(|(name, var)| Ok((name, var.to_dtype(precision)?)));
        Ok(safetensors::serialize(rounded.collect::<Result<Vec<_>>>()?, None)
            .map_err(candle_core::Error::from)?)
    }

    /// A weight of the caller's own, such as of a head. If none was saved it starts at `mean ± spread`, uniformly.
    /// It is trained in both modes of training.
    pub fn own(&self, name: &str, shape: &[usize], [mean, spread]: [f32; 2]) -> Result<Tensor> {
        let is_trained = matches!(self.mode, Mode::Train | Mode::Adapt { .. });
        let is_new = is_trained && !self.files().any(|file| file.names.contains_key(name));
        self.kept(name, is_trained, || {
            if is_new { self.drawn(name, shape, [mean, spread]) } else { self.value(name, shape) }
        })
    }

    /// A weight of the base model.
    pub(crate) fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        self.kept(name, self.mode == Mode::Train, || self.value(name, shape))
    }

    /// The factors B and A of a new adapter for a matrix, if the mode has them.
    pub(crate) fn adapter(&self, name: &str, [outputs, inputs]: [usize; 2]) -> Result<Option<[Tensor; 2]>> {
        let Mode::Adapt { rank } = self.mode else { return Ok(None) };
        require(rank > 0, "the rank", "at least 1")?;
        let factor = |part: &str, shape: [usize; 2], spread: f32| {
            self.own(&format!("{name}.{part}"), &shape, [0.0, spread])
        };
        Ok(Some([
            factor("lora_b", [outputs, rank], 0.0)?,
            factor("lora_a", [rank, inputs], (inputs as f32).sqrt().recip())?,
        ]))
    }

    fn files(&self) -> impl Iterator<Item = &File> {
        self.tuned.iter().chain(&self.base)
    }

    fn kept(&self, name: &str, is_trained: bool, value: impl FnOnce() -> Result<Tensor>) -> Result<Tensor> {
        if !is_trained {
            return value();
        }
        let var = Var::from_tensor(&value()?)?;
        // Tied weights are asked for twice.
        Ok(self
            .trained
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.to_owned())
            .or_insert(var)
            .as_tensor()
            .clone())
    }

    fn value(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let file = self.files().find(|file| file.names.contains_key(name)).or(self.base.as_ref());
        let value = match file {
            Some(file) => file
                .tensor(name, &self.device)?
                .filter(|tensor| tensor.dims() == shape)
                .ok_or_else(|| damaged(&file.path, format!("it has no {name} of the shape {shape:?}")))?,
            None if name.to_lowercase().ends_with("norm.weight") => self.drawn(name, shape, [1.0, 0.2])?,
            None => self.drawn(name, shape, [0.0, (3.0 / shape[shape.len() - 1] as f32).sqrt()])?,
        };
        // An adapter that is trained further stays apart.
        let Some(tuned) = self.tuned.as_ref().filter(|_| !matches!(self.mode, Mode::Adapt { .. })) else {
            return Ok(value);
        };
        let [b, a] = ["lora_b", "lora_a"].map(|part| tuned.tensor(&format!("{name}.{part}"), &self.device));
        let Some((b, a)) = b?.zip(a?) else { return Ok(value) };
        b.matmul(&a)
            .and_then(|change| value + change)
            .map_err(|_| damaged(&tuned.path, format!("its adapter does not fit {name}")))
    }

    /// Each name has its own stream, so the order of building changes nothing.
    fn drawn(&self, name: &str, shape: &[usize], [mean, spread]: [f32; 2]) -> Result<Tensor> {
        let mut random = Rng::with_seed(self.seed ^ checksum(name.as_bytes()));
        let values = (0..shape.iter().product()).map(|_: usize| mean + spread * (2.0 * random.f32() - 1.0));
        Ok(Tensor::from_iter(values, &self.device)?.reshape(shape)?)
    }
}
