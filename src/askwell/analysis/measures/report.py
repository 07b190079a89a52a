"""Tables 7.7 and 7.8 of the thesis, for any log of calls."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from askwell.analysis.calibration.wishes import WishedTurn, by_confirmation, by_labels, merged
from askwell.analysis.exchanges import Transcriber
from askwell.analysis.logs import LoggedCall
from askwell.analysis.measures import realism
from askwell.analysis.measures.events import baselines
from askwell.analysis.measures.realism import Responses
from askwell.analysis.measures.responses import Callers
from askwell.slotfilling.noise import Noise
from askwell.task.model import Task


def measure(
    task: Task, noise: Noise, calls: Iterable[LoggedCall], seed: int = 0, today: date | None = None
) -> dict[str, Any]:
    """With no label, the caller's acts are those heard, and a value is right if it was confirmed."""
    transcriber = Transcriber(task, noise, today)
    callers, values, counts = Callers(transcriber.tracker, seed), list[tuple[float, bool]](), Counter[str]()
    halves, simulated, at_random = (Responses(), Responses()), Responses(), Responses()
    for number, call in enumerate(calls):
        exchanges, beliefs = [], []
        for exchange in transcriber.exchanges(call):
            exchanges.append(exchange)
            beliefs.append(transcriber.tracker.call.slots.tobytes())
        labelled = by_labels(exchanges)
        turns = merged(labelled, by_confirmation(exchanges, transcriber.encoded.spans))
        for responses in callers.responses(turns, beliefs):
            for kept, response in zip((halves[number % 2], simulated, at_random), responses, strict=True):
                kept[response] += 1
        values.extend(_judged(turns))
        counts.update(calls=1, turns=len(turns), labelled_turns=len(labelled))
    real = halves[0] + halves[1]
    pairs = {
        "real1_real2": halves,
        "real_simulated": (real, simulated),
        "real_random": (real, at_random),
        "simulated_random": (simulated, at_random),
    }
    sets = {"real": real, "simulated": simulated, "random": at_random}
    return {
        **counts,
        "realism": {name: _compared(*pair) for name, pair in pairs.items() if all(pair)},
        "coherence_error": {name: realism.coherence_error(each) for name, each in sets.items() if each},
        "values": len(values),
        "baselines": baselines(values),
    }


def _judged(turns: Sequence[WishedTurn]) -> Iterator[tuple[float, bool]]:
    for exchange, meant, _, wishes in turns:
        for (slot, value), confidence in exchange.heard.scored().items() if exchange.usable else ():
            if exchange.said is not None:
                yield confidence, meant.values.get(slot) == value
            elif slot in wishes:
                yield confidence, wishes[slot] == value


def _compared(first: Responses, second: Responses) -> dict[str, Any]:
    return {
        "lenient": realism.precision_recall(first, second, strict=False)._asdict(),
        "strict": realism.precision_recall(first, second, strict=True)._asdict(),
        "divergence": realism.smoothed_divergence(first, second),
    }
