"""Times warm questions through `lbd serve`, and then sets 20 clients on it for a minute. It has no peer.

Usage: python benches/peers/web.py FOLDER_OF_BINARIES DATA_FOLDER WORK_FOLDER
"""

import http.client
import json
import random
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode, urlsplit

from harness import BINARIES, WORK, papers

CONCEPTS = {
    "alzheimer": ["microglia", "tau", "insulin", "cholesterol", "autophagy", "sleep", "clusterin", "copper"],
    "acl-anthology.tar.gz": ["sarcasm", "parsing", "hate speech", "morphology", "dialogue", "metaphor"],
}
CLIENTS = 20
SECONDS = 60


def ask(server: http.client.HTTPConnection, question: str, parameters: dict[str, str]) -> float:
    """The milliseconds until the whole answer has come."""
    start = time.perf_counter()
    server.request("GET", f"/api/{question}?{urlencode(parameters)}")
    reply = server.getresponse()
    body = reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{question} {parameters}: {reply.status} {body!r}")
    return 1000 * (time.perf_counter() - start)


def questions(a: str, c: str) -> dict[str, dict[str, str]]:
    return {
        "search": {"query": a},
        "concepts": {"start": a[:3]},
        "discover": {"a": a},
        "connect": {"a": a, "c": c, "topics": "0"},
        "story": {"from": a, "to": c},
    }


def client(host: str, concepts: list[str], seed: int) -> int:
    """How many answers it got. Any error ends the run."""
    server, draw = http.client.HTTPConnection(host), random.Random(seed)
    answers, end = 0, time.monotonic() + SECONDS
    while time.monotonic() < end:
        ask(server, *draw.choice(list(questions(*draw.sample(concepts, 2)).items())))
        answers += 1
    return answers


def measure(corpus: str, host: str) -> None:
    server, concepts = http.client.HTTPConnection(host), CONCEPTS[corpus]
    rounds = [questions(a, c) for a, c in zip(concepts, concepts[1:], strict=False)]
    for question in rounds[0]:
        _, *warm = [ask(server, question, own[question]) for own in [rounds[0], *rounds]]
        print(f"{corpus} {question}: median {statistics.median(warm):.0f} ms, most {max(warm):.0f}")
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = sum(pool.map(client, [host] * CLIENTS, [concepts] * CLIENTS, range(CLIENTS)))
    print(f"{corpus}: {CLIENTS} clients got {answers} answers in {SECONDS} s, and no error")


if __name__ == "__main__":
    for name in CONCEPTS:
        papers(name)
        command = [str(BINARIES / "lbd"), "--corpus", str(WORK / name), "serve", "--port", "0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout
                measure(name, urlsplit(json.loads(process.stdout.readline())["url"]).netloc)
            finally:
                process.kill()
