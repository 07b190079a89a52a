import io

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from askwell.errors import AskwellError
from askwell.speech.audio import MAX_SECONDS, RATE, read_audio, to_wav

av = pytest.importorskip("av", reason="needs the speech extra, and so Python 3.14")


def tone(rate, seconds=1.0):
    return (0.3 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(np.float32)


def encoded(container, codec, rate, layout):
    content = io.BytesIO()
    with av.open(content, "w", container) as file:
        stream = file.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(tone(rate)[None], "flt", "mono")
        frame.sample_rate = rate
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return content.getvalue()


@pytest.mark.parametrize(
    "form",
    [
        ("wav", "pcm_mulaw", 8000, "mono"),
        ("wav", "pcm_u8", 11025, "mono"),
        ("wav", "pcm_s24le", 44100, "stereo"),
        ("wav", "pcm_f32le", 96000, "5.1"),
        ("flac", "flac", 22050, "stereo"),
        ("mp3", "libmp3lame", 44100, "stereo"),
        ("ogg", "libopus", 48000, "mono"),
        ("webm", "libopus", 48000, "stereo"),
        ("mp4", "aac", 44100, "mono"),
    ],
)
def test_every_usual_form_gives_the_same_sound(form):
    samples = read_audio(encoded(*form))
    assert len(samples) / RATE == pytest.approx(1, abs=0.06)
    assert np.abs(np.fft.rfft(samples[:RATE], RATE)).argmax() == 440


def test_a_few_undecodable_packets_do_not_lose_the_recording():
    mp3, flac = encoded("mp3", "libmp3lame", 44100, "mono"), encoded("flac", "flac", 22050, "mono")
    lengths = [len(read_audio(content)) / RATE for content in (mp3 + mp3, mp3 + bytes(2000), flac[:-150])]
    assert lengths == pytest.approx([2, 1, 1], abs=0.15)


@pytest.mark.parametrize("gains", [(1, -1), (-1, 0.9), (0, 1), (1, -1, 1, -1), (0, 0, 0, 1, 0, 0)])
def test_channels_never_cancel_and_none_is_dropped(gains):
    content = io.BytesIO()
    soundfile.write(content, np.outer(tone(RATE), gains), RATE, format="WAV")
    samples = read_audio(content.getvalue())
    assert abs(np.corrcoef(samples, tone(RATE))[0, 1]) > 0.999
    assert samples.max() == pytest.approx(0.3 * np.abs(gains).mean(), rel=0.01)


def big_endian(subtype, channels=1):
    content = io.BytesIO()
    soundfile.write(content, np.tile(tone(8000)[:, None], channels), 8000, subtype, "BIG", "WAV")
    return content.getvalue()


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
@pytest.mark.parametrize("channels", [1, 2])
def test_a_big_endian_wav_gives_the_same_sound(subtype, channels):
    samples = read_audio(big_endian(subtype, channels))
    assert np.corrcoef(samples, tone(RATE))[0, 1] > 0.999


def test_floats_on_the_scale_of_whole_samples_are_brought_into_range():
    assert read_audio(tone(RATE) * 32767) == pytest.approx(tone(RATE) / 0.3, abs=1e-3)


def test_a_file_is_read_by_its_content_whatever_its_name(tmp_path):
    (path := tmp_path / "Tür 1:2.MP3").write_bytes(to_wav(tone(RATE)))
    assert read_audio(str(path)) == pytest.approx(tone(RATE), abs=1e-3)


@pytest.mark.parametrize(
    ("audio", "cause"),
    [
        (b"", "is empty"),
        (to_wav(tone(RATE, 0)), "is empty"),
        (b"no sound at all", "not audio"),
        (to_wav(tone(RATE))[:30], "broken"),
        (to_wav(tone(8000, MAX_SECONDS + 1), 8000), "longer than 60 seconds"),
        (np.array([0, np.nan], np.float32), "not numbers"),
        ("no-such-file.wav", "no such recording"),
        (big_endian("ULAW"), "big-endian"),
        (7, "not int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_audio_names_its_cause(audio, cause):
    with pytest.raises(AskwellError, match=cause):
        read_audio(audio)


def test_a_playlist_cannot_name_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(to_wav(tone(RATE)))
    with pytest.raises(AskwellError, match="not audio"):
        read_audio(b"ffconcat version 1.0\nfile other.wav\n")


@settings(max_examples=200)
@given(st.dictionaries(st.integers(0, 47), st.integers(0, 255), max_size=4))
def test_a_damaged_header_gives_sound_or_a_message(damage):
    content = bytearray(to_wav(tone(RATE, 0.1)))
    for place, byte in damage.items():
        content[place] = byte
    try:
        assert 0 < len(read_audio(bytes(content))) <= MAX_SECONDS * RATE
    except AskwellError as error:
        assert "the recording is" in str(error)
