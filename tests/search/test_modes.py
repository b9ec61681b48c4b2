"""Modes, against a stand-in embeddings API that knows a few topics."""

import pytest
from loopback import Reply, serve

from stdlore import semantic
from stdlore.api import Library

pytest.importorskip("numpy")

TOPICS = [("kettle", "brew"), ("ladder", "roof"), *((f"thing{n}x",) for n in range(60))]


def by_topic(request):
    vectors = (
        [0.01 + any(word in text.lower() for word in topic) for topic in TOPICS] for text in request.json()["input"]
    )
    return {"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]}


@pytest.fixture
def api(monkeypatch):
    with serve({"/v1/embeddings": by_topic}) as site:
        monkeypatch.setenv("STDLORE_EMBEDDINGS_URL", f"{site.url}/v1")
        monkeypatch.setenv("STDLORE_EMBEDDINGS_MODEL", f"topics{site.port}")
        yield site


@pytest.fixture
def docset(notes):
    return notes({word: f"# {word.title()}\n\nAll about the {word}." for word, *_ in TOPICS})


def first(query, mode):
    found = Library().search_docs(query, source="notes", mode=mode)
    return found.hits[0].title if found.hits else None, "BM25 alone" in (found.note or "")


@pytest.mark.parametrize("mode", ["hybrid", "vector"])
def test_without_vectors_a_search_falls_back_and_says_so(docset, mode):
    assert first("kettles", mode) == ("Kettle", True)
    assert first("kettles", "auto") == ("Kettle", False)


def test_vectors_that_appear_later_are_used_at_once(docset, api):
    assert first("brew coffee", "auto") == (None, False)
    semantic.embed([docset])
    assert [first("brew coffee", mode)[0] for mode in ("auto", "hybrid", "vector", "bm25")] == [*["Kettle"] * 3, None]


def test_a_fallback_is_not_kept_once_the_endpoint_is_back(docset, api):
    semantic.embed([docset])
    api.routes["/v1/embeddings"] = Reply(status=400)
    assert first("mend the roof", "auto") == (None, True)
    api.routes["/v1/embeddings"] = by_topic
    assert first("mend the roof", "auto") == ("Ladder", False)
