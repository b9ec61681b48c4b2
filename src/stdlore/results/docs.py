"""Results of reading and searching."""

from stdlore.results import Result


class Hit(Result):
    uri: str
    """`slug#anchor`, which `get_docs` takes as its slug."""
    title: str
    kind: str
    snippet: str
    score: float
    version: str
    slug: str
    anchor: str | None = None
    signature: str | None = None
    source: str | None = None
    """Left out for the Python manual, unless several sources were searched."""
    note: str | None = None
    """One line of version history, when it matters."""


class Hits(Result):
    hits: list[Hit]
    version: str | None = None
    source: str | None = None
    """The one source that was searched, unless it is the Python manual."""
    note: str | None = None


class Reading(Result):
    title: str
    version: str
    source: str | None = None
    slug: str
    anchor: str | None = None
    url: str | None = None
    note: str | None = None
    outline: str | None = None
    """A short outline, on the first part of a text that is over budget."""
    content: str
    char_count: int
    """The length of the whole text, of which `content` may be a part."""
    truncated: bool
    next_start_index: int | None = None
