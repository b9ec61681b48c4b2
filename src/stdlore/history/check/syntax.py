"""Syntax that some versions reject, and how to recognise it in a tree."""

import ast
import io
import re
import sys
import tokenize
from typing import NamedTuple

from stdlore.history.check.lines import Lines

_COMPOUND, _SIMPLE, _LEXICAL = "reference/compound_stmts", "reference/simple_stmts", "reference/lexical_analysis"
_STRING = re.compile(r"""#.*|([A-Za-z]*)('''|\"""|'|")((?:\\[\s\S]|(?!\2)[^\\])*)\2""")
_SUSPECT = re.compile(r"""['"\\\n]""")
_ESCAPE = re.compile(r"\\([\s\S])")


class Feature(NamedTuple):
    name: str
    version: str
    cure: str
    slug: str
    anchor: str


FEATURES = {
    "except-star": Feature("`except*`", "3.11", "the exceptiongroup package's catch()", _COMPOUND, "except-star"),
    "star-subscript": Feature(
        "A starred item in a subscript", "3.11", "parentheses: x[(*a,)]", "reference/expressions", "subscriptions"
    ),
    "star-annotation": Feature(
        "A starred annotation", "3.11", "typing_extensions.Unpack", _COMPOUND, "function-definitions"
    ),
    "type-parameters": Feature("A type parameter list", "3.12", "typing.TypeVar", _COMPOUND, "type-params"),
    "type-statement": Feature("The `type` statement", "3.12", "typing.TypeAlias", _SIMPLE, "type"),
    "f-string": Feature(
        "An f-string field that holds the same quotes, a backslash, a comment or a line break",
        "3.12",
        "other quotes, or a variable",
        _LEXICAL,
        "f-strings",
    ),
    "type-defaults": Feature("A type parameter default", "3.13", "typing_extensions.TypeVar", _COMPOUND, "type-params"),
    "t-string": Feature("A template string", "3.14", "", _LEXICAL, "t-strings"),
    "bare-except-list": Feature("`except A, B` without parentheses", "3.14", "except (A, B)", _COMPOUND, "except"),
}


def is_bare_tuple(node: ast.expr | None) -> bool:
    """Parentheses would make the tuple reach past its items on both sides."""
    if not isinstance(node, ast.Tuple) or not node.elts:
        return False
    first, last = node.elts[0], node.elts[-1]
    starts = (node.lineno, node.col_offset) == (first.lineno, first.col_offset)
    return starts or (node.end_lineno, node.end_col_offset) == (last.end_lineno, last.end_col_offset)


def needs_new_f_strings(lines: Lines, node: ast.JoinedStr) -> bool:
    """Whether an f-string that this interpreter parsed is beyond the grammar of 3.11."""
    if sys.version_info < (3, 12):
        return False
    fields = (lines.segment(field) for field in node.values if isinstance(field, ast.FormattedValue))
    return any(map(_SUSPECT.search, fields)) and _has_new_tokens(lines.segment(node))


def _has_new_tokens(literal: str) -> bool:
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(f"({literal})").readline):
        kind = tokenize.tok_name[token.type]
        is_own = kind.endswith(("STRING_MIDDLE", "STRING_END"))
        if any(_breaks(quote, kind, token.string) for quote in (quotes[:-1] if is_own else quotes)):
            return True
        if kind.endswith("STRING_START"):
            quotes.append(token.string.lstrip("fFrRtT"))
        elif kind.endswith("STRING_END"):
            quotes.pop()
    return False


def _breaks(quote: str, kind: str, text: str) -> bool:
    return quote in text or "\\" in text or kind == "COMMENT" or ("\n" in text and len(quote) == 1)


def has_invalid_escape(literal: str) -> bool:
    """Whether adjacent plain string literals hold a backslash sequence that means nothing."""
    for prefix, _, body in _STRING.findall(literal):
        valid = "\n\\'\"abfnrtvx01234567" + ("" if "b" in prefix.lower() else "NuU")
        if "r" not in prefix.lower() and any(character not in valid for character in _ESCAPE.findall(body)):
            return True
    return False
