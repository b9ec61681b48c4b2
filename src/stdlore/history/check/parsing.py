"""Turn source into an `ast` tree, even when it is newer than the interpreter that we run on."""

import ast
import json
import re
import sys
import textwrap
import threading
import warnings
from pathlib import Path
from typing import NamedTuple

from stdlore.history.check.lines import Lines

MAX_SIZE = 2_000_000
TOO_LARGE = "it is over the limit of 2 MB; split it"
TOO_DEEP = "it is nested too deeply; simplify it"

_FILENAME = "<checked code>"
_LOWERING_SECONDS = 30
_MAY_BE_NEWER = re.compile(r"""\b(?:def|class)\s+\w+\s*\[|\btype\s+\w|\bexcept\b|\b(?i:r?[ft]r?)["']""")
# Building two trees at once can raise SystemError on 3.11 and early 3.12.
_ONE_AT_A_TIME = threading.Lock()

warnings.filterwarnings("ignore", module=_FILENAME)


class UnreadableError(Exception):
    """A source that cannot be checked."""

    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason)
        self.reason, self.line, self.column = reason, line, column


class InvalidSyntaxError(UnreadableError):
    """A source that no version of Python parses."""


class Parsed(NamedTuple):
    tree: ast.Module
    lines: Lines
    """The text that the tree's offsets refer to. Its characters stand where the source's did."""
    lowered: list[tuple[str, int, int]]
    """The syntax that was rewritten to get the tree: feature, line, column."""


def snippet_source(code: str) -> str:
    """Code as it is pasted: perhaps with a BOM, Windows line ends, a Markdown fence, or the indent of its context."""
    if len(code) > MAX_SIZE:
        raise UnreadableError(TOO_LARGE)
    lines = code.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
    if lines[0].startswith("```") and lines[-1] == "```":
        lines[0] = lines[-1] = ""
    return textwrap.dedent("\n".join(lines)) + "\n"


def parse(source: str) -> Parsed:
    try:
        return Parsed(_parse_natively(source), Lines(source), [])
    except SyntaxError as error:
        text, lowered = _lower(source) if _MAY_BE_NEWER.search(source) else (source, [])
        if not lowered:
            raise _refusal(error) from None
    try:
        return Parsed(_parse_natively(text), Lines(text), lowered)
    except SyntaxError as error:
        raise _refusal(error) from None


def _parse_natively(source: str) -> ast.Module:
    try:
        with _ONE_AT_A_TIME:
            return ast.parse(source, _FILENAME)
    except (RecursionError, MemoryError):
        raise UnreadableError(TOO_DEEP) from None
    except ValueError as error:  # A null byte or a lone surrogate.
        raise SyntaxError(str(error)) from None


def _refusal(error: SyntaxError) -> InvalidSyntaxError:
    return InvalidSyntaxError(f"syntax error: {error.msg[:200]}", error.lineno or 1, max(error.offset or 1, 1))


def _lower(source: str) -> tuple[str, list[tuple[str, int, int]]]:
    """libcst runs in a process of its own, because deeply nested code overflows its stack."""
    import subprocess

    command = [sys.executable, "-P", str(Path(__file__).with_name("lowering.py"))]
    try:
        child = subprocess.run(
            command, input=json.dumps(source).encode(), capture_output=True, timeout=_LOWERING_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UnreadableError("its syntax takes too long to convert; run stdlore on a newer Python") from None
    if child.returncode:
        return source, []
    answer = json.loads(child.stdout)
    return answer["text"], [tuple(feature) for feature in answer["features"]]
