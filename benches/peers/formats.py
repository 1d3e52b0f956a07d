"""Checks lbd's readers against Biopython and rispy on real exports, field by field.

Usage: python benches/peers/formats.py PATH_TO_LBD DATA_FOLDER
"""

import html
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rispy  # type: ignore[import-untyped, unused-ignore]
from Bio import Entrez, Medline

Fields = dict[str, Any]


def read_with_lbd(binary: Path, path: Path) -> list[Fields]:
    with tempfile.TemporaryDirectory() as corpus:
        subprocess.run([binary, "--corpus", corpus, "add", path], check=True, stdout=subprocess.DEVNULL)
        exported = subprocess.run([binary, "--corpus", corpus, "export"], check=True, capture_output=True)
    return [json.loads(line) for line in exported.stdout.splitlines()]


def year(date: str) -> int | None:
    found = re.search(r"\d{4}", date)
    return int(found[0]) if found else None


def read_nbib(path: Path) -> Iterator[Fields]:
    with path.open(encoding="utf-8-sig") as file:
        for record in Medline.parse(file):
            dois = [name.removesuffix(" [doi]") for name in record.get("AID", []) if name.endswith("[doi]")]
            yield {
                "pmid": record["PMID"],
                "doi": next(iter(dois), None),
                "title": record["TI"],
                "abstract": record.get("AB"),
                "year": year(record["DP"]),
                "authors": None if "CN" in record else record["FAU"],
                "headings": [heading.split("/")[0].lstrip("*") for heading in record.get("MH", [])],
                "types": record.get("PT"),
            }


def read_ris(path: Path) -> Iterator[Fields]:
    for record in rispy.loads(path.read_text(encoding="utf-8-sig"), skip_unknown_tags=True):
        yield {
            "doi": re.sub(r".*doi\.org/", "", record.get("doi", "")),
            "title": record.get("title", record.get("primary_title")),
            "abstract": record.get("abstract", record.get("notes_abstract")),
            "year": year(record.get("year", record.get("publication_year", ""))),
            "authors": record.get("authors", record.get("first_authors")),
        }


def read_pubmed_xml(path: Path) -> Iterator[Fields]:
    def plain(text: str) -> str:
        return html.unescape(re.sub(r"</?(i|b|u|su[bp]|(mml:)?m[a-z]+)( [^>]*)?/?>", "", text))

    def labelled(part: Any) -> str:  # noqa: ANN401
        label = part.attributes.get("Label", "UNLABELLED")
        return plain(part) if label == "UNLABELLED" else f"{label}: {plain(part)}"

    with path.open("rb") as file:
        records = Entrez.read(file, validate=False, escape=True)["PubmedArticle"]
    for citation in (record["MedlineCitation"] for record in records):
        article = citation["Article"]
        date = article["Journal"]["JournalIssue"]["PubDate"]
        yield {
            "pmid": str(citation["PMID"]),
            "title": plain(article["ArticleTitle"]),
            "abstract": " ".join(map(labelled, article.get("Abstract", {}).get("AbstractText", []))),
            "year": year(date.get("Year", date.get("MedlineDate", ""))),
            "headings": [plain(heading["DescriptorName"]) for heading in citation.get("MeshHeadingList", [])],
        }


def squeezed(value: object) -> str:
    return re.sub(r"\s|\\[nt]", "", json.dumps(value, ensure_ascii=False))


def differences(ours: list[Fields], theirs: list[Fields]) -> Iterator[str]:
    if len(ours) != len(theirs):
        yield f"{len(ours)} papers against {len(theirs)}"
    for expected in theirs:
        yield from min((mismatches(paper, expected) for paper in ours), key=len)


def mismatches(paper: Fields, expected: Fields) -> list[str]:
    differing = [
        name for name, value in expected.items() if value and squeezed(paper.get(name)) != squeezed(value)
    ]
    return [f"{name}: {paper.get(name)!r} against {expected[name]!r}" for name in differing]


def main(binary: Path, formats: Path) -> int:
    # Biopython needs the DTD of a file, would download one that it lacks, and refuses old addresses.
    offline = [path for path in formats.glob("pubmed-xml/*.xml") if has_local_dtd(path)]
    readers = [
        (read_nbib, formats.glob("nbib/*")),
        (read_ris, formats.glob("ris/*")),
        (read_pubmed_xml, offline),
    ]
    failures = 0
    for reader, paths in readers:
        for path in sorted(paths):
            theirs = list(reader(path))
            found = list(differences(read_with_lbd(binary, path), theirs))
            print(
                f"{path.relative_to(formats)}: {len(theirs)} papers, {len(found)} differences",
                *found,
                sep="\n  ",
            )
            failures += len(found)
    return int(failures > 0)


def has_local_dtd(path: Path) -> bool:
    named = re.search(rb'"https://[^"]*/([\w.-]+\.dtd)"', path.read_bytes()[:500])
    return named is not None and (Path(Entrez.__path__[0]) / "DTDs" / named[1].decode()).exists()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]) / "formats"))
