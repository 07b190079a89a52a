"""Conversations over lines of text: JSON for programs, or words for a person at a terminal."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from askwell.errors import AskwellError
from askwell.files import check_not_input
from askwell.runtime.agent import Agent
from askwell.runtime.reply import Reply
from askwell.task.acts import Turn, decode_turn

_START_KEYS = ("values", "now", "timezone", "rows")


class Chat:
    """One call after another. Each is added to the log when it ends or is left."""

    def __init__(self, agent: Agent, now: datetime | None = None, log: Path | None = None) -> None:
        self._agent, self._now, self._log = agent, now, log
        if log:
            check_not_input(log, *agent.task.files)
            log.open("a").close()  # find out now, not after the call, if it cannot be written
        self.call = agent.start(now=now)
        self._logged = False

    def turn(self, turn: Any) -> Reply:
        if isinstance(turn, dict) and turn.get("new") is True:
            given: dict[str, Any] = {key: turn[key] for key in _START_KEYS if key in turn}
            given.setdefault("now", self._now)
            call = self._agent.start(**given)
            self.close()
            self.call, self._logged = call, False
            return call.opening
        reply = self.call.turn(turn, interrupted=isinstance(turn, dict) and turn.get("interrupted") is True)
        if reply.outcome:
            self.close()
        return reply

    def close(self) -> None:
        if self._log and not self._logged:
            self.call.hang_up()
            if (logged := self.call.log())["turns"]:
                with self._log.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(logged) + "\n")
        self._logged = True


def json_replies(chat: Chat, lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    """The opening, then one object for each line that is not blank."""
    yield chat.call.opening.as_json()
    for line in filter(bytes.strip, lines):
        try:
            yield chat.turn(decode_turn(line)).as_json()
        except AskwellError as error:
            yield {"error": str(error)}


def typed_turn(line: str) -> Turn:
    """A line typed at the terminal: words, `/keys 0197`, or `/audio FILE`."""
    command, _, rest = line.strip().partition(" ")
    kind = {"/keys": "dtmf", "/audio": "audio"}.get(command)
    return {kind: rest.strip()} if kind else {"text": line.strip()}


def explained(reply: Reply) -> str:
    """`why`, for a person: the beliefs, then the allowed actions with the chosen one starred."""
    why = reply.why
    lines = [f"{' > '.join(why['stack'])} ({why['source']})"]
    for slot, guesses in why["beliefs"].items():
        shares = (
            f"{'not said' if each['value'] is None else each['value']} {each['probability']:.0%}"
            for each in guesses
        )
        lines.append(f"  {slot}: {', '.join(shares)}")
    for action in why["actions"]:
        cost = "" if action["cost"] is None else f", cost {action['cost']:.2f}"
        lines.append(f"{'*' if action['chosen'] else ' '} {action['action']}{cost}")
    return "\n".join(f"        {line}" for line in lines)
