"""Understanding turns outside a conversation, to see what the agent would make of them."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Any

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.turns import read_turn
from askwell.language.understanding import Parser
from askwell.runtime.hearing import tidied
from askwell.task.acts import Turn, check_acts, check_turn, decode_turn
from askwell.task.model import Task


def parsed_lines(
    task: Task, lines: Iterable[bytes], asked: str | None, now: datetime | None, plain_words: bool
) -> Iterator[dict[str, Any]]:
    """For each line that is not blank, the acts of its best reading, or an error."""
    Context.asking(task, asked)  # a wrong name is refused once, not on every line
    parser = Parser(task)

    @cache
    def recogniser() -> Any:
        from askwell.speech.recognition import Recogniser

        return Recogniser(task)

    for line in filter(bytes.strip, lines):
        try:
            turn = _turn(line, plain_words)
            context = Context.asking(task, turn.get("asked") or asked, now)
            turn = tidied(turn)
            if "audio" in turn:
                from askwell.speech.scoring import best_acts, readings

                acts = best_acts(readings(parser, recogniser().hear(turn["audio"], context), context))
            else:
                acts = next((reading.acts for reading in read_turn(parser, turn, context)), [])
            check_acts(task, acts)
            yield {"acts": acts}
        except AskwellError as error:
            yield {"error": str(error)}


def _turn(line: bytes, plain_words: bool) -> Turn:
    text = line.decode("utf-8-sig", errors="replace").strip()
    turn = {"text": text} if plain_words and not text.startswith("{") else decode_turn(text)
    check_turn(turn)
    return turn
