"""What a MediaWiki page says about itself, in any skin and language."""

import json
import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.readers.parsing import classes_of, text_of

_SETTING = re.compile(r'"(wg\w+)":\s*("(?:[^"\\]|\\.)*+"|-?\d{1,12}|true|false)')


def prepare(content: LexborNode) -> None:
    """A link to a page that does not exist leads to an editor."""
    for link in content.css("a.new[href]"):
        del link.attrs["href"]


def categories(tree: LexborHTMLParser) -> list[str]:
    """The visible ones. Hidden categories are for a wiki's upkeep."""
    return list(dict.fromkeys(filter(None, map(text_of, tree.css("#mw-normal-catlinks li a")))))


def settings(tree: LexborHTMLParser) -> dict[str, Any]:
    """The page's `wg` variables. They sit in a script that is not always JSON as a whole."""
    script = next((text for node in tree.css("script") if '"wgPageName"' in (text := node.text())), "")
    try:
        return {name: json.loads(value) for name, value in _SETTING.findall(script[:100_000])}
    except ValueError:
        return {}


def namespace(tree: LexborHTMLParser) -> int | None:
    numbers = (re.fullmatch(r"ns-(-?\d{1,9})", name) for name in classes_of(tree.body))
    return next((int(number[1]) for number in numbers if number), None)


def is_article_view(tree: LexborHTMLParser, variables: dict[str, Any]) -> bool:
    """Not an editor, a history, a difference or an old revision."""
    actions = [name for name in classes_of(tree.body) if name.startswith("action-")]
    current = variables.get("wgRevisionId") == variables.get("wgCurRevisionId")
    return actions in ([], ["action-view"]) and current and tree.css_first("table.diff, .mw-revision") is None


def is_redirect(tree: LexborHTMLParser, variables: dict[str, Any]) -> bool:
    return "wgRedirectedFrom" in variables or tree.css_first(".redirectMsg, .mw-redirectedfrom") is not None
