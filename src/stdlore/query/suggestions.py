"""Near names for one that was not found."""

import difflib
import functools
from collections.abc import Iterable
from typing import NamedTuple

from stdlore.query.names import by_fame
from stdlore.store.docset import Docset, Named
from stdlore.store.matches import UNGUESSED_ROLES, tails_among, tails_from
from stdlore.text import printable

TYPO, PREFIX, FRAGMENT = 1, 1.5, 2.2
LIKE_OWNER, OTHER_OWNER = 0.6, 2.1

_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789_"


class Near(NamedTuple):
    """A name, and how far its last part and its owner are from what was typed."""

    spelling: float
    owner: float
    named: Named

    @property
    def distance(self) -> float:
        return self.spelling + self.owner


def nearest(docset: Docset, name: str) -> list[Near]:
    """Typos, fragments, and the same name under another owner. Of equally near ones, the best known comes first."""
    *owners, tail = name[:200].casefold().split(".")
    spellings = _near_tails(docset, tail)
    found = {named: far for text, far in spellings.items() for named in docset.namesakes(text)}
    names = by_fame(docset, [named for named in found if named.role not in UNGUESSED_ROLES])
    near = [Near(found[named], _owner_distance(owners, named.text), named) for named in names]
    return sorted(near, key=lambda one: one.distance)


def near_names(docset: Docset, name: str, limit: int = 5) -> list[str]:
    return list(dict.fromkeys(near.named.text for near in nearest(docset, name)))[:limit]


def near_slugs(docset: Docset, slug: str, limit: int = 5) -> list[str]:
    return difflib.get_close_matches(slug[:200], docset.slugs(), limit, cutoff=0.7)


def completions(docsets: Iterable[Docset], prefix: str) -> list[str]:
    names = (name for docset in docsets for name in docset.names_from(printable(prefix)))
    return sorted({prefix + name.removeprefix(prefix).partition(".")[0] for name in names})


@functools.lru_cache(2)
def slips(word: str) -> set[str]:
    """Everything that is one letter's loss, gain, change or swap away."""
    found = set()
    for head, tail in ((word[:at], word[at:]) for at in range(len(word) + 1)):
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + letter + rest for letter in _LETTERS for rest in (tail, tail[1:])}
    return found


def _near_tails(docset: Docset, tail: str) -> dict[str, float]:
    """All the names are read only when none is one slip away or starts so."""
    typos = tails_among(docset, slips(tail) if 2 < len(tail) < 50 else [tail])
    longer = sorted(tails_from(docset, tail), key=len)[:12] if len(tail) > 3 else []
    found = dict.fromkeys(longer, PREFIX) | {text: TYPO * (text != tail) for text in typos}
    if found or len(tail) <= 3:
        return found
    holders = sorted((text for text in tails_from(docset, "") if tail in text), key=len)[:8]
    alike = difflib.get_close_matches(tail, tails_from(docset, tail[0]), cutoff=0.8) if len(tail) > 7 else []
    return dict.fromkeys(holders, FRAGMENT) | dict.fromkeys(alike, 2 * TYPO)


def _owner_distance(owners: list[str], name: str) -> float:
    parts = name.split(".")[:-1]
    if {part.casefold() for part in parts}.issuperset(owners):
        return 0
    alike = all(any(_stands_for(owner, part) for part in parts) for owner in owners)
    return LIKE_OWNER if alike else OTHER_OWNER


def _stands_for(typed: str, part: str) -> bool:
    """As a typo, an alias (`ET`, `dt`) or a variable (`my_list`) does."""
    folded = part.casefold()
    if typed == "".join(filter(str.isupper, part)).casefold() or folded.endswith(typed):
        return True
    if len(folded) > 2 and folded in typed:
        return True
    if 3 < len(typed) < 50 and abs(len(typed) - len(folded)) < 2 and folded in slips(typed):
        return True
    letters = iter(folded)
    return typed[:1] == folded[:1] and all(letter in letters for letter in typed)
