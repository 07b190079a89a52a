"""Talks to a Manager in acts, about a task written on the spot."""

from dataclasses import replace
from datetime import date

from askwell.slotfilling.dialogue import Manager
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import Strategy, Thresholds
from askwell.task.acts import Reading
from askwell.task.loading import load_task

TODAY = date(2030, 1, 7)
YES, NO = {"act": "affirm"}, {"act": "deny"}
# Asks for one slot at a time and trusts every answer, so whatever else it does is a rule's doing.
TRUSTING = Thresholds(again=0, confirm=0, echo=0, accept=0, nomatch=0, opens=0, rows=1)


def write_task(folder, text, **tables):
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text(rows)
    (folder / "task.yaml").write_text(text)
    return load_task(folder / "task.yaml")


def inform(slot, value, confidence=None, **more):
    return {"act": "inform", "slot": slot, "value": value, "confidence": confidence, **more}


def want(goal):
    return {"act": "want", "goal": goal}


class Talk:
    """One call, with a threshold strategy. Every commit succeeds."""

    def __init__(self, task, beliefs=True, **thresholds):
        settings = [TRUSTING.model_copy(update=thresholds)] * len(task.goals)
        strategy = replace(Strategy.of("tuned", task, load_noise("telephone"), settings), beliefs=beliefs)
        self.manager = Manager(task, strategy)
        self.start()

    def start(self, values=None):
        self.step = self.manager.start(values, TODAY)
        self.acts = self.step.acts
        return self

    def say(self, *acts):
        self.step = self.manager.hear(self.step.state, [Reading(list(acts))])
        self.acts = self.step.acts
        while self.step.commit:
            self.step = self.manager.settle(self.step.state, "done")
            self.acts = self.acts + self.step.acts
        return self

    @property
    def said(self):
        """The reply in short: "echo size, request colour"."""
        return ", ".join(f"{act['act']} {act.get('slot', '')}".strip() for act in self.acts)

    @property
    def question(self):
        return self.acts[-1]

    @property
    def values(self):
        return self.step.values
