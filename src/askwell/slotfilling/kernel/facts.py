"""The derived variables of the goal in focus: its slots sorted into sets, under the author's rules."""

from askwell.engine.chart import SPAN
from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record, record
from askwell.slotfilling.kernel.conditions import holds
from askwell.slotfilling.kernel.goals import apply_conditions
from askwell.slotfilling.kernel.rows import count_rows, filters
from askwell.slotfilling.kernel.world import NONE, Call

# What a rule can forbid or demand, in the order of `task.model.RuleAction`.
OPEN, REQUEST, ECHO, CONFIRM, SELECT, ACCEPT, OFFER, RELAX, HANDOFF = range(9)
EVERY = -1  # the set of slots of a rule that speaks of no slot
SURE = 0.99  # a value that is confirmed and this likely is not questioned again

RULE = record(never=bool, action=int, when=SPAN, reads_slot=bool, reads_belief=bool, reads_attempts=bool)
FACTS = record(
    never=(int, 9),  # for each action, the set of slots that a rule names
    always=(int, 9),
    spent=int,  # slots whose attempts a rule has ended
    known=int,
    unknown=int,
    vital=int,  # unknown slots that no offer can stand in for
    particular=int,  # unknown slots that the caller cannot be indifferent to
    owed=int,  # must be confirmed before the goal is finished
    due=int,  # must be confirmed now
    unconfirmed=int,  # may be confirmed, and have not been
    doubtful=int,
    must_echo=int,
    shaky=int,  # worth an echo
    echoable=int,
    relaxable=int,
    next=int,  # from here on, single slots or NONE
    narrowing=int,
    weakest=int,
    belief=float,  # in the weakest
    joint=float,  # in all the values
    attempts=int,  # the most that any slot still in question has had
)


@inlined
def _apply_rules(call: Call, goal: Record) -> None:
    facts = call.facts
    facts.spent = 0
    for action in range(9):
        facts.never[action] = facts.always[action] = 0
    for i in range(goal.rules.first, goal.rules.end):
        rule, named = call.task.rules[i], 0
        if rule.reads_slot:
            for slot in range(goal.slots.first, goal.slots.end):
                if not call.slots[slot].inactive and holds(call, rule.when, slot, False):
                    named |= 1 << (slot - goal.slots.first)
        elif holds(call, rule.when, NONE, False):
            named = EVERY
        if rule.never:
            facts.never[rule.action] |= named
        elif rule.action == HANDOFF and rule.reads_attempts:
            facts.spent |= named
        elif rule.action == REQUEST and not rule.reads_belief:
            facts.always[REQUEST] |= named & facts.unknown  # or a slot would be asked for ever
        else:
            facts.always[rule.action] |= named
    facts.spent &= ~facts.never[HANDOFF]


@inlined
def _sort_slots(call: Call, goal: Record) -> None:
    facts = call.facts
    facts.known = facts.unknown = facts.vital = facts.particular = facts.owed = facts.due = 0
    facts.joint = 1.0
    for slot in range(goal.slots.first, goal.slots.end):
        state, spec, bit = call.slots[slot], call.task.slots[slot], 1 << (slot - goal.slots.first)
        if state.inactive:
            continue
        binding = goal.commit or spec.always_confirm
        if state.known:
            facts.known |= bit
            facts.joint *= state.belief
            facts.owed |= bit if binding and not state.confirmed else 0
            facts.due |= bit if state.doubt else 0
        else:
            facts.unknown |= bit
            facts.vital |= bit if binding or spec.column == NONE else 0
            facts.particular |= 0 if spec.may_be_any else bit


@inlined
def _pick_requests(call: Call, goal: Record) -> None:
    facts = call.facts
    askable = facts.unknown & ~facts.never[REQUEST] & ~facts.spent
    if askable & facts.always[REQUEST]:
        askable &= facts.always[REQUEST]
    facts.next = facts.narrowing = NONE
    for slot in range(goal.slots.first, goal.slots.end):
        if askable >> (slot - goal.slots.first) & 1:
            if facts.next == NONE:
                facts.next = facts.narrowing = slot
            elif call.task.slots[slot].spread > call.task.slots[facts.narrowing].spread:
                facts.narrowing = slot


@compiled
def _pick_doubts(call: Call, goal: Record, disputed: int) -> None:
    facts, limits = call.facts, call.thresholds[call.now.focus]
    never, always = facts.never, facts.always
    trusted = always[ACCEPT] & ~never[ACCEPT]
    may_echo = facts.known & ~never[ECHO] & ~(trusted & ~always[ECHO])
    may_confirm = facts.known & ~never[CONFIRM] & ~(trusted & ~always[CONFIRM]) & ~facts.spent
    may_confirm |= facts.due | disputed | (0 if facts.unknown else facts.owed)  # safety outranks the rules
    may_question = (may_confirm | facts.known & ~trusted) & ~facts.spent
    urged = facts.known & (always[REQUEST] & ~never[REQUEST] | always[SELECT] & ~never[SELECT])
    facts.unconfirmed = facts.doubtful = facts.must_echo = facts.shaky = facts.echoable = facts.relaxable = 0
    facts.weakest, facts.belief, facts.attempts = NONE, 1.0, 0
    lowest = 9.0
    for slot in range(goal.slots.first, goal.slots.end):
        state, bit = call.slots[slot], 1 << (slot - goal.slots.first)
        if bit & (facts.unknown | facts.owed | facts.due | disputed):
            facts.attempts = max(facts.attempts, state.attempts)
        if not bit & facts.known:
            continue
        if not state.voiced and bit & may_echo:
            facts.echoable |= bit
            facts.shaky |= bit if state.belief < limits.echo else 0
            facts.must_echo |= bit if state.corrected else bit & (always[ECHO] | never[ACCEPT])
        if not state.confirmed and bit & may_confirm:
            facts.unconfirmed |= bit
            facts.due |= bit & (always[CONFIRM] | (0 if state.voiced else never[ACCEPT] & ~may_echo))
        if call.task.slots[slot].relax and not state.firm and filters(call, slot):
            facts.relaxable |= bit & ~never[RELAX] & ~facts.spent
        if bit & may_question and not (state.confirmed and state.belief >= SURE):
            facts.doubtful |= bit & may_confirm if state.belief < limits.accept else 0
            rank = state.belief + (0 if bit & (disputed | facts.due) else 1 if bit & urged else 2)
            if rank < lowest:
                lowest, facts.weakest, facts.belief = rank, slot, state.belief
    facts.owed |= facts.unconfirmed & never[ACCEPT] & facts.echoable if not goal.has_table else 0
    facts.doubtful |= facts.due | (0 if facts.unknown else facts.owed)


@compiled
def assess(call: Call) -> None:
    number = call.now.focus
    goal, state = call.task.goals[number], call.goals[number]
    apply_conditions(call, number)
    if goal.has_table and not state.counted:
        state.counted, state.matches = True, count_rows(call, number, goal.enough_matches, NONE)
    _sort_slots(call, goal)
    _apply_rules(call, goal)
    state.disputed &= call.facts.known
    _pick_requests(call, goal)
    _pick_doubts(call, goal, state.disputed)
