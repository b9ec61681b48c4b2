"""The everyday phrasings that ship in data/phrasings. A key is a name, a slug, or `slug#anchor`."""

from pathlib import Path

from stdlore.model import Document
from stdlore.store.docset import Docset

DATA = Path(__file__).parent.parent / "data"


def data_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def read_phrasings() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in sorted(DATA.glob("phrasings/*.txt")):
        for line in data_lines(path):
            key, *texts = line.split(" | ")
            found.setdefault(key, []).extend(texts)
    return found


def keys_of(slug: str, document: Document) -> dict[str, int]:
    """Every key that leads into a page, with the index of its entry."""
    slug = slug.replace("builtins/", "library/")
    names = {name.text: document.anchors[name.anchor] for name in document.names if name.role.startswith("py:")}
    return {slug: 0} | {f"{slug}#{anchor}": index for anchor, index in document.anchors.items()} | names


def phrasings_of(docset: Docset) -> list[tuple[int, str]]:
    """Each phrasing of a docset, with the id of its entry."""
    return docset.rows("SELECT entry, text FROM phrasings")
