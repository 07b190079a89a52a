"""Book a table by voice, in Pipecat, with local models. Wear headphones.

pip install ".[speech,pipecat]" "pipecat-ai[local]"
python examples/pipecat_booking.py
"""

import asyncio

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import TranscriptionFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.settings import STTSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.utils.time import time_now_iso8601
from pipecat.workers.runner import WorkerRunner

import askwell
from askwell.integrations.pipecat import AskwellProcessor, turn_taking
from askwell.speech.models import voice_file


class Ears(SegmentedSTTService):
    """askwell's recogniser, where any of Pipecat's could stand."""

    def __init__(self, recogniser, call):
        super().__init__(settings=STTSettings(model=None, language=None), ttfs_p99_latency=1.0)
        self.recogniser, self.call = recogniser, call
        recogniser.warm()

    async def run_stt(self, audio):
        if hearings := await asyncio.to_thread(self.recogniser.hear, audio, self.call.context):
            yield TranscriptionFrame(hearings[0].text, "caller", time_now_iso8601())


async def converse(agent, call, microphone, speaker):
    voice = voice_file()
    pipeline = Pipeline(
        [
            microphone,
            VADProcessor(vad_analyzer=SileroVADAnalyzer()),
            Ears(agent.recogniser, call),
            turn_taking(),
            AskwellProcessor(call),
            PiperTTSService(settings=PiperTTSService.Settings(voice=voice.stem), download_dir=voice.parent),
            speaker,
        ]
    )
    runner = WorkerRunner()
    await runner.add_workers(PipelineWorker(pipeline, enable_rtvi=False))
    await runner.run()


async def main():
    from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams

    agent = askwell.load("restaurant")
    call = agent.start()
    local = LocalAudioTransport(LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True))
    await converse(agent, call, local.input(), local.output())
    print(call.last.outcome, call.last.values)


if __name__ == "__main__":
    asyncio.run(main())
