"""The understanding rules for values: what a turn says about each slot, given the reply before it."""

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import lowest, size
from askwell.slotfilling.kernel import beliefs, heard, said
from askwell.slotfilling.kernel.facts import SURE
from askwell.slotfilling.kernel.goals import value_changed
from askwell.slotfilling.kernel.odds import evidence
from askwell.slotfilling.kernel.rows import filters, is_chosen_cell, refuse_row
from askwell.slotfilling.kernel.world import ANY, NONE, UNSAID, Call

TURN = record(  # what the last turn came to
    kinds=int,  # a bit for each kind of act in its best reading
    ignored=int,  # and for each that was too faint to count
    yes=bool,
    no=bool,
    informed=bool,
    changed=bool,  # a best guess
    objected=bool,  # to a value that the agent held
    contested=int,  # the set of slots, of the question's goal, that were objected to
    unheard=bool,  # the reply before it was cut off
)
PASSING = 1 << heard.REPEAT | 1 << heard.HELP | 1 << heard.ASIDE
# An act is faint if both its confidence and the evidence in it are below these. The evidence alone would not
# do: it is fitted to one recogniser, and another may give an ordinary yes a confidence of a half.
_FAINT_CONFIDENCE, _FAINT_EVIDENCE = 0.3, 0.25
_FAIR_EVIDENCE = 0.5  # the least that a yes which is not faint counts for, for the same reason
_GAINSAID = 0.05  # the factor on a value that was said back, and got a no along with another value
_WEIGHTY = 1 << heard.AFFIRM | 1 << heard.DENY | 1 << heard.RESTART | 1 << heard.CANCEL | 1 << heard.BYE
_UNSURE = 1 << heard.INVALID | 1 << heard.WHICH_SLOT | 1 << heard.WHICH_VALUE


@inlined
def has(call: Call, kind: int) -> bool:
    return bool(call.turn.kinds >> kind & 1)


@inlined
def asked(call: Call) -> int:
    return call.question.acts[0].kind if call.question.count else NONE


@inlined
def faint(call: Call, act: Record) -> bool:
    return act.confidence < _FAINT_CONFIDENCE and evidence(call, act.confidence) < _FAINT_EVIDENCE


@inlined
def reserved(call: Call) -> bool:
    """Whether the rest of the turn keeps a yes or a choice from being consent."""
    return call.turn.no or call.turn.unheard or call.turn.kinds & _UNSURE != 0


@inlined
def survey(call: Call) -> None:
    turn = call.turn
    turn.kinds, turn.informed, turn.objected, turn.contested, turn.ignored = 0, False, False, 0, 0
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.best and _WEIGHTY >> act.kind & 1 and faint(call, act):
            turn.ignored |= 1 << act.kind
        elif act.best:
            turn.kinds |= 1 << act.kind
    turn.changed, turn.no = False, has(call, heard.DENY)
    turn.yes = has(call, heard.AFFIRM) and not reserved(call)


@inlined
def _bearing(call: Call, slot: int) -> tuple[int, float]:
    """How the last reply bore on the slot, and the value that it named."""
    bearing = beliefs.BESIDE if asked(call) == said.REQUEST else beliefs.UNASKED
    if asked(call) == said.MENU or has(call, heard.WANT):
        bearing = beliefs.INVITED  # people give a goal's values as they name it
    for i in range(call.question.count):
        act = call.question.acts[i]
        if act.slot == slot:
            return (beliefs.SHOWN, act.value) if act.kind == said.CONFIRM else (beliefs.ASKED, UNSAID)
        if act.slot == NONE and act.kind != said.OFFER and act.goal == call.task.slots[slot].goal:
            bearing = beliefs.INVITED
    for i in range(call.statements.count):
        act = call.statements.acts[i]
        if act.kind == said.ECHO and act.slot == slot:
            return beliefs.SHOWN, act.value
        if act.kind == said.NOMATCH:
            # A logged agent lists the values that it searched by.
            if act.slot == slot:
                return beliefs.UNMATCHED, act.value
            if act.slot == NONE and bearing == beliefs.INVITED and filters(call, slot):
                return beliefs.UNMATCHED, call.slots[slot].value
            bearing = beliefs.UNASKED if bearing == beliefs.INVITED else bearing
    return bearing, UNSAID


