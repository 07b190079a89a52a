"""The live agent's understanding under somebody else's questions: for logged calls."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from askwell.engine.compiling import entry
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hearing import Hearing, Item
from askwell.slotfilling.kernel import beliefs, goals, heard, said
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.facts import SURE
from askwell.slotfilling.kernel.understanding import understand
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.reasons import beliefs_of
from askwell.slotfilling.strategy import Thresholds, as_array
from askwell.slotfilling.telling import NAMES, Telling
from askwell.task.acts import Act, Reading
from askwell.task.model import Goal, Row, Task, Values

_KINDS = {name: kind for kind, name in NAMES.items() if kind != said.OPEN}
_understand = entry(understand)
_SUGGESTED = 0.05  # the weight that a value gains when a logged agent names it
_UNPROMPTED = 0.03  # how likely that agent is to describe a row by a slot that was never given
_UNVOICED = 0.6  # the factor on a correction that it does not say back


class Prompt(NamedTuple):
    """An agent's reply, in the kernel's terms."""

    statements: list[Item]
    question: list[Item]  # never empty: a reply that asks nothing is taken as the open question
    whole: bool  # no value of the question is masked, or unknown to the task


@entry
def _follow(call: w.Call) -> None:
    """Leave the goals as the agent that made this reply would have."""
    for i in range(call.statements.count):
        act = call.statements.acts[i]
        if act.kind == said.DONE or act.kind == said.PENDING:
            goals.leave(call, act.goal, w.FINISHED)
    first = call.question.acts[0]
    if first.kind == said.MENU or first.kind == said.PROPOSE:
        call.now.focus = w.NONE
        return
    goals.activate(call, first.goal)
    if first.kind == said.REQUEST and call.task.goals[first.goal].commit:
        asked = call.slots[first.slot]
        if asked.confirmed and asked.belief >= SURE:  # only a rejected commit reopens such a slot
            beliefs.reject(asked, w.UNSAID)
    state = call.goals[first.goal]
    state.offers = min(call.question.count, len(state.offered)) if first.kind == said.OFFER else 0
    for i in range(state.offers):
        state.offered[i] = int(call.question.acts[i].value)


@entry
def _suggest(call: w.Call, slot: int, value: float) -> None:
    beliefs.suggest(call.slots[slot], value, _SUGGESTED)


@entry
def _doubt_correction(call: w.Call, slot: int) -> None:
    if call.slots[slot].corrected:
        beliefs.discount(call.slots[slot], _UNVOICED)


@entry
def _let_row_pass(call: w.Call, slot: int, value: float, wished: bool) -> None:
    for i in range(call.heard.count):
        if call.heard.acts[i].slot == slot and call.heard.acts[i].best:
            return
    beliefs.fit(call.slots[slot], value, call.assumed.tracking.unchallenged, _UNPROMPTED if wished else 1.0)


@entry
def _apply_conditions(call: w.Call) -> None:
    for goal in range(len(call.goals)):
        if call.goals[goal].touched:
            goals.apply_conditions(call, goal)


def _naming_slots(goal: Goal) -> set[str]:
    """Those whose column tells every row from the others."""
    rows = goal.table.rows if goal.table else []
    columns = {slot.name: slot.column for slot in goal.slots if slot.column}
    return {name for name, column in columns.items() if len({repr(row[column]) for row in rows}) == len(rows)}


class Tracker:
    """`start` a call; then `turn` for each exchange, or its steps: `ask`, `read` and `update`."""

    def __init__(self, task: Task, noise: Noise, beliefs: bool = True) -> None:
        self.encoded = Encoded(task)
        odds, thresholds = self.encoded.odds(noise), as_array([Thresholds()] * len(task.goals))
        self.call = self.encoded.new_call(odds, odds, thresholds, beliefs=beliefs, live=True)
        self._rows: dict[tuple[Any, ...], dict[str, int]] = {}
        self._naming = [_naming_slots(goal) for goal in task.goals]
        self.start()

    def start(self, today: date | None = None) -> None:
        self._today, self._texts, self._goal = today or date.today(), list[str](), 0
        self.call.slots.view("u1")[:] = self.call.goals.view("u1")[:] = 0
        self._changed: dict[int, float] = {}  # the best guesses that the last turn brought
        self.call.now["today"], self.call.question["count"] = self._today.toordinal(), 0
        self._hearing = Hearing(self.encoded, self.call, self._texts, self._today)

    def turn(self, agent: Sequence[Act], readings: Sequence[Reading], unheard: bool = False) -> Values:
        """Take in the agent's logged acts and the caller's answer, and return the best guesses."""
        self.ask(agent)
        self.read(readings)
        self.update(unheard)
        return Telling(self.encoded, self.call, self._texts).values()

    def ask(self, agent: Sequence[Act]) -> Prompt:
        """Make these acts the agent's last reply. Those that name what the task lacks count for nothing."""
        items = [item for act in agent for item in self._items(act)]
        asked = [item for item in items if item[0] <= said.OFFER] or [
            (said.OPEN, self._goal, w.NONE, w.UNSAID)
        ]
        asked = [item for item in asked if item[:2] == asked[-1][:2]]
        self._goal = max(asked[0][1], 0)
        valued = asked[0][0] in (said.CONFIRM, said.SELECT)
        question = [item for item in asked if not valued or item[3] != w.UNSAID]
        self._prompt = Prompt(
            [
                item
                for item in items
                if item[0] > said.OFFER and (item[0] != said.ECHO or item[3] != w.UNSAID)
            ],
            question or [(said.REQUEST, *asked[0][1:])],
            len(question) == len(asked),
        )
        self.show(self._prompt)
        _follow(self.call)
        self._hearing = Hearing(self.encoded, self.call, self._texts, self._today)
        self._agent = agent
        return self._prompt

    def show(self, prompt: Prompt) -> None:
        """Put a reply where the kernel's rules read it."""
        for part, acts in ((self.call.statements, prompt.statements), (self.call.question, prompt.question)):
            part["count"] = count = min(len(acts), w.MAX_ACTS)
            part["acts"][:count] = [(*item, w.UNSCORED, True, False) for item in acts[:count]]

    def read(self, readings: Sequence[Reading]) -> list[Any]:
        """Make these the caller's answer, and return its acts: kind, goal, slot, value, confidence, best."""
        self._hearing.put(readings)
        acts = self.call.heard["acts"][: self.call.heard["count"]].tolist()
        if not self._prompt.whole:
            # The "no" may be about the value that is missing.
            self._hearing.write(acts := [act for act in acts if act[0] != heard.DENY])
        return acts

    def update(self, unheard: bool = False) -> None:
        """Weigh the caller's answer and, since it shows what that agent heard, the reply before it."""
        call, (statements, question, whole) = self.call, self._prompt
        call.turn["unheard"] = unheard
        if not call.options["beliefs"]:
            _understand(call)
            return _apply_conditions(call)
        row, wished = self._description() if question[0][0] == said.OFFER else ({}, {})
        if unmatched := self._unmatched():
            statements = [item for item in statements if item[0] != said.NOMATCH] + unmatched
            self.show(Prompt(statements, question, whole))
        named = {*(item[2:] for item in (*statements, *question)), *row.items()}
        for slot, value in self._changed.items():
            if (slot, value) not in named and call.slots["value"][slot] == value:
                _doubt_correction(call, slot)
        read_back = [item for item in question if item[0] == said.CONFIRM]
        for slot, value in (*(item[2:] for item in (*unmatched, *read_back)), *wished.items()):
            _suggest(call, slot, value)
        before = self._guesses()
        _understand(call)
        for slot, value in () if unheard else row.items():
            _let_row_pass(call, slot, value, slot in wished)
        _apply_conditions(call)
        self._changed = dict(self._guesses().items() - before.items())

    def beliefs(self) -> dict[str, dict[str, Any]]:
        """By goal and slot, as in a reply's `why`."""
        spans = self.encoded.spans
        return {
            goal.name: beliefs_of(self.encoded, number, self.call.slots[slice(*spans[number])], self._texts)
            for number, goal in enumerate(self.encoded.task.goals)
        }

    def encode(self, goal: str, values: dict[str, Any]) -> dict[int, float]:
        """By slot number, leaving out what the task does not allow."""
        numbers = self.encoded.codes.slot_numbers[self.encoded.codes.goal_numbers[goal]]
        codes = {
            numbers[name]: self._code(numbers[name], raw) for name, raw in values.items() if name in numbers
        }
        return {slot: code for slot, code in codes.items() if code != w.UNSAID}

    def _guesses(self) -> dict[int, float]:
        slots = self.call.slots[["known", "value"]].tolist()
        return {slot: value for slot, (known, value) in enumerate(slots) if known}

    def _unmatched(self) -> list[Item]:
        """A `nomatch` for each value that the agent searched by."""
        goal = self.encoded.task.goals[self._goal].name
        return [
            (said.NOMATCH, self._goal, slot, value)
            for act in self._agent
            if act.get("act") == "nomatch" and act.get("goal") in (None, goal)
            for slot, value in self.encode(goal, act.get("values") or {}).items()
            if value != w.ANY
        ]

    def _description(self) -> tuple[dict[int, float], dict[int, float]]:
        """The cells of a lone row that was offered by only some, and those that the agent took for wishes.

        That is all but the row's name, which would be said in any case.
        """
        goal, rows = self.encoded.task.goals[self._goal], self._agent[-1].get("rows") or []
        if len(rows) != 1 or (goal.table and rows[0].keys() >= set(goal.table.columns)):
            return {}, {}
        cells = {
            slot.name: rows[0].get(slot.column or slot.name) for slot in goal.slots if slot.match == "equal"
        }
        wishes = {name: cell for name, cell in cells.items() if name not in self._naming[self._goal]}
        return self.encode(goal.name, cells), self.encode(goal.name, wishes)

    def _code(self, slot: int, raw: object) -> float:
        masked = self.encoded.codes.slots[slot].private and isinstance(raw, str) and not raw.strip("*")
        code = None if masked or raw is None else self._hearing.value(slot, raw)
        return w.UNSAID if code is None else code

    def _items(self, act: Act) -> Iterator[Item]:
        codes, kind = self.encoded.codes, _KINDS.get(act.get("act", ""))
        goal = codes.goal_numbers.get(act["goal"]) if act.get("goal") else self._goal
        if kind is None or goal is None or kind in (said.TELL, said.GREET):
            return
        names = act.get("slots") or ([act["slot"]] if act.get("slot") else [])
        if kind == said.OFFER:
            yield from ((kind, goal, w.NONE, self._row(goal, row)) for row in act.get("rows") or [{}])
        elif kind == said.SORRY:
            yield kind, w.NONE, w.NONE, w.NO_MORE if act.get("reason") == "no_more" else w.NOT_UNDERSTOOD
        elif not names and kind not in (said.CONFIRM, said.SELECT, said.WHICH, said.RELAX, said.ECHO):
            yield (
                said.OPEN if kind == said.REQUEST else kind,
                w.NONE if kind == said.MENU else goal,
                w.NONE,
                w.UNSAID,
            )
        else:
            for slot in (
                codes.slot_numbers[goal][name] for name in names if name in codes.slot_numbers[goal]
            ):
                for raw in act.get("values") or [act.get("value")]:
                    yield kind, goal, slot, self._code(slot, raw)

    def _row(self, goal: int, row: Row) -> int:
        """The first row of the table with these cells or, failing that, the first of all."""
        table = self.encoded.task.goals[goal].table
        if table is None:
            return 0
        columns = [column for column in table.columns if column in row]
        if (key := (goal, *columns)) not in self._rows:
            numbered = reversed(list(enumerate(table.rows)))
            self._rows[key] = {repr([each[c] for c in columns]): number for number, each in numbered}
        return self._rows[key].get(repr([row[column] for column in columns]), 0)
