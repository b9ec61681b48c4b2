"""Regular expressions, format specifications and SQL that only some versions accept."""

import re
from collections.abc import Iterator

_REGEX_TOKEN = re.compile(
    r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?|\(\?#[^)]*\)?|\(\?[aiLmsux]+\)|\(\?>|\(\?|(?:[*+?]|\{\d*,?\d*\})\+?|."
)
_VERBOSE_FILLER = re.compile(r"(?s)(\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?)|\s+|#[^\n]*")
_GLOBAL_FLAGS = re.compile(r"\(\?[aiLmsux]+\)")
_SQL_TOKEN = re.compile(r"""(?s)'[^']*'?|"[^"]*"?|--[^\n]*|/\*.*?(?:\*/|\Z)|(:[A-Za-z_])""")
_SPECIFICATION = re.compile(r"(?s)(?:.?[<>=^])?[-+ ]?(z?)#?\d*[,_]?(?:\.\d*([,_]?))?[eEfFgG%]?")


def regex_features(pattern: str, *, is_verbose: bool) -> set[str]:
    if is_verbose or re.match(r"\(\?[aiLmsu]*x", pattern):
        pattern = _VERBOSE_FILLER.sub(lambda match: match[1] or "", pattern)
    return set(_regex_features(pattern))


def _regex_features(pattern: str) -> Iterator[str]:
    has_begun = False
    for token in _REGEX_TOKEN.findall(pattern):
        if _GLOBAL_FLAGS.fullmatch(token):
            if has_begun:
                yield "late-flags"
            continue
        has_begun |= not token.startswith("(?#")
        if token == "(?>" or (len(token) > 1 and token[0] in "*+?{" and token[-1] == "+" and token != "{}+"):
            yield "possessive"
        elif token == r"\z":
            yield "end-anchor"


def specification_features(specification: str) -> Iterator[str]:
    if match := _SPECIFICATION.fullmatch(specification):
        if match[1]:
            yield "negative-zero"
        if match[2]:
            yield "fraction-grouping"


def has_named_placeholder(sql: object) -> bool:
    return isinstance(sql, str) and any(_SQL_TOKEN.findall(sql))
