"""Imports calls in the format of the Second Dialog State Tracking Challenge, as a task and a log."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from askwell.analysis.logs import read_records
from askwell.errors import AskwellError
from askwell.files import check_not_input, write_whole
from askwell.language.nbest import CEILING
from askwell.task.acts import LOG_VERSION, Act
from askwell.task.drafting import write_task
from askwell.task.model import ANY, Row
from askwell.task.sources import decode_json

GOAL = "restaurant"

_PLAIN = {"affirm": "affirm", "negate": "deny", "reqalts": "more"} | {
    kind: kind for kind in ("bye", "repeat", "restart", "help")
}
_DETAIL_CUES = {"addr": ["address"], "postcode": ["post code"]}
_LEAST = 1e-9  # of the confidences that are kept
_MALFORMED = (KeyError, TypeError, ValueError, AttributeError, IndexError)


def import_dstc2(
    calls: Path, ontology: Path, out: Path, acts: bool = False, force: bool = False
) -> dict[str, Any]:
    """Writes task.yaml, calls.jsonl, and a table of the rows that the system offered in those calls."""
    check_not_input(out / "calls.jsonl", calls)
    values, details = _read_ontology(ontology)
    converter, lines, turns, labelled = _Converter(values, details, acts), [], 0, 0
    for line, record in read_records(calls):
        try:
            call = converter.call(record)
            lines.append(json.dumps(call, separators=(",", ":"), allow_nan=False) + "\n")
        except _MALFORMED as error:
            detail = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            fix = 'Each line needs a "log", and may have a "label", as in the challenge\'s files.'
            raise AskwellError(f"this is not a DSTC2 call: {detail}.", fix, calls, line) from None
        turns, labelled = turns + len(call["turns"]), labelled + bool(record.get("label"))
    if not lines:
        raise AskwellError("this file holds no calls.", "Give one call on each line.", calls)
    # Callers ask about details even where no call gives one, so the table always has a row.
    rows = list(converter.rows.values()) or [{slot: listed[0] for slot, listed in values.items()}]
    columns = [*values, *details]
    table = [json.dumps({column: row.get(column) for column in columns}) + "\n" for row in rows]
    goal = {
        "table": "restaurants.jsonl",
        "slots": {slot: {"any": True, "values": listed} for slot, listed in values.items()},
        "details": {detail: _DETAIL_CUES.get(detail, []) for detail in details},
    }
    write_task({"name": "DSTC2 restaurants", "goals": {GOAL: goal}}, out / "task.yaml", replace=force)
    write_whole(out / "restaurants.jsonl", "".join(table))
    write_whole(out / "calls.jsonl", "".join(lines))
    return {
        "task": str(out / "task.yaml"),
        "log": str(out / "calls.jsonl"),
        "calls": len(lines),
        "turns": turns,
        "labelled_calls": labelled,
        "rows": len(converter.rows),
    }


def _read_ontology(path: Path) -> tuple[dict[str, list[str]], list[str]]:
    """The values of each slot, and the other details that callers may ask for."""
    ontology = decode_json(path.read_bytes(), path)
    try:
        values = {slot: [str(v) for v in listed] for slot, listed in ontology["informable"].items() if listed}
        details = [str(name) for name in ontology.get("requestable", []) if name not in values]
    except _MALFORMED:
        values = {}
    if not values:
        fix = 'It must be JSON, with the values of each slot under "informable".'
        raise AskwellError("this is not a DSTC2 ontology.", fix, path)
    return values, details


class _Converter:
    def __init__(self, values: dict[str, list[str]], details: list[str], acts: bool) -> None:
        self.slots, self.columns, self.acts = values, {*values, *details}, acts
        self.rows: dict[str, Row] = {}

    def call(self, record: dict[str, Any]) -> dict[str, Any]:
        log, turns, requested = record["log"], [], set[str]()
        labels = record["label"]["turns"] if record.get("label") else [{}] * len(log["turns"])
        if len(labels) != len(log["turns"]):
            raise ValueError("its log and its label differ in their numbers of turns")
        for turn, label in zip(log["turns"], labels, strict=True):
            agent = list(self._agent(turn["output"]["dialog-acts"], requested))
            asked, live = agent[-1].get("slot"), turn["input"]["live"]
            parses = live["slu-hyps"] if self.acts else live.get("slu-hyps", [])
            parses = [
                ({"acts": self._caller(each["slu-hyp"], asked)}, float(each["score"])) for each in parses
            ]
            requested = {act["slot"] for each, _ in parses for act in each["acts"] if act["act"] == "request"}
            logged = {"agent": agent, "caller": _nbest(parses if self.acts else _words(live["asr-hyps"]))}
            if "semantics" in label:
                logged["said"] = self._caller(label["semantics"]["json"], asked)
            if "goal-labels" in label:
                truth = {slot: _value(value) for slot, value in label["goal-labels"].items()}
                logged["truth"] = {GOAL: truth} if truth else {}
            turns.append(logged)
        name = log.get("session-id") or record["path"]
        return {
            "version": LOG_VERSION,
            "id": name,
            "caller": log.get("caller-id"),
            "turns": turns,
            "outcome": None,
        }

    def _agent(self, acts: list[Any], requested: set[str]) -> Iterator[Act]:
        """Statements, then one question. The caller may just have asked for the details `requested`."""
        by_kind: dict[str, list[Any]] = {}
        for act in acts:
            by_kind.setdefault(act["act"], []).extend((slot, _value(value)) for slot, value in act["slots"])
        row = dict(by_kind.get("offer", []))
        told = {slot: value for slot, value in by_kind.get("inform", []) if slot in self.columns}
        if "welcomemsg" in by_kind:
            yield {"act": "greet"}
        if "repeat" in by_kind:
            yield {"act": "sorry"}
        if "canthelp.exception" in by_kind:
            yield _act("sorry", reason="no_more")
        elif "canthelp" in by_kind:
            yield _act("nomatch", values=dict(by_kind["canthelp"]))
        yield from (_act("echo", slot=slot, value=value) for slot, value in by_kind.get("impl-conf", []))
        for slot, value in told.items() if row else ():
            yield _act("tell", slot=slot, value=value)
        if row:
            self.rows.setdefault(str(row), dict(row)).update({k: v for k, v in told.items() if v != ANY})
            yield _act("offer", rows=[row | {k: v for k, v in told.items() if k not in requested}])
        elif pairs := by_kind.get("expl-conf"):
            yield from (_act("confirm", slot=slot, value=value) for slot, value in pairs)
        elif pairs := by_kind.get("select"):
            yield _act("select", slot=pairs[0][0], values=[value for _, value in pairs])
        elif pairs := by_kind.get("request"):
            yield _act("request", slot=pairs[0][1])
        else:
            yield _act("propose" if "confirm-domain" in by_kind else "request")

    def _caller(self, acts: list[Any], asked: str | None) -> list[Act]:
        """The slot "this" is the one just asked about. Greetings and thanks have no act."""
        found: list[Act] = []
        for act in acts:
            kind = act["act"]
            if kind in _PLAIN:
                found.append({"act": _PLAIN[kind]})
            for name, value in act["slots"]:
                slot = {"this": asked, "slot": value}.get(name, name)
                if kind in ("inform", "deny") and slot in self.slots:
                    found.append({"act": kind, "slot": slot, "value": _value(value)})
                elif kind in ("request", "confirm") and slot in self.columns:
                    found.append({"act": "request", "slot": slot})
        return found


def _act(kind: str, **fields: Any) -> Act:
    return {"act": kind, "goal": GOAL, **fields}


def _value(value: Any) -> Any:
    return ANY if value == "dontcare" else value


def _words(hypotheses: list[Any]) -> list[tuple[dict[str, Any], float]]:
    return [({"text": str(each["asr-hyp"])}, math.exp(min(float(each["score"]), 0))) for each in hypotheses]


def _nbest(scored: list[tuple[dict[str, Any], float]]) -> dict[str, Any]:
    """A lone confidence of 1, or a constant one, would mean "no information", so the rest is listed."""
    entries = [
        entry | {"confidence": _rounded_down(min(score, CEILING))}
        for entry, score in scored
        if score >= _LEAST
    ]
    if len(entries) == 1:
        nothing: dict[str, Any] = {"text": ""} if "text" in entries[0] else {"acts": []}
        entries.append(nothing | {"confidence": _rounded_down(1 - entries[0]["confidence"])})
    return {"nbest": entries} if entries else {"acts": []}


def _rounded_down(confidence: float) -> float:
    return round(math.floor(confidence / _LEAST) * _LEAST, 9)
