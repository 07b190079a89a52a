"""Runs an author's `when`, which is loaded as a short postfix program."""

from askwell.engine.compiling import inlined
from askwell.engine.memory import Record, record
from askwell.slotfilling.kernel.world import ANY, NONE, UNSAID, Call

IS, IS_NOT, LESS, NOT_MORE, MORE, NOT_LESS, AND, OR, NOT = range(9)
CONSTANT, VALUE, SLOT, ATTEMPTS, BELIEF, MATCHES, TODAY = range(7)

OPERAND = record(kind=int, number=float)  # the number is a constant, or the slot of a VALUE
INSTRUCTION = record(operator=int, left=OPERAND, right=OPERAND)


@inlined
def _read(call: Call, operand: Record, slot: int, truly: bool) -> float:
    kind = operand.kind
    if kind == CONSTANT:
        return operand.number
    if kind == VALUE:
        number = int(operand.number)
        if truly:
            return call.wishes[number].value if call.aims[call.task.slots[number].goal].drawn else UNSAID
        state = call.slots[number]
        return state.value if state.known and not state.inactive else UNSAID
    if kind == TODAY:
        return call.now.today
    if kind == MATCHES:
        return float(call.goals[call.now.focus].matches)
    if slot == NONE:
        return UNSAID
    if kind == SLOT:
        return float(slot)
    if kind == ATTEMPTS:
        return float(call.slots[slot].attempts)
    return call.slots[slot].belief if call.slots[slot].known else UNSAID


@inlined
def _compare(operator: int, left: float, right: float) -> bool:
    if left == UNSAID or right == UNSAID:
        return False
    if operator <= IS_NOT:
        return (left == right) == (operator == IS)
    if left == ANY or right == ANY:
        return False
    if operator <= NOT_MORE:
        return left < right or (left == right and operator == NOT_MORE)
    return left > right or (left == right and operator == NOT_LESS)


@inlined
def reads(call: Call, when: Record, slots: Record) -> bool:
    """Whether the condition reads one of this span of slots."""
    for i in range(when.first, when.end):
        for term in (call.task.program[i].left, call.task.program[i].right):
            if term.kind == VALUE and slots.first <= term.number < slots.end:
                return True
    return False


@inlined
def holds(call: Call, when: Record, slot: int, truly: bool) -> bool:
    """Judged on the agent's best guesses or, `truly`, on what the caller wants. No condition always holds."""
    stack = 1  # of truth values, a bit each
    for i in range(when.first, when.end):
        step = call.task.program[i]
        if step.operator == NOT:
            stack ^= 1
        elif step.operator == AND:
            stack = (stack >> 1) & (stack | ~1)
        elif step.operator == OR:
            stack = (stack >> 1) | (stack & 1)
        else:
            left, right = _read(call, step.left, slot, truly), _read(call, step.right, slot, truly)
            stack = stack << 1 | int(_compare(step.operator, left, right))
    return bool(stack & 1)
