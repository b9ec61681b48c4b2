"""Results of `compare_versions` and `whatsnew_for_version`."""

from typing import Literal

from stdlore.results import Result

Change = Literal["added", "removed", "changed", "unchanged", "absent", "unknown"]
NewsKind = Literal["new_module", "new_feature", "deprecation", "removal", "performance", "syntax", "other"]


class Happening(Result):
    kind: str
    version: str | None = None
    """Left out for a deprecation of unknown age."""
    text: str | None = None
    removal: str | None = None
    backports: list[str] | None = None
    evidence: str
    uri: str | None = None
    """Where the evidence is, when that is not the name's own entry."""


class Members(Result):
    added: list[str] | None = None
    removed: list[str] | None = None
    deprecated: list[str] | None = None
    changed: list[str] | None = None


class Comparison(Result):
    """`v1` is always the older version."""

    symbol: str
    v1: str
    v2: str
    change: Change
    source: str | None = None
    new_in: str | None = None
    removed_in: str | None = None
    changed_in: str | None = None
    """The latest change between the two versions."""
    deprecated_in: str | None = None
    replacement: str | None = None
    availability: str | None = None
    note: str | None = None
    signature_delta: str | None = None
    exists: dict[str, Literal["yes", "no", "unknown"]] | None = None
    """By version, when the whole history was asked for."""
    timeline: list[Happening] | None = None
    members: Members | None = None
    see_also_added: list[str] | None = None
    see_also_removed: list[str] | None = None
    section_diff: str | None = None
    uri: str | None = None
    consulted: str


class NewsSection(Result):
    title: str
    anchor: str
    kind: NewsKind
    body: str


class WhatsNew(Result):
    version: str
    slug: str
    docs_version: str
    """The docset that the page was read from."""
    sections: list[NewsSection]
    total_sections: int
    next_start_index: int | None = None
    note: str | None = None
