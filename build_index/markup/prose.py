"""Remarks, index entries and lists in running text."""

import re

from docutils import nodes
from docutils.parsers.rst import states
from sphinx.application import Sphinx
from sphinx.domains.index import IndexDirective
from sphinx.util.docutils import SphinxDirective

_SHORT_PAIR = re.compile(r"^( *!? *)(module|keyword|operator|object|exception|statement|builtin):", re.MULTILINE)


class Availability(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        line, messages = self.parse_inline(f":ref:`Availability <availability>`: {self.arguments[0]}")
        body = self.parse_content_to_nodes()
        return [nodes.container("", nodes.paragraph("", "", *line), *body, classes=["availability"]), *messages]


class ImplementationDetail(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        detail = nodes.compound("", *self.parse_content_to_nodes(), classes=["impl-detail"])
        if not isinstance(first := detail.next_node(), nodes.paragraph):
            detail.insert(0, first := nodes.paragraph())
        first[:0] = [nodes.strong("", "CPython implementation detail:"), nodes.Text(" ")]
        return [detail]


class Index(IndexDirective):
    """Also takes the short forms that Sphinx 9 dropped and the docs of 3.10 and 3.11 use: `statement: with`."""

    def run(self) -> list[nodes.Node]:
        self.arguments[0] = _SHORT_PAIR.sub(_as_pair, self.arguments[0])
        return super().run()


def _as_pair(short: re.Match[str]) -> str:
    return f"{short[1]}pair: {'built-in function' if short[2] == 'builtin' else short[2]};"


class Changelog(SphinxDirective):
    """The changelog is not indexed. Its page is still built, since others link to it."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        return []


def _number_lists_with_digits_only() -> None:
    """CPython's docs begin paragraphs with initials, such as "A. M. Kuchling", which are not list items."""
    is_item = states.Body.is_enumerated_list_item

    def is_numbered_item(body: states.Body, ordinal: int | None, sequence: str, form: str) -> bool:
        return sequence in {"arabic", "#"} and bool(is_item(body, ordinal, sequence, form))

    states.Body.is_enumerated_list_item = is_numbered_item  # pyright: ignore[reportAttributeAccessIssue]


def register(app: Sphinx) -> None:
    app.add_directive("availability", Availability)
    app.add_directive("impl-detail", ImplementationDetail)
    app.add_directive("index", Index, override=True)
    app.add_directive("miscnews", Changelog)
    _number_lists_with_digits_only()
