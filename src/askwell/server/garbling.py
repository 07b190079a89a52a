"""A bad line for typed text, so that a visitor can watch the agent repair what it misheard."""

import re
from random import Random

from askwell.task.model import Task
from askwell.task.values import fold

WORD = re.compile(r"\w+(?:['’]\w+)?")  # noqa: RUF001
LONGEST_VALUE = 4  # words
SOUND_ALIKES = ("two", "three", "four", "five", "six", "eight"), ("monday", "tuesday", "friday", "sunday")


class Garbler:
    def __init__(self, task: Task) -> None:
        slots = [slot for goal in task.goals for slot in goal.slots if not slot.has_private_cells]
        groups = [slot.values for slot in slots if len(slot.values) > 1]
        self._rivals = {_key(value): group for group in (*SOUND_ALIKES, *groups) for value in group}

    def __call__(self, text: str, level: float, random: Random) -> tuple[str, float]:
        """What was heard, and the confidence, which is only a hint of whether it was right."""
        words, heard, damaged = list(WORD.finditer(text)), [], False
        place = end = 0
        while place < len(words):
            length = self._value_length(words[place : place + LONGEST_VALUE])
            start, stop = words[place].start(), words[place + length - 1].end()
            phrase = self._mishear(text[start:stop], level, random)
            damaged |= phrase != text[start:stop]
            heard += [text[end:start], phrase]
            place, end = place + length, stop
        typical = 0.6 - 0.3 * level if damaged else 0.97 - 0.45 * level
        confidence = min(0.99, max(0.05, random.gauss(typical, 0.15 * level)))
        return " ".join("".join([*heard, text[end:]]).split()), round(confidence, 2)

    def _value_length(self, words: list[re.Match[str]]) -> int:
        for length in range(len(words), 1, -1):
            if _key(" ".join(word[0] for word in words[:length])) in self._rivals:
                return length
        return 1

    def _mishear(self, phrase: str, level: float, random: Random) -> str:
        luck, key = random.random(), _key(phrase)
        if luck < 0.4 * level and phrase.isdecimal():
            place = random.randrange(len(phrase))
            digit = (int(phrase[place]) + random.randint(1, 9)) % 10
            return f"{phrase[:place]}{digit}{phrase[place + 1 :]}"
        if luck < 0.4 * level and key in self._rivals:
            return random.choice([value for value in self._rivals[key] if _key(value) != key] or [""])
        return "" if luck > 1 - 0.2 * level else phrase


def _key(phrase: str) -> str:
    return " ".join(WORD.findall(fold(phrase)))
