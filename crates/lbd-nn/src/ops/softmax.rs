//! The softmax of short rows, of which attention has tens of thousands for each text. rten-vecmath's is slower
//! on them.

use std::f32::consts::{LN_2, LOG2_E};

use pulp::{Arch, Simd, WithSimd};

/// Added to a float below 2²², it leaves the nearest whole number in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;
/// Further below the greatest, a value's share would be subnormal, and slow whatever it meets.
const FLOOR: f32 = -60.0;

/// Replaces each row of `values` by its softmax.
pub(super) fn softmax(values: &mut [f32], width: usize) {
    Arch::new().dispatch(Rows(values, width));
}

struct Rows<'a>(&'a mut [f32], usize);

/// For x ≤ 0, as 2ⁿ · eʳ with |r| ≤ ln 2 / 2, where Taylor's series to the sixth power is exact to rounding.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let x = simd.max_f32s(simd.splat_f32s(FLOOR), x);
    let rounded = simd.mul_add_e_f32s(x, simd.splat_f32s(LOG2_E), simd.splat_f32s(ROUNDER + 127.0));
    let rest = simd.mul_add_e_f32s(
        simd.sub_f32s(rounded, simd.splat_f32s(ROUNDER + 127.0)),
        simd.splat_f32s(-LN_2),
        x,
    );
    let mut series = simd.splat_f32s(1.0 / 720.0);
    for factorial in [120.0, 24.0, 6.0, 2.0, 1.0, 1.0] {
        series = simd.mul_add_e_f32s(series, rest, simd.splat_f32s(1.0 / factorial));
    }
    simd.mul_f32s(series, bytemuck::cast(simd.mul_u32s(bytemuck::cast(rounded), simd.splat_u32s(1 << 23))))
}

impl WithSimd for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self(values, width) = self;
        // Minus infinity in the lanes past the end of a row.
        let mut padding = simd.splat_f32s(f32::NEG_INFINITY);
        bytemuck::cast_slice_mut::<_, f32>(std::slice::from_mut(&mut padding))[..width % S::F32_LANES]
            .fill(0.0);
        for row in values.chunks_mut(width) {
            let (vectors, tail) = S::as_mut_simd_f32s(row);
            let last = simd.add_f32s(simd.partial_load_f32s(tail), padding);
            let mut most = last;
            for &vector in &*vectors {
                most = simd.max_f32s(most, vector);
            }
            let most = simd.splat_f32s(simd.reduce_max_f32s(most));
            let last = exp(simd, simd.sub_f32s(last, most));
            let mut sum = last;
            for vector in &mut *vectors {
                *vector = exp(simd, simd.sub_f32s(*vector, most));
                sum = simd.add_f32s(sum, *vector);
            }
            let scale = simd.splat_f32s(simd.reduce_sum_f32s(sum).recip());
            for vector in vectors {
                *vector = simd.mul_f32s(*vector, scale);
            }
            simd.partial_store_f32s(tail, simd.mul_f32s(last, scale));
        }
    }
}
