"""The understanding rules for rows: taking one, passing one over, and going back for another."""

from askwell.engine.compiling import compiled, inlined
from askwell.slotfilling.kernel import goals, heard, listening, said
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.listening import asked, has
from askwell.slotfilling.kernel.rows import filters
from askwell.slotfilling.kernel.world import Call


@inlined
def _choice(call: Call) -> int:
    """The row that the turn picks, counting from 1, or 0."""
    choice = 0
    for i in range(call.heard.count if has(call, heard.CHOOSE) else 0):
        if call.heard.acts[i].kind == heard.CHOOSE and call.heard.acts[i].best:
            choice = int(call.heard.acts[i].value)
    return choice


@compiled
def go_back(call: Call, goal: int) -> int:
    """Reopen the search before this goal, if the caller wants another row. Returns the goal meant."""
    if asked(call) != said.PROPOSE and (asked(call) != said.CONFIRM or call.task.goals[goal].has_table):
        return goal
    choice = _choice(call)
    for search in range(-1 if call.task.settings.menu else goal - 1, -1, -1):
        state = call.goals[search]
        if state.status == w.FINISHED and state.chosen:
            other = 1 <= choice <= state.offers and state.chosen != state.offered[choice - 1] + 1
            if other or has(call, heard.MORE):
                call.turn.yes = call.turn.no = False
                if not goals.stands(call, search):
                    goals.reopen(call, search)
                    return search
            break
    return goal


@inlined
def _choose(call: Call, goal: int, choice: int) -> None:
    state, spec = call.goals[goal], call.task.goals[goal]
    state.chosen = state.offered[choice - 1] + 1
    # A choice among several may be misheard, so the read-back before a commit has to come after it.
    state.accepted = state.offers == 1 and not listening.reserved(call)
    for i in range(call.heard.count if spec.commit and not call.turn.yes else 0):
        act = call.heard.acts[i]
        state.accepted &= not (act.kind == heard.CHOOSE and listening.faint(call, act))
    for slot in range(spec.slots.first, spec.slots.end):
        call.slots[slot].confirmed &= state.accepted or not spec.commit


@inlined
def _let_offer_pass(call: Call, goal: int) -> None:
    """The caller takes up an offer, or asks about it or for another, so its values are likelier right.

    Not every error shows: one who does not mind takes any row, and one that is later than asked may still do.
    """
    state, spec, habits = call.goals[goal], call.task.goals[goal], call.assumed.habits
    overlooked = max(habits.overlooks, 0.01)
    unnoticed, state.passes = overlooked ** min(state.passes, 2), state.passes + 1
    for slot in range(spec.slots.first, spec.slots.end if state.passes <= 3 else 0):
        kind = call.task.slots[slot]
        if spec.described >> (slot - spec.slots.first) & 1 and filters(call, slot):
            shows = (1 - habits.indifferent * kind.may_be_any) * (1.0 if kind.match == w.EQUAL else 0.5)
            if_wrong = (1 - shows + shows * unnoticed * overlooked) / (1 - shows + shows * unnoticed)
            listening.let_pass(call, slot, call.slots[slot].value, if_wrong)


@inlined
def take_answer(call: Call, goal: int) -> bool:
    """An offer stands until a value changes, but a yes or no is about the last question."""
    state, turn, direct = call.goals[goal], call.turn, asked(call) == said.OFFER
    # "The second one, for three people" keeps the choice, unless the rows rest on what it changes.
    aside = turn.contested and not turn.contested & call.task.goals[goal].filtering
    if not state.offers or (direct and turn.objected and not (aside and has(call, heard.CHOOSE))):
        return False
    choice = _choice(call) or int(direct and turn.yes and state.offers == 1)
    if call.options.beliefs and direct and (choice or has(call, heard.REQUEST) or has(call, heard.MORE)):
        _let_offer_pass(call, goal)
    if has(call, heard.MORE) or (direct and turn.no and not choice):
        state.after, state.offers, state.chosen = state.offered[state.offers - 1] + 1, 0, 0
    elif 1 <= choice <= state.offers and state.chosen != state.offered[choice - 1] + 1:
        _choose(call, goal, choice)
    else:
        return False
    state.disputed = 0
    return True
