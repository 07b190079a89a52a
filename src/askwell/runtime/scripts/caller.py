"""A caller who follows a script, whichever questions the strategy chooses to ask."""

from collections import Counter

from askwell.language.context import Context
from askwell.language.turns import read_turn
from askwell.runtime.agent import Agent
from askwell.runtime.conversation import Conversation
from askwell.runtime.scripts.reading import Say, Script
from askwell.task.acts import Act, Turn
from askwell.task.model import Row
from askwell.task.values import as_text, fold

YES, NO = {"text": "yes"}, {"text": "no"}
_FLAGS = {("1", "true"), ("0", "false")}  # as a database holds them, and as a script gives them


class ScriptedCaller:
    """Says the script's `say` in order. After that, if the script has `answers`, it answers by slot."""

    def __init__(self, agent: Agent, call: Conversation, script: Script) -> None:
        self._agent, self._call, self._script = agent, call, script
        self._goals = {goal.name: goal for goal in agent.task.goals}
        self._lines = list(script.say)
        self._at = {question: list(turns) for question, turns in script.at.items()}
        self._wanted = list(script.want)
        self._given: Counter[tuple[str, str]] = Counter()

    def answer(self) -> Turn | None:
        """The next turn, or None if the script has nothing for this question."""
        question = self._call.context.question
        kind, goal = question["act"], question.get("goal", "")
        if lines := self._lines or self._at.get(kind):
            return lines.pop(0).turn()
        if self._script.answers is None:
            return None
        if kind in ("request", "select"):
            return self._value(goal, question["slot"]) if question.get("slot") else self._opening(goal)
        if kind == "offer":
            return self._choice(goal, question["rows"])
        if kind == "propose":
            return YES if goal in self._script.want else NO
        if kind == "menu":
            return _acts({"act": "want", "goal": self._wanted.pop(0)}) if self._wanted else {"text": "bye"}
        # Typed words are not misheard, so a wrong read-back is a fault for `expect` to show.
        return {"confirm": YES, "relax": NO}.get(kind)

    def _turns(self, goal: str, slot: str) -> list[Say]:
        answers = self._script.answers or {}
        return answers.get(f"{goal}.{slot}") or answers.get(slot) or []

    def _value(self, goal: str, slot: str) -> Turn | None:
        """A slot's answers are given in turn, and the last for ever after."""
        if not (turns := self._turns(goal, slot)):
            return None
        self._given[goal, slot] += 1
        return turns[min(self._given[goal, slot], len(turns)) - 1].turn()

    def _opening(self, goal: str) -> Turn | None:
        if not self._given[goal, goal] and goal in (self._script.answers or {}):
            return self._value(goal, goal)
        known = self._call.last.values.get(goal, {})
        for slot in self._goals[goal].slots:
            if slot.name not in known and (turn := self._value(goal, slot.name)):
                # "Four" answers "How many?" but not "How can I help?", so it is read as if asked for.
                asked = Context.asking(self._agent.task, f"{goal}.{slot.name}", self._call.context.now)
                readings = read_turn(self._agent.parser, turn, asked)
                return _acts(*readings[0].acts) if readings else turn
        return None

    def _choice(self, goal: str, rows: list[Row]) -> Turn:
        """The expected row if it is on offer, else more. With no expectation, the first."""
        wanted = self._script.expect.rows.get(goal, {})
        for number, row in enumerate(rows, 1):
            if has_cells(row, wanted):
                return _acts({"act": "choose", "value": number})
        return _acts({"act": "more"})


def has_cells(row: Row, cells: dict[str, str]) -> bool:
    pairs = ((fold(as_text(row.get(column))), fold(cell)) for column, cell in cells.items())
    return all(held == cell or (held, cell) in _FLAGS for held, cell in pairs)


def _acts(*acts: Act) -> Turn:
    return {"acts": list(acts)}
