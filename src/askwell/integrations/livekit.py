"""askwell as an agent for LiveKit Agents, in place of a language model."""

# ruff: noqa: E402 (a missing extra must be named before its imports fail)

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from askwell.errors import require

require("livekit.agents", "livekit")

from livekit import agents, rtc
from livekit.agents.stt import SpeechEvent, SpeechEventType
from livekit.agents.voice import SpeechHandle

from askwell.integrations.line import Handler, Line, Waits
from askwell.runtime.conversation import Conversation
from askwell.runtime.reply import Reply

_TRANSCRIPTS = (
    SpeechEventType.INTERIM_TRANSCRIPT,
    SpeechEventType.PREFLIGHT_TRANSCRIPT,
    SpeechEventType.FINAL_TRANSCRIPT,
)


class AskwellAgent(agents.Agent):
    """Answers each of the caller's turns with `session.say`. The session needs no language model.

    When the last reply has been played, `on_end` gets it and decides what becomes of the call: its
    `outcome` tells a hand-over from a goodbye. With no `on_end` the session shuts down.
    """

    def __init__(
        self, call: Conversation, *, on_end: Handler | None = None, waits: Waits | None = None, **options: Any
    ) -> None:
        super().__init__(**{"instructions": "", "llm": None, **options})
        self.call = call
        self._waits = waits or Waits()
        self._line = Line(call, self._say, on_end or self._hang_up, self._waits)
        self._line.reports_playback = True
        self._speech: SpeechHandle | None = None
        self._usual_delay = 0.0
        self._usual_words = 0
        self._presses: set[asyncio.Task[None]] = set()

    async def on_enter(self) -> None:
        options = self.session.options
        self._usual_delay = options.endpointing["min_delay"]
        self._usual_words = options.interruption["min_words"]
        # Then sound alone interrupts nothing, only the words that stt_node lets through.
        options.interruption["min_words"] = 1
        self.session.on("user_state_changed", self._caller_changed)
        if room := self._room():
            room.on("sip_dtmf_received", self._key_received)
        await self._line.open()

    async def on_exit(self) -> None:
        self._line.close()
        self.session.off("user_state_changed", self._caller_changed)
        if room := self._room():
            room.off("sip_dtmf_received", self._key_received)
        self.session.options.interruption["min_words"] = self._usual_words
        self.session.update_options(endpointing_opts={"min_delay": self._usual_delay})

    async def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: agents.ModelSettings
    ) -> AsyncIterator[SpeechEvent]:
        async for event in agents.Agent.default.stt_node(self, audio, model_settings):
            if event.type in _TRANSCRIPTS and event.alternatives:
                final = event.type == SpeechEventType.FINAL_TRANSCRIPT
                if not self._line.admits(event.alternatives[0].text, final):
                    continue
                self._interrupt()
                if final:
                    self._line.expect_words()
            yield event

    async def on_user_turn_completed(
        self, turn_ctx: agents.ChatContext, new_message: agents.ChatMessage
    ) -> None:
        if text := new_message.text_content:
            await self._line.hear(text, new_message.transcript_confidence, whole=True)
        raise agents.StopResponse

    async def press(self, key: str) -> None:
        """Take a key. Those of a SIP caller in the session's room come here by themselves."""
        self._interrupt()
        await self._line.press(key)

    def _key_received(self, event: rtc.SipDTMF) -> None:
        task = asyncio.create_task(self.press(event.digit))
        self._presses.add(task)
        task.add_done_callback(self._presses.discard)

    def _caller_changed(self, event: agents.UserStateChangedEvent) -> None:
        if event.new_state == "speaking":
            self._line.caller_started()
        elif event.old_state == "speaking":
            self._line.caller_stopped()

    def _interrupt(self) -> None:
        if self._speech and self._speech.allow_interruptions and self._line.playing:
            self._line.prompt_cut_off()
            self._speech.interrupt()

    async def _say(self, reply: Reply) -> None:
        delay = self._usual_delay + (self._waits.digits if reply.expects_digits else 0.0)
        self.session.update_options(endpointing_opts={"min_delay": delay})
        interruptible = agents.NOT_GIVEN if reply.outcome is None else False
        self._speech = self.session.say(reply.text, allow_interruptions=interruptible)
        self._line.prompt_started()
        self._speech.add_done_callback(self._played)

    def _played(self, speech: SpeechHandle) -> None:
        if speech is self._speech:
            (self._line.prompt_cut_off if speech.interrupted else self._line.prompt_finished)()

    async def _hang_up(self, reply: Reply) -> None:
        self.session.shutdown()

    def _room(self) -> rtc.Room | None:
        try:
            return self.session.room_io.room
        except RuntimeError:  # a console or a test has no room
            return None
