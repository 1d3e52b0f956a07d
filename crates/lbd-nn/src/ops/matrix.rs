//! Products of matrices, on rten-gemm.

use lbd_core::vector::{add_scaled, vectorized};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;
use rten_tensor::prelude::*;

pub(super) const SHAPES: &str = "the shapes were checked";

/// `values` as rows of `width`.
pub(super) fn rows<T>(values: &[T], width: usize) -> Matrix<'_, T> {
    strided(values, [values.len() / width, width], width)
}

pub(super) fn strided<T>(values: &[T], shape: [usize; 2], stride: usize) -> Matrix<'_, T> {
    Matrix::from_slice_with_strides(shape, values, [stride, 1]).expect(SHAPES)
}

/// `out = scale · left · right`.
pub(super) fn multiply_into(out: &mut [f32], scale: f32, left: Matrix<'_>, right: Matrix<'_>) {
    let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
    GemmExecutor::<f32>::new()
        .gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect(SHAPES);
}

pub(super) fn multiply(left: Matrix<'_>, right: Matrix<'_>) -> Vec<f32> {
    let mut out = vec![0.0; GemmInputA::Unpacked(left).rows() * GemmInputB::Unpacked(right).cols()];
    multiply_into(&mut out, 1.0, left, right);
    out
}

/// `out += left · right`.
pub(super) fn add_product(out: &mut [f32], left: Matrix<'_>, right: Matrix<'_>) {
    let options = GemmOptions { beta: 1.0, ..GemmOptions::default() };
    GemmExecutor::<f32>::new()
        .gemm(out, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect(SHAPES);
}

/// A copy of `values`, which are rows of `width`, with the columns as its rows.
pub(super) fn transposed(values: &[f32], width: usize) -> Vec<f32> {
    rows(values, width).transposed().to_vec()
}

pub(super) fn sum_of_rows(values: &[f32], width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    vectorized(
        #[inline(always)]
        || {
            for row in values.chunks_exact(width) {
                add_scaled(&mut sum, 1.0, row);
            }
        },
    );
    sum
}
