"""Transcripts that are not the caller's words."""

import re
from collections import deque

from rapidfuzz import fuzz

from askwell.language.backchannel import echoed_words, sentences_of
from askwell.language.english.utterance import Utterance

_INVENTED = re.compile(
    r"\W*(?:(?:thank you|thanks?)(?: very much| so much| for watching)?\W*|you\W*){0,3}", re.I
)
_FEWEST_ECHOED = 4  # a caller often repeats fewer of the prompt's words than this, as an answer
_OBJECTIONS = frozenset({"no", "not", "wrong", "stop", "wait", "actually", "cancel"})
_SOMEWHAT_ALIKE, _VERY_ALIKE = 60, 85


def is_invented(text: str) -> bool:
    """No words at all, or those that recognisers make of silence."""
    return len(text) < 100 and _INVENTED.fullmatch(text) is not None


class Echoes:
    """Knows the agent's prompts when the caller's microphone picks them up.

    Echoes come in pieces, late and misheard, and then look much like a caller who answers in the
    prompt's words. So the test is strict until this line has shown that it echoes, and loose afterwards.
    """

    def __init__(self) -> None:
        self._prompts: deque[str] = deque(maxlen=2)
        self._line_echoes = False

    def expect(self, prompt: str) -> None:
        self._prompts.append(prompt)

    def include(self, text: str, over_prompt: bool, final: bool) -> bool:
        """A text that is not `final` may be only the first word of an echo."""
        words = Utterance(text).words
        if any(0 < len(words) == echoed_words(words, prompt) for prompt in self._prompts):
            self._line_echoes |= over_prompt and final
            return True
        sentences = [sentence for prompt in self._prompts for sentence in sentences_of(prompt)]
        said = [word for sentence in sentences for word in sentence]
        if self._line_echoes:
            if not _OBJECTIONS.isdisjoint(set(words).difference(said)):
                return False
            # Without spaces, because a recogniser groups digits in its own way.
            likeness = fuzz.partial_ratio("".join(words), "".join(said))
            if over_prompt:
                return likeness >= _SOMEWHAT_ALIKE
            # Digits do not count: a caller who corrects one of them repeats all the others.
            return sum(word.isalpha() for word in words) >= _FEWEST_ECHOED and likeness >= _VERY_ALIKE
        within = f" {' '.join(words)} " in f" {' '.join(said)} "
        return over_prompt and within and (len(words) >= _FEWEST_ECHOED or not final or words in sentences)
