"""The simulated caller's action rules: what they mean to say, given the agent's reply."""

from askwell.engine.chance import any_bit, below, chance
from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel.conditions import holds
from askwell.slotfilling.kernel.rows import filters
from askwell.slotfilling.kernel.scoring import breaks, mistaken
from askwell.slotfilling.kernel.wishing import draw_value, draw_wishes, take_up
from askwell.slotfilling.kernel.world import ANY, NONE, UNSAID, Call, put, usual_turns


@inlined
def _say(call: Call, kind: int, goal: int, value: float) -> None:
    put(call.meant, kind, goal, NONE, value)


@compiled
def inform(call: Call, slot: int) -> None:
    for i in range(call.meant.count):
        if call.meant.acts[i].slot == slot:
            return
    wish = call.wishes[slot]
    wish.given = wish.spoken = True
    put(call.meant, heard.INFORM, call.task.slots[slot].goal, slot, ANY if wish.relaxed else wish.value)


@compiled
def _worth_saying(call: Call, goal: int, given: bool) -> int:
    """The slots that have, or have not, been given. Nobody volunteers "any", or what does not apply."""
    spec, slots = call.task.goals[goal], 0
    for slot in range(spec.slots.first, spec.slots.end):
        wish = call.wishes[slot]
        worth = (wish.value != ANY) & (not wish.relaxed) & (wish.given == given)
        if spec.conditional >> (slot - spec.slots.first) & worth:
            worth = holds(call, call.task.slots[slot].when, NONE, True)
        slots |= int(worth) << (slot - spec.slots.first)
    return slots


@compiled
def _volunteer(call: Call, goal: int, at_least: bool, more: float) -> None:
    """Give values that have not been given: each with probability `more`, or `at_least` the first."""
    stream, more = call.aims[goal].stream, min(more * call.caller.talk, 0.95)
    slots = _worth_saying(call, goal, False) if at_least or chance(stream, more) else 0
    while slots:
        place = any_bit(stream, slots)
        inform(call, call.task.goals[goal].slots.first + place)
        slots = slots ^ 1 << place if chance(stream, more) else 0


@inlined
def _notices(call: Call, slot: int, value: float, missed: float) -> bool:
    """Whether the caller takes a value that was said back to them for a wrong one."""
    wish = call.wishes[slot]
    if mistaken(call, slot, value):
        return not chance(wish.stream, missed * call.caller.inattention)
    wish.pressing = False
    return call.actual.habits.mishears > 0 and chance(wish.stream, call.actual.habits.mishears)


@inlined
def protest(call: Call, goal: int) -> None:
    """Against wrong echoes, and on behalf of a change of mind that seems to have gone unheard."""
    habits, span = call.actual.habits, call.task.goals[goal].slots
    for i in range(call.statements.count):
        act = call.statements.acts[i]
        if (
            act.kind == said.ECHO
            and act.goal == goal
            and _notices(call, act.slot, act.value, habits.overlooks)
        ):
            inform(call, act.slot)
    for slot in range(span.first, span.end if call.question.acts[0].kind != said.CONFIRM else 0):
        if call.wishes[slot].pressing and not chance(call.wishes[slot].stream, habits.overlooks):
            inform(call, slot)


@inlined
def _change_mind(call: Call, goal: int) -> None:
    given = _worth_saying(call, goal, True)
    if given:
        slot = call.task.goals[goal].slots.first + any_bit(call.aims[goal].stream, given)
        wish = call.wishes[slot]
        value = draw_value(call, slot, wish.stream)
        if value != wish.value:
            wish.value, wish.pressing, wish.misheard = value, True, False
            inform(call, slot)


@inlined
def _answer_read_back(call: Call, goal: int) -> None:
    habits, protested = call.actual.habits, call.meant.count > 0
    explains, wrong = not chance(call.aims[goal].stream, habits.bare_no), False
    for i in range(call.question.count):
        act = call.question.acts[i]
        if _notices(call, act.slot, act.value, habits.careless):
            wrong = True
            if explains:
                inform(call, act.slot)
    span = call.task.goals[goal].slots
    for slot in range(span.first, span.end if not wrong else 0):
        if call.wishes[slot].pressing and not chance(call.wishes[slot].stream, habits.overlooks):
            inform(call, slot)
    if wrong or not protested:
        _say(call, heard.DENY if wrong else heard.AFFIRM, goal, UNSAID)


@inlined
def _answer_which(call: Call, goal: int) -> None:
    for i in range(call.question.count):
        slot = call.question.acts[i].slot
        if mistaken(call, slot, call.slots[slot].value):
            if chance(call.aims[goal].stream, call.actual.habits.bare_no):
                put(call.meant, heard.OBJECT, goal, slot, UNSAID)
            else:
                inform(call, slot)
    if not call.meant.count:
        _say(call, heard.AFFIRM, goal, UNSAID)


