"""The 15 primitive actions of table B.6, made of the slot-filling model's moves, and what they cost.

An action that is illegal where it is taken has no effect, and only wastes a turn (section 5.4.1).
"""

from askwell.engine.chance import chance
from askwell.engine.compiling import compiled, inlined
from askwell.engine.model import Rule
from askwell.engine.sets import size
from askwell.papers.thesis import frames
from askwell.papers.thesis.frames import CONFIRMED, FEW, INBOUND, NO_TUPLES, OUTBOUND, UNFILLED, goal_of
from askwell.slotfilling.kernel import said, speaking
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.rows import count_rows, filters
from askwell.slotfilling.kernel.world import NONE, Call

TURN, PENALTY = 1.0, 10.0  # equations 5.7 and 5.9
_NO_TUPLES_SHARE = 0.1  # equation 4.4
_OFFERED = 3
_MOST_UNSPOKEN = 50


@inlined
def _begin(call: Call, frame: int) -> None:
    """A person must always be asked something, so in a live call a wasted turn is the open question."""
    call.now.notes.frame, call.now.focus, call.question.count = frame, goal_of(frame), 0
    if call.options.live:
        speaking.ask(call, said.OPEN, goal_of(frame))


@inlined
def _step_silently(call: Call) -> None:
    """A live strategy that goes round without a word is stopped, as the thesis stopped it by hand."""
    if call.options.live:
        call.now.notes.unspoken += 1
        if call.now.notes.unspoken == _MOST_UNSPOKEN:
            call.now.outcome, call.question.count = w.HANDED_OVER, 0
            w.put(call.statements, said.HANDOFF, NONE, NONE, float(w.TOO_MANY_ATTEMPTS))


@inlined
def _take_focus(call: Call, frame: int) -> tuple[int, int, int]:
    """The slot in focus, its need, and the set of the frame's slots that await confirmation."""
    _begin(call, frame)
    notes = call.goals[goal_of(frame)].notes
    notes.focus = frames.focus(call, frame)
    return notes.focus, frames.need_of(notes, notes.focus), notes.filled & frames.slots_of(frame)


@compiled
def _request(call: Call, frame: int, fewest: int, most: int) -> float:
    """Ask for the slot in focus, if so many others are filled. Unless `fewest` is 0, echo those."""
    goal, (slot, need, filled) = goal_of(frame), _take_focus(call, frame)
    if need == UNFILLED and slot != frames.terminal(call, goal) and fewest <= size(filled) <= most:
        if fewest:
            speaking.echo(call, goal, filled)
        # A person is first invited to give the whole frame, as in appendix C.
        invites = call.options.live and size(frames.slots_of(frame)) > 1 and not call.goals[goal].opens
        call.goals[goal].opens += invites
        if not invites:
            speaking.ask_about(call, said.REQUEST, goal, 1 << slot)
    return TURN


def request(call: Call, frame: int) -> float:
    return _request(call, frame, 0, frames.MOST_SLOTS)


def echo_one(call: Call, frame: int) -> float:
    return _request(call, frame, 1, 1)


def echo_several(call: Call, frame: int) -> float:
    return _request(call, frame, 2, frames.MOST_SLOTS)


def ask_again(call: Call, frame: int) -> float:
    slot, need, _ = _take_focus(call, frame)
    if CONFIRMED < need < UNFILLED and slot != frames.terminal(call, goal_of(frame)):
        speaking.apologise(call, w.NOT_UNDERSTOOD)
        speaking.ask_about(call, said.REQUEST, goal_of(frame), 1 << slot)
    return TURN


def confirm_one(call: Call, frame: int) -> float:
    slot, need, _ = _take_focus(call, frame)
    if CONFIRMED < need < UNFILLED:
        speaking.ask_about(call, said.CONFIRM, goal_of(frame), 1 << slot)
    return TURN


def confirm_several(call: Call, frame: int) -> float:
    filled = _take_focus(call, frame)[2]
    if size(filled) > 1:
        speaking.ask_about(call, said.CONFIRM, goal_of(frame), filled)
    return TURN


def accept(call: Call, frame: int) -> float:
    _take_focus(call, frame)
    call.goals[goal_of(frame)].notes.focus = frames.neediest(call, frame)
    _step_silently(call)
    return TURN


@compiled
def _unmatched(call: Call, goal: int) -> int:
    """The goal whose table has no row that fits, or NONE. A return trip needs a flight each way."""
    for each in range(OUTBOUND if goal == INBOUND else goal, goal + 1):
        if call.task.goals[each].has_table and not count_rows(call, each, 1, 0):
            return each
    return NONE


def query(call: Call, frame: int) -> float:
    """Equation 4.4, drawn afresh each time. A live call has real tables."""
    _step_silently(call)
    goal = goal_of(frame)
    notes = call.goals[goal].notes
    if not frames.ready(call, frame):
        notes.tuples = frames.MANY if notes.filled | notes.confirmed else frames.NULL
    elif call.options.live:
        notes.tuples = FEW if _unmatched(call, goal) == NONE else NO_TUPLES
    else:
        notes.tuples = NO_TUPLES if chance(call.caller.stream, _NO_TUPLES_SHARE) else FEW
    return TURN


