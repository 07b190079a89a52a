"""Finds the speech models on disk, and downloads them on first use."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from askwell.errors import AskwellError, require, suggest

RECOGNISER = "base.en"
VOICE = "en_US-ljspeech-medium"
_VOICES = "rhasspy/piper-voices"


def recogniser_folder(model: str | Path | None = None) -> Path:
    """A Whisper model in CTranslate2's format, from a folder, a size or a name on Hugging Face."""
    whisper = require("faster_whisper", "speech")
    name = str(model or os.environ.get("ASKWELL_RECOGNISER") or RECOGNISER)
    fix = (
        "With a network, run: hf download Systran/faster-whisper-base.en --local-dir whisper\n"
        "Then set ASKWELL_RECOGNISER to that folder."
    )
    folder = Path(name).expanduser()
    if folder.is_dir():
        if missing := _missing_from(folder):
            raise AskwellError(f"this folder is no recogniser: it lacks {missing}.", fix, folder)
        return folder
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name) and name not in whisper.available_models():
        hint = "" if os.sep in name else suggest(name, whisper.available_models()) + "\n"
        raise AskwellError(f"the recogniser {name} is neither a folder nor a model's name.", hint + fix)

    def fetch(offline: bool) -> Path:
        found = Path(whisper.download_model(name, local_files_only=offline))
        if missing := _missing_from(found):  # an interrupted download, or a model in another format
            raise FileNotFoundError(f"it lacks {missing}")
        return found

    return _downloaded(fetch, f"the recogniser {name}", fix)


def voice_file(voice: str | Path | None = None) -> Path:
    """A Piper voice, from its name or its .onnx file. Its settings lie beside it."""
    name = str(voice or os.environ.get("ASKWELL_VOICE") or VOICE)
    fix = (
        f"With a network, run: python -m piper_tts.download_voices {VOICE}\n"
        "Then set ASKWELL_VOICE to the .onnx file, and keep the .onnx.json file beside it."
    )
    path = Path(name).expanduser()
    if path.is_file() and Path(f"{path}.json").is_file():
        return path
    if not (parts := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name)):
        raise AskwellError(f"the voice {name} is neither a Piper voice's file nor its name.", fix)
    remote = "{1}/{0}/{2}/{3}/{name}.onnx".format(*parts.groups(), name=name)
    hub = require("huggingface_hub", "speech")

    def fetch(offline: bool) -> Path:
        # hf_hub_download makes a request even with local_files_only.
        get = hub.try_to_load_from_cache if offline else hub.hf_hub_download
        files = [get(_VOICES, file) for file in (f"{remote}.json", remote)]
        if not all(isinstance(file, str) for file in files):
            raise FileNotFoundError(remote)
        return Path(files[-1])

    return _downloaded(fetch, f"the voice {name}", fix)


def processors() -> int:
    """Threads for one model. Utterances are too short to gain from more than four."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else min(4, os.process_cpu_count() or 1)


def _missing_from(folder: Path) -> str:
    return " and ".join(name for name in ("model.bin", "tokenizer.json") if not (folder / name).is_file())


def _downloaded(fetch: Callable[[bool], Path], what: str, fix: str) -> Path:
    """Looks on disk first, so that only the first use touches the network."""
    try:
        return fetch(True)
    except OSError:
        try:
            return fetch(False)
        except Exception as error:  # the hub's client passes on its HTTP library's errors too
            raise AskwellError(f"{what} could not be downloaded ({type(error).__name__}).", fix) from error
