"""The everyday phrasings that ship in data/phrasings, and the entries that they belong to."""

from importlib.resources import files

from stdlore.model import PYTHON
from stdlore.store.docset import Docset


def read_phrasings() -> dict[str, list[str]]:
    """By key: a name, or `slug#anchor`."""
    found: dict[str, list[str]] = {}
    for file in sorted(files("stdlore").joinpath("data/phrasings").iterdir(), key=str):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                key, *texts = line.split(" | ")
                found.setdefault(key, []).extend(texts)
    return found


def phrasings_of(docset: Docset) -> list[tuple[int, str]]:
    """Each phrasing of a docset, with the id of its entry."""
    if docset.source != PYTHON:
        return []
    pairs = ((_entry(docset, key), texts) for key, texts in read_phrasings().items())
    return list(dict.fromkeys((entry, text) for entry, texts in pairs if entry for text in texts))


def _entry(docset: Docset, key: str) -> int | None:
    slug, mark, anchor = key.partition("#")
    if not mark:
        return next((named.place.id for named in docset.named(key) if named.role.startswith("py:")), None)
    page = docset.page(slug) or docset.page(slug.replace("library/", "builtins/"))
    place = page and docset.at(page.id, anchor)
    return place and place.id