@inlined
def _answer_offer(call: Call, goal: int) -> None:
    aim, spec, habits, question = call.aims[goal], call.task.goals[goal], call.actual.habits, call.question
    attentive = not chance(aim.stream, habits.overlooks * call.caller.inattention)
    choice, fault = 0, NONE
    for i in range(question.count - 1, -1, -1):
        suits = True
        for slot in range(spec.slots.first, spec.slots.end if attentive else 0):
            if breaks(call, slot, int(question.acts[i].value)):
                suits, fault = False, slot
        if suits and (aim.asked_detail or _exhausted(call) or not chance(aim.stream, habits.picky)):
            choice = i + 1
    if choice and spec.details and not aim.asked_detail and chance(aim.stream, habits.curious):
        aim.asked_detail = True
        _say(call, heard.REQUEST, goal, float(below(aim.stream, spec.details)))
    elif choice:
        _say(call, heard.AFFIRM if question.count == 1 else heard.CHOOSE, goal, float(choice))
    elif fault != NONE:
        inform(call, fault)
    else:
        _say(call, heard.MORE, goal, UNSAID)


@inlined
def _exhausted(call: Call) -> bool:
    for i in range(call.statements.count):
        if call.statements.acts[i].kind == said.SORRY and call.statements.acts[i].value:
            return True
    return False


@inlined
def _answer_nomatch(call: Call, goal: int) -> None:
    aim, span = call.aims[goal], call.task.goals[goal].slots
    for slot in range(span.first, span.end):
        if filters(call, slot) and (
            call.wishes[slot].relaxed or mistaken(call, slot, call.slots[slot].value)
        ):
            inform(call, slot)
    if call.meant.count:
        return
    if chance(aim.stream, call.actual.habits.retries):
        draw_wishes(call, goal, True)
        for slot in range(span.first, span.end):
            if call.slots[slot].known and mistaken(call, slot, call.slots[slot].value):
                call.wishes[slot].pressing = True
                inform(call, slot)
    if not call.meant.count:
        aim.ended = True
        _say(call, heard.CANCEL, goal, UNSAID)


@inlined
def _answer_openly(call: Call, goal: int) -> None:
    for i in range(call.statements.count):
        if call.statements.acts[i].kind == said.NOMATCH:
            _answer_nomatch(call, goal)
            return
    aim, habits = call.aims[goal], call.actual.habits
    if not (aim.told and chance(aim.stream, habits.runs_dry)):
        _volunteer(call, goal, True, habits.elaborates)
    if not call.meant.count:
        _repeat_something(call, goal)


@inlined
def _repeat_something(call: Call, goal: int) -> None:
    """They cannot know what the agent lacks, so they give any one value, even that they do not mind."""
    span = call.task.goals[goal].slots
    inform(call, span.first + below(call.aims[goal].stream, span.end - span.first))


@inlined
def _recall(call: Call) -> None:
    """The caller takes their last values as heard, unless the agent apologises."""
    lost = call.statements.count > 0 and call.statements.acts[0].kind == said.SORRY
    for i in range(call.meant.count):
        act = call.meant.acts[i]
        if act.kind == heard.INFORM:
            call.wishes[act.slot].given = not lost
            call.aims[act.goal].told |= not lost


@inlined
def answer(call: Call, question: Record, goal: int) -> None:
    habits, stream = call.actual.habits, call.aims[goal].stream
    if question.kind == said.CONFIRM:
        _answer_read_back(call, goal)
    elif question.kind == said.OPEN:
        _answer_openly(call, goal)
    elif question.kind == said.WHICH:
        _answer_which(call, goal)
    elif question.kind == said.REQUEST:
        if chance(stream, habits.answers):
            inform(call, question.slot)
            _volunteer(call, goal, False, habits.volunteers)
        elif not call.meant.count:
            _volunteer(call, goal, True, habits.volunteers)
    elif question.kind == said.SELECT:
        inform(call, question.slot)
    elif call.meant.count:
        return  # a protest takes the place of an answer
    elif question.kind == said.OFFER:
        _answer_offer(call, goal)
    else:
        wish = call.wishes[question.slot]
        if not wish.relaxed and not wish.firm:
            wish.relaxed = wish.value == ANY or chance(wish.stream, habits.relaxes)
            wish.firm = not wish.relaxed
        _say(call, heard.AFFIRM if wish.relaxed else heard.DENY, goal, UNSAID)


@inlined
def speak(call: Call) -> None:
    """Fill `call.meant`."""
    _recall(call)
    call.meant.count = 0
    question = call.question.acts[0]
    goal = question.goal
    if question.kind == said.MENU:
        for each in range(len(call.aims)):
            if call.aims[each].wanted and not call.aims[each].ended and not call.meant.count:
                _say(call, heard.WANT, each, UNSAID)
        if not call.meant.count:
            _say(call, heard.BYE, NONE, UNSAID)
        return
    aim = call.aims[goal]
    if question.kind == said.PROPOSE:
        _say(call, heard.AFFIRM if aim.wanted else heard.DENY, goal, UNSAID)
    elif not aim.wanted or aim.ended:
        _say(call, heard.CANCEL, goal, UNSAID)
    else:
        if not aim.drawn:
            take_up(call, goal)
        aim.turns += 1
        tired = aim.turns > call.caller.patience * usual_turns(call.task.goals[goal])
        if tired and chance(aim.stream, call.actual.habits.hangs_up):
            _say(call, heard.BYE, NONE, UNSAID)
            call.caller.hung_up = True
            return
        protest(call, goal)
        if aim.turns == aim.change_at:
            _change_mind(call, goal)
        answer(call, question, goal)
