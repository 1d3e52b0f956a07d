//! The recurrence of a bidirectional LSTM (Hochreiter and Schmidhuber 1997).

use std::sync::OnceLock;

use candle_core::{Result, Tensor};
use lbd_core::vector::vectorized;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Tanh};

use super::Kernels;
use super::fused::{Fused, Gradients, Inputs};
use super::matrix::{multiply, rows, transposed};
use crate::batch::spans;

/// The sums of this many columns stay in registers.
const PANEL: usize = 64;

/// Its inputs are each token's share of the gates, and the recurrent weights, with a row for each unit. Both hold the
/// forward direction and then the backward one. The gates are input, forget, output and candidate.
struct Recurrence {
    width: usize,
    lengths: Vec<usize>,
    traces: OnceLock<[Trace; 2]>,
}

/// What one direction did at each token.
struct Trace {
    gates: Vec<f32>,
    cells: Vec<f32>,
    states: Vec<f32>,
}

/// A matrix laid out for products with one vector at a time.
struct Panels(Vec<[f32; PANEL]>);

impl Panels {
    fn new(matrix: &[f32], columns: usize) -> Self {
        let cut = |start: usize| {
            matrix
                .chunks(columns)
                .map(move |row| std::array::from_fn(|column| row.get(start + column).copied().unwrap_or(0.0)))
        };
        Self((0..columns).step_by(PANEL).flat_map(cut).collect())
    }

    /// `out += x · matrix`.
    #[inline(always)]
    fn add_product(&self, out: &mut [f32], x: &[f32]) {
        for (out, panel) in out.chunks_mut(PANEL).zip(self.0.chunks(x.len())) {
            let mut sums = [0.0; PANEL];
            for (weights, x) in panel.iter().zip(x) {
                for column in 0..PANEL {
                    sums[column] += x * weights[column];
                }
            }
            out.iter_mut().zip(std::hint::black_box(sums)).for_each(|(out, sum)| *out += sum);
        }
    }
}

impl Kernels {
    /// The caller has checked the shapes.
    pub(crate) fn recur(self, gates: &Tensor, weights: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let width = weights.dim(0)? / 2;
        match self {
            Self::Fused => Recurrence { width, lengths: lengths.to_vec(), traces: OnceLock::new() }
                .apply([Some(gates), Some(weights), None], (gates.dim(0)?, 2 * width)),
            Self::Plain => {
                let [ahead, back] = [0, 1].map(|side| plain(gates, weights, lengths, side));
                Tensor::cat(&[ahead?, back?], 1)
            }
        }
    }
}

/// The tokens in the order that one direction reads them, each with whether it begins a sequence.
fn steps(lengths: &[usize], side: usize) -> Vec<(usize, bool)> {
    let of_sequence = |span: std::ops::Range<usize>| {
        (0..span.len()).map(move |step| ([span.start + step, span.end - 1 - step][side], step == 0))
    };
    spans(lengths).flat_map(of_sequence).collect()
}

fn plain(gates: &Tensor, weights: &Tensor, lengths: &[usize], side: usize) -> Result<Tensor> {
    let width = weights.dim(0)? / 2;
    let zeros = Tensor::zeros((1, width), gates.dtype(), gates.device())?;
    let (mut states, mut last) = (vec![zeros.clone(); gates.dim(0)?], [zeros.clone(), zeros.clone()]);
    for (token, is_first) in steps(lengths, side) {
        let [state, cell] = if is_first { [&zeros; 2] } else { last.each_ref() };
        let own = gates.narrow(0, token, 1)?.narrow(1, side * 4 * width, 4 * width)?;
        let all = (own + state.matmul(&weights.narrow(0, side * width, width)?)?)?.chunk(4, 1)?;
        let gate = |number: usize| candle_nn::ops::sigmoid(&all[number].contiguous()?);
        let cell = ((gate(1)? * cell)? + (gate(0)? * all[3].tanh()?)?)?;
        states[token] = (gate(2)? * cell.tanh()?)?;
        last = [states[token].clone(), cell];
    }
    Tensor::cat(&states, 0)
}

fn side_by_side([one, other]: [&[f32]; 2], width: usize) -> Vec<f32> {
    let mut both = Vec::with_capacity(2 * one.len());
    for (one, other) in one.chunks(width).zip(other.chunks(width)) {
        both.extend_from_slice(one);
        both.extend_from_slice(other);
    }
    both
}

