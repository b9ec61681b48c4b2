"""Grammar/python.gram as the manual shows it: without the parts that only the parser generator reads."""

import re

from docutils import nodes
from sphinx.application import Sphinx

_STRING = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
_IN_ACTION = rf"{_STRING}|[^{{}}]"
_KEPT_OR_DROPPED = re.compile(
    rf"""
      ^@\w+\ '''(?s:.*?)'''                                  # C code to put around the parser
    | (?P<kept>\#.*|{_STRING})
    | \{{(?:{_IN_ACTION}|\{{(?:{_IN_ACTION})*+\}})*+\}}      # an action
    | \b\w+(?:\[[\w*]+\])?=                                  # a name for an action to use
    | (?<=\w)\[[\w*]+\]                                      # a rule's C type
    | \ ?\(memo\) | &&                                       # hints for speed and for errors
    """,
    re.MULTILINE | re.VERBOSE,
)
# These match wrong programs, in order to word a SyntaxError.
_ERROR_RULES = re.compile(
    r"^(?:# =+ START OF INVALID RULES(?s:.*)|invalid_\w+:.*(?:\n[ \t].*)*\n?| +\|.*\binvalid_.*\n?)", re.MULTILINE
)


def _rewrite(match: re.Match[str]) -> str:
    """An alternative whose action only raises an error is marked as one of the error rules."""
    return match["kept"] or ("invalid_" if re.match(r"\{\s*RAISE_", match[0]) else "")


def _show_rules_only(_app: Sphinx, doctree: nodes.document) -> None:
    for block in doctree.findall(nodes.literal_block):
        if block.get("language") == "peg" and str(block.get("source")).endswith(".gram"):
            rules = _KEPT_OR_DROPPED.sub(_rewrite, block.astext())
            block.rawsource = _ERROR_RULES.sub("", rules)
            block[:] = [nodes.Text(block.rawsource)]


def register(app: Sphinx) -> None:
    app.connect("doctree-read", _show_rules_only)