@inlined
def _mentioned(call: Call, slot: int, before: int) -> bool:
    for i in range(before):
        if call.heard.acts[i].kind == heard.INFORM and call.heard.acts[i].slot == slot:
            return True
    return False


@inlined
def _contest(call: Call, slot: int) -> None:
    goal = call.task.slots[slot].goal
    call.turn.objected = True
    call.goals[goal].disputed = 0
    if call.question.count and goal == call.question.acts[0].goal:
        call.turn.contested |= 1 << (slot - call.task.goals[goal].slots.first)


@inlined
def _note_change(call: Call, slot: int, before: float) -> None:
    state, spec = call.slots[slot], call.task.slots[slot]
    call.goals[spec.goal].touched = True
    if _guess(state) != before:
        call.turn.changed = True
        if spec.column != NONE:
            value_changed(call, spec.goal, _guess(state) == ANY)


@inlined
def _guess(state: Record) -> float:
    return state.value if state.known else UNSAID


@compiled
def strike(call: Call, slot: int, value: float) -> None:
    """Rule a value out or, given UNSAID, every value that was heard for the slot."""
    before = _guess(call.slots[slot])
    beliefs.reject(call.slots[slot], value)
    if before != UNSAID and value in (before, UNSAID):
        _contest(call, slot)
    elif is_chosen_cell(call, slot, value):
        _contest(call, slot)
        refuse_row(call, call.task.slots[slot].goal)
        call.turn.changed = True
        value_changed(call, call.task.slots[slot].goal, True)
    _note_change(call, slot, before)


@inlined
def _take_values(call: Call) -> None:
    question = call.question
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.kind == heard.OBJECT and act.best:
            call.turn.informed = True
            strike(call, act.slot, act.value)
    if call.turn.no and not call.turn.objected:
        lone = question.count == 1 and asked(call) == said.CONFIRM
        for i in range(question.count if lone or asked(call) == said.SELECT else 0):
            # "No, the date is Friday" is about the date, not about the value that was read back.
            if _mentioned(call, question.acts[i].slot, call.heard.count) or not _corrects(call):
                call.turn.informed = True
                strike(call, question.acts[i].slot, question.acts[i].value)
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.kind != heard.INFORM:
            continue
        state = call.slots[act.slot]
        before = _guess(state)
        # A faint value is no objection, unless something would be committed over it.
        heeded = act.best and (call.task.goals[act.goal].commit or not faint(call, act))
        if heeded and before != UNSAID and before != act.value:
            _contest(call, act.slot)
        if not _mentioned(call, act.slot, i):
            bearing, shown = _bearing(call, act.slot)
            denied = call.turn.no and bearing == beliefs.SHOWN and before == shown != act.value
            if denied and act.best and call.options.beliefs:
                beliefs.discount(state, _GAINSAID)
            beliefs.hear(call, act.slot, bearing, shown)
            _note_change(call, act.slot, before)
            call.turn.informed |= _guess(state) != before
        call.turn.informed |= act.best and (_guess(state) == act.value or not faint(call, act))


@inlined
def _corrects(call: Call) -> bool:
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if act.kind == heard.INFORM and act.best and _guess(call.slots[act.slot]) not in (UNSAID, act.value):
            return True
    return False


@compiled
def let_pass(call: Call, slot: int, value: float, if_wrong: float) -> None:
    """The caller heard the value, and said nothing against it."""
    state = call.slots[slot]
    before = _guess(state)
    if not _mentioned(call, slot, call.heard.count):
        beliefs.support(call, state, value, if_wrong)
        _note_change(call, slot, before)


