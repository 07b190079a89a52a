"""A repeatable test line: a synthetic voice, added noise and the real recogniser, in a row."""

import functools

import numpy as np

from askwell.language.context import Context
from askwell.speech.audio import Samples, read_audio
from askwell.speech.recognition import Hearing, Recogniser
from askwell.speech.voice import Voice
from askwell.task.model import Task

_LEAD = 4000  # samples of noise alone, before and after the words


def with_noise(speech: Samples, snr: float, seed: int) -> Samples:
    """Adds white noise that is `snr` decibels below the speech's mean power."""
    level = np.sqrt(np.mean(speech**2) / 10 ** (snr / 10))
    padded = np.pad(speech, _LEAD)
    return (padded + level * np.random.default_rng(seed).standard_normal(len(padded))).astype(np.float32)


class NoisyLine:
    def __init__(self, task: Task, snr: float) -> None:
        self._recogniser, self._snr = Recogniser(task), snr
        self._recogniser.warm()
        voice = Voice(steady=True)
        self._speech = functools.lru_cache(512)(lambda text: read_audio(voice.wav(text)))
        self._heard: dict[tuple[str, int, str], list[Hearing]] = {}

    def hear(self, text: str, context: Context, seed: int) -> list[Hearing]:
        """The same words, noise and bias are recognised only once."""
        key = (text, seed, self._recogniser.bias.text(context))
        if key not in self._heard:
            self._heard[key] = self._recogniser.hear(with_noise(self._speech(text), self._snr, seed), context)
        return self._heard[key]
