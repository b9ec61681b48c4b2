"""`export` and `import`."""

import dataclasses
import gzip
import hashlib
import random
import re
from pathlib import Path

import pytest
from loopback import serve

from stdlore import indexing
from stdlore.api import Library
from stdlore.bundles import format as bundle
from stdlore.errors import SourceError, StdloreError, UsageError
from stdlore.model import Listing, Page, Provenance, Snapshot

PAGE = '<h1>Title</h1><dl class="py function"><dt class="sig" id="f">f(x)</dt><dd><p>Does é.</p></dd></dl>'
SITE = "https://docs.example.com/en/1/"
FILE = Path("docs.stdlore")


@pytest.fixture
def other(home, tmp_path, monkeypatch):
    """A second machine."""
    with monkeypatch.context() as patch:
        patch.setenv("STDLORE_HOME", str(tmp_path / "other"))
        return Library()


def put(library, source="acme", version="1", release=None, day=1, text=PAGE, **more):
    provenance = Provenance(source, version, release or version, "web", **({"base_url": SITE} | more))
    snapshot = Snapshot(
        provenance, frozenset("a"), [Page("a", "sphinx", text)], [Listing("f", "py:function", "a", "f")]
    )
    return indexing.publish(snapshot, library.catalog, built_at=f"2026-01-{day:02}T00:00:00+00:00")


def exported(*docsets):
    for options in docsets or [{}]:
        put(Library(), **options)
    Library().export_docsets(FILE)
    return gzip.decompress(FILE.read_bytes())[:-65]


def seal(content):
    """As anyone can: the checksum shows damage, not authorship."""
    FILE.write_bytes(gzip.compress(content + hashlib.sha256(content).hexdigest().encode() + b"\n", 1))


def test_the_commands_carry_chosen_docsets_with_their_licences(library, other, cli, monkeypatch):
    assert cli("export", "3.13", "-o", FILE).returncode == 0
    monkeypatch.setenv("STDLORE_HOME", str(other.catalog.folder.parent))
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    (carried,) = cli("import", FILE, "--json").json()["docsets"]
    assert (carried["label"], carried["state"]) == ("Python 3.13", "imported")
    (old,), (new,) = library.catalog.docsets()[1:], other.catalog.docsets()
    assert new.provenance.licence == old.provenance.licence == carried["licence"]
    assert (new.built_at, new.listings()) == (old.built_at, old.listings())
    assert other.get_docs("asyncio.TaskGroup", "3.13").content == library.get_docs("asyncio.TaskGroup", "3.13").content
    assert [new.text(page) for page in new.pages()] == [old.text(page) for page in old.pages()]


def test_no_path_or_credential_leaves_and_none_arrives(other):
    secret = {
        "location": "/home/secret/docs",
        "details": {"plan": "secret"},
        "base_url": "https://me:secret@a.example/",
    }
    urls = ["file:///home/secret/a.html", "https://me:secret@a.example/index.php?title=B&token=secret"]
    pages = [Page(slug, "sphinx", PAGE, url) for slug, url in zip("ab", urls, strict=True)]
    indexing.publish(Snapshot(Provenance("acme", "1", "1", "path", **secret), frozenset("ab"), pages))
    Library().export_docsets(FILE)
    content = gzip.decompress(FILE.read_bytes())
    assert b"secret" not in content
    seal(
        content[:-65].replace(b'{"source"', b'{"origin": "path", "location": "/x", "details": {"plan": "x"}, "source"')
    )
    other.import_docsets(FILE)
    snapshot = other.catalog.find("acme", "1").snapshot()
    assert snapshot.provenance == Provenance("acme", "1", "1", "import", base_url="https://a.example/")
    assert [page.url for page in snapshot.pages] == ["", "https://a.example/index.php?title=B"]


