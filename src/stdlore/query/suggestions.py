"""Near names for one that was not found."""

from collections.abc import Iterable

from stdlore.store.docset import Docset
from stdlore.store.schema import tail_of


def near_names(docset: Docset, name: str, limit: int = 5) -> list[str]:
    """Likely typos first, then the same name under another owner."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    wanted, tail = name[:200].casefold(), tail_of(name[:200])
    names, tails = docset.memo(_vocabulary)
    edits = 1 + len(tail) // 5
    typos = process.extract(wanted, list(names), scorer=OSA.distance, score_cutoff=edits, limit=limit)
    near_tails = process.extract(tail, tails, scorer=OSA.distance, score_cutoff=edits - 1 or 1, limit=3)
    relatives = [named for text, *_ in near_tails for named in docset.namesakes(text) if named.role[:2] in {"py", "c:"}]
    owners = set(wanted.split(".")[:-1])
    relatives.sort(
        key=lambda named: (
            -len(owners.intersection(named.text.casefold().split("."))),
            tail_of(named.text) != tail,
            -docset.inbound(named.place.id),
        )
    )
    return list(dict.fromkeys([*(names[text] for text, *_ in typos), *(named.text for named in relatives)]))[:limit]


def near_slugs(docset: Docset, slug: str, limit: int = 5) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(slug[:200], docset.slugs(), scorer=fuzz.ratio, score_cutoff=70, limit=limit)
    return [text for text, *_ in found]


def completions(docsets: Iterable[Docset], prefix: str) -> list[str]:
    names = (name for docset in docsets for name in docset.names_from(prefix))
    return sorted({prefix + name.removeprefix(prefix).partition(".")[0] for name in names})


def _vocabulary(docset: Docset) -> tuple[dict[str, str], list[str]]:
    texts = [text for roles in ("std:term", "std:envvar", "c:*", "py:*") for text in docset.names(roles)]
    return {text.casefold(): text for text in texts}, list(dict.fromkeys(map(tail_of, texts)))
