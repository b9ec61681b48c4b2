"""Near names for one that was not found."""

from collections.abc import Iterable
from typing import NamedTuple

from stdlore.query.names import by_fame
from stdlore.store.docset import Docset, Named
from stdlore.store.matches import UNGUESSED_ROLES, name_tails

TYPO, PREFIX, FRAGMENT = 1, 1.5, 2.2
LIKE_OWNER, OTHER_OWNER = 0.6, 2.1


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
    from rapidfuzz import fuzz, process

    found = process.extract(slug[:200], docset.slugs(), scorer=fuzz.ratio, score_cutoff=70, limit=limit)
    return [text for text, *_ in found]


def completions(docsets: Iterable[Docset], prefix: str) -> list[str]:
    names = (name for docset in docsets for name in docset.names_from(prefix))
    return sorted({prefix + name.removeprefix(prefix).partition(".")[0] for name in names})


def _near_tails(docset: Docset, tail: str) -> dict[str, float]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    tails = docset.memo(name_tails)
    holders = sorted((text for text in tails if tail in text), key=len) if len(tail) > 3 else []
    edits = (len(tail) > 2) + (len(tail) > 7)
    typos = process.extract(tail, tails, scorer=OSA.distance, score_cutoff=edits, limit=12)
    return (
        dict.fromkeys(holders[:8], FRAGMENT)
        | {text: TYPO * count for text, count, _ in typos}
        | dict.fromkeys([text for text in holders if text.startswith(tail)][:12], PREFIX)
        | {text: TYPO * count for text, count, _ in typos if count < 2}
    )


def _owner_distance(owners: list[str], name: str) -> float:
    parts = name.split(".")[:-1]
    if {part.casefold() for part in parts}.issuperset(owners):
        return 0
    alike = all(any(_stands_for(owner, part) for part in parts) for owner in owners)
    return LIKE_OWNER if alike else OTHER_OWNER


def _stands_for(typed: str, part: str) -> bool:
    """As a typo, an alias (`ET`, `dt`) or a variable (`my_list`) does."""
    from rapidfuzz.distance import OSA, LCSseq

    folded = part.casefold()
    if (
        typed == "".join(filter(str.isupper, part)).casefold()
        or (len(folded) > 2 and folded in typed)
        or folded.endswith(typed)
    ):
        return True
    if len(typed) > 3 and OSA.distance(typed, folded) <= 1 + len(typed) // 8:
        return True
    return typed[:1] == folded[:1] and LCSseq.similarity(typed, folded) == len(typed)
