"""From the recogniser's hearings to readings whose confidence is a probability."""

from collections.abc import Sequence
from typing import Any

from askwell.language.context import Context
from askwell.speech.recognition import Hearing
from askwell.task.acts import Reading


def readings(parser: Any, hearings: Sequence[Hearing], context: Context) -> list[Reading]:
    return parser.nbest([(hearing.text, 0.95 * hearing.confidence) for hearing in hearings], context)
