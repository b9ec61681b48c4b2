"""A build stops before it loses text, or reads anything outside the checkout."""

import os
import subprocess
import sys

import pytest

from stdlore.sources.sphinx import configuration

FAULTS = {
    "unknown directive": (".. novelty::\n\n   Text.", "novelty"),
    "unknown directive with a harmless name": (".. transition::\n\n   Text.", "transition"),
    "unknown role": ("A :novelty:`word`.", "novelty"),
    "unknown option": (".. function:: f()\n   :novelty:\n\n   Text.", "novelty"),
    "unknown substitution": ("A |novelty|.", "novelty"),
    "broken table": ("+---+\n| a  |\n+---+", "table"),
    "missing page": (".. toctree::\n\n   absent", "absent"),
    "missing text": (".. include:: absent.rst", "absent.rst"),
    "missing part of an example": (".. literalinclude:: data/x\n   :start-after: mark", "not found"),
    "include": (".. include:: ../../secret.txt", "outside the checkout"),
    "include as one of docutils'": (".. include:: <../../secret.txt>", "outside the checkout"),
    "include with a parser": (".. include:: contents.rst\n   :parser: this", "parser"),
    "literalinclude": (".. literalinclude:: /../../secret.txt", "outside the checkout"),
    "literalinclude diff": (".. literalinclude:: contents.rst\n   :diff: ../../secret.txt", "outside the checkout"),
    "git's own files": (".. literalinclude:: ../.git/config", "outside the checkout"),
    "raw file": (".. raw:: html\n   :file: ../../secret.txt", "outside the checkout"),
    "csv file": (".. csv-table::\n   :file: ../../secret.txt", "outside the checkout"),
    "raw address": (".. raw:: html\n   :url: {secret}", "address"),
    "csv address": (".. csv-table::\n   :url: {secret}", "address"),
}
LINKS = {"linked example": "example.txt", "linked page": "page.rst", "linked table": "data/refcounts.dat"}
HARMLESS = {
    "untidy markup": "A *stray mark.\n\n* item\ntext\n\nAn unknown_ link.",
    "embedded image": ".. image:: ../../secret.svg\n   :loading: embed",
}

# One process for all cases, since importing Sphinx is most of a small build's time.
BUILD_EACH = """
import os, sys
from sphinx.cmd.build import main
for case in sys.argv[2:]:
    status = main(["-q", "-b", "json", "-c", sys.argv[1], f"{case}/Doc", f"{case}/out"])
    os.write(1, f"status {status}\\0".encode())
"""


@pytest.fixture(scope="module")
def outcomes(made_up, tmp_path_factory):
    root = made_up.write_files(
        tmp_path_factory.mktemp("cases"), {"secret.txt": "hush", "secret.svg": "<svg>hush</svg>"}
    )
    pages = {name: page for name, (page, _) in FAULTS.items()} | HARMLESS
    if os.name != "nt":
        pages |= dict.fromkeys(LINKS, ".. literalinclude:: example.txt\n\n.. c:macro:: M")
    folders = {name: root / str(number) for number, name in enumerate(pages)}
    for name, folder in folders.items():
        page = pages[name].format(secret=(root / "secret.txt").as_uri())
        made_up.write_files(
            folder, {"Doc/contents.rst": f"Title\n=====\n\n{page}\n", "Doc/data/x": "", ".git/config": ""}
        )
        if name in LINKS:
            (folder / "Doc" / LINKS[name]).symlink_to(root / "secret.txt")
    env = {**os.environ, "CPYTHON_RELEASE": "3.13.0", "TMPDIR": str(root)}
    command = [sys.executable, "-c", BUILD_EACH, configuration(), *folders.values()]
    reports = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=True).stdout.split("\0")
    return dict(zip(folders, zip(reports, folders.values(), strict=False), strict=True))


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_and_ends_the_build(outcomes, name):
    report, _ = outcomes[name]
    assert FAULTS[name][1] in report.partition("stdlore:fault")[2]
    assert not report.endswith("status 0")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("name", LINKS)
def test_a_link_cannot_lead_outside(outcomes, name):
    assert "is outside the checkout" in outcomes[name][0]
    assert not outcomes[name][0].endswith("status 0")


def test_untidy_markup_that_loses_nothing_is_built(outcomes):
    body = (outcomes["untidy markup"][1] / "out/contents.fjson").read_text(encoding="utf-8")
    assert all(word in body for word in ("stray mark", "item", "text", "unknown_"))


def test_an_image_is_never_embedded(outcomes):
    body = (outcomes["embedded image"][1] / "out/contents.fjson").read_text(encoding="utf-8")
    assert "<img" in body
    assert "hush" not in body
