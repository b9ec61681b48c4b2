"""What `build-index` did."""

from typing import Literal

from stdlore.results import Result


class Attempt(Result):
    """A source that was tried and gave nothing."""

    origin: str
    problem: str


class VersionBuild(Result):
    version: str
    state: Literal["built", "current", "kept", "failed"]
    """`kept` is a docset that could not be compared with any source."""
    release: str | None = None
    origin: str | None = None
    pages: int | None = None
    symbols: int | None = None
    bytes: int | None = None
    seconds: float | None = None
    missing_examples: int | None = None
    attempts: list[Attempt] | None = None
    note: str | None = None


class Build(Result):
    versions: list[VersionBuild]
    ok: bool
