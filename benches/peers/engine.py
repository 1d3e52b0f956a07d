"""Checks our transformers against PyTorch, and times them beside it, onnxruntime and CTranslate2.

Usage: python benches/peers/engine.py BINARIES DATA WORK [agree|encode|extract|train|generate ...]
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import ctranslate2
import numpy as np
import onnxruntime
import torch
from harness import BINARIES, THREADS, WORK, ours, papers, timed
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from transformers import AutoModel, AutoTokenizer, T5ForConditionalGeneration

MINI_LM, T5 = "sentence-transformers/all-MiniLM-L6-v2", "google-t5/t5-small"
ENCODERS = [
    MINI_LM,
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "sentence-transformers/all-mpnet-base-v2",
]
ROUNDS = 3

Arrays = dict[str, np.typing.NDArray[Any]]


def ask(work: str, model: str, texts: list[str], tokens: int, **more: object) -> tuple[float, Arrays]:
    request = {"work": work, "model": model, "texts": texts, "tokens": tokens, "out": str(WORK / "answer")}
    (WORK / "request").write_text(json.dumps(request | more))
    lines = ours("engine", WORK / "request")
    return lines[0][0] if lines else 0, load_file(WORK / "answer")


def abstracts(count: int) -> list[str]:
    found = [paper for paper in papers("acl-anthology.tar.gz") if "abstract" in paper]
    return [f"{paper['title']} {paper['abstract']}" for paper in random.Random(1).sample(found, count)]


def report_gaps(name: str, model: Any, answer: Arrays, out: torch.Tensor) -> None:  # noqa: ANN401
    """Where gradients exceed 1, their gap is judged as a share of the largest."""
    gradients = {
        key: weight.grad.numpy() for key, weight in model.named_parameters() if weight.grad is not None
    }
    largest = max(abs(gradient).max() for gradient in gradients.values())
    gaps = [
        abs(answer["out"] - out.detach().numpy()).max(),
        max(abs(answer[key] - gradient).max() for key, gradient in gradients.items()),
    ]
    print(f"{name}: outputs within {gaps[0]:.0e}; gradients within {gaps[1]:.0e}, of up to {largest:.2g}")
    assert max(gaps[0], gaps[1] / max(largest, 1)) < 1e-3


def agree() -> None:
    pool = abstracts(12)
    texts = ["Fish oil.", pool[0][:90].strip(), pool[1], " ".join(pool[2:7])]
    for name in ENCODERS:
        batch = AutoTokenizer.from_pretrained(name)(
            texts, truncation=True, max_length=500, padding=True, return_tensors="pt"
        )
        model = AutoModel.from_pretrained(name).eval()
        states = model(**batch).last_hidden_state[batch["attention_mask"].bool()]
        torch.nn.functional.cross_entropy(states, torch.zeros(len(states), dtype=torch.long)).backward()
        report_gaps(name, model, ask("bert", name, texts, 500)[1], states)
    for name in (T5, "google/flan-t5-small"):
        tokenizer, model = (
            AutoTokenizer.from_pretrained(name),
            T5ForConditionalGeneration.from_pretrained(name).eval(),
        )
        targets = [pool[7], "No.", pool[8][:200], pool[9][:50]]
        batch, wanted = (
            tokenizer(side, truncation=True, max_length=500, padding=True, return_tensors="pt")
            for side in (texts, targets)
        )
        is_token = wanted["attention_mask"].bool()
        result = model(**batch, labels=wanted["input_ids"].masked_fill(~is_token, -100))
        result.loss.backward()
        report_gaps(name, model, ask("t5", name, texts, 500, targets=targets)[1], result.logits[is_token])
        prompts = [f"summarize: {text}" for text in pool[:5]] + [
            f"translate English to German: {text[:70]}" for text in pool[:5]
        ]
        for beams, penalty in [(1, 1.0), (1, 1.5), (5, 1.0), (4, 1.5)]:
            answer, same = ask("generate", name, prompts, 500, beams=beams, repetition_penalty=penalty)[1], 0
            for number, prompt in enumerate(prompts):
                outputs = model.generate(
                    **tokenizer(prompt, return_tensors="pt"),
                    num_beams=beams,
                    num_return_sequences=beams,
                    repetition_penalty=penalty,
                    max_new_tokens=32,
                )
                for rank, output in enumerate(outputs.tolist()):
                    end = output.index(1) + 1 if 1 in output else len(output)
                    same += answer[f"{number} {rank}"].tolist() == output[1:end]
            print(
                f"  {beams} beams, penalty {penalty}: {same} of {beams * len(prompts)} sequences are the same"
            )
            assert same == beams * len(prompts)


def onnx_encoder(texts: list[str], tokens: int) -> Callable[[], None]:
    """Encodes `texts` in int8, at the batch size that suits it best."""
    tokenizer, options = AutoTokenizer.from_pretrained(MINI_LM), onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"), options
    )

    def peer(size: int) -> None:
        ordered = sorted(texts, key=len)
        for start in range(0, len(texts), size):
            batch = tokenizer(
                ordered[start : start + size],
                truncation=True,
                max_length=tokens,
                padding=True,
                return_tensors="np",
            )
            session.run(None, dict(batch))

    size = min((1, 4, 16), key=lambda size: timed(peer, size)[0])
    return lambda: peer(size)


def encode() -> None:
    texts = abstracts(512)
    peer = onnx_encoder(texts, 256)
    turns = [(timed(peer)[0], *ask("embed", MINI_LM, texts, 256, is_quantized=True)) for _ in range(ROUNDS)]
    theirs, own = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
    seconds, exact = ask("embed", MINI_LM, texts, 256)
    cosine = (exact["vectors"] * turns[0][2]["vectors"]).sum(1).mean()
    print(f"Encoding: {512 / own:.0f} abstracts/s, onnxruntime int8 {512 / theirs:.0f} ({theirs / own:.2f}x)")
    print(f"  in f32 {512 / seconds:.0f}; the mean cosine of int8 to that is {cosine:.4f}")


def extract() -> None:
    """Our whole command, loading included, against nothing but the peer's encoder."""
    for corpus in ("acl-anthology.tar.gz", "alzheimer"):
        sample = random.Random(1).sample([paper for paper in papers(corpus) if "abstract" in paper], 512)
        lines = "".join(json.dumps(paper) + "\n" for paper in sample)
        peer = onnx_encoder([f"{paper['title']} {paper['abstract']}" for paper in sample], 512)
        command = [str(BINARIES / "lbd"), "extract", "-", "--json", "--threads", str(THREADS)]
        turns = [
            (timed(peer)[0], timed(subprocess.check_output, command, input=lines.encode())[0])
            for _ in range(ROUNDS)
        ]
        theirs, own = map(min, zip(*turns, strict=True))
        print(
            f"Extracting {corpus}: {512 / own:.0f} abstracts/s; onnxruntime only encodes {512 / theirs:.0f}"
        )


