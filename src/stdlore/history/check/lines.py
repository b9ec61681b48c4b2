"""A source by its lines. `ast` counts columns in bytes of UTF-8, and people count them in characters."""

import ast
import bisect
import itertools
import re

_IGNORE = re.compile(r"#\s*stdlore:\s*ignore\b")


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self._lines = text.split("\n")
        self._offsets: dict[int, list[int]] = {}
        marked = enumerate(self._lines, 1) if "stdlore:" in text else ()
        self.ignored = {number for number, line in marked if _IGNORE.search(line)}

    def column(self, number: int, offset: int) -> int:
        """How many characters come before a byte offset."""
        if number > len(self._lines) or self._lines[number - 1].isascii():
            return offset
        if number not in self._offsets:
            self._offsets[number] = list(itertools.accumulate(map(len, map(str.encode, self._lines[number - 1]))))
        return bisect.bisect_right(self._offsets[number], offset)

    def segment(self, node: ast.expr) -> str:
        """Like `ast.get_source_segment`, without splitting the whole source each time."""
        last = node.end_lineno or node.lineno
        start, end = self.column(node.lineno, node.col_offset), self.column(last, node.end_col_offset or 0)
        chosen = self._lines[node.lineno - 1 : last]
        if len(chosen) == 1:
            return chosen[0][start:end]
        return "\n".join([chosen[0][start:], *chosen[1:-1], chosen[-1][:end]])
