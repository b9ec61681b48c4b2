"""What `export` and `import` did."""

from typing import Literal

from stdlore.results import Result


class Carried(Result):
    label: str
    state: Literal["exported", "imported", "current", "kept", "refused"]
    """`kept` leaves a better docset in place. `refused` leaves one that could not be compared with it."""
    release: str
    pages: int
    licence: str | None = None
    note: str | None = None


class Export(Result):
    file: str
    bytes: int
    docsets: list[Carried]


class Import(Result):
    docsets: list[Carried]
    ok: bool
