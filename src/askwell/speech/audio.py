"""Recordings to samples and back."""

import io
import re
import wave
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from askwell.errors import AskwellError, require

RATE = 16_000
MAX_SECONDS = 60

type Samples = NDArray[np.float32]  # one channel at RATE, from -1 to 1
type Audio = str | Path | bytes | Samples

# FFmpeg also knows playlists, which would let an upload name other files and addresses.
_FORMATS = "wav,flac,mp3,ogg,matroska,webm,mov,aac,aiff,au,caf"
_RATES = range(4_000, 384_001)  # resampling from others can take gigabytes
_BAD_PACKETS = 3
_FIX = "Give one turn of speech as WAV, FLAC, MP3, Ogg, WebM or M4A."


def read_audio(audio: Audio) -> Samples:
    """The samples of a file, or of its bytes, at any sample rate and with any number of channels."""
    path = Path(audio).expanduser() if isinstance(audio, str | Path) else None
    pieces, length = [], 0
    for piece in _pieces(path or audio):
        pieces.append(piece)
        length += len(piece)
        if length > MAX_SECONDS * RATE:
            raise AskwellError(f"the recording is longer than {MAX_SECONDS} seconds.", _FIX, path)
    if length == 0:
        raise AskwellError("the recording is empty.", _FIX, path)
    samples = np.concatenate(pieces, dtype=np.float32)
    if not np.isfinite(samples).all():
        raise AskwellError("the recording is broken: some of its samples are not numbers.", _FIX, path)
    # Some programs write floats on the scale of 16-bit samples.
    return _mixed(samples / max(1.0, float(np.abs(samples).max())))


def to_wav(samples: Samples, rate: int = RATE) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return content.getvalue()


def _pieces(audio: Audio) -> Iterator[Samples]:
    """Each has a column for each channel."""
    if isinstance(audio, np.ndarray):
        if audio.ndim != 1:
            raise AskwellError(f"samples must be one channel at {RATE} Hz, not of shape {audio.shape}.")
        yield audio[:, None]
    elif isinstance(audio, bytes | bytearray):
        if audio:
            yield from _decode(io.BytesIO(audio), None)
    elif isinstance(audio, Path):
        if not audio.is_file():
            raise AskwellError("there is no such recording.", "Check the path.", audio)
        if audio.stat().st_size:
            with audio.open("rb") as file:
                yield from _decode(file, audio)
    else:
        raise AskwellError(f"audio must be a file's path or its bytes, not {type(audio).__name__}.")


def _decode(file: BinaryIO, path: Path | None) -> Iterator[Samples]:
    av = require("av", "speech")
    resampler = av.AudioResampler(format="flt", rate=RATE)
    big_endian = file.read(4) == b"RIFX"
    file.seek(0)
    try:
        with av.open(file, "r", options={"format_whitelist": _FORMATS}) as container:
            for frame in _swapped_frames(container) if big_endian else _frames(container):
                if frame.sample_rate not in _RATES:
                    cause = f"the recording is broken: it claims {frame.sample_rate} samples a second."
                    raise AskwellError(cause, _FIX, path)
                yield from map(_channels, resampler.resample(frame))
            yield from map(_channels, resampler.resample(None))
    except (av.FFmpegError, IndexError, ValueError, OSError) as error:  # IndexError: no sound track
        fault = "a big-endian WAV (RIFX) that is not plain PCM" if big_endian else "not audio"
        raise AskwellError(f"the recording is broken, or is {fault}.", _FIX, path) from error


def _channels(frame: Any) -> Samples:
    return np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1)


def _mixed(channels: Samples) -> Samples:
    """Each is turned to agree with the loudest, since two in opposite phase would cancel."""
    varying = channels - channels.mean(axis=0)
    agreement = varying.T @ varying[:, varying.var(axis=0).argmax()]
    return np.asarray(np.where(agreement < 0, -channels, channels).mean(axis=1), np.float32)


def _frames(container: Any) -> Iterator[Any]:
    """A few packets may be undecodable: padding, a tag in mid-stream, or a last one that was cut short."""
    faults = 0
    for packet in container.demux(audio=0):
        try:
            yield from packet.decode()
        except require("av", "speech").InvalidDataError:
            if (faults := faults + 1) > _BAD_PACKETS:
                raise


def _swapped_frames(container: Any) -> Iterator[Any]:
    """FFmpeg reads a big-endian WAV's header, but then picks the little-endian decoder."""
    given = container.streams.audio[0].codec_context
    name = re.sub("le$", "be", given.name)
    decoder = require("av", "speech").CodecContext.create(name, "r")
    decoder.sample_rate, decoder.layout = given.sample_rate, given.layout
    for packet in container.demux(audio=0):
        yield from decoder.decode(packet)
