"""`search_docs`: what a question names comes first, then what ranking finds for its words."""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from stdlore import semantic
from stdlore.query import finding, hits
from stdlore.query.guesses import Naming, naming_of
from stdlore.query.hits import Answer
from stdlore.query.meaning import NoEmbeddingsError, nearness_of
from stdlore.query.ranking import Asked
from stdlore.query.relevance import DOUBTFUL, relevance
from stdlore.query.wording import read_wording
from stdlore.results.docs import Hit, Hits
from stdlore.store.docset import Docset
from stdlore.store.matches import passage_count
from stdlore.text import printable, sentences

_GUESS = 0.9


class Question(NamedTuple):
    query: str
    kind: str = "auto"
    max_results: int = 5
    mode: str = "auto"
    max_per_page: int = 3


class Outcome(NamedTuple):
    """What one docset has for a question."""

    hits: list[Hit]
    note: str | None = None


def in_best_mode(docsets: Sequence[Docset], question: Question, answer: Callable[[Question, list[str]], Hits]) -> Hits:
    """Call `answer` with the question and the state of the vectors, on which its result depends.

    When embeddings fail it is called again for BM25, so a cache inside it never holds a fallback.
    """
    try:
        return answer(question, [] if question.mode == "bm25" else [*map(semantic.state, docsets)])
    except NoEmbeddingsError as error:
        found = answer(question._replace(mode="bm25"), [])
        return found.model_copy(update={"note": sentences(f"Searched with BM25 alone. {error}", found.note)})


def search(docsets: Sequence[Docset], question: Question) -> Hits:
    """Raises `NoEmbeddingsError` when the mode calls for embeddings that cannot be had."""
    question, embedded = question._replace(query=printable(question.query)), _embedded(docsets, question.mode)
    outcomes = [_search_one(docset, question, docset in embedded, len(docsets) > 1) for docset in docsets]
    found = sorted(chain.from_iterable(outcome.hits for outcome in outcomes), key=lambda hit: -hit.score)
    kept = hits.within_budget(found[: question.max_results])
    first = max(outcomes, key=lambda outcome: outcome.hits[0].score if outcome.hits else 0)
    note = sentences(first.note, _verdict(docsets, question, kept))
    return Hits(hits=kept, version=docsets[0].version if len(docsets) == 1 else None, note=note)


def _embedded(docsets: Sequence[Docset], mode: str) -> Sequence[Docset]:
    embedded = [] if mode == "bm25" else [docset for docset in docsets if semantic.state(docset)]
    return embedded or ([] if mode in {"auto", "bm25"} else docsets)


def _verdict(docsets: Sequence[Docset], question: Question, found: list[Hit]) -> str | None:
    if found:
        return (
            "These match only part of the question, and may not answer it."
            if found[0].score < round(_GUESS * DOUBTFUL, 2)
            else None
        )
    where = docsets[0].label if len(docsets) == 1 else "any source"
    what = "Nothing" if question.kind == "auto" else f"No {question.kind}"
    return f"{what} in {where} fits this question. Try other words or a name; `stdlore add` indexes other projects."


def _search_one(docset: Docset, question: Question, embedded: bool, sourced: bool) -> Outcome:
    naming = naming_of(docset, question.query)
    if question.kind in {"section", "example"}:
        naming = Naming(possible=[*naming.leaders[:2], *naming.possible])
    answers = _named_answers(naming, question.kind)
    asked = None
    if not (naming.complete and answers):
        asked = finding.understand(docset, read_wording(question.query), [named.place for named in naming.possible])
        asked.nearness = nearness_of(docset, asked.wording.text) if embedded else None
        answers += _ranked_answers(docset, asked, question, ceiling=_GUESS * (answers[-1].score if answers else 1))
    if question.kind == "page":
        answers = hits.as_pages(docset, answers)
    chosen = hits.distinct(docset, asked, answers, question.kind, question.max_results, question.max_per_page)
    found = [hits.hit_of(docset, answer, sourced) for answer in chosen]
    return Outcome(found, sentences(naming.note, asked and asked.nearness and asked.nearness.note))


def _named_answers(naming: Naming, kind: str) -> list[Answer]:
    top = _GUESS if naming.note else 1
    leaders = [named for named in naming.leaders if kind != "symbol" or named.role not in hits.PROSE_ROLES]
    return [Answer(top * 0.95**at, named.place, named=named) for at, named in enumerate(leaders)]


def _ranked_answers(docset: Docset, asked: Asked, question: Question, ceiling: float) -> list[Answer]:
    """Scores say how well the question is matched, so those of different docsets can be compared."""
    count = max(finding.CANDIDATES, question.max_results * (10 if question.kind == "page" else 3))
    if question.mode == "vector" and asked.nearness:
        findings = finding.rank_by_meaning(docset, asked, asked.nearness, question.kind, count)
    else:
        findings = finding.rank(asked, finding.gather(docset, asked, question.kind, count))
    top = findings and relevance(asked, findings, docset.memo(passage_count))
    if not top:
        return []
    best, owed = findings[0].score, {place.id for place in asked.qualified}
    return [
        Answer(ceiling * top * math.exp((score - best) / 8), place, match, owed=place.id in owed)
        for score, match in findings
        for place in [match.candidate.place]
    ]
