"""A conversation on a live line, whichever framework carries it.

The framework reports who is speaking and what was transcribed. `Line` decides which of that is a
turn, and whether the prompt before it was heard.
"""

import asyncio
import enum
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from askwell.errors import AskwellError
from askwell.integrations.overheard import is_echo, is_invented, is_part_of
from askwell.language.backchannel import is_backchannel
from askwell.runtime.conversation import Conversation
from askwell.runtime.reply import Reply

Handler = Callable[[Reply], Awaitable[None]]
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Waits:
    """How long the agent waits, in seconds."""

    silence: float = 7.0  # for the caller to begin
    transcript: float = 2.5  # for the words of a sound that has ended
    digits: float = 1.2  # for a pause within spoken digits
    keys: float = 3.0  # for the next key, unless # was pressed


class _Prompt(enum.Enum):
    COMING = enum.auto()  # being decided or synthesised
    PLAYING = enum.auto()
    HEARD = enum.auto()
    CUT_OFF = enum.auto()


class Line:
    """`say` hands a reply to the voice. `on_end` gets the last reply, once that has been played."""

    def __init__(self, call: Conversation, say: Handler, on_end: Handler, waits: Waits) -> None:
        self.call, self._say, self._on_end, self._waits = call, say, on_end, waits
        self._reply = call.last  # kept here, because a call that has ended masks its own copy
        self.reports_playback = False  # without an audio output, a prompt counts as heard once it is said
        self._prompt = _Prompt.HEARD
        self._caller_speaking = False
        self._overlapped = False  # the caller's latest sound began during a prompt
        self._words: list[tuple[str, float | None]] = []
        self._words_expected = False
        self._keys = ""
        self._timer: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()
        self._over = False

    @property
    def playing(self) -> bool:
        return self._prompt in (_Prompt.COMING, _Prompt.PLAYING)

    @property
    def ended(self) -> bool:
        return self._over or self._reply.outcome is not None

    async def open(self) -> None:
        """Say the opening, or the last prompt of a conversation that was resumed."""
        await self._speak(self._reply)

    def close(self) -> None:
        self._over = True
        self._stop_timer()

    def prompt_started(self) -> None:
        self.reports_playback = True
        if self._prompt is not _Prompt.CUT_OFF:
            self._prompt = _Prompt.PLAYING
            self._overlapped |= self._caller_speaking
            self._wait()

    def prompt_finished(self) -> None:
        # While a prompt is still to come, this is late news of the one before it.
        if self._prompt is _Prompt.PLAYING:
            self._prompt = _Prompt.HEARD
            self._wait()

    def prompt_cut_off(self) -> None:
        if self.playing:
            self._prompt = _Prompt.CUT_OFF
            self._wait()

    def caller_started(self) -> None:
        self._caller_speaking, self._overlapped = True, self.playing
        self._wait()

    def caller_stopped(self) -> None:
        self._caller_speaking = False
        self._wait(after_sound=not self._overlapped)

    def admits(self, text: str, final: bool) -> bool:
        """Whether a transcript is the caller's answer. Anything else must not even interrupt."""
        over_prompt = self._overlapped or self.playing
        self._overlapped = over_prompt and not final
        if not final:
            self._wait()
        prompt = self._reply.text
        if self.ended or is_invented(text) or is_echo(text, prompt):
            return False
        return not (over_prompt and (is_backchannel(text) or is_part_of(prompt, text, final)))

    def expect_words(self) -> None:
        """The framework holds admitted words, and will pass them on when it judges the turn to be over."""
        self._words_expected = True
        self._wait()

    async def hear(self, text: str, confidence: float | None, whole: bool = False) -> None:
        """Take admitted words. Unless they are the `whole` turn, more are awaited while the caller speaks."""
        self._words.append((text.strip(), confidence))
        if whole or not (self._caller_speaking or self._reply.expects_digits):
            await self._answer()
        else:
            self._wait()

    async def press(self, key: str) -> None:
        """Take one key: # ends the entry, and * clears it."""
        if key == "#" and self._keys:
            await self._answer()
        elif key == "*" or key.isdecimal():
            self._keys = "" if key == "*" else self._keys + key
            self._wait()

    def _wait(self, after_sound: bool = False) -> None:
        """Set the one timer for whatever comes next, so that the line is never left dead."""
        self._stop_timer()
        if self._over:
            return
        if self.ended:
            if not self.playing:
                self._over = True
                self._start(self._on_end(self._reply))
            return
        if self._keys:
            seconds = self._waits.keys
        elif self._caller_speaking:
            return
        elif self._words:
            seconds = self._waits.digits if self._reply.expects_digits else 0.0
        elif self.playing:
            return
        elif (after_sound or self._prompt is _Prompt.CUT_OFF) and not self._words_expected:
            seconds = self._waits.transcript
        else:
            seconds = self._waits.silence
        self._timer = asyncio.get_running_loop().call_later(seconds, self._answer)

    def _answer(self) -> Awaitable[None]:
        """Make a turn of what has gathered. It runs to its end even if the framework cancels the caller."""
        self._stop_timer()
        turn: dict[str, Any] = {"acts": []}
        if self._keys:
            turn = {"dtmf": self._keys}
        elif self._words:
            known = [score for _, score in self._words if score is not None and 0 < score < 1]
            turn = {"text": " ".join(text for text, _ in self._words), "confidence": min(known, default=None)}
        self._words, self._keys, self._words_expected = [], "", False
        unheard, self._prompt = self._prompt is not _Prompt.HEARD, _Prompt.COMING
        return asyncio.shield(self._start(self._take(turn, unheard)))

    async def _take(self, turn: dict[str, Any], unheard: bool) -> None:
        async with self._one_at_a_time:
            if self.ended:
                return
            try:
                # In a thread, because a commit may wait seconds for its webhook.
                reply = await asyncio.to_thread(self.call.reply, **turn, interrupted=unheard)
            except AskwellError as error:
                _log.warning("A turn was refused, and counts as not understood: %s", error)
                reply = await asyncio.to_thread(self.call.reply, acts=[], interrupted=unheard)
            await self._speak(reply)

    async def _speak(self, reply: Reply) -> None:
        if self._over:
            return
        self._reply = reply
        self._prompt = _Prompt.COMING if self.reports_playback else _Prompt.HEARD
        await self._say(reply)
        self._wait()

    def _start(self, work: Awaitable[None]) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)  # the event loop keeps only a weak reference
        task.add_done_callback(self._tasks.discard)
        return task

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
