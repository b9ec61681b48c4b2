"""What the English of CPython's version notes says: whom it concerns, what it advises, which parameters it names."""

import re

from stdlore.text import first_sentence, shorten

ADVICE_CHARS = 280

# These are compiled on first use, because a one-shot lookup needs few of them.
_CREDIT = r"\((?:Contributed|Patch|Original|Suggested|Thanks|gh-\d|bpo-\d)[^()]*(?:\([^()]*\)[^()]*)*\)\.?"
_NAME = r"@?([A-Za-z_][\w.]*\w|[A-Za-z])(?:\(.*\))?"
_IMPERATIVE = r"(?i)(?:^|(?<=[:;,] )|(?<=\())(?:(?:just|please) )?((?:use|prefer|migrate to|call) (?!of\b)|instead, )"
_ADVISING = (
    r"(?i)\binstead\b(?! of)|\bin favou?r of\b|\b(?:replaced|superseded) (?:by|with)\b|\bto replace\b"
    r"|\breplacements?\b|\b(?:should|can|encouraged to) use\b|\brecommended\b|\bstill provides\b|\bimported directly\b"
    r"|\bshould be used\b|^Consider\b|\b(?:was an alias|were aliases) (?:to|of|for)\b"
)
_NAMES_A_CURE = r"^[^,]{,60} instead\.$|`|PyPI|package|librar|replacement|alternative|in favou?r of|superseded"
_FAVOURED = r"(?i)in favou?r of ((?:`[^`]+`|\*\w+\*)(?:(?:,|,? and|,? or) `[^`]+`)*)(?:\.?$|, as\b)"
_LABEL = r"^`[\w.]+`: "
_ABOUT_ITSELF = r"(?i)(?:This|These|Use|Prefer|Deprecated in favou?r|In favou?r)\b"
_ABOUT_A_USE = (
    r"^(?:\w+ing|Support|Methods|All `|It is deprecated to|The use of)|(?<!\*)\*\w+\*"
    r"|\b(?:arguments?|parameters?|keywords?|signature|values?|modes?|typecode|conversion|behaviou?r|raised?)\b"
    r"|\b(?:if|when|without|alias of this|no longer)\b"
)
_OWN_SUBJECT = r"(?:The )?`@?([\w.]+)(?:\(\))?` (?:\w+ )?(?:is|has been|will be) (?:now )?(?:deprecated|removed)"
_PARAMETER = r"(?:\*\w+\*|`\w+`)"
_PARAMETERS = rf"({_PARAMETER}(?:(?:,|,? and) (?:the )?{_PARAMETER})*)"
_EMPHASISED = r"(\*\w+\*(?:(?:,|,? and) \*\w+\*)*)(?=[.,]|$)"
_ADJECTIVES = r"(?:(?:the|an?|new|optional|keyword|keyword-only|only|deprecated|support for|unused) )*"
_NOUN = rf"{_ADJECTIVES}(?:parameter|argument|keyword|option)s?"
_ACTIVE = rf"\b(?:%s) {_ADJECTIVES}(?:{_PARAMETERS} {_NOUN}|{_NOUN} {_PARAMETERS}|{_EMPHASISED})"
_NOT_AN_OBJECT = r"(?<!for the )(?<!of the )(?<!to the )"
_PASSIVE = rf"%s{_PARAMETERS}(?: {_NOUN})? (?:(?:was|were|is|are|has|have|been|now) )*(?:%s)\b(?! to| from)"
_GAINED = f"(?i){_ACTIVE % 'Add|Added|Adds'}|{_PASSIVE % (_NOT_AN_OBJECT, 'added|introduced')}"
_LOST = f"(?i){_ACTIVE % 'Remove|Removed'}|{_PASSIVE % (_NOT_AN_OBJECT, 'removed')}"
_SINCE = r"(?i)deprecated,? (?:in the \w+ |in documentation |at runtime )?(?:since|in) (?:Python )?(\d\.\d+)"
_REMOVAL = r"(?i)(?:removed|removal) in (?:Python |version )?(\d\.\d+)"


