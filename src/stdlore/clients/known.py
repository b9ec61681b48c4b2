"""The MCP clients: where each keeps its user-wide configuration, and how it describes a server."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from stdlore.errors import UsageError


class McpClient(NamedTuple):
    name: str
    title: str
    file: Callable[[], Path]
    section: str = "mcpServers"
    """The key that holds the servers."""
    type: str = ""
    """What the client calls a server that it starts itself, if it wants to be told."""


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def _app_data() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return _folder("APPDATA", "AppData/Roaming") if sys.platform == "win32" else _folder("XDG_CONFIG_HOME", ".config")


def _claude_desktop() -> Path:
    """Installed as an MSIX package, it sees a private copy of its folder under APPDATA."""
    usual = _app_data() / "Claude/claude_desktop_config.json"
    if sys.platform != "win32":
        return usual
    packaged = _folder("LOCALAPPDATA", "AppData/Local").glob("Packages/Claude_*/LocalCache/Roaming/Claude")
    files = [*(folder / usual.name for folder in sorted(packaged)), usual]
    return next(filter(Path.exists, files), files[0])


def _opencode() -> Path:
    files = [_folder("XDG_CONFIG_HOME", ".config") / "opencode" / name for name in ("opencode.jsonc", "opencode.json")]
    return next(filter(Path.exists, files), files[-1])


OPENCODE = McpClient("opencode", "OpenCode", _opencode, "mcp", "local")
CODEX = McpClient("codex", "Codex", lambda: _folder("CODEX_HOME", ".codex") / "config.toml", "mcp_servers")
CLIENTS = (
    McpClient("claude-code", "Claude Code", lambda: _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", type="stdio"),
    McpClient("claude-desktop", "Claude Desktop", _claude_desktop),
    McpClient("cursor", "Cursor", lambda: Path.home() / ".cursor/mcp.json", type="stdio"),
    CODEX,
    McpClient("vscode", "VS Code", lambda: _app_data() / "Code/User/mcp.json", "servers", "stdio"),
    McpClient("gemini", "Gemini CLI", lambda: _folder("GEMINI_CLI_HOME", "") / ".gemini/settings.json"),
    McpClient("windsurf", "Windsurf", lambda: Path.home() / ".codeium/windsurf/mcp_config.json"),
    OPENCODE,
)


def find_client(name: str) -> McpClient:
    for client in CLIENTS:
        if _letters(name) == _letters(client.name):
            return client
    known = ", ".join(client.name for client in CLIENTS)
    raise UsageError(f"{name[:40]!r} is not a client that stdlore can set up.", f"Use one of: {known}.")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).removesuffix("cli")
