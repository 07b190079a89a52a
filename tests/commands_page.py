"""Writes docs/commands.md from the commands themselves: `python tests/commands_page.py`."""

from pathlib import Path

import typer

from askwell.cli.app import build

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

`askwell COMMAND --help` says the same as this page, which `python tests/commands_page.py` writes.
An error goes to standard error, with a non-zero exit status. A command that needs a strategy which has not
been learnt yet learns it, and keeps it in the cache folder (`ASKWELL_CACHE`, or the user's own).

Many commands share these:
"""
SHARED_BY = 3


def commands(group=None, path=()):
    """Each command, by the words that call it."""
    group = group or typer.main.get_command(build())
    for name, command in sorted(group.commands.items()):
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def spelling(parameter):
    if parameter.param_type_name == "option":
        return " / ".join([*parameter.opts, *parameter.secondary_opts])
    return (parameter.metavar or parameter.name.upper()).replace("[", "").replace("]", "")


def row(parameter):
    default = parameter.default
    shown = parameter.show_default and default is not None and default is not False
    default = f" Default: {'on' if default is True else default}." if shown else ""
    required = " Required." if parameter.required and parameter.param_type_name == "option" else ""
    meaning = f"{parameter.help or ''}{default}{required}".strip().replace("|", "\\|")
    return f"| `{spelling(parameter)}` | {meaning} |"


def table(rows):
    return ["| Argument | Meaning |", "|---|---|", *rows, ""] if rows else []


def page():
    found = dict(commands())
    rows = [row(parameter) for command in found.values() for parameter in command.params]
    shared = [each for each in dict.fromkeys(rows) if rows.count(each) >= SHARED_BY]
    lines = [OPENING, *table(shared)]
    for words, command in found.items():
        arguments = [
            spelling(each) if each.required else f"[{spelling(each)}]"
            for each in command.params
            if each.param_type_name == "argument"
        ]
        options = [each for each in command.params if each.param_type_name == "option"]
        usual = ", ".join(f"`{each.opts[0]}`" for each in options if row(each) in shared)
        lines += [
            f"## {' '.join([*words, *arguments])}",
            "",
            command.help + (usual and f" Takes {usual}."),
            "",
        ]
        lines += table([row(each) for each in command.params if row(each) not in shared])
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