def plain(markdown: str) -> str:
    """One line, without the credits."""
    return " ".join(without_credits(markdown).split())


def without_credits(markdown: str) -> str:
    *credited, last = re.split(_CREDIT, markdown)  # A pattern that began with the space would be tried everywhere.
    return "".join(map(str.rstrip, credited)) + last


def sentences(text: str) -> list[str]:
    """A line of code that a sentence leads up to becomes a part of it. Longer code is left out."""
    if "```" in text:
        text = re.sub(r"```.*?```", "", re.sub(r"\s*```\w*\n\s*(.+)\n\s*```", r" `\1`.", text), flags=re.DOTALL)
    found = []
    for rest in map(plain, text.splitlines()):
        while rest:
            found.append(first_sentence(rest, len(rest)))
            rest = rest[len(found[-1]) :].lstrip()
    return found


def names_in(text: str) -> list[str]:
    """The dotted names that stand in code spans."""
    return [match[1] for span in re.findall(r"`([^`\n]+)`", text) if (match := re.fullmatch(_NAME, span))]


def terms_in(text: str) -> set[str]:
    """The words that are marked as code or as parameters."""
    return set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`|\*\w+\*", text))))


def advice(text: str) -> str:
    """The first sentence or clause that says what to do instead."""
    for sentence in sentences(text):
        order = re.search(_IMPERATIVE, sentence)
        if order and (not sentence.endswith(":") or sentence.endswith("instead:")):
            return shorten(_as_sentence(sentence[order.start(1) :]), ADVICE_CHARS)
        if favoured := re.search(_FAVOURED, sentence):
            return f"Use {favoured[1]} instead."
        if re.search(_ADVISING, sentence) and re.search(_NAMES_A_CURE, sentence) and not sentence.endswith(":"):
            return shorten(_as_sentence(re.sub(_LABEL, "", sentence)), ADVICE_CHARS)
    return ""


def deprecates_a_use(text: str, name: str) -> bool:
    """Whether a note under that name is about one way of using it, or about a neighbour, and not about itself."""
    opening = first_sentence(plain(text))
    if subject := re.match(_OWN_SUBJECT, opening):
        return not f".{name}".endswith(f".{subject[1]}")
    return not re.match(_ABOUT_ITSELF, opening) and bool(re.search(_ABOUT_A_USE, opening))


def parameters_gained(text: str, *, in_added_note: bool = False) -> tuple[str, ...]:
    bare = in_added_note and re.fullmatch(rf"(?:The )?{_PARAMETERS} {_NOUN}\.?", plain(text))
    if bare:
        return _unmarked(bare[1])
    return _parameters(_GAINED, text) if "dd" in text or "ntroduced" in text else ()


def parameters_lost(text: str) -> tuple[str, ...]:
    return _parameters(_LOST, text) if "emove" in text else ()


def deprecated_since(text: str) -> str:
    return next(iter(re.findall(_SINCE, text)), "")


def planned_removal(text: str) -> str:
    return next(iter(re.findall(_REMOVAL, text)), "")


def _as_sentence(clause: str) -> str:
    clause = clause.rstrip(".:")
    clause = clause.removesuffix(")") if clause.count(")") > clause.count("(") else clause
    return f"{clause[0].upper()}{clause[1:]}."


def _parameters(pattern: str, text: str) -> tuple[str, ...]:
    # A code span is a parameter only if the sentence calls it one. Emphasis always marks one.
    matches = re.finditer(pattern, text.replace("\n", " "))
    lists = ("".join(match.groups("")) for match in matches if re.search(r"\*|parameter|argument|keyword", match[0]))
    return _unmarked(" ".join(lists))


def _unmarked(parameters: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"[*`](\w+)", parameters)))
