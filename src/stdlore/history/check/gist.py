"""Read from the wording of a version note what kind of change it is, and whom it concerns."""

import functools
import re
from typing import NamedTuple

from stdlore.history.check import cues
from stdlore.text import first_sentence, without_links

_UNSEEN = re.compile(
    r"(?i)audit|\bspeed\b|performance|specialization|\bGIL\b|subinterpreter|thread-safe|Fixed a\b|\bexposed\b|"
    r"is now an? (?:class|generic|alias)|implementation\b|\bclock\b|pickleable|OpenSSL|is guaranteed|-X |^Deleting|"
    r"\b(?:Android|iOS|WASI|Solaris|\w*BSD|VxWorks)\b|operating system thread|truth value|repr\(\)|"
    r"PythonFinalizationError|UnsupportedOperation|process_cpu_count|"
    r"Calling `\w+\(\)` on an? |keyword.argument (?:method|syntax)"
)
_PLATFORMS = {"Windows": "win32", "macOS": "darwin", "MacOS": "darwin"}
_WIDENING = re.compile(
    r"(?i)^add\b|\badded\b|\bsupport(?:s|ed)?\b|\baccept(?:s|ed)?\b|\b(?:can|may)(?: now| once again)? (?:also )?be\b|"
    r"\ballow(?:s|ed)?\b|\bpermitted\b|\bavailable\b|\balso\b|now ha(?:s|ve)|\bimplements\b|passe[ds] on|"
    r"no longer raises|\binclude[sd]\b|\bhad to\b|now copied|\brenamed\b"
)
_NARROWING = re.compile(r"^Previously|\breject|\bby default\.$(?<!copied by default\.)")
_FORBIDDING = re.compile(
    r"(?i)removed|no longer (?:supported|accept|allow)|forbidden|not allowed|now raises? an? |rejected|must be"
)
_MANNERS = {
    "positional": re.compile(r"[Pp]ositional (?:use|arg)|[Pp]assing .* positional(?!-only)|keyword-only param"),
    "keyword": re.compile(r"as (?:a )?keyword"),
    "omitted": re.compile(r"(?i)\bdefaults?\b|without specifying|is not specified"),
}
_LOOP = re.compile(r"no (?:current|running|set) event loop")
_ALLOW_LIST = re.compile(r"(?:must be one of|limited to)[^:]*:(.*)")
_ADVICE = re.compile(r"(?:in favou?r of|[:;,] use\b).*")
_MARKED = re.compile(r"\*(\w+)\*|`(\w+)(?:=[^`]*)?`")
_QUOTED = re.compile(r"""`(?:\w+=)?['"]([^`'"]+)['"]`""")
_CODE = re.compile(r"`(?:[\w.]+\.)?([A-Za-z_]\w+)(?:\(\))?`")
_EXCEPTION = re.compile(r"\b[A-Z]\w*Error\b")
_SWAP = re.compile(r"instead of|[Pp]revious|\bignores\b|suppress")
_COMMON = re.compile(r"None|True|False|\w*(?:Error|Warning|Exception)")
_CUES = [(re.compile(phrase), test) for phrase, test in cues.CUES.items()]


class Gist(NamedTuple):
    text: str
    is_unseen: bool
    """No use of the name shows whether code would notice it."""
    platforms: tuple[str, ...]
    is_widening: bool
    is_forbidding: bool
    is_conditional: bool
    is_about_loop: bool
    marked: tuple[str, ...]
    """The words that may name parameters."""
    manner: str
    """How those are passed, if it matters: positional, keyword or omitted."""
    code: frozenset[str]
    swapped: frozenset[str]
    """The exceptions, when one is raised in place of another."""
    quoted: tuple[str, ...]
    allowed: frozenset[str]
    """The only classes that are still accepted."""
    tests: tuple[cues.Test, ...]


@functools.lru_cache(maxsize=4096)
def read(markdown: str) -> Gist:
    text = " ".join(without_links(markdown).partition("```")[0].split())
    opening = _ADVICE.sub("", first_sentence(text, len(text)))
    is_forbidding = bool(_FORBIDDING.search(text))
    is_widening = bool(_WIDENING.search(opening)) and not is_forbidding and not _NARROWING.search(opening)
    manner = next((manner for manner, phrase in _MANNERS.items() if phrase.search(opening)), "")
    return Gist(
        text,
        is_unseen=not text or bool(_UNSEEN.search(opening)),
        platforms=tuple(platform for name, platform in _PLATFORMS.items() if name in opening),
        is_widening=is_widening,
        is_forbidding=is_forbidding,
        is_conditional=bool(re.search(r"\b(?:if|when|except|other than|containing)\b|Passing an? ", opening)),
        is_about_loop=bool(_LOOP.search(text)),
        marked=tuple(first or second for first, second in _MARKED.findall(opening)),
        manner="" if is_widening and manner == "omitted" else manner,
        code=frozenset(name for name in _CODE.findall(opening) if not _COMMON.fullmatch(name)),
        swapped=frozenset(_EXCEPTION.findall(text) if _SWAP.search(text) else ()),
        quoted=tuple(_QUOTED.findall(opening)),
        allowed=frozenset(re.findall(r"\w+", listed[1]) if (listed := _ALLOW_LIST.search(text)) else ()),
        tests=tuple(test for phrase, test in _CUES if phrase.search(text)),
    )
