"""HTML tables as Markdown tables. In one that defines fields or parameters, each row is an entry."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from stdlore.readers import blocks, definitions, sphinx
from stdlore.readers.builder import DocumentBuilder
from stdlore.readers.parsing import attribute, classes_of, text_of
from stdlore.readers.walker import Walker, run_in
from stdlore.text import printable, shorten, table_row, without_links

MAX_SPAN = 50
MAX_REPEATED_CHARS = 1000

Row = list[LexborNode | None]

_BLOCKS = "pre, dt[id], h1, h2, h3, h4"  # A Markdown cell holds one line, so it cannot hold these.
_NAME_HEAD = re.compile(
    r"\b(?:name|field|param(?:eter)?|arg(?:ument)?|option|flag|key(?:word)?|attribute|prop(?:erty)?|setting|variable"
    r"|column|header|member|function|method|command|directive|constant|event|hook|code)s?\b",
    re.IGNORECASE,
)
_NAME = re.compile(r"[-$@%.:]{0,2}[^\W\d][\w.:/-]{0,100}")


def read_table(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    _caption(walker, node)
    if node.css_first(_BLOCKS) is None:
        _write_grid(walker, _grid(node), [])
    elif node.css_first("dt[id]") is not None:
        _write_objects(walker, _grid(node))
    else:
        _write_cells(walker, node)


def read_site_table(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    _caption(walker, node)
    grid = _grid(node)
    if "field-list" in classes:  # Sphinx before 2.0.
        _write_pairs(walker, grid)
    elif _is_layout(node, grid):
        _write_cells(walker, node)
    else:
        names = _row_names(grid)
        write = _write_grid if node.css_first(_BLOCKS) is None else _write_records
        write(walker, grid, names)


@contextmanager
def field(builder: DocumentBuilder, names: list[str], anchor: str = "", summary: str = "") -> Iterator[None]:
    """An entry for a named row. Inside an API object it takes that object's name too, as `send.timeout`."""
    owner = builder.current
    titles = [f"{owner.title}.{name}" if owner.signatures else name for name in names]
    with builder.entry("field", titles[0], builder.free_anchor(anchor, f"field {titles[0]}")):
        for title in titles:
            builder.name(title, "std:field")
        builder.current.summary = shorten(printable(without_links(summary[:2000])), 240)
        yield


def _caption(walker: Walker, table: LexborNode) -> None:
    walker.flush_lead()
    for child in table.iter():
        if child.tag == "caption":
            blocks.title(walker, child, [])


def _is_layout(table: LexborNode, grid: list[Row]) -> bool:
    if sum(map(len, grid)) <= 1 or attribute(table, "role") == "presentation" or "highlighttable" in classes_of(table):
        return True
    return not _is_head(grid[0]) and (len(table.css("table")) > 1 or bool(table.css_first(_BLOCKS)))


def _is_head(row: Row) -> bool:
    return all(cell is None or cell.tag == "th" for cell in row)


def _row_names(grid: list[Row]) -> list[list[str]]:
    """The names that each row defines, where the first column holds names: by its head, or by being set as code."""
    if len(grid) < 2 or len(grid[0]) < 2 or not _is_head(grid[0]):
        return []
    firsts = [row[0] for row in grid[1:]]
    coded = sum(cell is not None and cell.css_first("code, tt") is not None for cell in firsts)
    if not _NAME_HEAD.search(text_of(grid[0][0])) and coded < 0.8 * len(firsts):
        return []
    return [[], *map(_names_in, firsts)]


def _names_in(cell: LexborNode | None) -> list[str]:
    if cell is None:
        return []
    text = text_of(cell)[:500]
    written = text.split(", ") if "(" not in text else [text]
    code = text_of(cell.css_first("code, tt"))
    coded = bool(code) and text.startswith(code)
    matches = (_NAME.match(part.lstrip("*")) for part in written if coded or " " not in part)
    return [match[0].rstrip(".:") for match in matches if match][:5]


def _write_grid(walker: Walker, grid: list[Row], names: list[list[str]]) -> None:
    texts: dict[int, str] = {}
    heads: list[str] = []
    for position, row in enumerate(grid):
        cells = [_cell(walker, cell, texts) for cell in row]
        if not position:
            heads = cells + [""] * (max(map(len, grid)) - len(cells))
            _write_head(walker, heads, _is_head(row))
            continue
        walker.builder.tighten()
        described = zip(heads[1:9], cells[1:], strict=False) if names else ()
        summary = "; ".join(f"{head[:40]}: {cell}" if head else cell for head, cell in described if cell)
        with _entry(walker, row, names[position] if names else [], summary):
            walker.builder.block(table_row(cells), "aside")


def _write_head(walker: Walker, cells: list[str], headed: bool) -> None:
    rule = "|" + "---|" * len(cells)
    lines = [table_row(cells), rule] if headed else [table_row([""] * len(cells)), rule, table_row(cells)]
    walker.builder.block("\n".join(lines), "aside")


