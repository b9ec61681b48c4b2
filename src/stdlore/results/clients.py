"""What `setup` showed or did."""

from typing import Literal

from stdlore.results import Result


class Setup(Result):
    client: str
    file: str
    state: Literal["shown", "written", "current"]
    format: Literal["json", "toml"]
    config: str
    """The file as it would be with no other settings in it."""
    note: str | None = None
