"""What a confidence means: how it is spread for right values, and for wrong ones."""

from collections.abc import Sequence

import numpy as np

from askwell.analysis.calibration.tally import FEWEST
from askwell.slotfilling.noise import Confidence

# Finer at the ends, where the confidences of an n-best list crowd.
_EDGES = (0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.997, 1.0)
_FEWEST_IN_A_BAND = 20


def fit_confidence(right: Sequence[float], wrong: Sequence[float]) -> Confidence | None:
    """A band that is thin, or less often right than the one below, shares its odds with that one."""
    if min(len(right), len(wrong)) < FEWEST:
        return None
    counts = np.array([np.histogram(each, (0, *_EDGES))[0] for each in (right, wrong)], float).T
    groups: list[list[int]] = []
    for band in range(len(_EDGES)):
        groups.append([band])
        while len(groups) > 1 and _belong_together(counts[groups[-2]].sum(0), counts[groups[-1]].sum(0)):
            groups[-2:] = [groups[-2] + groups[-1]]
    for group in groups:
        sizes = counts[group].sum(1) + 0.1
        counts[group] = np.outer(sizes / sizes.sum(), counts[group].sum(0) + 0.5)
    shares = [tuple(float(f"{share:.3g}") for share in each / each.sum()) for each in counts.T]
    return Confidence(edges=_EDGES, right=shares[0], wrong=shares[1])


def _belong_together(lower: np.ndarray, upper: np.ndarray) -> bool:
    thin = min(lower.sum(), upper.sum()) < _FEWEST_IN_A_BAND
    return bool(thin or upper[0] * lower.sum() <= lower[0] * upper.sum())


def auc(right: Sequence[float], wrong: Sequence[float]) -> float | None:
    """The chance that a right value has a higher confidence than a wrong one. Ties count half."""
    if not (right and wrong):
        return None
    ranked = np.sort(wrong)
    beaten = np.searchsorted(ranked, right, "left") + np.searchsorted(ranked, right, "right")
    return float(beaten.mean() / 2 / len(wrong))
