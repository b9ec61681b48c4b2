"""Griffe's expressions and parameters as text."""

import griffe

from stdlore.text import shorten

Expression = griffe.Expr | str | None

_LONGEST_ANNOTATION = 300
_LONGEST_VALUE = 100
_WRAPPERS = {"Annotated", "ClassVar", "Final", "Optional"}


def signature_of(function: griffe.Function, *, is_bound: bool) -> str:
    """The parameters in brackets and the result. A bound method's first parameter is left out."""
    kinds = griffe.ParameterKind
    parameters = list(function.parameters)
    if is_bound and parameters and parameters[0].kind in (kinds.positional_only, kinds.positional_or_keyword):
        del parameters[0]
    parts = [_parameter(parameter, _mangled(parameter.name, function)) for parameter in parameters]
    order = [parameter.kind for parameter in parameters]
    if kinds.keyword_only in order and kinds.var_positional not in order:
        parts.insert(order.index(kinds.keyword_only), "*")
    if kinds.positional_only in order:
        parts.insert(order.count(kinds.positional_only), "/")
    result = annotation_text(function.returns)
    return f"({', '.join(parts)})" + (f" -> {result}" if result else "")


def annotation_text(annotation: Expression) -> str:
    """Without the metadata of `Annotated`, which some libraries fill with pages of text."""
    if isinstance(annotation, griffe.ExprSubscript) and _last_name(annotation.left) == "Annotated":
        annotation = _first(annotation.slice)
    return _one_line(annotation, _LONGEST_ANNOTATION)


def value_text(value: Expression) -> str:
    return _one_line(value, _LONGEST_VALUE)


def dotted(expression: Expression) -> str:
    """The name that an expression consists of, if it does."""
    text = str(expression) if isinstance(expression, griffe.ExprName | griffe.ExprAttribute) else ""
    return text if all(map(str.isidentifier, text.split("."))) else ""


def annotated_class(annotation: Expression) -> str:
    """The one class that an annotation names, apart from None."""
    if isinstance(annotation, griffe.ExprBinOp) and str(annotation.right) == "None":
        return annotated_class(annotation.left)
    if isinstance(annotation, griffe.ExprSubscript):
        wraps = _last_name(annotation.left) in _WRAPPERS
        return annotated_class(_first(annotation.slice)) if wraps else dotted(annotation.left)
    return dotted(annotation)


def constructed_classes(value: Expression) -> list[str]:
    """The class that a call makes. An accessor, such as pandas's `Series.str`, stands for the class it is given."""
    if not isinstance(value, griffe.ExprCall):
        return []
    given = value.arguments if "Accessor" in _last_name(value.function) else [value.function]
    return [*filter(None, map(dotted, given))]


def base_classes(base: Expression) -> list[str]:
    """What a class inherits from one of its written bases. A base that cannot be told is its own text."""
    if isinstance(base, griffe.ExprCall) and _last_name(base.function) == "with_metaclass":
        return [name for argument in base.arguments[1:] for name in base_classes(argument)]
    if isinstance(base, griffe.ExprCall) and _last_name(base.function) == "from_queryset":  # Django's managers.
        return [dotted(base.function).rpartition(".")[0], *map(dotted, base.arguments[:1])]
    return [annotated_class(base) or value_text(base)]


def _mangled(name: str, function: griffe.Function) -> str:
    """In a class, Python puts the class's name before a parameter's two leading underscores."""
    is_private = name.startswith("__") and not name.endswith("__")
    if is_private and isinstance(function.parent, griffe.Class) and str(function.filepath).endswith(".py"):
        return f"_{function.parent.name.lstrip('_')}{name}"
    return name


def _parameter(parameter: griffe.Parameter, name: str) -> str:
    kinds = griffe.ParameterKind
    stars = "*" if parameter.kind is kinds.var_positional else "**" if parameter.kind is kinds.var_keyword else ""
    annotation, default = annotation_text(parameter.annotation), "" if stars else value_text(parameter.default)
    text = f"{stars}{name}: {annotation}" if annotation else stars + name
    return text + (f" = {default}" if annotation else f"={default}") if default else text


def _one_line(expression: Expression, limit: int) -> str:
    return "" if expression is None else shorten(str(expression).replace("\n", " "), limit)


def _first(expression: Expression) -> Expression:
    return expression.elements[0] if isinstance(expression, griffe.ExprTuple) and expression.elements else expression


def _last_name(expression: Expression) -> str:
    return dotted(expression).rpartition(".")[2]
