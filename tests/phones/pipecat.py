import asyncio

import pytest

pytest.importorskip("pipecat", reason="needs the pipecat extra, and so Python 3.14")

from pipecat.audio.dtmf.types import KeypadEntry
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from askwell.integrations.pipecat import AskwellProcessor, turn_taking
from phones import RATE, Phone


class PipecatPhone(Phone):
    async def __aenter__(self):
        speaker = PipecatSpeaker(self)
        steps = [turn_taking(0.02), AskwellProcessor(self.call, **self.options), PipecatVoice(self), speaker]
        self.worker = PipelineWorker(Pipeline(steps), enable_rtvi=False)
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(self.worker)
        self.running = asyncio.create_task(runner.run())
        self.running.add_done_callback(lambda _: setattr(self, "closed", True))
        await self.quiet()
        return self

    async def __aexit__(self, *error):
        if not self.closed:
            await self.worker.cancel()
        await self.running

    async def start_speaking(self):
        await self.send(frames.VADUserStartedSpeakingFrame())

    async def finish_speaking(self, text, confidence=None):
        result = {"channel": {"alternatives": [{"confidence": confidence}]}}
        await self.send(frames.VADUserStoppedSpeakingFrame(stop_secs=0.2))
        if text:
            await self.send(frames.TranscriptionFrame(text, "caller", "", result=result, finalized=True))

    async def speak(self, text, confidence=None):
        await self.start_speaking()
        await self.send(frames.InterimTranscriptionFrame(text.split(" ")[0], "caller", ""))
        await self.finish_speaking(text, confidence)

    async def press(self, keys):
        for key in keys:
            await self.send(frames.InputDTMFFrame(KeypadEntry(key)))

    async def send(self, frame):
        await self.worker.queue_frame(frame)
        await asyncio.sleep(0.01)


class PipecatVoice(TTSService):
    def __init__(self, phone):
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, sample_rate=RATE, settings=settings)
        self.phone = phone

    async def run_tts(self, text, context_id):
        yield frames.TTSAudioRawFrame(self.phone.sound(text), RATE, 1, context_id=context_id)


class PipecatSpeaker(BaseOutputTransport):
    def __init__(self, phone):
        super().__init__(TransportParams(audio_out_enabled=True, audio_out_end_silence_secs=0))
        self.phone = phone

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        await asyncio.sleep(frame.num_frames / frame.sample_rate)
        return True

    async def push_frame(self, frame, *direction):
        await super().push_frame(frame, *direction)
        if isinstance(frame, frames.BotStartedSpeakingFrame):
            self.phone.playing = True
        elif isinstance(frame, frames.BotStoppedSpeakingFrame) and self.phone.playing:
            self.phone.playing, self.phone.played = False, self.phone.played + 1
