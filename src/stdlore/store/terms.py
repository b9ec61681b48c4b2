"""From text to the terms that the index holds. Pages and questions go through the same functions."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

import Stemmer

_STOP_WORDS = """a about also am an and are as at be been being but by can could did do does doing for from had has have
    having he her his how i if in into is it its ll m may me might must my of on onto or our s she should so such t than
    that the their them then there these they this those to us ve via was we were what when where whether which who
    whose why will with would you your"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

_KEYWORDS = "and|as|for|from|if|in|is|or|with"
_OPERATOR = r"[-+*/%@&|^~<>=!:#]{1,3}|\.\.\."
_IN_CODE = re.compile(rf"`(?<![\w)]`)({_OPERATOR}|{_KEYWORDS}|except\*|\*\*?(?:kw)?args|--?[A-Za-z][\w-]*)`(?!\w)")
_CONSTRUCT = r"statement|loop|clause|operator|keyword|block|expression|vs\b|versus\b|else\b"
_TOKEN = re.compile(
    rf"""(?P<symbol>
        (?<!\S)(?:{_OPERATOR})(?![^\s;,?]) | \bexcept\* | \*\*?(?:kw)?args\b | (?<![^\s(`])--?[A-Za-z][\w-]*
        | \b(?:{_KEYWORDS})(?=;?\ (?:{_CONSTRUCT})) | (?:(?<=yield\ )|(?<=async\ )|(?<=raise\ ))(?:from|with|for)\b
    ) | [^\x00-/:-@\[-^`{{-\x7f]+""",
    re.VERBOSE,
)
_SEPARATORS = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
# Slow to compile, so left until a text needs it.
_RUN = rf"([{_UNSPACED}]+)|((?:(?![{_UNSPACED}])[\w\u0900-\u0963\u0966-\u0dff])+)"
_PART = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_LONGEST_WORD = 80
_REMEMBERED_WORDS = 100_000
_FEW_WORDS = 5000


def terms(text: str) -> Iterator[str]:
    """The terms of running text, in order. Splitting bytes is several times faster than any pattern."""
    words = text.encode(errors="replace").translate(_SEPARATORS).split()
    return chain.from_iterable(map(_known.__getitem__, words))


def symbols_in_code(markdown: str) -> list[str]:
    """Operators, options and keywords that running text sets as code. Each is its own term."""
    return _IN_CODE.findall(markdown)


def tokens(text: str) -> Iterator[tuple[str, ...]]:
    """The terms of each word of a title or a question, where an operator, option or keyword is a word too."""
    for match in _TOKEN.finditer(text):
        if match["symbol"]:
            yield (match[0], *terms(match[0])) if len(match[0]) > 2 else (match[0],)
        elif found := _known[match[0].encode(errors="replace")]:
            yield found


def label_terms(text: str) -> list[str]:
    return [*(terms(text) if text.isidentifier() else chain.from_iterable(tokens(text)))]


def forget_words() -> None:
    """Indexing remembers many words, to be quick. A server calls this between searches, to stay small."""
    if len(_known) > _FEW_WORDS:
        _known.clear()


def stem(word: str) -> str:
    return _stemmer.stemWord(word)


class _Words(dict[bytes, tuple[str, ...]]):
    def __missing__(self, word: bytes) -> tuple[str, ...]:
        if len(self) > _REMEMBERED_WORDS:
            self.clear()
        text = word.decode()
        self[word] = found = _word_terms(text) if text.isascii() else (*_foreign_terms(text),)
        return found


def _word_terms(word: str) -> tuple[str, ...]:
    """The whole word first, then the parts of `snake_case` or `CamelCase`."""
    lower = word.lower()
    if lower in STOP_WORDS or len(word) > _LONGEST_WORD:
        return ()
    whole = stem(lower.replace("_", "") if lower[:1] != "_" else lower)
    if word[1:] == lower[1:] and "_" not in word:
        return (whole,)
    parts = (stem(part) for part in map(str.lower, _PART.findall(word)) if part not in STOP_WORDS)
    return (*dict.fromkeys([whole, *parts]),)


def _foreign_terms(text: str) -> Iterator[str]:
    """Accents are dropped. A script that has no spaces is indexed by characters and by pairs of them."""
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    for unspaced, word in re.findall(_RUN, plain):
        if word:
            yield from _word_terms(word if word.isascii() else word.casefold())
        for at, character in enumerate(unspaced):
            yield from (unspaced[at - 1] + character, character) if at else (character,)


_stemmer = Stemmer.Stemmer("english", 0)  # With no cache it runs no Python code, so threads can share it.
_known = _Words()
