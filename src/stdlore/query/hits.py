"""From ranked entries to a short list of distinct hits."""

from collections import Counter
from typing import NamedTuple

from stdlore.model import PYTHON
from stdlore.query import snippets
from stdlore.query.asked import Asked
from stdlore.query.retrieval import Match
from stdlore.results.docs import Hit
from stdlore.store.docset import Docset, Named, Place
from stdlore.text import shorten

_TITLE_CHARS = 160
_SIGNATURE_CHARS = 400
_SIGNATURES = 4
_FIVE_HITS_BYTES = 6000
_TELLING_CHARS = 30


class Answer(NamedTuple):
    score: float
    place: Place
    match: Match | None = None
    """The passage that matched, when the words were searched."""
    named: Named | None = None
    owed: bool = False
    """The question writes its name, so it is among the hits whatever its rank."""
    snippet: str = ""


def as_pages(docset: Docset, answers: list[Answer]) -> list[Answer]:
    pages = {page.id: page for page in docset.places({answer.place.page for answer in answers})}
    return [answer._replace(place=pages[answer.place.page], named=None) for answer in answers]


def distinct(
    docset: Docset, asked: Asked | None, answers: list[Answer], kind: str, count: int, per_page: int
) -> list[Answer]:
    """No entry or text twice. A page gets more than its share only when too few other hits are left."""
    chosen: list[Answer] = []
    for answer in _by_claim(answers, count, per_page):
        answer = answer._replace(snippet=_snippet(docset, asked, answer, kind, first=not chosen))
        if (answer.snippet or kind != "example") and not any(_repeats(answer, earlier) for earlier in chosen):
            chosen.append(answer)
        if len(chosen) == count:
            break
    return sorted(chosen, key=lambda answer: -answer.score)


def hit_of(docset: Docset, answer: Answer, sourced: bool) -> Hit:
    place, named = answer.place, answer.named
    # Several names may share an entry, as `set.add` and `frozenset.add` do. The hit has the one that was asked for.
    own = named if named and place.signature_lines and named.role.startswith(("py:", "c:")) else None
    anchor = own.anchor if own else place.anchor
    return Hit(
        uri=f"{place.slug}#{anchor}".rstrip("#"),
        title=shorten(own.text if own else place.title, _TITLE_CHARS),
        kind="example" if answer.snippet.startswith("```") else place.kind,
        snippet=answer.snippet,
        score=round(answer.score, 2),
        version=docset.version,
        slug=place.slug,
        anchor=anchor or None,
        signature=_signature(place, whole=named is not None),
        source=docset.source if sourced or docset.source != PYTHON else None,
    )


def within_budget(hits: list[Hit]) -> list[Hit]:
    """Some clients cut a reply at 10 kB. Only very long names or wide scripts come near it."""
    room = _FIVE_HITS_BYTES * max(1, len(hits) / 5)
    for count, hit in enumerate(hits):
        room -= len(hit.model_dump_json(exclude_none=True).encode())
        if room < 0:
            return hits[: max(1, count)]
    return hits


def _by_claim(answers: list[Answer], count: int, per_page: int) -> list[Answer]:
    """Each entry once: the best, those that are owed a place, the others, and last those beyond their page's share."""
    firsts = {answer.place.id: answer for answer in reversed(answers)}
    on_page: Counter[int] = Counter()
    claims = []
    for answer in (answer for answer in answers if firsts[answer.place.id] is answer):
        on_page[answer.place.page] += 1
        owed = answer.owed or (not claims and count > 1)
        claims.append((0 if owed else 1 if on_page[answer.place.page] <= per_page else 2, answer))
    return [answer for _, answer in sorted(claims, key=lambda claim: claim[0])]


def _snippet(docset: Docset, asked: Asked | None, answer: Answer, kind: str, first: bool) -> str:
    if asked is None or answer.match is None:
        return answer.place.summary or snippets.opening(docset, answer.place)
    if kind == "example":
        return snippets.matching_example(docset, asked, answer.match.candidate)
    return snippets.matching_sentence(docset, asked, answer.match, first) or snippets.opening(docset, answer.place)


def _repeats(answer: Answer, earlier: Answer) -> bool:
    """Two definitions may well be described alike, as `str.split` and `bytes.split` are."""
    if answer.place.signature_lines and earlier.place.signature_lines and not answer.snippet.startswith("```"):
        return False
    related = answer.place.parent == earlier.place.id or earlier.place.parent == answer.place.id
    return answer.snippet == earlier.snippet and (related or len(answer.snippet) > _TELLING_CHARS)


def _signature(place: Place, whole: bool) -> str | None:
    lines = place.signatures
    kept = [shorten(line, _SIGNATURE_CHARS * (3 if whole else 1)) for line in lines[:_SIGNATURES]]
    return "\n".join([*kept, "…"] if lines[_SIGNATURES:] else kept) or None
