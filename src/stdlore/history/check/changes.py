"""Changes of behaviour that belong to no single function, and so to no timeline. Other modules recognise them."""

from typing import Literal, NamedTuple

from stdlore.history.check import targets
from stdlore.history.check.flow import Advice, Flow, Node


class Change(NamedTuple):
    symbol: str
    version: str
    effect: Literal["allowed", "forbidden", "deprecated", "differs"]
    """What became, in that version, of the code that is recognised."""
    message: str
    cure: str
    place: str


_FORMATS = "library/string#format-specification-mini-language"
_REGEXES = "library/re#regular-expression-syntax"
_ANNOTATIONS = "reference/compound_stmts#annotations"

_CHANGES = {
    "enum-format": Change(
        "enum.Enum.__format__", "3.11", "differs",
        "From 3.11, a member of an enum with a mixed-in type formats as `Class.NAME`; before, it gave its value.",
        "`.value`, or enum.StrEnum or enum.IntEnum", "library/enum#enum.Enum.__format__",
    ),
    "int-enum-str": Change(
        "enum.IntEnum.__str__", "3.11", "differs",
        "From 3.11, `str()` of an IntEnum or IntFlag member gives its number; before, it gave `Class.NAME`.",
        "`.name` or `.value`", "library/enum#enum.IntEnum",
    ),
    "enum-contains": Change(
        "enum.EnumType.__contains__", "3.12", "allowed",
        "Before 3.12, `in` raises TypeError for a value that is not a member of an enum.",
        "a test against the members' values", "library/enum#enum.EnumType.__contains__",
    ),
    "unhashable-default": Change(
        "dataclasses.dataclass", "3.11", "forbidden",
        "From 3.11, a dataclass raises ValueError for any unhashable default, not only a list, dict or set.",
        "field(default_factory=...)", "library/dataclasses#mutable-default-values",
    ),
    "late-flags": Change(
        "re", "3.11", "forbidden",
        "From 3.11, global flags such as `(?i)` are an error anywhere but at the start of a pattern.",
        "flags at the start, or a group like (?i:...)", _REGEXES,
    ),
    "possessive": Change(
        "re", "3.11", "allowed", "Possessive quantifiers and atomic groups were added in 3.11.", "", _REGEXES
    ),
    "end-anchor": Change("re", "3.14", "allowed", "`\\z` was added to patterns in 3.14.", "`\\Z`", _REGEXES),
    "negative-zero": Change("format", "3.11", "allowed", "The `z` format option was added in 3.11.", "", _FORMATS),
    "fraction-grouping": Change(
        "format", "3.14", "allowed", "Grouping in the fractional part of a format was added in 3.14.", "", _FORMATS
    ),
    "fraction-format": Change(
        "fractions.Fraction.__format__", "3.12", "allowed", "Format specifications for a Fraction were added in 3.12.",
        "float(value)", "library/fractions#fractions.Fraction",
    ),
    "long-integer": Change(
        "int", "3.11", "differs",
        "From 3.11 (and 3.10.7), converting between int and text of over 4300 decimal digits raises ValueError.",
        "sys.set_int_max_str_digits()", "library/stdtypes#int-max-str-digits",
    ),
    "not-implemented": Change(
        "NotImplemented", "3.14", "forbidden", "From 3.14, testing the truth of `NotImplemented` raises TypeError.",
        "`is NotImplemented`", "reference/datamodel#notimplemented",
    ),
    "class-property": Change(
        "classmethod", "3.13", "differs",
        "From 3.13, `classmethod` no longer wraps `property`: the attribute is a bound method, not its result.",
        "a descriptor of your own, or a property of the metaclass", "library/functions#classmethod",
    ),
    "start-method": Change(
        "multiprocessing", "3.14", "differs",
        "From 3.14, processes start by forkserver, not fork, on Linux: targets and arguments must be picklable, "
        "globals are not inherited, and the main module needs an `if __name__ == '__main__'` guard.",
        "multiprocessing.get_context('fork')", "library/multiprocessing#contexts-and-start-methods",
    ),
    "partial-method": Change(
        "functools.partial", "3.14", "differs",
        "From 3.14, a `partial` that is a class attribute binds `self` like a method (3.13 warns).",
        "staticmethod(partial(...)), or enum.member() in an enum", "library/functools#functools.partial",
    ),
    "path-subclass": Change(
        "pathlib.Path", "3.12", "allowed", "Before 3.12, a direct subclass of Path or PurePath cannot be instantiated.",
        "type(pathlib.Path()) as the base", "library/pathlib#pathlib.Path",
    ),
    "generic-record": Change(
        "typing.Generic", "3.11", "allowed", "Generic NamedTuple and TypedDict classes were added in 3.11.",
        "NamedTuple or TypedDict from typing_extensions", "library/typing#typing.NamedTuple",
    ),
    "any-subclass": Change(
        "typing.Any", "3.11", "allowed", "`Any` can be a base class from 3.11.", "typing_extensions.Any",
        "library/typing#typing.Any",
    ),
    "keyword-typed-dict": Change(
        "typing.TypedDict", "3.13", "forbidden", "Making a TypedDict from keyword arguments was removed in 3.13.",
        "the class syntax, or a dict of fields", "library/typing#typing.TypedDict",
    ),
    "named-placeholders": Change(
        "sqlite3.Cursor.execute", "3.14", "forbidden",
        "From 3.14, named placeholders with a sequence of parameters raise ProgrammingError.",
        "a dict, or ? placeholders", "library/sqlite3#sqlite3.Cursor.execute",
    ),
    "legacy-finder": Change(
        "sys.meta_path", "3.12", "differs",
        "From 3.12, imports skip a finder that has `find_module` but no `find_spec`.",
        "find_spec()", "library/sys#sys.meta_path",
    ),
    "hashed-slice": Change(
        "slice", "3.12", "allowed", "Slices are hashable from 3.12.", "(s.start, s.stop, s.step)",
        "library/functions#slice"
    ),
    "written-locals": Change(
        "locals", "3.13", "differs",
        "From 3.13, each `locals()` in a function is a snapshot: what is written to one is lost to the next.",
        "a dict of your own", "library/functions#locals",
    ),
    "stored-annotations": Change(
        "__annotations__", "3.14", "differs", "From 3.14, a class's namespace no longer holds `__annotations__`.",
        "inspect.get_annotations(), or annotationlib", _ANNOTATIONS,
    ),
    "forward-reference": Change(
        "annotations", "3.14", "allowed",
        "Before 3.14, an annotation that names something not yet defined raises NameError.",
        "quotes, or `from __future__ import annotations`", _ANNOTATIONS,
    ),
    "invalid-escape": Change(
        "escape sequence", "3.12", "deprecated", "From 3.12, an invalid escape sequence gives a SyntaxWarning.",
        "a raw string, or a doubled backslash", "reference/lexical_analysis#escape-sequences",
    ),
    "int-trunc": Change(
        "int", "3.14", "forbidden", "From 3.14, `int()` no longer calls `__trunc__`.", "`__int__` or `__index__`",
        "library/functions#int",
    ),
    "generator-defaults": Change(
        "typing.Generator", "3.13", "allowed",
        "Before 3.13, `typing.Generator` and `typing.AsyncGenerator` need all their type arguments.",
        "the class of the same name in collections.abc", "library/typing#typing.Generator",
    ),
    "glob-files": Change(
        "pathlib.Path.glob", "3.13", "differs",
        "From 3.13, a pattern that ends with `**` also gives files; before, it gave only folders.",
        "`**/` for folders, `**/*` for both", "library/pathlib#pathlib.Path.glob",
    ),
    "date-adapters": Change(
        "sqlite3", "3.12", "deprecated", "The default adapters for dates are deprecated since 3.12.",
        "sqlite3.register_adapter(), or value.isoformat()", "library/sqlite3#sqlite3-default-converters",
    ),
    "leaving-finally": Change(
        "finally", "3.14", "deprecated",
        "From 3.14, `return`, `break` or `continue` that leaves a `finally` block gives a SyntaxWarning.",
        "the statement after the `try`", "reference/compound_stmts#finally",
    ),
}  # fmt: skip


def report(flow: Flow, key: str, node: Node) -> None:
    change = _CHANGES[key]
    slug, _, anchor = change.place.partition("#")
    advice, later = Advice(change.symbol, change.message, change.cure, slug, anchor), targets.since(change.version)
    if change.effect == "allowed":
        flow.fail(node, "TypeError", targets.before(change.version), advice, needs=change.version)
    elif change.effect == "forbidden":
        flow.fail(node, "ValueError", later, advice)
    elif change.effect == "deprecated":
        flow.mention(node, "warning", later, advice)
    elif flow.crosses(change.version):
        flow.mention(node, "note", later, advice)
