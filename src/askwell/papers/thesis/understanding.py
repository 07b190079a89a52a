"""How the thesis's agent takes a turn in: the slot-filling tracker with beliefs off, then its own notes."""

from askwell.engine.compiling import compiled
from askwell.papers.thesis import frames
from askwell.papers.thesis.actions import TURN
from askwell.papers.thesis.frames import CONFIRMED, INBOUND, NULL, OUTBOUND, UNFILLED
from askwell.slotfilling.kernel import beliefs, heard, listening, said, speaking
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.goals import empty_slot
from askwell.slotfilling.kernel.world import NONE, Call

_LEAVING = 1 << heard.BYE | 1 << heard.CANCEL | 1 << heard.HUMAN


@compiled
def _as_values(call: Call) -> None:
    """A person's choice of a row is the terminal slot's value. What is finished stays so."""
    question = call.question.acts[0]
    goal, span = question.goal, call.task.goals[question.goal].slots
    offers = call.goals[goal].offers
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.kind == heard.CHOOSE or (
            act.kind == heard.AFFIRM and question.kind == said.OFFER and offers == 1
        ):
            choice = act.value if act.kind == heard.CHOOSE else 1.0
            act.kind, act.goal, act.slot, act.value = heard.INFORM, goal, span.end - 1, choice
        if act.kind == heard.INFORM or act.kind == heard.OBJECT:
            spec = call.task.goals[act.goal]
            is_choice = act.slot == spec.slots.end - 1 and (spec.has_table or act.slot != question.slot)
            not_offered = (
                is_choice and act.kind == heard.INFORM and not 1 <= act.value <= call.goals[act.goal].offers
            )
            if not_offered or call.goals[act.goal].status >= w.FINISHED:
                act.kind, act.slot = heard.ASIDE, NONE


@compiled
def _forget_tuples(call: Call, goal: int) -> None:
    notes, last = call.goals[goal].notes, frames.terminal(call, goal)
    notes.tuples, notes.presented, call.goals[goal].offers = NULL, False, 0
    if frames.need_of(notes, last) != UNFILLED:
        empty_slot(call, call.task.goals[goal].slots.first + last)
        frames.note_slot(call, goal, last)


@compiled
def _note(call: Call, slot: int) -> None:
    goal, frame = call.task.slots[slot].goal, call.now.notes.frame
    place, state = slot - call.task.goals[goal].slots.first, call.slots[slot]
    polar = goal == frames.goal_of(frame) and frames.polar_of(frame) >> place & 1
    # A value stays confirmed when it is heard again. A person's yes or no stands as it is, as in appendix C.
    if state.known and state.belief != 1.0 and (state.confirmed or (polar and call.options.live)):
        beliefs.assume(state, state.value, 1.0)
    frames.note_slot(call, goal, place)
    state.confirmed = frames.need_of(call.goals[goal].notes, place) == CONFIRMED
    if polar and state.confirmed and not state.value:
        call.goals[goal].status = w.DROPPED
    if not state.confirmed and place != frames.terminal(call, goal):
        _forget_tuples(call, goal)
        if goal == OUTBOUND and len(call.goals) > INBOUND:
            _forget_tuples(call, INBOUND)


def understand(call: Call) -> float:
    """The turn that completes a frame is free (equation 5.7), so its cost is given back."""
    question, frame = call.question, call.now.notes.frame
    if not question.count:
        return 0.0
    if call.options.live:
        call.now.notes.unspoken = 0
        _as_values(call)
    listening.survey(call)
    listening.update_beliefs(call)
    if call.goals[question.acts[0].goal].disputed:
        # A bare no to several values does not say which is wrong, so none of them stands.
        call.goals[question.acts[0].goal].disputed = 0
        for i in range(question.count):
            empty_slot(call, question.acts[i].slot)
    for acts in (call.statements, question, call.heard):
        for i in range(acts.count):
            if acts.acts[i].slot != NONE:
                _note(call, acts.acts[i].slot)
    call.statements.count = 0
    if call.turn.kinds & _LEAVING:
        call.now.outcome, question.count = w.HUNG_UP, 0
        speaking.state(call, said.BYE, NONE)
    completed = question.acts[0].kind != said.OPEN and frames.complete(call, frame)
    return -TURN if completed else 0.0
