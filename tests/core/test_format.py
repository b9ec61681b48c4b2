"""Docsets of every released format still open, whole.

To add a format's sample, build tests/fixtures/manual as 3.13 with Sphinx, index it with `build-index --from`, and
gzip the docset as tests/fixtures/formats/N.sqlite.gz.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from stdlore.api import Library
from stdlore.errors import StoreError
from stdlore.store.schema import FORMAT

SAMPLES = Path(__file__).parent.parent / "fixtures/formats"


def install(home, number, *changes):
    file = home / "docsets/python@3.13@1.sqlite"
    file.parent.mkdir()
    file.write_bytes(gzip.decompress((SAMPLES / f"{number}.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(";".join(changes))
    return file


def assert_whole(library):
    assert "Parse the text *s* into a value" in library.get_docs("json.loads", "3.13").content
    assert library.search_docs("swap the file extension", "3.13").hits[0].anchor == "pathlib.PurePath.with_suffix"
    (docset,) = library.list_docsets().docsets
    assert (docset.release, docset.pages) == ("3.13.1", 11)
    assert library.validate().ok


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_released_format_opens(home, number):
    install(home, number)
    assert_whole(Library())


def test_an_older_format_is_upgraded_from_its_stored_tables_alone(home, monkeypatch):
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    old = install(home, 1, "PRAGMA user_version = 0", "DROP TABLE entries", "DROP TABLE chunks", "DROP TABLE fulltext")
    assert_whole(Library())
    assert not old.exists()


def test_a_newer_format_is_refused_and_left_untouched(home, manual_html, cli):
    file = install(home, 1, f"PRAGMA user_version = {FORMAT + 1}")
    before = file.read_bytes()
    with pytest.raises(StoreError, match="Upgrade stdlore"):
        Library().get_docs("json.loads", "3.13")
    assert not Library().reindex().ok
    assert cli("build-index", "--from", manual_html / "3.13").returncode == 2
    assert file.read_bytes() == before


def test_the_tables_change_only_with_the_format(library, tmp_path):
    def tables(file):
        with closing(sqlite3.connect(file)) as connection:
            names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            return {name: connection.execute(f"PRAGMA table_info({name})").fetchall() for name in names}

    assert tables(library.catalog.find("python", "3.13").path) == tables(install(tmp_path, FORMAT))
