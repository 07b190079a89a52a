"""Book a table by voice, in Pipecat, with local models. Wear headphones.

pip install ".[speech,pipecat]" "pipecat-ai[local]"
python examples/pipecat_booking.py
"""

import asyncio

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.workers.runner import WorkerRunner

import askwell
from askwell.integrations.pipecat import AskwellProcessor, turn_taking
from askwell.speech.models import recogniser_folder, voice_file


async def converse(call, microphone, speaker):
    voice = voice_file()
    pipeline = Pipeline(
        [
            microphone,
            VADProcessor(vad_analyzer=SileroVADAnalyzer()),
            WhisperSTTService(
                settings=WhisperSTTService.Settings(model=str(recogniser_folder())), compute_type="int8"
            ),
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

    call = askwell.load("restaurant").start()
    local = LocalAudioTransport(LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True))
    await converse(call, local.input(), local.output())
    print(call.last.outcome, call.last.values)


if __name__ == "__main__":
    asyncio.run(main())
