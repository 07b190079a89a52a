"""askwell as the step between recogniser and voice in a Pipecat pipeline."""

# ruff: noqa: E402 (a missing extra must be named before its imports fail)

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from askwell.errors import require

require("pipecat", "pipecat")

from pipecat.frames import frames
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.turns.user_start import VADUserTurnStartStrategy
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.turns.user_turn_strategies import UserTurnStrategies

from askwell.integrations.line import Handler, Line, Waits
from askwell.runtime.conversation import Conversation
from askwell.runtime.reply import Reply


def reported_confidence(result: Any) -> float | None:
    """The confidence within a recogniser's own result, for which Pipecat has no common field."""
    for step in ("channel", "alternatives"):
        result = _field(result, step) or result
    if isinstance(result, Sequence) and not isinstance(result, str) and result:
        result = result[0]
    words = _field(result, "words")
    for parts in ([result], words if isinstance(words, Sequence) else []):
        if scores := [
            score for part in parts if isinstance(score := _field(part, "confidence"), int | float)
        ]:
            return sum(scores) / len(scores)
    return None


def _field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, Mapping) else getattr(holder, name, None)


def turn_taking(pause: float = 0.4) -> UserTurnProcessor:
    """Pipecat's end-pointing, to go before `AskwellProcessor`, which decides what interrupts a prompt."""
    strategies = UserTurnStrategies(
        start=[VADUserTurnStartStrategy(enable_interruptions=False)],
        stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=pause)],
    )
    return UserTurnProcessor(user_turn_strategies=strategies, user_turn_stop_timeout=2.0)


class AskwellProcessor(FrameProcessor):
    """Takes transcriptions and keys, and gives a `TTSSpeakFrame` for each reply.

    When the last reply has been played, `on_end` gets it and decides what becomes of the call: its
    `outcome` tells a hand-over from a goodbye. With no `on_end` the pipeline ends.
    Where the caller joins after the pipeline has started, pass `opens=False` and call `open` then.
    """

    def __init__(
        self,
        call: Conversation,
        *,
        on_end: Handler | None = None,
        opens: bool = True,
        waits: Waits | None = None,
        confidence: Callable[[Any], float | None] = reported_confidence,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.call = call
        self._line = Line(call, self._say, on_end or self._hang_up, waits or Waits())
        self._confidence = confidence
        self._opens = opens
        self._host_takes_turns = False

    async def open(self) -> None:
        """Say the opening."""
        await self._line.open()

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.TranscriptionFrame | frames.InterimTranscriptionFrame):
            await self._transcribed(frame)  # goes no further, or the voice might speak it
            return
        self._note(frame)
        await self.push_frame(frame, direction)
        if isinstance(frame, frames.StartFrame) and self._opens:
            await self.open()
        elif isinstance(frame, frames.InputDTMFFrame):
            await self._interrupt()
            await self._line.press(frame.button.value)

    async def cleanup(self) -> None:
        self._line.close()
        await super().cleanup()

    def _note(self, frame: frames.Frame) -> None:
        match frame:
            case frames.BotStartedSpeakingFrame():
                self._line.prompt_started()
            case frames.BotStoppedSpeakingFrame():
                self._line.prompt_finished()
            case frames.InterruptionFrame() if not self._line.ended:
                self._line.prompt_cut_off()
            case frames.UserStartedSpeakingFrame():
                self._host_takes_turns = True
                self._line.caller_started()
            case frames.VADUserStartedSpeakingFrame():
                self._line.caller_started()
            case frames.UserStoppedSpeakingFrame():
                self._line.caller_stopped()
            case frames.VADUserStoppedSpeakingFrame() if not self._host_takes_turns:
                self._line.caller_stopped()
            case frames.EndFrame() | frames.CancelFrame():
                self._line.close()

    async def _transcribed(self, frame: frames.TranscriptionFrame | frames.InterimTranscriptionFrame) -> None:
        final = isinstance(frame, frames.TranscriptionFrame)
        if self._line.admits(frame.text, final):
            await self._interrupt()
            if final:
                await self._line.hear(frame.text, self._confidence(frame.result))

    async def _interrupt(self) -> None:
        if self._line.playing and not self._line.ended:
            self._line.prompt_cut_off()
            # broadcast_interruption would also drop the transcriptions that are queued here.
            await self.broadcast_frame(frames.InterruptionFrame)

    async def _say(self, reply: Reply) -> None:
        frame = frames.TTSSpeakFrame(reply.text)
        frame.interruptible = reply.outcome is None  # the last words are never said again
        await self.push_frame(frame)

    async def _hang_up(self, reply: Reply) -> None:
        await self.push_frame(frames.EndWorkerFrame(reason=reply.outcome))
