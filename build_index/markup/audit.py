"""Auditing events, and the table that gathers them from every page."""

import itertools
import re
from collections.abc import Iterable, Set
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective


class Event(NamedTuple):
    name: str
    docname: str
    anchor: str
    arguments: list[str]


class EventTable(nodes.General, nodes.Element):
    """Stands for the table until every page has been read."""


def _events(env: BuildEnvironment) -> list[Event]:
    return vars(env).setdefault("audit_events", [])


class AuditEvent(SphinxDirective):
    required_arguments = 1
    optional_arguments = 2
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        name, listed, anchor = [argument.strip("'\"") for argument in (*self.arguments, "", "")][:3]
        arguments = [argument.strip() for argument in listed.split(",") if argument.strip()]
        if self.content:
            remark = nodes.container("", *self.parse_content_to_nodes(), classes=["audit-hook"])
        else:
            remark = nodes.paragraph("", "", *self.parse_inline(_sentence(name, arguments))[0], classes=["audit-hook"])
        if not anchor:
            stem = "audit_event_" + re.sub(r"\W", "_", name)
            anchor = f"{stem}_{self.env.new_serialno(stem)}"
            remark["ids"].append(anchor)
        _events(self.env).append(Event(name, self.env.docname, anchor, arguments))
        return [remark]


class AuditEventTable(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [EventTable()]


def _sentence(name: str, arguments: list[str]) -> str:
    count = {0: "no arguments", 1: "argument "}.get(len(arguments), "arguments ")
    listed = ", ".join(f"``{argument}``" for argument in arguments)
    return f"Raises an :ref:`auditing event <auditing>` ``{name}`` with {count}{listed}."


def _fill_tables(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for placeholder in list(doctree.findall(EventTable)):
        by_name = itertools.groupby(sorted(_events(app.env), key=lambda event: event[:2]), lambda event: event.name)
        head = nodes.thead("", _row([nodes.Text(title)] for title in ("Audit event", "Arguments", "References")))
        body = nodes.tbody("", *(_event_row(app, docname, list(events)) for _, events in by_name))
        columns = [nodes.colspec(colwidth=1) for _ in range(3)]
        placeholder.replace_self(nodes.table("", nodes.tgroup("", *columns, head, body, cols=3)))


def _event_row(app: Sphinx, docname: str, events: list[Event]) -> nodes.row:
    arguments = [node for name in events[0].arguments for node in (nodes.Text(", "), nodes.literal(name, name))]
    places = sorted({(event.docname, event.anchor) for event in events})
    links = [
        nodes.reference("", f"[{number}]", internal=True, refuri=f"{app.builder.get_relative_uri(docname, page)}#{id_}")
        for number, (page, id_) in enumerate(places, 1)
    ]
    return _row([[nodes.Text(events[0].name)], arguments[1:], links])


def _row(cells: Iterable[Iterable[nodes.Node]]) -> nodes.row:
    return nodes.row("", *(nodes.entry("", nodes.paragraph("", "", *cell)) for cell in cells))


def _merge(_app: Sphinx, env: BuildEnvironment, docnames: Set[str], other: BuildEnvironment) -> None:
    _events(env).extend(event for event in _events(other) if event.docname in docnames)


def register(app: Sphinx) -> None:
    app.add_directive("audit-event", AuditEvent)
    app.add_directive("audit-event-table", AuditEventTable)
    app.connect("env-merge-info", _merge)
    app.connect("doctree-resolved", _fill_tables)
