"""`search_docs`: exact names first, then BM25 on passages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stdlore.model import PYTHON
from stdlore.query.names import resolve_name
from stdlore.results.docs import Hit, Hits
from stdlore.store import fulltext
from stdlore.store.docset import Docset


class Question(NamedTuple):
    query: str
    kind: str = "auto"
    max_results: int = 5
    mode: str = "auto"
    max_per_page: int = 3


def search(docsets: Sequence[Docset], question: Question) -> Hits:
    hits = []
    for docset in docsets:
        places = [named.place for named in resolve_name(docset, question.query)]
        if words := re.findall(r"\w+", question.query):
            places += [docset.place(match.entry) for match in fulltext.match(docset, words, 20)]
        for rank, place in enumerate(dict.fromkeys(places), 1):
            hits.append(
                Hit(
                    uri=f"{place.slug}#{place.anchor}".rstrip("#"),
                    title=place.title,
                    kind=place.kind,
                    snippet=place.summary,
                    score=round(1 / rank, 2),
                    version=docset.version,
                    slug=place.slug,
                    anchor=place.anchor or None,
                    signature=place.signature_lines or None,
                    source=None if docset.source == PYTHON else docset.source,
                )
            )
    hits.sort(key=lambda hit: -hit.score)
    version = docsets[0].version if len(docsets) == 1 else None
    return Hits(hits=hits[: question.max_results], version=version, note=None if hits else "Nothing matches.")
