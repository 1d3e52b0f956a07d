"""Runs our LDA, word vectors and vector search beside tomotopy, gensim, hnswlib and faiss.

Usage: python benches/peers/hypothesis.py BINARIES DATA WORK [lda|words|search|embed ...]
The work folder keeps the inputs that it makes, so that only the first run embeds 62,000 titles.
"""

import itertools
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any

import faiss
import hnswlib
import numpy as np
import onnxruntime
import tomotopy
from gensim.models import FastText, KeyedVectors
from harness import THREADS, WORK, ours, papers, timed
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

Array = np.typing.NDArray[Any]

SWEEPS = 50
CUT = 2000
BREADTHS = [16, 24, 32, 48, 64, 96, 128]
RECALL = 0.98


def words(paper: dict[str, Any]) -> list[str]:
    return re.findall("[a-z]{3,}", f"{paper.get('title', '')} {paper.get('abstract', '')}".lower())


def write_texts(texts: list[list[str]], is_kept: Callable[[int], bool]) -> list[list[str]]:
    counts = Counter(itertools.chain(*texts))
    texts = [kept for text in texts if (kept := [word for word in text if is_kept(counts[word])])]
    (WORK / "texts").write_text("".join(" ".join(text) + "\n" for text in texts))
    return texts


def lda() -> None:
    abstracts = [words(paper) for paper in papers("acl-anthology.tar.gz") if "abstract" in paper]
    for topics, size in [(20, 10_000), (100, 30_000)]:
        texts = write_texts(abstracts[:size], range(5, size // 2).__contains__)
        millions = sum(map(len, texts)) * SWEEPS / 1e6
        for threads in (1, THREADS):
            model = tomotopy.LDAModel(k=topics, alpha=0.1, eta=0.01, seed=1)
            model.optim_interval = 0
            for text in texts:
                model.add_doc(text)
            theirs, _ = timed(model.train, SWEEPS, workers=threads)
            [[seconds, likelihood]] = ours("lda", WORK / "texts", topics, SWEEPS, threads=threads)
            print(
                f"LDA, {topics} topics, {threads} threads: {millions / seconds:.1f} M tokens/s, tomotopy "
                f"{millions / theirs:.1f} ({theirs / seconds:.2f}x); log-likelihood {likelihood:.3f}, "
                f"tomotopy {model.ll_per_word:.3f}"
            )


def word_vectors() -> None:
    """Headings stand at random among a paper's words, and their cosine predicts their first links."""
    random.seed(1)
    texts: list[list[str]] = []
    links: dict[bool, set[tuple[str, str]]] = {True: set(), False: set()}
    for paper in (paper for paper in papers("drug-reviews.csv.gz") if "year" in paper):
        headings = sorted("#" + heading.replace(" ", "_") for heading in paper.get("headings", []))
        links[paper["year"] < CUT].update(itertools.combinations(headings, 2))
        if paper["year"] < CUT:
            texts.append(words(paper))
            for heading in headings:
                texts[-1].insert(random.randint(0, len(texts[-1])), heading)
    texts = write_texts(texts, lambda count: count >= 5)
    known = {word for text in texts for word in text if word.startswith("#")}
    pairs = list(itertools.combinations(sorted(known), 2))
    new = random.sample(sorted(pair for pair in links[False] - links[True] if known.issuperset(pair)), 5000)
    never = random.sample(
        [pair for pair in pairs if pair not in links[True] and pair not in links[False]], 5000
    )

    def auc(vectors: KeyedVectors) -> float:
        high, low = (np.sort([vectors.similarity(*pair) for pair in side]) for side in (new, never))
        return float(np.searchsorted(low, high).mean() / len(low))

    [[seconds]] = ours("skip-gram", WORK / "texts", WORK / "vectors")
    vectors = KeyedVectors.load_word2vec_format(WORK / "vectors")
    print(f"Word vectors: {seconds:.1f} s, link AUC {auc(vectors):.3f}")
    theirs, model = timed(FastText, corpus_file=str(WORK / "texts"), sg=1, min_count=1, workers=THREADS)
    print(f"  gensim FastText: {theirs:.1f} s ({theirs / seconds:.2f}x), link AUC {auc(model.wv):.3f}")


def embeddings() -> Array:
    if not (WORK / "titles.npy").exists():
        repository = "Xenova/all-MiniLM-L6-v2"
        tokenizer = Tokenizer.from_file(hf_hub_download(repository, "tokenizer.json"))
        tokenizer.enable_padding(length=None)
        session = onnxruntime.InferenceSession(hf_hub_download(repository, "onnx/model_quantized.onnx"))
        titles = sorted({paper["title"] for paper in papers("acl-anthology.tar.gz") if "title" in paper})
        titles, rows = sorted(random.Random(1).sample(titles, 62_000), key=len), []
        for start in range(0, len(titles), 64):
            batch = tokenizer.encode_batch(titles[start : start + 64])
            ids, mask = (
                np.array([text.ids for text in batch]),
                np.array([text.attention_mask for text in batch]),
            )
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[
                0
            ]
            rows.append((states * mask[..., None].astype("f4")).sum(1))
        vectors = np.random.default_rng(1).permutation(np.vstack(rows))
        np.save(WORK / "titles.npy", vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    return np.asarray(np.load(WORK / "titles.npy"))


def search() -> None:
    vectors, queries = np.split(embeddings(), [60_000])
    truth = faiss.knn(queries, vectors, 10, faiss.METRIC_INNER_PRODUCT)[1].astype("u4")
    for name, array in [("base", vectors), ("queries", queries), ("truth", truth)]:
        array.tofile(WORK / name)

    def measure(ask: Callable[[int], Any], breadth: int) -> list[float]:
        seconds, found = min((timed(ask, breadth) for _ in range(3)), key=lambda run: run[0])
        return [float((found[:, :, None] == truth[:, None, :]).sum() / truth.size), len(queries) / seconds]

    def report(name: str, build: float, runs: list[list[float]]) -> None:
        recalls, speeds = np.array(runs).T
        speed = np.interp(RECALL, recalls, speeds, right=np.nan)
        print(f"Search, {name}: {speed:,.0f} queries/s at recall {RECALL}; built in {build:.1f} s")

    [build], *runs = ours("search", WORK / "base", WORK / "queries", WORK / "truth", *BREADTHS)
    report("lbd", build, runs)

    graph = hnswlib.Index("ip", vectors.shape[1])
    graph.init_index(len(vectors), M=16, ef_construction=100)
    build, _ = timed(graph.add_items, vectors, num_threads=THREADS)

    def ask_hnswlib(breadth: int) -> Array:
        graph.set_ef(breadth)
        return np.asarray(graph.knn_query(queries, 10, num_threads=1)[0])

    report("hnswlib", build, [measure(ask_hnswlib, breadth) for breadth in BREADTHS])

    flat = faiss.IndexHNSWFlat(vectors.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    flat.hnsw.efConstruction = 100
    faiss.omp_set_num_threads(THREADS)
    build, _ = timed(flat.add, vectors)
    faiss.omp_set_num_threads(1)

    def ask_faiss(breadth: int) -> Array:
        flat.hnsw.efSearch = breadth
        return np.asarray(flat.search(queries, 10)[1])

    report("faiss", build, [measure(ask_faiss, breadth) for breadth in BREADTHS])


if __name__ == "__main__":
    parts = {"lda": lda, "words": word_vectors, "search": search, "embed": embeddings}
    for part in sys.argv[4:] or ["lda", "words", "search"]:
        parts[part]()
