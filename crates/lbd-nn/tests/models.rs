//! Tiny models with random weights.

use lbd_nn::candle::{Device, Tensor};
use lbd_nn::{Batch, Bert, BertConfig, DecodeParams, Error, Mode, Pass, T5, T5Config, Trie, Weights};

fn bert_config(model_type: &str) -> BertConfig {
    BertConfig {
        model_type: model_type.into(),
        vocab_size: 40,
        hidden_size: 32,
        num_hidden_layers: 2,
        num_attention_heads: 4,
        intermediate_size: 48,
        max_position_embeddings: 64,
        ..BertConfig::default()
    }
}

fn t5_config(is_flan: bool) -> T5Config {
    T5Config {
        vocab_size: 12,
        d_model: 24,
        d_kv: 8,
        d_ff: 40,
        num_heads: 2,
        num_layers: 2,
        feed_forward_proj: if is_flan { "gated-gelu" } else { "relu" }.into(),
        tie_word_embeddings: !is_flan,
        ..T5Config::default()
    }
}

fn texts(lengths: &[u32]) -> Batch {
    Batch::new(lengths.iter().map(|&length| Vec::from_iter((0..length).map(|at| (at * 7 + length) % 12))))
}

fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

#[track_caller]
fn assert_near(one: &Tensor, other: &Tensor, tolerance: f32) {
    assert!(values(&(one - other).unwrap()).iter().all(|gap| gap.abs() <= tolerance));
}

/// With the same dropout, in both modes of training.
fn assert_kernels_agree(loss: impl Fn(&Weights, &mut Pass) -> Tensor) {
    for mode in [Mode::Train, Mode::Adapt { rank: 2 }] {
        let weights = [Weights::random(1, mode), Weights::random(1, mode).plain(Device::Cpu)];
        let losses = weights.each_ref().map(|weights| loss(weights, &mut Pass::training(5)));
        assert_near(&losses[0], &losses[1], 1e-4);
        let [fused, plain] = losses.map(|loss| loss.backward().unwrap());
        for ((name, one), other) in weights[0].trained().iter().zip(weights[1].trained().values()) {
            let gradient = fused.get(one).unwrap_or_else(|| panic!("{name} has no gradient"));
            assert_near(gradient, plain.get(other).unwrap(), 1e-4);
            // A softmax ignores the first, and B starts at zero.
            let is_idle = ["key.bias", "k.bias", "lora_a"].iter().any(|end| name.ends_with(end));
            assert!(is_idle || values(gradient).iter().any(|slope| slope.abs() > 1e-7), "{name}");
        }
    }
}

#[test]
fn every_weight_of_an_encoder_gets_the_gradient_that_plain_kernels_give() {
    for model_type in ["bert", "roberta", "mpnet"] {
        assert_kernels_agree(|weights, pass| {
            let states = Bert::new(&bert_config(model_type), weights)
                .unwrap()
                .forward(&texts(&[3, 40, 1]), pass)
                .unwrap();
            weights.kernels().cross_entropy(&states, &[0; 44]).unwrap()
        });
    }
}

#[test]
fn every_weight_of_t5_gets_the_gradient_that_plain_kernels_give() {
    for is_flan in [false, true] {
        assert_kernels_agree(|weights, pass| {
            T5::new(&t5_config(is_flan), weights)
                .unwrap()
                .loss(&texts(&[30, 2]), &texts(&[4, 21]), pass)
                .unwrap()
        });
    }
}

#[test]
fn frozen_models_agree_with_trainable_ones_whatever_the_batch() {
    let states = |mode, lengths: &[u32]| {
        let bert = Bert::new(&bert_config("mpnet"), &Weights::random(1, mode)).unwrap();
        bert.forward(&texts(lengths), &mut Pass::inference()).unwrap().narrow(0, 0, 20).unwrap()
    };
    assert_near(&states(Mode::Float, &[20, 50]), &states(Mode::Train, &[20]), 1e-4);
    assert_near(&states(Mode::Int8, &[20]), &states(Mode::Float, &[20]), 0.15);
    assert_near(&states(Mode::Int8, &[20, 50, 60]), &states(Mode::Int8, &[20]), 0.0);
}

