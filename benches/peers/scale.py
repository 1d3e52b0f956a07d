"""Times each command, cold and warm, and then the library and the web API, on corpora of several sizes.

Usage: python benches/peers/scale.py FOLDER_OF_BINARIES DATA_FOLDER WORK_FOLDER [CORPUS…]

A corpus is a number of papers to generate, or the name of a real one. A million need 12 GB of disk.
"""

import http.client
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

from harness import BINARIES, DATA, WORK, generated
from web import ask

REAL = {
    "aan.jsonl.gz": [
        "parsing",
        "sentiment",
        "word alignment",
        "coreference",
        "speech recognition",
        "wordnet",
    ],
    "elife.tar.gz": ["mitochondria", "chromatin", "synapse", "zebrafish", "ubiquitin", "microtubule"],
}
CORPORA = sys.argv[4:] or ["1000", "100000", "1000000", *REAL]
MORE = 1000
VALIDATE = ["validate", "--scorer", "default", "--cut"]
CONTEXT = "Current treatments fail in many cases, and the cause is unknown."


def run(corpus: Path, *arguments: str) -> tuple[float, int]:
    """The seconds of a whole process, and its peak of resident megabytes, mapped files included."""
    start = time.perf_counter()
    command = [str(BINARIES / "lbd"), "--quiet", "--corpus", str(corpus), *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss >> 10


def spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.3f} s, at most {max(seconds):.3f}"


def commands(a: str, c: str, paper: str) -> dict[str, list[str]]:
    """In this order, each builds only the indexes that those before it did not."""
    (pairs := WORK / f"{a}.csv").write_text(f"a,c\n{a},{c}\n")
    return {
        "search": ["search", f"effects of {a} on {c} in patients"],
        "discover": ["discover", a],
        "info": ["info"],
        "show": ["show", paper],
        "score": ["score", str(pairs)],
        "story": ["story", a, c],
        "connect": ["connect", a, c],
        "review": ["review", a],
        "extract": ["extract", paper],
    }


def time_commands(corpus: Path, concepts: list[str]) -> None:
    lbd = [str(BINARIES / "lbd"), "--quiet", "--corpus", str(corpus)]
    with subprocess.Popen([*lbd, "export"], stdout=subprocess.PIPE) as process:
        paper = json.loads(next(iter(process.stdout or ())))["id"]
        process.kill()
    rounds = [commands(a, c, paper) for a, c in pairwise(concepts)]
    for name in rounds[0]:
        (cold, memory), *warm = [run(corpus, *own[name]) for own in [rounds[0], *rounds]]
        seconds, memories = zip(*warm, strict=True)
        print(f"{name}: cold {cold:.2f} s, {memory} MB; warm {spread(list(seconds))}, {max(memories)} MB")
    cut = str(json.loads(subprocess.check_output([*lbd, "info", "--json"]))["years"][1] - 2)
    for arguments in [["ideas", concepts[1], "--context", CONTEXT], ["export"], [*VALIDATE, cut]]:
        (cold, memory), (again, _) = run(corpus, *arguments), run(corpus, *arguments)
        print(f"{arguments[0]}: cold {cold:.2f} s, {memory} MB; again {again:.2f} s")


def time_library(corpus: Path, concepts: list[str]) -> None:
    for name in ["info", "search", "discover", "score", "story", "connect", "review"]:
        seconds = json.loads(subprocess.check_output([BINARIES / "scale", "ask", corpus, name, *concepts]))
        print(f"library {name}: {spread(seconds)}")


def time_server(corpus: Path, concepts: list[str]) -> None:
    def questions(a: str, c: str) -> dict[str, dict[str, str]]:
        return {
            "info": {},
            "search": {"query": f"effects of {a} on {c} in patients"},
            "discover": {"a": a},
            "story": {"from": a, "to": c},
            "connect": {"a": a, "c": c},
            "review": {"query": a},
        }

    command = [str(BINARIES / "lbd"), "--corpus", str(corpus), "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(next(iter(process.stdout or ())))["url"]
            server = http.client.HTTPConnection(urlsplit(url).netloc)
            rounds = [questions(a, c) for a, c in pairwise(concepts)]
            for name in rounds[0]:
                print(f"web {name}: {spread([ask(server, name, own[name]) / 1000 for own in rounds])}")
        finally:
            process.kill()


def measure(name: str) -> None:
    print(f"== {name}")
    corpus = WORK / f"scale-{name}.lbd"
    shutil.rmtree(corpus, ignore_errors=True)
    source = str(DATA / "corpora" / name) if name in REAL else generated(0, int(name))
    concepts = (
        REAL.get(name) or subprocess.check_output([BINARIES / "scale", "concepts"], text=True).splitlines()
    )
    print("add: {:.2f} s, {} MB".format(*run(corpus, "add", source)))
    for interface in [time_commands, time_library, time_server]:
        interface(corpus, concepts)
    print(f"disk: {sum(file.stat().st_size for file in corpus.rglob('*')) >> 20} MB")
    if name not in REAL:
        more = generated(int(name), int(name) + MORE)
        for arguments in [["add", more], ["search", concepts[0]], ["discover", concepts[0]], ["info"]]:
            print("with {} more, {}: {:.2f} s, {} MB".format(MORE, arguments[0], *run(corpus, *arguments)))


if __name__ == "__main__":
    for corpus_name in CORPORA:
        measure(corpus_name)
