//! Published models against PyTorch.
//!
//! The reference values are from `transformers` 5.27 on PyTorch 2.16, in f32 and in evaluation mode.
//! `benches/peers/engine.py` compares every value and every gradient.

use lbd_core::Silent;
use lbd_nn::candle::Tensor;
use lbd_nn::{Batch, Bert, DecodeParams, Hub, MINI_LM, Mode, Pass, T5, T5_SMALL};

fn long_text() -> String {
    "Raynaud's disease narrows the small arteries of the fingers in the cold. ".repeat(12)
}

fn scalar(tensor: lbd_nn::candle::Result<Tensor>) -> f32 {
    tensor.unwrap().to_scalar().unwrap()
}

/// The references are the first three values of the second token of the batch, and of the last but one.
#[test]
#[ignore = "downloads models"]
fn encoders_give_pytorchs_states_and_nearly_so_in_int8() {
    let references = [
        (MINI_LM, [-0.03199, 0.05114, 0.23794, 0.16543, -0.17829, 0.17669]),
        (
            "sentence-transformers/all-mpnet-base-v2",
            [0.14392, -0.42005, -0.11918, -0.01658, -0.13006, 0.00194],
        ),
        ("FacebookAI/roberta-base", [0.2378, -0.08669, 0.14321, -0.0515, 0.12381, -0.02871]),
    ];
    for (name, expected) in references {
        let files = Hub::from_env().model(name, &Silent).unwrap();
        let tokenizer = files.tokenizer().unwrap();
        let batch = Batch::new(
            ["Fish oil lowers blood viscosity.", &long_text()]
                .map(|text| tokenizer.encode(text).unwrap().ids),
        );
        let [exact, quantized] = [Mode::Float, Mode::Int8].map(|mode| {
            let bert = Bert::new(&files.bert_config().unwrap(), &files.weights(mode).unwrap()).unwrap();
            bert.forward(&batch, &mut Pass::inference()).unwrap()
        });
        let rows = exact.to_vec2::<f32>().unwrap();
        let found = [&rows[1][..3], &rows[rows.len() - 2][..3]].concat();
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3),
            "{name}: {found:?}"
        );
        let [exact, quantized] = [exact, quantized].map(|states| states.mean(0).unwrap().to_vec1().unwrap());
        assert!(lbd_core::vector::cosine(&exact, &quantized) >= 0.99, "{name}");
    }
}

/// The references are the loss on copying a text, the summed size of one gradient, and the outputs of `generate`.
#[test]
#[ignore = "downloads models"]
fn t5_gives_pytorchs_loss_gradient_and_beams() {
    let references = [
        (
            T5_SMALL,
            [7.50148, 3.90027],
            [
                "liest ein langes Buch über Fisch.",
                "liest ein langes Buch über den Fisch.",
                "liest ein langes Buch über Fische.",
            ],
        ),
        (
            "google/flan-t5-small",
            [0.06507, 0.14845],
            [
                "setzt eine lange Buch über Fisch.",
                "setzte eine lange Buch über Fisch.",
                "nimmt eine lange Buch über Fisch.",
            ],
        ),
    ];
    for (name, expected, endings) in references {
        let files = Hub::from_env().model(name, &Silent).unwrap();
        let (tokenizer, config, weights) =
            (files.tokenizer().unwrap(), files.t5_config().unwrap(), files.weights(Mode::Train).unwrap());
        let batch = Batch::new([tokenizer.encode(&long_text()).unwrap().ids]);
        let loss = T5::new(&config, &weights).unwrap().loss(&batch, &batch, &mut Pass::inference()).unwrap();
        let bias = &weights.trained()["decoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight"];
        let found = [
            scalar(loss.sum_all()),
            scalar(loss.backward().unwrap().get(bias).unwrap().abs().unwrap().sum_all()),
        ];
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3),
            "{name}: {found:?}"
        );

        let input = tokenizer
            .encode("translate English to German: The doctor reads a long book about fish.")
            .unwrap()
            .ids;
        let params = DecodeParams { beams: 3, repetition_penalty: 1.5, ..DecodeParams::default() };
        let outputs = T5::new(&config, &files.weights(Mode::Float).unwrap())
            .unwrap()
            .generate(&input, &params)
            .unwrap();
        let texts = Vec::from_iter(outputs.iter().map(|output| tokenizer.decode(&output.tokens).unwrap()));
        assert_eq!(
            Vec::from_iter(texts.iter().filter_map(|text| Some(text.split_once(" Arzt ")?.1))),
            endings
        );
    }
}
