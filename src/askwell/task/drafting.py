"""Writes task files, and drafts one from a table."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from askwell.errors import AskwellError, warn
from askwell.files import write_whole
from askwell.task.columns import PRICE, BadCell, choices, is_blank, is_stamp, is_ticked, read_column
from askwell.task.definitions import MOST_VALUES
from askwell.task.grids import Grid
from askwell.task.model import Slot, SlotType
from askwell.task.sources import read_database, read_file
from askwell.task.spelling import fold_name, is_duration, spoken, whole_words
from askwell.task.tables import texts_of
from askwell.task.values import read_number

MOST_DRAFTED_SLOTS = 8

_LENIENT = {"any": True, "relax": True}
_IDENTIFIER = re.compile(r"(^| )(id|index|key|uuid|code|no|ref|sku)$")
_DETAIL = whole_words(
    r"(tele|cell)?phone(s|no|number)?|tel|mobile|fax|[a-z]*addr(ess(es)?)?|post ?codes?|zip(code)?|e?mails?"
    r"|urls?|websites?|(description|note|comment)s?|^l(at|on|ng)(itude|gitude)?$|created|updated|modified"
)
_WHEN = re.compile(r"\b(day|weekday|date|time)\b")
_CLOCK = re.compile(r":|[ap]\.?m", re.IGNORECASE)
_WHOLE = re.compile(r"\d+([.,]00?)?")
_ENDING = whole_words(r"arriv[a-z]*|ends?|until|finish(es|ed|ing)?|clos(e[sd]?|ing|etime)")
_CAPACITY = whole_words("sleeps|seats|capacity|spaces|places|(in)?stock|left|max|maximum")
_SINCE = re.compile(r"\bavailable from\b")
_UPPER_LIMIT = re.compile(f"{PRICE.pattern}|{whole_words('distance|duration|mileage').pattern}")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        short = len(str(data)) < 80 and not any(isinstance(part, dict) for part in data.values())
        return self.represent_mapping("tag:yaml.org,2002:map", data.items(), flow_style=short)


_Dumper.add_representer(dict, _Dumper.represent_dict)


def write_task(
    document: dict[str, Any], path: str | Path, notes: Sequence[str] = (), replace: bool = True
) -> None:
    """`notes` become comments at the top."""
    text = yaml.dump(
        document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110
    )
    comments = "".join(f"# {''.join(c if c.isprintable() else ' ' for c in note)}\n" for note in notes)
    path, content = Path(path), (comments + text).encode()
    if not replace and path.exists() and path.read_bytes() != content:
        cause = "this file exists already, and may hold somebody's edits."
        raise AskwellError(cause, "Choose another --out, or add --force.", path)
    write_whole(path, content)


def safe_name(text: str) -> str:
    return re.sub(r"\W+", "_", spoken(text)).strip("_")[:100]


def draft_task(table: str, out: Path, name: str | None = None) -> dict[str, Any]:
    """A search over a table, for a task file at `out`. `name` picks a sheet or a database's table."""
    if "://" in table and not table.startswith("sqlite:///"):
        grid, title = read_database(table, name, Path()), name or "search"
        source: dict[str, str] = {"url": table}
    else:
        path = Path(table.removeprefix("sqlite:///"))
        grid = read_database(table, name, Path()) if "://" in table else read_file(path, name)
        title, place = (
            name or path.stem,
            os.path.relpath(path.parent.resolve() / path.name, out.parent.resolve()),
        )
        source = {"url": f"sqlite:///{place}"} if "://" in table else {"file": Path(place).as_posix()}
    warn(grid.doubts)
    goal = {"table": source | {"name": name} if name else next(iter(source.values())), **_draft_goal(grid)}
    return {"name": spoken(title).capitalize() or "Search", "goals": {safe_name(title) or "search": goal}}


