"""Times the lbd binary on real corpora, beside lxml.

Usage: python benches/peers/discovery.py PATH_TO_LBD DATA_FOLDER
"""

import gzip
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from lxml import etree

ROUNDS = 7
CONCEPTS = ["dependency parsing", "machine translation", "hate speech", "BERT", "anaphora resolution"]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def parse_with_lxml(folder: Path) -> list[str]:
    """Only titles and abstracts, where lbd also reads every other field and stores it all."""
    texts = []
    for path in sorted(folder.iterdir()):
        with gzip.open(path) as file:
            for _, article in etree.iterparse(file, tag="PubmedArticle"):
                for where in ("ArticleTitle", "Abstract/AbstractText"):
                    for element in article.iterfind(f"MedlineCitation/Article/{where}"):
                        texts.append(etree.tostring(element, method="text", encoding="unicode"))
                article.clear()
    return texts


def report(name: str, times: list[float]) -> float:
    median = statistics.median(times)
    print(f"{name:48} {median:7.3f} s  ({min(times):.3f} to {max(times):.3f})")
    return median


def main(binary: Path, data: Path, corpus: Path) -> None:
    def lbd(*arguments: str | Path) -> None:
        subprocess.run([binary, "--corpus", corpus, *arguments], check=True, stdout=subprocess.DEVNULL)

    def fresh(folder: Path, *arguments: str | Path) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        return seconds(lbd, *arguments)

    alzheimer = data / "corpora/alzheimer"
    # In turns, so that a busy moment slows both.
    turns = [(seconds(parse_with_lxml, alzheimer), fresh(corpus, "add", alzheimer)) for _ in range(ROUNDS)]
    theirs = report("alzheimer: lxml, titles and abstracts", [peer for peer, _ in turns])
    ours = report("alzheimer: lbd add", [own for _, own in turns])
    print(f"{'':48} {theirs / ours:7.1f} times as fast")

    report("ACL: add", [fresh(corpus, "add", data / "corpora/acl-anthology.tar.gz") for _ in range(3)])
    for command, more in [("discover", []), ("connect", ["summarization"]), ("search", [])]:
        cold = [fresh(corpus / "derived", command, CONCEPTS[0], *more) for _ in range(1 if more else 3)]
        report(f"ACL: first {command}", cold)
        for concept in CONCEPTS:
            warm = [seconds(lbd, command, concept, *more) for _ in range(ROUNDS)]
            report(f"ACL: {command} {concept}", warm)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), Path(scratch) / "corpus")
