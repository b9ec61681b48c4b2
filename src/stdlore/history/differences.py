"""How two texts of one entry differ, once markup and layout are set aside."""

import itertools
import re
from collections.abc import Iterable, Mapping, Set

from stdlore.history.prose import terms_in
from stdlore.results.history import Members
from stdlore.text import shorten, without_links

_DIFF_LINES = 8
_LINE_CHARS = 200
_LIST_CHARS = 1100
_SIGNATURE_CHARS = 400
_LONG_SIGNATURE = 160
_NOTE_LEAD = re.compile(r"(?:New|Added|Changed|Removed) in version|(?:Soft d|D)eprecated since version")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z`*])")
_SEE_ALSO = re.compile(r"\*\*See also:\*\*.*(?:\n *>.*)*")


def text_difference(old: str, new: str, topics: Set[str] = frozenset()) -> str:
    """The sentences that only one of them has, without headings and version notes, and on these topics if any."""
    before, after = _sentences(old, topics), _sentences(new, topics)
    gone = [f"- {text}" for words, text in before.items() if words not in after]
    fresh = [f"+ {text}" for words, text in after.items() if words not in before]
    shown = gone[: max(_DIFF_LINES // 2, _DIFF_LINES - len(fresh))]
    shown += fresh[: _DIFF_LINES - len(shown)]
    left = len(gone) + len(fresh) - len(shown)
    return "\n".join([*(shorten(line, _LINE_CHARS) for line in shown), *([f"({left} more)"] if left else [])])


def see_also_gained(old: str, new: str) -> list[str]:
    before = _see_also(old)
    return [name for name in _see_also(new) if name not in before][:_DIFF_LINES]


def signatures_differ(old: Iterable[str], new: Iterable[str]) -> bool:
    return _parameter_lists(old) != _parameter_lists(new)


def differing(old: Iterable[str], new: Iterable[str]) -> set[str]:
    """The names of the parameters that only one side has, or that have another default there."""
    return {re.sub(r"^\W*(\w*).*", r"\1", parameter) for parameter in _parameters(old) ^ _parameters(new)}


def signature_delta(signatures: Mapping[str, list[str]]) -> str:
    common = set.intersection(*map(_parameters, signatures.values()))
    return "\n".join(
        f"{version}: {shorten(_abridged(line, common), _SIGNATURE_CHARS)}"
        for version, lines in signatures.items()
        for line in lines[:3]
    )


def _parameters(signatures: Iterable[str]) -> set[str]:
    return {part for signature in signatures for part in signature.partition("(")[2].removesuffix(")").split(", ")}


def _abridged(signature: str, common: set[str]) -> str:
    """In a long signature the parameters that both versions have would hide the difference."""
    head, _, tail = signature.removesuffix(")").partition("(")
    if len(signature) <= _LONG_SIGNATURE or not signature.endswith(")"):
        return signature
    parts = ("…" if part in common and part not in {"*", "/"} else part for part in tail.split(", "))
    return f"{head}({', '.join(part for part, _ in itertools.groupby(parts))})"


def members_of(groups: Mapping[str, list[str]]) -> Members | None:
    fitted = {group: _fitted(names) for group, names in groups.items() if names}
    return Members(**fitted) if fitted else None


def _fitted(names: list[str]) -> list[str]:
    size = 0
    for count, name in enumerate(names):
        size += len(name) + 4
        if size > _LIST_CHARS:
            return [*names[:count], f"and {len(names) - count} more"]
    return names


def _parameter_lists(signatures: Iterable[str]) -> set[str]:
    """Each from its opening bracket on, in one spelling."""
    return {re.sub(r"\s", "", signature.partition("(")[2]).replace('"', "'") for signature in signatures}


def _sentences(markdown: str, topics: Set[str]) -> dict[str, str]:
    lines = (line.lstrip(" >-") for line in without_links(markdown).splitlines())
    prose = (line for line in lines if line and not line.startswith(("#", "```")) and not _NOTE_LEAD.match(line))
    sentences = (sentence for line in prose for sentence in _SENTENCE_END.split(line))
    sentences = (sentence for sentence in sentences if not topics or not topics.isdisjoint(terms_in(sentence)))
    return {words: sentence for sentence in sentences if (words := re.sub(r"\W+", "", sentence).casefold())}


def _see_also(markdown: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"`([\w.]+)(?:\(\))?`", " ".join(_SEE_ALSO.findall(markdown)))))
