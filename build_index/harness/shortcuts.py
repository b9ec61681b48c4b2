"""Quicker ways to the same output. `-D shortcuts=0` turns them off, and a test compares the two."""

import logging
from collections.abc import Iterable
from typing import Any

from docutils import nodes
from docutils.utils import smartquotes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxSmartQuotes, SphinxTransform
from sphinx.transforms.post_transforms.code import HighlightLanguageTransform
from sphinx.transforms.references import SphinxDanglingReferences

from . import quick_docutils
from .translator import QuickTranslator

# Each walks every page, for translations, LaTeX, line numbers in warnings, or markup that only other projects use.
_NEEDLESS = {
    *("Locale", "TranslationProgressTotaliser", "AddTranslationClasses"),
    *("ApplySourceWorkaround", "ExtraTranslatableNodes", "AutoIndexUpgrader", "UnreferencedFootnotesDetector"),
    *("FootnoteDocnameUpdater", "UIDTransform", "AliasTransform"),
}


class SparingSmartQuotes(SphinxSmartQuotes):
    """Looks only at the few blocks that hold a dash."""

    def apply(self, **_options: Any) -> None:
        for block in _text_blocks(self.document):
            texts = list(block.findall(nodes.Text))
            if not isinstance(block, self.nodes_to_skip) and any("--" in text for text in texts):
                self._educate([text for text in texts if not isinstance(text.parent, nodes.option_string)])

    def _educate(self, texts: list[nodes.Text]) -> None:
        educated = smartquotes.educate_tokens(self.get_tokens(texts), attr=self.config.smartquotes_action)
        for text, new in zip(texts, educated, strict=False):
            if new != text:
                text.parent.replace(text, nodes.Text(new))


class UnwrapTranslatable(SphinxTransform):
    default_priority = 999

    def apply(self, **_options: Any) -> None:
        for inline in [inline for inline in self.document.findall(nodes.inline) if "translatable" in inline.attributes]:
            inline.parent.remove(inline)
            inline.parent.extend(inline.children)


class SparingDanglingReferences(SphinxDanglingReferences):
    def apply(self, **options: Any) -> None:
        if not all(getattr(link, "resolved", False) for links in self.document.refnames.values() for link in links):
            super().apply(**options)


class KeepCaptions(SphinxTransform):
    default_priority = 10

    def apply(self, **_options: Any) -> None:
        for toctree in self.document.findall(addnodes.toctree):
            toctree.preserve_original_messages()


class NameLanguages(HighlightLanguageTransform):
    def apply(self, **_options: Any) -> None:
        language = self.config.highlight_language
        for node in list(self.document.findall((addnodes.highlightlang, nodes.literal_block))):  # pyright: ignore
            if isinstance(node, addnodes.highlightlang):
                language = node["lang"]
                node.parent.remove(node)
            else:
                node.setdefault("language", language)


def _text_blocks(element: nodes.Element) -> Iterable[nodes.TextElement]:
    for child in element.children:
        if isinstance(child, nodes.TextElement):
            yield child
        elif isinstance(child, nodes.Element):
            yield from _text_blocks(child)


def _take(app: Sphinx, config: Config) -> None:
    if not config.shortcuts:
        return
    quicker = {
        "PreserveTranslatableMessages": KeepCaptions,
        "HighlightLanguageTransform": NameLanguages,
        "SphinxDanglingReferences": SparingDanglingReferences,
        "SphinxSmartQuotes": SparingSmartQuotes,
        "RemoveTranslatableInline": UnwrapTranslatable,
    }
    for transforms in (app.registry.transforms, app.registry.post_transforms):
        transforms[:] = [quicker.get(kind.__name__, kind) for kind in transforms if kind.__name__ not in _NEEDLESS]
    app.set_translator("json", QuickTranslator, override=True)
    logging.disable(logging.DEBUG)
    quick_docutils.install()


def register(app: Sphinx) -> None:
    app.add_config_value("shortcuts", True, "")
    app.connect("config-inited", _take)