@inlined
def _take_read_back(call: Call) -> None:
    question, turn, odds = call.question, call.turn, call.assumed
    goal = call.goals[question.acts[0].goal]
    first, slots = call.task.goals[question.acts[0].goal].slots.first, 0
    for i in range(question.count):
        slots |= 1 << (question.acts[i].slot - first)
    if turn.no and question.count > 1 and not (turn.objected and turn.changed):
        goal.disputed, turn.informed, turn.objected = slots, True, True
    elif turn.objected:
        # A correction is no consent, though it does say that the other values drew no protest.
        for i in range(question.count if call.options.beliefs else 0):
            if not turn.contested >> (question.acts[i].slot - first) & 1:
                let_pass(call, question.acts[i].slot, question.acts[i].value, odds.tracking.unchallenged)
    elif turn.yes:
        heard_rightly = max(evidence(call, _confidence(call, heard.AFFIRM)), _FAIR_EVIDENCE)
        if_wrong = odds.habits.careless + odds.line.flipped / heard_rightly
        for i in range(question.count):
            act = question.acts[i]
            beliefs.support(call, call.slots[act.slot], act.value, min(max(if_wrong, 1e-3), 1.0))
            state = call.slots[act.slot]
            state.confirmed = state.known and state.value == act.value
            state.doubt &= not state.confirmed
        goal.disputed &= ~slots
        if size(goal.disputed) == 1:
            call.slots[first + lowest(goal.disputed)].doubt, goal.disputed = True, 0
        turn.informed = True
    for i in range(0 if turn.yes else question.count):
        # A yes that left doubt does not outlast being asked again in vain.
        state = call.slots[question.acts[i].slot]
        state.confirmed &= state.belief >= SURE


@inlined
def _confidence(call: Call, kind: int) -> float:
    for i in range(call.heard.count):
        if call.heard.acts[i].kind == kind:
            return call.heard.acts[i].confidence
    return 0.0


@inlined
def _take_relaxation(call: Call, slot: int) -> None:
    state = call.slots[slot]
    if call.turn.yes and not call.turn.objected and not _mentioned(call, slot, call.heard.count):
        before = _guess(state)
        beliefs.assume(state, ANY, 1.0)
        goal = call.task.goals[call.task.slots[slot].goal]
        state.corrected, state.voiced = False, True
        state.confirmed = not goal.binding >> (slot - goal.slots.first) & 1
        _note_change(call, slot, before)
    elif call.turn.no or _mentioned(call, slot, call.heard.count):
        state.firm = not call.turn.objected
    else:
        return
    call.turn.informed = True


@inlined
def _allow_for_loss(call: Call) -> None:
    """Slots that the question raised, and that were not heard, may have been given all the same."""
    question, informed = call.question.acts[0], call.turn.informed
    if asked(call) != said.OPEN and asked(call) != said.REQUEST:
        return
    span = call.task.goals[question.goal].slots
    first, end = (span.first, span.end) if question.slot == NONE else (question.slot, question.slot + 1)
    for slot in range(first, end):
        before = _guess(call.slots[slot])
        # One new value is answer enough to "nothing matches".
        if (informed and before != UNSAID) or _mentioned(call, slot, call.heard.count):
            continue
        bearing, shown = _bearing(call, slot)
        if bearing != beliefs.SHOWN:
            beliefs.miss(call, slot, bearing, shown)
            _note_change(call, slot, before)


@inlined
def update_beliefs(call: Call) -> None:
    """Take in all that a surveyed turn says, or lets pass, about values."""
    turn = call.turn
    _take_values(call)
    if call.options.beliefs and not turn.kinds & PASSING:
        _allow_for_loss(call)
    if asked(call) == said.CONFIRM:
        _take_read_back(call)
    elif asked(call) == said.RELAX:
        _take_relaxation(call, call.question.acts[0].slot)
    answered = turn.informed or has(call, heard.CHOOSE) or (turn.yes and asked(call) == said.OFFER)
    for i in range(call.statements.count):
        act = call.statements.acts[i]
        if act.kind == said.ECHO:
            if turn.unheard:
                call.slots[act.slot].voiced = False
            elif answered:
                let_pass(call, act.slot, act.value, call.assumed.tracking.unchallenged)
