"""Fail on markup that was not understood. Sphinx itself would warn, and leave its text out."""

import logging
import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.directives import other

from .report import fail

_WARNING = 2
_QUOTED = re.compile(r'".*"')

# The complaints of docutils after which all of the text is still on the page.
_HARMLESS = re.compile(
    r"start-string without end-string|ends without a blank line|line too short|Duplicate .*(name|ID)"
    r"|Unknown target name|Unexpected indentation|Literal block expected|Blank line required after table"
    r"|[Tt]ransition|Anonymous hyperlink mismatch|Duplicate substitution definition",
)


def _check_page(app: Sphinx, doctree: nodes.document) -> None:
    for message in (*doctree.parse_messages, *doctree.transform_messages):
        text = message[0].astext() if message.children else ""
        if message["level"] >= _WARNING and not _HARMLESS.search(_QUOTED.sub("", text)):
            fail(f"{app.env.docname}.rst, line {message.get('line', '?')}: {text}")


def _check_for_absent_page(record: logging.LogRecord) -> bool:
    if getattr(record, "subtype", "") == "not_readable":
        fail(record.getMessage())
    return True


def register(app: Sphinx) -> None:
    app.connect("doctree-read", _check_page)
    other.logger.logger.addFilter(_check_for_absent_page)
