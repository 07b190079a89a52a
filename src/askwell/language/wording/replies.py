"""The agent's acts, as words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from askwell.language.english.words import is_plural
from askwell.language.wording import helping
from askwell.language.wording import values as ear
from askwell.language.wording.prompts import Prompts
from askwell.language.wording.scene import Scene
from askwell.task.acts import QUESTIONS, Act
from askwell.task.model import ANY, Goal, Row, Slot, Task, Value
from askwell.task.spelling import spoken
from askwell.task.values import InvalidValue, spell

# Columns that name a row, likeliest first.
_NAMES = [
    re.compile(name) for name in ("name$|title$", ".*name$", "(?!.*(post|zip|phone)).*(id|number|code)$")
]
_IDENTIFIERS = ("id", "ref", "reference", "key", "sku", "no")  # headings that say nothing of what the row is
# Keys of a commit's result that the caller will need again.
_REFERENCE = re.compile(r"(\w+ )?(reference|ref|confirmation|code)( number| code)?")
_TELLINGS = {
    "phone": "The phone number is {value}.",
    "addr": "The address is {value}.",
    "arrive by": "It arrives by {value}.",
    "leave at": "It leaves at {value}.",
}
_VERBS_OF_TIME = ("arrives", "departs", "leaves", "opens", "closes", "starts", "ends")
_APOLOGY = re.compile(r"(Sorry|I'm sorry), ")
_INTERLUDES = ("sorry", "invalid", "done")
# The open question names no more slots than a listener can keep in mind.
_NAMED_SLOTS = 4
_SAMPLE = 50  # rows that show what kind of column this is


class Wording:
    def __init__(self, task: Task) -> None:
        self._prompts = Prompts(task)
        self._name_columns = {goal.name: _name_column(goal) for goal in task.goals}

    def __call__(self, acts: Sequence[Act], scene: Scene | None = None) -> str:
        speaker = _Speaker(self._prompts, self._name_columns, scene or Scene())
        acts = [*speaker.scene.unheard, *acts]
        return speaker.scene.repeated or " ".join(map(_sentence, _with_one_apology(speaker.reply(acts))))


class _Speaker:
    """Words one reply. Each act has a method of its name, which is given a run of such acts."""

    def __init__(self, prompts: Prompts, name_columns: Mapping[str, str | None], scene: Scene) -> None:
        self.prompts, self.name_columns, self.scene = prompts, name_columns, scene

    def reply(self, acts: Sequence[Act]) -> Iterator[str]:
        yield self._notice()
        if self.scene.too_late:
            yield self.prompts.say("stands", self.scene)
        if self.scene.changed:
            yield from self._unspoken_corrections(acts)
        for (kind, goal_name), run in groupby(acts, lambda act: (act["act"], act.get("goal"))):
            same, goal = list(run), self.prompts.goals.get(goal_name or "")
            if kind in QUESTIONS and (self.scene.tries or self.scene.asked_for_help):
                yield from self._help(same[-1], goal)
            if kind in ("greet", "bye", "pending", "failed", "handoff"):
                yield self.prompts.say(kind, self.scene, goal)
            elif kind == "echo" and goal:
                yield from self.echo(goal, same, any(act["act"] in _INTERLUDES for act in acts))
            elif kind in ("confirm", "tell"):
                yield from getattr(self, kind)(goal, same)
            else:
                for act in same:
                    yield from getattr(self, kind)(goal, act)

    def sorry(self, goal: Goal | None, act: Act) -> Iterator[str]:
        name = {"no_more": "exhausted", "no_detail": "unknown"}.get(act.get("reason", ""), "sorry")
        fallback = "Sorry, I can't tell you that." if name == "unknown" else None
        searched = self.prompts.goals.get(self.scene.begun or "")
        if fallback and searched and searched.table and not (self.scene.rows or self.scene.offered):
            fallback = "I can tell you more once I've found a match."
        if not self.scene.blameless:
            yield self.prompts.say(name, self.scene, goal, fallback=fallback)

    def request(self, goal: Goal, act: Act) -> Iterator[str]:
        slot = self._slot(goal, act.get("slot"))
        if slot is None:
            yield self._open(goal)
        elif digits := self.scene.digits:
            count = ear.counted(len(digits), "digits")
            yield self.prompts.say(
                "rest", self.scene, goal, slot, value=ear.spoken_digits(digits), count=count
            )
        else:
            yield self.prompts.say("request", self.scene, goal, slot, fallback=helping.default_request(slot))

    def confirm(self, goal: Goal, acts: list[Act]) -> Iterator[str]:
        scene, values = self.scene, {act["slot"]: act["value"] for act in acts}
        words, slot = self._phrases(goal, values), self._slot(goal, acts[0]["slot"])
        whole = goal.commit and values.keys() >= scene.values.get(goal.name, {}).keys()
        if row := self._chosen(goal, whole):
            rest = self._phrases(goal, self._besides_name(goal, values, row))
            yield self.prompts.say("readback", scene, goal, values=f"{row}, {rest}" if rest else row)
        elif all((goal.name, name) in scene.changed for name in values):
            yield self.prompts.say("recheck", scene, goal, values=words)
        elif len(acts) > 1 or (whole and len(goal.slots) == 1):
            yield self.prompts.say("readback", scene, goal, values=words)
        else:
            yield self.prompts.say("confirm", scene, goal, slot, values=words)

    def select(self, goal: Goal, act: Act) -> Iterator[str]:
        slot = self.prompts.slots[goal.name][act["slot"]]
        options = [
            self._phrases(goal, {slot.name: value})
            if value == ANY or slot.type in ("number", "yesno")
            else ear.spoken_value(slot, value, self.scene.today)
            for value in act["values"]
        ]
        yield self.prompts.say("select", self.scene, goal, slot, values=ear.listed(options, "or"))

    def which(self, goal: Goal, act: Act) -> Iterator[str]:
        slots = [self.prompts.slots[goal.name][name] for name in act["slots"]]
        names = ear.listed([ear.reference(slot) for slot in slots], "or")
        if act.get("value") is None:
            yield self.prompts.say("wrong", self.scene, goal, slots=names)
        else:
            value = ear.spoken_value(slots[0], act["value"], self.scene.today)
            yield self.prompts.say("which", self.scene, goal, slots=names, value=value)

    def relax(self, goal: Goal, act: Act) -> Iterator[str]:
        slot = self.prompts.slots[goal.name][act["slot"]]
        question = None
        if ear.is_yes_or_no(slot):
            either = ear.literal(ear.phrase(goal, slot, ANY, ""))
            question = (
                f"Shall I look {either}?"
                if either.startswith("with ")
                else f"Shall I look for any, {either}?"
            )
        elif ear.subject(slot) != slot.label:
            end = ear.END.fullmatch(slot.label)
            other = "time" if ear.is_deadline(slot) else (end and end[2]) or ear.subject(slot)
            question = ear.literal(f"Would another {other} do?")
        yield self.prompts.say(
            "relax", self.scene, goal, slot, fallback=question and f"I can't find a match. {question}"
        )

    def propose(self, goal: Goal, act: Act) -> Iterator[str]:
        name = goal.label if self.prompts.written("propose", goal) else ear.goal_name(goal)
        yield self.prompts.say("propose", self.scene, replace(goal, label=name))

    def menu(self, goal: Goal | None, act: Act) -> Iterator[str]:
        goals = [self.prompts.goals[name] for name in act["goals"]]
        names = ear.listed([ear.goal_name(goal) for goal in goals], "or")
        yield self.prompts.say(
            "more" if self.scene.again and not self.scene.blameless else "menu", self.scene, goals=names
        )

    def offer(self, goal: Goal, act: Act) -> Iterator[str]:
        rows = act["rows"]
        if not self.scene.standing:
            described = [
                self.prompts.say("offer", self.scene, goal, cells=row, row=self._description(goal, row, rows))
                for row in rows
            ]
            if len(rows) == 1:
                yield described[0]
                if described[0].endswith("?"):
                    return
            else:
                yield self.prompts.say("options", self.scene, goal, count=str(len(rows)))
                for number, words in enumerate(described, 1):
                    yield f"{ear.place(number)}, {words}"
        name, fallback = "take" if len(rows) == 1 else "choose", None
        names = [self._row_name(goal, row) for row in rows]
        if self.scene.standing and len(set(names)) == len(rows):
            fallback = "Would {rows} suit you?" if len(rows) == 1 else "Which would you like: {rows}?"
        yield self.prompts.say(name, self.scene, goal, fallback=fallback, rows=ear.listed(names, "or"))

    def echo(self, goal: Goal, acts: list[Act], late: bool) -> Iterator[str]:
        """`late`: after an apology or another goal's end, a bare value would seem to come from nowhere."""
        for name, corrected in (("corrected", True), ("echo", False)):
            values = {
                act["slot"]: act["value"]
                for act in acts
                if ((goal.name, act["slot"]) in self.scene.changed) == corrected
            }
            if values:
                slot = self._slot(goal, next(iter(values))) if len(values) == 1 else None
                fallback = "So far that's {values}." if late and not corrected else None
                words = self._phrases(goal, values)
                yield self.prompts.say(name, self.scene, goal, slot, fallback=fallback, values=words)

    def tell(self, goal: Goal, acts: list[Act]) -> Iterator[str]:
        for _, run in groupby(acts, lambda act: act["slot"]):
            first, *others = run
            if others and all(act.get("value") == first.get("value") for act in others):
                yield self._told(goal, first, "both" if len(others) == 1 else "all of them")
                continue
            for act in (first, *others):
                yield self._told(goal, act, f"the {ear.place(act['row'])}" if "row" in act else "")

    def _told(self, goal: Goal, act: Act, rows: str) -> str:
        # A detail need not be a slot, but its prompt is found and filled in the same way.
        heading, unit = ear.split_unit(act["slot"])
        slot = _as_cell(self._slot(goal, act["slot"]) or Slot(act["slot"], spoken(heading)))
        value = ear.with_unit(ear.spoken_cell(act.get("value"), self.scene.today), unit)
        fallback = _TELLINGS.get(slot.label) if value else None
        if value and is_plural(slot.label):
            fallback = "It {slot} at {value}." if slot.label in _VERBS_OF_TIME else "The {slot} are {value}."
        if (yes := _truth_of(goal, slot, act.get("value"))) is not None:
            value, fallback = "yes" if yes else "no", ear.literal(ear.told(slot.label, yes))
        name = "tell" if value else "unknown"
        words = self.prompts.say(name, self.scene, goal, slot, fallback=fallback, value=value)
        if not rows:
            return words
        return f"For {rows}, " + re.sub(r"^(The|It) ", lambda start: start[0].lower(), words)

    def invalid(self, goal: Goal, act: Act) -> Iterator[str]:
        slot = self.prompts.slots[goal.name][act["slot"]]
        yield self.prompts.say(
            "invalid", self.scene, goal, slot, allowed=helping.allowed(slot, self.scene.today)
        )

    def nomatch(self, goal: Goal, act: Act) -> Iterator[str]:
        values = self._phrases(goal, act["values"]) or "that"
        runs_on = values.startswith((*ear.RUNNING_ON, "with "))
        fallback = "Sorry, I can't find anything {values}." if runs_on else None
        yield self.prompts.say("nomatch", self.scene, goal, fallback=fallback, values=values)

    def done(self, goal: Goal, act: Act) -> Iterator[str]:
        row, result = act.get("row"), act.get("result")
        scene = replace(
            self.scene,
            values={**self.scene.values, goal.name: act["values"]},
            rows={**self.scene.rows, goal.name: row or {}},
        )
        fallback = None if goal.commit else "Good choice." if row else "Thank you."
        values = self._phrases(goal, act["values"])
        yield self.prompts.say("done", scene, goal, fallback=fallback, values=values, result=result)
        if isinstance(result, dict) and self.prompts.written("done", goal) is None:
            for key, value in result.items():
                if _REFERENCE.fullmatch(spoken(key)) and isinstance(value, str | int):
                    yield f"Your {spoken(key)} is {ear.spoken_cell(value, scene.today)}"

    def _open(self, goal: Goal) -> str:
        scene, unfilled = self.scene, self._unfilled(goal)
        # Nobody can answer "tell me the parking", so a yes-or-no slot is named last, and as a question.
        named = sorted(unfilled or goal.slots, key=lambda slot: slot.type == "yesno")[:_NAMED_SLOTS]
        names = ear.listed([helping.topic(slot) for slot in named])
        if unfilled and scene.begun == goal.name and scene.values.get(goal.name):
            return self.prompts.say("onward", scene, goal, slots=names)
        # Only the very start of a call is "How can I help?".
        later = scene.again or scene.values or self.prompts.task.order == "menu"
        fallback = "Please tell me {slots}." if later else None
        fallback = fallback if unfilled else "What would you like to change?"
        return self.prompts.say("open", scene, goal, fallback=fallback, slots=names)

    def _notice(self) -> str:
        notice = ("rejected", *self.scene.rejection) if self.scene.rejection else self.scene.notice
        if self.scene.refusal or notice is None:
            return self.scene.refusal
        name, goal_name, slot_name = notice
        goal = self.prompts.goals.get(goal_name or "")
        slot = self._slot(goal, slot_name) if goal else None
        fallback = (
            ear.literal(f"Okay, we'll come back to {ear.reference(slot)}.")
            if slot and name == "noted"
            else None
        )
        return self.prompts.say(name, self.scene, goal, slot, fallback=fallback)

    def _unspoken_corrections(self, acts: Sequence[Act]) -> Iterator[str]:
        """Acknowledge a correction that no echo does. The value is spoken only if the strategy says it."""
        for goal_name in dict.fromkeys(goal for goal, _ in self.scene.changed):
            about = [act for act in acts if act.get("goal") == goal_name and "slot" in act]
            checked = [(goal_name, act["slot"]) for act in about if act["act"] == "confirm"]
            rechecking = set(checked) <= set(self.scene.changed) and goal_name not in self.scene.rows
            dealt_with = {act["slot"] for act in about if act["act"] != "confirm" or rechecking}
            names = [
                ear.reference(self.prompts.slots[goal][slot])
                for goal, slot in self.scene.changed
                if goal == goal_name and slot not in dealt_with
            ]
            if names:
                goal = self.prompts.goals[goal_name]
                yield self.prompts.say("changed", self.scene, goal, slots=ear.listed(names))

    def _help(self, question: Act, goal: Goal | None) -> Iterator[str]:
        scene = self.scene
        unfilled = self._unfilled(goal) if goal and question["act"] == "request" else []
        slot = (goal and self._slot(goal, question.get("slot"))) or next(iter(unfilled), None)
        hint = helping.hint(question, slot, scene.today, keypad=scene.tries > 1)
        names = (
            ["help", "commands"] if scene.asked_for_help else helping.ladder(scene.tries, len(unfilled) > 1)
        )
        for name in names:
            yield self.prompts.say(name, scene, goal, slot, hint=hint)

    def _slot(self, goal: Goal, name: str | None) -> Slot | None:
        return self.prompts.slots[goal.name].get(name or "")

    def _unfilled(self, goal: Goal) -> list[Slot]:
        known = self.scene.values.get(goal.name, {})
        return [slot for slot in goal.slots if slot.name not in known and not slot.when]

    def _phrases(self, goal: Goal, values: Mapping[str, Value]) -> str:
        phrases = []
        for name, value in values.items():
            slot = self.prompts.slots[goal.name][name]
            words = ear.spoken_value(slot, value, self.scene.today)
            if value != ANY and self.prompts.written("value", goal, slot) is not None:
                phrases.append(self.prompts.say("value", self.scene, goal, slot, value=words))
            else:
                phrases.append(self._phrase(goal, slot, value, words))
        return ear.joined(phrases)

    def _phrase(self, goal: Goal, slot: Slot, value: Value, words: str) -> str:
        unit = self.prompts.units.get((goal.name, slot.name))
        return ear.phrase(goal, slot, value, ear.measured(words, slot, unit))

    def _chosen(self, goal: Goal, whole: bool) -> str:
        """The row that a read-back is about: the goal's own, or the one that a booking follows on from."""
        rows = self.scene.rows
        if goal.name not in rows:
            if not (
                whole and len(rows) == 1 and goal.table is None and self.prompts.task.order == "sequence"
            ):
                return ""
            goal = self.prompts.goals[next(iter(rows))]
        # The caller asked for "after nine", and must hear what they got.
        inexact = self._cells(goal, rows[goal.name], [slot for slot in goal.slots if slot.match != "equal"])
        name = self._row_name(goal, rows[goal.name])
        if not inexact or inexact in name:
            return name
        return f"{name} {inexact}" if inexact.startswith(ear.RUNNING_ON) else f"{name}, {inexact}"

    def _besides_name(self, goal: Goal, values: Mapping[str, Value], row: str) -> dict[str, Value]:
        """Without the values that the words for the chosen row have just said."""
        column = self.name_columns[goal.name]
        naming = [
            s.name for s in goal.slots if s.column and s.match == "equal" and column in (None, s.column)
        ]
        return {
            name: value
            for name, value in values.items()
            if name not in naming
            or not re.search(rf"(?<!\w){re.escape(str(value))}(?!\w)", row, re.IGNORECASE)
        }

    def _row_name(self, goal: Goal, row: Row) -> str:
        column = self.name_columns[goal.name]
        name = ear.spoken_cell(row.get(column or ""), self.scene.today)
        if column and name and re.search(r"\d", name) and "name" not in column.lower():
            kind = spoken(column).removesuffix(" id")
            noun = ear.row_noun(goal) if kind in _IDENTIFIERS else kind
            name = f"the one with {kind} {name}" if " " in name else f"{noun} {name}"
        name = name or self._cells(goal, row, goal.slots) or f"that {goal.label}"
        return self.prompts.say("row", self.scene, goal, cells=row, row=name)

    def _description(self, goal: Goal, row: Row, rows: Sequence[Row]) -> str:
        """A lone row with all its values; one of several with those that set it apart."""
        name = self._row_name(goal, row)
        if self.prompts.written("offer", goal) is not None or self.name_columns[goal.name] is None:
            return name
        slots = [
            slot
            for slot in goal.slots
            if slot.column not in (None, self.name_columns[goal.name])
            and (len(rows) == 1 or any(other.get(slot.column) != row.get(slot.column) for other in rows))
        ]
        cells = self._cells(goal, row, slots)
        words = f"{name}, {cells}" if cells else name
        return f"I found {words}" if len(rows) == 1 else words

    def _cells(self, goal: Goal, row: Row, slots: Sequence[Slot]) -> str:
        phrases = []
        for slot in slots:
            cell = row.get(slot.column or "")
            if words := ear.spoken_cell(cell, self.scene.today):
                yes = _truth_of(goal, slot, cell) if slot.type == "yesno" else None
                if slot.type == "yesno" and yes is None:
                    continue
                value, words = (cell, words) if yes is None else (yes, ear.spoken_cell(yes, None))
                phrases.append(self._phrase(goal, _as_cell(slot), value, words))  # type: ignore[arg-type]
        return ear.joined(phrases)


