"""`stdlore setup`: the configuration that a client needs, and merging it into the client's own file."""

import codecs
import json
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from stdlore.clients import entry, files, jsonc, toml
from stdlore.clients.known import CODEX, McpClient, find_client
from stdlore.errors import UsageError
from stdlore.results.clients import Setup

_TEMPORARY = "This stdlore runs from a cache that may be cleaned. Install it for good, then run `setup` again."


def set_up(name: str, write: bool = False, file: Path | None = None) -> Setup:
    """`file` stands in for the client's user-wide file."""
    client = find_client(name)
    file = (file or client.file()).expanduser().absolute()
    state = _write(client, file) if write else "shown"
    return Setup(
        client=client.title,
        file=str(file),
        state=state,
        format="toml" if client is CODEX else "json",
        config=merged(client, ""),
        note=_TEMPORARY if entry.is_temporary() else None,
    )


def merged(client: McpClient, text: str) -> str:
    """The text with our entry in it. A `ValueError` says why that cannot be done safely."""
    syntax: ModuleType = toml if client is CODEX else jsonc
    config = syntax.load(text)
    if not isinstance(config, dict):
        raise ValueError("it is not a table of settings")
    wanted = _combined(config, entry.addition(client, config))
    for path, value in _differences(config, wanted):
        text = syntax.put(text, path, value)
    if _canonical(syntax.load(text)) != _canonical(wanted):
        raise ValueError("the edit would change other settings")
    return text


def _write(client: McpClient, file: Path) -> Literal["written", "current"]:
    try:
        old = files.read(file)
        new = _merged_bytes(client, old)
        if new != old:
            files.replace(file, old, new)
    except (OSError, ValueError, RecursionError) as error:
        cure = f"Put that right, or add what `stdlore setup {client.name}` prints by hand."
        raise UsageError(f"{file} was not changed: {_cause(error)}.", cure) from error
    return "current" if new == old else "written"


def _merged_bytes(client: McpClient, old: bytes) -> bytes:
    """A byte order mark and Windows line ends stay."""
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    line_end = "\r\n" if old.count(b"\r\n") == old.count(b"\n") > 0 else "\n"
    text = old.decode("utf-8-sig").replace(line_end, "\n")
    return mark + merged(client, text).replace("\n", line_end).encode()


def _combined(old: object, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _combined(old.get(key), value) for key, value in new.items()}
    return new


def _differences(old: dict[str, Any], new: dict[str, Any], *path: str) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict) and value is not old[key]:
            yield from _differences(old[key], value, *path, key)
        elif key not in old or (value is not old[key] and value != old[key]):
            yield (*path, key), value


def _canonical(config: object) -> str:
    return json.dumps(config, sort_keys=True, default=str)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON at line {error.lineno}, column {error.colno}"
    if isinstance(error, UnicodeError):
        return "it is not UTF-8"
    return "it nests too deeply" if isinstance(error, RecursionError) else getattr(error, "strerror", "") or str(error)