def test_an_import_cannot_lead_a_refresh_to_a_private_host_or_a_folder(other, monkeypatch, tmp_path):
    (tmp_path / "a.html").write_bytes(b"<h1>Private</h1>")
    with serve(folder=tmp_path) as site:
        exported({"base_url": f"{site.url}/"}, {"source": "folder", "base_url": "", "location": str(tmp_path)})
        other.import_docsets(FILE)
        monkeypatch.setenv("STDLORE_HOME", str(other.catalog.folder.parent))
        for name, cause in {"acme": "STDLORE_ALLOWED_HOSTS", "folder": "add it again"}.items():
            with pytest.raises(StdloreError, match=cause):
                other.refresh(name)
    assert site.requests == []


PYTHON = {"source": "python", "version": "3.13"}


@pytest.mark.parametrize(
    ("here", "incoming", "state"),
    [
        ({}, {}, "current"),
        ({}, {"day": 2}, "imported"),
        ({"day": 2}, {}, "kept"),
        ({"day": 2, "partial": True}, {}, "imported"),
        ({}, {"day": 2, "base_url": "https://docs.example.com/other/"}, "refused"),
        ({"base_url": ""}, {"day": 2, "base_url": ""}, "refused"),
        ({}, {"version": "2", "base_url": "https://docs.example.com/en/2/"}, "imported"),
        ({}, {"version": "2", "base_url": "https://elsewhere.example/"}, "refused"),
        (PYTHON | {"release": "3.13.10"}, PYTHON | {"release": "3.13.9", "day": 2}, "kept"),
        (PYTHON | {"release": "3.13.9", "day": 2}, PYTHON | {"release": "3.13.10"}, "imported"),
        (PYTHON | {"release": "3.13.0"}, PYTHON | {"release": "3.13.0rc1"}, "kept"),
        (PYTHON | {"release": "3.13.1"}, PYTHON | {"release": "3.13.1", "day": 2}, "current"),
    ],
)
def test_what_is_here_is_replaced_only_by_something_better_or_by_force(other, here, incoming, state):
    held = put(other, **here).build_id
    exported(incoming)
    result = other.import_docsets(FILE)
    assert (result.docsets[0].state, result.ok) == (state, state != "refused")
    assert (other.catalog.docsets()[-1].build_id != held) == (state == "imported")
    other.import_docsets(FILE, force=True)
    assert other.catalog.docsets()[-1].provenance.origin == "import"


def test_a_partial_docset_never_replaces_a_complete_one(other):
    put(other)
    exported({"partial": True, "day": 2})
    assert other.import_docsets(FILE, force=True).docsets[0].state == "kept"


def test_a_docset_that_cannot_be_read_is_left_untouched(other):
    docset = put(other)
    docset.close()
    docset.path.write_bytes(b"from a later release")
    exported()
    assert other.import_docsets(FILE).docsets[0].state == "refused"
    assert docset.path.read_bytes() == b"from a later release"


def test_nothing_is_published_unless_every_docset_is_sound(other):
    content = exported({}, PYTHON)
    head, _, tail = content.rpartition(b'["f", "py:function", "a", "f"]')
    seal(head + b'["g", "py:function", "a", "g"]' + tail)
    with pytest.raises(SourceError, match="lead to no text"):
        other.import_docsets(FILE)
    assert [path.name for path in other.catalog.folder.iterdir() if path.name != ".lock"] == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"bundle 1", b"bundle 2", "Upgrade stdlore"),
        (b"stdlore bundle", b"SQLite format", "not a stdlore bundle"),
        (b'"acme"', b'"../../acme"', "cannot name a source"),
        (b'"acme"', b'"python"', "do not agree"),
        (SITE.encode(), b"file:///docs/", "base_url"),
        (SITE.encode(), b"https://me:pw@docs.example.com/", "base_url"),
        (b'"sphinx"', b'"python"', "damaged"),
        (b'["a", "sphinx"', b'["a\\u001b[2J", "sphinx"', "damaged"),
        (b"+00:00", b"", "built_at"),
        (b'"pages": 1', b'"pages": 200001', "pages"),
        (b'"listings": 1', b'"listings": 1000001', "listings"),
        (b"\n1\n", b"\n201\n", "200"),
        (b', "", ', b', "", 9999999', "33554432"),
        pytest.param(b'"licence": "', b'"licence": "' + b"x" * 2**17, "longer than", id="long"),
        pytest.param(b'"licence": ', b'"licence": ' + b"[" * 50_000, "damaged", id="deep"),
    ],
)
def test_a_file_that_breaks_a_rule_is_refused(other, old, new, cause):
    content = exported()
    assert old in content
    seal(content.replace(old, new))
    with pytest.raises(StdloreError, match=cause):
        other.import_docsets(FILE)
    assert other.catalog.shelf() == []


