"""DocBook XSL output: heading levels, reference pages, variable lists and one-column tables of definitions."""

import re
from itertools import takewhile

from selectolax.lexbor import LexborNode

from stdlore.readers import blocks, definitions, sphinx, tables
from stdlore.readers.builder import plain_title
from stdlore.readers.parsing import attribute, classes_of, lineage, text_of
from stdlore.readers.tags import HEADINGS
from stdlore.readers.walker import BlockReader, Walker
from stdlore.text import without_links

_DIVISION = re.compile(
    r"set|book|part|reference|chapter|appendix|preface|article|colophon|glossary|glossdiv|bibliography|bibliodiv"
    r"|section|simplesect|sect\d|refentry|refsection|refsect\d|refsynopsisdiv"
)
_NUMBER = re.compile(r"^\s*(?:[A-Z]\.(?=\d)|\d+\.)(?:\d+\.)*\s")
_CODE_NAME = "code.function, code.varname, code.structfield, code.option, code.envar"


def prepare(content: LexborNode) -> None:
    """A heading's tag says little about its depth, and a page may start at any level."""
    for heading in content.css(HEADINGS):
        heading.attrs["aria-level"] = str(min(max(_depth(heading), 1), 6))
        first = heading.first_child
        if first is not None and (text := first.text_content):
            first.replace_with(_NUMBER.sub("", text))


def _depth(heading: LexborNode) -> int:
    divisions = (node for node in lineage(heading) if node.tag in {"div", "section"})
    return sum(bool(_DIVISION.fullmatch(attribute(node, "class"))) for node in divisions)


def _reference_name(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """The line "NAME, OTHER — purpose" that opens a reference page."""
    walker.flow(node)
    names, dash, _ = text_of(node.css_first("p")).partition(" — ")
    for name in names.split(", ") if dash else ():
        walker.builder.name(name, "std:command")


def _synopsis(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    walker.flush_lead()
    walker.inline.anchors_within(node)
    walker.builder.code(text_of(node), "text")


def _contents(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    """The pages directly below this one, which are all that a part or a chapter's first page may hold."""
    listing = node.css_first("dl")
    entries = [child for child in listing.iter() if child.tag == "dt"] if listing is not None else []
    walker.builder.block("\n".join(f"- {walker.inline.inside(entry)}" for entry in entries), "frame")


def _variables(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    for terms, bodies in definitions.definitions_of(walker, node):
        if terms and terms[0].css_first(".glossterm") is not None:
            _glossary_term(walker, terms[0], bodies)
        elif names := [name for term in terms for name in _term_names(term)]:
            walker.flush_lead()
            with tables.field(walker.builder, names, attribute(terms[0], "id")):
                walker.builder.labels(without_links(walker.inline.line([term])) for term in terms)
                definitions.describe(walker, bodies)
        else:
            definitions.plain_definition(walker, terms, bodies, classes)


def _glossary_term(walker: Walker, term: LexborNode, bodies: list[LexborNode]) -> None:
    walker.flush_lead()
    label = without_links(walker.inline.line([term]))
    with walker.builder.entry("term", plain_title(label), walker.builder.free_anchor(term.id or "", label)):
        walker.builder.name(plain_title(label), "std:term")
        walker.builder.labels([label])
        definitions.describe(walker, bodies)


def _term_names(term: LexborNode) -> list[str]:
    """The leading code of each alternative, without its arguments: `-d dbname` and `--dbname=dbname`."""
    codes = (text_of(span.css_first("code")) for span in term.css("span.term"))
    names = (re.split(r"[=(\[<]| [^A-Z]", code)[0].strip() for code in codes)
    return [name for name in names if 0 < len(name) <= 100]


def _table(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    rows = [list(row.iter()) for row in tables.rows_of(node)]
    cells = [row[0] for row in rows if len(row) == 1 and row[0].tag == "td"]
    if any(len(row) > 1 for row in rows) or not any(classes_of(cell.css_first("p")) for cell in cells):
        tables.read_site_table(walker, node, classes)
        return
    walker.flush_lead()
    for cell in cells:
        _defining_cell(walker, cell)


def _defining_cell(walker: Walker, cell: LexborNode) -> None:
    """A cell that opens with paragraphs of a role of their own: signatures, or a column and its type."""
    heads = list(takewhile(lambda child: child.tag == "p" and classes_of(child), cell.iter()))
    names = [name for name in dict.fromkeys(map(_defined_name, heads)) if name]
    if not names:
        walker.block(cell)
        return
    builder, signatures = walker.builder, [sphinx.signature(text_of(head)) for head in heads]
    kind = "function" if heads[0].css_first(".function, .returnvalue") else "field"
    anchor = builder.free_anchor(attribute(cell.parent, "id"), names[0] if names[0][0].isalpha() else "operator")
    with builder.entry(kind, names[0], anchor, signatures):
        for name in names:
            builder.name(name, f"std:{kind}")
        for head in heads:
            walker.inline.anchors_within(head)
            head.decompose(recursive=False)
        builder.signatures(signatures)
        definitions.describe(walker, [cell])


def _defined_name(head: LexborNode) -> str:
    return text_of(head.css_first(_CODE_NAME) or head.css_first("code.literal"))[:100]


TAGS: dict[str, BlockReader] = {"dl": _variables, "table": _table}
CLASSES: dict[str, BlockReader] = {
    "refnamediv": _reference_name,
    "cmdsynopsis": _synopsis,
    "toc": _contents,
    "literallayout": blocks.code,
}
