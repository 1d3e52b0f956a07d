//! Vector kernels. They are plain loops that the compiler vectorises, to the processor's full width when
//! they are inlined into [`vectorized`].
#![allow(unsafe_code)]

/// Lengths that are a multiple of this are the fastest.
pub const LANES: usize = 16;

/// Runs `work` with the widest instructions that this processor has. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    pulp::Arch::new().dispatch(work)
}

/// The dot product of two vectors of one length.
#[inline(always)]
pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((blocks, rest), (other_blocks, other_rest)) = (one.as_chunks::<LANES>(), other.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (one, other) in blocks.iter().zip(other_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + one[lane] * other[lane]);
    }
    // Otherwise the compiler narrows the loop above to suit the sum below.
    let sums = std::hint::black_box(sums);
    let quarters: [f32; 4] =
        std::array::from_fn(|at| (sums[at] + sums[at + 8]) + (sums[at + 4] + sums[at + 12]));
    let whole = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    rest.iter().zip(other_rest).fold(whole, |sum, (one, other)| sum + one * other)
}

/// `sum += scale · other`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], scale: f32, other: &[f32]) {
    let ((blocks, rest), (other_blocks, other_rest)) =
        (sum.as_chunks_mut::<LANES>(), other.as_chunks::<LANES>());
    for (sum, other) in blocks.iter_mut().zip(other_blocks) {
        *sum = std::array::from_fn(|lane| sum[lane] + scale * other[lane]);
        // Otherwise the compiler vectorises across blocks too, with gathers.
        std::hint::black_box(());
    }
    rest.iter_mut().zip(other_rest).for_each(|(sum, other)| *sum += scale * other);
}

/// The cosine of two vectors, or 0 if either has no length.
pub fn cosine(one: &[f32], other: &[f32]) -> f32 {
    let lengths = (dot(one, one) * dot(other, other)).sqrt();
    if lengths > 0.0 { dot(one, other) / lengths } else { 0.0 }
}

/// The Euclidean distance.
pub fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum::<f32>().sqrt()
}

/// Scales `vector` to unit length, unless it has none.
pub fn normalize(vector: &mut [f32]) {
    let length = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
}

/// Starts to bring `items` into the cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for line in items.chunks((64 / size_of::<T>().max(1)).max(1)) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_agree_with_plain_loops_at_every_length() {
        for length in 0..70 {
            let [mut one, other] =
                [7, 5].map(|step| Vec::from_iter((0..length).map(|at| (at % step) as f32 - 2.0)));
            assert_eq!(
                vectorized(|| dot(&one, &other)),
                one.iter().zip(&other).map(|(x, y)| x * y).sum::<f32>()
            );
            let expected = Vec::from_iter(one.iter().zip(&other).map(|(x, y)| x + 3.0 * y));
            add_scaled(&mut one, 3.0, &other);
            assert_eq!(one, expected);
        }
    }
}
