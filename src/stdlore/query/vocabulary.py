"""What data/synonyms.txt says of a term."""

import functools
from typing import NamedTuple

from stdlore.store.phrasings import DATA, data_lines
from stdlore.store.terms import stem


class Vocabulary(NamedTuple):
    same: dict[str, list[str]]
    related: dict[str, list[str]]
    weak: set[str]


@functools.cache
def vocabulary() -> Vocabulary:
    found = Vocabulary({}, {}, set())
    for line in data_lines(DATA / "synonyms.txt"):
        if line.startswith("weak:"):
            found.weak.update(_stems(line.removeprefix("weak:")))
        elif "=" in line:
            group = _stems(line.replace("=", " "))
            for term in group:
                found.same.setdefault(term, []).extend(other for other in group if other != term)
        else:
            asked, meant = (_with_twins(_stems(side), found) for side in line.split(">"))
            for term in asked:
                found.related.setdefault(term, []).extend(other for other in meant if other != term)
    return found


def _stems(words: str) -> list[str]:
    return [*dict.fromkeys(map(stem, words.split()))]


def _with_twins(group: list[str], known: Vocabulary) -> list[str]:
    return [*dict.fromkeys([*group, *(twin for term in group for twin in known.same.get(term, ())[:1])])]
