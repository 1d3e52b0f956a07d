"""The job on a real Spark with two workers, where one task is killed. LBD names the binary."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

LBD = os.environ["LBD"]
JOB = Path(__file__).with_name("lbd_spark.py")

# The first task to get here gives the start of its output, and then kills the process that runs it.
# Each executor has a folder of its own to work in.
UNRELIABLE = """#!/bin/sh
[ "$PWD" = "{folder}" ] && exec "{lbd}" "$@"
echo "$PWD" >> "{folder}/executors"
mkdir "{folder}/killed" 2>/dev/null || exec "{lbd}" "$@"
"{lbd}" "$@" | head -c 200000
kill -9 $PPID
"""


@pytest.fixture
def lbd(tmp_path):
    def run(*arguments):
        return subprocess.check_output([LBD, "--corpus", tmp_path / "demo.lbd", *arguments], cwd=tmp_path)

    run("demo")
    return run


def submit(folder, *arguments):
    script = folder / "unreliable"
    script.write_text(UNRELIABLE.format(folder=folder, lbd=LBD))
    script.chmod(0o755)
    tools = Path(sys.executable).parent
    subprocess.run(
        [tools / "spark-submit", "--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]
        + ["--conf", "spark.log.level=ERROR", "--conf", "spark.scheduler.minRegisteredResourcesRatio=1"]
        + [JOB, *arguments, "--lbd", script, "--partitions", "4"],
        cwd=folder,
        env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"},
        check=True,
    )
    assert (folder / "killed").exists()
    assert len(set((folder / "executors").read_text().splitlines())) == 2


def test_annotation_equals_that_of_one_machine(tmp_path, lbd):
    (tmp_path / "papers.parquet").write_bytes(lbd("export", "--format", "parquet"))
    submit(tmp_path, "annotate", "papers.parquet", "annotated", "--tagger", "biomedical")

    alone = lbd("annotate", "papers.parquet", "--tagger", "biomedical").splitlines()
    spread = [line for part in tmp_path.glob("annotated/part-*") for line in part.read_bytes().splitlines()]
    assert len(alone) > 100 and sorted(spread) == sorted(alone)
    report = json.loads(lbd("add", "annotated", "--json"))
    assert (report["merged"], report["problems"]) == (len(alone), [])


def test_scores_equal_those_of_one_machine(tmp_path, lbd):
    names = ["migraine", "magnesium", "fish oil", "Raynaud's disease", "serotonin", '"no, such"', ""]
    rows = [",".join(pair) for pair in itertools.product(names[:-1], names)]
    (tmp_path / "pairs.csv").write_text("\n".join(["a,c", *rows]))
    submit(tmp_path, "score", "pairs.csv", "scores", "--corpus", tmp_path / "demo.lbd")

    (tmp_path / "alone.parquet").write_bytes(lbd("score", "pairs.csv", "--parquet"))
    alone = pyarrow.parquet.read_table(tmp_path / "alone.parquet").to_pydict()
    spread = pyarrow.parquet.read_table(tmp_path / "scores").sort_by("row").to_pydict()
    assert len(set(alone["score"])) > 5
    assert all(spread[column] == alone[column] for column in ["a", "score", "direct"])
