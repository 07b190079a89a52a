"""Book a table by voice, in LiveKit Agents, with local models and no account.

    pip install ".[speech,livekit]"
    python examples/livekit_booking.py console

`Ears` and `Mouth` stand where any of LiveKit's recognisers and voices could.
"""

import asyncio

from livekit import agents, rtc
from livekit.agents import stt, tts

import askwell
from askwell.integrations.livekit import AskwellAgent
from askwell.speech.voice import Voice


class Ears(stt.STT):
    def __init__(self, agent, call):
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self.recogniser, self.call = agent.recogniser, call
        self.recogniser.warm()

    async def _recognize_impl(self, buffer, **options):
        wav = rtc.combine_audio_frames(buffer).to_wav_bytes()
        hearings = await asyncio.to_thread(self.recogniser.hear, wav, self.call.context)
        heard = stt.SpeechData("en", hearings[0].text if hearings else "")
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])


class Mouth(tts.TTS):
    def __init__(self):
        self.voice = Voice()
        super().__init__(capabilities=tts.TTSCapabilities(False), sample_rate=self.voice.rate, num_channels=1)

    def synthesize(self, text, *, conn_options=agents.DEFAULT_API_CONNECT_OPTIONS):
        return Sentence(tts=self, input_text=text, conn_options=conn_options)


class Sentence(tts.ChunkedStream):
    async def _run(self, output):
        voice = self._tts.voice
        output.initialize(request_id="piper", sample_rate=voice.rate, num_channels=1, mime_type="audio/wav")
        output.push(await asyncio.to_thread(voice.wav, self.input_text))


def local_session(agent, call):
    handling = {"turn_detection": "vad", "interruption": {"mode": "vad"}}  # the others may use LiveKit Cloud
    return agents.AgentSession(stt=Ears(agent, call), tts=Mouth(), turn_handling=handling)


server = agents.AgentServer()


@server.rtc_session()
async def answer(job: agents.JobContext):
    agent = await asyncio.to_thread(askwell.load, "restaurant")
    call = agent.start()
    await local_session(agent, call).start(AskwellAgent(call), room=job.room)


if __name__ == "__main__":
    agents.cli.run_app(server)
