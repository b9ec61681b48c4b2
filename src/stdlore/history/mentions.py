"""Where What's New speaks of a name. Many changes get a bullet there and no version note."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stdlore.history import prose
from stdlore.history.items import sections_of
from stdlore.history.records import Evidence
from stdlore.store.derived import derived
from stdlore.store.docset import Docset, Place
from stdlore.stubs import worlds
from stdlore.stubs.records import Row
from stdlore.text import without_links

_SILENT_SECTIONS = r"(?i)c api|summary|deprecat|remov|optimi|faster|build|bytecode|notable"
_LIKENESS = r"similar to|consistent with|instead of|e\.g\.|\blike\b"
_SPEED = r"faster|speed|performance"
_REFERENCE = r"`@?([\w.]+)(?:\(\))?`"
_NAMES = r"(?:[Tt]he )?(§(?:(?:,|,? and) §)*)(?! (?:\w+ )?methods §)"
# Sentences that say that the names in them changed, with § for each name.
_STATEMENTS = (
    rf"^(?:On [\w ]+, )?{_NAMES}(?: \w+)? (?:(?:is|are|can|will|has|have|was|were) )?(?:now|no longer|changed)\b",
    rf"^(?:Changed?|Make|Extend|Allow|The behaviou?r of [\w ]*?) ?{_NAMES}",
    rf"^(?:Add|Allow)[^§]*\*\w+\*[^§]*\b(?:parameter|argument|option)s? (?:to|of|for|in) {_NAMES}",
)


class Mention(NamedTuple):
    version: str
    text: str
    is_change: bool
    """False if the name only occurs in the sentence."""
    slug: str
    anchor: str

    def evidence(self, docset: Docset) -> Evidence:
        return Evidence(f"What's New in {self.version}", docset.version, self.slug, self.anchor)


def mentions(docset: Docset, names: Iterable[str]) -> list[Mention]:
    """The bullets that have one of these full names in their first sentence."""
    index = docset.memo(_index)
    return [Mention(*row) for row in dict.fromkeys(row for name in names for row in index.get(name, ()))]


def mentioned_names(docset: Docset) -> list[str]:
    return list(docset.memo(_index))


def _index(docset: Docset) -> dict[str, list[Row]]:
    return derived(f"mentions-{docset.version}", docset.build_id, lambda: _mine(docset))


def _mine(docset: Docset) -> dict[str, list[Row]]:
    index: dict[str, list[Row]] = {}
    for version in worlds.VERSIONS:
        for section, sentence in _openings(docset, version):
            for written, is_change in _names_in(sentence).items():
                if name := _full_name(docset, written, section.title):
                    index.setdefault(name, []).append((version, sentence, is_change, section.slug, section.anchor))
    return index


def _openings(docset: Docset, version: str) -> Iterator[tuple[Place, str]]:
    page = docset.page(f"whatsnew/{version}")
    for section, headings, text in sections_of(docset, page) if page else ():
        if not re.search(_SILENT_SECTIONS, headings[0]):
            bullets = (line.removeprefix("- ") for line in text.splitlines() if line.startswith("- ") and "`" in line)
            yield from ((section, prose.sentences(without_links(bullet))[0]) for bullet in bullets)


def _names_in(sentence: str) -> dict[str, bool]:
    """Each with whether the sentence says that it changed. A likeness for something else is left out."""
    sentence = re.split(_LIKENESS, sentence)[0]
    names, shape = re.findall(_REFERENCE, sentence), re.sub(_REFERENCE, "§", sentence)
    statement = next(filter(None, (re.search(pattern, shape) for pattern in _STATEMENTS)), None)
    subjects = names[: statement[1].count("§")] if statement and not re.search(_SPEED, shape) else []
    return {name: name in subjects for name in names}


def _full_name(docset: Docset, written: str, heading: str) -> str | None:
    """Under the heading of a module, names are written short. One that may mean several things is dropped."""
    known = {named.text for named in docset.namesakes(written) if named.role.startswith("py:")}
    within = [name for name in known if name.startswith(f"{heading}.") and name.endswith(f".{written}")]
    if f"{heading}.{written}" in known:
        return f"{heading}.{written}"
    if written in known:
        return None if within else written
    return within[0] if len(within) == 1 else None
