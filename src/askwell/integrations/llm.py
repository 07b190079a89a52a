"""askwell inside a language-model agent: the model understands and may word, askwell decides.

No model's client is imported. A `Model` is a function from a prompt, and the JSON Schema that the answer
must fit (or None for plain text), to the answer's text.
"""

import json
import logging
import re
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from pathlib import Path
from typing import Any, Self

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.english.dates import MONTHS, WEEKDAYS
from askwell.language.english.words import FRAME
from askwell.language.understanding import Parser
from askwell.runtime.agent import Agent
from askwell.runtime.conversation import Conversation
from askwell.runtime.hearing import tidied
from askwell.runtime.reply import Reply
from askwell.task.acts import Act, Reading, check_acts
from askwell.task.loading import load_task
from askwell.task.model import Task
from askwell.task.schema import acts_schema
from askwell.task.spelling import fold, has_words

type Model = Callable[[str, dict[str, Any] | None], str]

# A caller's consent, and their belief in a booking, rest on the exact words of these.
_EXACT = frozenset({"confirm", "done", "pending", "failed", "handoff"})

# What a rewording must neither add, lose nor reorder: figures, the calendar, denials, claims and questions.
_FACTS = re.compile(
    rf"\d+|\?|\b(?:{'|'.join([*WEEKDAYS, *MONTHS])}|today|tomorrow|noon|midnight|(?<=\d )[ap]m"
    r"|no|non|not|cannot|never|without|booked|confirmed|reserved|ordered|cancell?ed|sent|paid)\b"
)

_ACTS = """\
Report only what the caller has just said, as dialogue acts. Never guess a value, and never answer for them.
- inform: gives or corrects a value. Dates are YYYY-MM-DD, times HH:MM, and "any" means no preference.
- affirm, deny: a plain yes or no to the question. "Yes, but make it four" is an inform alone.
- deny with a slot: that slot, or that value, is wrong.
- choose: picks an offered row, counting from 1. request: asks for a detail of it. more: asks for others.
- want: names a goal. repeat, help, restart, cancel, human, bye: as they say.
- aside: small talk or a question of their own.
If nothing was understood, give no acts."""

log = logging.getLogger("askwell")


class ModelParser:
    """For `askwell.load(task, parser=ModelParser(task, model))`.

    When the model fails or its answer is malformed, the built-in parser reads that turn instead.
    """

    def __init__(self, task: str | Path | Task, model: Model, strict: bool = False) -> None:
        """`strict` makes every field of the schema required, as some providers demand."""
        self._model, self._strict = model, strict
        self._fit(task if isinstance(task, Task) else load_task(task))

    def for_task(self, task: Task) -> Self:
        """For a call with rows of its own, or one that began under an earlier task file."""
        fitted = copy(self)
        fitted._fit(task)
        return fitted

    def _fit(self, task: Task) -> None:
        self._task, self._schema, self._built_in = task, acts_schema(task, self._strict), Parser(task)
        self.keypad = self._built_in.keypad

    def __call__(self, text: str, context: Context) -> list[Act] | list[Reading]:
        if not text.strip():
            return []
        # The model sees one turn, so it cannot join digits that come in groups.
        own = self._built_in(text, context)
        given = [act for act in (own[0].acts if own else ()) if act["act"] == "inform"]
        if any(context.digits or "partial" in act for act in given):
            return own
        turn = {
            "now": f"{context.now:%A %Y-%m-%d %H:%M}",
            "goal": context.goal,
            "agent_said": context.prompt,
            "agent_acts": context.said,
            "caller_said": text,
        }
        try:
            return _acts_in(self._task, self._model(f"{_ACTS}\n\n{json.dumps(turn)}", self._schema))
        except Exception as error:
            log.warning("The model gave no usable acts (%s).", type(error).__name__)
            return own


def reword(reply: Reply, model: Model, style: str = "warm and brief") -> str:
    """The model's wording of a reply, or askwell's own where the model's could mislead."""
    if is_exact(reply):
        return reply.text
    prompt = (
        f"Reword this line of a telephone agent so that it is {style}. Keep every name and number as it is "
        f"written, end on the same question, and add no fact or promise. Give only the line.\n\n{reply.text}"
    )
    try:
        words = model(prompt, None).strip()
    except Exception as error:
        log.warning("The model gave no wording (%s).", type(error).__name__)
        return reply.text
    return words if _faithful(words, reply) else reply.text


def is_exact(reply: Reply) -> bool:
    """Whether the reply must be spoken word for word."""
    return any(act["act"] in _EXACT for act in reply.acts)


class Tool:
    """One call, as a tool for a model that leads the conversation itself."""

    name = "report_caller_turn"
    description = "Reports what the caller has just said, and returns what to say to them next."

    def __init__(self, agent: Agent, call: Conversation, strict: bool = False) -> None:
        self.call, self._task = call, call.agent.task
        self.parameters = acts_schema(self._task, strict)
        self._answered: dict[Hashable, dict[str, Any]] = {}

    @property
    def instructions(self) -> str:
        """For the model's system prompt."""
        return (
            f"After each message from the caller, call {self.name} once, then tell them what it returns in "
            '"say". You may reword that unless "exact" is true. Ask no question of your own, and never say '
            f"that something is booked unless the tool does.\n\n{_ACTS}\n\n"
            f"Today is {self.call.context.now:%A %Y-%m-%d}. You began with: {self.call.opening.text}"
        )

    def run(self, arguments: str | Mapping[str, Any], message: Hashable) -> dict[str, Any]:
        """The tool's result. `message` identifies the caller's message that the model is answering.

        Each message counts once, so that a model cannot agree to a read-back which the caller has not heard.
        """
        if message not in self._answered:
            try:
                reply = self.call.reply(acts=_acts_in(self._task, arguments))
            except AskwellError as error:
                return {"error": str(error)}
            self._answered[message] = {"say": reply.text, "exact": is_exact(reply), "outcome": reply.outcome}
        return dict(self._answered[message])


def _acts_in(task: Task, answer: Any) -> list[Act]:
    if isinstance(answer, str):
        try:
            answer = json.loads(re.sub(r"^```\w*|```$", "", answer.strip()))
        except ValueError, RecursionError:
            raise AskwellError("this is not JSON.", 'Give {"acts": [...]}.') from None
    acts = answer.get("acts") if isinstance(answer, Mapping) else answer
    check_acts(task, acts)
    return tidied({"acts": acts})["acts"]


def _faithful(words: str, reply: Reply) -> bool:
    """The same facts, every value that the reply spoke, and a question about the same thing."""
    own, new = (re.sub(r"n't\b", " not", fold(text)) for text in (reply.text, words))
    values = [value for act in reply.acts for value in _values(act) if isinstance(value, str)]
    topic = _topic(own)
    return (
        bool(words)
        and _FACTS.findall(new) == _FACTS.findall(own)
        and all(has_words(new, value) for value in values if has_words(own, value))
        and (not topic or not topic.isdisjoint(_topic(new)))
    )


def _topic(text: str) -> set[str]:
    """The telling words of its questions."""
    questions = (each for each in re.split(r"(?<=[.!?]) ", text) if each.endswith("?"))
    return {word for question in questions for word in re.findall(r"\w+", question)} - FRAME


def _values(act: Act) -> list[Any]:
    several = act.get("values") or []
    cells = [cell for row in act.get("rows", ()) for cell in row.values()]
    return [act.get("value"), *(several.values() if isinstance(several, dict) else several), *cells]
