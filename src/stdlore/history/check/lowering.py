"""Rewrite syntax from Python 3.12 on into syntax that 3.11 parses, leaving every expression where it stood.

This is a script, run by `parsing`. It reads a JSON string, and writes the new text and the features that it found.
"""

import ast
import json
import re
import sys

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

_Text = cst.FormattedString | cst.TemplatedString | cst.ConcatenatedString
_Field = cst.FormattedStringExpression | cst.TemplatedStringExpression


class _Lowering(cst.CSTVisitor):
    def __init__(self, source: str) -> None:
        self.module = cst.parse_module(source)
        self.places = MetadataWrapper(self.module, unsafe_skip_copy=True).resolve(PositionProvider)
        self.text = list(source)
        self.features: list[tuple[str, int, int]] = []
        self._source = source
        self._line_starts = [0, *(index + 1 for index, character in enumerate(source) if character == "\n")]

    def on_visit(self, node: cst.CSTNode) -> bool:
        match node:
            case cst.FunctionDef() | cst.ClassDef() if node.type_parameters:
                self._lower_generic(node, node.type_parameters)
            case cst.TypeAlias():
                self._lower_alias(node)
            case cst.ExceptHandler() | cst.ExceptStarHandler() if isinstance(node.type, cst.Tuple):
                self._lower_handler(node.type)
            case cst.FormattedString() | cst.TemplatedString() | cst.ConcatenatedString():
                self._lower_text(node)
                return False
        return not isinstance(node, cst.TypeParameters)

    def _lower_generic(self, node: cst.FunctionDef | cst.ClassDef, parameters: cst.TypeParameters) -> None:
        """`def f[T](x)` becomes `def f(   x)`, and `class C[T]:` becomes `class C( ):`."""
        self._found("type-parameters", parameters.params[0])
        self._note_defaults(parameters)
        start, end = self._span(parameters.lbracket)[0], self._span(parameters.rbracket)[1]
        if isinstance(node, cst.FunctionDef) or isinstance(node.lpar, cst.LeftParen):
            self._blank(start, self._source.index("(", end) + 1, "(")
        else:
            self._blank(start, end, "(")
            self.text[end - 1] = ")"

    def _lower_alias(self, node: cst.TypeAlias) -> None:
        """`type A[T] = x` becomes `(    A  ) = x`."""
        self._found("type-statement", node)
        (start, _), (_, name_end) = self._span(node), self._span(node.name)
        self._blank(start, start + len("type"), "(")
        if node.type_parameters:
            self._note_defaults(node.type_parameters)
            end = self._span(node.type_parameters.rbracket)[1]
            self._blank(name_end, end, "")
            self.text[end - 1] = ")"
        else:
            self.text[name_end - 1] += ")"
            self.text[start + len("type")] = ""

    def _note_defaults(self, parameters: cst.TypeParameters) -> None:
        for parameter in parameters.params:
            if parameter.default:
                self._found("type-defaults", parameter)

    def _lower_handler(self, classes: cst.Tuple) -> None:
        if not classes.lpar:
            self._found("bare-except-list", classes)
            start, end = self._span(classes)
            self.text[start - 1] = "(" if self.text[start - 1] == " " else self.text[start - 1] + "("
            self.text[end - 1] += ")"

    def _lower_text(self, node: _Text) -> None:
        """`f"{a} and {b}"` becomes `(0(a)     (b))`: the same expressions, in a value of no known type."""
        start, end = self._span(node)
        if _parses(self._source[start:end]):
            return
        parts = _parts(node)
        fields = [field for part in parts for field in _fields(part)]
        if any(isinstance(part, cst.TemplatedString) for part in parts):
            self._found("t-string", node)
        elif sys.version_info < (3, 12):
            self._found("f-string", node)
        self._blank(start, end, "(")
        self.text[start + 1], self.text[end - 1] = "0", ")"
        for field in fields:
            self._keep(field)

    def _keep(self, field: _Field) -> None:
        start, end = self._span(field.expression)
        self.text[start:end] = self._source[start:end]
        field.expression.visit(self)
        self.text[self._span(field)[0]] = "("
        while self._source[end] == "\n":
            end += 1
        self.text[end] = ")"

    def _blank(self, start: int, end: int, first: str) -> None:
        self.text[start:end] = ["\n" if character == "\n" else " " for character in self._source[start:end]]
        self.text[start] = first or self.text[start]

    def _span(self, node: cst.CSTNode) -> tuple[int, int]:
        start, end = self.places[node].start, self.places[node].end
        return self._line_starts[start.line - 1] + start.column, self._line_starts[end.line - 1] + end.column

    def _found(self, feature: str, node: cst.CSTNode) -> None:
        start = self.places[node].start
        self.features.append((feature, start.line, start.column + 1))


def _parts(node: cst.BaseExpression) -> list[cst.BaseExpression]:
    return [node.left, *_parts(node.right)] if isinstance(node, cst.ConcatenatedString) else [node]


def _fields(node: cst.CSTNode) -> list[_Field]:
    """The replacement fields of a string, with those inside their format specifications."""
    inner = getattr(node, "parts", None) or getattr(node, "format_spec", None) or ()
    return [field for part in inner if isinstance(part, _Field) for field in (part, *_fields(part))]


def _parses(expression: str) -> bool:
    try:
        ast.parse(f"({expression})")
    except SyntaxError:
        return False
    return True


def _answer(source: str) -> dict[str, object]:
    # libcst drops the spaces in `{a!r }`, which would shift every later column of the line.
    lowering = _Lowering(re.sub(r"(![sra])( +)(?=[:}])", r"\2\1", source))
    lowering.module.visit(lowering)
    return {"text": "".join(lowering.text), "features": lowering.features}


if __name__ == "__main__":
    json.dump(_answer(json.load(sys.stdin)), sys.stdout)
