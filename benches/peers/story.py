"""Runs our story search beside A* over SciPy's sparse matrices, and times `lbd story`.

Usage: python benches/peers/story.py FOLDER_OF_BINARIES DATA_FOLDER WORK_FOLDER
"""

import heapq
import json
import math
import random
import statistics
import subprocess

import numpy as np
from harness import BINARIES, WORK, ours, papers, timed
from scipy.sparse import csr_matrix

THETA = 0.9
PAIRS = 100
CONCEPTS = [("dependency parsing", "hate speech"), ("anaphora resolution", "speech synthesis")]


class Peer:
    """One row of distances is one slice of sparse columns."""

    def __init__(self) -> None:
        documents, terms, weights = np.loadtxt(WORK / "weights", unpack=True)
        self.rows = csr_matrix((weights, (documents.astype(int), terms.astype(int))), dtype="f4")
        self.columns, self.sums = self.rows.tocsc(), np.asarray(self.rows.sum(1)).ravel()

    def distances(self, document: int) -> np.typing.NDArray[np.float64]:
        own = slice(*self.rows.indptr[document : document + 2])
        part = self.columns[:, self.rows.indices[own]]
        np.minimum(part.data, np.repeat(self.rows.data[own], np.diff(part.indptr)), out=part.data)
        overlap = part @ np.ones(part.shape[1], "f4")
        return np.asarray(1 - overlap / (self.sums + self.sums[document] - overlap), float).clip(0)

    def cost(self, start: int, end: int) -> float:
        rest, costs = self.distances(end), np.full(len(self.sums), math.inf)
        costs[start], waiting = 0, [(rest[start], start)]
        while waiting and waiting[0][0] < costs[end]:
            estimate, at = heapq.heappop(waiting)
            if estimate <= costs[at] + rest[at]:
                row = self.distances(at)
                near = np.flatnonzero(row <= THETA)
                for to in near[costs[at] + row[near] < costs[near]]:
                    costs[to] = costs[at] + row[to]
                    heapq.heappush(waiting, (costs[to] + rest[to], to))
        return float(costs[end])


def search(name: str, has_peer: bool) -> None:
    texts = [f"{paper.get('title', '')} {paper['abstract']}" for paper in papers(name) if "abstract" in paper]
    (WORK / "texts").write_text("".join(" ".join(text.split()) + "\n" for text in texts))
    pairs = [random.Random(seed).sample(range(len(texts)), 2) for seed in range(PAIRS)]
    ends = [end for pair in pairs for end in pair]
    [sets, mining], *runs = ours("story", WORK / "texts", WORK / "weights", THETA, *ends, threads=1)
    found = [(pair, run) for pair, run in zip(pairs, runs, strict=True) if run[0] < math.inf]
    costs, seconds, lattice_costs, lattice_seconds = np.array([run for _, run in found]).T
    print(f"{name}: {len(found)} of {PAIRS} pairs have a story; median {np.median(seconds):.4f} s")
    ratios = (lattice_costs / costs)[lattice_costs < math.inf]
    print(
        f"  lattice ({sets:,.0f} sets in {mining:.1f} s): {len(ratios)} stories, {ratios.mean():.3f} times "
        f"the cost; median {np.median(lattice_seconds):.4f} s"
    )
    if has_peer:
        peer = Peer()
        theirs, their_costs = np.array([timed(peer.cost, *pair) for pair, _ in found]).T
        median, ratio = np.median(theirs), theirs.sum() / seconds.sum()
        print(f"  SciPy: median {median:.3f} s ({median / np.median(seconds):.0f}x; in all {ratio:.0f}x)")
        print(f"  The costs differ by at most {abs(their_costs - costs).max():.0e}")


def commands(name: str) -> None:
    def story(*arguments: str) -> tuple[float, subprocess.CompletedProcess[bytes]]:
        command = [BINARIES / "lbd", "--corpus", WORK / name, "--json", "story", *arguments]
        return timed(subprocess.run, command, capture_output=True)

    ids = [paper["id"] for paper in papers(name) if "abstract" in paper]
    print(f"{name}: first `story` {story(*CONCEPTS[0])[0]:.1f} s")
    for options in (["--theta", str(THETA), "--no-filters", "--top", "1"], []):
        runs = [story(*random.Random(seed).sample(ids, 2), *options) for seed in range(PAIRS)]
        told = [seconds for seconds, run in runs if run.returncode == 0 and json.loads(run.stdout)["stories"]]
        print(f"  two papers {options}: {len(told)} stories; median {statistics.median(told):.3f} s")
    for ends in CONCEPTS:
        seconds, run = story(*ends)
        print(f"  {ends}: {json.loads(run.stdout)['pairs']} pairs, all filters, {seconds:.1f} s")


if __name__ == "__main__":
    search("drug-reviews.csv.gz", has_peer=True)
    search("acl-anthology.tar.gz", has_peer=False)
    commands("acl-anthology.tar.gz")
