"""The threshold strategy. With fixed settings it is `handcrafted`, and with searched ones `tuned`."""

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import record
from askwell.engine.sets import lowest, size
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.preconditions import to_confirm, to_echo
from askwell.slotfilling.kernel.world import Call

ONE, DOUBTFUL, ALL = range(3)  # how much a read-back takes in

THRESHOLDS = record(
    again=float,  # below this belief, ask again
    confirm=float,  # below this, confirm at once
    echo=float,  # below this, echo
    echo_again=float,  # below this, echo a second time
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
    """The question that confirms this group, as a set. Where two groups are the same, only one is allowed."""
    wanted = to_confirm(call, moves.CONFIRM_ONE - grouping) or to_confirm(call, moves.CONFIRM_ONE)
    for question in (moves.CONFIRM_ONE, moves.CONFIRM_DOUBTFUL, moves.CONFIRM_ALL):
        if allowed >> question & 1 and to_confirm(call, question) == wanted:
            return 1 << question
    return allowed & 1 << moves.CONFIRM_ONE


@inlined
def _check(call: Call, allowed: int) -> int:
    """The allowed question, if any, that comes before going further: as a set."""
    facts, now = call.facts, call.now
    goal, limit = call.goals[now.focus], call.thresholds[now.focus]
    nothing = call.task.goals[now.focus].has_table and not goal.matches
    if allowed & 1 << moves.HANDOFF and (now.misses >= limit.misses or facts.attempts >= limit.attempts):
        return 1 << moves.HANDOFF
    if goal.disputed:
        return allowed & 1 << (moves.WHICH if limit.which and now.misses < 2 else moves.CONFIRM_ONE)
    if allowed & 1 << moves.SELECT and facts.rival >= limit.select * facts.belief:
        return 1 << moves.SELECT
    if allowed & 1 << moves.ASK_AGAIN and facts.belief < limit.again:
        return 1 << moves.ASK_AGAIN
    if facts.belief < limit.confirm or (nothing and facts.belief < limit.nomatch) or facts.due:
        return _read_back(call, allowed, limit.grouping)
    return 0


@inlined
def _go_further(call: Call, allowed: int) -> int:
    facts, goal, limit = call.facts, call.goals[call.now.focus], call.thresholds[call.now.focus]
    if allowed & (1 << moves.RELAX_USEFUL | 1 << moves.NOMATCH):
        first = 0 if limit.relax_useful else allowed & 1 << moves.RELAX_FIRST
        return first or allowed & (1 << moves.RELAX_USEFUL | 1 << moves.NOMATCH)
    unknown = size(facts.vital if goal.chosen else facts.unknown)
    offer = allowed & 1 << moves.OFFER_ONE + min(limit.rows, max(goal.matches, 1)) - 1
    if unknown and not (offer and goal.matches <= limit.early):
        openly = allowed & 1 << moves.OPEN if unknown >= limit.open_from and goal.opens < limit.opens else 0
        return openly or allowed & limit.narrow << moves.NARROW or allowed & 1 << moves.REQUEST
    if (facts.owed or facts.belief < limit.accept) and not (offer and limit.offer_first):
        return _read_back(call, allowed, limit.last_grouping) or offer or allowed & 1 << moves.FINISH
    return offer or allowed & (1 << moves.FINISH | 1 << moves.PROPOSE)


@inlined
def advise(call: Call, questions: int) -> int:
    question = lowest(_check(call, questions) or _go_further(call, questions) or questions)
    if question < moves.ECHOING and to_echo(call, moves.ECHO_DOUBTFUL) != to_echo(call, moves.ECHO_NONE):
        return moves.QUESTIONS + question
    return question
