"""Judge one use of the standard library: an import, an attribute or a call."""

import ast
import functools

from stdlore.history.check import calls, relevance, targets, unlisted, wording
from stdlore.history.check.calls import Call, Mismatch
from stdlore.history.check.flow import Advice, Flow, Node
from stdlore.history.check.relevance import Bearing, Use
from stdlore.history.check.span import describe
from stdlore.history.check.stdlib import Api, Stdlib
from stdlore.history.check.targets import Targets

_MOST_KEYWORDS = 20
_MOST_STUDIED = 200
"""How many unknown names of one source get a search of the real module, and a suggestion."""


class Judge:
    def __init__(self, stdlib: Stdlib, flow: Flow, source: str) -> None:
        self._stdlib = stdlib
        self._flow = flow
        self._vocabulary = relevance.Vocabulary(source)
        self._unheard: dict[str, Advice | None] = {}
        self._is_gone_here = functools.cache(unlisted.is_gone_here)

    def module(self, node: Node, name: str) -> Api | None:
        """Follow an import package by package, so that the first part that is missing takes the blame."""
        top, *parts = name.split(".")
        found = self._stdlib.module(top)
        if not found:
            self._long_gone(node, top, "ImportError")
            return None
        self._use(node, found, targets.ALL, "ImportError")
        for part in parts:
            parent, found = found, self._stdlib.module(f"{found.name}.{part}")
            if not found:
                self._unheard_of(node, parent, part, "ImportError")
                return None
            self._use(node, found, parent.present, "ImportError")
        return found

    def member(self, node: Node, owner: Api, name: str, raises: str, *, is_exact: bool) -> Api | None:
        if found := owner.member(name):
            self._use(node, found, owner.present, raises)
            if found.is_data and found.changes:
                self._remark(node, found, None)
        elif is_exact and owner.is_closed:
            self._unheard_of(node, owner, name, raises)
        elif owner.kind == "class" and not name.startswith("_"):
            self._long_gone(node, f"{owner.name}.{name}", raises)
        return found

    def protocol(self, node: Node, cls: Api, method: str, action: str) -> Api | None:
        """An operation that calls a special method, such as `with` or a subscript."""
        found = cls.member(method)
        if found and found.symbol.where != cls.symbol.where:
            subject = f"Support for {action} `{cls.name}`"
            self._require(node, found, subject, found.present, cls.present, "TypeError")
        if found:
            self._warn_of_overloads(node, found, range(len(found.overloads)))
        return found

    def call(self, api: Api, call: Call, *, is_exact: bool) -> tuple[int, ...]:
        """Return the indexes of the overloads that fit."""
        problems = calls.mismatches(call, api)
        fitting = tuple(index for index, found in enumerate(problems) if not found)
        if len(fitting) < len(problems):
            self._judge_arguments(api, call, problems, is_exact=is_exact)
        for keyword in call.keywords.keys() & api.record.patches.keys():
            self._require_keyword(api, call, keyword, targets.ALL)
        is_warned = api.record.is_deprecated or self._warn_of_overloads(call.node, api, fitting)
        if api.changes:
            self._remark(call.node, api, call, is_warned=is_warned)
        return fitting

    def result(self, node: Node, api: Api, cls: Api) -> None:
        """A call that gives one class up to some version, and another from then on."""
        if turn := cls.turn:
            version, old, new = turn
            if self._flow.crosses(version):
                advice = api.record.advice(
                    f"From {version}, `{api.name}` returns `{new}`; before, it returned `{old}`."
                )
                self._flow.mention(node, "note", targets.since(version), advice)

    def _use(self, node: Node, api: Api, within: Targets, raises: str) -> None:
        if api.is_uneventful:
            return
        is_missing = self._require(node, api, f"`{api.name}`", api.present, within, raises)
        if api.record.is_deprecated and not is_missing and raises not in self._flow.caught:
            self._warn_of_name(node, api)

    def _require(
        self, node: Node, api: Api, subject: str, present: Targets, within: Targets, raises: str, keyword: str = ""
    ) -> bool:
        """Report the versions that lack something. Return whether any of them was asked about."""
        live = self._flow.live & within
        if not live & ~present:
            return False
        present &= _platforms(live)
        failing = targets.lacking(present, live) if present else 0
        if failing:
            shown = failing & self._flow.asked or failing
            phrase, needs = wording.lifetime(present, shown, self._stdlib.versions, api.record.patches.get(keyword, ()))
            record = api.record
            replacement = (
                record.cures.get(keyword, "") if keyword else record.workaround if needs else record.replacement
            )
            advice = record.advice(f"{subject} {phrase}.", replacement)
            self._flow.fail(node, raises, failing, advice, needs, "" if keyword else api.name.rpartition(".")[2])
        return bool(failing & self._flow.asked)

    def _unheard_of(self, node: Node, owner: Api, name: str, raises: str) -> None:
        dotted = f"{owner.name}.{wording.clipped(name)}"
        if not self._flow.live & owner.present or self._long_gone(node, dotted, raises):
            return
        if dotted not in self._unheard:
            self._unheard[dotted] = self._deny(owner, name, dotted)
        if advice := self._unheard[dotted]:
            self._flow.fail(node, raises, owner.present, advice, attribute=name)
        elif name.startswith("_") and raises not in self._flow.caught:
            self._warn_of_private(node, owner, name)

    def _warn_of_private(self, node: Node, owner: Api, name: str) -> None:
        """No source dates a private name, so only the running version can be spoken for."""
        dotted, here = f"{owner.name}.{wording.clipped(name)}", targets.of_versions([unlisted.RUNNING])
        if len(self._unheard) < _MOST_STUDIED and self._is_gone_here(owner, name):
            advice = Advice(dotted, f"`{dotted}` is private, and {unlisted.RUNNING} does not have it.")
            self._flow.mention(node, "warning", here & owner.present, advice, attribute=name)

    def _deny(self, owner: Api, name: str, dotted: str) -> Advice | None:
        is_studied = len(self._unheard) < _MOST_STUDIED
        if name.startswith("_") or (is_studied and unlisted.may_exist(owner, name)):
            return None
        message = f"`{dotted}` does not exist in any of {describe(self._stdlib.versions)}."
        nearest = wording.nearest_member(owner, name, self._flow.asked) if is_studied else ""
        return owner.record.advice(message, nearest)._replace(symbol=dotted)

    def _long_gone(self, node: Node, name: str, raises: str) -> bool:
        """A name that the stubs have forgotten, but whose removal the docs record."""
        record = self._stdlib.records.of(name)
        if record.removal:
            advice = record.advice(f"`{name}` was removed in {record.removal}.", record.replacement)
            self._flow.fail(node, raises, targets.since(record.removal), advice, attribute=name.rpartition(".")[2])
        return bool(record.removal or record.present)

    def _judge_arguments(self, api: Api, call: Call, problems: list[list[Mismatch]], *, is_exact: bool) -> None:
        known = targets.spread(api.symbol.callable_where())
        accepted = _where(api, [index for index, found in enumerate(problems) if not found])
        failing = targets.lacking(accepted, self._flow.live & known)
        if not failing:
            return
        keywords = api.symbol.parameters()
        refused = [
            name for name in call.keywords if failing & ~targets.spread(keywords.get(name, 0) | keywords.get("**", 0))
        ]
        for name in refused[:_MOST_KEYWORDS]:
            if name in keywords or "**" in keywords:
                self._require_keyword(api, call, name, targets.spread(keywords.get(name, 0) | keywords.get("**", 0)))
            elif is_exact:
                self._unheard_keyword(api, call, name, known)
        # A node of `ast` has always been able to start with fields missing, whatever the stubs say.
        if accepted and not refused and "ast.AST" not in api.ancestors:
            first = next(found[0] for index, found in enumerate(problems) if found and _where(api, [index]) & failing)
            shape = f"without `{first.parameter}`" if first.kind == "missing" else "with these arguments"
            subject = f"Support for calling `{api.name}` {shape}"
            self._require(call.node, api, subject, accepted, known, "TypeError", keyword="()")

    def _require_keyword(self, api: Api, call: Call, name: str, accepted: Targets) -> None:
        within = targets.spread(api.symbol.callable_where())
        present = within & accepted & ~api.unpatched(name)
        subject = f"The `{name}` keyword of `{api.name}`"
        self._require(_keyword_node(call, name), api, subject, present, within, "TypeError", keyword=name)

    def _unheard_keyword(self, api: Api, call: Call, name: str, known: Targets) -> None:
        removal = next((event.version for event in api.record.changes if name in event.lost), "")
        if not removal and unlisted.may_accept(api, name):
            return
        history = (
            f"was removed in {removal}" if removal else f"does not exist in any of {describe(targets.versions(known))}"
        )
        message = f"The `{wording.clipped(name)}` keyword of `{api.name}` {history}."
        near = "" if removal else wording.nearest(name, list(api.symbol.parameters()))
        advice = api.record.advice(message, f"{near}=" if near else api.record.cures.get(name, ""))
        self._flow.fail(_keyword_node(call, name), "TypeError", known, advice)

    def _warn_of_name(self, node: Node, api: Api) -> None:
        record = api.record
        if api.owner and api.owner.record.is_deprecated:
            return
        if not record.deprecated and not self._reaches_last_version(api):
            return
        advice = record.advice(wording.deprecation(api), record.replacement)
        affected = _between(record.deprecated or "3.0", record.withdrawn)
        self._flow.mention(node, "warning", affected & api.present, advice)

    def _reaches_last_version(self, api: Api) -> bool:
        """A deprecation of unknown age may be younger than the versions to which a guard confines the use."""
        return bool(self._flow.live & targets.of_versions(targets.versions(api.present)[-1:]))

    def _warn_of_overloads(self, node: Node, api: Api, fitting: range | tuple[int, ...]) -> bool:
        """The stubs mark some ways of calling as deprecated. Return whether this call was warned of."""
        marked = [index for index in fitting if _is_firm(api.overloads[index].deprecated)]
        if not marked:
            return False
        affected = _where(api, marked) & ~_where(api, [index for index in fitting if index not in marked])
        message = f"This use of `{api.name}` is deprecated: {api.overloads[marked[-1]].deprecated}"
        self._flow.mention(node, "warning", affected, api.record.advice(message))
        return bool(affected)

    def _remark(self, node: Node, api: Api, call: Call | None, *, is_warned: bool = False) -> None:
        for event in api.changes:
            later, is_deprecation = targets.since(event.version), event.kind == "use-deprecated"
            if not self._flow.live & later or (is_deprecation and is_warned):
                continue
            bearing = relevance.weigh(event, Use(api, call, self._flow, self._vocabulary))
            if bearing is Bearing.FATAL:
                self._flow.fail(node, "ValueError", later, wording.change(api, event))
            elif bearing is Bearing.RELEVANT and (is_deprecation or self._flow.crosses(event.version)):
                severity = "warning" if is_deprecation else "note"
                self._flow.mention(node, severity, _between(event.version, event.removal), wording.change(api, event))


def _between(first: str, end: str) -> Targets:
    return targets.since(first) & ~(targets.since(end) if end else 0)


def _is_firm(deprecation: str) -> bool:
    return bool(deprecation) and not deprecation.lower().startswith("soft")


def _where(api: Api, indexes: list[int]) -> Targets:
    where = 0
    for index in indexes:
        where |= api.overloads[index].where
    return targets.spread(where)


def _platforms(live: Targets) -> Targets:
    return targets.of_platforms(targets.platforms(live))


def _keyword_node(call: Call, name: str) -> Node:
    keywords = call.node.keywords if isinstance(call.node, ast.Call) else []
    return next((keyword for keyword in keywords if keyword.arg == name), call.node)
