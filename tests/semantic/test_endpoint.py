"""Embedding and similarity, against a stand-in for an OpenAI-compatible API."""

import random
import re
import shutil
import subprocess
import sys
import zlib

import pytest
from loopback import Reply, serve

from stdlore import semantic
from stdlore.errors import SourceError, StdloreError, StoreError, UsageError
from stdlore.model import Listing
from stdlore.semantic.choice import configured_endpoint
from stdlore.semantic.texts import texts_of
from stdlore.store.catalog import Catalog

pytest.importorskip("numpy")

TOPICS = {
    "Kettles": "Boil water for tea.",
    "Ladders": "Climb up to the roof.",
    "Spades": "Dig a hole in the garden.",
    "Pencils": "Draw on paper.",
    "Clocks": "Tell the time of day.",
    "Boats": "Cross a river.",
}


def page(topics):
    sections = (f'<section id="{name.lower()}"><h2>{name}</h2><p>{text}</p></section>' for name, text in topics.items())
    return {"things": f'<section id="things"><h1>Things</h1>{"".join(sections)}</section>'}


def bag_of_words(request, size=256):
    """The answer comes in reverse order, which the API allows."""
    data = []
    for index, text in enumerate(request.json()["input"]):
        vector = [0.001] * size
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % size] += 1
        data.append({"index": index, "embedding": vector})
    return {"data": data[::-1]}


@pytest.fixture
def api(monkeypatch):
    with serve({"/v1/embeddings": bag_of_words}) as site:
        monkeypatch.setenv("STDLORE_EMBEDDINGS_URL", f"{site.url}/v1")
        monkeypatch.setenv("STDLORE_EMBEDDINGS_MODEL", "words")
        yield site


@pytest.fixture
def docset(make_docset):
    return make_docset(page(TOPICS), "acme", "1")


def sent(api):
    return [text for request in api.requests if request.status == 200 for text in request.json()["input"]]


def nearest(docset, query):
    return docset.place(int(semantic.similarities(docset, query).text.argmax())).title


def reopened(docset):
    return Catalog().find(docset.source, docset.version)


def test_the_nearest_entry_shares_the_query_s_meaning(api, docset):
    assert semantic.state(docset) == ""
    semantic.embed([docset])
    assert semantic.state(docset)
    assert [nearest(docset, text) for text in TOPICS.values()] == list(TOPICS)
    assert semantic.similarities(docset, "Kettles: Boil water for tea.").text.max() == pytest.approx(1, abs=0.01)


def test_the_nearest_of_many_entries_have_their_exact_cosine(api, make_docset):
    chance, words = random.Random(2), [f"w{number}" for number in range(400)]
    topics = {f"T{number}": " ".join(chance.sample(words, 6)) for number in range(700)}
    docset = make_docset(page(topics), "acme", "1")
    semantic.embed([docset])
    for title in chance.sample(sorted(topics), 10):
        cosines = semantic.similarities(docset, f"{title}: {topics[title]}").text
        assert (docset.place(int(cosines.argmax())).title, cosines.max()) == (title, pytest.approx(1, abs=0.01))


def test_phrasings_have_vectors_of_their_own(api, make_docset):
    body = '<h1>shutil</h1><dl class="py function"><dt class="sig" id="shutil.rmtree">rmtree()</dt><dd>Text.</dd></dl>'
    listing = Listing("shutil.rmtree", "py:function", "library/shutil", "shutil.rmtree")
    docset = make_docset({"library/shutil": body}, listings=[listing])
    semantic.embed([docset])
    entry, phrasing = texts_of(docset).phrasings[0]
    found = semantic.similarities(docset, phrasing)
    assert docset.place(entry).title == "shutil.rmtree"
    assert found.phrasing[entry] > 0.99 > found.text[entry]
    assert found.phrasing.nonzero()[0].tolist() == [entry]


def test_an_entry_s_texts_leave_out_its_children_and_its_code(make_docset):
    body = "<h1>Top</h1><p>First. More.</p><pre>code()</pre><h2 id='c'>Child</h2><p>Second.</p>"
    texts = texts_of(make_docset({"a": body}, "acme", media="html")).own
    assert {item.text for item in texts} == {"Top: First. More.", "Child: Second."}


def test_no_text_is_embedded_twice(api, docset, make_docset):
    other = make_docset(page(TOPICS | {"Lamps": "Light a room."}), "acme", "2")
    first, second = semantic.embed([docset, other]).docsets
    assert (first.new, second.new) == (first.texts, 1)
    assert [item.new for item in semantic.embed([docset, other]).docsets] == [0, 0]
    assert len(sent(api)) == len(set(sent(api)))


def test_a_run_that_failed_is_resumed(api, docset, monkeypatch):
    monkeypatch.setenv("STDLORE_EMBEDDINGS_BATCH", "2")
    api.routes["/v1/embeddings"] = lambda request: (
        bag_of_words(request) if len(sent(api)) < 4 else Reply({"error": "out of memory"}, 400)
    )
    with pytest.raises(SourceError, match=r"answered 400.*out of memory"):
        semantic.embed([docset])
    assert semantic.state(docset) == ""
    api.routes["/v1/embeddings"] = bag_of_words
    (done,) = semantic.embed([docset]).docsets
    assert done.new == done.texts - 4
    assert max(len(request.json()["input"]) for request in api.requests) == 2