def test_a_changed_page_fails_the_checksum(other):
    exported()
    FILE.write_bytes(gzip.compress(gzip.decompress(FILE.read_bytes()).replace(b"Does", b"Dies")))
    with pytest.raises(SourceError, match="checksum"):
        other.import_docsets(FILE)


def test_a_docset_twice_is_refused(other):
    magic, _, docset = exported().split(b"\n", 2)
    seal(b"\n".join([magic, b"2", docset * 2]))
    with pytest.raises(SourceError, match="twice"):
        other.import_docsets(FILE)


def test_a_file_that_unpacks_to_too_much_is_refused(other, monkeypatch):
    exported({"text": PAGE + " " * 2**21})
    monkeypatch.setattr(bundle, "FREE_BYTES", 2**20)
    with pytest.raises(SourceError, match="limit of 1 MB"):
        other.import_docsets(FILE)


def test_export_replaces_only_a_bundle():
    exported()
    Library().export_docsets(FILE)
    Path("notes").write_bytes(b"mine")
    for target in ("notes", "."):
        with pytest.raises(UsageError, match="is not a bundle"):
            Library().export_docsets(target)
    assert Path("notes").read_bytes() == b"mine"
    with pytest.raises(StdloreError, match="could not be written"):
        Library().export_docsets("no/such/folder")


ODD = [
    b"",
    b"null",
    b"-1",
    b"1e999",
    b"[]",
    b'""',
    b'"\\ud800"',
    b'"\\u0000"',
    b'"."',
    b'"python"',
    b'"markdown"',
    b"\xff",
]
ODD += [b'"9999-12-31T23:59:59-23:59"', b'"0001-01-01T00:00:00+23:59"', b'"http://["', b'"3.13"', b"true", b"0", b"2"]


def mutated(content, chance):
    spans = [match.span() for match in re.finditer(rb'"[^"\n]*"(?!:)|\d+|false', content)]
    start, end = chance.choice(spans) if chance.random() < 0.8 else sorted(chance.sample(range(len(content)), 2))
    return (
        content[:start] + chance.choice([*ODD, content[start:end] * 2, chance.randbytes(end - start)]) + content[end:]
    )


def test_a_mutated_file_is_refused_or_gives_a_sound_docset(other):
    content, chance, imported = exported(), random.Random(7), 0
    whole = FILE.read_bytes()
    for round in range(600):
        if round % 4:
            seal(mutated(content, chance))
        else:
            at = chance.randrange(len(whole))
            FILE.write_bytes(whole[:at] + chance.randbytes(2) + whole[at + 1 :] * chance.randrange(2))
        try:
            other.import_docsets(FILE)
        except StdloreError:
            assert other.catalog.shelf() == []
            continue
        imported += 1
        (docset,) = other.catalog.docsets()
        assert other.validate().ok
        assert other.status().overall == "ok"
        assert dataclasses.astuple(docset.provenance)[3:5] == ("import", "")
        docset.close()
        other.catalog.remove(docset.source)
    assert 20 < imported < 300
