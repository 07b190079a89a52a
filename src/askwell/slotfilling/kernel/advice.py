"""The threshold strategy. With fixed settings it is `handcrafted`, and with searched ones `tuned`."""

from askwell.engine.compiling import compiled
from askwell.engine.loop import first_option
from askwell.engine.memory import record
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.preconditions import to_confirm, to_echo
from askwell.slotfilling.kernel.world import NONE, Call, size

ONE, DOUBTFUL, ALL = range(3)  # how much a read-back takes in

THRESHOLDS = record(
    again=float,  # below this belief, ask again
    confirm=float,  # below this, confirm at once
    echo=float,  # below this, echo
    accept=float,  # below this, confirm before finishing
    nomatch=float,  # below this, confirm before saying that nothing matches
    select=float,  # ask which of two when the rival has this share of the best guess's belief
    grouping=int,  # of a read-back on the way
    last_grouping=int,  # of the one at the end
    open_from=int,  # ask openly while this many slots are unknown
    opens=int,  # but no more often than this
    narrow=int,  # 1: ask first for the slot that narrows the table most
    early=int,  # offer, though slots are unknown, once no more rows than this match
    offer_first=int,  # 1: offer before the last read-back
    rows=int,
    relax_useful=int,
    which=int,  # 1: after a bare "no", ask which is wrong; 0: confirm one by one
    misses=int,  # hand over after this many turns in a row with nothing of use
    attempts=int,  # or this many questions about one slot
)


@compiled
def _read_back(call: Call, allowed: int, grouping: int) -> int:
    """The allowed question that confirms this group. Two groups may be the same, and then one stands for both."""
    wanted = to_confirm(call, moves.CONFIRM_ONE - grouping) or to_confirm(call, moves.CONFIRM_ONE)
    for question in (moves.CONFIRM_ONE, moves.CONFIRM_DOUBTFUL, moves.CONFIRM_ALL):
        if allowed >> question & 1 and to_confirm(call, question) == wanted:
            return 1 << question
    return allowed & 1 << moves.CONFIRM_ONE


@compiled
def _question(call: Call, allowed: int) -> int:
    """The first of the wishes, in order, that is allowed."""
    facts, now = call.facts, call.now
    goal, limit = call.goals[now.focus], call.thresholds[now.focus]
    belief, unknown = facts.belief, size(facts.vital if goal.chosen else facts.unknown)
    torn = facts.weakest != NONE and call.slots[facts.weakest].rival_belief >= limit.select * belief
    nothing = call.task.goals[now.focus].has_table and not goal.matches
    check = belief < limit.confirm or (nothing and belief < limit.nomatch) or facts.due != 0
    offer = 1 << moves.OFFER_ONE + min(limit.rows, max(goal.matches, 1)) - 1
    ready = not unknown or (goal.matches <= limit.early and allowed & offer != 0)
    last_check = ready and not nothing and (facts.owed != 0 or belief < limit.accept)
    for wish in (
        1 << moves.HANDOFF if now.misses >= limit.misses or facts.attempts >= limit.attempts else 0,
        1 << moves.WHICH if limit.which and now.misses < 2 else 0,
        1 << moves.CONFIRM_ONE if goal.disputed else 0,
        1 << moves.SELECT if torn else 0,
        1 << moves.ASK_AGAIN if belief < limit.again else 0,
        _read_back(call, allowed, limit.grouping) if check else 0,
        1 << moves.RELAX_FIRST if not limit.relax_useful else 0,
        offer if ready and limit.offer_first else 0,
        _read_back(call, allowed, limit.last_grouping) if last_check else 0,
        offer if ready else 0,
        1 << moves.OPEN if unknown >= limit.open_from and goal.opens < limit.opens else 0,
        1 << moves.NARROW if limit.narrow else 0,
        1 << moves.REQUEST,
        1 << moves.RELAX_USEFUL | 1 << moves.NOMATCH | 1 << moves.FINISH,
    ):
        if allowed & wish:
            return first_option(allowed & wish)
    return first_option(allowed)


@compiled
def advise(call: Call, questions: int) -> int:
    question = _question(call, questions)
    if question < moves.ECHOING and to_echo(call, moves.ECHO_DOUBTFUL) != to_echo(call, moves.ECHO_NONE):
        return moves.QUESTIONS + question
    return question
