"""Results as Markdown, for both fronts."""

import functools
import importlib
from collections.abc import Sequence

from stdlore.results import Result
from stdlore.text import printable, table_row


@functools.singledispatch
def markdown(result: Result) -> str:
    """Each module of this package registers the results of its twin in `stdlore.results`."""
    raise TypeError(f"nothing renders {type(result).__name__}")


def render(result: Result) -> str:
    # Loading only the twin that is needed keeps a one-shot command quick.
    importlib.import_module(type(result).__module__.replace(".results.", ".render."))
    return printable(markdown(result))


def paragraphs(*texts: str | bool | None) -> str:
    """Join the texts that are there."""
    return "\n\n".join(text for text in texts if text and isinstance(text, str))


def table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A Markdown table, or nothing when there are no rows."""
    lines = [table_row(["" if cell is None else str(cell) for cell in row]) for row in rows]
    return "\n".join([table_row(heads), "|" + "---|" * len(heads), *lines]) if rows else ""
