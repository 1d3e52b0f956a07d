"""What the scripts that call `peer-driver` share. Their first three arguments name these folders."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BINARIES, DATA, WORK = map(Path, sys.argv[1:4])
WORK.mkdir(parents=True, exist_ok=True)
THREADS = 2


def ours(*arguments: object, threads: int = THREADS) -> list[list[float]]:
    command = [str(part) for part in (BINARIES / "peer-driver", *arguments)]
    output = subprocess.check_output(command, env=os.environ | {"RAYON_NUM_THREADS": str(threads)}, text=True)
    return [[float(number) for number in line.split()] for line in output.splitlines()]


def timed(work: Callable[..., Any], *arguments: object, **options: object) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def papers(name: str) -> list[dict[str, Any]]:
    lbd = [str(BINARIES / "lbd"), "--corpus", str(WORK / name)]
    if not (WORK / name).exists():
        subprocess.check_output([*lbd, "add", str(DATA / "corpora" / name)])
    return [json.loads(line) for line in subprocess.check_output([*lbd, "export"]).splitlines()]


def generated(first: int, end: int) -> str:
    path = WORK / f"generated-{first}-{end}.jsonl"
    if not path.exists():
        with path.with_suffix(".part").open("w") as out:
            subprocess.run([BINARIES / "scale", "papers", str(first), str(end)], stdout=out, check=True)
        path.with_suffix(".part").rename(path)
    return str(path)
