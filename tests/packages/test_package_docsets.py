"""Installed packages as sources: routing, search, comparison, and the cache that holds them."""

import shutil
import subprocess
import sys

import pytest

from stdlore.api import Library
from stdlore.errors import NotFoundError, UsageError
from stdlore.packages import docsets

CLIENT = """
    class _Base:
        def close(self): "Hang up the connection."
    class Client(_Base):
        def get(self, url{}): "Fetch a resource."
"""


def acme(project, version="1.0", more=""):
    files = {"acme/__init__.py": "from ._impl import Client", "acme/_impl.py": CLIENT.format(more)}
    return project.install(files, version=version)


def test_search_finds_public_names_and_each_hit_can_be_read(project):
    found = acme(project).library.search_docs("hang up", source="acme")
    hit = found.hits[0]
    assert (hit.title, hit.source, hit.version) == ("acme.Client.close", "acme", "1.0")
    assert "Third-party text" in found.note
    assert "Hang up" in project.text(hit.uri)
    assert project.text(hit.slug, anchor=hit.anchor, source=hit.source) == project.text(hit.uri)
    assert project.read("Client.get", source="acme").title == project.read("get", source="acme").title
    assert "`acme.Client`" in project.text("", source="acme")


def test_a_qualified_name_routes_a_query_unless_it_only_looks_like_one(project, library):
    acme(project)
    assert project.titles("acme._impl.Client.get")[0] == "acme._impl.Client.get"
    assert project.titles("how do I use acme.Client.get")[0] == "acme.Client.get"
    assert not any(hit.source for hit in project.library.search_docs("load json from acme.ini").hits)
    assert "Did you mean `acme.Client`" in project.library.search_docs("acme.Cliemt").note


def test_a_standard_name_wins_over_a_package_and_loads_no_package_code(project, library):
    project.install({"json/__init__.py": "def loads(): 'An impostor.'"}, "json")
    script = "import sys; from stdlore.api import Library\n"
    script += "for name in 'json.loads', 'library/json': assert Library().get_docs(name).source is None\n"
    script += "print([name for name in sys.modules if name.startswith(('griffe', 'stdlore.packages'))])"
    done = subprocess.run([sys.executable, "-c", script], cwd=project.folder, capture_output=True, encoding="utf-8")
    assert done.stdout == "[]\n", done.stderr


def test_an_unknown_source_or_package_says_what_there_is(project, library):
    with pytest.raises(UsageError, match=r"Known sources: python\. Installed packages: acme\."):
        acme(project).library.search_docs("get", source="nothing")
    with pytest.raises(NotFoundError, match="No module `nothing` is installed in"):
        project.read("nothing.get")


def test_the_installed_package_answers_names_and_points_to_its_manual(project, make_docset):
    entry = '<dl class="py method"><dt class="sig" id="acme.Client.magic">magic()</dt><dd><p>Dynamic.</p></dd></dl>'
    make_docset({"guide": f"<h1>Guide</h1><p>Fetch with care.</p>{entry}"}, source="acme", version="0.9")
    reading = acme(project).read("acme.Client.get")
    assert (reading.source, reading.version) == ("installed:acme", "1.0")
    assert "Its manual is the source `acme` (0.9)." in reading.note
    assert project.titles("fetch", source="installed:acme") == ["acme.Client.get"]
    assert project.titles("fetch", source="acme") == ["Guide"]
    assert "Third-party text" in project.read("guide", source="acme").note
    assert project.read("acme.Client.magic").version == "0.9"


def test_two_projects_keep_their_own_versions_which_can_be_compared(make_project):
    old, new = acme(make_project("old")), acme(make_project("new"), "2.0", ", retries=0")
    with pytest.raises(UsageError, match="takes two versions"):
        old.library.compare_versions("acme.Client.get")
    assert new.signature("acme.Client.get") == "acme.Client.get(url, retries=0)"
    assert old.signature("acme.Client.get") == "acme.Client.get(url)"
    assert [project.library.search_docs("fetch", source="acme").hits[0].version for project in (old, new)] == [
        "1.0",
        "2.0",
    ]
    compared = old.library.compare_versions("acme.Client.get", "1.0", "2.0")
    assert compared.change == "changed"
    assert "retries" in compared.signature_delta
    assert old.library.compare_versions("acme.Client.close").change == "unchanged"
    assert "retries" in old.text("acme.Client.get", version="2.0")
    assert old.read("acme.Client.get", version="3.12").version == "1.0"
    with pytest.raises(UsageError, match=r"has acme 1\.0, not 5"):
        old.read("acme.Client.get", version="5")


