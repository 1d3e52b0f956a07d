//! The product of bytes on processors with AVX-512 VNNI. Unlike rten-gemm's, it reads its input where it lies, which
//! saves a copy.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast_slice_mut};

/// A tile of this many rows and vectors fills the registers.
const ROWS: usize = 6;
const VECTORS: usize = 4;
const COLUMNS: usize = 16 * VECTORS;

/// Weights in panels of 64 outputs. A step of a panel holds four inputs of each. It exists only where the instructions do.
pub(super) struct Panels {
    steps: Vec<[__m512i; VECTORS]>,
    inputs: usize,
}

impl Panels {
    /// `levels` has a row of `inputs` for each output. `None` for another processor, or a shape that tiles do not fill.
    pub fn new(levels: &[i8], inputs: usize) -> Option<Self> {
        let fits = inputs.is_multiple_of(4) && (levels.len() / inputs).is_multiple_of(COLUMNS);
        (fits && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")).then(|| {
            let mut steps = vec![Zeroable::zeroed(); levels.len() / (4 * COLUMNS)];
            let quads: &mut [[i8; 4]] = cast_slice_mut(&mut steps);
            for (output, row) in levels.chunks(inputs).enumerate() {
                let own = &mut quads[output / COLUMNS * COLUMNS * inputs / 4 + output % COLUMNS..];
                own.iter_mut().step_by(COLUMNS).zip(row.as_chunks().0).for_each(|(slot, quad)| *slot = *quad);
            }
            Self { steps, inputs }
        })
    }

    /// A row of `out` for each row of `bytes`.
    pub fn multiply(&self, bytes: &[u8], out: &mut [i32]) {
        // SAFETY: `new` found both features.
        unsafe { self.multiply_tiles(bytes, out) }
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply_tiles(&self, bytes: &[u8], out: &mut [i32]) {
        let outputs = self.steps.len() * 4 / self.inputs * COLUMNS;
        for (panel, column) in self.steps.chunks(self.inputs / 4).zip((0..).step_by(COLUMNS)) {
            for (bytes, out) in bytes.chunks(ROWS * self.inputs).zip(out.chunks_mut(ROWS * outputs)) {
                let out = &mut out[column..];
                match bytes.len() / self.inputs {
                    1 => tile::<1>(panel, bytes, out, outputs),
                    2 => tile::<2>(panel, bytes, out, outputs),
                    3 => tile::<3>(panel, bytes, out, outputs),
                    4 => tile::<4>(panel, bytes, out, outputs),
                    5 => tile::<5>(panel, bytes, out, outputs),
                    _ => tile::<ROWS>(panel, bytes, out, outputs),
                }
            }
        }
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
fn tile<const HEIGHT: usize>(panel: &[[__m512i; VECTORS]], bytes: &[u8], out: &mut [i32], stride: usize) {
    let (quads, mut sums) = (bytes.as_chunks::<4>().0, [[_mm512_setzero_si512(); VECTORS]; HEIGHT]);
    assert!(quads.len() >= HEIGHT * panel.len());
    for (step, weights) in panel.iter().enumerate() {
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: the row is below `HEIGHT` and the step below the panel's length, and their product was asserted to fit.
            let quad = _mm512_set1_epi32(i32::from_le_bytes(*unsafe {
                quads.get_unchecked(row * panel.len() + step)
            }));
            for (sum, &weights) in sums.iter_mut().zip(weights) {
                *sum = _mm512_dpbusd_epi32(*sum, quad, weights);
            }
        }
    }
    for (row, sums) in sums.into_iter().enumerate() {
        out[row * stride..][..COLUMNS].copy_from_slice(&bytemuck::cast::<_, [i32; COLUMNS]>(sums));
    }
}
