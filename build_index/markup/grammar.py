"""Grammar rules, which 3.14 and later show in the notation of python.gram."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains.std import token_xrefs
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_id

_RULE_NAME = re.compile(r"\w+(?=:)")
_QUOTED_OR_LINK = re.compile(r"""('[^']*'|"[^"]*"|`[^`\s]+`)""")


class GrammarSnippet(SphinxDirective):
    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[Any] = {"group": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        return self.block(self.options.get("group", ""), self.content)

    def block(self, group: str, lines: Iterable[str]) -> list[nodes.Node]:
        # Sphinx keeps a block's links only if its raw source differs from its text.
        parts = (part for line in lines for part in self._line(group, line))
        return [nodes.literal_block("grammar", "", *parts, classes=["highlight"])]

    def _line(self, group: str, line: str) -> Iterator[nodes.Node]:
        if name := _RULE_NAME.match(line):
            yield self._define(group, name[0])
            line = line[name.end() :]
        for number, part in enumerate(_QUOTED_OR_LINK.split(line + "\n")):
            yield from token_xrefs(part, group) if number % 2 and part[0] == "`" else [nodes.Text(part)]

    def _define(self, group: str, name: str) -> nodes.Node:
        anchor = make_id(self.env, self.state.document, f"grammar-token-{group}", name)
        target = addnodes.literal_strong(name, name, ids=[anchor])
        self.state.document.note_implicit_target(target, target)
        self.env.domains.standard_domain.note_object("token", f"{group}:{name}" if group else name, anchor)
        return target


class ProductionList(GrammarSnippet):
    """The first line names the group. The others are `rule: text`, or `: text` to continue a rule."""

    required_arguments = 1
    optional_arguments = 0
    has_content = False
    option_spec: ClassVar[Any] = {}

    def run(self) -> list[nodes.Node]:
        lines = self.arguments[0].splitlines()
        group = "" if ":" in lines[0] else lines.pop(0).strip()
        rules = [line.partition(":") for line in lines]
        width = max((len(name) for name, _, _ in rules), default=0) + 1
        return self.block(group, ((name.strip() and f"{name.strip()}:").ljust(width) + text for name, _, text in rules))


def _choose_notation(app: Sphinx, config: Config) -> None:
    if int(config.version.partition(".")[2]) >= 14:
        app.add_directive_to_domain("std", "productionlist", ProductionList, override=True)


def register(app: Sphinx) -> None:
    app.add_directive("grammar-snippet", GrammarSnippet)
    app.connect("config-inited", _choose_notation)
