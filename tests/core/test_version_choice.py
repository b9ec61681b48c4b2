import os
import sys

import pytest

from stdlore.api import Library
from stdlore.errors import StoreError, UsageError
from stdlore.versions import minor_version

posix = pytest.mark.skipif(os.name == "nt", reason="uses a shell script as the interpreter")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
    return folder


def script(path, body):
    write(path.parent, {path.name: f"#!/bin/sh\n{body}\n"})
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("written", "version"),
    [("3.13", "3.13"), ("3.13.2", "3.13"), ("py313", "3.13"), ("3.1", "3.10"), (" Python 3.9 ", "3.9")],
)
def test_versions_as_written(written, version):
    assert minor_version(written) == version


@pytest.mark.parametrize(
    ("files", "version", "source"),
    [
        (
            {".venv/pyvenv.cfg": "version = 3.10.4\n", ".python-version": "3.13"},
            "3.10",
            "the virtual environment .venv",
        ),
        ({"venv/pyvenv.cfg": "version_info = 3.12.1\r\n"}, "3.12", "the virtual environment venv"),
        ({"env/conda-meta/python-3.11.9-h0.json": "{}"}, "3.11", "the virtual environment env"),
        ({".python-version": "\ufeff# pinned\r\nsystem\r\n3.12.3\r\n"}, "3.12", ".python-version"),
        ({".python-version": "cpython-3.13.1-linux-x86_64-gnu"}, "3.13", ".python-version"),
        ({"pyproject.toml": '[project]\nrequires-python = "<3.14, !=3.12.1, >= 3.11"'}, "3.11", "requires-python"),
        ({"pyproject.toml": '\ufeff[project]\r\nrequires-python = "~=3.10.2"\r\n'}, "3.10", "requires-python"),
    ],
)
def test_a_project_is_read_from_a_folder_inside_it(tmp_path, files, version, source):
    found = Library().detect_python_version(write(tmp_path, {**files, "src/a.py": ""}) / "src")
    assert (found.detected_version, found.source) == (version, source)


def test_the_search_stops_at_the_repository(tmp_path):
    write(tmp_path, {".python-version": "3.8", "repo/.git/HEAD": ""})
    assert Library().detect_python_version(tmp_path / "repo").source != ".python-version"


def test_the_argument_beats_the_project_and_the_project_beats_the_newest(library, tmp_path):
    write(tmp_path, {".python-version": "3.10"})
    assert library.get_docs("json", project=tmp_path).version == "3.10"
    assert library.get_docs("json", "latest", project=tmp_path).version == "3.13"
    assert [version.is_default for version in library.list_versions(tmp_path).versions] == [True, False]


def test_a_detected_version_falls_to_the_nearest_and_says_so(library, tmp_path):
    reading = library.get_docs("json.dumps", project=write(tmp_path, {".python-version": "3.11"}))
    assert reading.version == "3.10"
    assert "3.11 (from .python-version)" in reading.note


def test_a_requested_version_must_be_indexed(library):
    with pytest.raises(UsageError, match=r"Indexed: 3\.10, 3\.13"):
        library.get_docs("json", "3.12")


def test_no_python_anywhere_means_the_newest(library, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert library.get_docs("json").version == "3.13"


def test_with_no_docset_the_answer_names_the_command():
    with pytest.raises(StoreError, match="build-index"):
        Library().get_docs("library/json", "3.13", source="python", category="library")


def test_a_broken_pyproject_matters_only_when_the_version_depends_on_it(library, tmp_path):
    write(tmp_path, {"pyproject.toml": "[project\nrequires-python = '>=3.10'"})
    with pytest.raises(UsageError, match="not valid TOML"):
        library.get_docs("json", project=tmp_path)
    assert library.get_docs("json", "3.13", project=tmp_path).version == "3.13"


@posix
def test_a_shim_on_path_is_asked(tmp_path, monkeypatch):
    script(tmp_path / "shims/python3", f"echo 3.12; echo {sys.prefix}")
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    found = Library().detect_python_version()
    assert (found.detected_version, found.source) == ("3.12", "python3 on PATH")


@posix
@pytest.mark.parametrize("inside", ["", "src"])
def test_a_program_in_the_project_is_never_run(tmp_path, monkeypatch, inside):
    write(tmp_path, {".git/HEAD": "", "src/a.py": ""})
    script(tmp_path / "bin/python3", f": > {tmp_path}/ran; echo 3.12; echo /")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}bin")
    monkeypatch.chdir(tmp_path / inside)
    assert Library().detect_python_version().detected_version is None
    assert not (tmp_path / "ran").exists()


def test_a_remote_caller_sees_no_project(library, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {".python-version": "3.10"}))
    assert Library(local=False).get_docs("json").version == "3.13"
    with pytest.raises(UsageError, match="does not read projects"):
        Library(local=False).get_docs("json", project=tmp_path)
