"""Which package indexes the user's pip and uv are set to use."""

import configparser
import contextlib
import netrc
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urljoin

import httpx2
import platformdirs

from stdlore.errors import UsageError
from stdlore.net import urls
from stdlore.net.errors import RefusedError
from stdlore.project.files import read_settings

_PIP_OPTIONS = ("index-url", "extra-index-url")


class Index(NamedTuple):
    url: str
    default: bool
    name: str = ""
    trusted: bool = True
    """False for one that a project's file names: a cloned repository must not aim fetches at private hosts."""


class Indexes(NamedTuple):
    members: list[Index]
    first_wins: bool
    """uv takes a package from the first index that has it; pip takes the highest version among them all."""


def configured_indexes() -> Indexes:
    """Variables come before files, and uv before pip. The default index is last."""
    uv_variables, uv_files = list(_uv_variables()), list(_uv_files())
    pip_variables = _pip_indexes({name: os.environ.get(_pip_variable(name), "") for name in _PIP_OPTIONS})
    pip_files = _pip_indexes({k: v for k, v in _pip_files().items() if not os.environ.get(_pip_variable(k))})
    found = [*uv_variables, *pip_variables, *uv_files, *pip_files]
    default = next((index for index in found if index.default), None) or _library_default()
    members = [index for index in (*(i for i in found if not i.default), default) if _is_web(index)]
    if not members:
        raise UsageError("The package index in your pip or uv settings is not an http or https address.")
    first_wins = any(not index.default for index in (*uv_variables, *uv_files))
    return Indexes(list({index.url: index for index in map(_with_login, members)}.values()), first_wins)


def _is_web(index: Index) -> bool:
    return index.url.lower().startswith(("http://", "https://"))


def _library_default() -> Index:
    from distlib.index import DEFAULT_INDEX

    return Index(urljoin(DEFAULT_INDEX, "/simple/"), default=True)


def _with_login(index: Index) -> Index:
    """Credentials come from the address, else from uv's variables for a named index, else from .netrc."""
    url = _address(index.url)
    url = url.copy_with(raw_path=url.raw_path.partition(b"?")[0].rstrip(b"/") + b"/")
    prefix = "UV_INDEX_" + re.sub(r"[^A-Z0-9]", "_", index.name.upper())
    login = os.environ.get(f"{prefix}_USERNAME", url.username), os.environ.get(f"{prefix}_PASSWORD", "")
    username, password = login if any(login) or not index.trusted else _netrc_login(url.host)
    if not url.password and (username or password):
        url = url.copy_with(username=username, password=password)
    return index._replace(url=str(url))


def _address(text: str) -> httpx2.URL:
    # After a bare /, ? or # in a password, the start of the credentials would be read as the host, and be shown.
    with contextlib.suppress(RefusedError):
        if not re.match(r"\w+://[^/?#@]*[/?#].*[^/]@", text):
            return urls.parse(text)
    raise UsageError(
        "The address of a package index in your pip or uv settings is malformed.",
        "Correct it; a password's special characters must be percent-encoded.",
    )


def _netrc_login(host: str) -> tuple[str, str]:
    try:
        entry = netrc.netrc(os.environ.get("NETRC")).hosts.get(host)
    except (OSError, ValueError, netrc.NetrcParseError):
        return "", ""
    return (entry[0], entry[2] or "") if entry else ("", "")


def _uv_variables() -> Iterator[Index]:
    variables = {"UV_INDEX": False, "UV_EXTRA_INDEX_URL": False, "UV_DEFAULT_INDEX": True, "UV_INDEX_URL": True}
    for variable, default in variables.items():
        for word in os.environ.get(variable, "").split():
            named = re.fullmatch(r"([\w.-]+)=(.*)", word)
            yield Index(named[2], default, named[1]) if named else Index(word, default)


def _uv_files() -> Iterator[Index]:
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        yield from _uv_indexes(_read_toml(Path(chosen)))
    elif os.environ.get("UV_NO_CONFIG", "").lower() not in ("1", "true", "yes", "on"):
        yield from (index._replace(trusted=False) for index in _uv_indexes(_uv_project_table()))
        user, system = _uv_folders()
        yield from _uv_indexes(_read_toml(user / "uv" / "uv.toml"))
        yield from _uv_indexes(next(filter(None, (_read_toml(folder / "uv" / "uv.toml") for folder in system)), {}))


def _uv_folders() -> tuple[Path, list[Path]]:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA", "")), [Path(os.environ.get("SYSTEMDRIVE", "C:") + "/ProgramData")]
    system = (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser(), [*map(Path, system), Path("/etc")]


def _uv_project_table() -> dict[str, Any]:
    try:
        here = Path.cwd()
    except FileNotFoundError:  # A server outlives the folder that it was started in.
        return {}
    for folder in (here, *here.parents):
        table = _read_toml(folder / "uv.toml") or _table(_table(_read_toml(folder / "pyproject.toml"), "tool"), "uv")
        if table:
            return table
    return {}


def _uv_indexes(table: dict[str, Any]) -> Iterator[Index]:
    for entry in _list(table, "index"):
        usable = isinstance(entry, dict) and "url" in entry and entry.get("format") != "flat"
        if usable and not entry.get("explicit"):
            yield Index(str(entry["url"]), bool(entry.get("default")), str(entry.get("name", "")))
    for options in (table, _table(table, "pip")):
        yield from (Index(str(url), default=False) for url in _list(options, "extra-index-url"))
        if "index-url" in options:
            yield Index(str(options["index-url"]), default=True)


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := table.get(key), dict) else {}


def _list(table: dict[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := table.get(key), list) else []


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_settings(path))
    except (ValueError, RecursionError):
        raise _unreadable(path) from None


def _pip_variable(option: str) -> str:
    return "PIP_" + option.upper().replace("-", "_")


def _pip_indexes(options: dict[str, str]) -> list[Index]:
    return [Index(url, option == "index-url") for option in _PIP_OPTIONS for url in options.get(option, "").split()]


def _pip_files() -> dict[str, str]:
    """Later files override earlier ones, and the `install` section overrides `global`."""
    sections: dict[str, dict[str, str]] = {"global": {}, "install": {}}
    for path in _pip_paths():
        parser = configparser.RawConfigParser()
        try:
            parser.read_string(read_settings(path))
        except configparser.Error:
            raise _unreadable(path) from None
        for name in filter(parser.has_section, sections):
            sections[name] |= {key.replace("_", "-").removeprefix("--"): value for key, value in parser.items(name)}
    return sections["global"] | sections["install"]


def _pip_paths() -> list[Path]:
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    if chosen == os.devnull:
        return []
    windows = sys.platform == "win32"
    system = platformdirs.site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep)
    system += [] if windows or sys.platform == "darwin" else ["/etc"]
    current = platformdirs.user_config_path("pip", appauthor=False, roaming=True)
    if sys.platform == "darwin" and not current.is_dir():
        current = Path("~/.config/pip")
    user = [] if chosen and Path(chosen).exists() else ["~/pip" if windows else "~/.pip", current]
    folders = [*system, *user, os.environ.get("VIRTUAL_ENV") or sys.prefix]
    files = [Path(folder, "pip.ini" if windows else "pip.conf").expanduser() for folder in folders]
    return [*files, Path(chosen)] if chosen else files


def _unreadable(path: Path) -> UsageError:
    # The parser's own message would quote the line, which may hold a password.
    return UsageError(f"{path} is not well formed, so the package index that it may name is unknown.", "Correct it.")
