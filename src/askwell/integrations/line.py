"""A conversation on a live line, whichever framework carries it.

The framework reports who is speaking and what was transcribed. `Line` decides which of that is a
turn, and whether the prompt before it was heard.
"""

import asyncio
import enum
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from askwell.errors import AskwellError
from askwell.integrations.overheard import Echoes, is_invented
from askwell.language.backchannel import is_backchannel
from askwell.runtime.commits import DEFERRED
from askwell.runtime.conversation import Conversation
from askwell.runtime.reply import Reply
from askwell.task.acts import Turn

type Handler = Callable[[Reply], Awaitable[None]]
log = logging.getLogger("askwell")


@dataclass(frozen=True)
class Waits:
    """How long the agent waits, in seconds."""

    silence: float = 7.0  # for the caller to begin
    transcript: float = 4.0  # for the words of a sound that has ended
    digits: float = 1.2  # for a pause within spoken digits
    keys: float = 3.0  # for the next key, unless # was pressed
    voice: float = 15.0  # for a prompt to start playing, before it counts as cut off


class _Prompt(enum.Enum):
    COMING = enum.auto()  # being decided or synthesised
    PLAYING = enum.auto()
    HEARD = enum.auto()
    CUT_OFF = enum.auto()


class Line:
    """`say` hands a reply to the voice. `on_end` gets the last reply, once that has been played."""

    def __init__(self, call: Conversation, say: Handler, on_end: Handler, waits: Waits) -> None:
        if call.agent.commit is DEFERRED and any(goal.commit for goal in call.agent.task.goals):
            raise AskwellError(
                "a line cannot settle the commits of an agent with commit=DEFERRED.",
                "Pass a plain function. It runs in a thread, and may use asyncio.run_coroutine_threadsafe.",
            )
        self.call, self._say, self._on_end, self._waits = call, say, on_end, waits
        self._reply = call.last  # kept here, because a call that has ended masks its own copy
        self.reports_playback = False  # without an audio output, a prompt counts as heard once it is said
        self._prompt = _Prompt.HEARD
        self._echoes = Echoes()
        self._reports_sound = False
        self._caller_speaking = False
        self._overlapped = False  # the caller's latest sound began during a prompt
        self._words: list[tuple[str, float | None]] = []
        self._words_expected = False
        self._keys = ""
        self._early = False  # words or keys came before the prompt had been heard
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
        self._wait()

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
        self._reports_sound = self._caller_speaking = True
        self._overlapped = self.playing
        self._wait()

    def caller_stopped(self) -> None:
        self._caller_speaking = False
        self._wait(after_sound=not self._overlapped)

    def admits(self, text: str, final: bool) -> bool:
        """Whether a transcript is the caller's answer. Anything else must not even interrupt."""
        over_prompt = self._overlapped or self.playing
        if not self._reports_sound:  # then only the first words show when a sound began
            self._overlapped = over_prompt and not final
        if not final:
            self._wait()
        if self.ended or is_invented(text) or self._echoes.include(text, over_prompt, final):
            return False
        return not (over_prompt and is_backchannel(text))

    def expect_words(self) -> None:
        """The framework holds admitted words, and will pass them on when it judges the turn to be over."""
        self._words_expected = True
        self._wait()

    async def hear(self, text: str, confidence: float | None, whole: bool = False) -> None:
        """Take admitted words. Unless they are the `whole` turn, more are awaited while the caller speaks."""
        if self.ended:
            return
        self._early |= self._prompt is not _Prompt.HEARD
        self._words.append((text.strip(), confidence))
        if whole or not (self._caller_speaking or self._reply.expects_digits):
            await self._answer()
        else:
            self._wait()

    async def press(self, key: str) -> None:
        """Take one key: # ends the entry, and * clears it."""
        if self.ended:
            return
        if key == "#" and self._keys:
            await self._answer()
        elif key == "*" or key.isdecimal():
            self._early |= self._prompt is not _Prompt.HEARD
            self._keys = "" if key == "*" else self._keys + key
            self._wait()

    def _wait(self, after_sound: bool = False) -> None:
        """Set the one timer for whatever comes next, so that the line is never left dead."""
        self._stop_timer()
        if self._over or self._one_at_a_time.locked():
            return
        later = asyncio.get_running_loop().call_later
        if self._prompt is _Prompt.COMING:
            self._timer = later(self._waits.voice, self.prompt_cut_off)
        elif self._prompt is _Prompt.PLAYING:
            return
        elif self.ended:
            self._over = True
            self._start(self._on_end(self._reply))
        elif self._keys or not self._caller_speaking:
            self._timer = later(self._patience(after_sound), self._answer)

    def _patience(self, after_sound: bool) -> float:
        waits = self._waits
        if self._keys:
            return waits.keys if self._reply.acts[-1]["act"] == "request" else waits.digits
        if self._words:
            return waits.digits if self._reply.expects_digits else 0.0
        is_word_due = (after_sound or self._prompt is _Prompt.CUT_OFF) and not self._words_expected
        return waits.transcript if is_word_due else waits.silence

    def _answer(self) -> Awaitable[None]:
        """Make a turn of what has gathered. It runs to its end even if the framework cancels the caller."""
        self._stop_timer()
        turn: Turn = {"acts": []}
        if self._keys:
            turn = {"dtmf": self._keys}
        elif self._words:
            known = [score for _, score in self._words if score is not None and 0 < score < 1]
            turn = {"text": " ".join(text for text, _ in self._words), "confidence": min(known, default=None)}
        self._words, self._keys, self._words_expected = [], "", False
        unheard = self._early or self._prompt is not _Prompt.HEARD
        self._early, self._prompt = False, _Prompt.COMING
        return asyncio.shield(self._start(self._take(turn, unheard)))

    async def _take(self, turn: Turn, unheard: bool) -> None:
        async with self._one_at_a_time:
            if not self.ended:
                # In a thread, because a commit may wait seconds for its webhook.
                await self._speak(await asyncio.to_thread(self._reply_to, turn, unheard))
        self._wait()

    def _reply_to(self, turn: Turn, unheard: bool) -> Reply:
        try:
            return self.call.reply(**turn, interrupted=unheard)
        except Exception:  # an author's parser may raise anything, and the caller is still waiting
            log.exception("A turn failed, and counts as not understood.")
            return self.call.last if self.call.last.outcome else self.call.reply(acts=[], interrupted=unheard)

    async def _speak(self, reply: Reply) -> None:
        if self._over:
            return
        self._reply = reply
        self._echoes.expect(reply.text)
        self._prompt = _Prompt.COMING if self.reports_playback else _Prompt.HEARD
        await self._say(reply)

    def _start(self, work: Awaitable[None]) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)  # the event loop keeps only a weak reference
        task.add_done_callback(self._tasks.discard)
        return task

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
