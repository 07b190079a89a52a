"""Which moves are open: what makes sense, less what the author forbids, narrowed to what they demand."""

from askwell.engine.compiling import inlined
from askwell.engine.sets import size
from askwell.slotfilling.kernel import facts as actions
from askwell.slotfilling.kernel import heard, moves
from askwell.slotfilling.kernel.facts import SURE
from askwell.slotfilling.kernel.listening import has
from askwell.slotfilling.kernel.world import Call

MOST_MISSES = 6
MOST_ATTEMPTS = 10
_MOST_NOMATCHES = 4
_FEW_ROWS = 3
_VALUES_PER_DRY_ANSWER = 4
_LIKELY = 0.7
_CLOSE_RIVAL = 0.2  # of the best guess's probability

_REQUESTS = 1 << moves.REQUEST | 1 << moves.NARROW
_OFFERS = 1 << moves.OFFER_ONE | 1 << moves.OFFER_TWO | 1 << moves.OFFER_THREE
_CONFIRMS = 1 << moves.CONFIRM_ALL | 1 << moves.CONFIRM_DOUBTFUL | 1 << moves.CONFIRM_ONE
_RELAXES = 1 << moves.RELAX_USEFUL | 1 << moves.RELAX_FIRST
_REPAIRS = _CONFIRMS | 1 << moves.SELECT | 1 << moves.ASK_AGAIN


@inlined
def to_confirm(call: Call, question: int) -> int:
    facts = call.facts
    if question == moves.CONFIRM_ALL:
        return facts.unconfirmed | facts.doubtful
    if question == moves.CONFIRM_DOUBTFUL:
        return facts.doubtful
    confirmable = (
        facts.unconfirmed | facts.doubtful | ~facts.never[actions.CONFIRM] & ~facts.always[actions.ACCEPT]
    )
    return facts.weakest & confirmable | (0 if call.goals[call.now.focus].disputed else facts.due)


@inlined
def stuck(call: Call) -> bool:
    """The limits that no rule or strategy can lift."""
    now = call.now
    return now.misses >= MOST_MISSES or now.stalled >= call.task.settings.most_turns


@inlined
def ruled_out(call: Call) -> bool:
    facts = call.facts
    needed = facts.unknown | facts.owed | facts.due | call.goals[call.now.focus].disputed
    return bool(facts.always[actions.HANDOFF] & ~facts.never[actions.HANDOFF] or facts.spent & needed)


@inlined
def _repairs(call: Call) -> int:
    facts, found = call.facts, 0
    one, some = to_confirm(call, moves.CONFIRM_ONE), to_confirm(call, moves.CONFIRM_DOUBTFUL)
    every = to_confirm(call, moves.CONFIRM_ALL)
    found |= 1 << moves.CONFIRM_ONE if one else 0
    found |= 1 << moves.CONFIRM_DOUBTFUL if some and some != one else 0
    found |= 1 << moves.CONFIRM_ALL if every and every != some and every != one else 0
    if facts.rival > _CLOSE_RIVAL * facts.belief and facts.weakest & ~facts.never[actions.SELECT]:
        found |= 1 << moves.SELECT
    # To ask for a likely value that has been said back would sound deaf, so it is confirmed instead.
    deaf = facts.voiced & one & ~facts.always[actions.REQUEST] if facts.belief > _LIKELY else 0
    if facts.belief < SURE and facts.weakest & ~facts.never[actions.REQUEST] & ~deaf:
        found |= 1 << moves.ASK_AGAIN
    return found


