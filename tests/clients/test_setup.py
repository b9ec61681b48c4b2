"""`stdlore setup`, on files in a home folder of the test's own."""

import codecs
import json
import os
import stat
import sys
import tomllib
from pathlib import Path

import anyio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from stdlore.clients import files, jsonc, merged, set_up
from stdlore.clients.known import CLIENTS, find_client
from stdlore.errors import UsageError

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in {"HOME": "", "USERPROFILE": "", "APPDATA": "Roaming", "LOCALAPPDATA": "Local"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    return tmp_path


def written(content, client="cursor"):
    file = Path("config")
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    set_up(client, True, file)
    return file.read_bytes()


def only_adds(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize(
    ("client", "platform", "path"),
    [
        ("claude-code", "linux", ".claude.json"),
        ("Claude Desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("claude-desktop", "win32", "Roaming/Claude/claude_desktop_config.json"),
        ("claude_desktop", "linux", ".config/Claude/claude_desktop_config.json"),
        ("cursor", "win32", ".cursor/mcp.json"),
        ("codex", "darwin", ".codex/config.toml"),
        ("vs-code", "darwin", "Library/Application Support/Code/User/mcp.json"),
        ("vscode", "win32", "Roaming/Code/User/mcp.json"),
        ("vscode", "linux", ".config/Code/User/mcp.json"),
        ("gemini-cli", "linux", ".gemini/settings.json"),
        ("windsurf", "darwin", ".codeium/windsurf/mcp_config.json"),
        ("opencode", "win32", ".config/opencode/opencode.json"),
    ],
)
def test_where_each_client_keeps_its_file(user, monkeypatch, client, platform, path):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        assert find_client(client).file() == user / path


def test_files_that_are_elsewhere_are_found(user, monkeypatch):
    packaged = user / "Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    packaged.mkdir(parents=True)
    (user / ".config/opencode").mkdir(parents=True)
    (user / ".config/opencode/opencode.jsonc").touch()
    monkeypatch.setenv("CODEX_HOME", str(user / "x"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert find_client("claude-desktop").file().parent == packaged
    assert find_client("opencode").file().suffix == ".jsonc"
    assert find_client("codex").file() == user / "x/config.toml"


@pytest.mark.parametrize("client", CLIENTS, ids=lambda client: client.name)
def test_showing_changes_nothing_and_writing_twice_changes_once(user, client):
    shown = set_up(client.name)
    assert list(user.iterdir()) == []
    assert [set_up(client.name, True).state for _ in range(2)] == ["written", "current"]
    assert Path(shown.file).read_text(encoding="utf-8") == shown.config
    entry = (tomllib if shown.format == "toml" else json).loads(shown.config)[client.section]["stdlore"]
    words = entry["command"] if client.name == "opencode" else [entry["command"], *entry["args"]]
    assert Path(words[0]).is_absolute()
    assert words[-1] == "serve"


def test_the_printed_command_serves_this_home_with_no_path(cli, make_docset):
    make_docset({"a": "<h1>A</h1>"})
    entry = json.loads(cli("setup", "claude-desktop").stdout)["mcpServers"]["stdlore"]

    async def ask():
        async with Client(StdioServerParameters(**entry | {"env": entry["env"] | {"PATH": ""}})) as client:
            return await client.call_tool("list_versions", {})

    assert anyio.run(ask).structured_content["versions"][0]["version"] == "3.13"


def test_secrets_are_not_written_down(monkeypatch):
    monkeypatch.setenv("STDLORE_EMBEDDINGS_URL", "https://me:secret@example.com/v1")
    monkeypatch.setenv("STDLORE_EMBEDDINGS_KEY", "secret")
    assert list(json.loads(set_up("cursor").config)["mcpServers"]["stdlore"]["env"]) == ["STDLORE_HOME"]


def test_comments_layout_and_trailing_commas_stay(monkeypatch):
    monkeypatch.delenv("STDLORE_HOME")
    monkeypatch.setattr("stdlore.clients.entry._command", lambda: ["/bin/stdlore"])
    before = '// Mine\n{\n\t"mcpServers": { /* } */\n\t\t"a": {"url": "http://a//b"} // "last"\n\t},\n}'
    added = '"stdlore": {\n\t\t\t"command": "/bin/stdlore",\n\t\t\t"args": [\n\t\t\t\t"serve"\n\t\t\t]\n\t\t}'
    assert written(before, "gemini").decode() == before.replace(' // "last"', f', // "last"\n\t\t{added}')


@pytest.mark.parametrize(
    "before",
    ["", "// nothing yet", "{}", "{ // none\n}", '{"a": 1}', '{"a": 1,}', '{"mcpServers": {}}', '{"a": 1 /* , */\n}'],
)
def test_any_small_file_gains_the_entry(before):
    after = written(before).decode()
    assert only_adds(before, after)
    assert jsonc.load(after)["mcpServers"]["stdlore"]["args"][-1] == "serve"


@pytest.mark.parametrize(("client", "before"), [("cursor", '{\n  "é": 1\n}\n'), ("codex", '# é\nmodel = "x"\n')])
def test_a_byte_order_mark_and_windows_line_ends_stay(client, before):
    after = written(codecs.BOM_UTF8 + before.replace("\n", "\r\n").encode(), client)
    assert after == codecs.BOM_UTF8 + written(before, client).replace(b"\n", b"\r\n")


@pytest.mark.parametrize(
    "before",
    [
        'model = "x" # why',
        '[mcp_servers.a] # mine\ncommand = "a"\n\n[tui]\nx = 1979-05-27\n',
        '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = nan\n[mcp_servers.b]\ncommand = "b"\n',
        'mcp_servers = { a = { command = "a" } }\n',
        "[mcp_servers]\n",
        '[mcp_servers]\na.command = "a"\n',
    ],
)
def test_any_toml_layout_gains_the_entry(before):
    after = written(before, "codex").decode()
    assert only_adds(before, after)
    assert tomllib.loads(after)["mcp_servers"]["stdlore"]["args"][-1] == "serve"


def test_an_earlier_entry_keeps_what_the_user_gave_it(home):
    old = {"command": "uvx", "args": ["stdlore", "serve", "--allow-indexing"], "env": {"A": "1"}, "timeout": 5}
    new = json.loads(written(json.dumps({"mcpServers": {"stdlore": old}})))["mcpServers"]["stdlore"]
    assert Path(new["command"]).is_absolute()
    assert new["args"][-2:] == ["serve", "--allow-indexing"]
    assert "stdlore" not in new["args"][:1]
    assert (new["env"], new["timeout"]) == ({"A": "1", "STDLORE_HOME": str(home)}, 5)


def test_opencode_2_s_own_shape_is_followed():
    assert list(json.loads(written('{"mcp": {"servers": {}}}', "opencode"))["mcp"]["servers"]) == ["stdlore"]


@pytest.mark.parametrize(
    ("client", "before", "cause"),
    [
        ("cursor", b'// one\n{"a": 1\n"b": 2}', "line 3"),
        ("cursor", b"[]", "not a table"),
        ("cursor", b'{"mcpServers": []}', "not a table"),
        ("cursor", b'{"mcpServers": {"stdlore": {"url": "http://team/mcp"}}}', "at a URL"),
        ("cursor", b'{"mcpServers": {"stdlore": {"args": [/* why */ "x"]}}}', "comments"),
        ("cursor", "{}".encode("utf-16"), "not UTF-8"),
        ("cursor", b"/* never closed", "not changed"),
        pytest.param("cursor", b'{"a":' * 200_000, "too deeply", id="deep"),
        ("codex", b"model = \n", "line 1"),
        ("codex", b"[[mcp_servers]]\n", "not a table"),
        ("codex", b'[mcp_servers.stdlore]\nargs = [\n"x", # why\n]\n', "comments"),
    ],
)
def test_what_cannot_be_merged_safely_is_left_alone(client, before, cause):
    with pytest.raises(UsageError, match=cause):
        written(before, client)
    assert Path("config").read_bytes() == before
    assert os.listdir() == ["config"]  # noqa: PTH208


@posix
def test_links_and_modes_stay_and_a_new_file_is_private(user):
    real, link = user / "dotfiles.json", user / "link.json"
    real.write_bytes(b"{}")
    real.chmod(0o640)
    link.symlink_to(real)
    set_up("cursor", True, link)
    assert link.is_symlink()
    assert b"stdlore" in real.read_bytes()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert stat.S_IMODE(Path(set_up("cursor", True).file).stat().st_mode) == 0o600


def test_a_read_only_file_is_left_alone():
    file = Path("config")
    file.write_bytes(b"{}")
    file.chmod(0o444)
    with pytest.raises(UsageError, match="read-only"):
        set_up("cursor", True, file)
    assert file.read_bytes() == b"{}"


def test_a_change_made_meanwhile_is_not_overwritten():
    Path("config").write_bytes(b"theirs")
    with pytest.raises(ValueError, match="meanwhile"):
        files.replace(Path("config"), b"what was read", b"ours")
    assert Path("config").read_bytes() == b"theirs"


def test_an_unknown_client_gets_the_names():
    with pytest.raises(UsageError, match="claude-code, claude-desktop"):
        set_up("claude")


words = st.text('a"\\/*,:{}[] é', max_size=5)
values = st.recursive(
    st.none() | st.integers() | words,
    lambda v: st.lists(v, max_size=2) | st.dictionaries(words, v, max_size=2),
    max_leaves=6,
)
fillers = st.sampled_from(["", " ", "\n", "\n\t", ' // a, "}\n', "/* ,} // */"])


@given(st.dictionaries(words, values, max_size=2), st.none() | st.dictionaries(words, values, max_size=2), st.data())
def test_merging_only_ever_adds(settings, servers, data):
    def write(value):
        if not isinstance(value, dict):
            return json.dumps(value)
        members = [
            f"{json.dumps(key)}{data.draw(fillers)}:{write(item)}{data.draw(fillers)}" for key, item in value.items()
        ]
        comma = data.draw(st.sampled_from(["", ","])) if members else ""
        return f"{{{data.draw(fillers)}{','.join(members)}{comma}{data.draw(fillers)}}}"

    before = write(settings if servers is None else {"mcpServers": servers} | settings)
    after = merged(find_client("cursor"), before)
    config = jsonc.load(after)
    assert config["mcpServers"].pop("stdlore")["type"] == "stdio"
    assert config == settings | {"mcpServers": servers or {}}
    assert only_adds(before, after)
