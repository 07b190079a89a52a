"""Reads a log of calls, one call at a time, in the terms of a task."""

import gzip
import io
import json
import logging
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from askwell.errors import AskwellError, suggest
from askwell.runtime.hearing import tidied
from askwell.runtime.privacy import MASK
from askwell.task.acts import LOG_VERSION, Act, check_acts, check_names, check_turn
from askwell.task.model import Task
from askwell.task.spelling import fold
from askwell.task.values import InvalidValue, coerce, read_date

LONGEST_LINE = 64 * 2**20  # characters; also the limit for a whole file that is not one call to a line

_SHAPE = 'A call is {"id", "turns": [{"agent": [acts], "caller": turn}]}.'
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]\ufeff]*")
_SCALAR = str | int | float
# The agent's acts that bear on the caller's answer, with the fields that they need.
_AGENT_ACTS: dict[str, dict[str, Any]] = {
    **{kind: {} for kind in ("request", "propose", "sorry")},
    **{kind: {"slot": str, "value": _SCALAR} for kind in ("confirm", "echo")},
    **{kind: {"values": dict} for kind in ("nomatch", "done", "pending")},
    "select": {"slot": str, "values": list},
    "which": {"slots": list},
    "relax": {"slot": str},
    "menu": {"goals": list},
    "offer": {"rows": list},
}
_ITEMS: dict[str, Any] = {"values": _SCALAR, "slots": str, "goals": str, "rows": dict}

_UNLIMITED: dict[str, Any] = {"any": True, "min": None, "max": None, "length": None, "whole": False}

log = logging.getLogger("askwell")


class LoggedTurn(NamedTuple):
    agent: list[Act]  # only those that bear on the answer, each with its goal
    caller: dict[str, Any]
    said: list[Act] | None
    truth: dict[str, dict[str, Any]] | None
    prompt: str
    interrupted: bool
    masked: bool  # some of what the caller said is hidden, and has been left out


class LoggedCall(NamedTuple):
    id: Any
    today: date | None
    turns: list[LoggedTurn]
    last: list[Act]  # the agent's closing acts
    outcome: Any


def read_calls(task: Task, path: Path) -> Iterator[LoggedCall]:
    """A broken line raises an error that gives its number."""
    reader, number = _CallReader(task), 0
    for number, (line, record) in enumerate(read_records(path), 1):
        try:
            call = reader.call(record, number)
        except AskwellError as error:
            raise AskwellError(error.cause, error.fix, path, line) from None
        while reader.unread:
            log.warning("%s:%s: %s", path, line, reader.unread.pop(0))
        yield call
    if not number:
        raise AskwellError("this file holds no calls.", _SHAPE, path)


