"""Runs our Louvain beside igraph's and our ROUGE beside rouge-score's, and times `lbd review`.

Usage: python benches/peers/review.py FOLDER_OF_BINARIES DATA_FOLDER WORK_FOLDER
"""

import gzip
import json
import random
import statistics
import subprocess

import igraph
from harness import BINARIES, DATA, WORK, ours, papers, timed
from rouge_score.rouge_scorer import RougeScorer

RUNS = 9
AREAS = [
    ("alzheimer", "microglia"),
    ("alzheimer", ""),
    ("aan.jsonl.gz", "word alignment"),
    ("aan.jsonl.gz", "parsing"),
    ("plants.tar.gz", "Ocimum"),
    ("acl-anthology.tar.gz", ""),
]


def lbd(corpus: str, *arguments: str) -> tuple[float, bytes]:
    """The median time, once the indexes are there, and the output."""
    command = [BINARIES / "lbd", "--corpus", WORK / corpus, *arguments]
    runs = [timed(subprocess.check_output, command, stderr=subprocess.DEVNULL) for _ in range(4)]
    return statistics.median(seconds for seconds, _ in runs[1:]), runs[0][1]


def area(corpus: str, query: str) -> None:
    papers(corpus)
    mapping, text = lbd(corpus, "export", "--format", "graphml", *(["--query", query] if query else []))
    (WORK / "map.graphml").write_bytes(text)
    graph = igraph.Graph.Read_GraphML(str(WORK / "map.graphml"))
    reviewing, _ = lbd(corpus, "review", *query.split(), "--papers", "20")
    print(f"{corpus} {query!r}: {graph.vcount()} papers, {graph.ecount()} ties")
    print(f"  mapped and written in {mapping:.2f} s; a review of 20 in {reviewing:.2f} s")

    (WORK / "edges").write_text("".join(f"{it.source} {it.target} {it['weight']}\n" for it in graph.es))
    weights = graph.es["weight"]
    random.seed(0)
    theirs = [timed(graph.community_multilevel, weights) for _ in range(RUNS)]
    lines = ours("louvain", WORK / "edges", graph.vcount(), RUNS)
    own = [(seconds, [int(number) for number in members]) for seconds, *members in lines]
    for name, runs in [("ours", own), ("igraph", [(seconds, it.membership) for seconds, it in theirs])]:
        scores = sorted(graph.modularity(members, weights) for _, members in runs)
        milliseconds = 1000 * statistics.median(seconds for seconds, _ in runs)
        spread = f"{scores[0]:.4f} to {scores[-1]:.4f}"
        print(f"  {name}: modularity {statistics.median(scores):.4f} ({spread}) in {milliseconds:.1f} ms")


def rouge() -> None:
    with gzip.open(DATA / "labelled/scisummnet/dev.jsonl.gz") as file:
        records = [json.loads(line) for line in file]
    pairs = [
        [" ".join(text.split()) for text in (sentence, citance["text"])]
        for record in records
        for section in record["sections"][:1]
        for sentence in section["sentences"]
        for citance in record["citances"]
    ]
    (WORK / "pairs").write_text("".join("\t".join(pair) + "\n" for pair in pairs))
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"])
    theirs, scores = timed(lambda: [scorer.score(citance, sentence) for sentence, citance in pairs])
    [seconds], *own = ours("rouge", WORK / "pairs")
    expected = [number for score in scores for measure in score.values() for number in measure]
    found = [number for line in own for number in line]
    gap = max(abs(one - other) for one, other in zip(expected, found, strict=True))
    print(f"ROUGE on {len(pairs)} pairs differs by at most {gap:.0e}; {theirs / seconds:.0f} times as fast")


if __name__ == "__main__":
    for corpus, query in AREAS:
        area(corpus, query)
    rouge()
