"""A made-up CPython: a git repository of reST, and built manuals as folders and as a mirror of zips."""

import contextlib
import io
import shutil
import subprocess
import zipfile
import zlib
from pathlib import Path

import pytest
from loopback import serve

from stdlore import build
from stdlore.sources import system
from stdlore.store.catalog import Catalog

CHECKOUT = Path(__file__).parent / "cpython"


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_checkout(folder, release, files=None):
    shutil.copytree(CHECKOUT, folder, dirs_exist_ok=True)
    trap = "raise SystemExit('code from the checkout was run')"
    traps = dict.fromkeys(["Doc/conf.py", "Doc/sphinx.py", "Doc/markup.py", "Doc/tools/extensions/harness.py"], trap)
    traps["Doc/conf.py"] += '\nrst_epilog = f"""\n.. |tin| replace:: tin of {version}\n"""\n'
    return write_files(folder, {"Include/patchlevel.h": f'#define PY_VERSION  "{release}"\n', **traps, **(files or {})})


def manual_files(release):
    lines = (
        "library/spam std:doc -1 library/spam.html Spam\n"
        "whatsnew/changelog std:doc -1 whatsnew/changelog.html Changelog\n"
        "spam.fry py:function 1 library/spam.html#$ -\n"
    )
    body = (
        '<section id="spam"><h1>Spam</h1><dl class="py function"><dt class="sig sig-object py" id="spam.fry">'
        f"spam.fry()</dt><dd><p>Fry, as of {release}.</p></dd></dl></section>"
    )
    page = f'<p>Menu</p><div class="body" role="main">{body}<div class="clearer"></div></div><p>Footer</p>'
    return {
        "objects.inv": b"# Sphinx inventory version 2\n# Project: Python\n# Version: 3\n# zlib\n"
        + zlib.compress(lines.encode()),
        "_static/documentation_options.js": f"const DOCUMENTATION_OPTIONS = {{\n VERSION: '{release}',\n}}",
        "library/spam.html": page,
        "whatsnew/changelog.html": page,
        "library/moved.html": '<meta http-equiv="refresh" content="0; url=spam.html">',
    }


def zipped(files, top=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(top + name, content)
    return buffer.getvalue()


@pytest.fixture(scope="session")
def made_up():
    """The helpers of this module, which test modules cannot import."""
    helpers = write_files, write_checkout, manual_files, zipped
    return type("Helpers", (), {helper.__name__: staticmethod(helper) for helper in helpers})


@pytest.fixture(autouse=True)
def no_real_sources(request, home, tmp_path, monkeypatch):
    monkeypatch.setenv("STDLORE_CPYTHON_GIT", str(tmp_path))
    monkeypatch.setenv("STDLORE_ARCHIVE_URL", "no mirror")
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "share"))
    monkeypatch.setattr(build, "warming_up", contextlib.nullcontext)  # Tests of the command still run it.
    if not request.node.get_closest_marker("outside"):
        monkeypatch.setattr(system, "APT_PROGRAMS", ("no-such-program",))
        monkeypatch.setattr(system, "INSTALLER_PLACES", ())


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a repository")
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgSign=false"]

    def git(*arguments):
        subprocess.run(
            ["git", *who, "-c", "tag.gpgSign=false", *arguments], cwd=folder, check=True, capture_output=True
        )

    git("init")
    git("config", "uploadpack.allowFilter", "true")
    for release, tags, page in (
        ("3.15.10", ["v3.15.9", "v3.15.10", "v3.15.11rc1", "v3.17.0a1"], ""),
        ("3.16.0", ["v3.16.0"], ".. novelty::\n\n   Text that would be lost.\n"),
    ):
        write_checkout(folder, release, {"Doc/about.rst": f":orphan:\n\nAbout\n=====\n\nUs.\n\n{page}"})
        git("add", ".")
        git("commit", "-m", release)
        for tag in tags:
            git("tag", tag)
    return folder


@pytest.fixture
def git_source(repository, monkeypatch):
    monkeypatch.setenv("STDLORE_CPYTHON_GIT", str(repository))


@pytest.fixture
def mirror(monkeypatch):
    """`mirror.add("3.13.2")` lists a release and serves its zip; `content` replaces the zip, and False omits it."""
    with serve({"/doc/": ""}) as site:

        def add(release, content=None):
            site.routes["/doc/"] += f'<a href="{release}/">{release}/</a>\n'
            name = f"python-{release}-docs-html"
            if content is not False:
                site.routes[f"/doc/{release}/{name}.zip"] = content or zipped(manual_files(release), f"{name}/")

        site.add = add
        monkeypatch.setenv("STDLORE_ARCHIVE_URL", f"{site.url}/doc")
        yield site


@pytest.fixture
def answer():
    """`answer("3.13")` is what that version's docset says of `spam.fry`."""

    def read(version, name="spam.fry"):
        docset = Catalog().find("python", version)
        return docset.text(docset.named(name)[0].place)

    return read


@pytest.fixture
def litter(home):
    """`litter()` lists what the docsets folder holds besides docsets and its two locks."""
    return lambda: [
        path.name
        for path in (home / "docsets").iterdir()
        if path.suffix != ".sqlite" and path.name not in {".lock", ".build.lock"}
    ]
