"""Editing TOML, with the same two functions as `jsonc`."""

import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError


def load(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, path: Sequence[str], value: object) -> str:
    """Set one value. Every table on its path must be there already."""
    try:
        document = tomlkit.parse(text)
        table: Any = document
        for key in path[:-1]:
            table = table[key]
        table[path[-1]] = value
    except TOMLKitError as error:
        raise ValueError(str(error)) from error
    edited = tomlkit.dumps(document)
    if edited.count("#") < text.count("#"):
        raise ValueError(f"the comments inside {path[-1]!r} would be lost")
    return edited
