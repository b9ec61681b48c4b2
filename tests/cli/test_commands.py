import os
import sys

import pytest

from stdlore import __version__
from stdlore.cli.app import COMMANDS
from stdlore.render import render


def test_a_pipe_gets_the_tools_text_and_json_its_object(library, cli):
    reading = library.get_docs("json.loads", "3.13")
    assert cli("lookup", "json.loads", "--python", "3.13").stdout == render(reading) + "\n"
    assert cli("lookup", "json.loads", "--python", "3.13", "--json").json() == reading.to_dict()


def test_a_query_may_start_with_a_dash(library, cli):
    assert cli("search", "-X", "importtime", "--python", "3.13", "--json").json()["hits"][0]["anchor"] == "cmdoption-X"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["list"], 0),
        (["validate-corpus"], 0),
        (["lookup", "json.nothing"], 1),
        (["search", "zzzqqq"], 1),
        (["lookup", "json", "--python", "3.7"], 2),
        (["search", "json", "--pyhton", "3.13"], 2),
        (["frobnicate"], 2),
    ],
)
def test_exit_status(library, cli, arguments, status):
    done = cli(*arguments)
    assert done.returncode == status
    assert "Traceback" not in done.stderr


def test_version_and_help(cli):
    assert cli("--version").stdout == f"stdlore {__version__}\n"
    shown = cli("--help").stdout
    assert [name for name in COMMANDS if name not in shown] == []


def test_doctor_shakes_hands_and_gives_the_cure(cli):
    done = cli("doctor", "--json")
    checks = {check["name"]: check for check in done.json()["checks"]}
    assert done.returncode == 1
    assert checks["MCP server"]["state"] == "ok"
    assert "build-index" in checks["docsets"]["cure"]


def test_the_shell_completes_names(library, cli):
    asked = {"_STDLORE_COMPLETE": "complete_bash", "COMP_WORDS": "stdlore lookup pathlib.P", "COMP_CWORD": "2"}
    assert cli(env=os.environ | asked).stdout.split() == ["pathlib.Path", "pathlib.PurePath"]


def test_control_codes_in_a_page_never_reach_the_terminal(make_docset, cli):
    make_docset({"page": "<h1>A\x1b[2Jb</h1><pre>\x1b]0;x\x07\x9b</pre>"}, "acme", "1")
    shown = cli("lookup", "page", "--source", "acme").stdout
    assert "A[2Jb" in shown
    assert not set("\x1b\x07\x9b") & set(shown)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_through_the_pager(library, tmp_path, monkeypatch):
    import pty
    import subprocess

    monkeypatch.delenv("NO_COLOR", raising=False)
    settings = {"TERM": "xterm", "LINES": "10", "COLUMNS": "80", "MANPAGER": f"cat > {tmp_path}/paged"}
    leader, follower = pty.openpty()
    command = [sys.executable, "-m", "stdlore", "lookup", "library/json"]
    subprocess.run(command, stdin=follower, stdout=follower, env=os.environ | settings, check=True, timeout=60)
    os.close(leader), os.close(follower)
    paged = (tmp_path / "paged").read_text(encoding="utf-8")
    assert "\x1b[" in paged
    assert "**kwargs" in paged
    assert "```" not in paged