@inlined
def _advances(call: Call) -> int:
    """The questions that take the goal further, rather than checking what it has."""
    facts, now, found = call.facts, call.now, 0
    spec, goal = call.task.goals[now.focus], call.goals[now.focus]
    if spec.has_table and not goal.matches:
        if not facts.relaxable:
            return 1 << moves.NOMATCH
        return _RELAXES if size(facts.relaxable) > 1 else 1 << moves.RELAX_USEFUL
    unknown = facts.vital if goal.chosen else facts.unknown
    if unknown:
        found |= 1 << moves.REQUEST if facts.next else 0
        found |= 1 << moves.NARROW if facts.narrowing != facts.next else 0
        # A caller who thinks that they have said everything cannot know what is missing.
        fruitful = now.misses < 2 and goal.dry < 2 + size(facts.known) // _VALUES_PER_DRY_ANSWER
        suits = (size(unknown) > 1 and fruitful) or not facts.next or facts.always[actions.OPEN]
        found |= 1 << moves.OPEN if suits and not facts.never[actions.OPEN] else 0
    if spec.has_table and not goal.chosen:
        early = (
            facts.known and not facts.vital and (goal.matches <= _FEW_ROWS or not unknown & spec.particular)
        )
        if (early or not unknown) and not facts.never[actions.OFFER]:
            found |= _OFFERS & ((1 << moves.OFFER_ONE + min(goal.matches, _FEW_ROWS)) - 1)
    elif not unknown and not facts.owed:
        # A commit needs a yes even when there is nothing to read back.
        unasked = spec.commit and not (facts.known or goal.accepted)
        found |= 1 << (moves.PROPOSE if unasked else moves.FINISH)
    return found


@inlined
def _demanded(call: Call, allowed: int) -> int:
    facts, always, more = call.facts, call.facts.always, has(call, heard.MORE)
    if not (facts.due or more or len(call.task.rules)):
        return allowed
    for demand in (
        _CONFIRMS if facts.due else 0,
        1 << moves.SELECT if facts.weakest & always[actions.SELECT] else 0,
        1 << moves.ASK_AGAIN if facts.weakest & always[actions.REQUEST] else 0,
        _RELAXES if facts.relaxable & always[actions.RELAX] else 0,
        1 << moves.OPEN if always[actions.OPEN] else 0,
        _REQUESTS if facts.unknown & always[actions.REQUEST] else 0,
        _OFFERS if always[actions.OFFER] or more else 0,
    ):
        if allowed & demand:
            return allowed & demand
    return allowed


@inlined
def allowed_questions(call: Call) -> int:
    facts, now, goal = call.facts, call.now, call.goals[call.now.focus]
    if now.again and not stuck(call):
        return 1 << moves.REPEAT
    no_row = goal.nomatches >= _MOST_NOMATCHES and not goal.chosen
    if stuck(call) or ruled_out(call) or facts.attempts >= MOST_ATTEMPTS or no_row:
        return 1 << moves.HANDOFF
    if goal.disputed:
        allowed = _repairs(call) & ~(1 << moves.CONFIRM_ALL | 1 << moves.CONFIRM_DOUBTFUL) | 1 << moves.WHICH
    else:
        allowed = _demanded(call, _repairs(call) | _advances(call))
    failing = now.misses >= 2 or facts.attempts >= 3
    if not allowed or (failing and not facts.never[actions.HANDOFF]):
        allowed |= 1 << moves.HANDOFF
    return allowed


@inlined
def to_echo(call: Call, echo: int) -> int:
    facts = call.facts
    shaky = facts.shaky if echo != moves.ECHO_NONE else 0
    return facts.must_echo | shaky | (facts.echoable if echo == moves.ECHO_ALL else 0)


@inlined
def allowed_moves(call: Call, questions: int) -> int:
    """Each question with each echo that would make a difference."""
    echoing, allowed = questions & ((1 << moves.ECHOING) - 1), questions
    if to_echo(call, moves.ECHO_DOUBTFUL) != to_echo(call, moves.ECHO_NONE):
        allowed |= echoing << moves.QUESTIONS
    if to_echo(call, moves.ECHO_ALL) != to_echo(call, moves.ECHO_DOUBTFUL):
        allowed |= echoing << moves.QUESTIONS + moves.ECHOING
    return allowed
