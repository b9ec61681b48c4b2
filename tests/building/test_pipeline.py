"""`build-index` from end to end, on made-up sources."""

import shutil
import socket

import pytest
from loopback import Reply

from stdlore.build import build_index
from stdlore.errors import StoreError, UsageError
from stdlore.render import render
from stdlore.sources import archive, git


def states(result):
    return {item.version: (item.state, item.release, item.origin) for item in result.versions}


def test_git_comes_first_and_unknown_markup_falls_to_the_archive(git_source, mirror, answer, litter, monkeypatch):
    monkeypatch.setenv("GIT_DIR", "as in a git hook")
    for release in ("3.14.1", "3.15.10", "3.16.0"):
        mirror.add(release)
    result = build_index("3.14-3.17")
    assert states(result) == {
        "3.14": ("built", "3.14.1", "archive"),
        "3.15": ("built", "3.15.10", "git"),
        "3.16": ("built", "3.16.0", "archive"),
        "3.17": ("failed", None, None),
    }
    assert not result.ok
    assert "int slices = 3;" in answer("3.15", "spam")
    report = render(result)
    assert (
        '3.16 from git: Sphinx could not use all of the text: about.rst, line 8: Unknown directive type "nov' in report
    )
    assert "3.15: the source lacked 1 of the code files" in report
    assert "Could not get 3.17." in report
    assert litter() == []
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    assert states(build_index("3.15", "git")) == {"3.15": ("current", "3.15.10", "git")}