def read_records(path: Path) -> Iterator[tuple[int, Any]]:
    """Each JSON record with its line number, from JSON Lines, indented records or one list; maybe gzipped."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as raw, _text(raw) as text:
            yield from _records(text, path)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise AskwellError("this is not a whole gzip file.", "Copy or compress it again.", path) from None


def _text(raw: Any) -> TextIO:
    return io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)), errors="surrogateescape")


def _records(file: TextIO, path: Path) -> Iterator[tuple[int, Any]]:
    decoder, begun = json.JSONDecoder(), False
    for number, text in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
        if not begun and (text.strip() == "{" or text.lstrip().startswith("[")):
            text += file.read(LONGEST_LINE)
        begun = begun or bool(text.strip())
        if len(text) >= LONGEST_LINE:
            cause = f"this line or list is over the limit of {LONGEST_LINE:,} characters."
            raise AskwellError(cause, "Put each call on a line of its own.", path, number)
        line, counted, end = number, 0, 0
        while (start := _BETWEEN_RECORDS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            line, counted = line + text.count("\n", counted, start), start
            try:
                record, end = decoder.raw_decode(text, start)
                text[start:end].encode()
            except UnicodeEncodeError:
                raise AskwellError("this line is not UTF-8.", "Save the file as UTF-8.", path, line) from None
            except (ValueError, RecursionError) as error:
                line += text.rstrip().count("\n", start, getattr(error, "pos", start))
                cause = f"this line is not JSON ({getattr(error, 'msg', 'it is too large or deep')})."
                raise AskwellError(cause, "Mend it, or take it out.", path, line) from None
            yield line, record


class _CallReader:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.slots = {goal.name: {slot.name for slot in goal.slots} for goal in task.goals}
        self._names = {name for goal, slots in self.slots.items() for name in (goal, *slots)}
        self._folded = {fold(name): name for name in sorted(self._names)}
        self._goals_named: set[str] = set()  # by the agent, in the call at hand
        self.unread: list[str] = []  # warnings: one for each slot, and for each kind of agent's act
        self._passed_over = {"greet", "tell", "invalid", "failed", "handoff", "bye"}  # without a warning
        self._typed = {
            (goal.name, slot.name): replace(slot, **_UNLIMITED)
            for goal in task.goals
            for slot in goal.slots
            if slot.type not in ("choice", "text")
        }

    def call(self, record: Any, number: int) -> LoggedCall:
        if not isinstance(record, dict) or not isinstance(record.get("turns"), list):
            imported = isinstance(record, dict) and "log" in record
            raise AskwellError(
                "this call has no list of turns.", "Run askwell import dstc2 on it." if imported else _SHAPE
            )
        if str(record.get("version") or LOG_VERSION) not in (str(LOG_VERSION), f"{LOG_VERSION}.0"):
            cause = (
                f"this call is in format {str(record['version'])[:20]}, and this askwell reads {LOG_VERSION}."
            )
            raise AskwellError(cause, "Read it with the askwell that wrote it.")
        today = record.get("today") and read_date(str(record["today"]).lower())
        if record.get("today") and not today:
            raise AskwellError("today is not a date.", "Write it as 2030-01-31.")
        name = number if record.get("id") is None else record["id"]
        if not isinstance(name, str | int):
            raise AskwellError("id must be a string or a whole number.", "Put it in quotes.")
        turns, goal, self._goals_named = [], self.task.goals[0].name, set()
        for place, logged in enumerate(record["turns"], 1):
            try:
                turns.append(self._turn(logged, goal))
            except AskwellError as error:
                raise AskwellError(f"in turn {place}, {error.cause}", error.fix) from None
            goal = turns[-1].agent[-1].get("goal", goal) if turns[-1].agent else goal
        if self._goals_named and self._goals_named.isdisjoint(self.slots):
            other = min(self._goals_named)[:100]
            raise AskwellError(
                f"this call is about {other}, a goal that the task lacks.", suggest(other, self.slots)
            )
        last = record.get("last")
        closing = self._agent(last.get("agent") if isinstance(last, dict) else last, goal)
        return LoggedCall(
            name, date.fromisoformat(today) if today else None, turns, closing, record.get("outcome")
        )

    def _turn(self, logged: Any, goal: str) -> LoggedTurn:
        if not isinstance(logged, dict) or logged.get("caller") is None:
            raise AskwellError("the caller's turn is missing.", 'For silence, write "caller": {"acts": []}.')
        caller, masked = _unmasked(logged["caller"])
        check_turn(caller)
        if caller.get("audio") is not None:
            raise AskwellError("the turn is a recording.", "Log what was recognised, as text, acts or nbest.")
        caller = tidied(caller)
        given = [act for entry in caller.get("nbest", [caller]) for act in entry.get("acts", ())]
        check_names(self.task, given)
        said, hidden = logged.get("said"), False
        if said is not None:
            label, hidden = _unmasked({"acts": said})
            check_acts(self.task, said := label["acts"])
        agent = self._agent(logged.get("agent"), goal)
        self._note_unread([*given, *(said or ())], agent[-1].get("goal", goal) if agent else goal)
        return LoggedTurn(
            agent=agent,
            caller=caller,
            said=said,
            truth=self._truth(logged.get("truth")),
            prompt=str(logged.get("prompt") or ""),
            interrupted=logged.get("interrupted") is True,
            masked=masked or hidden,
        )

    def _note_unread(self, acts: list[Act], goal: str) -> None:
        """A live call logs the values that it refused too, so a date in another form is no error."""
        for act in acts if self._typed else ():
            key = (act.get("goal") or goal, act.get("slot", ""))
            if key in self._typed and act.get("value") is not None:
                try:
                    coerce(self._typed[key], act["value"], date.min)
                except InvalidValue as error:
                    self.unread.append(f"{error.cause} Values like it are left out.")
                    del self._typed[key]

    def _note_passed_over(self, kind: str, lacking: list[str]) -> None:
        if kind not in self._passed_over:
            self._passed_over.add(kind)
            fault = f"has no usable {lacking[0]}" if lacking else "is not one of askwell's"
            self.unread.append(f"the agent's act {kind[:100]!r} {fault}. Acts like it are left out.")

    def _spelt(self, name: str) -> str:
        return name if name in self._names else self._folded.get(fold(name), name)

    def _truth(self, truth: Any) -> dict[str, dict[str, Any]] | None:
        if truth is not None and not (
            isinstance(truth, dict)
            and all(isinstance(held, dict) and goal in self.slots for goal, held in truth.items())
        ):
            raise AskwellError("truth must give values by goal and slot.", 'Write {"goal": {"slot": value}}.')
        return truth

    def _agent(self, acts: Any, goal: str) -> list[Act]:
        """Another system's acts, and those about slots that the task lacks, say nothing about its slots."""
        if not isinstance(acts or [], list) or not all(isinstance(act, dict) for act in acts or []):
            raise AskwellError("agent must be a list of acts.", 'Write it as [{"act": "request"}].')
        kept = []
        for given in acts or []:
            act = {key: item for key, item in given.items() if item is not None}
            act["act"] = fold(str(act.get("act")))
            act |= {key: self._spelt(str(act[key])) for key in ("goal", "slot") if key in act}
            needs = _AGENT_ACTS.get(act["act"])
            lacking = [field for field, kind in (needs or {}).items() if not _is(act.get(field), field, kind)]
            if needs is None or lacking:
                self._note_passed_over(act["act"], lacking)
                continue
            self._goals_named.update([act["goal"]] if "goal" in act else [])
            names = act["slots"] if "slots" in needs else [act["slot"]] if "slot" in act else []
            owners = [act["goal"]] if "goal" in act else [goal, *self.slots]
            if owner := next(
                (o for o in owners if o in self.slots and self.slots[o].issuperset(names)), None
            ):
                optional = {key: act[key] for key in ("slot", "value", "reason") if _is(act.get(key))}
                goal_field = {} if act["act"] == "menu" else {"goal": owner}
                kept.append({"act": act["act"], **goal_field, **optional, **{key: act[key] for key in needs}})
        return kept


def _is(content: Any, field: str = "", kind: Any = _SCALAR) -> bool:
    return isinstance(content, kind) and (
        kind is not list or (bool(content) and all(isinstance(item, _ITEMS[field]) for item in content))
    )


def _unmasked(turn: Any) -> tuple[Any, bool]:
    """The turn without its masked parts, and whether it had any. A malformed one comes back as it is."""
    if not isinstance(turn, dict):
        return turn, False
    if MASK in (turn.get("text"), turn.get("dtmf")):
        return {"acts": []}, True
    if isinstance(acts := turn.get("acts"), list):
        kept = [act for act in acts if not _hides(act)]
        return turn | {"acts": kept}, len(kept) < len(acts)
    if isinstance(turn.get("nbest"), list):
        entries = [_unmasked(entry) for entry in turn["nbest"]]
        return turn | {"nbest": [entry for entry, _ in entries]}, any(masked for _, masked in entries)
    return turn, False


def _hides(act: Any) -> bool:
    if not isinstance(act, dict):
        return False
    values = act.get("values")
    return MASK in (act.get("value"), act.get("partial"), *(values if isinstance(values, list) else ()))
