"""The installed package that a name or a source means. Finding it reads no Python code."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from stdlore.model import label_of
from stdlore.project import distributions
from stdlore.project.distributions import Distribution
from stdlore.project.environment import Environment, find_environment
from stdlore.project.files import Files
from stdlore.project.modules import Finder
from stdlore.text import code_span, shorten

T = TypeVar("T")

_NICKNAMES = {"np": "numpy", "pd": "pandas", "pl": "polars", "plt": "matplotlib.pyplot", "sa": "sqlalchemy"}
_MOST_REMEMBERED = 512
_remembered: dict[Hashable, tuple[Files, Any]] = {}


class Package(NamedTuple):
    environment: Environment
    distribution: Distribution

    @property
    def label(self) -> str:
        return label_of(self.distribution.name, self.distribution.version)


def package_holding(folder: Path | None, name: str) -> Package | None:
    """The package that has the modules with which a dotted name starts."""
    environment = find_environment(folder)
    found = environment and remembered(environment, ("holding", name), lambda finder: _holding(finder, name))
    return Package(environment, found) if environment and found else None


def package_named(folder: Path | None, source: str) -> Package | None:
    environment = find_environment(folder)
    found = environment and remembered(
        environment, ("named", source), lambda finder: distributions.named(finder, source)
    )
    return Package(environment, found) if environment and found else None


def installed_names(folder: Path | None) -> list[str]:
    environment = find_environment(folder)
    return distributions.names(environment.finder()) if environment else []


def explain_absence(folder: Path | None, name: str) -> str | None:
    """Why a name that is not the standard library's led to no package."""
    environment, root = find_environment(folder), name.partition(".")[0]
    if environment is None:
        return None
    finder = environment.finder()
    if (meant := _NICKNAMES.get(root)) and finder.find(meant):
        return f"If `{root}` stands for {meant}, ask for {code_span(shorten(meant + name.removeprefix(root), 120))}."
    distribution = distributions.named(finder, root)
    if distribution and root not in distribution.modules:
        return f"The installed {distribution.name} is imported as {', '.join(distribution.modules[:5])}."
    return f"No module `{root}` is installed in {environment.prefix}." if root.isidentifier() else None


def remembered(environment: Environment, key: Hashable, derive: Callable[[Finder], T]) -> T:
    """`derive` of a fresh look at the environment, kept for as long as the files that it read stay as they are."""
    whole_key = environment, key
    if (kept := _remembered.get(whole_key)) and kept[0].are_unchanged():
        return kept[1]
    finder = environment.finder()
    value = derive(finder)
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    finder.files.forget_listings()
    _remembered[whole_key] = finder.files, value
    return value


def _holding(finder: Finder, name: str) -> Distribution | None:
    parts = name.split(".")[:12]
    lineage = [found for end in range(len(parts)) if (found := finder.find(".".join(parts[: end + 1])))]
    if any(map(finder.holds_code, lineage)):
        return distributions.owner(finder, lineage[-1].name)
    return None
