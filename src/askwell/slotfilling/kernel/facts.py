"""The derived variables of the goal in focus: its slots sorted into sets, under the author's rules."""

from askwell.engine.chart import SPAN
from askwell.engine.compiling import inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import members
from askwell.slotfilling.kernel.conditions import holds
from askwell.slotfilling.kernel.goals import apply_conditions
from askwell.slotfilling.kernel.rows import count_rows
from askwell.slotfilling.kernel.world import ANY, NONE, Call

ACTIONS = 9  # that a rule can forbid or demand, in the order of `task.model.RuleAction`
OPEN, REQUEST, ECHO, CONFIRM, SELECT, ACCEPT, OFFER, RELAX, HANDOFF = range(ACTIONS)
EVERY = -1  # the set of slots of a rule that speaks of no slot
SURE = 0.992  # a confirmed value is questioned again unless it is this likely, and only then committed

RULE = record(
    never=bool,
    action=int,
    when=SPAN,
    reads_slot=bool,
    reads_belief=bool,
    reads_attempts=bool,
    constant=bool,  # it reads only the names of goals and slots, so its NAMED is worked out once
)
NAMED = record(known=bool, slots=int)  # the set that a rule holds for
FACTS = record(
    # Sets of active slots, as they stand.
    known=int,
    unknown=int,
    confirmed=int,
    settled=int,  # confirmed, and sure
    voiced=int,
    twice=int,
    firm=int,
    corrected=int,
    guessed=int,
    below_echo=int,  # the threshold for a first echo or, if it has been voiced once, for a second
    below_accept=int,
    yielding=int,  # particular values that the caller has not refused to relax
    joint=float,  # the belief in all the values together
    # For each action, the set that the author's rules name.
    never=(int, ACTIONS),
    always=(int, ACTIONS),
    spent=int,  # slots whose attempts a rule has ended
    # What follows from both.
    vital=int,  # unknown slots that no offer can stand in for
    owed=int,  # must be confirmed before the goal is finished
    due=int,  # must be confirmed now
    unconfirmed=int,  # may be confirmed, and have not been
    doubtful=int,
    must_echo=int,
    shaky=int,  # worth an echo
    echoable=int,
    relaxable=int,
    # Single slots, each as a set that may be empty.
    next=int,
    narrowing=int,
    weakest=int,
    belief=float,  # in the weakest
    rival=float,  # in its second best value
    attempts=int,  # the most that any slot still in question has had
)


@inlined
def _sort_by_history(call: Call, span: Record) -> None:
    """From the last slot to the first, so that doubling a set makes room for the next."""
    facts = call.facts
    inactive = known = confirmed = voiced = twice = corrected = guessed = firm = 0
    for slot in range(span.end - 1, span.first - 1, -1):
        state = call.slots[slot]
        inactive, known = 2 * inactive + state.inactive, 2 * known + state.known
        voiced, twice = 2 * voiced + state.voiced, 2 * twice + state.twice
        confirmed, corrected = 2 * confirmed + state.confirmed, 2 * corrected + state.corrected
        guessed, firm = 2 * guessed + state.doubt, 2 * firm + state.firm
    active = (1 << span.end - span.first) - 1 & ~inactive
    facts.known, facts.unknown, facts.guessed = active & known, active & ~known, active & known & guessed
    facts.confirmed, facts.corrected, facts.firm = confirmed, corrected, firm
    facts.voiced, facts.twice = voiced, twice


@inlined
def _sort_by_belief(call: Call, span: Record) -> None:
    facts, limits = call.facts, call.thresholds[call.now.focus]
    joint, unsure, indifferent, below_accept, below_echo, below_again = 1.0, 0, 0, 0, 0, 0
    for slot in range(span.end - 1, span.first - 1, -1):
        belief = call.slots[slot].belief
        unsure, below_accept = 2 * unsure + (belief < SURE), 2 * below_accept + (belief < limits.accept)
        below_echo = 2 * below_echo + (belief < limits.echo)
        below_again = 2 * below_again + (belief < limits.echo_again)
        indifferent = 2 * indifferent + (call.slots[slot].value >= ANY)
        joint *= max(belief, ~facts.known >> (slot - span.first) & 1)  # 1 for a slot with no value
    facts.joint, facts.settled, facts.below_accept = joint, facts.confirmed & ~unsure, below_accept
    facts.below_echo = below_echo & ~facts.voiced | below_again & facts.voiced & ~facts.twice
    facts.yielding = ~indifferent & ~facts.firm


