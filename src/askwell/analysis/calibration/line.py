"""Fits the line: how often it goes wrong, how, and for whom. Its terms are those of kernel/line.py."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from askwell.analysis.calibration.tally import FEWEST, FEWEST_FOR_ERRORS, Estimate, Tally
from askwell.analysis.calibration.wishes import WishedTurn
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel.world import UNSCORED

_YES_OR_NO = (said.CONFIRM, said.RELAX, said.PROPOSE)
_ELSEWHERE = (heard.BYE, heard.HUMAN, heard.CANCEL, heard.RESTART, heard.HELP, heard.REPEAT, heard.ASIDE)
_WORST = 0.9


class LineCounts:
    def __init__(self, encoded: Encoded) -> None:
        self._spans = encoded.spans
        self._sizes = [end - first for first, end in encoded.arrays.slots["values"].tolist()]
        self.tally = Tally()
        self.right: list[float] = []  # confidences
        self.wrong: list[float] = []
        self.confusions: dict[tuple[int, float], Counter[float]] = defaultdict(Counter)
        self.calls: Counter[tuple[int, int]] = Counter()  # by values that went wrong, and values said
        self._last: dict[tuple[int, float], float] = {}

    def add_labelled(self, turns: Sequence[WishedTurn]) -> None:
        self._last, outcomes = {}, list[bool]()
        for turn in turns:
            exchange, meant = turn.exchange, turn.said
            for slot, value in meant.values.items():
                outcomes.append(not self._value(turn, slot, value))
            self._insertions(turn, set(meant.values))
            if exchange.kind in _YES_OR_NO and meant.has(heard.AFFIRM) != meant.has(heard.DENY):
                self._answer(turn, meant.has(heard.AFFIRM))
        self.calls[sum(outcomes), len(outcomes)] += 1

    def add_unlabelled(self, turns: Sequence[WishedTurn]) -> None:
        """A wrong value is a swap if the caller had cause to give its slot, and otherwise an insertion."""
        self._last, outcomes = {}, list[bool]()
        for turn in turns:
            exchange, answer = turn.exchange, turn.said
            shown = (exchange.echoed | exchange.read_back).items()
            raised = exchange.asked | {slot for slot, value in shown if turn.after.get(slot) != value}
            meant = {
                slot: turn.after[slot]
                for slot in answer.values.keys() & turn.after.keys()
                if slot in raised
                or exchange.kind == said.OPEN
                or (slot, turn.after[slot]) in answer.confidences
            }
            for slot, value in meant.items():
                kept = self._value(turn, slot, value)
                if exchange.kind == said.REQUEST and slot == exchange.slot:
                    self.tally.add("answered wrongly", not kept)
            self._insertions(turn, set(meant), raised if exchange.kind != said.OPEN else None)
            if exchange.kind == said.REQUEST and not answer.has(*_ELSEWHERE, heard.INVALID):
                outcomes.append(exchange.slot not in answer.values)
                self.tally.add("unanswered", outcomes[-1])
            # The yes that confirmed a value counts, and so does every try at it before.
            agreed = all(turn.after.get(slot) == value for slot, value in exchange.read_back.items())
            if (
                exchange.read_back
                and agreed
                and not (answer.values or answer.objected or answer.has(*_ELSEWHERE))
            ):
                self._answer(turn, True)
        self.calls[sum(outcomes), len(outcomes)] += 1

    def _value(self, turn: WishedTurn, slot: int, value: float) -> bool:
        """Count what became of a value that was said. True if it was heard rightly."""
        answer, tally = turn.exchange.heard, self.tally
        kept = answer.values.get(slot) == value
        tally.add("lost", slot not in answer.values)
        if slot not in answer.values:
            return False
        tally.add("swapped", not kept)
        others = {v: c for (s, v), c in answer.confidences.items() if s == slot and v != value}
        if kept:
            tally.add("rivals", bool(others))
            self._score(self.right, answer.confidences[slot, value])
        else:
            tally.add("runners_up", (slot, value) in answer.confidences)
            self._score(self.wrong, others[answer.values[slot]])
        if others:
            self._confusion(slot, value, max(others, key=lambda other: others[other]))
        return kept

    def _confusion(self, slot: int, value: float, taken_for: float) -> None:
        self.confusions[slot, value][taken_for] += 1
        if (slot, value) in self._last:
            by_chance = 1 / max(self._sizes[slot] - 1, 1)
            self.tally.add("repeats", (self._last[slot, value] == taken_for) - by_chance, 1 - by_chance)
        self._last[slot, value] = taken_for

    def _insertions(self, turn: WishedTurn, meant: set[int], raised: set[int] | None = None) -> None:
        exchange, answer = turn.exchange, turn.exchange.heard
        if exchange.kind in (said.MENU, said.PROPOSE):
            return
        slots = range(*self._spans[exchange.goal])
        free = [slot for slot in slots if slot not in meant]
        if exchange.said is not turn.said:
            free = [] if raised is None else [s for s in free if s in turn.after and s not in raised]
        inserted = [(slot, answer.values[slot]) for slot in free if slot in answer.values]
        self.tally.add("inserted", len(inserted), len(free) / max(len(slots), 1))
        for slot, value in inserted:
            self._score(
                self.right if turn.after.get(slot) == value else self.wrong, answer.confidences[slot, value]
            )

    def _answer(self, turn: WishedTurn, yes: bool) -> None:
        answer = turn.exchange.heard
        no = answer.has(heard.DENY) or bool(answer.objected)
        self.tally.add("missed", not (no or answer.has(heard.AFFIRM)))
        if no or answer.has(heard.AFFIRM):
            self.tally.add("flipped", no == yes)

    @staticmethod
    def _score(confidences: list[float], confidence: float) -> None:
        if confidence != UNSCORED:
            confidences.append(confidence)

    def estimates(self, answers: float | None = None) -> dict[str, Estimate]:
        """Without labels a lost answer looks like none, so the share of `answers` is assumed.

        Swaps are then counted only in answers to a request, where insertions and changes of mind are rarest.
        """
        names = ("lost", "swapped", "rivals", "inserted", "missed", "flipped")
        found = {name: self.tally.share(name, FEWEST_FOR_ERRORS) for name in names}
        found |= {name: self.tally.share(name) for name in ("runners_up", "repeats")}
        rate, found["spread"] = _rate_and_spread(self.calls, 0.0 if answers is None else 1 - answers)
        if answers is not None:
            found["lost"] = self.tally.share("unanswered", FEWEST_FOR_ERRORS)
            found["swapped"] = self.tally.share("answered wrongly", FEWEST_FOR_ERRORS)
        lost, swapped = found["lost"].value or 0.0, found["swapped"].value or 0.0
        if answers is not None:
            # Bad lines get more requests, so the share over all of them is above the average caller's.
            lost = max(1 - (1 - lost) / (answers or 1), rate)
            average = {"lost": rate, "swapped": swapped * (1 - lost) * rate / lost}
        else:
            plain = {name: found[name].value or 0.0 for name in ("lost", "inserted", "missed", "flipped")}
            plain["swapped"] = swapped * (1 - lost)
            scale = min(rate / (lost + plain["swapped"]), 1.0) if lost and found["spread"].value else 1.0
            average = {name: share * scale for name, share in plain.items()}
        for name, value in average.items():
            if found[name].value is not None:
                found[name] = found[name]._replace(value=value)
        return found


def _rate_and_spread(calls: Counter[tuple[int, int]], floor: float) -> tuple[float, Estimate]:
    """The likeliest error rate of an average caller, and its spread. `floor` of the tries fail on any line.

    Callers on bad lines repeat themselves more, so a plain share of all values would be too high.
    """
    repeating = sum(count for (_, tries), count in calls.items() if tries > 1)
    expected = floor * sum(tries * count for (_, tries), count in calls.items())
    beyond = sum(errors * count for (errors, _), count in calls.items()) - expected
    enough = repeating >= FEWEST_FOR_ERRORS and beyond >= max(FEWEST, 3 * expected**0.5)
    nodes, weights = np.polynomial.hermite_e.hermegauss(15)
    rates, best = np.geomspace(1e-4, _WORST, 900), (-np.inf, 0.0, 0.0)
    for spread in np.arange(0, 1.51, 0.05) if enough else [0.0]:
        chances = np.minimum(np.outer(rates, np.exp(spread * nodes - spread**2 / 2)), _WORST)
        chances = floor + (1 - floor) * chances
        fails, passes, fit = np.log(chances), np.log1p(-chances), np.zeros(len(rates))
        for (errors, tries), count in calls.items():
            fit += count * np.log(np.exp(errors * fails + (tries - errors) * passes) @ weights + 1e-300)
        best = max(best, (fit.max(), rates[fit.argmax()], spread))
    return float(best[1]), Estimate(float(best[2]) if enough else None, repeating)
