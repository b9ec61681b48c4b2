"""From a question as it is typed to weighted terms. Variables and literals count for little, their types for more."""

import builtins
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from stdlore.query.vocabulary import vocabulary
from stdlore.store.terms import STOP_WORDS, terms, tokens

Style = Literal["topic", "task", "sentence", "error"]

WEAK, PART, INCIDENTAL, IMPLIED = 0.4, 0.4, 0.15, 0.6
MAX_WORDS = 24

_ERROR = re.compile(
    r"(?:^[ \t|E]{0,12}?|:\d+: )((?:\w+\.)*(?:[A-Z]\w*)?(?:Error|Exception|Warning|Iteration|Interrupt|error))\b:", re.M
)
_RAISED = re.compile(r"^((?:\w+\.)*[A-Z]\w+):\s")
_DOTTED = re.compile(r"(?<![\w./\\])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
_CODE_NAME = re.compile(r"(?<![\w.])(?:\w+(?=\()|_*[A-Za-z0-9]+_\w*|[A-Z][a-z0-9]*[A-Z]\w*[a-z]\w*)(?![\w.]\w)")
_LITERAL = re.compile(
    r"""`(?P<code>[^`\n]+)` | (?<!\w)[rbuf]?(?:"(?P<phrase>[^"\n]*)" | '(?P<text>[^'\n]*)')(?!\w)
    | (?<![\w\]])(?P<display>\[[^\[\]\n]*(?:\[[^\[\]\n]*\][^\[\]\n]*)*\] | \{[^{}\n]*\} | \([\d'][^()\n]*,[^()\n]*\))
    | (?<![\w.])\w+(?P<slice>\[-?\w*:[-\w:]*\])
    | (?<!\w)(?P<printf>%[\d.]*[sdfr])\b
    | (?<![\w.-])(?P<number>-?\d+(?:\.\d+)*)(?![\w-])""",
    re.VERBOSE,
)
_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_CONTRACTION = re.compile(r"\b(?:ca|wo|(\w+))n't\b")
_INTRODUCED = re.compile(
    r"\b(?:string|list|dict|dictionary|tuple|set|array|variable|file|key|value|object|word|character|substring|text|"
    r"integer|number|float|directory|folder|path|url|name|named|called|column|element|item|line|print|pattern)s?\s*$",
    re.IGNORECASE,
)
_TYPED_VARIABLE = re.compile(r"(?:my|a|the|some|input|old|new)_?(list|dict|string|str|tuple|set|file)\d*", re.I)
_DATA = re.compile(r"\b(?:string|list|dict|dictionary|tuple)s?\b")
_NUMBERED = re.compile(r"\b(?:pep|rfc|iso|base|errno|error|status|code|http|new in(?: python)?) $", re.IGNORECASE)
_SHAPES = {
    r"\[\s*\[.*": "nested list",
    r"\[\s*\(.*": "list tuple",
    r"\[\s*\{.*": "list dictionary",
    r"\w*\[-?\w*:[-\w:]*\]": "slice",
    r"\[.*\]": "list",
    r"\{.+:.+\}": "dictionary",
    r"\(.*,.*\)": "tuple",
    r" +": "space",
    r", ?": "comma",
    r"\w+(?:, ?\w+){2,}": "comma separated",
    r"(?:\\r)?\\n": "newline",
    r"\\t": "tab",
    r"[-;:|_/.]": "separator",
    r".*%[YmdHMS].*%[YmdHMS].*": "date format",
    r"\d{1,4}[-/]\d\d?[-/]\d{1,4}.*": "date",
    r".*%[\d.]*[sdf]\b.*": "printf format",
    r"https?://.*": "url",
    r"(?:[~.]?/|[A-Z]:\\)\w.*": "path",
    r"\*?\.\w{1,4}": "extension",
    r".*\\[dwsb].*|.*\[\^?\w-\w.*": "regex",
    r"(?i:utf-?\d+|latin-?1|ascii|cp\d+)": "encoding",
    r"0x[\da-fA-F]+": "hex",
}
"""What a literal tells of the question, by its pattern."""
_CHANGE = re.compile(
    r"\b(?:what'?s new|new in|added in|changed? in|changes|introduced|deprecat\w+|removed|no module named|pep ?\d+|"
    r"release notes|porting)\b",
    re.IGNORECASE,
)
_C_API = re.compile(r"\b_?Py[A-Z_]\w+|\b[Cc][ -](?:API|api|extension|code|module|function)|\b(?:in|from) C\b(?![+#])")
_COMPARING = re.compile(r"^(?:what(?:'s| is| are) )?(?:the )?differences? between (?=.* and )", re.IGNORECASE)
_ASKING = re.compile(r"^(?:why|what|when|which|is|are|does|do|can|should)\b|\b(?:vs|versus|difference between)\b", re.I)


class Word(NamedTuple):
    term: str
    weight: float


class Wording(NamedTuple):
    text: str
    style: Style
    words: list[Word]
    names: list[str]
    """What is written as code writes a name."""
    exception: str
    phrases: list[list[str]]
    """The terms of each quoted phrase that a hit must hold."""
    about_change: bool
    about_c: bool
    asks: bool
    """Whether it wants an explanation rather than a way to do something."""


def read_wording(query: str) -> Wording:
    text, exception = _last_error(query.translate(_QUOTES))
    text = f'"{text}"' if re.fullmatch(r"(?i:pep|rfc) \d+", text) else text
    text = _CONTRACTION.sub(lambda match: f"{match[1] or 'can'} not", text[:1000])
    prose = _LITERAL.sub(_unless_literal, text)
    dotted = _DOTTED.findall(prose)
    names = [name for name in dict.fromkeys([*dotted, *_CODE_NAME.findall(prose)]) if name != exception]
    phrases = [] if exception else _phrases(text)
    words = _strongest([*_words(_COMPARING.sub("", text), phrases)])
    words = words or _strongest([Word(word, 1) for word in text.lower().split() if word in STOP_WORDS])
    length = len(text.split())
    style = "error" if exception else "topic" if length < 3 else "sentence" if dotted and length > 5 else "task"
    about_change, about_c, asks = (bool(pattern.search(text)) for pattern in (_CHANGE, _C_API, _ASKING))
    return Wording(text, style, words, names[:4], exception, phrases, about_change, about_c, asks)


def _last_error(query: str) -> tuple[str, str]:
    """Of a traceback, only the message that it ends in is the question."""
    found = [*_ERROR.finditer(query)] or [*_RAISED.finditer(query)]
    if not found or not any(mark in found[-1][1] for mark in (".", "Error", "Exception", "Warning", "Iteration")):
        return query, ""
    return query[found[-1].start(1) :].partition("\n\n")[0], found[-1][1]


def _unless_literal(match: re.Match[str]) -> str:
    return f" {match['code']} " if match["code"] and not _is_variable(match) else " "


def _phrases(text: str) -> list[list[str]]:
    """Quotes that make up much of a question ask for a phrase. Others hold the asker's own data."""
    quoted = [match for match in _LITERAL.finditer(text) if match["phrase"] and not _introduced(match)]
    phrases = [found for match in quoted if len(found := [*terms(match["phrase"])]) > (match[0] != text)]
    rest = _LITERAL.sub(" ", text) if phrases else ""
    return [] if len([*terms(rest)]) > 3 or _DATA.search(rest) else phrases


def _words(text: str, phrases: list[list[str]]) -> Iterator[Word]:
    position = 0
    for match in _LITERAL.finditer(text):
        yield from _plain_words(text[position : match.start()], 1)
        position = match.end()
        if match["phrase"] and [*terms(match["phrase"])] in phrases:
            yield from _plain_words(match["phrase"], 1)
        else:
            yield from _literal_words(match)
    yield from _plain_words(text[position:], 1)


def _plain_words(text: str, weight: float) -> Iterator[Word]:
    weak = vocabulary().weak
    for whole, *parts in tokens(text):
        yield Word(whole, weight * (WEAK if whole in weak else 1))
        yield from (Word(part, weight * (PART if whole.isascii() else 1)) for part in parts)


def _literal_words(match: re.Match[str]) -> Iterator[Word]:
    content = match[match.lastgroup or 0]
    if match["code"] in STOP_WORDS:
        yield Word(content, 1)
    elif match["number"] and _NUMBERED.search(_before(match)):
        yield from _plain_words(content, 1)
    elif shape := _shape(content.strip("'\"")):
        yield from _plain_words(shape, IMPLIED)
    elif match["code"] and not _is_variable(match) and (typed := _TYPED_VARIABLE.fullmatch(content)):
        yield from _plain_words(typed[1], IMPLIED)
    elif match["code"] and not _is_variable(match):
        yield from _plain_words(content, 1 if _is_code(content) else IMPLIED)
    elif not match["display"] and not (match["code"] and _introduced(match)):
        yield from _plain_words(content, INCIDENTAL if _introduced(match) or match["number"] else 2 * INCIDENTAL)


def _shape(literal: str) -> str | None:
    if literal.isalpha() and literal != "ascii":
        return None
    return next((word for pattern, word in _SHAPES.items() if re.fullmatch(pattern, literal)), None)


def _introduced(match: re.Match[str]) -> bool:
    """Whether a literal follows a noun for its type, as in "the list `rows`"."""
    return bool(_INTRODUCED.search(_before(match)))


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 20) : match.start()]


def _is_variable(match: re.Match[str]) -> bool:
    code = match["code"]
    if code[0] in "'\"[{(" or code[0].isdigit():
        return True
    return code.isidentifier() and not code.startswith("__") and (_introduced(match) or len(code) < 3)


def _is_code(content: str) -> bool:
    return not content.isidentifier() or content.startswith("__") or hasattr(builtins, content)


def _strongest(words: list[Word]) -> list[Word]:
    """Each term once, where it first comes, and no more of them than can be searched quickly."""
    weights: dict[str, float] = {}
    for word in words:
        weights[word.term] = max(word.weight, weights.get(word.term, 0))
    kept = set(sorted(weights, key=weights.__getitem__, reverse=True)[:MAX_WORDS])
    return [Word(term, weight) for term, weight in weights.items() if term in kept]