#[test]
fn inputs_that_a_model_cannot_take_are_errors() {
    let bert = Bert::new(&bert_config("roberta"), &Weights::random(1, Mode::Int8)).unwrap();
    for batch in
        [texts(&[]), texts(&[2, 0]), texts(&[63]), Batch::new([[40]]), texts(&[1]).with_segments(vec![2])]
    {
        assert!(matches!(bert.forward(&batch, &mut Pass::inference()), Err(Error::Parameter { .. })));
    }
    assert!(matches!(
        Bert::new(&bert_config("gpt2"), &Weights::random(1, Mode::Int8)),
        Err(Error::Unsupported { .. })
    ));
}

const INPUT: [u32; 4] = [3, 9, 4, 1];

fn t5() -> T5 {
    T5::new(&t5_config(true), &Weights::random(3, Mode::Float)).unwrap()
}

/// The mean log chance of an output, with no cache.
fn likelihood(t5: &T5, output: &[u32]) -> f32 {
    -values(&t5.loss(&Batch::new([INPUT]), &Batch::new([output]), &mut Pass::inference()).unwrap())[0]
}

#[test]
fn several_targets_share_an_input_as_if_each_were_alone() {
    let (t5, outputs) = (t5(), [&[3, 4, 1][..], &[5, 1], &[7], &[8, 9, 1]]);
    let chances = t5.log_chances(&Batch::new([&[2][..], &INPUT]), &Batch::new(outputs)).unwrap();
    for (chances, output) in chances.iter().zip(outputs).skip(2) {
        assert!((chances.iter().sum::<f32>() / output.len() as f32 - likelihood(&t5, output)).abs() < 1e-4);
    }
    assert!(t5.log_chances(&Batch::new([INPUT, INPUT]), &Batch::new(&outputs[..3])).is_err());
}

#[test]
fn each_search_scores_its_outputs_as_the_model_does_with_no_cache() {
    let t5 = t5();
    for (beams, groups) in [(1, 1), (5, 1), (6, 3)] {
        let outputs = t5
            .generate(&INPUT, &DecodeParams { beams, groups, max_tokens: 20, ..DecodeParams::default() })
            .unwrap();
        assert_eq!(outputs.len(), beams / groups);
        assert!(outputs.iter().all(|output| (output.score - likelihood(&t5, &output.tokens)).abs() < 1e-4));
    }
}

#[test]
fn a_wide_constrained_beam_ranks_exactly_the_allowed_outputs() {
    let (t5, mut allowed) = (t5(), vec![vec![2, 1], vec![2, 5, 1], vec![2, 5, 7, 1], vec![8, 8, 1], vec![1]]);
    let trie = Trie::new(allowed.iter().chain([&vec![9; 6]]));
    let outputs = t5
        .generate(
            &INPUT,
            &DecodeParams { beams: 8, max_tokens: 5, allowed: Some(&trie), ..DecodeParams::default() },
        )
        .unwrap();
    allowed.sort_by(|one, other| likelihood(&t5, other).total_cmp(&likelihood(&t5, one)));
    assert_eq!(Vec::from_iter(outputs.into_iter().map(|output| output.tokens)), allowed);
}

#[test]
fn penalties_steer_a_search_from_repeats_and_from_other_groups() {
    let search = |params: DecodeParams<'_>| {
        let step = |_: &[usize], tokens: &[u32]| Ok([-9.0, -9.0, 2.0, 1.9, 1.8].repeat(tokens.len()));
        Vec::from_iter(
            DecodeParams { max_tokens: 3, ..params }
                .search([0, 1], step)
                .unwrap()
                .into_iter()
                .map(|output| output.tokens),
        )
    };
    assert_eq!(search(DecodeParams::default()), [[2, 2, 2]]);
    assert_eq!(search(DecodeParams { repetition_penalty: 1.5, ..DecodeParams::default() }), [[2, 3, 4]]);
    assert_eq!(
        search(DecodeParams { beams: 3, groups: 3, diversity: 1.0, ..DecodeParams::default() }),
        [[2; 3], [3; 3], [4; 3]]
    );
}