def test_a_name_that_still_imports_is_not_reported_as_removed(make_project):
    old, new = make_project("old"), make_project("new")
    own = "class Client:\n def get(self): ...\ndef helper(): ...\ndef gone(): ...\ndef shared(): ..."
    old.install({"acme/__init__.py": "", "acme/net.py": own}).read("acme")
    moved = "__all__ = ['Client', 'shared']\nfrom basis import shared\n" + own.partition("def gone")[0]
    new.install({"acme/__init__.py": "from .net import Client", "acme/net.py": moved}, version="2.0")
    new.install({"basis.py": "def shared(): ..."}, "basis")
    changes = [
        new.library.compare_versions(f"acme.net.{name}").change for name in ("Client.get", "helper", "shared", "gone")
    ]
    assert [change == "removed" for change in changes] == [False, False, False, True]


def test_two_copies_of_one_version_do_not_share_answers(make_project):
    projects = [make_project(name).install({"acme.py": f"def {name}(): 'Shared word.'"}) for name in ("one", "two")]
    assert [project.titles("shared", source="acme") for project in projects * 2] == [["acme.one"], ["acme.two"]] * 2


def test_an_upgrade_is_seen_at_once_and_the_earlier_version_is_kept(project):
    acme(project).read("acme.Client.get")
    shutil.rmtree(project.site / "acme-1.0.dist-info")
    assert acme(project, "1.1", ", extra").signature("acme.Client.get") == "acme.Client.get(url, extra)"
    assert project.library.compare_versions("acme.Client.get").v1 == "1.0"


@pytest.mark.parametrize("harm", ["delete", "truncate", "garble", "block"])
def test_the_cache_may_be_harmed_at_any_time(project, home, cli, harm):
    assert acme(project).titles("fetch", source="acme") == ["acme.Client.get"]
    for file in [file for file in (home / "cache").rglob("*") if file.is_file()]:
        content = file.read_bytes()
        file.write_bytes(content[:20_000] + bytes(len(content[20_000:])) if harm == "garble" else content[:10])
    if harm in ("delete", "block"):
        docsets._catalog.cache_clear()  # Windows cannot delete a docset that is open.
        shutil.rmtree(home / "cache")
    if harm == "block":
        (home / "cache").write_bytes(b"")
    assert project.titles("hang up", source="acme") == ["acme.Client.close"]
    assert "Fetch a resource." in cli("lookup", "acme.Client.get", "--project", project.folder).stdout


def test_a_large_package_answers_at_once_and_is_indexed_by_another_process(project, home, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    project.install({"acme/__init__.py": "def f(): 'First.'", "acme/bulk.py": "def g(): 'Last.'\n" + "#" * 100_000})
    project.write(project.folder, {"griffe.py": "raise SystemExit(1)"})
    monkeypatch.chdir(project.folder)
    assert "First." in Library().get_docs("acme.f").content
    assert project.titles("acme.f")[0] == "acme.f"
    assert [process.wait(120) for process in started] == [0]
    (built,) = (home / "cache/packages").rglob("*.sqlite")
    assert project.titles("last", source="acme") == ["acme.bulk.g"]
    assert list((home / "cache/packages").rglob("*.sqlite")) == [built]


def test_a_long_docstring_is_read_in_parts(project):
    text = "\n\n".join(f"Paragraph {number}." for number in range(200))
    project.install({"acme.py": f"def f():\n {text!r}"})
    first = project.read("acme.f", max_chars=2000)
    assert first.truncated
    assert first.content + project.text("acme.f", start_index=first.next_start_index) == f"### `acme.f()`\n\n{text}"
