//! Each fused operation against the plain one, and against finite differences.

use std::sync::Arc;

use candle_core::{Device, Tensor, Var};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Batch, Pass, Result};

fn random(random: &mut Rng, shape: &[usize]) -> Tensor {
    Tensor::from_iter((0..shape.iter().product()).map(|_: usize| 2.0 * random.f32() - 1.0), &Device::Cpu)
        .unwrap()
        .reshape(shape)
        .unwrap()
}

fn values(tensor: &Tensor) -> Vec<f32> {
    with_floats(tensor, <[f32]>::to_vec).unwrap()
}

fn gap(one: &Tensor, other: &Tensor) -> f32 {
    values(&(one - other).unwrap())
        .into_iter()
        .map(|gap| if gap.is_nan() { f32::MAX } else { gap.abs() })
        .fold(0.0, f32::max)
}

fn check(seed: u64, shapes: &[&[usize]], operation: impl Fn(Kernels, &[Tensor]) -> Result<Tensor>) {
    let mut source = Rng::with_seed(seed);
    let inputs = Vec::from_iter(
        shapes.iter().map(|shape| Var::from_tensor(&random(&mut source, shape)).unwrap().into_inner()),
    );
    let [fused, plain] = [Kernels::Fused, Kernels::Plain].map(|kernels| operation(kernels, &inputs).unwrap());
    assert!(gap(&fused, &plain) < 1e-4, "the values differ");
    let direction = random(&mut source, fused.dims());
    let loss = |output: &Tensor| (output * &direction).unwrap().sum_all().unwrap();
    let [of_fused, of_plain] = [&fused, &plain].map(|output| loss(output).backward().unwrap());
    for (at, input) in inputs.iter().enumerate() {
        let gradient = of_fused.get(input).unwrap();
        assert!(gap(gradient, of_plain.get(input).unwrap()) < 1e-3, "the gradients of input {at} differ");
        let step = (random(&mut source, input.dims()) * 1e-3).unwrap();
        let [ahead, behind] = [input + &step, input - &step].map(|moved| {
            let mut inputs = inputs.clone();
            inputs[at] = moved.unwrap();
            values(&loss(&operation(Kernels::Fused, &inputs).unwrap()))[0]
        });
        let expected = values(&(gradient * step).unwrap()).iter().sum::<f32>();
        assert!(
            ((ahead - behind) / 2.0 - expected).abs() < 1e-4 + 0.03 * expected.abs(),
            "input {at} has another slope"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..ProptestConfig::default() })]

    #[test]
    fn linear_and_activations(seed: u64, count in 1..20usize, inputs in 1..40usize, outputs in 1..40usize) {
        check(seed, &[&[count, inputs], &[outputs, inputs], &[outputs]], |kernels, x| Ok(kernels.linear(&x[0], &x[1], Some(&x[2]))?));
        for activation in [Activation::Gelu, Activation::GeluTanh] {
            check(seed, &[&[count, inputs]], |kernels, x| Ok(kernels.activate(&(&x[0] * 3.0)?, activation)?));
        }
        check(seed, &[&[count]], |kernels, x| Ok(kernels.activate(&x[0], Activation::Relu)?));
    }

    #[test]
    fn packed_layers(seed: u64, count in 1..130usize, inputs in prop_oneof![1..70usize, Just(4), Just(68)], outputs in prop_oneof![1..70usize, Just(128)]) {
        let mut source = Rng::with_seed(seed);
        let [x, weight, bias] = [&[count, inputs][..], &[outputs, inputs], &[outputs]].map(|shape| random(&mut source, shape));
        let expected = Kernels::Plain.linear(&x, &weight, Some(&bias))?.gelu_erf()?;
        for (is_quantized, tolerance) in [(false, 1e-4), (true, 0.03 * (inputs as f32).sqrt())] {
            let packed = Arc::new(Packed::new(&values(&weight), values(&bias), is_quantized));
            prop_assert!(gap(&packed.forward(&x, Some(Activation::Gelu))?, &expected) < tolerance);
            prop_assert!(packed.forward(&Var::from_tensor(&x)?.into_inner(), None)?.backward().is_err());
        }
    }

    #[test]
    fn norms_residuals_and_means(seed: u64, count in 2..9usize, width in 4..50usize) {
        let (norm, rows) = (Normalization { epsilon: 1e-5 }, &[count, width][..]);
        check(seed, &[rows, &[width], &[width]], |kernels, x| Ok(kernels.normalize(&x[0], &x[1], Some(&x[2]), norm)?));
        check(seed, &[rows, &[width]], |kernels, x| Ok(kernels.normalize(&x[0], &x[1], None, norm)?));
        check(seed, &[rows, rows], |kernels, x| kernels.residual(&x[0], &x[1], 0.3, &mut Pass::training(seed)));
        check(seed, &[rows], |kernels, x| kernels.mean_pool(&x[0], &Batch::new([vec![0], vec![0; count - 1]])));
    }

    #[test]
    fn pools(seed: u64, groups in proptest::collection::vec(proptest::collection::btree_set(0..6usize, 0..4), 0..6), width in 1..40usize) {
        let groups = || groups.iter().map(|group| Vec::from_iter(group.iter().copied())).chain([vec![5, 0]]);
        for pooling in [Pooling::Sum, Pooling::Mean] {
            check(seed, &[&[6, width]], |kernels, x| kernels.pool(&x[0], groups(), pooling));
        }
        // The rows are moved apart, since a maximum has no slope where two cross.
        let apart = Tensor::new(&[[6f32], [0.], [15.], [3.], [12.], [9.]], &Device::Cpu)?;
        check(seed, &[&[6, width]], |kernels, x| kernels.pool(&x[0].broadcast_add(&apart)?, groups(), Pooling::Max)?.affine(0.1, 0.0).map_err(Into::into));
        check(seed, &[&[6, width], &[6, 1]], |kernels, x| kernels.pool(&x[0], groups(), Pooling::Attention(&x[1])));
    }

    #[test]
    fn lstm(seed: u64, lengths in proptest::collection::vec(1..7usize, 1..4), width in prop_oneof![1..6usize, Just(17), Just(70)]) {
        let shapes = [&[lengths.iter().sum(), 8 * width][..], &[2 * width, 4 * width]];
        check(seed, &shapes, |kernels, x| Ok(kernels.recur(&x[0], &(&x[1] / (width as f64).sqrt())?, &lengths)?));
    }

    #[test]
    fn adapted_layers(seed: u64, count in 1..20usize, inputs in 1..40usize, outputs in 1..40usize, rank in 1..5usize) {
        let [weight, bias] = [&[outputs, inputs][..], &[outputs]].map(|shape| random(&mut Rng::with_seed(!seed), shape));
        let [exact, rough] = [false, true].map(|is_quantized| Arc::new(Adapted::new(&values(&weight), values(&bias), is_quantized)));
        let shapes = [&[count, inputs][..], &[outputs, rank], &[rank, inputs]];
        check(seed, &shapes, |kernels, x| Ok(match kernels {
            Kernels::Fused => exact.forward(&x[0], [&x[1], &x[2]])?,
            Kernels::Plain => kernels.linear(&x[0], &(&weight + x[1].matmul(&x[2])?)?, Some(&bias))?,
        }));
        let [x, b, a] = shapes.map(|shape| Var::from_tensor(&random(&mut Rng::with_seed(seed), shape)).unwrap().into_inner());
        let [exact, rough] = [exact, rough].map(|layer| layer.forward(&x, [&b, &a]).unwrap().sum_all().unwrap().backward().unwrap());
        prop_assert!(gap(exact.get(&x).unwrap(), rough.get(&x).unwrap()) < 0.03 * (outputs as f32).sqrt());
    }

    #[test]
    fn attention(seed: u64, lengths in proptest::collection::vec((1..20usize, 0..4usize), 1..4), heads in 1..4usize, width in 1..9usize, is_causal: bool) {
        let (queries, keys): (Vec<usize>, Vec<usize>) = lengths.iter().map(|(queries, earlier)| (*queries, queries + earlier)).unzip();
        let shapes = [[queries.iter().sum(), heads * width], [keys.iter().sum(), 2 * heads * width], [heads, 2 * 23 - 1]];
        let attention = Attention { heads, width, scale: 0.7, queries, keys, is_causal, dropout: Pass::training(seed).dropout(0.2) };
        for inputs in [2, 3] {
            let shapes = Vec::from_iter(shapes[..inputs].iter().map(|shape| &shape[..]));
            check(seed, &shapes, |kernels, x| Ok(kernels.attend(attention.clone(), &x[0], &x[1], x.get(2))?));
        }
    }

    #[test]
    fn losses(seed: u64, count in 2..12usize, more in 0..30usize, width in 1..20usize) {
        let targets = Vec::from_iter((0..count).map(|row| (row * 7 % width) as u32));
        check(seed, &[&[count, width]], |kernels, x| kernels.cross_entropy(&x[0], &targets));
        let loss = InfoNce { margin: 0.2, excluded: vec![[0, 1]] };
        check(seed, &[&[count, width], &[count + more, width], &[1]], |kernels, x| kernels.info_nce(&loss, &x[0], &x[1], &x[2]));
    }
}

#[test]
fn operations_agree_across_the_chunks_that_threads_take() {
    let (norm, rows) = (Normalization { epsilon: 1e-5 }, &[700, 100][..]);
    let block = |kernels: Kernels, x: &[Tensor]| {
        let summed = kernels.residual(
            &kernels.activate(&x[0], Activation::Gelu)?,
            &x[1],
            0.1,
            &mut Pass::training(1),
        )?;
        Ok((kernels.normalize(&summed, &x[2], Some(&x[3]), norm)? * 0.1)?)
    };
    check(1, &[rows, rows, &[100], &[100]], block);
}

#[test]
fn dropout_keeps_the_mean_and_changes_with_each_use() {
    let (ones, mut pass) =
        (Tensor::ones(100_000, candle_core::DType::F32, &Device::Cpu).unwrap(), Pass::training(3));
    let [one, other] = [(); 2].map(|()| values(&Kernels::Fused.dropout(&ones, 0.1, &mut pass).unwrap()));
    let both_dropped = one.iter().zip(&other).filter(|(one, other)| **one + **other == 0.0).count();
    assert!((one.iter().sum::<f32>() / 1e5 - 1.0).abs() < 0.01 && (850..1150).contains(&both_dropped));
}
