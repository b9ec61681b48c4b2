"""Keep a build from reading any file outside the checkout, or any address."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst.directives.misc import Raw
from docutils.parsers.rst.directives.tables import CSVTable
from sphinx.application import Sphinx
from sphinx.directives.code import LiteralInclude
from sphinx.directives.other import Include
from sphinx.environment import BuildEnvironment
from sphinx.util.docutils import SphinxDirective

from .report import fail, report


def inside_checkout(doc: Path, path: Path | str) -> Path:
    """Where `path` really leads, which must be in the folder that holds `doc` and not among git's own files."""
    real, checkout = Path(path).resolve(), doc.resolve().parent
    if not real.is_relative_to(checkout) or ".git" in real.relative_to(checkout).as_posix().lower().split("/"):
        fail(f"{path} is outside the checkout")
    return real


class ConfinedInclude(Include):
    # Merely reading the `parser` option imports the module that it names.
    option_spec: ClassVar[Any] = {name: read for name, read in (Include.option_spec or {}).items() if name != "parser"}

    def run(self) -> Sequence[nodes.Node]:
        name = self.arguments[0]
        if not (name.startswith("<") and name[1:-5].isalnum() and name.endswith(".txt>")):  # docutils' own tables
            self.arguments[0] = name = name.strip("<>")
            inside_checkout(self.env.srcdir, self.env.relfn2path(name)[1])
        return super().run()


class ConfinedLiteralInclude(LiteralInclude):
    def run(self) -> list[nodes.Node]:
        names = filter(None, (self.arguments[0], self.options.get("diff")))
        paths = [inside_checkout(self.env.srcdir, self.env.relfn2path(name)[1]) for name in names]
        if all(path.is_file() for path in paths):
            return super().run()
        report("missing", self.arguments[0])
        return [
            nodes.paragraph("", f"(The file {Path(self.arguments[0]).name} was missing from this copy of the docs.)")
        ]


class _FileOption(SphinxDirective):
    """For docutils' directives, whose `file` is relative to the file that they stand in."""

    def run(self) -> Any:
        if "url" in self.options:
            raise self.error("A page may not include an address.")
        if "file" in self.options:
            folder = Path(self.state.document.current_source or "").parent
            self.options["file"] = str(inside_checkout(self.env.srcdir, folder / self.options["file"]))
        return super().run()


class ConfinedRaw(_FileOption, Raw):
    pass


class ConfinedCsvTable(_FileOption, CSVTable):
    pass


def _check_pages(_app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    for docname in docnames:
        inside_checkout(env.srcdir, env.doc2path(docname))


def register(app: Sphinx) -> None:
    app.add_directive("include", ConfinedInclude, override=True)
    app.add_directive("literalinclude", ConfinedLiteralInclude, override=True)
    app.add_directive("raw", ConfinedRaw, override=True)
    app.add_directive("csv-table", ConfinedCsvTable, override=True)
    app.connect("env-before-read-docs", _check_pages)
