"""A second process that works replies out, which gives a busy server a second core.

Its answers are only early ones, which count if the stored call agrees. So nothing is lost if it fails.
"""

import asyncio
import os
import pickle
import sys
from collections import deque
from contextlib import suppress
from typing import Any

from askwell.server.agents import Agents, restore, warm
from askwell.server.answers import Answer, Kept

BACKLOG = 16  # turns waiting for it; the server answers any more by itself
SLOWEST = 1.0  # seconds for one turn
_LENGTH = 4  # bytes, before each message


class Helper:
    def __init__(self, agents: Agents) -> None:
        self._stored = list(agents.stored.values())
        self._numbers = {agents.named(name)[1]: number for number, name in enumerate(agents.stored)}
        self._waiting: deque[asyncio.Future[Any]] = deque()
        self._pipe: asyncio.StreamWriter | None = None  # once it is ready

    def can_take(self, kept: Kept) -> bool:
        return self._pipe is not None and len(self._waiting) < BACKLOG and kept.agent in self._numbers

    async def answer(self, kept: Kept, turn: dict[str, Any]) -> Answer | None:
        """None if the turn is refused, or the helper is slow or has gone."""
        assert self._pipe
        self._waiting.append(answered := asyncio.get_running_loop().create_future())
        self._pipe.write(pickle.dumps((self._numbers[kept.agent], kept.saved, turn)))
        with suppress(TimeoutError):
            async with asyncio.timeout(SLOWEST):
                if parts := await answered:
                    return Answer(Kept(kept.agent, parts[0]), *parts[1:])
        return None

    async def run(self) -> None:
        """Until it is cancelled. Raises EOFError if the process ends."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the server
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(self._stored))
            await _receive(process.stdout)
            self._pipe = process.stdin
            while True:
                self._pass_on(await _receive(process.stdout))
        finally:
            self._pipe = None
            while self._waiting:
                self._pass_on(None)
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def _pass_on(self, parts: object) -> None:
        if not (answered := self._waiting.popleft()).cancelled():
            answered.set_result(parts)


async def _receive(pipe: asyncio.StreamReader) -> Any:
    return pickle.loads(await pipe.readexactly(int.from_bytes(await pipe.readexactly(_LENGTH))))


def _send(content: object) -> None:
    message = pickle.dumps(content)
    sys.stdout.buffer.write(len(message).to_bytes(_LENGTH) + message)
    sys.stdout.buffer.flush()


def _help() -> None:
    agents = [restore(stored) for stored in pickle.load(sys.stdin.buffer)]
    for agent in agents:
        warm(agent)
    _send(None)
    while True:
        number, saved, turn = pickle.load(sys.stdin.buffer)
        try:
            after, *rest = Kept(agents[number], saved).answer(turn)
        except Exception:  # the server meets it too, and reports it
            _send(None)
        else:
            _send((after.saved, *rest))


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        _help()
