"""The tables in Doc/data/ that say more about each name of the C API."""

import csv
import functools
from pathlib import Path
from typing import NamedTuple

from harness.confine import inside_checkout


class Tables(NamedTuple):
    stable_abi: dict[str, dict[str, str]]
    """Name to its row: role, name, added, ifdef_note, struct_abi_kind."""
    result_references: dict[str, str]
    """Function that returns an object, to the change in that object's count: "+1", "0", "null" or ""."""
    thread_safety: dict[str, str]


@functools.cache
def tables(doc: Path) -> Tables:
    results = {row[0]: row for row in _rows(doc, "refcounts.dat") if len(row) > 3 and not row[2]}
    return Tables(
        {row["name"]: row for row in csv.DictReader(_lines(doc, "stable_abi.dat"))},
        {name: row[3] for name, row in results.items() if row[1].endswith("Object*")},
        {row[0]: row[1] for row in _rows(doc, "threadsafety.dat") if len(row) > 1},
    )


def _rows(doc: Path, name: str) -> list[list[str]]:
    return [[field.strip() for field in line.split(":")] for line in _lines(doc, name)]


def _lines(doc: Path, name: str) -> list[str]:
    path = inside_checkout(doc, doc / "data" / name)
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]
