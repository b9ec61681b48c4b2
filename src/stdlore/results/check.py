"""What the checker found."""

from typing import Literal

from stdlore.results import Result


class Finding(Result):
    path: str | None = None
    line: int
    column: int
    symbol: str
    severity: Literal["error", "warning", "note"]
    versions: list[str]
    """The versions of the range that it concerns: where the code fails, is deprecated, or has the new behaviour."""
    message: str
    replacement: str | None = None
    slug: str | None = None
    anchor: str | None = None
    url: str | None = None
    uses: int | None = None
    """How many places it stands for, if more than one."""
    more_lines: list[int] | None = None


class CheckReport(Result):
    python: list[str]
    """The versions that were checked."""
    findings: list[Finding]
    errors: int
    warnings: int
    notes: int
    lowest_version: str | None = None
    """The oldest release, of those that there is evidence for, with all that the code uses."""
    highest_version: str | None = None
    """The last version before something that the code uses is gone."""
    files: int | None = None
    left_out: int | None = None
    note: str
