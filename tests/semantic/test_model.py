"""The local model: getting it, and what it finds."""

import importlib.util
import os
import shutil

import pytest
from loopback import Reply, serve

from stdlore import semantic
from stdlore.errors import SourceError, StoreError, UsageError

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("onnxruntime"), reason="needs the semantic extra")

PAGES = {
    "a": "<h1>rmtree</h1><p>Delete an entire directory tree.</p>",
    "b": "<h1>sleep</h1><p>Suspend execution for the given number of seconds.</p>",
    "c": "<h1>shuffle</h1><p>Reorder a sequence at random.</p>",
}


@pytest.fixture
def docset(make_docset):
    return make_docset(PAGES, "acme", "1")


def nearest(docset, query):
    return docset.place(int(semantic.similarities(docset, query).text.argmax())).title


@pytest.mark.parametrize(("answer", "cause"), [(b"other bytes", "checksum"), (Reply(status=404), "404")])
def test_a_wrong_download_is_not_kept(docset, home, monkeypatch, answer, cause):
    from stdlore.semantic import models

    paths = [f"/{models.REPOSITORY}/resolve/{models.REVISION}/{path}" for path in models.FILES.values()]
    with serve(dict.fromkeys(paths, answer)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        with pytest.raises(SourceError, match=f"{cause}.*--model FOLDER"):
            semantic.embed([docset])
    assert list(home.rglob("*.onnx")) == []
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_offline_downloads_nothing(docset, monkeypatch):
    with serve({}) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("STDLORE_OFFLINE", "1")
        with pytest.raises(SourceError, match=r"STDLORE_OFFLINE.*--model FOLDER"):
            semantic.embed([docset])
    assert hub.requests == []


def test_a_folder_without_a_working_model_is_refused(docset, tmp_path):
    with pytest.raises(UsageError, match="holds no model"):
        semantic.embed([docset], tmp_path)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(UsageError, match="cannot be loaded"):
        semantic.embed([docset], tmp_path)
    assert semantic.state(docset) == ""


@pytest.mark.outside
def test_the_real_model_is_fetched_once_and_finds_other_words(docset, home, tmp_path, monkeypatch, cli):
    assert cli("embed", "--json").json()["docsets"][0]["new"] == 3
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    queries = ["remove a folder and its contents", "pause my program", "mix up a list", "pause " * 5000]
    assert [nearest(docset, query) for query in queries] == ["rmtree", "sleep", "shuffle", "sleep"]
    assert semantic.embed([docset]).docsets[0].new == 0

    copy = shutil.copytree(next(home.glob("models/*/model.onnx")).parent, tmp_path / "model")
    elsewhere = tmp_path / "elsewhere"
    monkeypatch.setenv("STDLORE_HOME", str(elsewhere))
    assert semantic.embed([docset], copy).model == "Xenova/all-MiniLM-L6-v2"
    assert nearest(docset, "wait a moment") == "sleep"

    monkeypatch.setenv("STDLORE_HOME", str(shutil.copytree(elsewhere, tmp_path / "damaged")))
    next((tmp_path / "damaged").glob("models/*/model.onnx")).unlink()
    with pytest.raises(StoreError, match="stdlore embed"):
        semantic.similarities(docset, "a query that is not remembered")
