"""Gathers the commands, and turns errors into messages."""

import importlib
import pkgutil
import sys
from io import TextIOWrapper
from typing import cast

import typer

from askwell.cli import commands
from askwell.errors import AskwellError


def build() -> typer.Typer:
    # Help is plain text: Rich would take longer to import than all the rest.
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"max_content_width": 110},
    )

    @app.callback()
    def askwell() -> None:
        """Learn when a voice or text agent should trust, echo, confirm, ask again or hand over."""

    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        name = module.name.rstrip("_")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name, short_help=command.__doc__)(command)  # or a long one is cut short
    return app


def main() -> None:
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        build()(prog_name="askwell")
    except AskwellError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
