"""Compare the docsets that our Sphinx configuration builds with the official HTML and inventories.

    python benchmarks/fidelity.py CORPUS [--inventories DIR] [--home DIR] [--show N]

CORPUS holds cpython.git and html/X.Y. DIR may hold objects-X.Y.Z.inv for releases that have no HTML.
"""

import argparse
import difflib
import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from stdlore import readers
from stdlore.build import build_index
from stdlore.model import Document, Listing, Snapshot
from stdlore.sources.inventory import read_inventory
from stdlore.sources.manual import read_html_manual
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.text import without_links

FROM_SOURCE = ("3.10", "3.11", "3.12", "3.13")

Key = tuple[str, str, str, int]
"""An entry's page, kind, title, and how many of that title came before it."""


class Content(NamedTuple):
    signatures: tuple[str, ...]
    notes: tuple
    text: str


def names(listings: Iterable[Listing]) -> set[tuple[str, str]]:
    return {listing[:2] for listing in listings if listing.role.startswith(("py:", "c:"))}


def without_text(docset: Docset, inventory: Iterable[Listing]) -> list[str]:
    python = {listing.text for listing in inventory if listing.role.startswith("py:")}
    return sorted(name for name in python if not any(docset.text(hit.place).strip() for hit in docset.named(name)))


def contents(snapshot: Snapshot) -> dict[Key, Content]:
    documents = ((page.slug, readers.read(page, snapshot.slugs)) for page in snapshot.pages)
    return {key: content for slug, document in documents for key, content in _entries(slug, document)}


def differences(ours: dict[Key, Content], official: dict[Key, Content]) -> list[Key]:
    return sorted(key for key in ours.keys() | official.keys() if ours.get(key) != official.get(key))


def _entries(slug: str, document: Document) -> Iterator[tuple[Key, Content]]:
    """Each entry's own Markdown, without its children's and without link targets."""
    cuts = [[entry.start] for entry in document.entries]
    for entry in document.entries[1:]:
        cuts[entry.parent] += entry.start, entry.end
    seen = Counter()
    for entry, bounds in zip(document.entries, cuts, strict=True):
        spans = zip(bounds[::2], [*bounds[1::2], entry.end], strict=True)
        text = without_links("".join(document.markdown[start:end] for start, end in spans))
        notes = tuple(note._replace(text=without_links(note.text)) for note in entry.notes)
        seen[entry.kind, entry.title] += 1
        yield (slug, entry.kind, entry.title, seen[entry.kind, entry.title]), Content(entry.signatures, notes, text)


def _report_names(docset: Docset, inventory: list[Listing]) -> None:
    expected, empty = names(inventory), without_text(docset, inventory)
    lacking = sorted(expected - names(docset.listings()))
    print(f"  names: {1 - len(lacking) / len(expected):.2%} of {len(expected)}; lacking {lacking[:8]}")
    print(f"  Python names without text: {len(empty)} {empty[:8]}")


def _report_entries(docset: Docset, html: Path, show: int) -> None:
    manual = read_html_manual(html)
    ours, official = contents(docset.snapshot()), contents(manual)
    unequal = differences(ours, official)
    total = len(ours.keys() | official.keys())
    print(f"  entries: {1 - len(unequal) / total:.2%} of {total} the same; {len(unequal)} differ")
    index, expected = ({item for item in both if item.role == "index"} for both in (docset.listings(), manual.listings))
    print(f"  general index: {len(index & expected) / len(expected):.2%} of {len(expected)}")
    for key in unequal[:show]:
        lines = (side[key].text.splitlines() if key in side else [] for side in (official, ours))
        changed = [line[:200] for line in difflib.unified_diff(*lines, n=0)][3:7]
        print(f"    {key}", *changed, sep="\n      ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--inventories", type=Path)
    parser.add_argument("--home", help="a STDLORE_HOME to build in and keep")
    parser.add_argument("--show", type=int, default=0, help="print this many differences for each version")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(STDLORE_HOME=options.home or home, STDLORE_CPYTHON_GIT=str(options.corpus / "cpython.git"))
        for built in build_index(",".join(FROM_SOURCE), "git").versions:
            if built.origin != "git":
                raise SystemExit(f"{built.version} was not built from git: {built.attempts}")
            print(built.release)
            docset, html = Catalog().find("python", built.version), options.corpus / "html" / built.version
            inventory = (options.inventories or html) / f"objects-{built.release}.inv"
            for file in filter(Path.is_file, (inventory, html / "objects.inv")):
                _report_names(docset, read_inventory(file.read_bytes()))
            if html.is_dir():
                _report_entries(docset, html, options.show)


if __name__ == "__main__":
    main()
