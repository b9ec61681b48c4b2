"""What a package declares about itself."""

from typing import Literal

from stdlore.results import Result

LinkKind = Literal["documentation", "homepage", "source", "changelog"]


class DeclaredLink(Result):
    label: str
    url: str
    kind: LinkKind
    declared_by: str
    """The metadata field that holds the link."""


class PackageInfo(Result):
    package: str
    version: str
    summary: str | None = None
    requires_python: str | None = None
    license: str | None = None
    yanked: bool | None = None
    """None when no index was asked."""
    yanked_reason: str | None = None
    installed_version: str | None = None
    metadata_source: str
    trust_boundary: Literal["pypi-declared-metadata"] = "pypi-declared-metadata"
    sources: list[DeclaredLink]
    note: str | None = None
    readme: str | None = None
