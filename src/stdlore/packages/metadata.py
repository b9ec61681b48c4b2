"""A release's core metadata, from a METADATA file or from the JSON API, reduced to what we report."""

import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from packaging.metadata import parse_email

from stdlore.net import urls
from stdlore.net.errors import RefusedError
from stdlore.results.package import DeclaredLink, LinkKind
from stdlore.text import printable, shorten

_MOST_LINKS = 8
_LONGEST_LINK = 300
_KIND_ORDER = get_args(LinkKind)
_UNWRITTEN = str.maketrans("", "", string.punctuation + string.whitespace)
_LABELS: dict[LinkKind, tuple[str, ...]] = {
    "documentation": ("documentation", "docs"),
    "homepage": ("homepage", "home"),
    "source": ("source", "repository", "sourcecode", "github", "code", "gitlab"),
    "changelog": ("changelog", "changes", "whatsnew", "history", "releasenotes"),
}
_KINDS: dict[str, LinkKind] = {label: kind for kind, labels in _LABELS.items() for label in labels}
_QUALIFIED_DOCS = re.compile(r"(?:docs|documentation)\s*[:(]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Metadata:
    name: str
    version: str
    summary: str = ""
    requires_python: str = ""
    license: str = ""
    links: tuple[DeclaredLink, ...] = ()
    description: str = ""
    description_type: str = ""


def read_core_metadata(data: bytes | str) -> Metadata:
    return read_fields(parse_email(data)[0])


def read_fields(fields: Mapping[str, Any]) -> Metadata:
    """`packaging` and the JSON API give the fields the same names. A value of the wrong type counts as absent."""
    return Metadata(
        name=one_line(fields.get("name"), 200),
        version=one_line(fields.get("version"), 100),
        summary=one_line(fields.get("summary"), 512),
        requires_python=one_line(fields.get("requires_python"), 200),
        license=_license(fields),
        links=_links(fields),
        description=_text(fields.get("description")),
        description_type=_text(fields.get("description_content_type")).partition(";")[0].strip().lower(),
    )


def one_line(value: object, limit: int) -> str:
    return shorten(" ".join(printable(_text(value)).split()), limit)


def _text(value: object) -> str:
    # Old setuptools wrote UNKNOWN for a field that was not given.
    return value if isinstance(value, str) and value.strip() != "UNKNOWN" else ""


def _license(fields: Mapping[str, Any]) -> str:
    """The SPDX expression, else a short License field, else the classifiers: that field often holds the whole text."""
    written = one_line(fields.get("license"), 120)
    classifiers = fields.get("classifiers")
    named = [
        text.rpartition("::")[2].strip()
        for text in map(_text, classifiers if isinstance(classifiers, list) else ())
        if text.startswith("License ::") and not text.endswith("OSI Approved")
    ]
    short = "" if written.endswith("…") else written
    return one_line(fields.get("license_expression"), 200) or short or one_line(", ".join(named), 200) or written


def _links(fields: Mapping[str, Any]) -> tuple[DeclaredLink, ...]:
    links: dict[tuple[str, str], DeclaredLink] = {}
    for label, address, field in _declared(fields):
        kind, url = _kind(label), _web_address(address)
        if kind and url:
            link = DeclaredLink(label=one_line(label, 32), url=url, kind=kind, declared_by=field)
            links.setdefault((kind, url.rstrip("/")), link)
    return tuple(sorted(links.values(), key=lambda link: _KIND_ORDER.index(link.kind))[:_MOST_LINKS])


def _declared(fields: Mapping[str, Any]) -> Iterable[tuple[str, object, str]]:
    project_urls = fields.get("project_urls")
    if isinstance(project_urls, dict):
        yield from ((label, address, "Project-URL") for label, address in project_urls.items())
    yield "Homepage", fields.get("home_page"), "Home-page"
    yield "Documentation", fields.get("docs_url"), "docs_url"


def _kind(label: str) -> LinkKind | None:
    """Labels are normalised as in PEP 753. One such as `Docs: stable` also names documentation."""
    return "documentation" if _QUALIFIED_DOCS.match(label) else _KINDS.get(label.translate(_UNWRITTEN).lower())


def _web_address(value: object) -> str:
    address = _text(value).strip()
    if len(address) > _LONGEST_LINK or not address.isprintable() or re.search(r"[\s<>]", address):
        return ""
    try:
        url = urls.parse(address)
    except RefusedError:
        return ""
    return str(urls.without_credentials(url)) if url.userinfo else address
