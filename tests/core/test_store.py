import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from stdlore.api import Library
from stdlore.errors import NotFoundError, SourceError, StoreError, UsageError
from stdlore.model import Listing
from stdlore.scratch import scratch_folder, sweep


def page(text):
    return {"guide": f"<h1>Guide</h1><p>{text}</p>"}


def files(home):
    return sorted(path.name for path in (home / "docsets").iterdir() if path.name != ".lock")


def test_a_rebuild_is_seen_on_the_next_call_and_replaces_the_file(make_docset, home):
    library = Library()
    make_docset(page("first"))
    assert library.search_docs("guide", "3.13").hits[0].snippet == "first"
    make_docset(page("second"))
    assert library.search_docs("guide", "3.13").hits[0].snippet == "second"
    assert len(files(home)) == 1 or os.name == "nt"


def test_an_open_docset_answers_every_thread_after_it_is_replaced(make_docset):
    old = make_docset(page("first"))
    make_docset(page("second"))
    with ThreadPoolExecutor(8) as pool:
        texts = set(pool.map(lambda _: old.text(old.page("guide")), range(400)))
    assert texts == {"# Guide\n\nfirst"}


def test_an_inventory_name_that_leads_nowhere_stops_publishing(make_docset, home):
    make_docset(page("first"))
    before = files(home)
    with pytest.raises(SourceError, match="such as ghost"):
        make_docset(page("second"), listings=[Listing("ghost", "py:function", "guide", "ghost")])
    assert files(home) == before


def test_a_partial_snapshot_never_supersedes_a_complete_one(make_docset):
    make_docset(page("partial"), "acme", "1", partial=True)
    complete = make_docset(page("complete"), "acme", "1")
    assert make_docset(page("again"), "acme", "1", partial=True).build_id == complete.build_id


@pytest.mark.parametrize("name", ["../up", "a/b", "", "all", ".hidden", "a@b"])
def test_a_source_name_cannot_leave_the_folder(make_docset, name):
    with pytest.raises(UsageError):
        make_docset(page("text"), name, "1")


def test_reindex_gives_the_same_answers_and_keeps_the_age(library):
    before = library.get_docs("library/json", "3.13"), library.list_versions()
    build = library.catalog.find("python", "3.13").build_id
    assert library.reindex().ok
    assert (library.get_docs("library/json", "3.13"), library.list_versions()) == before
    assert library.catalog.find("python", "3.13").build_id != build


def test_remove(library):
    assert library.remove("py310").removed == ["Python 3.10"]
    assert [version.version for version in library.list_versions().versions] == ["3.13"]
    with pytest.raises(NotFoundError, match=r"Docsets: python@3\.13"):
        library.remove("3.10")


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1]])
def test_a_damaged_docset_is_reported_and_the_others_answer(library, home, damage):
    (file,) = (home / "docsets").glob("python@3.13@*")
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(StoreError, match="build-index"):
        library.get_docs("json.loads", "3.13")
    assert library.get_docs("json.loads", "latest").version == "3.10"
    assert library.status().overall == "degraded"
    assert [check.state for check in library.validate().checks] == ["ok", "failed"]


def test_validation_finds_damaged_text(library, home):
    (file,) = (home / "docsets").glob("python@3.13@*")
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE chunks SET body = substr(body, 1, 20) WHERE id = (SELECT max(id) FROM chunks)")
    assert not library.validate("3.13").ok
    assert library.reindex("3.13").ok
    assert library.validate("3.13").ok


def test_results_are_cached_across_restarts(library):
    first = library.search_docs("parse text", "3.13")
    restarted = Library()
    assert restarted.search_docs("parse text", "py313") == first
    assert restarted.status().cache == {"hits": 1, "misses": 0, "errors": 0}


def test_a_tampered_deleted_or_unwritable_cache_is_a_miss(library, home):
    first = library.search_docs("parse text", "3.13")
    (stored,) = (home / "cache/results").iterdir()
    stored.write_bytes(stored.read_bytes().replace(b"json.loads", b"json.wrong"))
    assert library.search_docs("parse text", "3.13") == first
    shutil.rmtree(home / "cache/results")
    (home / "cache/results").touch()
    assert library.search_docs("parse text", "3.13") == first
    assert library.status().cache == {"hits": 0, "misses": 3, "errors": 1}


def test_a_sweep_takes_dead_folders_and_leaves_live_ones(tmp_path):
    with scratch_folder(tmp_path) as live:
        (tmp_path / ".scratch-dead").mkdir()
        sweep(tmp_path)
        assert [path for path in tmp_path.iterdir() if path.is_dir()] == [live]
    assert {path.name for path in tmp_path.iterdir()} <= {".lock"}


def test_a_search_with_no_hits_names_its_source(make_docset):
    make_docset(page("text"), "acme", "1")
    found = Library().search_docs("zzzqqq", source="acme")
    assert (found.hits, found.source, found.version) == ([], "acme", "1")
