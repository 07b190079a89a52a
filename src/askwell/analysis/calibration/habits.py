"""Fits callers' habits, in the terms of kernel/caller.py, and what the beliefs assume of a turn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from askwell.analysis.calibration.tally import FEWEST, Estimate, Tally
from askwell.analysis.calibration.wishes import WishedTurn
from askwell.analysis.exchanges import Codes
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel.world import ANY, NO_MORE

_LEAVING = (heard.BYE, heard.HUMAN, heard.RESTART)
_CHANGING_TURNS = range(2, 5)
_STRAY = 0.002  # the chance that a caller who is not tired hangs up


@dataclass
class _Goal:
    """One goal of one call, so far."""

    turns: int = 0
    given: Codes = field(default_factory=dict)
    unheard: set[int] = field(default_factory=set)  # given, but the agent apologised
    latest: set[int] = field(default_factory=set)
    relaxing: set[int] = field(default_factory=set)
    asked_detail: bool = False
    stuck: bool = False  # nothing matched, so a new value is no whim
    hung_up: bool = False


class HabitCounts:
    """With `labels_only`, a turn without labels is not counted, but shows how far its goal has come."""

    def __init__(self, encoded: Encoded, labels_only: bool) -> None:
        self._labels_only = labels_only
        self._goals, self._slots, self._spans = encoded.task.goals, encoded.codes.slots, encoded.spans
        self._goal_of = encoded.codes.goal_of
        self.tally = Tally()
        self.wanted: dict[int, Counter[float]] = defaultdict(Counter)
        self._lengths: Counter[tuple[int, int, bool]] = Counter()  # of goals: turns, slots, hung up

    def add(self, turns: Sequence[WishedTurn], hung_up: bool) -> None:
        goals: dict[int, _Goal] = defaultdict(_Goal)
        proposed, finished = set[int](), 0
        for turn in turns:
            exchange, answer, counts = turn.exchange, turn.said, self._counts(turn)
            for kind, number, _, _ in exchange.prompt.statements:
                if kind in (said.DONE, said.PENDING):
                    finished += 1
                    self._close(number, goals.pop(number, _Goal()))
            if exchange.kind == said.MENU:
                if counts and finished == 1 and answer.has(heard.WANT, heard.BYE, heard.DENY):
                    self.tally.add("second_goal", answer.has(heard.WANT))
            elif exchange.kind == said.PROPOSE:
                first = self._goals[exchange.goal].optional and exchange.goal not in proposed
                if counts and first and answer.has(heard.AFFIRM, heard.DENY):
                    proposed.add(exchange.goal)
                    self.tally.add("wants", answer.has(heard.AFFIRM))
            else:
                self._turn(turn, goals[exchange.goal])
        if hung_up and turns and not turns[-1].said.has(heard.BYE):
            last = turns[-1].exchange
            if left := goals.get(last.goal):  # at a question that is not in the log
                left.turns, left.hung_up = left.turns + 1, last.kind != said.OFFER
        for number, goal in goals.items():
            self._close(number, goal)

    def _counts(self, turn: WishedTurn) -> bool:
        return turn.exchange.said is not None or not self._labels_only

    def _close(self, number: int, goal: _Goal) -> None:
        if goal.turns:
            self._lengths[goal.turns, len(self._goals[number].slots), goal.hung_up] += 1

    def _turn(self, turn: WishedTurn, goal: _Goal) -> None:
        exchange, answer = turn.exchange, turn.said
        goal.turns += 1
        goal.hung_up = answer.has(heard.BYE) and exchange.kind != said.OFFER
        if any(kind == said.SORRY for kind, *_ in exchange.prompt.statements[:1]):
            goal.unheard |= goal.latest
        if exchange.usable and self._counts(turn) and not answer.has(*_LEAVING):
            self._giving(turn, goal)
            self._checking(turn)
            self._choosing(turn, goal)
            self._mentioning(turn, goal)
        goal.stuck |= said.NOMATCH in exchange.stated
        values = {slot: code for slot, code in answer.values.items() if self._goal_of[slot] == exchange.goal}
        for slot in values.keys() - goal.given.keys():
            if slot in turn.after:
                self.wanted[slot][turn.after[slot]] += 1
                if self._slots[slot].any:
                    self.tally.add("indifferent", turn.after[slot] == ANY)
        goal.given |= values
        goal.unheard -= values.keys()
        goal.latest = set(values)

    def _untold(self, turn: WishedTurn, goal: _Goal) -> set[int]:
        """The slots that the caller could volunteer: those that they need, or turn out to mind about."""
        return {
            slot
            for slot in range(*self._spans[turn.exchange.goal])
            if (slot not in goal.given or slot in goal.unheard)
            and not (self._slots[slot].private and slot not in turn.after)
            and turn.after.get(slot, ANY if self._slots[slot].any or self._slots[slot].when else 0) != ANY
        }

    def _giving(self, turn: WishedTurn, goal: _Goal) -> None:
        exchange, values, tally = turn.exchange, turn.said.values, self.tally
        untold = self._untold(turn, goal) - exchange.asked
        given, left = len(untold & values.keys()), bool(untold - values.keys())
        if exchange.kind == said.REQUEST:
            tally.add("asked", exchange.slot in values)
            # One who ignores the question volunteers any value, which may happen to be the one asked for.
            by_chance = (exchange.slot in self._untold(turn, goal)) / (len(untold) + 1)
            tally.add("ignores", exchange.slot not in values, 1 - by_chance)
            tally.add("answered by chance", by_chance)
            if exchange.slot in values:
                tally.add("volunteers", given, given + left)
        elif exchange.kind == said.OPEN and said.NOMATCH not in exchange.stated and untold:
            if given and not goal.given:
                tally.add("elaborates", given - 1, given - 1 + left)
            if goal.given.keys() - goal.unheard and len(untold) > 1:
                # One who has run dry gives any one value, which may happen to be new.
                by_chance = len(untold) / len(range(*self._spans[exchange.goal]))
                tally.add("runs_dry", not given, 1 - by_chance)
        if goal.turns in _CHANGING_TURNS and not goal.stuck and said.NOMATCH not in exchange.stated:
            minded = [slot for slot in range(*self._spans[exchange.goal]) if turn.before.get(slot) != ANY]
            changed = any(goal.given.get(slot, code) != code != ANY for slot, code in values.items())
            share = len(goal.given.keys() & minded) / max(len(minded), 1)
            tally.add("changes", changed, share / len(_CHANGING_TURNS))

    def _checking(self, turn: WishedTurn) -> None:
        exchange, answer, tally = turn.exchange, turn.said, self.tally
        # An offer or an open question would draw the right value out whatever was echoed.
        for slot in (
            self._wrong(turn, exchange.echoed) if exchange.kind in (said.REQUEST, said.CONFIRM) else ()
        ):
            tally.add("overlooks", not answer.mentions(slot))
            tally.add("unchallenged", not exchange.heard.mentions(slot))
        if not exchange.read_back or not exchange.read_back.keys() <= turn.before.keys():
            return
        wrong = self._wrong(turn, exchange.read_back)
        if len(wrong) == 1:
            tally.add("careless", answer.has(heard.AFFIRM))
        if wrong and answer.has(heard.DENY):
            tally.add("bare_no", not any(slot in answer.values for slot in wrong))
        if not wrong and all(turn.after.get(slot) == code for slot, code in exchange.read_back.items()):
            tally.add("mishears", answer.has(heard.DENY), len(exchange.read_back))

    @staticmethod
    def _wrong(turn: WishedTurn, shown: Codes) -> list[int]:
        return [slot for slot, code in shown.items() if turn.before.get(slot, code) != code]

    def _choosing(self, turn: WishedTurn, goal: _Goal) -> None:
        exchange, answer, tally = turn.exchange, turn.said, self.tally
        exhausted = any(item[0] == said.SORRY and item[3] == NO_MORE for item in exchange.prompt.statements)
        if exchange.kind == said.OFFER and not (goal.asked_detail or answer.values):
            taken, curious = answer.has(heard.AFFIRM, heard.CHOOSE), answer.has(heard.REQUEST)
            if (taken or curious) and self._goals[exchange.goal].details:
                tally.add("curious", curious)
            # Only the first row is sure to have been weighed, and a question does not say which was liked.
            if not exhausted and (
                taken or answer.has(heard.MORE) or (curious and len(exchange.prompt.question) == 1)
            ):
                tally.add("picky", answer.has(heard.MORE) or answer.others.get(heard.CHOOSE, 1) > 1)
            goal.asked_detail = curious
        elif exchange.kind == said.RELAX and answer.has(heard.AFFIRM, heard.DENY):
            if exchange.slot not in goal.relaxing and turn.before.get(exchange.slot) != ANY:
                tally.add("relaxes", answer.has(heard.AFFIRM))
            goal.relaxing.add(exchange.slot)
        elif exchange.kind == said.OPEN and said.NOMATCH in exchange.stated:
            retried = any(goal.given.get(slot, code) != code != ANY for slot, code in answer.values.items())
            if retried or answer.has(heard.CANCEL):
                tally.add("retries", retried)

    def _mentioning(self, turn: WishedTurn, goal: _Goal) -> None:
        exchange, answer, tally = turn.exchange, turn.said, self.tally
        shown = exchange.echoed | exchange.read_back
        for slot in self._wrong(turn, shown):
            tally.add("protests", slot in answer.values)
        invited = exchange.kind == said.OPEN and said.NOMATCH not in exchange.stated
        bearing = "invited" if invited else "unasked"
        for slot in set(range(*self._spans[exchange.goal])) - exchange.asked - shown.keys():
            if said.NOMATCH in exchange.stated and goal.given.get(slot, ANY) != ANY:
                tally.add("rethinks", answer.values.get(slot, goal.given[slot]) != goal.given[slot])
            elif slot in goal.given:
                tally.add(f"again {bearing}", answer.values.get(slot) == goal.given[slot])
                tally.add("new value", answer.values.get(slot, goal.given[slot]) != goal.given[slot])
            elif not self._slots[slot].private:
                tally.add("volunteered" if exchange.kind == said.REQUEST else bearing, slot in answer.values)

    def labelled(self) -> dict[str, Estimate]:
        names = ("volunteers", "elaborates", "runs_dry", "overlooks", "careless", "mishears")
        found = {name: self.tally.share(name) for name in (*names, "bare_no", "changes", "retries")}
        ignores, occasions = self.tally.share("ignores")
        return found | self._plain() | {"answers": Estimate(ignores and 1 - ignores, occasions)}

    def answered(self, answers: float) -> float:
        """The share of these questions that callers with this habit answer."""
        return answers + (1 - answers) * (self.tally.share("answered by chance").value or 0)

    def unlabelled(self, lost: float) -> dict[str, Estimate]:
        """What was heard is what was said, less the share that the line lost."""
        found = {
            name: self.tally.share(name) for name in ("volunteers", "elaborates", "overlooks", "bare_no")
        }
        for name, (share, occasions) in found.items():
            if share is not None:
                more = name in ("volunteers", "elaborates")
                share = share / (1 - lost * (1 - share)) if more else max(share - lost, 0) / (1 - lost)
                found[name] = Estimate(share, occasions)
        return found | self._plain()

    def _plain(self) -> dict[str, Estimate]:
        names = ("indifferent", "curious", "picky", "relaxes", "wants", "second_goal")
        return {name: self.tally.share(name) for name in names}

    def tracking(self) -> dict[str, Estimate]:
        """These need labels."""
        share = self.tally.share
        names = ("invited", "volunteered", "unasked", "protests", "unchallenged", "rethinks")
        found = {name: share(name) for name in names}
        pairs = [(share(f"again {name}"), found[name].value) for name in ("invited", "unasked")]
        known = [(again, first) for again, first in pairs if again.value is not None and first]
        times = sum((again.value or 0) * again.occasions for again, _ in known)
        expected = sum(first * again.occasions for again, first in known)
        occasions = sum(again.occasions for again, _ in pairs)
        found["restates"] = Estimate(min(times / expected, 1.0) if known else None, occasions)
        return found | {"asked": share("asked"), "changes": share("new value")}

    def tiring(self, spread: float) -> dict[str, Estimate]:
        """The likeliest patience, and chance of hanging up once it has run out."""
        hang_ups = sum(count for (*_, hung_up), count in self._lengths.items() if hung_up)
        if hang_ups < FEWEST:
            return dict.fromkeys(("patience", "hangs_up"), Estimate(None, hang_ups))
        nodes, weights = np.polynomial.hermite_e.hermegauss(21)
        patiences, chances = np.geomspace(0.2, 10, 80), np.linspace(0.02, 0.98, 49)[:, None, None]
        limits = np.outer(patiences, np.exp(spread * nodes - spread**2 / 2))
        fit = np.zeros((len(chances), len(patiences)))
        for (turns, slots, hung_up), count in self._lengths.items():
            tired = np.maximum(turns - np.floor(limits * (slots + 3)), 0)
            stayed = (1 - chances) ** np.maximum(tired - hung_up, 0)
            last = np.where(tired > 0, chances, _STRAY) if hung_up else 1.0
            fit += count * np.log((stayed * last) @ weights + 1e-300)
        chance, patience = np.unravel_index(fit.argmax(), fit.shape)
        found = {"patience": patiences[patience], "hangs_up": chances[chance].item()}
        return {name: Estimate(float(value), hang_ups) for name, value in found.items()}
