"""Page bodies as the HTML builder writes them, less what only a browser needs."""

import functools
import html
from collections.abc import Callable
from typing import Any

from docutils import nodes
from sphinx.highlighting import PygmentsBridge
from sphinx.writers.html5 import HTML5Translator


class PlainCode(PygmentsBridge):
    def highlight_block(self, source: str, *_args: Any, **options: Any) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        code = html.escape(source.strip("\n"), quote=False)
        return code if options.get("nowrap") else f'<div class="highlight"><pre><span></span>{code}\n</pre></div>\n'


class BodyTranslator(HTML5Translator):
    def encode(self, text: object) -> str:
        return str(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")

    def visit_Text(self, node: nodes.Text) -> None:
        """Without the span that keeps each word of code from wrapping, which is a third of a page's size."""
        if self.protect_literal_text and "  " in node:
            super().visit_Text(node)
        else:
            self.body.append(self.encode(node.astext()))

    def visit_image(self, node: nodes.image) -> None:
        node.delattr("loading")  # "embed" would put any file's content in the page.
        super().visit_image(node)


class QuickTranslator(BodyTranslator):
    """The same output, without looking each method up again for each node."""

    def visit_document(self, node: nodes.document) -> None:
        super().visit_document(node)
        self._walk(node)
        raise nodes.SkipChildren

    def _walk(self, parent: nodes.Node) -> None:
        for node in list(parent.children):
            visit, depart = _methods(type(node))
            try:
                visit(self, node)
            except nodes.SkipNode:
                continue
            except nodes.SkipChildren:
                pass
            else:
                if node.children:
                    self._walk(node)
            depart(self, node)

    def starttag(self, node: Any, tagname: str, suffix: str = "\n", empty: bool = False, **attributes: Any) -> str:
        if tagname != "span" or attributes or node["ids"]:
            return super().starttag(node, tagname, suffix, empty, **attributes)
        classes = " ".join(dict.fromkeys(node["classes"]))
        return f'<span class="{self.encode(classes)}">{suffix}' if classes else f"<span>{suffix}"


@functools.cache
def _methods(kind: type) -> tuple[Callable[..., None], ...]:
    def find(action: str, otherwise: Callable[..., None]) -> Callable[..., None]:
        methods = (getattr(QuickTranslator, f"{action}_{base.__name__}", None) for base in kind.__mro__)
        return next(filter(None, methods), otherwise)

    return find("visit", QuickTranslator.unknown_visit), find("depart", QuickTranslator.unknown_departure)
