"""The standard library's names before any manual is indexed."""

import pytest

from stdlore.api import Library
from stdlore.errors import NotFoundError, StoreError


def test_a_fresh_install_answers_offline(cli, monkeypatch):
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    done = cli("lookup", "json.loads", "--json")
    assert done.returncode == 0
    assert "`json.loads(s, *, cls=None" in done.json()["content"]
    assert "Deserialize" in done.json()["content"]
    assert "typeshed" in done.json()["note"]
    assert "stdlore build-index" in done.json()["note"]


@pytest.mark.parametrize(
    ("name", "words"), [("len", "number of items"), ("str.split", "separator"), ("math.floor", "floor")]
)
def test_compiled_names_have_docstrings(name, words):
    head, _, text = Library().get_docs(name).content.partition("\n")
    assert head.startswith(f"### `{name}(")
    assert words in text


def test_docstrings_are_those_of_the_projects_interpreter(make_project, tmp_path):
    project = make_project("project", python="3.12", config=f"home = {tmp_path / 'base/bin'}")
    project.write(tmp_path / "base/lib/python3.12", {"os.py": "", "shlex.py": "def quote(s): 'As this one has it.'"})
    reading = project.read("shlex.quote")
    assert (reading.version, reading.content) == ("3.12", "### `shlex.quote(s)`\n\nAs this one has it.")


def test_a_name_of_another_version_is_not_offered():
    with pytest.raises(NotFoundError, match=r"added in 3\.12.*build-index"):
        Library().get_docs("itertools.batched", "3.11")


def test_names_can_be_searched_and_tasks_cannot():
    found = Library().search_docs("rmtree", "3.12")
    assert found.hits[0].title == "shutil.rmtree"
    assert "build-index" in found.note
    assert Library().get_docs("Path.with_suffix", "3.12").title == "pathlib.Path.with_suffix"
    with pytest.raises(StoreError, match="build-index"):
        Library().search_docs("how do I delete a folder")
