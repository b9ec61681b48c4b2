"""A question, as one docset understands it."""

import re
from collections.abc import Iterable, Sequence

from stdlore.model import PYTHON
from stdlore.query.concepts import concepts_of
from stdlore.query.guesses import mentioned
from stdlore.query.meaning import Nearness
from stdlore.query.wording import Wording
from stdlore.store.docset import Docset, Place
from stdlore.store.matches import modules_among
from stdlore.store.terms import STOP_WORDS

Held = tuple[int, float]
"""Which concept a term stands for, and how well."""


class Asked:
    def __init__(
        self, docset: Docset, wording: Wording, possible: Sequence[Place] = (), nearness: Nearness | None = None
    ) -> None:
        """`possible` are the entries that the whole question may name."""
        self.wording, self.nearness = wording, nearness
        self.in_manual = docset.source == PYTHON
        self.concepts = concepts_of(docset, wording)
        self.has_symbols = any(not word.term.isalnum() or word.term in STOP_WORDS for word in wording.words)
        self.typed = set(re.findall(r"\w+", wording.text))
        self.modules = modules_among(docset, {word.lower() for word in self.typed})
        mentions = [mention for name in wording.names for mention in mentioned(docset, name)]
        self.named = [*possible, *(mention.place for mention in mentions)]
        self.owed = {mention.place.id for mention in mentions if mention.certain}
        """The entries of the qualified names that it writes."""
        self.raised = [one.place for one in mentioned(docset, wording.exception)[:1]] if wording.exception else []
        self._shares: dict[frozenset[Held], float] = {}
        variants = ((one, at) for at, concept in enumerate(self.concepts) for one in concept.variants)
        ordered = sorted(variants, key=lambda pair: pair[0].likeness)
        self.meanings: dict[str, Held] = {variant.term: (at, variant.likeness) for variant, at in ordered}

    @property
    def model(self) -> str:
        """Only the Python manual has phrasings and known areas, so other sources have weights of their own."""
        return ("manual" if self.in_manual else "other") + (" with embeddings" if self.nearness else "")

    def held(self, terms: Iterable[str]) -> list[Held]:
        return [*filter(None, map(self.meanings.get, terms))]

    def share(self, held: Iterable[Held]) -> float:
        """How much of the question these make up. The same few sets come again and again."""
        key = frozenset(held)
        if key not in self._shares:
            self._shares[key] = sum([self.concepts[at].share * like for at, like in dict(sorted(key)).items()])
        return self._shares[key]