def _as_cell(slot: Slot) -> Slot:
    """A row's number goes by its column's name: it is a "price" of 7 that fits a "budget" of 10."""
    if slot.match == "equal":
        return slot
    label = spoken(ear.split_unit(slot.column)[0]) if slot.type == "number" and slot.column else slot.label
    return replace(slot, match="equal", label=label)


def _truth_of(goal: Goal, slot: Slot, cell: object) -> bool | None:
    """What a cell says, if it is a yes or a no. The class "Y" of a fare is neither, going by its column."""
    if slot.type == "yesno":
        with suppress(InvalidValue):
            return bool(spell(slot, cell))
    if ear.truth(cell) is None:
        return None
    cells = [row.get(slot.column or slot.name) for row in goal.table.rows[:_SAMPLE]] if goal.table else []
    others = (other for other in cells if other is not None and ear.truth(other) is None)
    return None if any(others) else ear.truth(cell)


def _name_column(goal: Goal) -> str | None:
    """The column that names a row: one that says so, or else the first that is not a slot's."""
    columns = goal.table.columns if goal.table else ()
    named = (column for pattern in _NAMES for column in columns if pattern.match(column.lower()))
    filters = {slot.column for slot in goal.slots}
    others = (column for column in columns if column not in filters and column not in goal.details)
    return next(named, None) or next(others, None)


def _with_one_apology(prompts: Iterable[str]) -> Iterator[str]:
    apologised = False
    for words in filter(None, prompts):
        apology = _APOLOGY.match(words)
        yield words[apology.end() :] if apology and apologised else words
        apologised |= bool(apology)


def _sentence(words: str) -> str:
    words = words.strip()
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", "!", ":", "。")) else ".")
