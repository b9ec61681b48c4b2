"""Environments made of files alone. They have no interpreter, so nothing in them can be run."""

import textwrap
from pathlib import Path

import pytest

from stdlore.api import Library


class Project:
    def __init__(self, folder: Path, python="3.13", config=""):
        self.folder = folder
        self.site = folder / f".venv/lib/python{python}/site-packages"
        self.site.mkdir(parents=True)
        self.write(folder, {".venv/pyvenv.cfg": f"version = {python}.0\n{config}", ".git/HEAD": ""})
        self.library = Library(project=folder)

    @staticmethod
    def write(folder, files):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())

    def install(self, files, name="acme", version="1.0"):
        info = f"{name}-{version}.dist-info"
        record = "".join(f"{file},,\n" for file in files)
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        self.write(self.site, files | {f"{info}/METADATA": metadata, f"{info}/RECORD": record})
        return self

    def read(self, name, **options):
        return self.library.get_docs(name, **options)

    def text(self, name, **options):
        return self.read(name, **options).content

    def signature(self, name):
        return self.text(name).partition("\n")[0].strip("#` ")

    def titles(self, query, **options):
        return [hit.title for hit in self.library.search_docs(query, **options).hits]


@pytest.fixture
def make_project(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    return lambda name, **options: Project(tmp_path / name, **options)


@pytest.fixture
def project(make_project):
    return make_project("project")