def test_the_newest_zip_is_taken_without_git(mirror, answer, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for release, content in (("3.13.9", None), ("3.13.10", None), ("3.13.11", False), ("3.13.12rc1", None)):
        mirror.add(release, content)
    result = build_index()
    assert result.ok
    assert "as of 3.13.10" in answer("3.13")
    assert "3.10, 3.11, 3.12, 3.13, 3.14 from git: git is not installed." in render(result)
    assert mirror.paths.count("/doc/") == 1


def test_an_installed_package_is_the_last_resort(made_up, tmp_path, answer):
    assert not build_index().ok
    made_up.write_files(tmp_path / "share/doc/python/html", made_up.manual_files("3.11.2"))
    result = build_index()
    assert result.ok
    assert [item.origin for item in result.versions] == [None, "system", None, None, None]
    assert "as of 3.11.2" in answer("3.11")


def test_a_current_version_is_skipped_unless_forced(mirror):
    mirror.add("3.13.1")
    runs = [build_index("3.13"), build_index("3.13"), build_index("3.13", force=True)]
    mirror.add("3.13.2")
    runs.append(build_index("3.13"))
    assert [run.versions[0].state for run in runs] == ["built", "current", "built", "built"]
    assert sum(request.method == "GET" and request.path.endswith(".zip") for request in mirror.requests) == 3


@pytest.mark.parametrize(
    ("versions", "source", "force", "state", "release"),
    [
        ("3.13", None, False, "current", "3.13.5"),
        ("3.13", "archive", False, "current", "3.13.5"),
        ("3.13", None, True, "failed", "3.13.5"),
        ("3.13", "archive", True, "built", "3.13.1"),
        ("3.13.1", None, False, "built", "3.13.1"),
        ("3.13.2", None, False, "failed", "3.13.5"),
    ],
)
def test_an_older_release_must_be_asked_for(made_up, tmp_path, mirror, answer, versions, source, force, state, release):
    build_index(source=str(made_up.write_files(tmp_path / "new", made_up.manual_files("3.13.5"))))
    mirror.add("3.13.1")
    assert build_index(versions, source, force=force).versions[0].state == state
    assert f"as of {release}" in answer("3.13")


def test_a_damaged_docset_is_not_current(mirror, home, answer):
    mirror.add("3.13.1")
    build_index("3.13")
    next(home.glob("docsets/*.sqlite")).write_bytes(b"damaged")
    assert build_index("3.13").versions[0].state == "built"
    assert "as of 3.13.1" in answer("3.13")


def test_offline_opens_no_connection_and_keeps_what_is_there(mirror, monkeypatch):
    mirror.add("3.13.1")
    build_index("3.13")
    mirror.requests.clear()
    monkeypatch.setenv("STDLORE_CPYTHON_GIT", f"{mirror.url}/cpython.git")
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    result = build_index("3.13")
    assert (result.ok, result.versions[0].state, mirror.paths) == (True, "kept", [])


@pytest.mark.parametrize("fault", ["cut short", "outside its folder", "in place of", "no objects.inv", "incomplete"])
def test_a_bad_archive_leaves_the_earlier_docset(made_up, mirror, answer, litter, fault):
    mirror.add("3.13.1")
    build_index("3.13")
    files = made_up.manual_files("3.13.2")
    content = {
        "cut short": made_up.zipped(files)[:-30],
        "outside its folder": made_up.zipped(files | {"../../escape.html": ""}),
        "in place of": made_up.zipped(made_up.manual_files("3.12.0")),
        "no objects.inv": made_up.zipped({"index.html": ""}),
        "incomplete": made_up.zipped({name: text for name, text in files.items() if "spam" not in name}),
    }
    mirror.add("3.13.2", content[fault])
    result = build_index("3.13")
    assert not result.ok
    assert fault in render(result)
    assert "as of 3.13.1" in answer("3.13")
    assert litter() == []


def test_a_release_that_failed_is_not_hidden_by_a_source_that_lags(made_up, mirror, tmp_path):
    made_up.write_files(tmp_path / "share/doc/python3.13/html", made_up.manual_files("3.13.1"))
    assert build_index("3.13").ok
    mirror.add("3.13.2", b"not a zip")
    assert states(build_index("3.13")) == {"3.13": ("failed", None, None)}


def test_a_silent_host_is_asked_once_by_each_source(monkeypatch):
    monkeypatch.setattr(git, "LISTING_SECONDS", 0.3)
    monkeypatch.setattr(archive, "LISTING_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for name in ("STDLORE_CPYTHON_GIT", "STDLORE_ARCHIVE_URL"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{silent.getsockname()[1]}/")
        result = build_index()
        silent.setblocking(False)
        connections = 0
        with pytest.raises(BlockingIOError):
            while True:
                silent.accept()[0].close()
                connections += 1
    assert not result.ok
    assert "git got no answer" in render(result)
    assert 1 <= connections <= 2


def test_a_mirrors_password_is_neither_shown_nor_stored(mirror, home, monkeypatch):
    mirror.add("3.13.1")
    mirror.routes["/cpython.git/info/refs"] = Reply(status=403)
    monkeypatch.setenv("STDLORE_CPYTHON_GIT", f"http://me:hunter2@{mirror.host}/cpython.git")
    monkeypatch.setenv("STDLORE_ARCHIVE_URL", f"http://me:hunter2@{mirror.host}/doc/")
    result = build_index("3.12,3.13")
    assert "hunter2" not in render(result)
    assert b"hunter2" not in next(home.glob("docsets/*.sqlite")).read_bytes()


@pytest.mark.parametrize("form", ["folder", "parent", "zip", "gztar"])
def test_html_from_a_path(made_up, tmp_path, answer, form):
    folder = made_up.write_files(tmp_path / "my docs" / "html", made_up.manual_files("3.12.4"))
    path = {"folder": folder, "parent": folder.parent}.get(form) or shutil.make_archive(
        tmp_path / "a", form, folder.parent
    )
    assert states(build_index(source=str(path))) == {"3.12": ("built", "3.12.4", "path")}
    assert "as of 3.12.4" in answer("3.12")
    assert "holds 3.12.4, not 3.13" in render(build_index("3.13", str(path)))


def test_a_checkout_without_a_release_needs_one_that_fits(made_up, tmp_path, answer):
    folder = made_up.write_checkout(tmp_path / "source", "", {"Doc/whatsnew/3.10.rst": ":orphan:\n\nNew\n===\n"})
    before = sorted(folder.rglob("*"))
    with pytest.raises(UsageError, match=r"--versions 3\.10\.Z"):
        build_index("3.12.1", str(folder))
    assert states(build_index("3.10.7", str(folder))) == {"3.10": ("built", "3.10.7", "path")}
    assert "will be removed in version 3.15" in answer("3.10").replace("\n", " ")
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize(("source", "fault"), [("gti", "is not a source"), ("", "is not a source"), (".", "neither")])
def test_a_wrong_path(source, fault):
    with pytest.raises(UsageError, match=fault):
        build_index(source=source)


def test_a_home_that_cannot_be_written(home):
    (home / "docsets").touch()
    with pytest.raises(StoreError, match="STDLORE_HOME"):
        build_index()


def test_the_command_prints_json_and_fails_for_a_named_version(mirror, cli):
    mirror.add("3.13.1")
    done = cli("build-index", "--from", "archive", "--versions", "3.12,3.13", "--json")
    assert done.returncode == 2
    assert [item["state"] for item in done.json()["versions"]] == ["failed", "built"]
    assert "3.13 indexing" in done.stderr
    assert "Python 3.12 were not built" in done.stderr
