"""The entry that makes a client start this very installation."""

import os
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any

from stdlore import settings
from stdlore.clients.known import OPENCODE, McpClient

NAME = "stdlore"

_REMOTE = {"url", "httpUrl", "serverUrl"}
_CARRIED = ("STDLORE_OFFLINE", "STDLORE_EMBEDDINGS_URL", "STDLORE_EMBEDDINGS_MODEL", "XDG_DATA_HOME")


def addition(client: McpClient, config: dict[str, Any]) -> dict[str, Any]:
    """What to merge into a client's configuration. Options that the user gave `serve` there are kept."""
    # OpenCode 2 reads the shape of OpenCode 1 as well as its own, which has one more level.
    nested = client is OPENCODE and isinstance(_at(config, ["mcp"]).get("servers"), dict)
    path = [client.section, *["servers"] * nested, NAME]
    old = _at(config, path)
    if _REMOTE & old.keys():
        raise ValueError(f"its {NAME!r} is a server at a URL")
    added = _entry(client, [*_command(), "serve", *_options(old)])
    for key in reversed(path):
        added = {key: added}
    return added


def is_temporary() -> bool:
    """Whether this runs from the cache of `uvx` or `pipx run`."""
    return (
        re.search(r"/archive-v\d+/|/pipx/\.cache/|/(?:\.cache|Caches)/pipx/", Path(sys.prefix).as_posix()) is not None
    )


def _entry(client: McpClient, words: list[str]) -> dict[str, Any]:
    if client is OPENCODE:
        entry = {"type": client.type, "command": words, "environment": _environment()}
    else:
        entry = {"type": client.type, "command": words[0], "args": words[1:], "env": _environment()}
    return {key: value for key, value in entry.items() if value}


def _command() -> list[str]:
    """Absolute, since desktop apps have a minimal PATH. -P keeps a project's own files from shadowing modules."""
    script = Path(sysconfig.get_path("scripts"), NAME + (".exe" if os.name == "nt" else ""))
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", NAME]


def _environment() -> dict[str, str]:
    """Clients do not pass on the shell's settings. Nothing that may hold a secret is written down."""
    values = {name: os.environ.get(name, "") for name in _CARRIED}
    values = {name: value for name, value in values.items() if not re.search(r"://.*[@?]", value)}
    home = str(settings.data_dir().absolute()) if os.environ.get("STDLORE_HOME") else ""
    return {name: value for name, value in {"STDLORE_HOME": home, **values}.items() if value}


def _options(old: dict[str, Any]) -> list[str]:
    words = old.get("args", old.get("command"))
    return words[words.index("serve") + 1 :] if isinstance(words, list) and "serve" in words else []


def _at(config: dict[str, Any], path: list[str]) -> dict[str, Any]:
    for key in path:
        config = {} if config.get(key) is None else config[key]
        if not isinstance(config, dict):
            raise ValueError(f"{key!r} is not a table of settings")
    return config
