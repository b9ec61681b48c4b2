"""The inline markup of docstrings, which is reStructuredText as often as Markdown."""

import re

from stdlore.text import code_span

_MARKUP = re.compile(
    r"``(?P<literal>[^`].{0,400}?)``(?!`)"
    r"|:(?P<role>[a-z][\w:+-]{0,30}):`(?P<target>[^`]+)`"
    r"|`(?P<quoted>[^`]+)`(?P<reference>__?(?!\w))?"
    r"|\[(?P<label>[^\[\]]{1,200})\](?:\[[\w.]*\](?![\[(])|\((?:\.\.?/|#)[^()\s]*\))"
    r"|\[(?P<citation>[\w#*-]{1,40})\]_(?!\w)"
    r"|(?<![\w*\\])(?P<starred>\*\*?(?:kw)?args|\*\*kw(?:ds)?)\b(?!\*)"
)
_TITLED = re.compile(r"(.*\S)\s<([^<>]+)>")
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "dfn", "guilabel"}


def inline(text: str) -> str:
    return _MARKUP.sub(_convert, text)


def _convert(match: re.Match[str]) -> str:
    if code := match["literal"] or match["starred"]:
        return code_span(code.strip())
    if match["role"]:
        return _role(match["role"].rpartition(":")[2], match["target"])
    if match["reference"]:
        return _reference(match["quoted"])
    if match["label"]:  # A link within the package's own site, unless it is an expression such as `a[i][j]`.
        return match[0] if match.string[match.start() - 1 : match.start()].isalnum() else match["label"]
    return f"[{match['citation']}]" if match["citation"] else match[0]


def _role(role: str, target: str) -> str:
    if role in {"pep", "rfc"}:
        return f"{role.upper()} {target}"
    titled = _TITLED.fullmatch(target)
    text = titled[1] if titled else target
    if role in _PROSE_ROLES:
        return text
    if role == "math":
        return code_span(text)
    # SQLAlchemy starts a target with a shorthand for its module, as in `_orm.Session`.
    return code_span(
        text.rpartition(".")[2] if text.startswith("~") else re.sub(r"^(?:[.!]|_[a-z]+\.(?=\w))", "", text)
    )


def _reference(text: str) -> str:
    titled = _TITLED.fullmatch(text)
    if titled and titled[2].startswith(("http://", "https://")):
        return f"[{titled[1]}]({titled[2].replace(' ', '')})"
    return titled[1] if titled else text
