"""Block rules for the admonitions, tabs, directives and MDX that documentation generators add to Markdown."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence

from stdlore.errors import SourceError
from stdlore.readers.limits import LEAVE_OUT

MAX_BLOCKS = 150_000

_KINDS = "note|tip|info|warning|caution|danger|important|hint|attention|error|seealso|success|details|admonition"
_INDENTED = re.compile(r"""(!!!|\?\?\?\+?|===[!+]{0,2}) *([\w-]+)?[\w -]*?(?:"(.*)")?$|!!! *([\w-]+) +(.+)$""")
_COLONS = re.compile(rf"(?::{{3,}}|///+) ?(?:\{{([\w-]+)\}}|({_KINDS}|tab|code-group)\b)(?: ?\|)?(.*)", re.IGNORECASE)
_COLONS_END = re.compile(r":{3,}|/{3,}")
_MODULE_LINE = re.compile(
    r"""import (?:['"]|[\w{*].* from ['"]|(?:\w+, )?\{$)|export (?:const|let|default|function) """
)
_COMPONENT = re.compile(
    r"""[ \t]*<(/?)([A-Z][a-z][\w.]*+)((?:[^<>"'{]|"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)>"""
)
_LABEL = re.compile(r"""\b(?:label|title)=["']([^"']*)""")
_VALUE = re.compile(r"""\bvalue=["']([^"']*)""")
_DIRECTIVE = re.compile(r"\{([\w-]+)\} *(.*)")
_TARGET = re.compile(r"\(([\w.:-]+)\)=")
_TOC_MARKS = frozenset({"[TOC]", "[[toc]]", "[[_TOC_]]"})
_MAX_LINE_CHARS = 2000
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def add_rules(parser: MarkdownIt) -> None:
    for rule in (_indented_block, _colon_fence, _component):
        parser.block.ruler.before("table", rule.__name__, rule, {"alt": _INTERRUPTS})
    parser.block.ruler.before("table", "unshown", _unshown)
    parser.block.ruler.at("fence", _code_fence, {"alt": _INTERRUPTS})


def _line(state: StateBlock, line: int) -> str:
    """Empty for indented code, and for a line too long to be a marker."""
    if len(state.tokens) > 3 * MAX_BLOCKS:  # A table's short rows are filled out, so a small page can make millions.
        raise SourceError(f"The Markdown page has more than {MAX_BLOCKS:,} blocks and table cells.", LEAVE_OUT)
    start, end = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    return "" if end - start > _MAX_LINE_CHARS or state.is_code_block(line) else state.src[start:end].rstrip()


def _emit(state: StateBlock, html: str) -> None:
    state.push("html_block", "", 0).content = html


def _title(state: StateBlock, markdown: str, style: str) -> None:
    _emit(state, f'<p class="{style}">')
    token = state.push("inline", "", 0)
    token.content, token.children = markdown, []
    _emit(state, "</p>")


def _open(state: StateBlock, kind: str, title: str) -> None:
    plain = kind.lower().startswith(("tab", "code-group", "grid", "card"))
    _emit(state, "<div>" if plain else '<div class="admonition">')
    _title(state, title or ("" if plain else kind.capitalize()), "rubric" if plain else "admonition-title")


def _nested(state: StateBlock, start: int, end: int, indent: int) -> None:
    """Parse lines as the content of the block that was just opened, and close it."""
    before = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax, state.level = indent, end, state.level + 1
    if state.level >= state.md.options.maxNesting - 1:
        _emit(state, "")  # A token at this level is what shows that the page is too deep.
    state.md.block.tokenize(state, start, end)
    (state.blkIndent, state.lineMax), state.level = before, state.level - 1
    _emit(state, "</div>")


def _indented_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`!!! note "Title"`, `??? tip` and `=== "Tab"`, with their content indented below."""
    opening = _INDENTED.match(_line(state, start)[:300])
    if not opening or not any(opening.groups()[1:]):
        return False
    if not silent:
        last = start + 1
        while last < end and (state.isEmpty(last) or state.sCount[last] > state.sCount[start]):
            last += 1
        is_tab = opening[0][0] == "="
        _open(state, "tab" if is_tab else opening[2] or opening[4] or "", opening[3] or opening[5] or "")
        indents = (state.sCount[line] for line in range(start + 1, last) if not state.isEmpty(line))
        _nested(state, start + 1, last, min(indents, default=0))
        state.line = last
    return True


def _colon_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`:::note[Title]`, `:::{note}` and `/// note | Title`, up to a line of the same marks."""
    line = _line(state, start)
    opening = _COLONS.fullmatch(line)
    if not opening and not (state.env.get("fences") and _COLONS_END.fullmatch(line)):
        return False
    if not silent:
        state.env["fences"] = state.env.get("fences", 0) + (1 if opening else -1)
        if opening:
            title = opening[3].strip()
            _open(state, opening[1] or opening[2], title[1:].rpartition("]")[0] if title[:1] == "[" else title)
        else:
            _emit(state, "</div>")
        state.line = start + 1
    return True


def _component(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A JSX tag that has its lines to itself. Only its label is shown."""
    if not _line(state, start).startswith("<"):
        return False
    position = state.bMarks[start] + state.tShift[start]
    tag = _COMPONENT.match(state.src, position, min(position + _MAX_LINE_CHARS, state.eMarks[end - 1]))
    if not tag:
        return False
    last = start + tag[0].count("\n")
    rest = state.src[tag.end() : state.eMarks[last]].strip()
    if rest and not rest.endswith(f"</{tag[2]}>"):
        return False
    if not silent:
        if label := _LABEL.search(tag[3]) or (tag[2] == "TabItem" and _VALUE.search(tag[3])):
            _title(state, label[1], "rubric")
        _title(state, rest.removesuffix(f"</{tag[2]}>"), "")
        state.line = last + 1
    return True


def _unshown(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """MDX's imports and exports, a placeholder for a table of contents, and a MyST target."""
    line, last = _line(state, start), start + 1
    if target := _TARGET.fullmatch(line):
        _emit(state, f'<span id="{escape(target[1])}"></span>')
    elif not state.level and not state.tShift[start] and _MODULE_LINE.match(line):
        while last < end and not state.isEmpty(last):
            last += 1
    elif line not in _TOC_MARKS:
        return False
    state.line = last
    return True


def _code_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A fence may name its file, give its language in braces, or be a MyST directive."""
    found = fence(state, start, end, silent)
    if not found or silent:
        return found
    token, after = state.tokens.pop(), state.line
    directive = _DIRECTIVE.fullmatch(token.info.strip())
    if directive and re.fullmatch(_KINDS, directive[1]):
        _open(state, directive[1], directive[2])
        _nested(state, start + 1, start + 1 + token.content.count("\n"), state.sCount[start])
        state.line = after
        return True
    if label := _LABEL.search(token.info):
        _title(state, label[1], "rubric")
    language = re.search(r"[\w+#-]+(?![\w=])", (directive[2] or directive[1] if directive else token.info)[:100])
    token.info = language[0] if language and not token.info.strip().startswith("title=") else ""
    state.tokens.append(token)
    return True
