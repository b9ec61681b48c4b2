"""Markdown, by way of HTML: CommonMark with GitHub's additions, and those of MkDocs, Docusaurus and MyST."""

import functools
import re
from collections import Counter
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from selectolax.lexbor import LexborHTMLParser

from stdlore.errors import SourceError
from stdlore.model import Document, Page
from stdlore.readers import markdown_blocks
from stdlore.readers.generators import MARKDOWN
from stdlore.readers.html import read_tree
from stdlore.readers.limits import LEAVE_OUT
from stdlore.readers.links import Links
from stdlore.readers.parsing import parse_untrusted, without_colours
from stdlore.readers.tags import BLOCK_TAGS

MAX_MARKDOWN_CHARS = 5_000_000
MAX_NESTING = 50
MAX_MARKED_CHARS = 20_000
"""A longer paragraph is kept as plain text, since parsing its emphasis and links takes more than linear time."""

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*\n(?=(?:(?:#.*)?\n)*+(?:[\w\"'-][^\n:=]*[:=]|\1))((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
_TITLE = re.compile(r"""^title[ \t]*[:=][ \t]*(?:[>|][-+]?\s+)?(?:"(.*)"|'(.*)'|(.*))""", re.MULTILINE | re.IGNORECASE)
_MDX = re.compile(
    r"""^import [^\n]{1,200} from ['"]@(?:theme|site|docusaurus|astrojs)/|^<(?:Tabs|Steps)\b""", re.MULTILINE
)
_HEADING_ID = re.compile(r"\\?\{(?::|/\*)? ?#([^\s{}]+?)(?: [^{}]*|\*/)?\\?\}$|<!-- #(\S+) -->$")
_UNSHOWN = re.compile(r"(`+[^`]*+`*)|\{/\*[^{}]*\*/\}|(?<=\]\()data:[^\s)]*+|(?<=[)\]])\{:? ?[.#][^{}\n]*+\}")
_TAG_NAME = re.compile(r"</?([A-Za-z][\w.-]*)")
_INLINE_TAGS = frozenset(
    """a abbr b big br cite code del dfn em font i img input ins kbd mark picture q s samp small source span strike
    strong sub sup tt u var video wbr""".split()  # noqa: SIM905
)


def read_markdown(page: Page, links: Links) -> Document:
    return read_tree(markdown_tree(page.body), MARKDOWN, page, links)


def markdown_tree(text: str) -> LexborHTMLParser:
    if len(text) > MAX_MARKDOWN_CHARS:
        raise SourceError(f"The Markdown page is longer than {MAX_MARKDOWN_CHARS:,} characters.", LEAVE_OUT)
    title, text = _front_matter(re.sub(r"\r\n?", "\n", without_colours(text).lstrip("\ufeff")))
    html = _parser(mdx=bool(_MDX.search(text))).render(text)
    return parse_untrusted(f"<!doctype html><title>{escape(title)}</title><body>{html}")


def _front_matter(text: str) -> tuple[str, str]:
    """The title that it gives, and the text after it."""
    matter = _FRONT_MATTER.match(text)
    if not matter:
        return "", text
    title = _TITLE.search(matter[2])
    return (title[1] or (title[2] or "").replace("''", "'") or title[3] or "") if title else "", text[matter.end() :]


@functools.cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING, "alerts": True}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False).use(deflist_plugin)
    parser.disable("footnote_ref")  # It is quadratic in an unclosed `[^`, and a mark reads well as it is written.
    markdown_blocks.add_rules(parser)
    parser.core.ruler.after("block", "before_inline", _before_inline)
    parser.core.ruler.after("inline", "after_inline", functools.partial(_after_inline, mdx=mdx))
    parser.add_render_rule("footnote_reference_open", _open_footnote)
    parser.add_render_rule("footnote_reference_close", lambda *_: "</aside>")
    return parser.disable("code") if mdx else parser  # In MDX, indented text is not code.


def _open_footnote(renderer: object, tokens: list[Token], at: int, *_: object) -> str:
    return f'<aside class="footnote"><span class="label">[^{escape(tokens[at].meta["label"])}]</span>'


def _before_inline(state: StateCore) -> None:
    for before, token in zip([None, *state.tokens], state.tokens, strict=False):
        if token.level >= MAX_NESTING - 1:  # The parser drops what lies deeper.
            raise SourceError(f"The Markdown page nests its blocks more than {MAX_NESTING} deep.", LEAVE_OUT)
        if token.type != "inline":
            continue
        if before and before.type == "heading_open" and (stated := _HEADING_ID.search(token.content[-300:])):
            before.attrSet("id", stated[1] or stated[2])
            token.content = token.content.removesuffix(stated[0]).rstrip()
        if "{" in token.content or "](data:" in token.content:
            token.content = _UNSHOWN.sub(lambda match: match[1] or "", token.content)
        if len(token.content) > MAX_MARKED_CHARS:
            token.type = "text"


def _after_inline(state: StateCore, mdx: bool) -> None:
    taken: Counter[str] = Counter()
    for before, token in zip([None, *state.tokens], state.tokens, strict=False):
        for child in token.children or ():
            if child.type == "html_inline" and (tag := _TAG_NAME.match(child.content)):
                _settle_tag(child, tag[1], mdx)
        if before and before.type == "heading_open" and not before.attrGet("id"):
            before.attrSet("id", _github_anchor(token, taken))


def _settle_tag(token: Token, name: str, mdx: bool) -> None:
    """`<path>` in a sentence is a placeholder, and `<title>` would swallow the rest of the page."""
    if mdx and name[0].isupper():
        token.content = ""
    elif name.lower() not in _INLINE_TAGS and name not in BLOCK_TAGS - {"address", "body", "header", "section"}:
        token.type = "text"


def _github_anchor(heading: Token, taken: Counter[str]) -> str:
    words = "".join(child.content for child in heading.children or () if child.type in {"text", "code_inline"})
    anchor = re.sub(r"[^\w\- ]", "", words.lower().strip()).replace(" ", "-")
    taken[anchor] += 1
    return anchor if taken[anchor] == 1 else f"{anchor}-{taken[anchor] - 1}"
