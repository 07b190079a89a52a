"""Speech to text: Whisper, behind voice activity detection, biased toward the task's words."""

import functools
import math
import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from askwell.errors import AskwellError, require
from askwell.language.context import Context
from askwell.speech.audio import RATE, Audio, Samples, read_audio
from askwell.speech.biasing import Bias
from askwell.speech.models import processors, recogniser_folder
from askwell.task.model import Task

MAX_SPEECH_SECONDS = 30  # all that Whisper takes in at once
_BEAM, _WIDE_BEAM = 8, 16
_SHORT_SECONDS = 2  # a word or two has many sound-alikes, and a wide search of them is cheap
_MAX_BIAS_TOKENS = 220
_QUIETEST = 1e-3  # a peak below this is not raised to the level of speech
_loading = threading.Lock()


class Hearing(NamedTuple):
    """One text that the recording may hold."""

    text: str
    confidence: float  # its share of the probability of all the hearings
    fit: float  # the mean log probability of its tokens: low when no text suits the sound


class Recogniser:
    """Safe to share between threads. The model loads on first use, once for the whole process."""

    def __init__(self, task: Task, model: str | Path | None = None) -> None:
        self.bias = Bias(task)
        self._model = model
        self._whisper: _Whisper | None = None

    def warm(self) -> None:
        """Load the models now, so that the first caller does not wait for them."""
        self._loaded()
        _speech_in(np.ones(RATE // 10, np.float32))

    def hear(self, audio: Audio, context: Context) -> list[Hearing]:
        """What was said, likeliest first. Nothing, for a recording without speech."""
        speech = _speech_in(read_audio(audio))
        if len(speech) == 0:
            return []
        if len(speech) > MAX_SPEECH_SECONDS * RATE:
            raise AskwellError(
                f"the recording has more than {MAX_SPEECH_SECONDS} seconds of speech.",
                "Give one turn at a time.",
            )
        whisper, seconds = self._loaded(), len(speech) / RATE
        sound = whisper.encode(speech)
        bias = self.bias.text(context)
        hearings = whisper.decode(sound, seconds, bias)
        if hearings and (closer := self.bias.text(context, hearings[0].text)) != bias:
            return whisper.decode(sound, seconds, closer)
        return hearings

    def _loaded(self) -> _Whisper:
        with _loading:
            self._whisper = self._whisper or _load(recogniser_folder(self._model))
        return self._whisper


def _speech_in(samples: Samples) -> Samples:
    """The stretches with a voice in them. Given anything else, Whisper invents words."""
    vad = require("faster_whisper.vad", "speech")
    samples = samples - samples.mean()
    samples = np.pad(samples * (0.5 / max(float(np.abs(samples).max()), _QUIETEST)), RATE // 4)
    options = vad.VadOptions(min_silence_duration_ms=700, speech_pad_ms=400)
    # The detector writes to the array that it is given.
    stretches = vad.get_speech_timestamps(samples.copy(), options)
    return np.concatenate([samples[:0], *(samples[each["start"] : each["end"]] for each in stretches)])


class _Whisper:
    """faster-whisper's `transcribe` gives one text and always encodes 30 seconds, so this goes beneath it."""

    def __init__(self, folder: Path) -> None:
        library = require("faster_whisper", "speech")
        try:
            self._model = library.WhisperModel(
                str(folder), "cpu", compute_type="int8", cpu_threads=processors()
            )
        except Exception as error:  # the tokenizer raises a bare Exception
            raise AskwellError(f"the recogniser is damaged: {error}", "Download it again.", folder) from error
        self._tokens = library.tokenizer.Tokenizer(
            self._model.hf_tokenizer, self._model.model.is_multilingual, "transcribe", "en"
        )

    def encode(self, speech: Samples) -> Any:
        # Time grows with the window, but without ample silence after the speech Whisper says it all again.
        window = min(MAX_SPEECH_SECONDS, max(10, math.ceil(len(speech) / RATE) + 6)) * RATE
        padded = np.pad(speech, (0, window - len(speech)))
        return self._model.encode(self._model.feature_extractor(padded, padding=0))

    def decode(self, sound: Any, seconds: float, bias: str) -> list[Hearing]:
        tokens = self._tokens
        biasing = tokens.encode(" " + bias.replace("<|", " "))[-_MAX_BIAS_TOKENS:]
        start = [tokens.sot_prev, *biasing, *tokens.sot_sequence, tokens.no_timestamps]
        longest = min(12 + int(9 * seconds), 220)
        # CTranslate2 writes at most half of max_length, and no more than the prompt leaves of it.
        limit = max(2 * longest, len(start) + longest)
        beam = _WIDE_BEAM if seconds < _SHORT_SECONDS else _BEAM
        [result] = self._model.model.generate(
            sound,
            [start],
            beam_size=beam,
            num_hypotheses=beam,
            length_penalty=0,
            max_length=limit,
            return_scores=True,
        )
        # Nobody speaks fast enough to fill the limit: a text that does is the decoder in a loop.
        found = [
            (text, score, score / (len(ids) + 1))
            for ids, score in zip(result.sequences_ids, result.scores, strict=True)
            if len(ids) < longest - 1 and (text := tokens.decode(ids).strip())
        ]
        return _pooled(found)


def _pooled(found: list[tuple[str, float, float]]) -> list[Hearing]:
    """Joins texts that differ only in case or last stop. They come best first, with log probabilities."""
    total = sum(math.exp(score - found[0][1]) for _, score, _ in found)
    pooled: dict[str, Hearing] = {}
    for text, score, fit in found:
        key = text.lower().rstrip(".,!?")
        first = pooled.get(key, Hearing(text, 0.0, fit))
        pooled[key] = first._replace(confidence=first.confidence + math.exp(score - found[0][1]) / total)
    return sorted(pooled.values(), key=lambda hearing: -hearing.confidence)


_load = functools.cache(_Whisper)
