"""`search_docs`: what a question names comes first, then what ranking finds for its words."""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from stdlore import semantic
from stdlore.model import PYTHON
from stdlore.query import finding, hits, relevance
from stdlore.query.asked import Asked
from stdlore.query.guesses import Naming, naming_of
from stdlore.query.hits import Answer
from stdlore.query.meaning import NoEmbeddingsError, nearness_of
from stdlore.query.wording import read_wording
from stdlore.results import noted
from stdlore.results.docs import Hit, Hits
from stdlore.store.docset import Docset
from stdlore.store.matches import passage_count
from stdlore.store.terms import forget_words
from stdlore.text import printable, sentences

_INEXACT = 0.9
"""The highest score of a hit that is not an exact name."""

_DOUBT = "These match only part of the question, and may not answer it."


class Question(NamedTuple):
    query: str
    kind: str = "auto"
    max_results: int = 5
    mode: str = "auto"
    max_per_page: int = 3


class Outcome(NamedTuple):
    """What one docset has for a question."""

    hits: list[Hit]
    note: str | None


def in_best_mode(docsets: Sequence[Docset], question: Question, answer: Callable[[Question, list[str]], Hits]) -> Hits:
    """Call `answer` with the question and the state of the vectors, on which its result depends.

    When embeddings fail it is called again for BM25, so a cache inside it never holds a fallback.
    """
    try:
        return answer(question, [] if question.mode == "bm25" else [*map(semantic.state, docsets)])
    except NoEmbeddingsError as error:
        found = answer(question._replace(mode="bm25"), [])
        return noted(found, f"Searched with BM25 alone. {error}")


def search(docsets: Sequence[Docset], question: Question) -> Hits:
    """Raises `NoEmbeddingsError` when the mode calls for embeddings that cannot be had."""
    question, several = question._replace(query=printable(question.query)), len(docsets) > 1
    outcomes = [
        _search_one(docset, question, naming, _is_embedded(docset, docsets, question.mode, naming), several)
        for docset, naming in _namings(docsets, question).items()
    ]
    forget_words()
    found = sorted(chain.from_iterable(outcome.hits for outcome in outcomes), key=lambda hit: -hit.score)
    first = max(outcomes, key=lambda outcome: outcome.hits[0].score if outcome.hits else 0)
    return Hits(
        hits=hits.within_budget(found[: question.max_results]),
        version=None if several else docsets[0].version,
        source=None if several or docsets[0].source == PYTHON else docsets[0].source,
        note=first.note if found else sentences(first.note, _nothing(docsets, question.kind)),
    )


def _namings(docsets: Sequence[Docset], question: Question) -> dict[Docset, Naming]:
    """Where one source has the very name, the guesses of others are not wanted."""
    namings = {docset: naming_of(docset, question.query) for docset in docsets}
    if any(naming.complete for naming in namings.values()):
        namings = {docset: naming for docset, naming in namings.items() if not naming.note}
    return {docset: naming.for_kind(question.kind) for docset, naming in namings.items()}


def _is_embedded(docset: Docset, docsets: Sequence[Docset], mode: str, naming: Naming) -> bool:
    """A mode that asks for embeddings which no docset has goes on to ask for them, and so learns what is missing."""
    if mode == "bm25" or naming.complete:
        return False
    return bool(semantic.state(docset)) or (mode != "auto" and not any(map(semantic.state, docsets)))


def _nothing(docsets: Sequence[Docset], kind: str) -> str:
    where = "any source" if docsets[1:] else docsets[0].label
    what = "Nothing" if kind == "auto" else f"No {kind}"
    return f"{what} in {where} fits this question. Try other words or a name; `stdlore add` indexes other projects."


def _search_one(docset: Docset, question: Question, naming: Naming, embedded: bool, sourced: bool) -> Outcome:
    top = _INEXACT if naming.note else 1
    answers = [Answer(top * 0.95**at, named.place, named=named) for at, named in enumerate(naming.leaders)]
    asked, notes = None, [naming.note]
    if not naming.complete:
        wording = read_wording(question.query)
        nearness = nearness_of(docset, wording.text) if embedded else None
        asked = Asked(docset, wording, [named.place for named in naming.possible], nearness)
        ranked, doubtful = _ranked_answers(docset, asked, question, _INEXACT * (answers[-1].score if answers else 1))
        notes += [nearness and nearness.note, _DOUBT if doubtful and not answers else None]
        answers += ranked
    if question.kind == "page":
        answers = hits.as_pages(docset, answers)
    chosen = hits.distinct(docset, asked, answers, question.kind, question.max_results, question.max_per_page)
    return Outcome([hits.hit_of(docset, answer, sourced) for answer in chosen], sentences(*notes))


def _ranked_answers(docset: Docset, asked: Asked, question: Question, ceiling: float) -> tuple[list[Answer], bool]:
    """And whether they are doubtful. Their scores say how well the question is matched, so sources can be merged."""
    count = max(finding.CANDIDATES, question.max_results * (10 if question.kind == "page" else 3))
    if question.mode == "vector" and asked.nearness:
        findings = finding.rank_by_meaning(docset, asked, asked.nearness, question.kind, count)
    else:
        findings = finding.rank(asked, finding.gather(docset, asked, question.kind, count))
    fit = relevance.relevance(asked, [match for _, match in findings[:5]], docset.memo(passage_count))
    if not fit:
        return [], False
    top = ceiling * fit * relevance.focus(findings[0].match)
    answers = [
        Answer(top * math.exp((score - findings[0].score) / 10), place, match, owed=place.id in asked.owed)
        for score, match in findings
        for place in [match.candidate.place]
    ]
    return answers, fit < relevance.DOUBTFUL
