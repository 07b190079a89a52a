"""A simulated caller's acts, put into words for a voice to speak."""

from datetime import date
from random import Random

from askwell.language.context import Context
from askwell.language.wording import values as words
from askwell.task.acts import Act
from askwell.task.model import ANY, Goal, Slot, Task
from askwell.task.spelling import spoken

# None is a single syllable, which synthetic voices garble far more than people do.
_SAYINGS = {
    "affirm": ("Yes, please.", "Yes, that's right.", "That's correct."),
    "deny": ("No, that's wrong.", "No, that's not right."),
    "decline": ("No, thank you.", "No, I don't think so."),
    "more": ("Is there anything else?", "What else do you have?"),
    "repeat": ("Could you repeat that?",),
    "help": ("I need some help.",),
    "restart": ("Let's start again.",),
    "cancel": ("Please cancel that.",),
    "human": ("Can I speak to a person?",),
    "bye": ("Thank you, goodbye.",),
    "any": ("I don't mind.", "It doesn't matter."),
    "answer": ("{}, please.", "I'd like {}."),
    "digits": ("It's {}.",),
}


class CallerWords:
    def __init__(self, task: Task) -> None:
        self._goals = {goal.name: goal for goal in task.goals}

    def __call__(self, acts: list[Act], context: Context, chance: Random) -> str:
        sentences = []
        informs = [act for act in acts if act["act"] == "inform"]
        for act in acts:
            if act["act"] != "inform":
                sentences.append(self._sentence(act, context, chance))
        for name in dict.fromkeys(act["goal"] for act in informs):
            given = [act for act in informs if act["goal"] == name]
            sentences.append(self._giving(self._goals[name], given, context, chance))
        return " ".join(sentences)

    def _sentence(self, act: Act, context: Context, chance: Random) -> str:
        match act:
            case {"act": "deny", "slot": name}:
                slot = _slot(self._goals[act["goal"]], name)
                return f"The {words.subject(slot)} is wrong."
            case {"act": "deny"} if context.question.get("act") not in ("confirm", "select"):
                return chance.choice(_SAYINGS["decline"])
            case {"act": "choose", "value": place}:
                return f"The {words.place(place)} one, please."
            case {"act": "request", "slot": detail}:
                return f"What is the {spoken(detail)}?"
            case {"act": "want", "goal": name}:
                return f"I'd like {words.goal_name(self._goals[name])}."
        return chance.choice(_SAYINGS[act["act"]])

    def _giving(self, goal: Goal, informs: list[Act], context: Context, chance: Random) -> str:
        today, question = context.now.date(), context.question
        given = [(_slot(goal, act["slot"]), act["value"]) for act in informs]
        given.sort(key=lambda pair: pair[0].type == "digits")  # last, or a number would run on from them
        slot, value = given[0]
        is_asked = (question.get("goal"), question.get("slot")) == (goal.name, slot.name)
        if len(given) == 1 and is_asked and question["act"] in ("request", "select"):
            if value == ANY:
                return chance.choice(_SAYINGS["any"])
            if slot.type == "yesno":
                return _SAYINGS["affirm" if value else "decline"][0]
            frame = chance.choice(_SAYINGS["digits" if slot.type == "digits" else "answer"])
            return frame.format(_spoken(slot, value, today))
        phrases = [words.phrase(goal, slot, value, _spoken(slot, value, today)) for slot, value in given]
        aside = "" if goal.name == context.goal else f"For the {goal.label}, "
        return f"{aside}{words.joined(phrases)}, please."


def _slot(goal: Goal, name: str) -> Slot:
    return next(slot for slot in goal.slots if slot.name == name)


def _spoken(slot: Slot, value: str | float, today: date) -> str:
    text = words.spoken_value(slot, value, today)
    return text.partition(" ")[2] or text if slot.type == "date" else text  # callers seldom add the weekday
