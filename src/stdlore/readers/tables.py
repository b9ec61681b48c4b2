"""HTML tables as rows of cells."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

MAX_SPAN = 50


def rows_of(table: LexborNode) -> Iterator[LexborNode]:
    """The table's own rows, not those of a table inside it."""
    for group in table.iter():
        yield from (row for row in group.iter() if row.tag == "tr")


def grid_of(table: LexborNode) -> list[list[LexborNode | None]]:
    """One item a column. A cell that spans rows is repeated in each; one that spans columns leaves blanks."""
    grid: list[list[LexborNode | None]] = []
    carried: dict[int, tuple[LexborNode | None, int]] = {}
    for row in rows_of(table):
        line: list[LexborNode | None] = []
        for cell in (child for child in row.iter() if child.tag in {"td", "th"}):
            _carry(line, carried)
            for shown in [cell] + [None] * (_span(cell, "colspan") - 1):
                if (below := _span(cell, "rowspan") - 1) > 0:
                    carried[len(line)] = (shown, below)
                line.append(shown)
        _carry(line, carried)
        if line:
            grid.append(line)
    return grid


def _carry(line: list[LexborNode | None], carried: dict[int, tuple[LexborNode | None, int]]) -> None:
    while len(line) in carried:
        cell, below = carried.pop(len(line))
        if below > 1:
            carried[len(line)] = (cell, below - 1)
        line.append(cell)


def _span(cell: LexborNode, attribute: str) -> int:
    written = cell.attributes.get(attribute) or ""
    return min(max(int(written), 1), MAX_SPAN) if written.isdecimal() and len(written) < 6 else 1
