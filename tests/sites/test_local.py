import os
import shutil

import pytest
from webpages import contents, inventory, page, slugs

from stdlore.api import Library
from stdlore.errors import SourceError, UsageError

GUIDE = "# Guide\n\nCafé, and [the rest](../index.md).\n\n## Setup\n\n```python\nimport acme\n```\n"


@pytest.fixture
def docs(tmp_path):
    folder = tmp_path / "acme" / "docs"
    write(folder, {"index.md": "# Home\n\nWelcome.", "user guide/100% ready.md": GUIDE, "api.html": page("API")})
    return folder


def write(folder, files):
    for name, body in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(body.encode() if isinstance(body, str) else body)


def test_a_folder_is_named_after_its_project_and_outlives_itself(docs, add):
    write(docs, {".git/a.md": "# Hidden", "node_modules/b/README.md": "# Other", "logo.png": b"\x89PNG"})
    assert add(docs, None).source == "acme"
    shutil.rmtree(docs)
    with pytest.raises(SourceError, match="does not exist"):
        Library().refresh("acme")
    assert Library().reindex("acme").ok
    assert slugs() == ["api", "index", "user guide/100% ready"]
    assert "import acme" in Library().get_docs("user guide/100% ready", anchor="Setup", source="acme").content


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_gives_what_its_folder_gives(docs, add, tmp_path, kind):
    write(docs, {"objects.inv": inventory("start std:label -1 api.html -", version="3.1")})
    archive = shutil.make_archive(tmp_path / "bundle", kind, docs.parent, "docs")
    assert (add(docs).version, add(archive, None).source) == ("3.1", "bundle")
    assert contents("bundle") == contents("acme")


@pytest.mark.parametrize(
    "saved", [GUIDE.encode("utf-8-sig"), GUIDE.replace("\n", "\r\n").encode()], ids=["bom", "crlf"]
)
def test_markdown_as_windows_saves_it(tmp_path, add, saved):
    write(tmp_path, {"clean/a.md": GUIDE, "saved/a.md": saved})
    add(tmp_path / "clean", "clean")
    add(tmp_path / "saved" / "a.md", "saved")
    assert contents("saved")[2] == contents("clean")[2]


def test_unreadable_pages_are_named_and_the_rest_is_indexed(docs, add):
    write(docs, {"wide.md": GUIDE.encode("utf-16"), "deep.html": "<div>" * 50_000, "old.md": GUIDE.encode("cp1252")})
    crawl = add(docs)
    assert (crawl.indexed, crawl.failed) == (4, 2)
    assert "wide.md: It is not UTF-8" in crawl.failures[1]
    assert "old.md" in crawl.warnings[0]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and pipes")
def test_links_do_not_lead_out_of_the_folder(docs, add, tmp_path):
    write(tmp_path, {"secret/key.md": "# Secret"})
    (docs / "key.md").symlink_to(tmp_path / "secret" / "key.md")
    (docs / "more").symlink_to(tmp_path / "secret")
    (docs / "loop.md").symlink_to(docs / "loop.md")
    os.mkfifo(docs / "pipe.md")
    assert (add(docs).failed, len(slugs())) == (3, 3)


def test_translations_in_a_folder(tmp_path, add):
    write(tmp_path, {f"{name}.md": f"# {name}" for name in ("en/a", "en/b", "en/b.de", "fr/a", "is/operator")})
    add(tmp_path)
    assert slugs() == ["en/a", "en/b", "is/operator"]
    add(tmp_path, locale="fr")
    assert slugs() == ["fr/a"]


def test_refresh_reads_the_folder_again(docs, add):
    add(docs)
    write(docs, {"index.md": "# Home\n\nChanged.", "new.md": "# New"})
    assert Library().refresh("acme").changes.examples == {"added": ["new"], "changed": ["index"]}


def test_wrong_paths(tmp_path, add):
    write(tmp_path, {"index.rst": "Title"})
    with pytest.raises(SourceError, match="build the HTML first"):
        add(tmp_path)
    with pytest.raises(UsageError, match="no file or folder"):
        add("./missing")
