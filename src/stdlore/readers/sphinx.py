"""What Sphinx's class names mean: API objects, version notes and code languages."""

import re

from selectolax.lexbor import LexborNode

from stdlore.model import Name, Note, NoteKind

_NOTE_KINDS: dict[str, NoteKind] = {
    "soft-deprecated": "soft-deprecated",  # First, because it also has the class versionchanged.
    "versionadded": "added",
    "versionchanged": "changed",
    "versionremoved": "removed",
    "deprecated": "deprecated",
    "deprecated-removed": "deprecated",
    "availability": "availability",
}
_LANGUAGES = {"python3": "python", "default": "python", "py": "python", "py3": "python", "none": "text"}
_VERSION = re.compile(r"\d+(?:\.\d+)*")
_NOTE_LEAD = re.compile(r"[^:\n]{0,120}?(?::|\.$|\.\n)\s*")
_OLD_API_KINDS = frozenset({"class", "function", "method", "attribute", "data", "exception", "classmethod"})


def note_kind(classes: list[str]) -> NoteKind | None:
    return next((kind for name, kind in _NOTE_KINDS.items() if name in classes), None)


def parse_note(kind: NoteKind, markdown: str) -> Note:
    """Split "Deprecated since version A, removed in version B: text" into its parts, in any language."""
    lead = _NOTE_LEAD.match(markdown)
    text = markdown[lead.end() :] if lead else ""
    if kind == "availability":
        return Note(kind, "", "", text)
    versions = [*_VERSION.findall(lead[0] if lead else markdown), "", ""]
    return Note(kind, versions[0], versions[1] if kind == "deprecated" else "", text)


def object_kind(classes: list[str]) -> tuple[str, str]:
    """The domain and kind of a `dl`, such as ("py", "method")."""
    if len(classes) == 1 and classes[0] in _OLD_API_KINDS:  # Sphinx before 3.0 named no domain.
        return "py", classes[0]
    return (classes[0], classes[1]) if len(classes) > 1 else ("std", "object")


def is_signature(term: LexborNode) -> bool:
    return "sig" in (term.attributes.get("class") or "").split() or term.css_first(".descname") is not None


def signature(term: LexborNode) -> str:
    text = " ".join(term.text().split()).rstrip("¶#\uf0c1 ").removesuffix("[source]").rstrip()
    return text.replace(" → ", " -> ")


def object_name(domain: str, kind: str, term: LexborNode, text: str) -> Name:
    anchor = term.id or ""
    if domain in {"py", "c"} and not re.fullmatch(r"id\d+", anchor):
        return Name(anchor.removeprefix("c.") if domain == "c" else anchor, f"{domain}:{kind}", anchor)
    shown = term.css_first(".descname")
    return Name(shown.text().strip() if shown else text, f"std:{kind}", anchor)


def code_language(pre: LexborNode, code: str) -> str:
    """Read from the class of the `pre`, its `code` or a wrapper: `highlight-X` or `language-X`."""
    outer = pre.parent
    for node in (pre.child, pre, outer, outer.parent if outer else None):
        classes = node.attributes.get("class") or "" if node and node.is_element_node else ""
        if match := re.search(r"(?:^| )(?:highlight|language|lang)-([\w+#-]+)", classes):
            language = _LANGUAGES.get(match[1], match[1])
            return "pycon" if language == "python" and code.startswith(">>> ") else language
    return "text"
