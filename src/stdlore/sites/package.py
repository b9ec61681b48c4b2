"""From a package's name to the address of its docs, for the installed version where the site has that one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from stdlore.net.client import TOOL_CALL, Client
from stdlore.net.errors import FetchError, RefusedError
from stdlore.packages.declared import documentation_link, package_name
from stdlore.project.distributions import installed_distribution
from stdlore.sources.editions import is_version
from stdlore.sources.web.area import origin_of, tidy


class PackageDocs(NamedTuple):
    package: str
    url: str
    version: str
    """The one that was asked for or is installed, if any."""


def find_docs(requirement: str, folder: Path | None) -> PackageDocs:
    name = package_name(requirement)
    installed = installed_distribution(folder, name)
    link = tidy(documentation_link(requirement, installed.info if installed else None))
    pinned = re.search(r"==\s*([\w.+!-]+)", requirement)
    version = pinned[1] if pinned else installed.version if installed else ""
    with Client(budget=TOOL_CALL) as client:
        try:
            url = _for_version(client, link, version)
        except RefusedError as error:
            cure = f"If you trust it, give that address itself. {error.next_step}"
            raise RefusedError(f"{name} declares its docs at {link} but {error.message}", cure) from None
    return PackageDocs(canonicalize_name(installed.name if installed else name), url, version)


def _for_version(client: Client, link: str, version: str) -> str:
    """Read the Docs, like many sites, keeps each version in a folder, and sends its front door to one of them."""
    landing = _landing(client, link) or link
    names = landing.removeprefix(origin_of(landing)).split("/")
    at = next((at for at, name in enumerate(names[:-1]) if is_version(name)), None)
    if at is None:
        return link
    parent = origin_of(landing) + "".join(f"{name}/" for name in names[:at])
    for name in _folder_names(version):
        if name == names[at] or (_landing(client, f"{parent}{name}/") or "").startswith(f"{parent}{name}/"):
            return f"{parent}{name}/"
    return f"{parent}{names[at]}/"


def _folder_names(version: str) -> Iterator[str]:
    minor = ".".join(version.split(".")[:2])
    if version:
        yield from dict.fromkeys((version, f"v{version}", f"{minor}.x", minor, f"v{minor}"))
    yield "stable"


def _landing(client: Client, url: str) -> str | None:
    try:
        return client.get(url, robots=True).require_ok().url
    except RefusedError:
        raise
    except FetchError:
        return None
