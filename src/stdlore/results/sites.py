"""The state or outcome of adding or refreshing a source."""

from typing import Literal

from stdlore.results import Result


class Changes(Result):
    added: int
    changed: int
    gone: int
    examples: dict[str, list[str]] | None = None
    """The first few slugs of each kind."""


class Crawl(Result):
    source: str
    version: str | None = None
    location: str
    state: Literal["running", "done", "interrupted", "failed"]
    found: int = 0
    """The sum of the next four."""
    indexed: int = 0
    skipped: int = 0
    failed: int = 0
    pending: int = 0
    symbols: int | None = None
    changes: Changes | None = None
    skipped_because: dict[str, int] | None = None
    failures: list[str] | None = None
    """The first few."""
    warnings: list[str] | None = None
    error: str | None = None
    note: str | None = None
