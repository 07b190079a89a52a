"""The effects of the agent's action rules. Each returns what it costs at once; a reply is paid for later."""

from askwell.engine.compiling import inlined
from askwell.engine.sets import members, size
from askwell.slotfilling.kernel import facts as actions
from askwell.slotfilling.kernel import goals, moves, said, scoring, speaking
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.preconditions import allowed_questions, ruled_out, to_confirm, to_echo
from askwell.slotfilling.kernel.rows import count_rows
from askwell.slotfilling.kernel.world import NONE, Call

_UNASKED_RISK = 0.5  # a first guess at the chance that a row suits a preference that was never asked for


@inlined
def _slot_to_relax(call: Call, goal: int, useful: bool) -> int:
    choices = call.facts.relaxable & call.facts.always[actions.RELAX] or call.facts.relaxable
    for place in members(choices if useful else 0):
        if count_rows(call, goal, 1, 1 << place):
            return 1 << place
    return choices & -choices


def make_move(call: Call, move: int) -> float:
    facts, goal, question = call.facts, call.now.focus, moves.QUESTION_OF[move]
    kind, slots = NONE, 0
    if question == moves.REQUEST or question == moves.NARROW:
        kind, slots = said.REQUEST, facts.next if question == moves.REQUEST else facts.narrowing
    elif moves.CONFIRM_ALL <= question <= moves.CONFIRM_ONE:
        kind, slots = said.CONFIRM, to_confirm(call, question)
    elif question == moves.SELECT or question == moves.ASK_AGAIN:
        kind, slots = said.SELECT if question == moves.SELECT else said.REQUEST, facts.weakest
    elif question == moves.WHICH:
        kind, slots = said.WHICH, call.goals[goal].disputed
    elif question == moves.RELAX_USEFUL or question == moves.RELAX_FIRST:
        kind, slots = said.RELAX, _slot_to_relax(call, goal, question == moves.RELAX_USEFUL)

    covered = 0 if kind == said.RELAX or kind == said.WHICH else slots
    speaking.echo(call, goal, to_echo(call, moves.ECHO_OF[move]) & ~covered)
    if kind != NONE:
        speaking.ask_about(call, kind, goal, slots)
    elif moves.OFFER_ONE <= question <= moves.OFFER_THREE:
        speaking.offer(call, goal, question - moves.OFFER_ONE + 1)
    elif question == moves.PROPOSE:
        speaking.ask(call, said.PROPOSE, goal)
    elif question != moves.REPEAT:
        if question == moves.NOMATCH:
            speaking.state(call, said.NOMATCH, goal)
            call.goals[goal].nomatches += 1
        speaking.ask(call, said.OPEN, goal)
        call.goals[goal].opens += 1
    return 0.0


def finish_goal(call: Call, move: int) -> float:
    now, goal = call.now, call.now.focus
    if call.options.live and call.task.goals[goal].commit:
        goals.leave(call, goal, w.COMMITTING)
        return 0.0
    speaking.echo(call, goal, call.facts.must_echo)
    speaking.state(call, said.DONE, goal)
    goals.leave(call, goal, w.FINISHED)
    now.finished, now.stalled = now.finished + 1, 0
    belief = call.facts.joint * _UNASKED_RISK ** size(call.facts.unknown)
    grounds = 2 + (call.goals[goal].matches > 1) if call.facts.unknown else int(call.facts.unconfirmed != 0)
    return 0.0 if call.options.live else scoring.judge(call, goal, belief, grounds)


def give_up(call: Call, move: int) -> float:
    forced = allowed_questions(call) == 1 << moves.HANDOFF
    call.now.outcome = w.HANDED_OVER
    call.now.reason = w.BY_RULE if ruled_out(call) else w.TOO_MANY_ATTEMPTS if forced else w.BY_CHOICE
    return scoring.pay_for_unfinished(call, call.now.focus)


def greet(call: Call, argument: int) -> float:
    speaking.state(call, said.GREET, NONE)
    return 0.0


def turn_to_goal(call: Call, argument: int) -> float:
    if call.now.focus == NONE:
        goals.activate(call, goals.next_goal(call))
    return 0.0


def propose(call: Call, argument: int) -> float:
    speaking.ask(call, said.PROPOSE, goals.next_goal(call))
    return 0.0


def show_menu(call: Call, argument: int) -> float:
    speaking.ask(call, said.MENU, NONE)
    return 0.0


def wait(call: Call, argument: int) -> float:
    """For the verdict on a commit, or for another answer to the same question."""
    if not call.now.again:
        call.question.count = 0
    return 0.0


def close(call: Call, argument: int) -> float:
    now = call.now
    call.question.count = 0
    if now.outcome == w.UNDER_WAY and (call.task.settings.menu or goals.next_goal(call) != NONE):
        now.outcome, now.reason = w.HANDED_OVER, w.TOO_MANY_ATTEMPTS
    elif now.outcome <= w.COMPLETED:
        now.outcome = w.CANCELLED if now.cancelled and not now.finished else w.COMPLETED
    if now.outcome == w.HANDED_OVER:
        goal = now.focus if now.focus != NONE else goals.next_goal(call)
        w.put(call.statements, said.HANDOFF, goal, NONE, float(now.reason))
    else:
        speaking.state(call, said.BYE, NONE)
    return 0.0
