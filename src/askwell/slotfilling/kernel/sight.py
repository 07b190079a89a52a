"""What the learner's networks read of the goal in focus. Each number is scaled to lie near -1 to 2.

The secrets are what the simulation knows. They steady the learner's estimates, and no move depends on them.
"""

import math

import numpy as np

from askwell.engine.compiling import inlined
from askwell.engine.memory import record
from askwell.engine.sets import size
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.preconditions import to_confirm, to_echo
from askwell.slotfilling.kernel.rows import MANY_ROWS
from askwell.slotfilling.kernel.scoring import breaks, mistaken
from askwell.slotfilling.kernel.slips import line_quality
from askwell.slotfilling.kernel.world import ANY, NONE, Call, usual_turns

SEEN = record(  # names for the sight's numbers
    **dict.fromkeys(("joint", "fine_joint", "near_joint", "weakest", "rival", "lost"), np.float32),
    **dict.fromkeys(("shaky_doubt", "echoable_doubt", "any_doubt"), np.float32),
    **dict.fromkeys(("unknown", "none_unknown", "one_unknown", "owed", "shaky", "echoable"), np.float32),
    **dict.fromkeys(("doubtful", "unconfirmed", "confirmed", "relaxable"), np.float32),
    **dict.fromkeys(("no_match", "one_match", "matches", "chosen", "passes", "passed_over"), np.float32),
    **dict.fromkeys(("opens", "dry", "disputed", "misses", "attempts", "length", "line"), np.float32),
)
SIGHT = record(numbers=(np.float32, len(SEEN.names or ())), secrets=(np.float32, 8), tags=(int, 2))
_FEW = np.array([4 * count / (count + 6) for count in range(64)])


@inlined
def _fine(doubt: float) -> float:
    """Spreads out the small doubts, among which the close choices lie."""
    return 5 * math.sqrt(math.sqrt(max(doubt, 0.0))) - 2


@inlined
def _few(slots: int) -> float:
    return _FEW[size(slots)]


@inlined
def see(call: Call, advice: int) -> None:
    now, facts, seen = call.now, call.facts, call.seen
    goal, spec = call.goals[now.focus], call.task.goals[now.focus]
    shaky, echoable = to_echo(call, moves.ECHO_DOUBTFUL), to_echo(call, moves.ECHO_ALL)
    in_shaky = in_echoable = in_any = lost = 0.0
    for place in range(spec.slots.end - spec.slots.first):
        state = call.slots[spec.slots.first + place]
        doubt = (1 - state.belief) * (facts.known >> place & 1)
        in_shaky += doubt * (shaky >> place & 1)
        in_echoable += doubt * (echoable >> place & 1)
        in_any += doubt * (state.value == ANY)
        lost += state.said * (facts.unknown >> place & 1)
    doubt, line = 1 - facts.joint, line_quality(call)
    call.sight.tags[0], call.sight.tags[1] = advice, moves.MOVES + now.focus

    seen.joint, seen.fine_joint, seen.near_joint = 2 * doubt, _fine(doubt), 20 * min(doubt, 0.08) - 0.5
    seen.weakest, seen.rival, seen.lost = _fine(1 - facts.belief), 4 * facts.rival, min(lost, 2.0)
    seen.shaky_doubt, seen.echoable_doubt = 15 * min(in_shaky, 0.1), 15 * min(in_echoable, 0.1)
    seen.any_doubt = 30 * min(in_any, 0.05)

    seen.unknown, seen.none_unknown = _few(facts.unknown) - 0.5, not facts.unknown
    seen.one_unknown, seen.owed = size(facts.unknown) == 1, facts.owed != 0
    seen.shaky, seen.echoable, seen.doubtful = _few(shaky), _few(echoable), _few(facts.doubtful)
    seen.unconfirmed = _few(to_confirm(call, moves.CONFIRM_ALL)) - 0.5
    seen.confirmed, seen.relaxable = _few(facts.confirmed & facts.known), _few(facts.relaxable) - 0.5

    seen.no_match, seen.one_match = spec.has_table > (goal.matches > 0), goal.matches == 1
    seen.matches = min(goal.matches, MANY_ROWS) / 6 - 0.5
    seen.chosen, seen.passes, seen.passed_over = goal.chosen > 0, min(goal.passes, 3), goal.after > 0

    seen.opens, seen.dry, seen.disputed = min(goal.opens, 5) / 2 - 0.5, min(goal.dry, 2), goal.disputed != 0
    seen.misses, seen.attempts = now.misses / 2, facts.attempts / 3
    seen.length, seen.line = min(now.stalled / usual_turns(spec), 4.0) - 0.5, 4 * (line - 1) / (line + 1)


@inlined
def tell_secrets(call: Call) -> None:
    now, caller, told = call.now, call.caller, call.sight.secrets
    span, row = call.task.goals[now.focus].slots, call.goals[now.focus].chosen - 1
    plain = hidden = False  # errors that an offer may yet show, and those that none will
    unsaid = 0
    for slot in range(span.first, span.end if call.aims[now.focus].drawn else 0):
        state, wish = call.slots[slot], call.wishes[slot]
        unsaid += (not wish.given) & (wish.value != ANY)
        if state.known & mistaken(call, slot, state.value):
            shows = wish.value != ANY and call.task.slots[slot].column != NONE
            plain, hidden = plain or shows, hidden or not shows
        elif row != NONE and not state.known and breaks(call, slot, row):
            hidden = True
    told[0], told[1], told[2], told[3] = 1.0, 3 * (plain > hidden), 3 * hidden, 3 * unsaid / (unsaid + 6)
    told[4], told[5] = caller.line - 1, 1.5 * min(max(caller.line - 2, 0.0), 3.0)
    told[6] = (min(caller.patience, 6.0) / 3 - 1) * caller.line
    told[7] = 2 * (plain or hidden) * (caller.inattention - 1)
