"""YAML as its author typed it: every scalar is text, and every key and item knows its line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from askwell.errors import AskwellError

LARGEST_FILE = 20_000_000  # bytes
MOST_NODES = 1_000_000  # with every alias written out
DEEPEST = 64

type Where = Sequence[str | int]  # keys and positions, from the top of a document


class _Mapping(dict[str, Any]):
    lines: dict[str, int]


class _List(list[Any]):
    lines: list[int]


@dataclass(frozen=True)
class Document:
    """`content` is dicts, lists and strings, with None for a key that has no value."""

    path: Path
    content: Any

    def line(self, where: Where) -> int:
        """The line of a key or item, or of the nearest thing around it that is in the file."""
        node, line = self.content, 1
        for step in where:
            if isinstance(node, _List) and isinstance(step, str):
                # A list of names may stand for a mapping.
                for item, item_line in zip(node, node.lines, strict=True):
                    if item == step or (isinstance(item, _Mapping) and step in item):
                        node, line = item, item_line
                        break
            if isinstance(node, _List | _Mapping):
                with suppress(LookupError, TypeError):
                    node, line = node[step], node.lines[step]  # type: ignore[index]
        return line

    def error(self, where: Where, cause: str, fix: str = "") -> AskwellError:
        return AskwellError(cause, fix, self.path, self.line(where))


def check_file(path: Path) -> None:
    if not path.is_file():
        cause = "this is not a file." if path.exists() else "there is no such file."
        raise AskwellError(cause, "Check the path.", path)


def read_text(path: Path, largest: int) -> str:
    check_file(path)
    if path.stat().st_size > largest:
        raise AskwellError(f"the file is over the limit of {largest // 10**6} MB.", "Make it smaller.", path)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AskwellError("this is not UTF-8 text.", "Save the file as UTF-8.", path, line) from None


def read_yaml(path: str | Path) -> Document:
    path = Path(path)
    text = read_text(path, LARGEST_FILE)
    try:
        return Document(path, _Composer(path, yaml.parse(text, yaml.CBaseLoader)).document())
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        fix = "Remove it, and save the file as UTF-8."
        raise AskwellError("there is a control character in this line.", fix, path, line) from None


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> AskwellError:
    # What is wrong with an unclosed bracket or quote is where it opens, not where the reader gave up.
    unclosed = any(word in (error.context or "") for word in ("flow", "quoted", "simple key"))
    mark = error.context_mark if unclosed else error.problem_mark
    line = mark.line + 1 if mark else 1
    if "\t" in "".join(text.split("\n")[line - 1 : line]):
        fix = "Indent with spaces, not tabs."
    elif re.search(r"(?m)^ *\xa0|:\xa0", text):
        fix = "Retype the no-break spaces, which come with text copied from a page, as plain ones."
    elif unclosed:
        fix = (
            "Close each bracket and quote, follow each key with ': ', and quote text that holds { } [ ] or :."
        )
    else:
        fix = "Check the indentation, and quote text that starts with { or holds ': '."
    return AskwellError(f"this is not valid YAML: {error.problem}.", fix, path, line)


class _Composer:
    """Builds the content from the parser's events, so that limits apply before anything is expanded."""

    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self.path, self.events = path, events
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.nodes = 0

    def error(self, event: Any, cause: str, fix: str) -> AskwellError:
        return AskwellError(cause, fix, self.path, event.start_mark.line + 1)

    def document(self) -> Any:
        content = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent) and not _is_null(event):
                if content is not None:
                    raise self.error(event, "a second YAML document starts here.", "Remove the --- above it.")
                content = self.node(event, 0)
        return content

    def node(self, event: Any, depth: int) -> Any:
        if depth > DEEPEST:
            raise self.error(event, f"this is nested more than {DEEPEST} deep.", "Flatten it.")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                fix = f"Define &{event.anchor} earlier, outside this value, or quote the text."
                raise self.error(event, f"*{event.anchor} refers to nothing that is complete yet.", fix)
            content, size = self.anchors[event.anchor]
            self.count(event, size)
            return content
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self.error(event, f"the tag {event.tag} is not allowed.", "Remove it, or quote the text.")
        before = self.nodes
        if isinstance(event, yaml.ScalarEvent):
            content = event.value
            self.count(event, 1 + len(content) // 100)
        else:
            self.count(event, 1)
            content = self.mapping(depth) if isinstance(event, yaml.MappingStartEvent) else self.items(depth)
        if event.anchor:
            self.anchors[event.anchor] = content, self.nodes - before
        return content

    def count(self, event: Any, nodes: int) -> None:
        self.nodes += nodes
        if self.nodes > MOST_NODES:
            cause = f"the file expands to more than the limit of {MOST_NODES:,} values."
            raise self.error(event, cause, "Use fewer aliases, and keep long lists in a table.")

    def items(self, depth: int) -> _List:
        items = _List()
        items.lines = []
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.append(self.node(event, depth + 1))
            items.lines.append(event.start_mark.line + 1)
        return items

    def mapping(self, depth: int) -> _Mapping:
        mapping = _Mapping()
        mapping.lines = {}
        merged: list[Any] = []
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self.node(event, depth + 1)
            if not isinstance(key, str):
                raise self.error(event, "a key must be plain text.", "Quote text that holds { } or [ ].")
            if key in mapping:
                cause = f"{key} is repeated: it is also on line {mapping.lines[key]}."
                raise self.error(event, cause, "Remove or rename one of them.")
            start = next(self.events)
            value = self.node(start, depth + 1)
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
                if not all(isinstance(other, _Mapping) for other in merged):
                    raise self.error(event, "<< can merge only mappings.", "Write it as <<: *name.")
            else:
                mapping[key] = None if _is_null(start) else value
                mapping.lines[key] = event.start_mark.line + 1
        for other in merged:
            for key in other:
                mapping.setdefault(key, other[key])
                mapping.lines.setdefault(key, other.lines[key])
        return mapping


def _is_null(event: Any) -> bool:
    return isinstance(event, yaml.ScalarEvent) and not event.style and event.value in ("", "~", "null")
