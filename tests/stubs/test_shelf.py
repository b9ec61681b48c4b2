"""Compiling and caching, on a small typeshed of our own."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from stdlore import settings
from stdlore.stubs import Typeshed, worlds
from stdlore.stubs.shelf import Shelf

STUBS = {
    "VERSIONS": "builtins: 3.0-\npack: 3.0-\npack.late: 3.12-3.13  # a comment\n",
    "builtins.pyi": "class object: ...\nif sys.version_info >= (3, 12): ...\nif sys.version_info < (3, 14): ...\n",
    "pack/__init__.pyi": "import sys\nfrom .late import *\nfrom .ring import loop as loop\n",
    "pack/late.pyi": (
        "__all__ = ['shown']\ndef hidden(): ...\n"
        "if sys.platform == 'win32' or sys.version_info >= (3, 13):\n    def shown(a, /, b=1, *, c): ...\n"
    ),
    "pack/ring.pyi": "from pack import loop as loop\n",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("STDLORE_HOME", str(tmp_path / "home"))
    for name, text in STUBS.items():
        (tmp_path / "stubs" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "stubs" / name).write_text(text, encoding="utf-8")
    return lambda: Typeshed(Shelf(tmp_path / "stubs", "1.0"))


def assert_right(stubs):
    shown = stubs.find("pack.shown")
    assert shown.where == worlds.of_version("3.13") | worlds.of_version("3.12") & worlds.of_platform("win32")
    assert shown.signature("3.13") == "(a, /, b=1, *, c)"
    assert stubs.find("pack.hidden") is stubs.find("pack.sys") is stubs.find("pack.loop") is None


def test_covered_versions_come_from_the_guards(load):
    assert load().versions == ("3.11", "3.12", "3.13", "3.14")


def test_a_second_process_reads_only_the_cache(load, tmp_path):
    load().compile_all()
    load().find("object")
    shutil.rmtree(tmp_path / "stubs")
    assert_right(load())


@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_cache_is_made_again(load, tmp_path, seed):
    load().compile_all()
    dice = random.Random(seed)
    files = sorted((tmp_path / "home").rglob("*.bin"))
    assert files
    for path in files:
        data = path.read_bytes()
        cut = dice.randrange(len(data))
        flipped = data[:cut] + bytes([data[cut] ^ 1]) + data[cut + 1 :]
        path.write_bytes(dice.choice([data[:cut], flipped, bytes(4), dice.choice(files).read_bytes()]))
    assert_right(load())


def test_a_cache_that_cannot_be_written(load, tmp_path):
    (tmp_path / "home").write_text("a file, not a folder", encoding="utf-8")
    assert_right(load())


def test_concurrent_writers(load):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: assert_right(load()), range(16)))


def test_another_build_of_the_program_does_not_trust_the_cache(load, tmp_path, monkeypatch):
    load().compile_all()
    (tmp_path / "stubs" / "pack" / "ring.pyi").write_text("def fresh(): ...\n", encoding="utf-8")
    assert load().find("pack.ring.fresh") is None
    monkeypatch.setattr(settings, "program_id", lambda: "another")
    assert load().find("pack.ring.fresh").kind == "function"
