"""The table of commands, and the one place where errors become messages and exit statuses."""

import importlib
import os
import sys
from typing import Annotated

import typer

from stdlore import __version__
from stdlore.errors import NotFoundError, StdloreError
from stdlore.text import printable

COMMANDS = {
    "lookup": "read:lookup",
    "search": "read:search",
    "compare": "history:compare",
    "whatsnew": "history:whatsnew",
    "check": "check:check",
    "package": "package:package",
    "build-index": "build:build_index",
    "add": "sites:add",
    "refresh": "sites:refresh",
    "list": "docsets:list_docsets",
    "remove": "docsets:remove",
    "reindex": "docsets:reindex",
    "embed": "embed:embed",
    "export": "bundles:export",
    "import": "bundles:import_",
    "validate-corpus": "docsets:validate_corpus",
    "serve": "serve:serve",
    "setup": "setup:setup",
    "doctor": "doctor:doctor",
}
# A query may start with a dash, as `-X importtime` does.
_TAKES_DASHES = {"lookup", "search"}


def run(arguments: list[str]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding="utf-8", errors="replace")
    try:
        _configure_logging()
        create_app(arguments[0] if arguments else "")(arguments, prog_name="stdlore")
    except StdloreError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(1 if isinstance(error, NotFoundError) else 2)


def create_app(only: str = "") -> typer.Typer:
    """With the one command that is about to run, when that is known, since each costs time to load."""
    app = typer.Typer(no_args_is_help=True, add_completion=only not in COMMANDS, pretty_exceptions_enable=False)
    app.callback()(_stdlore)
    for name in [only] if only in COMMANDS else COMMANDS:
        module, _, function = COMMANDS[name].partition(":")
        command = getattr(importlib.import_module(f"stdlore.cli.{module}"), function)
        app.command(name, context_settings={"ignore_unknown_options": name in _TAKES_DASHES})(command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"stdlore {__version__}")
        raise typer.Exit


def _stdlore(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Offline, version-exact Python documentation. Start with `stdlore build-index`."""


def _configure_logging() -> None:
    if level := os.environ.get("STDLORE_LOG_LEVEL", "").strip().upper():
        import logging

        if level not in logging.getLevelNamesMapping():
            raise StdloreError(f"STDLORE_LOG_LEVEL is {level!r}.", "Use debug, info, warning or error.")
        logging.basicConfig(format="%(asctime)s %(name)s %(levelname)s %(message)s", stream=sys.stderr)
        # Only our own loggers: the HTTP libraries would log addresses with their credentials.
        logging.getLogger("stdlore").setLevel(level)
