"""Runs `lbd annotate` or `lbd score` over the partitions of a Spark cluster. See docs/clusters.md.

    spark-submit lbd_spark.py annotate papers.parquet annotated --tagger biomedical
    spark-submit lbd_spark.py score pairs.csv scores.parquet --corpus /shared/corpus.lbd

Options that it does not know go to lbd.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator

from pyspark.sql import Row, SparkSession

Scored = tuple[int, str, str, float | None, int]


def through(command: list[str], lines: Iterable[str]) -> Iterator[str]:
    """What `command` prints for `lines`. If it fails, so does the task, and Spark runs that again."""
    with tempfile.TemporaryFile() as given:
        given.writelines(line.encode() + b"\n" for line in lines if line.strip())
        if given.tell() == 0:
            return
        given.seek(0)
        with subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE) as process:
            yield from (line.decode().rstrip("\n") for line in process.stdout or ())
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)


def annotate(spark: SparkSession, command: list[str], source: str, out: str, partitions: int) -> None:
    is_parquet = source.rstrip("/").endswith(".parquet")
    rows = (
        spark.read.parquet(source).selectExpr("to_json(struct(*))") if is_parquet else spark.read.text(source)
    )
    lines = rows.repartition(partitions).rdd.map(lambda row: row[0])
    annotated = lines.mapPartitions(lambda part: through(command, part))
    spark.createDataFrame(annotated, "string").write.text(out)
    print(f"{rows.count()} lines in, and {spark.read.text(out).count()} papers out.")


def score(spark: SparkSession, command: list[str], source: str, out: str, partitions: int) -> None:
    def scored(part: Iterable[tuple[Row, int]]) -> Iterator[Scored]:
        rows = [(row, number) for row, number in part if any(name and name.strip() for name in row)]
        for answer in through(command, (json.dumps({"a": row[0], "c": row[1]}) for row, _ in rows)):
            for (_, number), pair in zip(rows, json.loads(answer)["pairs"], strict=True):
                yield number, pair["a"], pair["c"], pair["score"], pair["direct"]

    is_parquet = source.rstrip("/").endswith(".parquet")
    csv = spark.read.options(header=True, escape='"', multiLine=True, mode="FAILFAST").csv
    table = spark.read.parquet(source) if is_parquet else csv(source)
    pairs = table.selectExpr("string(a)", "string(c)").rdd.zipWithIndex()
    # Some scorers train vectors on first need. Done here, that is done once, and all tasks use the same.
    list(scored(pairs.take(100)))
    columns = "row long, a string, c string, score double, direct long"
    scores = spark.createDataFrame(pairs.repartition(partitions).mapPartitions(scored), columns)
    scores.write.parquet(out)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("job", choices=["annotate", "score"])
    parser.add_argument(
        "source", help="a path that ends in .parquet, or else JSON lines of papers or CSV of pairs"
    )
    parser.add_argument("out", help="a new folder")
    parser.add_argument("--lbd", default="lbd", help="where the binary is on every machine")
    parser.add_argument("--partitions", type=int, default=64, help="how many tasks share the work")
    options, rest = parser.parse_known_args()
    given = {argument.split("=")[0] for argument in rest}
    if options.job == "annotate" and not given & {"--tagger", "--no-extraction"}:
        parser.error("name a --tagger, or each task would guess its own")
    if options.job == "score" and "--corpus" not in given:
        parser.error("name a --corpus that every machine can read")

    with SparkSession.builder.appName(f"lbd {options.job}").getOrCreate() as spark:
        threads = (
            [] if "--threads" in given else ["--threads", spark.conf.get("spark.task.cpus", None) or "1"]
        )
        command = [options.lbd, options.job, "-", "--json", "--quiet", *threads, *rest]
        job = annotate if options.job == "annotate" else score
        job(spark, command, options.source, options.out, options.partitions)


if __name__ == "__main__":
    main()
