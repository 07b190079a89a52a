"""The agent's acts, as words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from askwell.language.english.words import is_plural
from askwell.language.wording import helping
from askwell.language.wording import values as ear
from askwell.language.wording.prompts import Prompts
from askwell.language.wording.rows import RowWords, as_cell, truth_of
from askwell.language.wording.scene import Scene
from askwell.task.acts import QUESTIONS, Act
from askwell.task.model import ANY, Goal, Slot, Task, Value
from askwell.task.spelling import spoken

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
_TENTHS = re.compile(r"[£$€][\d,]+\.\d(?!\d| ?(k|m|bn|thousand|million|billion)\b)")  # £79.5
_INTERLUDES = ("sorry", "invalid", "done")
# The open question names no more slots than a listener can keep in mind.
_NAMED_SLOTS = 4


class Wording:
    def __init__(self, task: Task) -> None:
        self._prompts = Prompts(task)
        self._rows = RowWords(self._prompts)

    def __call__(self, acts: Sequence[Act], scene: Scene | None = None) -> str:
        speaker = _Speaker(self._prompts, self._rows, scene or Scene())
        acts = [*speaker.scene.unheard, *acts]
        return speaker.scene.repeated or " ".join(map(_sentence, _with_one_apology(speaker.reply(acts))))


class _Speaker:
    """Words one reply. Each act has a method of its name, which is given a run of such acts."""

    def __init__(self, prompts: Prompts, rows: RowWords, scene: Scene) -> None:
        self.prompts, self.rows, self.scene = prompts, rows, scene
        self._unmatched = False  # the reply has said that no row fits, so only a change can help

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
        if row := self.rows.chosen(scene, goal, whole):
            rest = self._phrases(goal, self.rows.besides(scene, goal, values, row))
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
            described = [self.rows.offer(self.scene, goal, row, rows) for row in rows]
            if len(rows) == 1:
                yield described[0]
                if described[0].endswith("?"):
                    return
            else:
                yield self.prompts.say("options", self.scene, goal, count=str(len(rows)))
                for number, words in enumerate(described, 1):
                    yield f"{ear.place(number)}, {words}"
        name, fallback = "take" if len(rows) == 1 else "choose", None
        names = [self.rows.name(self.scene, goal, row) for row in rows]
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
        slot = as_cell(self._slot(goal, act["slot"]) or Slot(act["slot"], spoken(heading)))
        value = ear.with_unit(ear.spoken_cell(act.get("value"), self.scene.today, heading), unit)
        fallback = _TELLINGS.get(slot.label) if value else None
        if value and is_plural(slot.label):
            fallback = "It {slot} at {value}." if slot.label in _VERBS_OF_TIME else "The {slot} are {value}."
        if (yes := truth_of(goal, slot, act.get("value"))) is not None:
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
        values, self._unmatched = self._phrases(goal, act["values"]) or "that", bool(act["values"])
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
        scene, unfilled = self.scene, [] if self._unmatched else self._unfilled(goal)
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
                phrases.append(self.prompts.phrase(goal, slot, value, words))
        return ear.joined(phrases)


def _with_one_apology(prompts: Iterable[str]) -> Iterator[str]:
    apologised = False
    for words in filter(None, prompts):
        apology = _APOLOGY.match(words)
        yield words[apology.end() :] if apology and apologised else words
        apologised |= bool(apology)


def _sentence(words: str) -> str:
    words = _TENTHS.sub(r"\g<0>0", words.strip())
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", "!", ":", "。")) else ".")
