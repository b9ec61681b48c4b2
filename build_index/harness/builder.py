"""Sphinx's JSON builder, cut down to page bodies, objects.inv and the entries of the general index."""

import gc
import json
from collections.abc import Set
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment.adapters.indexentries import IndexEntries
from sphinx.util.docutils import LoggingReporter
from sphinxcontrib.serializinghtml import JSONHTMLBuilder

from .report import report
from .translator import BodyTranslator, PlainCode


class BodyBuilder(JSONHTMLBuilder):
    search = False

    def init(self) -> None:
        super().init()
        self.highlighter = PlainCode()
        self.doctrees: dict[str, nodes.document] = {}
        gc.disable()

    def get_target_uri(self, docname: str, typ: str | None = None) -> str:
        """The same links as in the HTML."""
        return f"{docname}.html"

    def _read_serial(self, docnames: list[str]) -> None:
        """Sphinx would search every table for what an earlier build left of each page."""
        self.env.clear_doc("")  # This also makes the tables, which a shard must have to be merged.
        for docname in docnames:
            self.read_doc(docname)

    def write_doctree(self, docname: str, doctree: nodes.document, **_options: Any) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """Keep the tree, since no later build will want it from disk."""
        doctree.reporter = doctree.transformer = None  # pyright: ignore[reportAttributeAccessIssue]
        self.doctrees[docname] = doctree
        if docname in self.env.numbered_toctrees:  # Every shard loads these few, to number the sections.
            super().write_doctree(docname, doctree, _cache=False)
        # The collector would walk every tree that is kept, again and again. This way it walks each once.
        gc.collect()
        gc.freeze()
        report("step")

    def write_documents(self, docnames: Set[str]) -> None:
        for docname, doctree in self.doctrees.items():
            doctree.reporter = LoggingReporter(docname)
            doctree.settings.env = self.env
            self.env.get_and_resolve_doctree(docname, self, doctree=doctree, tags=self.tags)
            self.write_doc_serialized(docname, doctree)
            self.write_doc(docname, doctree)
            report("step")

    def get_doc_context(self, docname: str, body: str, metatags: str) -> dict[str, Any]:
        return {"body": body}

    def copy_assets(self) -> None:
        pass

    def finish(self) -> None:
        if self.config.shard == 0:
            self.dump_inventory()
            (self.outdir / "genindex.json").write_text(json.dumps(self._index_entries()), encoding="utf-8")

    def _index_entries(self) -> list[tuple[str, str, str]]:
        return [
            (term, subterm, uri or "")
            for _letter, entries in IndexEntries(self.env).create_index(self, group_entries=False)
            for term, (targets, subterms, _key) in entries
            for subterm, links in (("", targets), *subterms)
            for _main, uri in links
        ]


def register(app: Sphinx) -> None:
    app.setup_extension("sphinxcontrib.serializinghtml")
    app.add_builder(BodyBuilder, override=True)
    app.set_translator("json", BodyTranslator, override=True)
