"""Transcripts that are not the caller's words."""

import re

from askwell.language.backchannel import echoed_words
from askwell.language.english.utterance import Utterance

_INVENTED = re.compile(
    r"\W*(?:(?:thank you|thanks?)(?: very much| so much| for watching)?\W*|you\W*){0,3}", re.I
)
_FEWEST_ECHOED = 4  # a caller often repeats fewer of the prompt's words than this, as an answer


def is_invented(text: str) -> bool:
    """No words at all, or those that recognisers make of silence."""
    return len(text) < 100 and _INVENTED.fullmatch(text) is not None


def is_echo(text: str, prompt: str) -> bool:
    """The prompt, picked up by the caller's microphone, and nothing besides."""
    words = Utterance(text).words
    return 0 < len(words) == echoed_words(words, prompt)


def is_part_of(prompt: str, text: str, final: bool) -> bool:
    """A looser test, for while the prompt plays. A text that is not `final` may be an echo's first word."""
    words = Utterance(text).words
    sentences = [Utterance(sentence).words for sentence in re.split(r"(?<=[.?!])\s", prompt)]
    said = " ".join(word for sentence in sentences for word in sentence)
    within = f" {' '.join(words)} " in f" {said} "
    return within and (not final or len(words) >= _FEWEST_ECHOED or words in sentences)
