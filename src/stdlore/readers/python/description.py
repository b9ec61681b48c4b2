"""The body of a page whose medium is `python`: a module or a class with its members, as JSON."""

import json
from collections.abc import Sequence
from typing import NamedTuple


class Description(NamedTuple):
    """One Python object, as its source code describes it."""

    name: str
    kind: str
    signatures: Sequence[str] = ()
    docstring: str = ""
    overloads: Sequence[str] = ()
    bases: Sequence[str] = ()
    deprecated: str = ""
    aliases: Sequence[str] = ()
    """The other names that lead to it."""


def to_body(descriptions: Sequence[Description]) -> str:
    """The first is the page's own object."""
    return json.dumps(descriptions)


def from_body(body: str) -> list[Description]:
    return [Description(*fields) for fields in json.loads(body)]