@inlined
def _apply_rules(call: Call, goal: Record) -> None:
    facts = call.facts
    facts.spent = 0
    for action in range(ACTIONS):
        facts.never[action] = facts.always[action] = 0
    for i in range(goal.rules.first, goal.rules.end):
        rule, kept, named = call.task.rules[i], call.named[i], 0
        if rule.reads_slot:
            if not kept.known:
                for slot in range(goal.slots.first, goal.slots.end):
                    named |= holds(call, rule.when, slot, False) << (slot - goal.slots.first)
                kept.slots, kept.known = named, rule.constant
            named = kept.slots & (facts.known | facts.unknown)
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
def _pick_requests(call: Call, goal: Record) -> None:
    facts = call.facts
    facts.vital = facts.unknown & (goal.binding | ~goal.described)
    askable = facts.unknown & ~facts.never[REQUEST] & ~facts.spent
    askable = askable & facts.always[REQUEST] or askable
    if call.question.count and call.question.acts[0].goal == call.now.focus:
        askable = askable & call.turn.contested or askable  # a value that was just refused is mended first
    facts.next = facts.narrowing = askable & -askable
    widest = -1.0
    for place in members(askable if goal.filtering else 0):
        spread = call.task.slots[goal.slots.first + place].spread
        if spread > widest:
            facts.narrowing, widest = 1 << place, spread


@inlined
def _pick_checks(call: Call, goal: Record, disputed: int) -> int:
    """Settle what to echo and confirm. Returns the slots whose values may be questioned in some way."""
    facts, never, always = call.facts, call.facts.never, call.facts.always
    trusted = always[ACCEPT] & ~never[ACCEPT]
    sayable = facts.known & ~never[ECHO] & ~(trusted & ~always[ECHO])
    facts.echoable = sayable & ~facts.voiced
    facts.shaky = sayable & facts.below_echo & ~(facts.voiced & facts.confirmed)
    facts.must_echo = facts.echoable & (
        facts.corrected | always[ECHO] | never[ACCEPT] | facts.guessed & never[CONFIRM]
    )
    facts.guessed &= ~never[CONFIRM]  # the author forbids asking, so an echo has to do

    # A value that is still doubtful after its yes is confirmed again, unless a rule has ended its attempts.
    facts.owed = facts.known & goal.binding & ~(facts.settled | facts.confirmed & facts.spent)
    required = facts.guessed | disputed | (0 if facts.unknown else facts.owed)  # safety outranks the rules
    confirmable = required | facts.known & ~never[CONFIRM] & ~(trusted & ~always[CONFIRM]) & ~facts.spent
    facts.unconfirmed = confirmable & ~facts.confirmed
    unheard = never[ACCEPT] & ~facts.voiced
    facts.due = facts.guessed | facts.unconfirmed & (always[CONFIRM] | unheard & ~facts.echoable)
    facts.owed |= facts.unconfirmed & unheard  # an echo with no question after it cannot be challenged
    questionable = (confirmable | facts.known & ~trusted) & ~facts.spent & ~facts.settled
    facts.doubtful = questionable & confirmable & facts.below_accept | facts.due
    facts.doubtful |= 0 if facts.unknown else facts.owed
    facts.relaxable = facts.known & goal.relaxable & facts.yielding & ~never[RELAX] & ~facts.spent
    return questionable


@inlined
def _pick_weakest(call: Call, goal: Record, questionable: int, disputed: int) -> None:
    facts, never, always = call.facts, call.facts.never, call.facts.always
    urged = always[REQUEST] & ~never[REQUEST] | always[SELECT] & ~never[SELECT]
    among = questionable & (disputed | facts.due) or questionable & urged or questionable
    needed = facts.unknown | facts.owed | facts.due | disputed
    weakest, belief, attempts = NONE, 2.0, 0
    for place in members(among):
        held = call.slots[goal.slots.first + place].belief
        weakest, belief = place if held < belief else weakest, min(belief, held)
    for place in members(needed):
        attempts = max(attempts, call.slots[goal.slots.first + place].attempts)
    facts.weakest, facts.belief = 1 << weakest if among else 0, min(belief, 1.0)
    # A read-back counts for each of its slots, and a long one takes more rounds to get right.
    facts.attempts = int(attempts / (1 + (goal.slots.end - goal.slots.first) // 12))
    facts.rival = call.slots[goal.slots.first + weakest].rival_belief if among else 0.0


@inlined
def assess(call: Call) -> None:
    number = call.now.focus
    goal, state = call.task.goals[number], call.goals[number]
    if goal.conditional:
        apply_conditions(call, number)
    if goal.has_table and not state.counted:
        state.counted, state.matches = True, count_rows(call, number, goal.enough_matches, 0)
    _sort_by_history(call, goal.slots)
    _sort_by_belief(call, goal.slots)
    if len(call.task.rules):
        _apply_rules(call, goal)
    state.disputed &= call.facts.known
    _pick_requests(call, goal)
    _pick_weakest(call, goal, _pick_checks(call, goal, state.disputed), state.disputed)