def _cell(walker: Walker, cell: LexborNode | None, texts: dict[int, str]) -> str:
    if cell is None:
        return ""
    if cell.mem_id in texts:
        return shorten(texts[cell.mem_id], MAX_REPEATED_CHARS)
    if row := attribute(cell.parent, "id"):
        walker.builder.anchor(row)
    return texts.setdefault(cell.mem_id, walker.inline.line([cell]))


def _write_records(walker: Walker, grid: list[Row], names: list[list[str]]) -> None:
    """Rows whose cells hold blocks, each cell led by its column's head."""
    heads = [run_in(shorten(_cell(walker, cell, {}), 100)) for cell in grid[0]]
    seen: set[int] = set()
    for position, row in enumerate(grid[1:], 1):
        with _entry(walker, row, names[position] if names else [], shorten(text_of(row[-1]), 240)):
            for column, cell in enumerate(row):
                if cell is not None and cell.mem_id not in seen:
                    seen.add(cell.mem_id)
                    walker.builder.anchor(attribute(cell.parent, "id"))
                    walker.lead(heads[column] if column < len(heads) and text_of(cell) else "")
                    walker.block(cell)
                    walker.flush_lead()


def _write_objects(walker: Walker, grid: list[Row]) -> None:
    """Rows in which one cell defines an API object, and the others describe it."""
    heads = [text_of(cell) for cell in grid.pop(0)] if grid and _is_head(grid[0]) else []
    for row in grid:
        cells = [(head, cell) for head, cell in zip_longest(heads, row) if cell is not None]
        with _object_in(walker, row) as defining:
            others = [(head, cell, len(text_of(cell).split())) for head, cell in cells if cell.mem_id != defining]
            most = max((words for *_, words in others), default=0)
            for head, cell, words in others:
                walker.lead(run_in(head) if head and words and (words < most or words < 3) else "")
                walker.flow_as(cell, "prose" if words == most else "aside", None if defining else cell)


@contextmanager
def _object_in(walker: Walker, row: Row) -> Iterator[int | None]:
    """The entry of the one object that a row defines, if it has just one. Gives the identity of its cell."""
    cells = [cell for cell in row if cell is not None and cell.css_first("dt[id]") is not None]
    lists = list(cells[0].iter()) if len(cells) == 1 else []
    found = list(definitions.definitions_of(walker, lists[0])) if [node.tag for node in lists] == ["dl"] else []
    if len(found) == 1 and found[0][0] and found[0][0][0].id and sphinx.is_signature(found[0][0][0]):
        with definitions.api_entry(walker, found[0], classes_of(lists[0])):
            yield cells[0].mem_id
    else:
        yield None


def _write_pairs(walker: Walker, grid: list[Row]) -> None:
    for cell in {cell.mem_id: cell for row in grid for cell in row if cell is not None}.values():
        if cell.tag == "th":
            walker.lead(run_in(walker.inline.line([cell])))
        else:
            walker.flow_as(cell, "aside", cell)
    walker.flush_lead()


def _write_cells(walker: Walker, table: LexborNode) -> None:
    for row in rows_of(table):
        walker.block(row)


def _entry(walker: Walker, row: Row, names: list[str], summary: str) -> AbstractContextManager[None]:
    if not names:
        return nullcontext()
    first = row[0] and row[0].parent
    return field(walker.builder, names, attribute(first, "id") or attribute(row[0], "id"), summary)


def rows_of(table: LexborNode) -> Iterator[LexborNode]:
    """The table's own rows, not those of a table inside it."""
    for group in table.iter():
        yield from (row for row in group.iter() if row.tag == "tr")


def _grid(table: LexborNode) -> list[Row]:
    """One item a column. A cell that spans rows is repeated in each; one that spans columns leaves blanks."""
    grid: list[Row] = []
    carried: dict[int, tuple[LexborNode | None, int]] = {}
    spare = MAX_SPAN**2  # Spans are honoured only while they keep the grid in proportion to its source.
    for row in rows_of(table):
        line: Row = []
        for cell in (child for child in row.iter() if child.tag in {"td", "th"}):
            _carry(line, carried)
            width, height = _spans(cell) if spare > 0 else (1, 1)
            spare += 10 - width * height
            for shown in [cell] + [None] * (width - 1):
                if height > 1:
                    carried[len(line)] = (shown, height - 1)
                line.append(shown)
        _carry(line, carried)
        if line:
            grid.append(line)
    return grid


def _carry(line: Row, carried: dict[int, tuple[LexborNode | None, int]]) -> None:
    while len(line) in carried:
        cell, below = carried.pop(len(line))
        if below > 1:
            carried[len(line)] = (cell, below - 1)
        line.append(cell)


def _spans(cell: LexborNode) -> tuple[int, int]:
    attributes = cell.attributes
    return (_span(attributes.get("colspan") or ""), _span(attributes.get("rowspan") or "")) if attributes else (1, 1)


def _span(written: str) -> int:
    return min(max(int(written), 1), MAX_SPAN) if written.isdecimal() and len(written) < 6 else 1