def _draft_goal(grid: Grid) -> dict[str, Any]:
    if not any(grid.columns.values()):
        raise AskwellError("the table has no rows.", "Add some below the header.", grid.source)
    texts = {name: [text for text in texts_of(cells) if text] for name, cells in grid.columns.items()}
    plain = [name for name in texts if texts[name] and safe_name(name) and not {"{", "}"} & set(name)]
    if not plain:
        raise AskwellError("no column has plain values.", "Add a column of text or numbers.", grid.source)
    if any(read_number(name) is not None for name in plain) and any(name in texts[name] for name in plain):
        cause = f"the table has no header: its first line, {', '.join(plain)[:60]}, is like the others."
        raise AskwellError(cause, "Add a line above it that names the columns.", grid.source)
    values = {name: choices(texts[name]) for name in plain}
    title = max(plain, key=lambda name: _naming_merit(name, values[name], len(grid.columns[name])))
    searchable = [
        name
        for name in plain
        if (name != title or 2 * len(values[name]) <= len(texts[name]))
        and (1 < len(values[name]) <= MOST_VALUES or is_ticked(values[name]))
        and not _IDENTIFIER.search(spoken(name))
        and not _DETAIL.search(spoken(name))
        and not (is_duration(name) and ":" in values[name][0])
        and len(" ".join(values[name]).split()) <= 4 * len(values[name])
    ]
    slots = {name: _draft_slot(name, values[name], grid) for name in searchable}
    useful = [name for name in searchable if _is_useful(slots[name], values[name], grid.columns[name])]
    # Each slot lengthens the call, so amounts are searched only where little else is.
    kinds = [name for name in useful if not _is_amount(name, slots[name])]
    useful = kinds if len(kinds) >= 3 else useful
    asked = (useful or searchable or [title])[:MOST_DRAFTED_SLOTS]
    named = _with_names({name: slots.get(name, {"any": True}) for name in asked})
    stamped = [
        key for key, (name, slot) in named.items() if slot.get("type") == "date" and _has_times(values[name])
    ]
    if len(stamped) == 1 and not {"day", "time"} & set(map(fold_name, [*grid.columns, *named])):
        name, slot = named.pop(stamped[0])
        named |= {"day": (name, slot), "time": (name, {"type": "time", "match": "at_least", **_LENIENT})}
    return {
        "slots": {
            key: slot if key == name else {"column": name, **slot} for key, (name, slot) in named.items()
        },
        "offer": ", ".join([f"{{{title}}}", *(f"{spoken(n)} {{{n}}}" for n in asked[:4] if n != title)])
        + ".",
        "details": [
            name
            for name in grid.columns
            if name != title and name not in asked and spoken(name).split()[-1:] != ["id"]
        ],
    }


def _with_names(slots: dict[str, dict[str, Any]]) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each column and its slot, by a name of its own. "Price (£)" and "Price (€)" would have the same."""
    names = [column if column.isidentifier() else safe_name(column) for column in slots]
    named: dict[str, tuple[str, dict[str, Any]]] = {}
    for name, (column, slot) in zip(names, slots.items(), strict=True):
        if names.count(name) > 1:
            slot = {"label": spoken(column), **slot}
            free = (f"{name[:90]}_{number}" for number in range(1, len(names) + 1))
            name = next(each for each in free if each not in names and each not in named)
        named[name] = column, slot
    return named


def _is_amount(column: str, slot: dict[str, Any]) -> bool:
    return slot.get("type") == "number" and "match" in slot and not _CAPACITY.search(spoken(column))


def _has_times(dates: Sequence[str]) -> bool:
    with suppress(BadCell):
        return all(map(is_stamp, dates)) and bool(read_column(Slot("", "", "time"), dates))
    return False


def _is_useful(slot: dict[str, Any], values: Sequence[str], cells: Sequence[Any]) -> bool:
    """A column is worth asking about if most rows fill it, and its values repeat or have an order."""
    filled = sum(count for text, count in Counter(texts_of(cells)).items() if not is_blank(text))
    repeats = len(values) <= max(filled / 2, min(filled - 1, 12))
    return 2 * filled >= len(cells) and (repeats or "type" in slot)


def _naming_merit(name: str, values: Sequence[str], rows: int) -> tuple[float, ...]:
    """How well a column tells a caller which row is meant."""
    words = spoken(name)
    worded = sum(any(map(str.isalpha, value)) for value in values[:100]) > len(values[:100]) / 2
    named = bool(re.search(r"\b(name|title)\b", words))
    telling = not (_DETAIL.search(words) or _IDENTIFIER.search(words) or _WHEN.search(words))
    return named, worded and telling, not _DETAIL.search(words), worded, round(len(values) / rows, 1)


def _draft_slot(column: str, values: Sequence[str], grid: Grid) -> dict[str, Any]:
    def reads_as(kind: SlotType) -> bool:
        try:
            read_column(Slot(column, column, kind, column=column), values, grid.semicolons)
        except BadCell as bad:
            if bad.ambiguous:
                row = texts_of(grid.columns[column]).index(bad.text)
                raise grid.error(row, f"column {column}: {bad.cause}", bad.fix) from None
            return False
        return True

    words, slot = spoken(column), dict(_LENIENT)
    if reads_as("yesno"):
        return {"type": "yesno", **slot}
    known = [value for value in values if not is_blank(value, typed=True)]
    short = all(len(value) < 12 and not is_stamp(value) for value in known)
    if any(map(_CLOCK.search, known)) and short and reads_as("time"):
        return {"type": "time", "match": "at_most" if _ENDING.search(words) else "at_least", **slot}
    if reads_as("date"):
        return {"type": "date", **({"match": "at_most"} if _SINCE.search(words) else {}), **slot}
    if not any(re.match(r"0\d|\d+[^\W\d]", value) for value in values) and reads_as("number"):
        exact = not (_UPPER_LIMIT.search(words) or _CAPACITY.search(words))
        if exact and len(known) <= 12 and all(map(_WHOLE.fullmatch, known)):
            return {"type": "number", "whole": True, **slot}
        return {"type": "number", "match": "at_most" if _UPPER_LIMIT.search(words) else "at_least", **slot}
    return slot
