"""What `embed` did."""

from stdlore.results import Result


class Embedded(Result):
    label: str
    texts: int
    new: int
    """The texts that no earlier run or other docset had embedded."""
    seconds: float


class Embedding(Result):
    model: str
    docsets: list[Embedded]
