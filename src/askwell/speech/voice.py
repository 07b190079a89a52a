"""Text to speech, with Piper."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from askwell.errors import AskwellError, require
from askwell.speech.audio import Samples, to_wav
from askwell.speech.models import processors, voice_file

_PAUSE_SECONDS = 0.15


class Voice:
    """Speaks at `rate` samples a second. A `steady` voice says the same text the same way every time."""

    def __init__(self, voice: str | Path | None = None, steady: bool = False) -> None:
        piper = require("piper_tts", "speech")
        self._piper = _load(voice_file(voice))
        self._style = piper.SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0) if steady else None
        self.rate: int = self._piper.config.sample_rate

    def sentences(self, text: str) -> Iterator[Samples]:
        """Each sentence as soon as it is ready, so that playing can begin before the last is made."""
        pause = np.zeros(int(_PAUSE_SECONDS * self.rate), np.float32)
        # Piper would read [[...]] in a caller's or a table's text as phonemes.
        for chunk in self._piper.synthesize(text.replace("[", " ").replace("]", " "), self._style):
            yield np.concatenate([chunk.audio_float_array, pause])

    def wav(self, text: str) -> bytes:
        return to_wav(np.concatenate([np.zeros(1, np.float32), *self.sentences(text)]), self.rate)


@functools.cache
def _load(path: Path) -> Any:
    piper, onnx = require("piper_tts", "speech"), require("onnxruntime", "speech")
    options = onnx.SessionOptions()
    options.intra_op_num_threads = processors()
    # Idle threads that spin would take the cores from the recogniser.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        config = piper.PiperConfig.from_dict(json.loads(Path(f"{path}.json").read_bytes()))
        return piper.PiperVoice(onnx.InferenceSession(path, options, ["CPUExecutionProvider"]), config)
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise AskwellError("this is no Piper voice, or it is damaged.", "Download it again.", path) from error
