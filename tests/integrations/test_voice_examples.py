"""The examples, with their real recogniser and voice, and a recording for a microphone."""

import asyncio
import runpy
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("pipecat", reason="needs the pipecat extra, and so Python 3.14")
pytest.importorskip("livekit.agents", reason="needs the livekit extra")

from livekit import rtc
from livekit.agents.voice import io
from phones import Phone, until
from phones.livekit import LiveKitSpeaker
from phones.pipecat import PipecatSpeaker
from pipecat.frames import frames
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_transport import TransportParams

import askwell
from askwell.speech.audio import RATE, read_audio

pytest_plugins = ["speech_models"]
pytestmark = pytest.mark.usefixtures("recogniser_model")
EXAMPLES = Path(__file__).parents[2] / "examples"
FRAME = RATE // 50


async def microphone(phone, recording):
    await until(lambda: phone.played, 60)
    samples = (np.pad(recording, (RATE // 4, 60 * RATE)) * 20_000).astype("<i2")
    for start in range(0, len(samples) - FRAME, FRAME):
        yield samples[start : start + FRAME].tobytes()
        await asyncio.sleep(FRAME / RATE)


class PipecatMicrophone(BaseInputTransport):
    def __init__(self, sound):
        super().__init__(TransportParams(audio_in_enabled=True))
        self.sound = sound

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)
        self.recording = self.create_task(self.record())

    async def record(self):
        async for piece in self.sound:
            await self.push_audio_frame(frames.InputAudioRawFrame(piece, RATE, 1))

    async def cleanup(self):
        await self.cancel_task(self.recording)
        await super().cleanup()


class LiveKitMicrophone(io.AudioInput):
    def __init__(self, sound):
        super().__init__(label="microphone")
        self.sound = sound

    async def __anext__(self):
        return rtc.AudioFrame(await anext(self.sound), RATE, 1, FRAME)


async def replied(phone):
    await until(lambda: phone.call.log()["turns"] and phone.played and phone.playing, 60)


async def through_pipecat(example, agent, phone, sound):
    ears = PipecatMicrophone(sound)
    running = asyncio.create_task(example["converse"](agent, phone.call, ears, PipecatSpeaker(phone)))
    await replied(phone)
    await ears.push_frame(frames.CancelWorkerFrame())
    await running


async def through_livekit(example, agent, phone, sound):
    session = example["local_session"](agent, phone.call)
    session.input.audio, session.output.audio = LiveKitMicrophone(sound), LiveKitSpeaker(phone)
    await session.start(example["AskwellAgent"](phone.call))
    await replied(phone)
    await session.aclose()


@pytest.mark.parametrize(("name", "run"), [("pipecat", through_pipecat), ("livekit", through_livekit)])
def test_a_spoken_request_gets_a_spoken_reply(voice, name, run):
    agent = askwell.load("restaurant", strategy="handcrafted")
    phone = Phone(agent.start())
    sound = microphone(phone, read_audio(voice.wav("I would like Italian food in the north.")))
    asyncio.run(run(runpy.run_path(str(EXAMPLES / f"{name}_booking.py")), agent, phone, sound))
    assert phone.call.last.values["restaurant"] == {"food": "italian", "area": "north"}
