"""Runs the manual's examples.

A page's ```python blocks, and the `$ askwell` lines of its ```console blocks, run in order as one script in
an empty folder. A block marked `title=NAME` is saved there as a file. One marked `no-run` is left out.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from commands_page import PAGE, commands, page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
COMMAND = re.compile(r"(?:^\$ |^|\| )askwell ([^|<>#&]*)")
# They wait for people, or take minutes.
NOT_RUN = re.compile(r"askwell (serve|reproduce|study(?!.*--(simulate|report)))\b|--spoken|--scheduler")
SHELL = f'set -o pipefail; askwell() {{ {shlex.quote(sys.executable)} -m askwell "$@"; }}; '

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


def blocks(text):
    """The language, marks, first line's index and lines of each."""
    for block in BLOCK.finditer(text):
        yield block[1], block[2].split(), text.count("\n", 0, block.start(3)), block[3].splitlines()


def script(text):
    """Each statement is on the line that it has in the page, so that a traceback points there."""
    lines, files = [""] * (text.count("\n") + 1), {}
    for language, marks, first, body in blocks(text):
        title = next((mark.removeprefix("title=") for mark in marks if mark.startswith("title=")), None)
        if title:
            content = "\n".join(body) + "\n"
            files.setdefault(title, content)
            lines[first] = f"__import__('pathlib').Path({title!r}).write_text({content!r}, encoding='utf-8')"
        elif language == "python" and "no-run" not in marks:
            lines[first : first + len(body)] = body
        elif language == "console" and "no-run" not in marks:
            for place, line in enumerate(body, first):
                if line.startswith("$ ") and COMMAND.search(line) and not NOT_RUN.search(line):
                    lines[place] = (
                        f"__import__('subprocess').run({['bash', '-c', SHELL + line[2:]]}, check=True)"
                    )
    return "\n".join(lines), files


@each_page
def test_the_examples_run(path, tmp_path):
    source, files = script(path.read_text(encoding="utf-8"))
    for name, content in (files | {f"{path.stem}_page.py": source}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    command = [sys.executable, f"{path.stem}_page.py"]
    run = subprocess.run(command, cwd=tmp_path, input="", capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout[-1000:] + run.stderr


@each_page
def test_every_command_shown_has_those_options(path):
    known = {
        words: {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}
        for words, command in commands()
    }
    for language, _, _, body in blocks(path.read_text(encoding="utf-8")):
        for line in body if language in ("console", "sh") else ():
            shown = COMMAND.search(line) if language == "sh" or line.startswith("$ ") else None
            if shown and (words := tuple(shown[1].split())) != ("--help",):
                options = known.get(words[:1]) or known.get(words[:2])
                assert options, line
                assert {word.split("=")[0] for word in words if word.startswith("--")} <= options, line


@each_page
def test_links_lead_somewhere(path):
    prose = BLOCK.sub("", path.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_page_of_commands_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run: python tests/commands_page.py"


def test_a_page_becomes_a_script_with_the_same_line_numbers():
    text = "```yaml title=a.yaml\na: 1\n```\n```python\nx = 1\n```\n```python no-run\ny\n```\n"
    source, files = script(text + "```console\n$ askwell check a.yaml\nFine.\n$ askwell serve a.yaml\n```\n")
    assert files == {"a.yaml": "a: 1\n"}
    assert [number for number, line in enumerate(source.splitlines(), 1) if line] == [2, 5, 11]
