"""A pasted error or traceback, explained by the change that causes it."""

import re
from collections.abc import Sequence

from stdlore.results.docs import Hit
from stdlore.store.docset import Docset

_TELLTALES = (
    "has no attribute",
    "o module named",
    "annot import name",
    "keyword argument",
    "is not defined",
    " deprecated",
)
_QUOTE = "['\"‘’`]?"
_DOTTED = r"[A-Za-z_][\w.]{0,120}(?<!\.)"
_MESSAGES = {
    "member": rf"(?:module|object|class) {_QUOTE}(?P<owner>{_DOTTED}){_QUOTE} has no attribute {_QUOTE}(?P<name>\w+)",
    "instance": rf"(?<![\w.])(?P<owner>{_DOTTED}){_QUOTE} object has no attribute {_QUOTE}(?P<name>\w+)",
    "module": rf"[Nn]o module named {_QUOTE}(?P<name>{_DOTTED})",
    "import": rf"[Cc]annot import name {_QUOTE}(?P<name>\w+){_QUOTE}(?: from {_QUOTE}(?P<owner>{_DOTTED}))?",
    "keyword": rf"(?:(?<![\w.])(?P<owner>{_DOTTED})\(\) got an )?unexpected keyword argument {_QUOTE}(?P<name>\w+)",
    "c-keyword": rf"\b(?P<name>\w+){_QUOTE} is an invalid keyword argument for (?P<owner>{_DOTTED})\(",
    "builtin": rf"\bname {_QUOTE}(?P<name>\w+){_QUOTE} is not defined",
    "warning": rf"Warning: (?:[Tt]he |module )?{_QUOTE}(?P<name>{_DOTTED})(?:\(\))?{_QUOTE} (?:\w+ )?is deprecated",
}
_TAIL_CHARS = 2000


def explain_error(docsets: Sequence[Docset], query: str, version: str) -> Hit | None:
    """None unless the text ends in an error that a change to the standard library accounts for."""
    if not docsets or not any(telltale in query for telltale in _TELLTALES):
        return None
    text = " ".join(query[-_TAIL_CHARS:].split())
    found = [(kind, match) for kind, pattern in _MESSAGES.items() for match in re.finditer(pattern, text)]
    if not found:
        return None
    from stdlore.history.causes import explain

    kind, match = max(found, key=lambda pair: pair[1].end())
    return explain(docsets, kind, match.groupdict().get("owner") or "", match["name"], version)
