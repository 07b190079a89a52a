import asyncio

import pytest

pytest.importorskip("livekit.agents", reason="needs the livekit extra")

from livekit import agents
from livekit.agents import stt, tts
from livekit.agents.voice import io

from askwell.integrations.livekit import AskwellAgent
from phones import RATE, Phone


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
