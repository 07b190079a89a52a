"""A scripted caller on each framework's real pipeline. Recogniser, voice and loudspeaker are fakes."""

import asyncio

import pytest

pytest.importorskip("pipecat", reason="needs the pipecat extra, and so Python 3.14")
pytest.importorskip("livekit.agents", reason="needs the livekit extra, and so Python 3.14")

from livekit import agents
from livekit.agents import stt, tts
from livekit.agents.voice import io
from pipecat.audio.dtmf.types import KeypadEntry
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from askwell.integrations.livekit import AskwellAgent
from askwell.integrations.pipecat import AskwellProcessor, turn_taking

RATE = 24_000


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


class Phone:
    def __init__(self, call, **options):
        self.call, self.options = call, options
        self.prompts = []  # as they reached the voice
        self.prompt_seconds = 0.08
        self.playing = False
        self.played = 0  # how many prompts have stopped, whole or not
        self.closed = False

    def sound(self, text):
        self.prompts.append(text)
        return b"\x10\x10" * int(RATE * self.prompt_seconds)

    async def quiet(self):
        await until(lambda: self.played >= len(self.prompts) > 0 and not self.playing)
        await asyncio.sleep(0.05)

    async def answer(self, text, confidence=None):
        """Speak, and wait until the reply has been played."""
        before = len(self.prompts)
        await self.speak(text, confidence)
        await until(lambda: len(self.prompts) > before)
        await self.quiet()

    async def answer_slowly_heard(self, text, confidence):
        """Speak, and return while the reply is still being played."""
        self.prompt_seconds = 1.5
        await self.speak(text, confidence)
        await until(lambda: self.playing)
        self.prompt_seconds = 0.08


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


class LiveKitPhone(Phone):
    async def __aenter__(self):
        self.events = asyncio.Queue()
        handling = {"turn_detection": "stt", "endpointing": {"min_delay": 0.02}}
        self.session = agents.AgentSession(
            stt=LiveKitEars(self.events), tts=LiveKitVoice(self), vad=None, turn_handling=handling
        )
        self.session.output.audio = LiveKitSpeaker(self)
        self.session.on("close", lambda _: setattr(self, "closed", True))
        self.agent = AskwellAgent(self.call, **self.options)
        await self.session.start(self.agent)
        await self.quiet()
        return self

    async def __aexit__(self, *error):
        await self.session.aclose()

    async def start_speaking(self):
        await self.send("start_of_speech")

    async def finish_speaking(self, text, confidence=None):
        if text:
            await self.send("final_transcript", stt.SpeechData("en", text, confidence=confidence or 0.0))
        await self.send("end_of_speech")

    async def speak(self, text, confidence=None):
        await self.start_speaking()
        await self.send("interim_transcript", stt.SpeechData("en", text.split(" ")[0]))
        await self.finish_speaking(text, confidence)

    async def press(self, keys):
        for key in keys:
            await self.agent.press(key)

    async def send(self, kind, *heard):
        self.events.put_nowait(stt.SpeechEvent(stt.SpeechEventType(kind), alternatives=list(heard)))
        await asyncio.sleep(0.01)


class LiveKitEars(stt.STT):
    def __init__(self, events):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events = events

    async def _recognize_impl(self, buffer, **options):
        raise NotImplementedError("it only streams")

    def stream(self, *, conn_options, **options):
        return LiveKitTranscripts(stt=self, conn_options=conn_options)


class LiveKitTranscripts(stt.RecognizeStream):
    async def _run(self):
        while True:
            self._event_ch.send_nowait(await self._stt.events.get())


class LiveKitVoice(tts.TTS):
    def __init__(self, phone):
        super().__init__(capabilities=tts.TTSCapabilities(streaming=True), sample_rate=RATE, num_channels=1)
        self.phone = phone

    def synthesize(self, text, **options):
        raise NotImplementedError("it only streams")

    def stream(self, *, conn_options):
        return LiveKitSpeech(tts=self, conn_options=conn_options)


class LiveKitSpeech(tts.SynthesizeStream):
    async def _run(self, output):
        output.initialize(
            request_id="1", sample_rate=RATE, num_channels=1, mime_type="audio/pcm", stream=True
        )
        text = "".join([part async for part in self._input_ch if isinstance(part, str)])
        output.start_segment(segment_id="1")
        output.push(self._tts.phone.sound(text))
        output.end_segment()


class LiveKitSpeaker(io.AudioOutput):
    def __init__(self, phone):
        super().__init__(label="speaker", capabilities=io.AudioOutputCapabilities(pause=False))
        self.phone, self.seconds, self.end = phone, 0.0, None

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if not self.seconds:
            self.phone.playing = True
            self.on_playback_started(created_at=0.0)
        self.seconds += frame.duration

    def flush(self):
        super().flush()
        if self.seconds and not self.end:
            self.end = asyncio.get_running_loop().call_later(self.seconds, self.finish, False)

    def clear_buffer(self):
        if self.seconds:
            if self.end:
                self.end.cancel()
            self.finish(True)

    def finish(self, interrupted):
        self.on_playback_finished(playback_position=self.seconds, interrupted=interrupted)
        self.seconds, self.end = 0.0, None
        self.phone.playing, self.phone.played = False, self.phone.played + 1
