"""Times keyword search on 100,000 generated papers, beside bm25s, tantivy's own bindings and SQLite's FTS5.

Usage: python benches/peers/search.py FOLDER_OF_BINARIES DATA_FOLDER WORK_FOLDER

Each starts from the file of JSON lines, stems, and ends with an index on disk.
The peers index only titles and abstracts.
"""

import json
import shutil
import sqlite3
import statistics
import subprocess
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import bm25s
import Stemmer
import tantivy
from harness import BINARIES, THREADS, WORK, generated, timed

Search = Callable[[str], object]
PAPERS = generated(0, 100_000)


def texts() -> Iterator[str]:
    with open(PAPERS) as lines:
        yield from (f"{paper['title']} {paper['abstract']}" for paper in map(json.loads, lines))


def with_bm25s(folder: Path) -> Search:
    def tokens(given: list[str]) -> object:
        return bm25s.tokenize(given, stemmer=stemmer, show_progress=False)

    index, stemmer = bm25s.BM25(), Stemmer.Stemmer("english")
    index.index(tokens(list(texts())), show_progress=False)
    index.save(folder)
    return lambda query: index.retrieve(tokens([query]), k=10, show_progress=False)


def with_tantivy(folder: Path) -> Search:
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem").build()
    index = tantivy.Index(schema, str(folder))
    writer = index.writer(num_threads=THREADS)
    for text in texts():
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    index.reload()
    return lambda query: index.searcher().search(index.parse_query(query, ["text"]), 10)


def with_sqlite(folder: Path) -> Search:
    database = sqlite3.connect(folder / "index")
    with database:
        database.execute("create virtual table papers using fts5(text, tokenize=porter)")
        database.executemany("insert into papers values (?)", ((text,) for text in texts()))
    best = "select rowid from papers where papers match ? order by rank limit 10"
    return lambda query: database.execute(best, [" OR ".join(query.split())]).fetchall()


def with_lbd(folder: Path) -> Search:
    """A search is a whole process, with its snippets."""
    lbd = [str(BINARIES / "lbd"), "--quiet", "--corpus", str(folder)]
    subprocess.check_output([*lbd, "add", PAPERS])
    subprocess.check_output([*lbd, "search", "first"])
    return lambda query: subprocess.check_output([*lbd, "search", query])


if __name__ == "__main__":
    concepts = subprocess.check_output([BINARIES / "scale", "concepts"], text=True).splitlines()
    for build in [with_lbd, with_tantivy, with_sqlite, with_bm25s]:
        shutil.rmtree(WORK / "index", ignore_errors=True)
        (WORK / "index").mkdir()
        seconds, search = timed(build, WORK / "index")
        warm = [timed(search, f"effects {a} {c} patients")[0] for a, c in pairwise(concepts * 4)]
        milliseconds = 1000 * statistics.median(warm)
        print(f"{build.__name__}: indexed in {seconds:.1f} s, searches in {milliseconds:.1f} ms")
