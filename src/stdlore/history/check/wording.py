"""The sentences of the findings about names of the standard library."""

from collections.abc import Sequence

from stdlore.history.check import targets
from stdlore.history.check.evidence import quote
from stdlore.history.check.flow import Advice
from stdlore.history.check.gist import read
from stdlore.history.check.span import describe
from stdlore.history.check.stdlib import Api
from stdlore.history.check.targets import Targets
from stdlore.history.records import Event
from stdlore.versions import DEFAULT_VERSIONS, version_key

_NEAR_ENOUGH = 75
_LONGEST_NAME = 80


def lifetime(present: Targets, failing: Targets, covered: Sequence[str], patches: Sequence[str]) -> tuple[str, str]:
    """Say when something came or went, as far as that explains the failures. Also give the release that it needs."""
    have, lack = targets.versions(present), targets.versions(failing)
    phrases, needs = [], ""
    if any(release.rpartition(".")[0] in lack for release in patches):
        later = [version for version in have if version_key(version) > version_key(patches[-1])]
        phrases, needs = [f"needs {either([*patches, *later[:1]])}"], patches[0]
    elif version_key(lack[0]) < version_key(have[0]):
        phrases, needs = [f"was added in {have[0]}"], have[0]
    gone = [version for version in covered[covered.index(have[0]) :] if version not in have]
    if set(gone) & set(lack):
        is_back = version_key(have[-1]) > version_key(gone[0])
        phrases.append(f"is missing in {describe(gone)}" if is_back else f"was removed in {gone[0]}")
    return " and ".join(phrases), needs


def deprecation(api: Api) -> str:
    since, removal = api.record.deprecated and f" since {api.record.deprecated}", api.record.removal
    if api.record.withdrawn:
        return f"`{api.name}` is deprecated{since}, but the {api.record.withdrawn} docs take that back."
    if not removal:
        return f"`{api.name}` is deprecated{since}; no removal is scheduled."
    is_done = api.record.absent & targets.since(removal) and version_key(removal) <= version_key(DEFAULT_VERSIONS[-1])
    return f"`{api.name}` is deprecated{since} and {'was' if is_done else 'will be'} removed in {removal}."


def change(api: Api, event: Event) -> Advice:
    lead = "changed in" if event.kind == "changed" else "has a use that is deprecated since"
    ending = f" (removal: {event.removal})" if event.removal else ""
    message = f'`{api.name}` {lead} {event.version}{ending}: "{quote(event.text)}"'
    cure = "asyncio.run(), or asyncio.new_event_loop()" if read(event.text).is_about_loop else ""
    return Advice(api.name, message, cure, event.evidence.slug, event.evidence.anchor)


def either(options: Sequence[str]) -> str:
    return f"{', '.join(options[:-1])} or {options[-1]}" if len(options) > 1 else options[0]


def clipped(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…"


def nearest_member(owner: Api, name: str, live: Targets) -> str:
    """The same name in a submodule or in the module's namesake class, else the member spelled most like it."""
    members = {key: member for key, member in owner.symbol.members().items() if not key.startswith("_")}
    for key, member in members.items():
        is_inner = member.name == f"{owner.qualified}.{key}" if member.kind == "module" else key == owner.name
        if is_inner and member.member(name):
            return f"{owner.name}.{key}.{name}"
    usable = [key for key, member in members.items() if not targets.lacking(targets.spread(member.where), live)]
    found = nearest(name, usable) or nearest(name, list(members))
    return f"{owner.name}.{found}" if found else ""


def nearest(name: str, candidates: Sequence[str]) -> str:
    from rapidfuzz import fuzz, process

    for scorer in (fuzz.ratio, fuzz.WRatio):
        longer = [candidate for candidate in candidates if scorer is fuzz.ratio or len(candidate) > 3]
        if found := process.extractOne(
            clipped(name), longer, scorer=scorer, processor=str.lower, score_cutoff=_NEAR_ENOUGH
        ):
            return found[0]
    return ""
