"""Masks private values in whatever is kept. When in doubt it masks: a log can spare a turn."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from askwell.language.wording_values import spoken_value
from askwell.runtime.reply import Values
from askwell.task.acts import Act, Reading
from askwell.task.model import ANY, Task
from askwell.task.values import fold

MASK = "***"
Turn = dict[str, Any]

_NUMBERS = "zero one two three four five six seven eight nine"
_DIGIT_OF = {word: str(digit) for digit, word in enumerate(_NUMBERS.split())} | {
    "oh": "0",
    "o": "0",
    "nought": "0",
}
_TWO_DIGITS = re.compile(r"ten|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)ty|double|triple")
_DATE_OR_TIME = re.compile(r"\b(\d{4}-\d\d-\d\d|\d\d?:\d\d)\b")
# A run of this many digits may be part of a private number, whatever was asked.
_TELLING_RUN = 5
# Turns made of these words alone give nothing away.
_ANSWERS = "yes yeah yep no nope right correct wrong that thats it its is s ok okay sure not 1 2"
_COMMANDS = "repeat help cancel start again bye goodbye a person human please thanks thank you sorry"
_HARMLESS_TO_REQUEST = frozenset(_COMMANDS.split())
_HARMLESS = _HARMLESS_TO_REQUEST | frozenset(_ANSWERS.split())


class Privacy:
    """Slots are matched by name in every goal, because a caller's act need not name its goal.

    `secrets` are the private values met so far in a call, spelt every way that the agent spells them.
    """

    def __init__(self, task: Task) -> None:
        private = [slot for goal in task.goals for slot in goal.slots if slot.private]
        self.slots = {slot.name: slot for slot in private}
        self._keys = self.slots.keys() | {slot.column for slot in private if slot.column}
        self._cues = {_plain(cue) for slot in private for cue in (slot.label, *slot.cues)}
        lengths = [slot.length or _TELLING_RUN for slot in private if slot.type == "digits"]
        self._run = min(_TELLING_RUN, *lengths) if lengths else None

    def secrets(self, values: Values, acts: Iterable[Act] = ()) -> list[str]:
        found = [(name, held[name]) for held in values.values() for name in self.slots if name in held]
        found += [
            (act["slot"], act["value"]) for act in acts if "value" in act and act.get("slot") in self.slots
        ]
        spellings = []
        for name, value in found:
            if value not in (ANY, MASK, None) and not isinstance(value, bool):
                spellings.append(str(value))
                if self.slots[name].type in ("date", "time"):
                    spellings.append(
                        spoken_value(self.slots[name], value, date.min).removesuffix(f" {str(value)[:4]}")
                    )
        return spellings

    def data(self, data: Any, secrets: Sequence[str] = ()) -> Any:
        """A masked copy of acts, values, rows or a commit."""
        if isinstance(data, list):
            return [self.data(item, secrets) for item in data]
        if not isinstance(data, dict):
            return data
        about_private = "act" in data and self._concerns(data)
        masked: dict[str, Any] = {}
        for key, item in data.items():
            if key == "result":
                masked[key] = self._result(item, secrets)
            elif about_private and key in ("value", "values", "partial"):
                masked[key] = [MASK] * len(item) if isinstance(item, list) else MASK
            elif (
                key in self._keys and not isinstance(item, dict | list) and key not in ("act", "goal", "slot")
            ):
                masked[key] = MASK
            else:
                masked[key] = self.data(item, secrets) if isinstance(item, dict | list) else item
        return masked

    def prompt(self, text: str, acts: list[Act], secrets: Sequence[str]) -> tuple[str, list[Act]]:
        """A reply's text and acts."""
        if not self.slots:
            return text, acts
        masked = self.data(acts, secrets)
        spoken = any(
            act != kept and act["act"] in ("echo", "confirm", "select", "which", "tell", "nomatch", "offer")
            for act, kept in zip(acts, masked, strict=True)
        )
        partial = any(map(self._concerns, acts)) and re.search(r"\d \d", text)
        return MASK if spoken or partial or mentions(text, secrets) else text, masked

    def reply(self, reply: Mapping[str, Any], secrets: Sequence[str] = ()) -> dict[str, Any]:
        """A reply's JSON, masked for keeping."""
        secrets = [*secrets, *self.secrets(reply["values"], reply["acts"])]
        text, acts = self.prompt(reply["text"], reply["acts"], secrets)
        return {**reply, "text": text, "acts": acts, "values": self.data(reply["values"])}

    def commit(self, commit: Mapping[str, Any]) -> dict[str, Any]:
        """A commit's JSON, with its "result" if it has one, masked for keeping."""
        return self.data(dict(commit), self.secrets({"": commit["values"]}))

    def why(self, why: dict[str, Any]) -> dict[str, Any]:
        return self.data(why) if self.slots else why

    def turn(self, turn: Turn, readings: Sequence[Reading], said: list[Act], secrets: Sequence[str]) -> Turn:
        """A caller's turn. A misheard or refused value is as private as the right one."""
        if not self.slots:
            return turn
        asked = [act for act in said if self._concerns(act)]
        requested = any(act["act"] == "request" for act in asked)
        harmless = _HARMLESS_TO_REQUEST if requested else _HARMLESS
        entries = turn.get("nbest", [turn])
        texts = [entry.get("text") or entry.get("dtmf") or "" for entry in entries]
        gave = any(
            self._concerns(act) and len(act.keys() & {"value", "values", "partial"})
            for acts, _ in readings
            for act in acts
        )
        hide = gave or any(
            (asked and not harmless.issuperset(_plain(text).split())) or self._telling(text, secrets)
            for text in texts
        )
        yes_or_no = next(
            (
                act["slot"]
                for act in asked
                if requested
                and self.slots.get(act.get("slot", ""))
                and self.slots[act["slot"]].type == "yesno"
            ),
            None,
        )
        masked = [self._entry(entry, hide, yes_or_no) for entry in entries]
        return {**turn, "nbest": masked} if "nbest" in turn else masked[0]

    def revised(self, logged: dict[str, Any], secrets: Sequence[str]) -> dict[str, Any]:
        """A logged exchange, masked for values that were not yet known to be private when it was made."""
        prompt = MASK if mentions(logged["prompt"], secrets) else logged["prompt"]
        caller = logged["caller"]
        entries = caller.get("nbest", [caller])
        if any(mentions(entry.get("text") or entry.get("dtmf") or "", secrets) for entry in entries):
            masked = [self._entry(entry, True, None) for entry in entries]
            caller = {**caller, "nbest": masked} if "nbest" in caller else masked[0]
        return {**logged, "prompt": prompt, "caller": caller}

    def _entry(self, entry: Turn, hide: bool, yes_or_no: str | None) -> Turn:
        masked = {key: MASK if hide and key in ("text", "dtmf") else item for key, item in entry.items()}
        if "acts" in entry:
            acts = entry["acts"]
            if yes_or_no:
                answer = {"act": "inform", "slot": yes_or_no, "value": MASK}
                acts = [
                    answer if act["act"] in ("affirm", "deny") and "slot" not in act else act for act in acts
                ]
            masked["acts"] = self.data(acts)
        return masked

    def _concerns(self, act: Act) -> bool:
        return act.get("slot") in self.slots or not self.slots.keys().isdisjoint(act.get("slots", ()))

    def _telling(self, text: str, secrets: Sequence[str]) -> bool:
        """Whether words that were not understood as a private value may hold one all the same."""
        if not text:
            return False
        words = f" {_plain(text)} "
        if any(f" {cue} " in words for cue in self._cues) or mentions(text, secrets):
            return True
        runs = _digit_runs(_plain(_DATE_OR_TIME.sub(" at ", text)))
        return self._run is not None and any(len(run) >= self._run for run in runs)

    def _result(self, result: Any, secrets: Sequence[str]) -> Any:
        if isinstance(result, dict):
            return {
                key: MASK if key in self._keys else self._result(item, secrets)
                for key, item in result.items()
            }
        if isinstance(result, list):
            return [self._result(item, secrets) for item in result]
        return MASK if result is not None and mentions(str(result), secrets) else result


def mentions(text: str, secrets: Sequence[str]) -> bool:
    if not secrets or not text:
        return False
    words = _plain(text)
    for secret in secrets:
        if secret.isdigit() and len(secret) > 3:
            # The start may be missing or changed: a country code takes the place of a leading zero.
            if any(secret[-7:] in run for run in _digit_runs(words)):
                return True
        elif f" {_plain(secret)} " in f" {words} ":
            return True
    return False


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text)))


def _digit_runs(words: str) -> list[str]:
    """Each unbroken run of digits, whether written or spoken. "Twenty" and "double" stand for unknown ones."""
    digits = (
        _DIGIT_OF.get(word) or ("??" if _TWO_DIGITS.fullmatch(word) else re.sub(r"\D+", " ", word))
        for word in words.split()
    )
    return "".join(digits).split()
