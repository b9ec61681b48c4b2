"""The API objects that mkdocstrings writes into MkDocs pages."""

from selectolax.lexbor import LexborNode

from stdlore.model import Name
from stdlore.readers import blocks, definitions, sphinx
from stdlore.readers.parsing import classes_of, text_of
from stdlore.readers.walker import BlockReader, Walker

_KINDS = {"doc-class": "class", "doc-function": "function", "doc-method": "method", "doc-attribute": "attribute"}
_KINDS |= {"doc-type_alias": "type", "doc-module": "module"}
_PREFIXES = ("abstractmethod", "async", "classmethod", "staticmethod", "property")


def _object(walker: Walker, node: LexborNode, classes: list[str]) -> None:
    children = list(node.iter())
    heads = [child for child in children if "doc-contents" not in classes_of(child)]
    bodies = [child for child in children if "doc-contents" in classes_of(child)]
    name = next(filter(None, (head.id for head in heads)), "")
    kind = next((_KINDS[name] for name in classes if name in _KINDS), "object")
    walker.flush_lead()
    if not name:
        walker.flow(node)
    elif kind == "module":
        _module(walker, name, heads, bodies)
    else:
        _member(walker, name, kind, heads, bodies)


def _module(walker: Walker, name: str, heads: list[LexborNode], bodies: list[LexborNode]) -> None:
    walker.builder.anchor(name)
    for head in heads:
        walker.block(head)
    walker.builder.names.append(Name(name, "py:module", name))
    definitions.describe(walker, bodies)


def _member(walker: Walker, name: str, kind: str, heads: list[LexborNode], bodies: list[LexborNode]) -> None:
    builder = walker.builder
    labels = [text_of(label) for head in heads for label in head.css(".doc-label")]
    if "property" in labels:
        kind = "property"
    elif kind == "function" and builder.current.kind == "class":
        kind = "method"
    prefix = "".join(f"{word} " for word in (["class"] if kind == "class" else _PREFIXES) if word in [*labels, kind])
    signatures = [text if text.startswith(prefix) else prefix + text for text in _signatures(heads) or [name]]
    with builder.entry(kind, name, builder.free_anchor(name, name), signatures):
        builder.name(name, f"py:{kind}")
        for head in heads:
            walker.inline.anchors_within(head)
        builder.signatures(signatures)
        definitions.describe(walker, bodies)


def _signatures(heads: list[LexborNode]) -> list[str]:
    """Code blocks under the heading, else the heading's own code."""
    separate = [pre for head in heads for pre in head.css("pre")]
    headings = [head for head in heads if "doc-heading" in classes_of(head)]
    inline = [child for head in headings for child in head.iter() if child.tag == "code"]
    return [text for code in separate or inline if (text := sphinx.signature(code.text()))]


def prepare(content: LexborNode) -> None:
    """A class's source repeats every docstring, so it goes after the members."""
    for source in content.css(".doc-contents > .doc-source"):
        if source.parent is not None:
            source.parent.insert_child(source, move=True)


CLASSES: dict[str, BlockReader] = {"doc-object": _object, "doc-source": blocks.frame}
