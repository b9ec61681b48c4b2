"""Finding and reading files, and the command."""

import os
from pathlib import Path

import pytest

from stdlore.errors import UsageError
from stdlore.history.check import batch, check_paths

BROKEN = "import cgi\n"


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def places(*paths, **options):
    findings = check_paths([], paths, None, None, **options).findings
    return [f"{Path(each.path).as_posix()}:{each.line}:{each.column}" for each in findings if each.severity == "error"]


def test_gitignore_and_environments_are_honoured():
    ignored = ["build/a.py", "src/a_gen.py", "src/sub/local.py", "env/lib/a.py", "src/notes.txt"]
    write(dict.fromkeys([*ignored, "src/keep_gen.py", "src/local.py"], BROKEN))
    write({".git/HEAD": "", "env/pyvenv.cfg": "", "src/sub/.gitignore": "/local.py\n"})
    write({".gitignore": "\ufeffbuild/\r\n!\r\n*_gen.py\r\n", "src/.gitignore": "!keep_gen.py"})
    assert places(".") == places("src", "src/local.py") == ["src/keep_gen.py:1:8", "src/local.py:1:8"]
    assert places("build", "src/a_gen.py") == ["build/a.py:1:8", "src/a_gen.py:1:8"]


def test_only_modules_on_the_path_shadow_the_standard_library():
    write({"app/cgi.py": "", "app/main.py": BROKEN, "lib/__init__.py": "", "lib/cgi.py": "", "lib/main.py": BROKEN})
    assert places(".") == ["lib/main.py:1:8"]


@pytest.mark.parametrize(
    "content",
    [
        "\n'é'; import cgi\n".encode("utf-8-sig"),
        "\r\n'é'; import cgi\r\n".encode(),
        "\r'é'; import cgi".encode(),
        "# coding: latin-1\n'é'; import cgi\n".encode("latin-1"),
        "'\x0c\u2028'\n'é'; import cgi\n".encode(),
    ],
)
def test_files_are_read_as_python_reads_them(content):
    write({"a.py": content})
    assert places("a.py") == ["a.py:2:13"]


@pytest.mark.parametrize(
    "content",
    [b"def f(:", b"'\xff'", b"# coding: nonsense", b"# coding: hex\n", b"a\0", b"(" * 5000, b"#" * 2_000_001],
    ids=["syntax", "bytes", "coding", "codec", "null", "deep", "large"],
)
def test_one_bad_file_is_reported_and_the_rest_are_checked(content):
    write({"a.py": content, "b.py": BROKEN})
    bad, other = check_paths([], ["."], None, None).findings
    assert (bad.path, bad.message[:12], other.symbol) == ("a.py", "Not checked:", "cgi")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_odd_files_neither_hang_nor_loop():
    write({"a.py": BROKEN})
    Path("loop").symlink_to(".")
    Path("dangling.py").symlink_to("nowhere")
    os.mkfifo("pipe.py")
    assert places(".") == ["a.py:1:8", "dangling.py:1:1", "pipe.py:1:1"]


@pytest.mark.parametrize("path", ["missing.py", "."])
def test_nothing_to_check_is_refused(path):
    with pytest.raises(UsageError):
        places(path)


def test_several_processes_find_the_same(monkeypatch):
    write({f"m{number:02}.py": "\n" * number + BROKEN for number in range(20)})
    alone = places(".")
    monkeypatch.setattr(batch, "_BYTES_A_WORKER", 1)
    assert places(".", workers=2) == alone
    assert len(alone) == 20


def test_the_cache_holds_nothing_of_the_code_and_may_be_damaged(home):
    write({"a.py": "import os, tomllib, private_module\nos.private_name('private text')"})
    first = check_paths([], ["a.py"], None, None)
    assert check_paths([], ["a.py"], None, None) == first
    kept = [path for path in home.rglob("*") if path.is_file()]
    assert kept
    for path in kept:
        assert not any(word in path.read_bytes() for word in (b"private_module", b"private_name", b"private text"))
        path.write_bytes(b"damaged")
    assert check_paths([], ["a.py"], None, None) == first


def test_the_command_uses_the_projects_range_and_exits_1_on_errors(cli):
    write({"app/pyproject.toml": '[project]\nname = "a"\nrequires-python = ">=3.11"', "app/a.py": "import tomllib"})
    assert cli("check", "app").returncode == 0
    failed = cli("check", "app", "--python", "3.10-3.14")
    assert failed.returncode == 1
    assert failed.stdout.startswith(f"{Path('app/a.py')}:1:8: error [3.10] `tomllib` was added in 3.11.")
    assert "Lowest version it can run on: 3.11." in failed.stdout
    assert cli("check", "app/a.py", "--python", "3.10", "--json").json()["findings"][0]["symbol"] == "tomllib"
    assert cli("check", "nowhere").returncode == 2
