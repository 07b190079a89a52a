"""Masks private values in whatever is kept. When in doubt it masks: a log can spare a turn."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from askwell.language.wording.values import spoken_cell
from askwell.runtime.spotting import name_parts, words
from askwell.runtime.suspicion import VALUE_FIELDS, Suspicion, long_numbers
from askwell.task.acts import Act, Reading, Turn
from askwell.task.model import ANY, Task, Values

MASK = "***"

_SPELT_DIGITS = re.compile(r"\d \d")
_NAMING = re.compile(r"name|\b(caller|customer|patient|guest|passenger|member|holder)$", re.IGNORECASE)
_NESTED = (dict, list)
_TEXT_FIELDS = ("text", "dtmf", "words")
_SPEAKING_ACTS = frozenset({"echo", "confirm", "select", "which", "tell", "nomatch", "offer"})
# Turns made of these words alone give nothing away, when a private value is asked for or read back.
_COMMANDS = frozenset(words("repeat help cancel start again bye goodbye a person please thanks thank you"))
_ANSWERS = _COMMANDS | frozenset(
    words("yes yeah yep no nope not right correct wrong that's it is okay sure 1 2")
)


class Privacy:
    """Slots are matched by name in every goal, because a caller's act need not name its goal.

    `secrets` are the private values met so far in a call, in each spelling that the agent uses.
    """

    def __init__(self, task: Task) -> None:
        private = [slot for goal in task.goals for slot in goal.slots if slot.private]
        self.slots = {slot.name: slot for slot in private}
        self._keys = self.slots.keys() | {slot.column for slot in private if slot.column}
        self._suspicion = Suspicion(task)
        self.free = self._suspicion.free
        # A simulated caller makes up other private values, but takes these from real rows.
        self.from_tables = [
            slot for goal in task.goals if goal.table for slot in goal.slots if slot.has_private_cells
        ]

    def secrets(self, values: Values, acts: Iterable[Act] = ()) -> list[str]:
        found: list[tuple[str, Any]] = [
            (name, held[name]) for held in values.values() for name in self.slots if name in held
        ]
        found += [(act["slot"], act.get("value")) for act in acts if act.get("slot") in self.slots]
        spellings = []
        for name, value in found:
            if isinstance(value, bool):
                spellings.append(self.slots[name].label)
            elif value not in (ANY, MASK, None):
                spellings.append(str(value))
                if (slot := self.slots[name]).type in ("date", "time"):
                    spellings.append(re.sub(r"^\w+day | \d{4}$", "", spoken_cell(value, None)))
                elif slot.type in ("text", "choice"):
                    spellings += name_parts(str(value), bool(_NAMING.search(f"{name} {slot.label}")))
        return spellings

    def secrets_of(self, reply: Mapping[str, Any]) -> list[str]:
        """Those in a reply's JSON."""
        done = {act["goal"]: act["values"] for act in reply["acts"] if act["act"] == "done"}
        return self.secrets(done | reply["values"], reply["acts"])

    def doubts(self, values: Values, goes_on: bool = False) -> list[str]:
        """Public texts that look private while a private value is unknown.

        They count as secrets in what is stored once, and cannot be masked later. If the call `goes_on`
        to a private text, any words may turn out to be part of it.
        """
        unknown = self.slots.keys() - {name for held in values.values() for name in held}
        texts = [str(held[name]) for held in values.values() for name in self.free if name in held]
        if goes_on and any(self.slots[name].type == "text" for name in unknown):
            return texts
        return [text for text in texts if unknown and self._suspicion.of_value(text)]

    def gives(self, text: str, secrets: Sequence[str]) -> bool:
        return self._suspicion.gives(text, secrets)

    def data(self, data: Any, secrets: Sequence[str] = ()) -> Any:
        """A masked copy of acts, values, rows or a commit."""
        if isinstance(data, list):
            return [self.data(item, secrets) for item in data]
        if not isinstance(data, dict):
            return data
        private = "act" in data and (self._concerns(data) or self._suspicion.holds(data, secrets))
        hidden = VALUE_FIELDS if private else () if "act" in data else self._keys
        masked = dict(data)
        for key, item in data.items():
            if key == "result":
                masked[key] = self._result(item, secrets)
            elif key in hidden and not isinstance(item, dict):
                masked[key] = [MASK] * len(item) if isinstance(item, list) else MASK
            elif isinstance(item, _NESTED):
                masked[key] = self.data(item, secrets)
            elif key in self.free and "act" not in data and self.gives(str(item), secrets):
                masked[key] = MASK
        return masked

    def prompt(self, text: str, acts: list[Act], secrets: Sequence[str]) -> tuple[str, list[Act]]:
        """A reply's text and acts."""
        if not self.slots:
            return text, acts
        masked = self.data(acts, secrets)
        spoken = masked != acts and any(
            act["act"] in _SPEAKING_ACTS and act != kept for act, kept in zip(acts, masked, strict=True)
        )
        partial = _SPELT_DIGITS.search(text) and any(map(self._concerns, acts))
        return MASK if spoken or partial or self._suspicion.quotes(text, secrets) else text, masked

    def reply(self, reply: Mapping[str, Any], secrets: Sequence[str] = ()) -> dict[str, Any]:
        """A reply's JSON, masked for keeping."""
        secrets = [*secrets, *self.secrets_of(reply)]
        text, acts = self.prompt(reply["text"], reply["acts"], secrets)
        values = {goal: self._result(held, long_numbers(secrets)) for goal, held in reply["values"].items()}
        if self.free:
            values = self.data(values, secrets)
        return {**reply, "text": text, "acts": acts, "values": values}

    def commit(self, commit: Mapping[str, Any], secrets: Sequence[str]) -> dict[str, Any]:
        """A commit's JSON, with its "result" if it has one, masked for keeping."""
        earlier = {goal: part["values"] for goal, part in commit.get("earlier", {}).items()}
        values = earlier | {"": commit["values"]}
        return self.data(dict(commit), [*secrets, *self.secrets(values), *self.doubts(values)])

    def why(self, why: dict[str, Any]) -> dict[str, Any]:
        """The probabilities stay. An action's name holds slots, never values.

        Free text is masked whatever it says, since the beliefs do not show what is private in other goals.
        """
        hidden = {
            slot: [guess if guess["value"] is None else guess | {"value": MASK} for guess in guesses]
            for slot, guesses in why["beliefs"].items()
            if slot in self.slots or slot in self.free
        }
        return why | {"beliefs": why["beliefs"] | hidden}

    def turn(self, turn: Turn, readings: Sequence[Reading], said: list[Act], secrets: Sequence[str]) -> Turn:
        """A caller's turn. A misheard or refused value is as private as the right one."""
        if not self.slots:
            return turn
        asked = [act for act in said if self._concerns(act)]
        requested = next((self.slots[act["slot"]] for act in asked if act["act"] == "request"), None)
        harmless = _COMMANDS if requested else _ANSWERS
        heard = [act for reading in readings for act in reading.acts]
        hide = any(self._concerns(act) and act.keys() & VALUE_FIELDS for act in heard) or any(
            (asked and not harmless.issuperset(words(text)))
            or self._suspicion.of_words(text, heard, said, secrets)
            for text in _texts(turn)
        )
        yes_or_no = requested.name if requested and requested.type == "yesno" else None
        return self._masked(turn, hide, secrets, yes_or_no)

    def revised(self, logged: dict[str, Any], secrets: Sequence[str]) -> dict[str, Any]:
        """A logged exchange, masked for values that were not yet known to be private when it was made."""
        prompt, said = self.prompt(logged["prompt"], logged["agent"], secrets)
        hide = any(self.gives(text, secrets) for text in _texts(logged["caller"]))
        caller = self._masked(logged["caller"], hide, secrets)
        return {**logged, "agent": said, "prompt": prompt, "caller": caller}

    def _masked(self, turn: Turn, hide: bool, secrets: Sequence[str], yes_or_no: str | None = None) -> Turn:
        """`yes_or_no` is the private slot, if any, whose value a bare yes or no would give."""
        if hide:
            turn = {key: MASK if key in _TEXT_FIELDS else item for key, item in turn.items()}
        if "nbest" in turn:
            return {
                **turn,
                "nbest": [self._masked(entry, hide, secrets, yes_or_no) for entry in turn["nbest"]],
            }
        if "acts" not in turn:
            return turn
        answer = {"act": "inform", "slot": yes_or_no, "value": MASK}
        acts = [answer if yes_or_no and act["act"] in ("affirm", "deny") else act for act in turn["acts"]]
        # A private number can be misheard as another slot's value.
        acts = [
            act | {"value": MASK} if self._suspicion.of_figures(str(act.get("value", "")), [act]) else act
            for act in acts
        ]
        return {**turn, "acts": self.data(acts, secrets)}

    def _concerns(self, act: Act) -> bool:
        if "slots" in act and not self.slots.keys().isdisjoint(act["slots"]):
            return True
        return act.get("slot") in self.slots

    def _result(self, result: Any, secrets: Sequence[str]) -> Any:
        if isinstance(result, dict):
            return {
                key: MASK if key in self._keys else self._result(item, secrets)
                for key, item in result.items()
            }
        if isinstance(result, list):
            return [self._result(item, secrets) for item in result]
        return MASK if result is not None and self._suspicion.quotes(str(result), secrets) else result


def _texts(turn: Turn) -> list[str]:
    return [entry[key] for entry in (turn, *turn.get("nbest", ())) for key in _TEXT_FIELDS if key in entry]