impl Recurrence {
    fn weights_of<'a>(&self, weights: &'a [f32], side: usize) -> &'a [f32] {
        &weights[side * weights.len() / 2..][..weights.len() / 2]
    }

    #[inline(always)]
    fn read(&self, [inputs, weights, _]: Inputs<'_>, side: usize) -> Trace {
        let (width, size) = (self.width, inputs.len() / 8);
        let weights = Panels::new(self.weights_of(weights, side), 4 * width);
        let mut trace = Trace { gates: vec![0.0; 4 * size], cells: vec![0.0; size], states: vec![0.0; size] };
        let (mut state, mut cell) = (vec![0.0; width], vec![0.0; width]);
        for (token, is_first) in steps(&self.lengths, side) {
            let gates = &mut trace.gates[token * 4 * width..][..4 * width];
            gates.copy_from_slice(&inputs[(2 * token + side) * 4 * width..][..4 * width]);
            if is_first {
                cell.fill(0.0)
            } else {
                weights.add_product(gates, &state)
            }
            Sigmoid {}.map_mut(&mut gates[..3 * width]);
            Tanh {}.map_mut(&mut gates[3 * width..]);
            let [input, forget, output, candidate] = [0, 1, 2, 3].map(|gate| &gates[gate * width..][..width]);
            for (unit, cell) in cell[..width].iter_mut().enumerate() {
                *cell = forget[unit] * *cell + input[unit] * candidate[unit];
            }
            state.copy_from_slice(&cell);
            Tanh {}.map_mut(&mut state);
            state.iter_mut().zip(output).for_each(|(state, output)| *state *= output);
            trace.cells[token * width..][..width].copy_from_slice(&cell);
            trace.states[token * width..][..width].copy_from_slice(&state);
        }
        trace
    }

    /// The gradients of one direction's gates and weights.
    #[inline(always)]
    fn unroll(&self, trace: &Trace, weights: &[f32], gradient: &[f32], side: usize) -> [Vec<f32>; 2] {
        let width = self.width;
        let weights = Panels::new(&transposed(self.weights_of(weights, side), 4 * width), width);
        let (mut of_gates, mut earlier) = (vec![0.0; trace.gates.len()], vec![0.0; trace.states.len()]);
        let (mut squashed, zeros) = (trace.cells.clone(), vec![0.0; width]);
        Tanh {}.map_mut(&mut squashed);
        let (mut of_state, mut of_cell) = (zeros.clone(), zeros.clone());
        for (token, is_first) in steps(&self.lengths, side).into_iter().rev() {
            let before = (!is_first).then(|| [token.wrapping_sub(1), token + 1][side] * width);
            let last_cell = &before.map_or(&zeros[..], |at| &trace.cells[at..])[..width];
            let (own, squashed) =
                (&gradient[(2 * token + side) * width..][..width], &squashed[token * width..][..width]);
            let [input, forget, output, candidate] =
                [0, 1, 2, 3].map(|gate| &trace.gates[(4 * token + gate) * width..][..width]);
            let slopes = &mut of_gates[token * 4 * width..][..4 * width];
            let (of_state, of_cell) = (&mut of_state[..width], &mut of_cell[..width]);
            for unit in 0..width {
                of_state[unit] += own[unit];
                of_cell[unit] += of_state[unit] * output[unit] * (1.0 - squashed[unit] * squashed[unit]);
            }
            let through = [
                (&*of_cell, candidate, input),
                (&*of_cell, last_cell, forget),
                (&*of_state, squashed, output),
            ];
            for (slopes, (outer, factor, gate)) in slopes.chunks_mut(width).zip(through) {
                for (((slope, outer), factor), gate) in slopes.iter_mut().zip(outer).zip(factor).zip(gate) {
                    *slope = outer * factor * gate * (1.0 - gate);
                }
            }
            for (unit, slope) in slopes[3 * width..][..width].iter_mut().enumerate() {
                *slope = of_cell[unit] * input[unit] * (1.0 - candidate[unit] * candidate[unit]);
            }
            of_state.fill(0.0);
            let Some(at) = before else {
                of_cell.fill(0.0);
                continue;
            };
            of_cell.iter_mut().zip(forget).for_each(|(slope, forget)| *slope = flushed(*slope * forget));
            slopes.iter_mut().for_each(|slope| *slope = flushed(*slope));
            weights.add_product(of_state, slopes);
            earlier[token * width..][..width].copy_from_slice(&trace.states[at..][..width]);
        }
        let of_weights = multiply(rows(&earlier, width).transposed(), rows(&of_gates, 4 * width));
        [of_gates, of_weights]
    }
}

/// A gradient that fades over a long text would become subnormal, and slow whatever it meets.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}

impl Fused for Recurrence {
    fn forward(&self, inputs: Inputs<'_>) -> Vec<f32> {
        let read = |side| {
            vectorized(
                #[inline(always)]
                || self.read(inputs, side),
            )
        };
        let traces = self.traces.get_or_init(|| rayon::join(|| read(0), || read(1)).into());
        side_by_side(traces.each_ref().map(|trace| &trace.states[..]), self.width)
    }

    fn backward(&self, [_, weights, _]: Inputs<'_>, gradient: &[f32], _: [bool; 3]) -> Gradients {
        let Some(traces) = self.traces.get() else { return [None, None, None] };
        let unroll = |side: usize| {
            vectorized(
                #[inline(always)]
                || self.unroll(&traces[side], weights, gradient, side),
            )
        };
        let (ahead, back) = rayon::join(|| unroll(0), || unroll(1));
        [
            Some(side_by_side([&ahead[0], &back[0]], 4 * self.width)),
            Some([&ahead[1][..], &back[1]].concat()),
            None,
        ]
    }
}
