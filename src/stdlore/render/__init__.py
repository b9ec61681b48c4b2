"""Results as Markdown, for both fronts."""

import functools
import importlib

from stdlore.results import Result


@functools.singledispatch
def markdown(result: Result) -> str:
    """Each module of this package registers the results of its twin in `stdlore.results`."""
    raise TypeError(f"nothing renders {type(result).__name__}")


def render(result: Result) -> str:
    # Loading only the twin that is needed keeps a one-shot command quick.
    importlib.import_module(type(result).__module__.replace(".results.", ".render."))
    return markdown(result)
