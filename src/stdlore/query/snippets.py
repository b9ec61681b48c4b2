"""What a hit shows of its entry: the sentence that matches, or the code."""

import re

from stdlore.query.asked import Asked
from stdlore.query.retrieval import Match
from stdlore.store.docset import Docset, Place
from stdlore.store.matches import Candidate
from stdlore.store.terms import symbols_in_code, terms
from stdlore.text import code_span, fenced, shorten, without_links

SNIPPET_CHARS = 200
EXAMPLE_BYTES = 700

_LEAD_CHARS = 130
_CLEARLY, _MUCH = 0.15, 0.3
_READ_CHARS = 30_000
_BREAK = re.compile(r" (?<=[.!?] )(?<!e\.g\. )(?<!i\.e\. )(?=[^a-z])")
_MARGIN = re.compile(r"(?:[ >]|[-*] |\d+\. )*")
_FENCE = re.compile(r"[ >]*(?:[-*] |\d+\. )?`{3,}[\w+-]*$")


def passage_text(docset: Docset, candidate: Candidate, limit: int) -> str:
    return without_links(
        docset.span(candidate.place.page, candidate.start, candidate.start + min(candidate.size, limit))
    )


def opening(docset: Docset, place: Place) -> str:
    """For an entry that has no summary: the first words under its heading."""
    text = without_links(docset.span(place.page, place.start, min(place.end, place.start + _READ_CHARS)))
    return shorten(next((line for line in _sentences(text) if not line.startswith("#")), ""), SNIPPET_CHARS)


def matching_sentence(docset: Docset, asked: Asked, match: Match, first: bool) -> str:
    """The summary, unless another sentence holds clearly more of the question. A short summary is kept before it.

    Reading the text is a good part of a search's time, so after the first hit it takes more to be worth it, and more
    still when the phrasings account for the match.
    """
    candidate, summary = match.candidate, match.candidate.place.summary
    if summary and match.coverage.details <= (_CLEARLY if first else _MUCH + match.coverage.phrasings):
        return shorten(summary, SNIPPET_CHARS)
    title = {*terms(candidate.place.title)}
    text = passage_text(docset, candidate, _READ_CHARS)
    best = max(_sentences(text), key=lambda sentence: _worth(asked, sentence, title), default="")
    if summary and _worth(asked, best, title) <= _worth(asked, summary, title) + _CLEARLY:
        return shorten(summary, SNIPPET_CHARS)
    best = _from_first_match(asked, best)
    lead = f"{summary} … " if candidate.place.signature_lines and 0 < len(summary) < _LEAD_CHARS else ""
    return lead + shorten(best, SNIPPET_CHARS - len(lead) // 2)


def matching_example(docset: Docset, asked: Asked, candidate: Candidate) -> str:
    """The passage's code block that holds most of the question. Empty if the question's names are not used in it."""
    place, end = candidate.place, candidate.start + candidate.size
    examples = [
        example for example in docset.examples(place.id) if candidate.start < example.end and example.start < end
    ]
    blocks = [(_code(docset.span(place.page, x.start, x.end)), x.language) for x in examples]
    code, language = max(blocks, key=lambda block: (asked.share(asked.held(terms(block[0]))), len(block[0])))
    names = {named.title.rpartition(".")[2] for named in asked.named if named.signature_lines}
    if names and place not in asked.named and names.isdisjoint(re.findall(r"\w+", code)):
        return ""
    return fenced(_excerpt(asked, code), language)


def _sentences(text: str) -> list[str]:
    found, in_code = [], False
    for line in text.replace("。", "。\n").splitlines():
        if "```" in line and _FENCE.match(line):
            in_code = not in_code
        elif in_code:
            found += [code_span(line.strip())] if line.strip() else []
        elif line:
            found += filter(None, _BREAK.split(_MARGIN.sub("", line, 1)))
    return found


def _worth(asked: Asked, sentence: str, title: set[str]) -> float:
    """The title is shown anyway, so its words count for nothing. Prose reads better than a line of code."""
    found = asked.meanings.keys() & [*terms(sentence), *(symbols_in_code(sentence) if asked.has_symbols else ())]
    share = asked.share(asked.held(found - title)) if found else 0
    return share * 0.6 if sentence[:1] == sentence[-1:] == "`" else share


def _from_first_match(asked: Asked, sentence: str) -> str:
    """A long sentence starts near its most telling word, so that shortening keeps that word."""
    if len(sentence) <= SNIPPET_CHARS:
        return sentence
    words = re.finditer(r"`[^`]*`\S*|[^\s`]{1,30}", sentence)
    worths = {word.start(): asked.share(asked.held(terms(word[0]))) for word in words}
    position = max(worths, key=worths.__getitem__, default=0)
    if position < SNIPPET_CHARS - 60:
        return sentence
    return "…" + sentence[next(start for start in worths if start >= position - 80) :]


def _code(block: str) -> str:
    """A fenced block's lines, without the margin of the list or quote that it is in."""
    _, *lines, closing = block.split("\n")
    margin = closing.index("`")
    return "\n".join(line[margin:] for line in lines)


def _excerpt(asked: Asked, code: str) -> str:
    """Whole lines, from the start if the best line is within reach of it."""
    if len(code.encode()) <= EXAMPLE_BYTES:
        return code
    lines = [shorten(line, SNIPPET_CHARS) for line in code.splitlines()]
    worths = [asked.share(asked.held(terms(line))) for line in lines]
    best = worths.index(max(worths))
    start = 0 if len("\n".join(lines[: best + 1]).encode()) <= EXAMPLE_BYTES else max(0, best - 2)
    kept = "\n".join(lines[start:]).encode()[: EXAMPLE_BYTES + 1].decode(errors="ignore").split("\n")
    whole = kept if kept == lines[start:] else [*(kept[:-1] or kept), "…"]
    return "\n".join(["…", *whole] if start else whole)
