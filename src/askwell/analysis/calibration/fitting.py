"""Counts through a log once, and then takes each setting from the best evidence that there is enough of."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from askwell.analysis.calibration.confidence import auc, fit_confidence
from askwell.analysis.calibration.habits import HabitCounts
from askwell.analysis.calibration.line import LineCounts
from askwell.analysis.calibration.tally import FEWEST, FEWEST_FOR_ERRORS, Estimate
from askwell.analysis.calibration.wishes import by_confirmation, by_labels, merged
from askwell.analysis.exchanges import Exchange, Transcriber
from askwell.analysis.logs import LoggedCall
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel.world import ANY
from askwell.slotfilling.noise import Noise
from askwell.task.model import Task

LABELS, CONFIRMATIONS, DEFAULT = "labels", "confirmations", "default"
_MOST_ERRORS = 0.95


class Setting(NamedTuple):
    value: Any
    source: str  # LABELS, CONFIRMATIONS or DEFAULT
    occasions: int | None  # None if these logs cannot show it, however many they are


@dataclass(frozen=True)
class Calibration:
    noise: Noise
    settings: dict[str, Setting]  # by names such as "line.lost"
    calls: int
    turns: int
    labelled_turns: int
    auc: float | None

    def left_at_default(self) -> dict[str, list[str]]:
        """The settings that were not fitted, by the reason."""
        found: dict[str, list[str]] = {"too_few_calls": [], "not_visible": []}
        for name, setting in self.settings.items():
            if setting.source == DEFAULT:
                found["not_visible" if setting.occasions is None else "too_few_calls"].append(name)
        return found

    def as_json(self) -> dict[str, Any]:
        settings = {name: setting._asdict() for name, setting in self.settings.items()}
        counts = {name: getattr(self, name) for name in ("calls", "turns", "labelled_turns", "auc")}
        return counts | {"settings": settings, "left_at_default": self.left_at_default()}


def calibrate(task: Task, base: Noise, calls: Iterable[LoggedCall], today: date | None = None) -> Calibration:
    """Whatever the calls are too few to show keeps its value in `base`."""
    transcriber = Transcriber(task, base, today)
    fitter = _Fitter(transcriber.encoded, base)
    for call in calls:
        fitter.add(list(transcriber.exchanges(call)), call.outcome == "hangup")
    return fitter.result()


class _Fitter:
    def __init__(self, encoded: Encoded, base: Noise) -> None:
        self.encoded, self.base = encoded, base
        self.lines = {source: LineCounts(encoded) for source in (LABELS, CONFIRMATIONS)}
        self.habits = {source: HabitCounts(encoded, source == LABELS) for source in (LABELS, CONFIRMATIONS)}
        self.calls = self.turns = self.labelled = self.values = self.scored = 0
        self.confidences: set[float] = set()  # enough to tell whether they vary
        self.settings: dict[str, Setting] = {}

    def add(self, call: list[Exchange], hung_up: bool) -> None:
        labelled, inferred = by_labels(call), by_confirmation(call, self.encoded.spans)
        self.calls += 1
        self.turns += len(call)
        self.labelled += len(labelled)
        self.lines[LABELS].add_labelled([turn for turn in labelled if turn.exchange.usable])
        self.lines[CONFIRMATIONS].add_unlabelled([turn for turn in inferred if turn.exchange.usable])
        self.habits[LABELS].add(merged(labelled, inferred) if labelled else [], hung_up)
        self.habits[CONFIRMATIONS].add(inferred, hung_up)
        for exchange in call:
            scores = exchange.heard.scored().values()
            self.values, self.scored = self.values + len(exchange.heard.values), self.scored + len(scores)
            if len(self.confidences) < 2:
                self.confidences.update(scores)

    def result(self) -> Calibration:
        base, (labelled, inferred) = self.base, self.habits.values()
        told = labelled.labelled()
        answers = inferred.answered(told["answers"].value or base.habits.answers)
        by_labels = self.lines[LABELS].estimates() | {"scored": self._scored()} if self.labelled else {}
        line = self._choose(
            "line", by_labels, self.lines[CONFIRMATIONS].estimates(answers) | {"scored": self._scored()}
        )
        line["swapped"] = min(line["swapped"], max(_MOST_ERRORS - line["lost"], 0))
        guessed = inferred.unlabelled(line["lost"]) | inferred.tiring(base.habits.spread)
        habits = self._choose(
            "habits", told | labelled.tiring(base.habits.spread) if self.labelled else {}, guessed
        )
        implied = _implied(inferred, line["lost"])
        tracking = self._choose("tracking", labelled.tracking() if self.labelled else {}, implied)
        noise = base.but(line=line, habits=habits, tracking=tracking)
        confidence, area = self._confidence(line["scored"])
        noise = noise.but(confidence=confidence, popularity=self._popularity(), confusions=self._confusions())
        return Calibration(noise, self.settings, self.calls, self.turns, self.labelled, area)

    def _choose(
        self, part: str, labelled: dict[str, Estimate], inferred: dict[str, Estimate]
    ) -> dict[str, Any]:
        chosen = getattr(self.base, part).model_dump()
        for name, default in chosen.items():
            found = [
                (source, each[name])
                for source, each in ((LABELS, labelled), (CONFIRMATIONS, inferred))
                if name in each
            ]
            setting = Setting(
                default, DEFAULT, max((estimate.occasions for _, estimate in found), default=None)
            )
            for source, (value, occasions) in reversed(found):
                if value is not None:
                    setting = Setting(
                        value if isinstance(value, bool) else round(value, 4), source, occasions
                    )
            self.settings[f"{part}.{name}"], chosen[name] = setting, setting.value
        return chosen

    def _scored(self) -> Estimate:
        varies = len(self.confidences) > 1 and 2 * self.scored > self.values
        return Estimate(varies if self.values >= FEWEST else None, self.values)

    def _confidence(self, scored: bool) -> tuple[dict[str, Any], float | None]:
        most = max(min(len(line.right), len(line.wrong)) for line in self.lines.values())
        self.settings["confidence"] = Setting(None, DEFAULT, most if scored else None)
        for source, line in self.lines.items():
            if scored and (bands := fit_confidence(line.right, line.wrong)):
                self.settings["confidence"] = Setting(None, source, len(line.right) + len(line.wrong))
                return bands.model_dump(), auc(line.right, line.wrong)
        return {}, None

    def _popularity(self) -> dict[str, dict[str, float]]:
        found = {}
        for slot in self._lasting_slots():
            labelled, inferred = (habits.wanted[slot] for habits in self.habits.values())
            counts = labelled if labelled.total() >= FEWEST else inferred
            if counts.total() - counts[ANY] >= FEWEST:
                found[self._name(slot)] = self._spelt(slot, counts.most_common())
        self._note("popularity", found, sum(c.total() for c in self.habits[CONFIRMATIONS].wanted.values()))
        return found

    def _confusions(self) -> dict[str, dict[str, dict[str, float]]]:
        found: dict[str, dict[str, dict[str, float]]] = {}
        labelled, inferred = (line.confusions for line in self.lines.values())
        lasting, confusions = set(self._lasting_slots()), labelled if self._well_labelled() else inferred
        for (slot, value), counts in sorted(confusions.items()):
            # One mistake shows no tendency.
            repeated = (
                self._spelt(slot, counts.most_common())
                if slot in lasting and max(counts.values()) > 1
                else {}
            )
            if repeated and value != ANY:
                found.setdefault(self._name(slot), {})[self._spelling(slot, value)] = repeated
        self._note("confusions", found, sum(counts.total() for counts in confusions.values()))
        return found

    def _well_labelled(self) -> bool:
        return self.labelled >= FEWEST_FOR_ERRORS

    def _note(self, name: str, found: dict[str, Any], occasions: int) -> None:
        source = DEFAULT if not found else LABELS if self._well_labelled() else CONFIRMATIONS
        self.settings[name] = Setting(None, source, occasions)

    def _lasting_slots(self) -> list[int]:
        """Those whose values are nobody's secret, and will mean the same next month."""
        slots = enumerate(self.encoded.codes.slots)
        return [
            number
            for number, slot in slots
            if not slot.private and slot.type not in ("date", "text", "digits")
        ]

    def _name(self, slot: int) -> str:
        codes = self.encoded.codes
        return f"{self.encoded.task.goals[codes.goal_of[slot]].name}.{codes.slots[slot].name}"

    def _spelt(self, slot: int, counts: Iterable[tuple[float, int]]) -> dict[str, float]:
        return {self._spelling(slot, code): count for code, count in counts if code != ANY}

    def _spelling(self, slot: int, code: float) -> str:
        return str(self.encoded.codes.decode(self.encoded.codes.slots[slot], code, []))


def _implied(inferred: HabitCounts, lost: float) -> dict[str, Estimate]:
    """The tracking settings that show in what was heard, allowing for the values that were lost."""
    found = inferred.tracking()
    heard = {name: found[name] for name in ("invited", "volunteered", "unasked", "protests")}
    said = {n: e._replace(value=e.value and min(e.value / (1 - lost), 0.99)) for n, e in heard.items()}
    return said | {"unchallenged": found["unchallenged"]}
