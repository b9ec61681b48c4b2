"""A cloned project's files and programs may be anything."""

import os
from pathlib import Path

import pytest

from stdlore.errors import UsageError
from stdlore.packages.index_settings import configured_indexes
from stdlore.project.programs import find_program
from stdlore.project.version import environment_version, find_project


@pytest.mark.parametrize("version", ["9" * 12 + ".1", "3." + "1" * 5000, "٣.١٣"], ids=["major", "minor", "digits"])
def test_an_environment_with_no_sound_version_is_none(tmp_path, version):
    (tmp_path / "pyvenv.cfg").write_text(f"version = {version}", encoding="utf-8")
    assert environment_version(tmp_path) is None


def test_an_environments_version_is_found_after_many_blank_lines(tmp_path):
    (tmp_path / "pyvenv.cfg").write_bytes(b"\n" * 900_000 + b"home = x\nversion_info = 3.12.1.final.0")
    assert environment_version(tmp_path) == "3.12"


@pytest.mark.parametrize("value", ["1" * 5000, "[" * 5000], ids=["number", "nesting"])
def test_toml_past_the_parsers_limits_is_refused(value, monkeypatch):
    monkeypatch.delenv("UV_CONFIG_FILE", raising=False)
    monkeypatch.delenv("UV_NO_CONFIG", raising=False)
    Path("pyproject.toml").write_text(f"[project]\nrequires-python = {value}", encoding="utf-8")
    with pytest.raises(UsageError, match="not valid TOML"):
        find_project(Path.cwd())
    with pytest.raises(UsageError, match="not well formed"):
        configured_indexes()


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_settings_that_are_no_regular_file_are_not_waited_for(monkeypatch):
    monkeypatch.delenv("UV_CONFIG_FILE", raising=False)
    monkeypatch.delenv("UV_NO_CONFIG", raising=False)
    before = configured_indexes()
    os.mkfifo("uv.toml")
    assert configured_indexes() == before


def test_a_program_in_the_working_folder_is_not_found(monkeypatch):
    program = Path("git.exe" if os.name == "nt" else "git")
    program.touch(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    assert find_program("git") is None
    monkeypatch.setenv("PATH", str(Path.cwd()))
    assert find_program("git") == program.absolute()
