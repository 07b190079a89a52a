"""The thesis's own study (section 7.3.2): three travel strategies, six calls, and a stop for loops."""

from pathlib import Path

from askwell.analysis.study.design import Request, Study, plan
from askwell.errors import AskwellError
from askwell.papers.thesis import live, systems
from askwell.slotfilling.codes import SIMULATED_TODAY

ORDERS = ["DSFFSD", "SDFFDS"]
STOP_AFTER = 3
CARDS = Path(__file__).with_name("study_cards.yaml")


def thesis_study(request: Request) -> Study:
    """The request may change the orders, the cards and the setting."""
    if request.task or request.strategies or request.noise:
        raise AskwellError(
            "the preset has its own task, strategies and noise.", "Leave them out, or --preset."
        )
    preset = {
        "orders": request.orders or ORDERS,
        "cards": request.cards or CARDS,
        "today": request.today or SIMULATED_TODAY,
        "setting": request.setting.model_copy(
            update={"stop_after": request.setting.stop_after or STOP_AFTER}
        ),
    }
    strategies = {name: live.strategy(name, request.seed) for name in live.STUDIED}
    return plan(request.model_copy(update=preset), systems.task("travel"), strategies)
