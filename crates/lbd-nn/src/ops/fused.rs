//! Makes a function over slices an operation of candle's graph.

use candle_core::{CpuStorage, CustomOp3, DType, Device, Layout, Result, Shape, Storage, Tensor, bail};

/// A thread takes about this many values at a time.
pub(crate) const CHUNK: usize = 1 << 15;

/// An input that an operation does not have is empty.
pub(super) type Inputs<'a> = [&'a [f32]; 3];
pub(super) type Gradients = [Option<Vec<f32>>; 3];

pub(super) trait Fused: Send + Sync + Sized + 'static {
    fn forward(&self, inputs: Inputs<'_>) -> Vec<f32>;

    /// Must give the gradient of each input that is `wanted`.
    fn backward(&self, inputs: Inputs<'_>, gradient: &[f32], wanted: [bool; 3]) -> Gradients;

    /// The caller has checked the shapes.
    fn apply(self, inputs: [Option<&Tensor>; 3], shape: impl Into<Shape>) -> Result<Tensor> {
        let [a, b, c] = inputs.map(|input| {
            input.map_or_else(|| Tensor::zeros(0, DType::F32, &Device::Cpu), Tensor::contiguous)
        });
        a?.apply_op3(&b?, &c?, Node(self, shape.into()))
    }
}

struct Node<F>(F, Shape);

fn floats<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    Ok(&storage.as_slice()?[layout.start_offset()..][..layout.shape().elem_count()])
}

/// Shows `read` the values of a tensor on any device, in place where it can.
pub(crate) fn with_floats<R>(tensor: &Tensor, read: impl FnOnce(&[f32]) -> R) -> Result<R> {
    let tensor = tensor.to_device(&Device::Cpu)?.contiguous()?;
    let (storage, layout) = tensor.storage_and_layout();
    let Storage::Cpu(storage) = &*storage else { bail!("the tensor did not reach the CPU") };
    Ok(read(floats(storage, layout)?))
}

impl<F: Fused> CustomOp3 for Node<F> {
    fn name(&self) -> &'static str {
        std::any::type_name::<F>()
    }

    fn cpu_fwd(
        &self,
        a: &CpuStorage,
        la: &Layout,
        b: &CpuStorage,
        lb: &Layout,
        c: &CpuStorage,
        lc: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        Ok((
            CpuStorage::F32(self.0.forward([floats(a, la)?, floats(b, lb)?, floats(c, lc)?])),
            self.1.clone(),
        ))
    }

    fn bwd(
        &self,
        a: &Tensor,
        b: &Tensor,
        c: &Tensor,
        _: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let (inputs, wanted) = ([a, b, c], [a, b, c].map(Tensor::track_op));
        let backward =
            |inputs: Inputs<'_>| with_floats(gradient, |gradient| self.0.backward(inputs, gradient, wanted));
        let mut gradients =
            with_floats(a, |a| with_floats(b, |b| with_floats(c, |c| backward([a, b, c]))))????;
        let mut take = |at: usize| match gradients[at].take() {
            _ if !wanted[at] => Ok(None),
            Some(values) => Tensor::from_vec(values, inputs[at].shape(), &Device::Cpu).map(Some),
            None => bail!("{} has no backward pass", self.name()),
        };
        Ok((take(0)?, take(1)?, take(2)?))
    }
}
