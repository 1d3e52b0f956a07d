"""Times `lbd ideas`, and runs our BERTScore beside bert-score's. No other program suggests ideas.

Usage: python benches/peers/ideas.py FOLDER_OF_BINARIES DATA_FOLDER WORK_FOLDER
"""

import json
import shutil
import statistics
import subprocess

from bert_score import BERTScorer
from harness import BINARIES, WORK, papers, timed

QUESTIONS = {
    "acl-anthology.tar.gz": [
        ("question answering", "Models exploit shortcuts in their training sets, and fail on other domains."),
        ("speech translation", "Few recordings come with translations, so end-to-end systems lag."),
    ],
    "alzheimer": [
        ("synaptic loss", "It tracks cognitive decline closely, but what drives it is not known."),
        ("insulin resistance", "Diabetes raises the risk of dementia by a mechanism that is unclear."),
    ],
}


def lbd(corpus: str, *arguments: object) -> bytes:
    command = [BINARIES / "lbd", "--corpus", WORK / corpus, *arguments]
    return subprocess.check_output([str(part) for part in command], stderr=subprocess.DEVNULL)


def questions(corpus: str) -> None:
    """The first question finds no index and no extraction, and the second has to read other papers."""
    papers(corpus)
    shutil.rmtree(WORK / corpus / "derived", ignore_errors=True)
    for term, context in QUESTIONS[corpus]:
        first, *later = [timed(lbd, corpus, "ideas", term, "--context", context)[0] for _ in range(4)]
        reworded, _ = timed(lbd, corpus, "ideas", term, "--context", f"{context} We seek a remedy.")
        print(
            f"{corpus} {term!r}: {first:.1f} s; again {statistics.median(later):.2f}; reworded {reworded:.2f}"
        )


def bert_score() -> None:
    lines = lbd("alzheimer", "extract", "--all", "--instances", "--until", "2005").splitlines()[:200]
    (WORK / "instances.jsonl").write_bytes(b"\n".join(lines))
    scores = json.loads(
        lbd("alzheimer", "evaluate", "ideas", WORK / "instances.jsonl", "--sentences", "--json")
    )
    [fixed] = [row for row in scores["systems"] if row["name"] == "fixed sentence"]
    [own] = [measure["value"] for measure in fixed["measures"] if measure["name"] == "BERTScore"]
    records = [json.loads(line) for line in lines]
    sentences = [f"In this paper, we propose a novel method for {record['entity']}." for record in records]
    scorer = BERTScorer("sentence-transformers/all-MiniLM-L6-v2", num_layers=6)
    theirs = scorer.score(sentences, [record["rel_sent"] for record in records])[2].mean()
    print(f"Mean BERTScore of {len(records)} sentences: ours {own:.4f} in int8, bert-score {theirs:.4f}")


if __name__ == "__main__":
    for corpus in QUESTIONS:
        questions(corpus)
    bert_score()
