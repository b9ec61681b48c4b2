"""What Sphinx's class names mean: API objects, version notes, footnotes and tables of contents."""

import re

from selectolax.lexbor import LexborNode

from stdlore.model import Name, Note, NoteKind
from stdlore.readers import blocks
from stdlore.readers.parsing import classes_of, text_of
from stdlore.readers.walker import BlockReader, Walker
from stdlore.text import first_sentence, printable, without_links

_NOTE_KINDS: dict[str, NoteKind] = {
    "soft-deprecated": "soft-deprecated",  # First, because it also has the class versionchanged.
    "versionadded": "added",
    "versionchanged": "changed",
    "versionremoved": "removed",
    "deprecated": "deprecated",
    "deprecated-removed": "deprecated",
    "availability": "availability",
}
_VERSION = re.compile(r"\d+(?:\.\d+)*")
_NOTE_LEAD = re.compile(r"[^:\n]{0,120}?(?::|\.$|\.\n)\s*")
_OLD_PYTHON_KINDS = frozenset(
    {"class", "function", "method", "attribute", "data", "exception", "classmethod", "staticmethod"}
)


def object_kind(classes: list[str], term: LexborNode) -> tuple[str, str]:
    """The domain and kind of a `dl`, such as ("py", "method"). Sphinx before 3.0 named no domain."""
    if len(classes) > 1:
        return classes[0], classes[1]
    kind = classes[0] if classes else "object"
    if (term.id or "").startswith("c."):
        return "c", kind
    return "py" if kind in _OLD_PYTHON_KINDS and not (term.id or "").startswith("_CPP") else "std", kind


def is_signature(term: LexborNode) -> bool:
    return "sig" in classes_of(term) or term.css_first(".descname") is not None


def signature(text: str) -> str:
    """One line, also from a signature that was set with one parameter a line."""
    text = text.strip()
    text = " ".join((_joined(text) if "\n" in text else text).split())
    return text.rstrip("¶#\uf0c1 ").removesuffix("[source]").rstrip().replace(" → ", " -> ")


def _joined(text: str) -> str:
    first, *others = filter(None, map(str.strip, text.split("\n")))
    lines = [first]
    for line in others:
        if line[0] in ")]":
            lines[-1] = lines[-1].removesuffix(",")
        elif not lines[-1].endswith(("(", "[")):
            lines.append(" ")
        lines.append(line)
    return "".join(lines)


def object_name(domain: str, kind: str, term: LexborNode, text: str) -> Name:
    anchor = term.id or ""
    if domain in {"py", "c", "js"} and not re.fullmatch(r"id\d+", anchor):
        return Name(anchor.removeprefix("c.") if domain == "c" else anchor, f"{domain}:{kind}", anchor)
    return Name(text_of(term.css_first(".descname")) or text, f"std:{kind}", anchor)


def _note(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    walker.flush_lead()
    entry = walker.builder.current
    before = len(entry.blocks)
    kind: NoteKind = next(kind for name, kind in _NOTE_KINDS.items() if name in classes)
    if kind == "added":
        _reword(node)
    walker.flow_as(node, "aside", walker.subject)
    # Older builds close an availability note after its first paragraph.
    written = entry.blocks[before : before + 1 if kind == "availability" else None]
    note = _parse_note(kind, without_links("\n".join(block.text for block in written)))
    if walker.subject is not None and not note.text:
        note = note._replace(text=first_sentence(printable(_first_words(walker.subject)), 80))
    walker.builder.note(note)


def _reword(note: LexborNode) -> None:
    """Sphinx changed its wording in 7.3, which must not show as a change in the docs."""
    lead = note.css_first(".versionmodified")
    if lead is not None and (text := lead.text()).startswith("New in version "):
        lead.replace_with(text.replace("New", "Added", 1))


def _first_words(node: LexborNode) -> str:
    """Without reading all of a long item for each of its notes."""
    text = ""
    for inner in node.traverse(include_text=True):
        text += inner.text_content or ""
        if len(text) > 400:
            break
    return " ".join(text[:400].split())


def _parse_note(kind: NoteKind, markdown: str) -> Note:
    """Split "Deprecated since version A, removed in version B: text" into its parts, in any language."""
    lead = _NOTE_LEAD.match(markdown)
    text = markdown[lead.end() :] if lead else ""
    if kind == "availability":
        return Note(kind, "", "", text)
    versions = [*_VERSION.findall(lead[0] if lead else markdown), "", ""]
    return Note(kind, versions[0], versions[1] if kind == "deprecated" else "", text)


def _contents(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    if node.css_first("p.topic-title, ul a.reference.internal") is None:
        walker.by_tag(node, classes)
    else:
        walker.inline.anchors_within(node)


def _footnote(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    label = node.css_first("span.label, td.label")
    if label is None:
        walker.by_tag(node, classes)
        return
    walker.lead(text_of(label) + " ")
    for backlink in [label, *node.css("span.backrefs")]:
        backlink.decompose(recursive=False)
    walker.flow_as(node, "aside", walker.subject)


CLASSES: dict[str, BlockReader] = {
    **dict.fromkeys(_NOTE_KINDS, _note),
    **dict.fromkeys(["topic-title", "sidebar-title", "caption", "code-block-caption"], blocks.title),
    "toctree-wrapper": blocks.frame,
    "contents": _contents,
    "footnote": _footnote,
    "citation": _footnote,
}
