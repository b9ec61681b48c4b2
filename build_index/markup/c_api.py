"""Notes on reference counts, the Stable ABI and thread safety, which lead the entries of the C API."""

from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from .c_data import Tables, tables

_NO_ABI_NOTE = "omit-stable-abi-note"
_OLD_ROLES = {"function": "func", "var": "data"}
_STRUCT_KINDS = {"opaque": " (as an opaque struct)", "full-abi": " (including all members)"}
_THREAD_SAFETY = {
    "incompatible": "Not safe to call from multiple threads",
    "compatible": "Safe to call from multiple threads with external synchronization only",
    "distinct": "Safe to call without external synchronization on distinct objects",
    "shared": "Safe for concurrent use on the same object",
    "atomic": "Atomic",
}


class LimitedApiList(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        rows = tables(self.env.srcdir).stable_abi.values()
        items = (f"* :c:{_OLD_ROLES.get(row['role'], row['role'])}:`{row['name']}`" for row in rows)
        return self.parse_text_to_nodes("\n".join(items))


class CorrespondingTypeSlot(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        slot = self.arguments[0]
        target = f".. c:namespace:: NULL\n.. c:macro:: {slot}\n   :no-typesetting:\n"
        lead = (" The corresponding ", _link("slot ID", "type", "PyType_Slot", "c"), " ", nodes.literal(slot, slot))
        row = tables(self.env.srcdir).stable_abi.get(slot)
        note = [_remark(["stableabi"], *lead, " is part of the ", *_abi_terms(row))] if row else []
        return [nodes.paragraph("", "", *note, *self.parse_text_to_nodes(target))]


class StableAbiNote(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        return [nodes.container("", *self.parse_content_to_nodes(), classes=["stableabi"])]


class OmitStableAbiNotes(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        body = self.parse_content_to_nodes()
        for entry in (entry for block in body for entry in block.findall(addnodes.desc)):
            entry["classes"].append(_NO_ABI_NOTE)
        return body


class VersionHexCheatsheet(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        minors = range(10, int(self.config.version.partition(".")[2]) + 1)
        code = "\n".join(f"0x03{minor:02x}0000  /* Py_PACK_VERSION(3, {minor}) */" for minor in minors)
        return [nodes.literal_block(code, code, language="c")]


def _annotate_page(app: Sphinx, doctree: nodes.document) -> None:
    for entry in doctree.findall(addnodes.desc):
        signature, content = entry[0], entry[-1]
        if entry["domain"] == "c" and isinstance(signature, nodes.Element) and signature["ids"]:
            assert isinstance(content, nodes.Element)
            content[:0] = list(_notes(signature["ids"][0].removeprefix("c."), entry, tables(app.srcdir)))


def _notes(name: str, entry: addnodes.desc, data: Tables) -> Iterator[nodes.Node]:
    if entry["objtype"] == "function" and name in data.result_references:
        yield _remark(["refcount"], f"Return value: {_reference_kind(data.result_references[name])}.")
    if name.startswith("PyUnstable"):
        link = _link("Unstable API", "ref", "unstable-c-api")
        warning = _remark([], "This is ", link, ". It may change without warning in minor releases.")
        yield nodes.admonition("", warning, classes=["unstable-c-api", "warning"])
    if name in data.stable_abi and _NO_ABI_NOTE not in entry["classes"]:
        yield _remark(["stableabi"], " Part of the ", *_abi_terms(data.stable_abi[name]))
    if level := data.thread_safety.get(name):
        link = _link(_THREAD_SAFETY.get(level, level), "ref", f"threadsafety-level-{level}")
        yield _remark(["threadsafety", f"threadsafety-{level}"], " Thread safety: ", link, ".")


def _reference_kind(change: str) -> str:
    if change in {"", "null"}:
        return "Always NULL"
    return "New reference" if int(change) else "Borrowed reference"


def _abi_terms(row: dict[str, str]) -> tuple[nodes.Node, str]:
    kind = row.get("struct_abi_kind", "")
    link = _link("Limited API" if kind in {"opaque", "members"} else "Stable ABI", "ref", "stable")
    condition = f" {row['ifdef_note']}" if row.get("ifdef_note") else ""
    since = "" if row["added"] == "3.2" else f" since version {row['added']}"  # The Stable ABI began in 3.2.
    caveat = " (Only some members are part of the stable ABI.)" if kind == "members" else ""
    return link, f"{_STRUCT_KINDS.get(kind, '')}{condition}{since}.{caveat}"


def _link(text: str, role: str, target: str, domain: str = "std") -> nodes.Node:
    title = nodes.inline(text, text)
    return addnodes.pending_xref("", title, refdomain=domain, reftype=role, reftarget=target, refexplicit=True)


def _remark(classes: list[str], *parts: Any) -> nodes.emphasis:
    children = (part if isinstance(part, nodes.Node) else nodes.Text(part) for part in parts)
    return nodes.emphasis("", "", *children, classes=classes)


def register(app: Sphinx) -> None:
    app.add_directive("limited-api-list", LimitedApiList)
    app.add_directive("corresponding-type-slot", CorrespondingTypeSlot)
    app.add_directive("stable-abi-note", StableAbiNote)
    app.add_directive("omit-stable-abi-notes", OmitStableAbiNotes)
    app.add_directive("version-hex-cheatsheet", VersionHexCheatsheet)
    app.connect("doctree-read", _annotate_page)
