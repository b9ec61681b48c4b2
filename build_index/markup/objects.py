"""Kinds of object that Sphinx lacks: opcodes, debugger commands, monitoring events, fixers, coroutines."""

import re

from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.domains.python import PyFunction, PyMethod
from sphinx.environment import BuildEnvironment

# The directive, the kind of object that it describes, and the word before its signature.
_PREFIXED = (
    ("awaitablefunction", "function", "awaitable"),
    ("awaitablemethod", "method", "awaitable"),
    ("coroutinefunction", "function", "coroutine"),
    ("coroutinemethod", "method", "coroutine"),
    ("abstractmethod", "method", "abstractmethod"),
)


def _prefixed(kind: str, word: str) -> type:
    class Prefixed(PyFunction if kind == "function" else PyMethod):  # pyright: ignore[reportGeneralTypeIssues]
        def run(self) -> list:
            self.name = f"py:{kind}"
            return super().run()

        def handle_signature(self, sig: str, signode: addnodes.desc_signature) -> tuple[str, str]:
            names = super().handle_signature(sig, signode)
            signode.insert(0, addnodes.desc_annotation("", f"{word} "))
            return names

    return Prefixed


def _opcode(_env: BuildEnvironment, signature: str, node: addnodes.desc_signature) -> str:
    name, _, rest = (part.strip() for part in signature.partition("("))
    node += addnodes.desc_name(name, name)
    if argument := rest.rpartition(")")[0]:
        node += addnodes.desc_parameterlist("", "", addnodes.desc_parameter(argument, argument))
    return name


def _debugger_command(_env: BuildEnvironment, signature: str, node: addnodes.desc_signature) -> str:
    command, arguments = re.findall(r"([a-z()!]*)\s*(.*)", signature)[0]
    node += addnodes.desc_name(command, command)
    if arguments:
        node += addnodes.desc_addname(arguments, f" {arguments}")
    return re.sub(r"[()]", "", command)


def _monitoring_event(_env: BuildEnvironment, name: str, node: addnodes.desc_signature) -> str:
    node += [addnodes.desc_addname("", "sys.monitoring.events."), addnodes.desc_name(name, name)]
    return name


def register(app: Sphinx) -> None:
    for directive, kind, word in _PREFIXED:
        app.add_directive_to_domain("py", directive, _prefixed(kind, word))
    app.add_object_type("opcode", "opcode", "%s (opcode)", _opcode)
    app.add_object_type("pdbcommand", "pdbcmd", "%s (pdb command)", _debugger_command)
    app.add_object_type("monitoring-event", "monitoring-event", "%s (monitoring event)", _monitoring_event)
    app.add_object_type("2to3fixer", "2to3fixer", "%s (2to3 fixer)")
