"""A caller for tests, who reaches the question under test whichever strategy is asking."""

from functools import cache
from pathlib import Path

import askwell
from askwell.runtime.agent import Agent

TASKS = Path(__file__).parent / "tasks"
NOW = "2027-03-10T09:00:00"  # a Wednesday
PHONE, NAME = "0197023405", "Quillon Marsh"
WISHES = {
    "trip": {"origin": "Porto", "destination": "Ghent", "carrier": "Swift"},
    "booking": {
        "day": "2027-03-20",
        "time": "18:15",
        "people": 3,
        "dogs": 1,
        "highchair": True,
        "snack": "pretzel",
        "phone": PHONE,
        "name": NAME,
    },
    "balloons": {"colour": "red", "count": 2},
    "cake": {"flavour": "lemon", "size": "small"},
}


@cache
def load(task, strategy):
    return askwell.load(TASKS / f"{task}.yaml", strategy=strategy)


def inform(slot, value, **fields):
    return {"act": "inform", "slot": slot, "value": value, **fields}


class Caller:
    def __init__(self, strategy, task="outing", commit=None, **start):
        loaded = load(task, strategy)
        self.commits = []
        self.agent = Agent(loaded.task, loaded.noise, loaded.strategy, commit=commit or self.commits.append)
        self.call = self.agent.start(**{"now": NOW} | start)
        self.replies = [self.call.opening]
        self.wishes = {goal: dict(values) for goal, values in WISHES.items()}

    @classmethod
    def asked(cls, strategy, slot, unknown=(), **options):
        """A caller who has just been asked for one slot of the booking."""
        known = {name: value for name, value in WISHES["booking"].items() if name not in (slot, *unknown)}
        caller = cls(strategy, values={"booking": known}, **options)
        return caller.until(lambda: caller.asks("request", slot))

    @classmethod
    def at_read_back(cls, strategy, **options):
        """A caller who hears the whole booking read back."""
        caller = cls(strategy, values={"booking": WISHES["booking"]}, **options)
        return caller.until(lambda: caller.asks("confirm") and caller.question["goal"] == "booking")

    @property
    def last(self):
        return self.replies[-1]

    @property
    def question(self):
        return self.last.acts[-1]

    def asks(self, kind, slot=None):
        return self.question["act"] == kind and slot in (None, self.question.get("slot"))

    def value(self, slot):
        return next((values[slot] for values in self.last.values.values() if slot in values), None)

    def said(self, kind, since=-1):
        return [act for reply in self.replies[since:] for act in reply.acts if act["act"] == kind]

    def say(self, *turn, **options):
        self.replies.append(self.call.reply(*turn, **options))
        print(f"> {turn or ''}{options or ''}\n< {self.last.text}")
        return self.last

    def until(self, reached):
        """Answer as `wishes` has it, and agree to every read-back."""
        while not reached():
            assert not self.last.outcome, "the call ended first"
            assert len(self.replies) < 60
            self.say(acts=self._answer())
        return self

    def finish(self):
        return self.until(lambda: self.last.outcome).last

    def _answer(self):
        kind, goal = self.question["act"], self.question.get("goal")
        if kind in ("request", "select"):
            known = self.last.values.get(goal, {})
            slot = self.question.get("slot") or next(
                (name for name in self.wishes[goal] if name not in known), None
            )
            return [inform(name, self.wishes[goal][name]) for name in ([slot] if slot else self.wishes[goal])]
        return [{"offer": {"act": "choose", "value": 1}, "menu": {"act": "bye"}}.get(kind, {"act": "affirm"})]
