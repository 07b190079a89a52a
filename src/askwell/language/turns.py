"""A caller's turn, of any kind but audio, as readings."""

from collections.abc import Callable, Sequence
from typing import Any

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.nbest import merge, weigh
from askwell.language.understanding import Parser
from askwell.task.acts import Act, Reading, Turn

type AnyParser = Callable[[str, Context], Sequence[Act] | Sequence[Reading] | None]


def read_turn(parser: AnyParser, turn: Turn, context: Context) -> list[Reading]:
    """Best first; none for silence, or if nothing is understood. The turn has passed `check_turn`.

    An author's parser gets keypad digits as text, unless it has a `keypad` method too.
    """
    if turn.get("dtmf") is not None:
        return merge(_readings(getattr(parser, "keypad", parser)(turn["dtmf"], context), None))
    entries = [turn] if turn.get("nbest") is None else turn["nbest"]
    if isinstance(parser, Parser) and all(entry.get("text") is not None for entry in entries):
        return parser.nbest([(entry["text"], entry.get("confidence")) for entry in entries], context)
    return merge(
        reading
        for entry, confidence in weigh((entry, entry.get("confidence")) for entry in entries)
        for reading in _readings(
            entry["acts"] if entry.get("text") is None else parser(entry["text"], context), confidence
        )
    )


def _readings(parsed: Any, confidence: float | None) -> list[Reading]:
    """What a parser returned, as readings that share out `confidence`."""
    if not parsed:
        return [Reading([], confidence)]
    if isinstance(parsed, list | tuple) and all(isinstance(each, dict) for each in parsed):
        return [Reading(list(parsed), confidence)]
    if not isinstance(parsed, list | tuple) or not all(isinstance(each, Reading) for each in parsed):
        raise AskwellError(
            "the parser returned neither a list of acts nor a list of readings.",
            'Return a list such as [{"act": "inform", "slot": "food", "value": "thai"}].',
        )
    return [
        Reading(acts, own * confidence if own and confidence else own or confidence)
        for acts, own in weigh((each.acts, each.confidence) for each in parsed)
    ]
