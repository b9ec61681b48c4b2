"""Results about the docsets themselves, and about the installation."""

from typing import Literal

from stdlore.model import label_of
from stdlore.results import Result
from stdlore.results.sites import Crawl


class Version(Result):
    version: str
    language: str = "en"
    label: str
    is_default: bool
    built_at: str
    release: str


class Versions(Result):
    versions: list[Version]
    note: str | None = None


class DetectedVersion(Result):
    detected_version: str | None = None
    source: str
    matched_index_version: str | None = None
    is_default: bool
    """Whether tools answer for the detected version itself when they are given none."""
    requires_python: str | None = None
    note: str | None = None


class DocsetState(Result):
    source: str
    version: str
    state: Literal["ready", "partial", "unusable"]
    release: str | None = None
    origin: str | None = None
    pages: int | None = None
    symbols: int | None = None
    bytes: int | None = None
    built_at: str | None = None
    age_days: int | None = None
    problem: str | None = None

    @property
    def label(self) -> str:
        return label_of(self.source, self.version)


class Docsets(Result):
    docsets: list[DocsetState]
    note: str | None = None


class Status(Result):
    version: str
    overall: Literal["ok", "degraded", "empty"]
    docsets: list[DocsetState]
    crawls: list[Crawl] | None = None
    cache: dict[str, int]
    network: dict[str, int]
    note: str | None = None


class Removal(Result):
    removed: list[str]


class Check(Result):
    name: str
    state: Literal["ok", "warning", "failed"]
    detail: str
    cure: str | None = None


class Checks(Result):
    checks: list[Check]
    ok: bool

    @classmethod
    def of(cls, checks: list[Check]) -> "Checks":
        return cls(checks=checks, ok=all(check.state != "failed" for check in checks))
