"""What comes down the line without being an answer: a listener's noises, and the agent's own voice."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from askwell.language.english.utterance import Utterance

NOISES = frozenset(
    {"mhm", "right", "ok", "yeah", "yes", "yep", "oh", "sure", "i", "see", "all", "got", "it", "aha"}
)
# Words of a prompt that an answer does not borrow.
AGENTS_WORDS = frozenset(
    {"you", "your", "what", "which", "shall", "how", "when", "where", "say", "or", "is", "did"}
)
ANSWERS = frozenset({"yes", "yeah", "yep", "no", "nope", "not"})
LIKENESS = 0.8


def is_backchannel(text: str) -> bool:
    """Whether these words, spoken over a prompt, only show that the caller is listening."""
    words = Utterance(text[:200]).words
    return NOISES.issuperset(words) and words not in (["yes"], ["it"], ["all"])


def echoed_words(words: list[str], prompt: str) -> int:
    """How many of the opening words are the prompt coming back."""
    sentences = sentences_of(prompt)
    whole = [word for sentence in sentences for word in sentence]
    if not words or not whole or (words[0] in ANSWERS and words[0] != whole[0]):
        return 0
    if words == whole or (
        len(words) >= 3 and _is_agents(words) and f" {' '.join(words)} " in f" {' '.join(whole)} "
    ):
        return len(words)
    if not _is_agents(words) and words[: len(whole)] != whole:
        return 0
    done = 0
    for sentence in sentences:
        # A word less of a short sentence is anybody's: "that's all" is no echo of "That's confirmed".
        loosely = len(sentence) > 3 and _is_agents(sentence)
        lengths = [len(sentence)] + [len(sentence) - 1, len(sentence) + 1] * loosely
        length = max(lengths, key=lambda n: Indel.normalized_similarity(words[done : done + n], sentence))
        heard = words[done : done + length]
        likeness = Indel.normalized_similarity(heard, sentence)
        if likeness == 1 or (likeness >= LIKENESS and _is_agents(heard)):
            # A last word that differs may be the start of the answer.
            done += len(heard) - (heard[-1] != sentence[-1] and heard[-1] in ANSWERS)
    return done if _is_agents(words[:done]) or words[:done] == whole else 0


def _is_agents(words: list[str]) -> bool:
    return len(words) > 1 and not AGENTS_WORDS.isdisjoint(words)


@lru_cache(maxsize=256)
def sentences_of(prompt: str) -> list[list[str]]:
    """The words of each sentence."""
    return [words for sentence in re.split(r"(?<=[.?!])\s", prompt) if (words := Utterance(sentence).words)]
