//! Vectors at one byte for each dimension, so that a search touches a quarter of the memory.

use lbd_core::Array;

use super::ExactIndex;

const BLOCK: usize = 64;

/// Each dimension's range is spread over a byte.
#[derive(Clone, Debug)]
pub(super) struct Quantized {
    codes: Array<i8>,
    /// What one step of the code is worth, in each dimension.
    steps: Array<f32>,
}
lbd_core::stored!(Quantized { codes, steps });

impl Quantized {
    pub fn of(exact: &ExactIndex) -> Self {
        let mut ranges = vec![[f32::MAX, f32::MIN]; exact.dimensions];
        for vector in exact.vectors() {
            ranges
                .iter_mut()
                .zip(vector)
                .for_each(|(range, &value)| *range = [range[0].min(value), range[1].max(value)]);
        }
        let steps: Array<f32> =
            ranges.iter().map(|[least, most]| ((most - least) / 254.0).max(f32::MIN_POSITIVE)).collect();
        let mut codes = Vec::with_capacity(exact.vectors().len() * steps.len().next_multiple_of(BLOCK));
        for vector in exact.vectors() {
            let code = |((value, [least, most]), step): ((&f32, &[f32; 2]), &f32)| {
                ((value - least.midpoint(*most)) / step).round() as i8
            };
            codes.extend(vector.iter().zip(&ranges).zip(steps.iter()).map(code));
            codes.resize(codes.len().next_multiple_of(BLOCK), 0);
        }
        Self { codes: codes.into(), steps }
    }

    #[inline(always)]
    pub fn code(&self, index: u32) -> &[i8] {
        let width = self.steps.len().next_multiple_of(BLOCK);
        &self.codes[index as usize * width..][..width]
    }

    /// Whole numbers whose products with the codes are in the order of the true products, but for rounding.
    #[inline(always)]
    pub fn query(&self, query: &[f32]) -> Vec<i16> {
        let scaled = || query.iter().zip(self.steps.iter()).map(|(value, step)| value * step);
        let largest = scaled().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        // No sum can overflow.
        let scale = (i32::MAX as f32 / 128.0 / query.len() as f32).min(i16::MAX.into());
        let mut whole: Vec<i16> = scaled().map(|value| (value / largest * scale) as i16).collect();
        whole.resize(query.len().next_multiple_of(BLOCK), 0);
        whole
    }

    #[inline(always)]
    pub fn score(&self, query: &[i16], index: u32) -> i32 {
        let products = query
            .iter()
            .zip(self.code(index))
            .map(|(&one, &other)| i32::from(one).wrapping_mul(other.into()));
        products.fold(0, i32::wrapping_add)
    }
}
