"""The measures of one call of a study, after section 7.3.1 of the thesis."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import product
from typing import Any

from rapidfuzz.distance import Levenshtein

from askwell.analysis.measures import events
from askwell.analysis.study.design import QUESTIONS, Design
from askwell.analysis.study.folder import Call, Folder, Participant
from askwell.language.context import Context
from askwell.language.turns import read_turn
from askwell.language.understanding import Parser
from askwell.runtime.privacy import MASK
from askwell.task.acts import Act, Reading
from askwell.task.model import Task
from askwell.task.values import fold

_EVENT_NAMES = product(("correct", "false"), ("acceptance", "confirmation", "rejection"))
EVENTS = {truth[0] + kind[0]: f"{truth}_{kind}" for truth, kind in _EVENT_NAMES}
GROUPS = {
    "Efficiency, per goal on the card": ["system_turns", "user_turns", "seconds"],
    "Quality": ["word_error", "keyword_error", "event_error", *EVENTS.values()],
    "Task success": ["success", "reward", "stopped"],
    "Satisfaction": [*QUESTIONS, "satisfaction"],
}

type Keyword = tuple[str | None, str, Any]  # goal, slot and value


@dataclass
class Measured:
    """Each measure is an amount and what it is out of, so that calls can be pooled."""

    participant: int
    place: int
    strategy: str
    measures: dict[str, tuple[float, float]]
    confidences: list[tuple[float, bool | None]] = field(default_factory=list)  # of keywords, and if right
    transcribed: int = 0


class Measurer:
    def __init__(self, folder: Folder, design: Design, task: Task) -> None:
        self._folder, self._design, self._parser = folder, design, Parser(task)
        self._now = datetime.combine(design.today, time(9))

    def __call__(self, participant: Participant, place: int, call: Call) -> Measured:
        assert call.log is not None
        card, turns = self._design.cards[place - 1], call.log["turns"]
        goals, success = len(card.goals), card.goals.keys() <= call.goals.keys() and all(call.goals.values())
        plain = {
            "system_turns": (len(turns) + 1) / goals,
            "user_turns": len(turns) / goals,
            "seconds": call.seconds / goals,
            "success": success,
            "reward": 100 * success - (len(turns) + 1) / goals,
            "stopped": call.stopped,
        }
        if participant.simulated:
            del plain["seconds"]
        if call.answers:
            plain |= {**call.answers, "satisfaction": sum(call.answers.values())}
        found = Measured(
            participant.number, place, call.strategy, {k: (float(v), 1) for k, v in plain.items()}
        )

        counts: Counter[str] = Counter()
        replies = [turn["agent"] for turn in [*turns, call.log["last"]][1:]]
        for number, (turn, reply) in enumerate(zip(turns, replies, strict=True), 1):
            self._count(
                turn, self._folder.transcript(participant.number, place, number), reply, counts, found
            )
        heard = sum(counts[name] for name in EVENTS.values())
        shares = {
            "word_error": (counts["wrong words"], counts["words"]),
            "keyword_error": (counts["wrong keywords"], counts["keywords"]),
            "event_error": (sum(counts[name] for name in EVENTS.values() if name.startswith("false")), heard),
            **{name: (counts[name], heard) for name in EVENTS.values()},
        }
        found.measures |= shares if found.transcribed else {}
        return found

    def _count(
        self,
        turn: dict[str, Any],
        transcript: str | None,
        reply: list[Act],
        counts: Counter[str],
        found: Measured,
    ) -> None:
        caller = turn["caller"]
        text = caller.get("words", caller.get("text", ""))
        if text == MASK:
            return
        goal = turn["agent"][-1].get("goal")
        context = Context(goal, turn["agent"], self._now, turn["prompt"])
        readings = read_turn(self._parser, caller, context)
        heard = _keywords(readings, goal)
        said = None if transcript is None else _keywords(self._parser(transcript, context), goal)
        if "nbest" in caller or "confidence" in caller:
            scored = ((keyword, score) for keyword, score in heard.items() if score)
            found.confidences += [
                (score, None if said is None else keyword in said) for keyword, score in scored
            ]
        if said is None or transcript is None:
            return
        found.transcribed += 1
        counts["words"] += len(_words(transcript))
        counts["wrong words"] += Levenshtein.distance(_words(transcript), _words(text))
        # A slot counts once, whether its value was swapped, lost or made up.
        counts["keywords"] += len(said)
        counts["wrong keywords"] += len({keyword[:2] for keyword in said.keys() ^ heard.keys()})
        counts.update(event(keyword, keyword in said, reply, turn["values"]) for keyword in heard)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(re.sub("['\u2019]", "", text)))


def _keywords(readings: list[Reading], goal: str | None) -> dict[Keyword, float | None]:
    """The values of the best reading, with their confidence. One that must be asked about is not yet one."""
    acts, confidence = readings[0] if readings else ([], None)
    return {
        (act.get("goal", goal), act["slot"], act["value"]): act.get("confidence", confidence)
        for act in acts
        if act["act"] == "inform" and {"slot", "value"} <= act.keys()
    }


def event(keyword: Keyword, right: bool, reply: list[Act], values: dict[str, dict[str, Any]]) -> str:
    """What the agent's reply did with a value that it heard (table 4.11). An echo accepts it."""
    goal, slot, value = keyword
    about = {act["act"]: act for act in reply if (act.get("goal"), act.get("slot")) == (goal, slot)}
    held = values.get(goal or "", {}).get(slot)
    if value in (about.get("confirm", {}).get("value"), *about.get("select", {}).get("values", ())):
        return EVENTS[events.event("c", right)]
    return EVENTS[events.event("r" if "request" in about or held != value else "a", right)]
