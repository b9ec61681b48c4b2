"""An object's signature and docstring, with what it takes from its constructor and its base classes."""

import re
from collections.abc import Iterator

from stdlore.packages.static.attached import attached_to
from stdlore.packages.static.bindings import Binding
from stdlore.packages.static.objects import Object
from stdlore.packages.static.resolver import Resolver
from stdlore.readers.python.description import Description

_RECORD_DECORATORS = {"dataclass", "define", "frozen", "mutable"}
_PREFIXES = ("async", "classmethod", "staticmethod")
_HEAD_OVERLOADS = 3
_TEXT_SIGNATURE = re.compile(r"\A\w+\(.{0,2000}?\)\n--\n", re.DOTALL)  # Python itself takes this out of a C docstring.


def describe(resolver: Resolver, subject: Object, name: str) -> Description:
    """`name` is the one that it goes by in the text."""
    binding = subject.binding
    signatures, overloads = _signatures(resolver, subject, name)
    bases = binding.types if subject.kind == "class" else ()
    return Description(
        name, kind_of(subject), signatures, docstring_of(resolver, subject), overloads, bases, binding.deprecated
    )


def kind_of(subject: Object) -> str:
    in_class = subject.parent is not None and subject.parent.kind == "class"
    return {"function": "method", "data": "attribute"}.get(subject.kind, subject.kind) if in_class else subject.kind


def docstring_of(resolver: Resolver, subject: Object) -> str:
    own = _TEXT_SIGNATURE.sub("", subject.binding.docstring) or attached_to(resolver.finder, subject).docstring
    if subject.kind == "class":
        # Many classes describe their parameters in the constructor's docstring.
        made = [found.binding.docstring for name in ("__init__", "__new__") for found in subject.bound(name)[:1]]
        return "\n\n".join(dict.fromkeys(filter(None, [own, *made])))
    return own or next(filter(None, _overridden_docstrings(resolver, subject)), "")


def _overridden_docstrings(resolver: Resolver, subject: Object) -> Iterator[str]:
    if subject.parent and subject.parent.kind == "class":
        for ancestor in resolver.mro(subject.parent)[1:]:
            yield from (found.docstring for found in ancestor.binding.bound(subject.name.rpartition(".")[2]))


def _signatures(resolver: Resolver, subject: Object, name: str) -> tuple[list[str], list[str]]:
    """The signatures that head an entry, and the overloads that follow its text."""
    binding, short = subject.binding, name.rpartition(".")[2]
    if subject.kind == "class":
        head, tails = f"class {name}", _constructor(resolver, subject)
    elif subject.kind == "function":
        head, tails = " ".join([*(word for word in _PREFIXES if word in binding.flags), name]), binding
    else:
        return (
            ([], []) if subject.kind == "module" else ([_declaration(binding, name)], _calls(resolver, subject, short))
        )
    overloads = list(dict.fromkeys(tails.overloads))
    # Without an implementation, the last of many overloads is by custom the most general.
    is_whole = "overload" in tails.flags and 0 < len(overloads) <= _HEAD_OVERLOADS
    own = attached_to(resolver.finder, subject).signature
    first = [own] if own else overloads if is_whole else [tails.signature]
    return [head + tail for tail in first], [] if first == overloads else [short + tail for tail in overloads]


def _calls(resolver: Resolver, value: Object, short: str) -> list[str]:
    """How to call a module's value whose class has `__call__`, as NumPy's ufuncs are."""
    classes = resolver.classes_named(value) if value.parent and value.parent.kind == "module" else []
    methods = (
        found for cls in classes if cls for base in resolver.mro(cls) for found in base.binding.bound("__call__")
    )
    call = next((method for method in methods if method.kind == "function"), None)
    return [short + tail for tail in call.overloads or [call.signature]] if call else []


def _declaration(binding: Binding, name: str) -> str:
    text = f"{name}: {binding.signature}" if binding.signature else name
    if binding.kind == "property":
        return f"property {text}"
    return f"{text} = {binding.value}" if binding.value not in ("", "...") else text


def _constructor(resolver: Resolver, cls: Object) -> Binding:
    """A function that takes what the class takes. It has no signature where that is not known."""
    for ancestor in resolver.mro(cls):
        if written := _written_constructor(ancestor):
            return written._replace(
                signature=_no_result(written.signature), overloads=[*map(_no_result, written.overloads)]
            )
        if _is_record(ancestor):
            return Binding("function", signature=_fields(resolver.mro(ancestor)))
        is_generated = {"s", "attrs"}.intersection(ancestor.binding.flags)
        is_foreign = ancestor.kind == "stdlib" and not ancestor.name.startswith(("typing.", "abc."))
        if is_generated or is_foreign or None in resolver.classes_named(ancestor):
            break
    return Binding("function")


def _written_constructor(cls: Object) -> Binding | None:
    """`__init__`, unless it takes anything and `__new__` says more."""
    found = [binding for name in ("__init__", "__new__") for binding in cls.binding.bound(name)[:1]]
    functions = [binding for binding in found if binding.kind == "function"]
    return min(functions, key=lambda function: bool(re.match(r"\(\*\w", function.signature)), default=None)


def _is_record(cls: Object) -> bool:
    flags = cls.binding.flags
    decorated = bool(_RECORD_DECORATORS.intersection(flags)) and "init=False" not in flags
    return decorated or any(base.endswith("NamedTuple") for base in cls.binding.types)


def _fields(mro: list[Object]) -> str:
    """The parameters that a dataclass, an attrs class or a named tuple makes of its fields."""
    fields: dict[str, tuple[Binding, bool]] = {}
    for cls in filter(_is_record, reversed(mro)):
        by_keyword = "kw_only=True" in cls.binding.flags
        for name in cls.binding.scope:
            for binding in (binding for binding in cls.binding.bound(name) if "field" in binding.flags):
                by_keyword = by_keyword or binding.signature.endswith("KW_ONLY")
                fields[name] = binding, by_keyword or "kw_only=True" in binding.value
    taken = [(_field(name, field), by_keyword) for name, (field, by_keyword) in fields.items() if _is_taken(field)]
    keywords = [text for text, by_keyword in taken if by_keyword]
    return (
        f"({', '.join([*(text for text, by_keyword in taken if not by_keyword), *['*'] * bool(keywords), *keywords])})"
    )


def _is_taken(field: Binding) -> bool:
    return "init=False" not in field.value and not field.signature.endswith("KW_ONLY")


def _field(name: str, field: Binding) -> str:
    is_specifier = re.match(r"(?:\w+\.)?(?:[fF]ield|ib)\(", field.value)
    is_required = not field.value or (is_specifier and not re.search("default|factory", field.value))
    return f"{name}: {field.signature}" + ("" if is_required else f" = {field.value}")


def _no_result(signature: str) -> str:
    return re.sub(r"\) -> (?!.*\) -> ).*", ")", signature)