def train() -> None:
    texts, tokenizer = abstracts(32 * 12), AutoTokenizer.from_pretrained(MINI_LM)
    batch = tokenizer(texts, truncation=True, max_length=64, padding=True, return_tensors="pt")
    tokens = int(batch["attention_mask"].sum())

    def peer(model: Any, is_bf16: bool) -> None:  # noqa: ANN401
        head = torch.nn.Linear(384, 5)
        weights = [*model.parameters(), *head.parameters()]
        optimizer = torch.optim.AdamW(weights, lr=3e-5, fused=True)
        for start in range(0, len(texts), 32):
            with torch.autocast("cpu", enabled=is_bf16):
                states = model(
                    **{key: value[start : start + 32] for key, value in batch.items()}
                ).last_hidden_state
                loss = torch.nn.functional.cross_entropy(head(states.mean(1)), torch.arange(32) % 5)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()

    f32, bf16 = (
        min(timed(peer, AutoModel.from_pretrained(MINI_LM).train(), flag)[0] for _ in range(2))
        for flag in (False, True)
    )
    own, adapted = (min(ask(work, MINI_LM, texts, 64)[0] for _ in range(2)) for work in ("train", "adapt"))
    print(f"Fine-tuning: {tokens / own:.0f} tokens/s; with adapters {tokens / adapted:.0f}")
    print(
        f"  PyTorch f32 {tokens / f32:.0f} ({f32 / own:.2f}x), bf16 {tokens / bf16:.0f} ({bf16 / own:.2f}x)"
    )


def generate() -> None:
    texts, tokenizer = [f"summarize: {text}" for text in abstracts(20)], AutoTokenizer.from_pretrained(T5)
    if not (WORK / "t5").exists():
        ctranslate2.converters.TransformersConverter(T5).convert(str(WORK / "t5"), quantization="int8")
    translator = ctranslate2.Translator(str(WORK / "t5"), compute_type="int8", intra_threads=THREADS)
    inputs = [
        tokenizer.convert_ids_to_tokens(tokenizer.encode(text, truncation=True, max_length=128))
        for text in texts
    ]

    def peer() -> list[list[str]]:
        return [
            translator.translate_batch([tokens], beam_size=5, max_decoding_length=32)[0].hypotheses[0]
            for tokens in inputs
        ]

    settings = {"beams": 5, "repetition_penalty": 1.0}
    turns = [
        (timed(peer), ask("generate", T5, texts, 128, is_quantized=True, **settings)) for _ in range(ROUNDS)
    ]
    theirs, own = min(turn[0][0] for turn in turns), min(turn[1][0] for turn in turns)
    print(f"Beam search: {own * 50:.0f} ms, CTranslate2 int8 {theirs * 50:.0f} ms ({theirs / own:.2f}x)")
    exact, ((_, their_tokens), (_, own_ids)) = ask("generate", T5, texts, 128, **settings)[1], turns[0]
    for name, outputs in [
        ("ours", [own_ids[f"{n} 0"] for n in range(20)]),
        ("theirs", map(tokenizer.convert_tokens_to_ids, their_tokens)),
    ]:
        same = sum(
            [token for token in ids if token != 1] == [token for token in exact[f"{n} 0"] if token != 1]
            for n, ids in enumerate(outputs)
        )
        print(f"  {same} of 20 of {name} are those of f32")


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    parts = {"agree": agree, "encode": encode, "extract": extract, "train": train, "generate": generate}
    for part in sys.argv[4:] or parts:
        parts[part]()
