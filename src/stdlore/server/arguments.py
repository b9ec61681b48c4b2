"""Tool arguments: their flat schemas, and reading them as models really send them."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from stdlore.errors import UsageError


class Parameter(NamedTuple):
    name: str
    description: str = ""
    type: Literal["string", "integer", "boolean"] = "string"
    required: bool = False
    choices: tuple[str, ...] = ()

    def schema(self) -> dict[str, Any]:
        details = {"description": self.description, "enum": list(self.choices)}
        return {"type": self.type} | {key: value for key, value in details.items() if value}


def input_schema(parameters: Sequence[Parameter]) -> dict[str, Any]:
    schema = {"type": "object", "properties": {parameter.name: parameter.schema() for parameter in parameters}}
    required = [parameter.name for parameter in parameters if parameter.required]
    return schema | {"required": required} if required else schema


def read_arguments(tool: str, parameters: Sequence[Parameter], sent: Mapping[str, Any]) -> dict[str, Any]:
    """A null, or an empty optional argument, counts as left out."""
    known = {parameter.name: parameter for parameter in parameters}
    valid = f"Its arguments are: {', '.join(known)}." if known else "It takes no arguments."
    if unknown := [name[:40] for name in sent if name not in known]:
        raise UsageError(f"{tool} has no argument {', '.join(map(repr, unknown[:5]))}.", valid)
    given = {name: value for name, value in sent.items() if value is not None and (value != "" or known[name].required)}
    if missing := [name for name, parameter in known.items() if parameter.required and name not in given]:
        raise UsageError(f"{tool} needs {' and '.join(map(repr, missing))}.", valid)
    return {name: _convert(known[name], value) for name, value in given.items()}


def _convert(parameter: Parameter, value: object) -> str | int | bool:
    """Numbers arrive as strings, and versions as numbers."""
    if isinstance(value, str | int | float):
        text = str(value)
        if parameter.type == "string" and not isinstance(value, bool):
            return text.strip().lower() if parameter.choices else text
        if parameter.type == "boolean" and text.lower() in {"true", "false", "1", "0"}:
            return text.lower() in {"true", "1"}
        if parameter.type == "integer":
            with contextlib.suppress(ValueError, OverflowError):
                return int(float(text))
    wanted = {"string": "a string", "integer": "a whole number", "boolean": "true or false"}[parameter.type]
    raise UsageError(f"{parameter.name!r} must be {wanted}, not {str(value)[:40]!r}.")