@compiled
def _offer(call: Call, goal: int) -> None:
    if call.options.live and call.task.goals[goal].has_table:
        speaking.offer(call, goal, _OFFERED)
    else:
        speaking.ask_about(call, said.REQUEST, goal, 1 << frames.terminal(call, goal))


@compiled
def _summarise(call: Call, last: int) -> None:
    for slot in range(call.task.goals[last].slots.first):
        goal = call.task.slots[slot].goal
        if filters(call, slot) and call.goals[goal].status == w.FINISHED:
            speaking.echo(call, goal, 1 << (slot - call.task.goals[goal].slots.first))


def present(call: Call, frame: int) -> float:
    goal, need = goal_of(frame), _take_focus(call, frame)[1]
    notes = call.goals[goal].notes
    if notes.tuples != FEW:
        call.now.notes.abandoned = True
        return PENALTY
    if need == UNFILLED:
        notes.presented = True
        if call.options.live and not call.task.goals[goal].has_table:
            _summarise(call, goal)
        _offer(call, goal)
    return TURN


def offer(call: Call, frame: int) -> float:
    if _take_focus(call, frame)[1] == UNFILLED and call.goals[goal_of(frame)].notes.presented:
        _offer(call, goal_of(frame))
    return TURN


def offer_again(call: Call, frame: int) -> float:
    slot, need, _ = _take_focus(call, frame)
    if CONFIRMED < need < UNFILLED and slot == frames.terminal(call, goal_of(frame)):
        speaking.apologise(call, w.NOT_UNDERSTOOD)
        _offer(call, goal_of(frame))
    return TURN


def relax(call: Call, frame: int) -> float:
    _begin(call, frame)
    goal = goal_of(frame)
    if call.goals[goal].notes.tuples == NO_TUPLES:
        call.goals[goal].notes.tuples = frames.NULL
        goal = _unmatched(call, goal) if call.options.live else goal
        speaking.state(call, said.NOMATCH, goal)
        speaking.ask(call, said.OPEN, goal)
    return TURN


def acknowledge(call: Call, frame: int) -> float:
    _step_silently(call)
    goal = goal_of(frame)
    if frames.need_of(call.goals[goal].notes, frames.terminal(call, goal)) == CONFIRMED:
        progress = call.goals[goal]
        if progress.offers:
            choice = int(call.slots[call.task.goals[goal].slots.end - 1].value)
            progress.chosen = progress.offered[choice - 1] + 1
        for each in range(OUTBOUND if goal == INBOUND else goal, goal + 1):
            call.goals[each].status = w.FINISHED
            speaking.state(call, said.DONE, each)
    return TURN


def greet(call: Call, frame: int) -> float:
    _step_silently(call)
    if call.now.notes.greeted:
        return PENALTY
    call.now.notes.greeted = True
    speaking.state(call, said.GREET, NONE)
    return TURN


@compiled
def _collected_before(call: Call, goal: int) -> bool:
    earlier = 0
    while earlier < goal and frames.collected(call, earlier):
        earlier += 1
    return earlier == goal and call.now.notes.greeted


def close(call: Call, frame: int) -> float:
    """To close early is to have to close again."""
    _step_silently(call)
    if not _collected_before(call, len(call.goals)):
        return PENALTY
    call.now.outcome, call.question.count = w.COMPLETED, 0
    speaking.state(call, said.BYE, NONE)
    return 0.0


RULES = {
    rule.name: rule
    for rule in (
        Rule("req", request),
        Rule("apo+req", ask_again),
        Rule("sic+req", echo_one),
        Rule("mic+req", echo_several),
        Rule("sec", confirm_one),
        Rule("mec", confirm_several),
        Rule("acc", accept, keep_turn=True),
        Rule("dbq+sta", query, keep_turn=True),
        Rule("pre+ofr", present),
        Rule("apo+ofr", offer_again),
        Rule("ofr", offer),
        Rule("rel", relax),
        Rule("ack", acknowledge, keep_turn=True),
        Rule("gre", greet, keep_turn=True),
        Rule("clo", close, keep_turn=True),
    )
}

# What it costs to call a subtask. Each gets the child's frame.


def call_plainly(call: Call, frame: int) -> float:
    """Equation 5.7, where a call that comes straight back is one more wasted step."""
    call.now.notes.abandoned = False
    return TURN if frames.complete(call, frame) else 0.0


def call_frame(call: Call, frame: int) -> float:
    """Equation 5.9: a subtask that has been collected, or that is out of its order, is penalised."""
    _step_silently(call)
    call.now.notes.abandoned = False
    slots = frames.slots_of(frame)
    early = frames.due(call, frame, (slots & -slots) - 1)
    again = frames.complete(call, frame) and not slots >> frames.terminal(call, goal_of(frame))
    return PENALTY if early or again else 0.0


def call_goal(call: Call, frame: int) -> float:
    _step_silently(call)
    goal = goal_of(frame)
    return PENALTY if frames.collected(call, goal) or not _collected_before(call, goal) else 0.0


def call_flights(call: Call, frame: int) -> float:
    _step_silently(call)
    return PENALTY if frames.collected(call, INBOUND) or not call.now.notes.greeted else 0.0
