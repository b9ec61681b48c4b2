"""The name of a source when none is given, and which docsets an added one may replace."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote, urlsplit

from stdlore.errors import UsageError
from stdlore.model import PYTHON, Provenance
from stdlore.net import addresses
from stdlore.sources.editions import is_container
from stdlore.sources.plan import UNVERSIONED
from stdlore.store.catalog import Catalog, check_source_name
from stdlore.store.docset import Docset

_PLAIN_WORDS = frozenset({"www", "api", "developer", "developers", "wiki", "w", "build", "_build", "source", "public"})
_SHARED_HOSTS = (".github.io", ".gitlab.io", ".codeberg.page")
_FILE_ENDING = re.compile(r"(?:\.(?:zip|tar|t?gz|bz2|xz|html?|mdx?|markdown))+$", re.IGNORECASE)


def checked_name(name: str) -> str:
    name = check_source_name(name.strip().lower())
    if name == PYTHON:
        raise UsageError(
            "`python` is the name of the Python manual.", "Run `stdlore build-index`, or give another name."
        )
    return name


def name_for_address(url: str) -> str:
    """docs.djangoproject.com gives django, and acme.github.io/widgets/ gives widgets."""
    parts = urlsplit(url)
    host, folders = parts.hostname or "", [unquote(name) for name in parts.path.split("/")[1:] if "." not in name]
    if addresses.literal(host) or host == "localhost":
        return _first_telling([*folders[:1], f"site-{parts.port or host}"])
    labels = [label.removesuffix("project") for label in host.split(".")]
    return _first_telling([*folders[:1], *labels] if host.endswith(_SHARED_HOSTS) else labels)


def name_for_path(path: Path) -> str:
    """acme/docs/_build/html gives acme."""
    return _first_telling([_FILE_ENDING.sub("", path.name), *reversed(path.parts[1:-1])])


def same_site(catalog: Catalog, new: Provenance) -> list[Docset]:
    """The docsets that a crawl replaces. It is an error if its name belongs to something else."""
    same = []
    for docset in catalog.docsets(new.source):
        old = docset.provenance
        if old.location == new.location or (old.base_url and old.base_url == new.base_url):
            same.append(docset)
        elif not _are_versions_of_one(old, new):
            raise UsageError(
                f"{docset.label} is already indexed, from {old.location}",
                f"Give another name, or remove {new.source}@{old.version} first.",
            )
    return same


def _are_versions_of_one(old: Provenance, new: Provenance) -> bool:
    versions = {old.version.lower(), new.version.lower()} - {UNVERSIONED}
    return len(versions) == 2 and old.details.get("project", "") == new.details.get("project", "")


def _first_telling(words: list[str]) -> str:
    telling = (word for word in words if not is_container(word) and word.lower() not in _PLAIN_WORDS)
    return next((name for name in map(_fit, telling) if name and name != "all"), "docs")


def _fit(word: str) -> str:
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9._]+", "-", plain)[:64].strip("-._")
