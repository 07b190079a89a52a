"""askwell inside a language-model agent: the model understands and may word, askwell decides.

No model's client is imported. A `Model` is a function from a prompt, and the JSON Schema that the answer
must fit (or None for plain text), to the answer's text.
"""

import json
import logging
import re
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.runtime.agent import Agent
from askwell.runtime.conversation import Conversation
from askwell.runtime.hearing import tidied
from askwell.runtime.reply import Reply
from askwell.task.acts import Act, Reading, check_acts
from askwell.task.loading import load_task
from askwell.task.model import Task
from askwell.task.schema import acts_schema

type Model = Callable[[str, dict[str, Any] | None], str]

# A caller's consent, and their belief in a booking, rest on the exact words of these.
_EXACT = frozenset({"confirm", "done", "pending", "failed", "handoff"})

# All that a rewording may add. No check can tell whether free words state a fact or make a promise.
_COURTESIES = (
    "all right", "alright", "certainly", "excellent", "good", "got it", "great", "great news", "hello", "hi",
    "I see", "lovely", "no problem", "of course", "OK", "okay", "perfect", "please", "right", "sorry", "sure",
    "thank you", "thanks", "wonderful",
)  # fmt: skip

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
        self._task = task if isinstance(task, Task) else load_task(task)
        self._model, self._schema, self._built_in = model, acts_schema(self._task, strict), Parser(self._task)
        self.keypad = self._built_in.keypad

    def __call__(self, text: str, context: Context) -> list[Act] | list[Reading]:
        if not text.strip():
            return []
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
            return self._built_in(text, context)


def reword(reply: Reply, model: Model, style: str = "warm and brief") -> str:
    """The reply with the courtesies that the model adds, or as it was if the model changes anything else."""
    if is_exact(reply):
        return reply.text
    prompt = (
        f"Make this line of a telephone agent {style}. Keep every sentence word for word, and in order. You "
        "may only put these before a sentence, followed by a comma, a full stop or an exclamation mark: "
        f"{', '.join(_COURTESIES)}. Give only the line.\n\n{reply.text}"
    )
    try:
        words = model(prompt, None).strip()
    except Exception as error:
        log.warning("The model gave no wording (%s).", type(error).__name__)
        return reply.text
    return words if _faithful(words, reply.text) else reply.text


def is_exact(reply: Reply) -> bool:
    """Whether the reply must be spoken word for word."""
    return any(act["act"] in _EXACT for act in reply.acts)


class Tool:
    """One call, as a tool for a model that leads the conversation itself."""

    name = "report_caller_turn"
    description = "Reports what the caller has just said, and returns what to say to them next."

    def __init__(self, agent: Agent, call: Conversation, strict: bool = False) -> None:
        self.call, self._task = call, agent.task
        self.parameters = acts_schema(agent.task, strict)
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


def _faithful(words: str, own: str) -> bool:
    """Every sentence word for word and in order, with nothing but courtesies around it."""
    courtesy = f"(?:{'|'.join(_COURTESIES)})"
    patterns = []
    for sentence in re.split(r"(?<=[.!?]) ", " ".join(own.split())):
        body, end = re.escape(sentence.rstrip(".!?")), r"\?" if sentence.endswith("?") else "[.!]"
        patterns.append(f"(?:{courtesy}[,.!] |(?:and|now|so),? )*{body}(?:, {courtesy})?{end}")
    return bool(re.fullmatch(" ".join(patterns), " ".join(words.split()), re.IGNORECASE))
