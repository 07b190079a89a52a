"""The prompts that a task file may reword, and the placeholders in them.

A prompt is looked up on the slot, then the goal, then the task. Besides its own placeholders, any prompt
may use `{SLOT}` (of the goal at hand), `{GOAL.SLOT}`, and `{COLUMN}` or `{GOAL.COLUMN}` of the chosen row.
Its own placeholders win over a slot or column of the same name, except in `offer`.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple


class Prompt(NamedTuple):
    default: str
    placeholders: tuple[str, ...] = ()


# A placeholder `result` stands for `{result.KEY}`: any key of what the commit answered.
PROMPTS: dict[str, Prompt] = {
    # Questions
    "open": Prompt("How can I help? You can tell me {slots}.", ("goal", "slots")),
    "onward": Prompt("What about {slots}?", ("goal", "slots")),
    "request": Prompt("Which {slot} would you like?", ("goal", "slot")),
    "rest": Prompt("I have {count} so far. And the rest?", ("goal", "slot", "value", "count")),
    "confirm": Prompt("Did you say {values}?", ("goal", "values")),
    "readback": Prompt("So that's {values}. Is that right?", ("goal", "values")),
    "recheck": Prompt("Okay, {values} instead. Is that right?", ("goal", "values")),
    "select": Prompt("Was that {values}?", ("goal", "slot", "values")),
    "which": Prompt("Is {value} {slots}?", ("goal", "slots", "value")),
    "wrong": Prompt("Which should I change: {slots}?", ("goal", "slots")),
    "relax": Prompt("I can't find a match. Would another {slot} do?", ("goal", "slot")),
    "propose": Prompt("Would you like {goal}?", ("goal",)),
    "menu": Prompt("What would you like: {goals}?", ("goals",)),
    "more": Prompt("Would you like anything else: {goals}?", ("goals",)),
    "offer": Prompt("{row}.", ("goal", "row")),
    "options": Prompt("I have {count} to choose from.", ("goal", "count")),
    "take": Prompt("Would that suit you?", ("goal", "rows")),
    "choose": Prompt("Which would you like?", ("goal", "rows")),
    # Statements
    "greet": Prompt("Hello.", ("task",)),
    "value": Prompt("{slot} {value}", ("goal", "slot", "value")),
    "row": Prompt("{row}", ("goal", "row")),
    "echo": Prompt("{values}.", ("goal", "values")),
    "corrected": Prompt("Okay, {values} instead.", ("goal", "values")),
    "noted": Prompt("I've noted that.", ("goal",)),
    "needless": Prompt("The {slot} doesn't apply here, so I've left it out.", ("goal", "slot")),
    "changed": Prompt("Okay, I've changed {slots}.", ("goal", "slots")),
    "tell": Prompt("The {slot} is {value}.", ("goal", "slot", "value")),
    "unknown": Prompt("I don't have the {slot} for that one.", ("goal", "slot")),
    "exhausted": Prompt("Those are all that I have, unless you'd like to change something.", ("goal",)),
    "invalid": Prompt("Sorry, I need {allowed}.", ("goal", "slot", "allowed")),
    "nomatch": Prompt("Sorry, I can't find a match for {values}.", ("goal", "values")),
    "done": Prompt("That's confirmed.", ("goal", "values", "result")),
    "rejected": Prompt("Sorry, that {slot} isn't available.", ("goal", "slot")),
    "pending": Prompt("I've sent your request, but it isn't confirmed yet.", ("goal",)),
    "failed": Prompt("I'm sorry, that didn't go through.", ("goal",)),
    "cancelled": Prompt("All right, I've dropped that.", ("goal",)),
    "absent": Prompt("I have nothing to cancel yet. Only a person can cancel an earlier one.", ("goal",)),
    "restarted": Prompt("All right, let's start again."),
    "stands": Prompt("What I've already sent stands, and only a person can change it."),
    "another": Prompt("This will be in addition to the one I've already sent.", ("goal",)),
    "handoff": Prompt("Let me put you through to someone who can help."),
    "sorry": Prompt("Sorry, I didn't catch that."),
    "unsure": Prompt("Sorry, I'm not sure I heard that right.", ("goal", "slot")),
    "bye": Prompt("Goodbye."),
    # Help, as one question fails again and again
    "help": Prompt("{hint}", ("goal", "slot", "hint")),
    "several": Prompt("You can give me several details at once.", ("goal",)),
    "shorter": Prompt("A short answer is easiest for me.", ("goal",)),
    "single": Prompt("Let's take one thing at a time.", ("goal",)),
    "rephrase": Prompt("Please try saying it another way.", ("goal",)),
    "commands": Prompt("You can also say repeat, start again or cancel, or ask for a person."),
}

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def placeholders(template: str) -> list[str]:
    """The names in braces. Doubled braces are text."""
    return [name for name, _ in _pieces(template)[1]]


def fill(template: str, words_for: Callable[[str], str]) -> str:
    """Replace each placeholder in one pass, so that braces in what is put in stay text."""
    start, rest = _pieces(template)
    return start + "".join([words_for(name) + text for name, text in rest])


@lru_cache(4096)
def _pieces(template: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first placeholder, and each one's name with the text after it."""
    texts, names, end = [""], [], 0
    for found in _PLACEHOLDER.finditer(template):
        texts[-1] += template[end : found.start()]
        end = found.end()
        if found[1] is None:
            texts[-1] += found[0][0]
        else:
            names.append(found[1].strip())
            texts.append("")
    texts[-1] += template[end:]
    return texts[0], list(zip(names, texts[1:], strict=True))
