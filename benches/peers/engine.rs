//! Our side of `engine.py`. It reads a request as JSON from a file, and writes its answer to another.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use lbd_core::{Embedder, Silent, TextRole};
use lbd_embed::SentenceEncoder;
use lbd_nn::candle::{Device, Tensor, safetensors};
use lbd_nn::{Batch, Bert, DecodeParams, Hub, Kernels, Linear, Mode, Pass, T5, Task, TrainParams, Weights};
use serde::Deserialize;

const CLASSES: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    work: String,
    model: String,
    is_quantized: bool,
    texts: Vec<String>,
    targets: Vec<String>,
    tokens: usize,
    beams: usize,
    repetition_penalty: f32,
    out: PathBuf,
}

/// Tells the texts apart by their numbers.
struct Classify(Bert, Linear, Vec<Vec<u32>>);

impl Task for Classify {
    fn examples(&self) -> usize {
        self.2.len()
    }

    fn loss(&self, examples: &[usize], pass: &mut Pass) -> lbd_nn::Result<Tensor> {
        let batch = Batch::new(examples.iter().map(|&example| &self.2[example]));
        let logits = self.1.forward(&Kernels::Fused.mean_pool(&self.0.forward(&batch, pass)?, &batch)?)?;
        Kernels::Fused.cross_entropy(
            &logits,
            &Vec::from_iter(examples.iter().map(|example| (example % CLASSES) as u32)),
        )
    }
}

fn gradients(weights: &Weights, loss: &Tensor) -> Result<HashMap<String, Tensor>> {
    let gradients = loss.backward()?;
    Ok(weights
        .trained()
        .into_iter()
        .filter_map(|(name, weight)| Some((name, gradients.get(&weight)?.clone())))
        .collect())
}

/// Prints the seconds that the work took, without loading.
pub fn run(path: &Path) -> Result<()> {
    let request: Request = serde_json::from_slice(&std::fs::read(path)?)?;
    let (files, frozen) = (
        Hub::from_env().model(&request.model, &Silent)?,
        if request.is_quantized { Mode::Int8 } else { Mode::Float },
    );
    let (tokenizer, mut pass) = (files.tokenizer()?.truncating(request.tokens)?, Pass::inference());
    let split = |texts: &[String]| {
        texts.iter().map(|text| Ok(tokenizer.encode(text)?.ids)).collect::<Result<Vec<_>>>()
    };
    let (ids, mut answer) = (split(&request.texts)?, HashMap::new());
    let timed = |work: &mut dyn FnMut() -> Result<()>| {
        let start = Instant::now();
        work().map(|()| println!("{}", start.elapsed().as_secs_f64()))
    };
    match request.work.as_str() {
        "embed" => {
            let (encoder, texts) = (
                SentenceEncoder::load(&files, frozen)?,
                Vec::from_iter(request.texts.iter().map(String::as_str)),
            );
            timed(&mut || {
                let vectors = encoder.embed(&texts, TextRole::Document).map_err(anyhow::Error::from_boxed)?;
                answer.insert(
                    "vectors".to_owned(),
                    Tensor::from_iter(vectors, &Device::Cpu)?.reshape((texts.len(), ()))?,
                );
                Ok(())
            })?;
        }
        "bert" => {
            let (config, batch, weights) =
                (files.bert_config()?, Batch::new(&ids), files.weights(Mode::Train)?);
            let states = Bert::new(&config, &weights)?.forward(&batch, &mut pass)?;
            answer = gradients(&weights, &Kernels::Fused.cross_entropy(&states, &vec![0; states.dim(0)?])?)?;
            answer.insert(
                "out".to_owned(),
                Bert::new(&config, &files.weights(frozen)?)?.forward(&batch, &mut pass)?,
            );
        }
        "t5" => {
            let (config, weights) = (files.t5_config()?, files.weights(Mode::Train)?);
            let (inputs, targets) = (Batch::new(&ids), Batch::new(split(&request.targets)?));
            answer = gradients(&weights, &T5::new(&config, &weights)?.loss(&inputs, &targets, &mut pass)?)?;
            let t5 = T5::new(&config, &files.weights(frozen)?)?;
            answer.insert(
                "out".to_owned(),
                t5.logits(&t5.decode(&t5.encode(&inputs, &mut pass)?, &inputs, &targets, &mut pass)?)?,
            );
        }
        "generate" => {
            let t5 = T5::new(&files.t5_config()?, &files.weights(frozen)?)?;
            let params = DecodeParams {
                beams: request.beams,
                repetition_penalty: request.repetition_penalty,
                ..DecodeParams::default()
            };
            timed(&mut || {
                for (number, input) in ids.iter().enumerate() {
                    for (rank, output) in t5.generate(input, &params)?.into_iter().enumerate() {
                        answer.insert(format!("{number} {rank}"), Tensor::new(output.tokens, &Device::Cpu)?);
                    }
                }
                Ok(())
            })?;
        }
        "train" | "adapt" => {
            let weights = files
                .weights(if request.work == "train" { Mode::Train } else { Mode::Adapt { rank: 16 } })?
                .quantized();
            let bert = Bert::new(&files.bert_config()?, &weights)?;
            let head = Linear::head(&weights, "head", bert.config().hidden_size, CLASSES)?;
            let (task, params) =
                (Classify(bert, head, ids), TrainParams { epochs: 1, rate: 3e-5, ..TrainParams::default() });
            timed(&mut || Ok(params.train(&weights, &task, &Silent).map(drop)?))?;
        }
        other => bail!("no such work: {other}"),
    }
    Ok(safetensors::save(&answer, request.out)?)
}
