"""Which environment answers, and how its modules and distributions are found."""

import os
import sys

import pytest

from stdlore.api import Library
from stdlore.errors import NotFoundError, StdloreError
from stdlore.project.distributions import installed_distribution
from stdlore.project.environment import find_environment

CODE = "def f(): 'From the working copy.'"


def test_nothing_of_the_environment_is_run(project, tmp_path, cli):
    trap = f"open({str(tmp_path / 'marker')!r}, 'w').close()"
    program = project.folder / ".venv/bin/python3"
    project.write(program.parent, {"python3": f"#!/bin/sh\ntouch '{tmp_path / 'marker'}'\n"})
    program.chmod(0o755)
    files = {"acme/__init__.py": f"{trap}\ndef f(): 'Safe.'", "sitecustomize.py": trap, "__editable___x.py": trap}
    project.install(files | {"acme.pth": f"import os; {trap}\nimport __editable___x\n"})
    env = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    assert "Safe." in cli("lookup", "acme.f", cwd=project.folder, env=env).stdout
    assert "acme.f" in cli("search", "safe", "--source", "acme", cwd=project.folder, env=env).stdout
    assert not (tmp_path / "marker").exists()


def test_the_projects_own_environment_comes_before_an_activated_one(make_project, tmp_path, monkeypatch):
    own, active = make_project("own"), make_project("active")
    monkeypatch.setenv("VIRTUAL_ENV", str(active.folder / ".venv"))
    (bare := tmp_path / "bare").mkdir()
    assert find_environment(own.folder).prefix == own.folder.resolve() / ".venv"
    assert find_environment(bare).prefix == active.folder / ".venv"


@pytest.mark.skipif(sys.prefix == sys.base_prefix, reason="needs stdlore in an environment of its own")
def test_stdlores_own_environment_does_not_answer(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable))  # noqa: PTH120
    assert installed_distribution(tmp_path, "pydantic") is None


@pytest.mark.parametrize("shared", [True, False])
def test_system_packages_count_only_when_the_environment_includes_them(make_project, tmp_path, shared):
    config = f"home = {tmp_path / 'base/bin'}\ninclude-system-site-packages = {str(shared).lower()}"
    project = make_project("project", config=config)
    system = {"acme.py": "", "acme-0.5.egg-info/PKG-INFO": "Version: 0.5", "acme-0.5.egg-info/top_level.txt": "acme"}
    project.write(tmp_path / "base/lib/python3.13/site-packages", system)
    found = installed_distribution(project.folder, "acme")
    assert (found and found.version) == ("0.5" if shared else None)
    project.install({"acme.py": ""}, version="2")
    assert project.read("acme").version == "2"


def test_a_distribution_is_found_by_either_name(project):
    project.install({"yaml/__init__.py": "def load(): 'Parse it.'"}, "PyYAML", "6.0")
    info = project.site.resolve() / "PyYAML-6.0.dist-info"
    assert [installed_distribution(project.folder, name).info for name in ("pyyaml", "yaml")] == [info, info]
    assert project.titles("parse", source="PyYAML") == project.titles("parse", source="yaml") == ["yaml.load"]
    with pytest.raises(NotFoundError, match="imported as yaml"):
        project.read("pyyaml.load")


def test_each_part_of_a_namespace_has_its_own_distribution(project):
    project.install({"corp/mail/__init__.py": "def send(): ..."}, "corp_mail", "1")
    project.install({"corp/cloud/store.py": "def save(): ..."}, "corp_store", "2")
    readings = [project.read(name) for name in ("corp.mail.send", "corp.cloud.store.save")]
    assert [(reading.source, reading.version) for reading in readings] == [("corp-mail", "1"), ("corp-store", "2")]
    assert "`cloud`, `mail`" in project.text("corp")


@pytest.mark.parametrize("style", ["path", "setuptools", "editables"])
def test_an_editable_install_answers_from_its_files_as_they_are_now(project, style):
    code = project.folder / "code"
    project.write(code, {"acme/__init__.py": CODE, "tests/__init__.py": "def working(): ...", "setup.py": ""})
    finders = {
        "setuptools": f"MAPPING: dict[str, str] = {{'acme': {str(code / 'acme')!r}}}",
        "editables": f"RedirectingFinder.map_module('acme', {str(code / 'acme/__init__.py')!r})",
    }
    hook = {"acme.pth": "import _editable_acme; pass", "_editable_acme.py": finders.get(style)}
    project.install(hook if style in finders else {"acme.pth": f"# comment\r\n{code}\r\n"})
    reading = project.read("acme.f")
    assert (reading.version, reading.content) == ("1.0", "### `acme.f()`\n\nFrom the working copy.")
    assert project.titles("working", source="acme") == ["acme.f"]
    project.write(code, {"acme/__init__.py": "def f(more): ...", "acme/new.py": "def g(): 'Working anew.'"})
    assert project.signature("acme.f") == "acme.f(more)"
    assert project.titles("working", source="acme") == ["acme.new.g"]


def test_an_http_caller_sees_no_environment_and_no_cached_package(project, library, monkeypatch):
    project.install({"acme.py": "def f(): 'Secret.'"})
    assert project.titles("secret", source="acme") == ["acme.f"]
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("VIRTUAL_ENV", str(project.folder / ".venv"))
    remote = Library(local=False)
    calls = [
        lambda: remote.get_docs("acme.f"),
        lambda: remote.get_docs("f", source="installed:acme"),
        lambda: remote.search_docs("secret", source="acme"),
        lambda: remote.compare_versions("acme.f"),
    ]
    for call in calls:
        with pytest.raises(StdloreError) as caught:
            call()
        assert not any(word in str(caught.value) for word in ("1.0", ".venv", "Installed"))
    assert not any(hit.source == "acme" for hit in remote.search_docs("acme.f secret", source="all").hits)