def test_a_rebuilt_docset_keeps_its_vectors(api, docset, make_docset):
    semantic.embed([docset])
    rebuilt = make_docset(page({"Lamps": "Light a room."} | TOPICS), "acme", "1")
    assert nearest(rebuilt, "dig a hole") == "Spades"
    assert "stdlore embed" in semantic.similarities(rebuilt, "dig a hole").note
    before = semantic.state(rebuilt)
    semantic.embed([rebuilt])
    assert semantic.state(rebuilt) != before
    assert nearest(rebuilt, "light a room") == "Lamps"
    assert semantic.similarities(rebuilt, "dig a hole").note is None


def test_a_docset_that_is_mostly_new_is_not_ranked_by_its_few_vectors(api, docset, make_docset):
    semantic.embed([docset])
    rebuilt = make_docset(page({"Boats": TOPICS["Boats"], "A": "B.", "C": "D.", "E": "F."}), "acme", "1")
    with pytest.raises(StoreError, match="stdlore embed"):
        semantic.similarities(rebuilt, "river")


def test_a_damaged_or_deleted_cache_changes_nothing(api, docset, home):
    semantic.embed([docset])
    right = semantic.similarities(docset, "cross a river").text.tolist()
    (file,) = (home / "cache/vectors").iterdir()
    whole, chance = file.read_bytes(), random.Random(1)
    for _ in range(40):
        at = chance.randrange(len(whole))
        file.write_bytes(whole[:at] + chance.randbytes(chance.choice([1, 8])) + whole[at + 1 :] * chance.randrange(2))
        assert semantic.similarities(reopened(docset), "cross a river").text.tolist() == right
    shutil.rmtree(home / "cache")
    (home / "cache").write_bytes(b"")
    assert semantic.similarities(reopened(docset), "cross a river").text.tolist() == right


def test_a_damaged_store_is_a_reason(api, docset, home):
    semantic.embed([docset])
    shutil.rmtree(home / "cache")
    next(home.glob("vectors/*/vectors.sqlite")).write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="delete it"):
        semantic.similarities(reopened(docset), "tea")


def test_each_model_has_its_own_vectors(api, docset, monkeypatch):
    semantic.embed([docset])
    monkeypatch.setenv("STDLORE_EMBEDDINGS_MODEL", "other")
    assert semantic.state(docset) == ""
    with pytest.raises(UsageError, match="has no vectors"):
        semantic.similarities(docset, "tea")


def test_a_model_that_changed_its_length_is_a_reason(api, docset):
    semantic.embed([docset])
    api.routes["/v1/embeddings"] = lambda request: bag_of_words(request, 8)
    with pytest.raises(StoreError, match="another length"):
        semantic.similarities(docset, "tea")


def test_a_dead_endpoint_is_a_reason(api, docset):
    semantic.embed([docset])
    api.routes["/v1/embeddings"] = Reply(status=503)
    with pytest.raises(SourceError, match="endpoint"):
        semantic.similarities(docset, "tea")
    assert [request.status for request in api.requests].count(503) == 1
    api.stop()
    with pytest.raises(SourceError, match="endpoint"):
        semantic.similarities(docset, "tea")


def test_offline_asks_nothing(api, docset, monkeypatch):
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    with pytest.raises(SourceError, match="STDLORE_OFFLINE"):
        semantic.embed([docset])
    assert api.requests == []


@pytest.mark.parametrize("status", [400, 401])
def test_the_key_is_sent_and_never_shown(api, docset, monkeypatch, home, status):
    monkeypatch.setenv("STDLORE_EMBEDDINGS_KEY", "sk-secret")
    api.routes["/v1/embeddings"] = [Reply({"error": "sk-secret is wrong"}, status), bag_of_words]
    with pytest.raises(SourceError) as raised:
        semantic.embed([docset])
    assert "sk-secret" not in str(raised.value)
    semantic.embed([docset])
    assert api.requests[-1].headers["authorization"] == "Bearer sk-secret"
    assert not any(b"sk-secret" in file.read_bytes() for file in home.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    "answer",
    [
        "<h1>Welcome</h1>",
        {"data": []},
        {"data": 5},
        {"data": [5]},
        {"embeddings": [[1.0]]},
        {"data": [{"embedding": "AAAA"}]},
        {"data": [{"embedding": []}]},
        {"data": [{"embedding": [0, 0]}]},
        {"data": [{"embedding": [None, 1]}]},
        {"data": [{"embedding": [[1], [2]]}]},
    ],
)
def test_an_answer_without_vectors_is_refused(api, docset, monkeypatch, answer):
    monkeypatch.setenv("STDLORE_EMBEDDINGS_BATCH", "1")
    api.routes["/v1/embeddings"] = answer
    with pytest.raises(StdloreError):
        semantic.embed([docset])
    assert semantic.state(docset) == ""


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/embeddings"])
def test_the_address_may_be_written_in_any_usual_way(monkeypatch, path):
    monkeypatch.setenv("STDLORE_EMBEDDINGS_URL", f"http://localhost:11434{path}")
    assert configured_endpoint().url == "http://localhost:11434/v1/embeddings"


def test_without_numpy_the_state_is_known_and_the_extra_is_named(api, docset):
    semantic.embed([docset])
    script = """import sys
sys.modules["numpy"] = None
from stdlore import errors, semantic
from stdlore.store.catalog import Catalog
docset = Catalog().find("acme", "1")
print(semantic.state(docset))
try:
    semantic.similarities(docset, "tea")
except errors.UsageError as error:
    print(error)"""
    state, reason = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").splitlines()
    assert state == semantic.state(docset)
    assert "stdlore[semantic]" in reason
