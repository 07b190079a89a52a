"""What the agent believes about one slot, and how evidence changes it.

The hypotheses are: the caller has given one of the candidates, some other value, or no value yet. Each is
weighed by how likely it makes the turn that was heard, under the noise that the agent assumes. With
beliefs off, the last value heard simply stands, and its confidence is taken as its probability.
"""

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel.odds import evidence, prior
from askwell.slotfilling.kernel.world import CANDIDATES, NONE, UNSAID, UNSCORED, Call

UNASKED, INVITED, ASKED, SHOWN = range(4)  # how the last reply bore on a slot; INVITED is the open question

_TRUSTED = 0.9  # what an unscored value is worth with beliefs off
_NEGLIGIBLE = 0.05
_RARE = 1e-3  # no error is taken to be impossible


@inlined
def _find(state: Record, value: float) -> int:
    for i in range(state.count):
        if state.candidates[i].value == value:
            return i
    return NONE


@compiled
def _admit(state: Record, value: float) -> int:
    """The value's place among the candidates. If they are full, the weakest makes way."""
    i = _find(state, value)
    if i != NONE:
        return i
    i = state.count
    if i < CANDIDATES:
        state.count += 1
    else:
        i = 0
        for j in range(1, CANDIDATES):
            if state.candidates[j].weight < state.candidates[i].weight:
                i = j
        state.other += state.candidates[i].weight
    candidate = state.candidates[i]
    candidate.value, candidate.weight, candidate.denied = value, 0.0, False
    return i


@compiled
def _settle(state: Record, unsaid: float) -> None:
    """Scale the weights to probabilities, and pick the best guess."""
    total = unsaid + state.other + 1e-300
    for i in range(state.count):
        total += state.candidates[i].weight
    state.other /= total
    state.said = 1 - unsaid / total
    value, belief, state.rival_belief = UNSAID, 0.0, 0.0
    for i in range(state.count):
        candidate = state.candidates[i]
        candidate.weight /= total
        if candidate.denied:
            continue
        if candidate.weight > belief:
            state.rival, state.rival_belief = value, belief
            value, belief = candidate.value, candidate.weight
        elif candidate.weight > state.rival_belief:
            state.rival, state.rival_belief = candidate.value, candidate.weight
    known = belief > max(1 - state.said, _NEGLIGIBLE)
    if not (known and state.known and value == state.value):
        state.corrected = known and state.known
        state.voiced = state.confirmed = state.doubt = False
    state.known, state.value, state.belief = known, value, belief


@compiled
def assume(state: Record, value: float, belief: float) -> None:
    """Make this the only candidate."""
    state.count, state.other = 0, 1 - belief
    state.candidates[_admit(state, value)].weight = belief
    _settle(state, 0.0)


@compiled
def reject(state: Record, value: float) -> None:
    """The caller says that it is not this value or, given UNSAID, not anything that was heard."""
    before = state.value
    if value != UNSAID:
        _admit(state, value)
    for i in range(state.count):
        candidate = state.candidates[i]
        if value == UNSAID or candidate.value == value:
            candidate.denied = candidate.denied or value != UNSAID or candidate.value == before
            candidate.weight = 0.0
    if state.known and (value == UNSAID or value == before):
        state.other += _RARE
    _settle(state, 1 - state.said)
    state.doubt |= state.known and state.value != before


@compiled
def support(call: Call, state: Record, value: float, if_wrong: float) -> None:
    """The caller let a value pass. They would have done so with probability `if_wrong` had it been wrong."""
    if not call.options.beliefs:
        if state.known and state.value == value:
            assume(state, value, 1.0)
        return
    i = _admit(state, value)
    if state.candidates[i].weight == 0 and not state.candidates[i].denied:
        state.candidates[i].weight = _NEGLIGIBLE * (1 - state.said + state.other)
    state.other *= if_wrong
    for j in range(state.count):
        if j != i:
            state.candidates[j].weight *= if_wrong
    _settle(state, (1 - state.said) * if_wrong)


@inlined
def _informs(act: Record, slot: int) -> bool:
    return act.kind == heard.INFORM and act.slot == slot


@compiled
def _replace(call: Call, slot: int) -> None:
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and act.best:
            confidence = _TRUSTED if act.confidence == UNSCORED else act.confidence
            assume(call.slots[slot], act.value, min(max(confidence, 2 * _NEGLIGIBLE), 0.999))


@compiled
def _weigh(call: Call, slot: int, bearing: int, shown: float) -> None:
    state, line, rates = call.slots[slot], call.assumed.line, call.assumed.tracking
    goal = call.task.goals[call.task.slots[slot].goal]
    kept, swapped = 1 - line.lost - line.swapped, max(line.swapped, _RARE)
    inserted = max(line.inserted, _RARE) / (goal.slots.end - goal.slots.first)
    # How likely the caller is to mention the slot: for the first time, again, and to put the agent right.
    first = rates.asked if bearing == ASKED else rates.invited if bearing == INVITED else rates.unasked
    again = first if bearing == ASKED else first * rates.restates
    protest = rates.protests if bearing == SHOWN else again

    unsaid, other, said = 1 - state.said, state.other, state.said
    repeated = 1.0  # confusions repeat, so to hear a value again says less than it would by chance
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and act.best and _find(state, act.value) != NONE:
            repeated = 1 - line.repeats + line.repeats / prior(call, slot, act.value)
    for i in range(call.heard.count):
        if _informs(call.heard.acts[i], slot):
            _admit(state, call.heard.acts[i].value)

    strongest, newest, floor = 0.0, NONE, 0.0
    for j in range(state.count):
        candidate = state.candidates[j]
        before, mentions = candidate.weight, again if candidate.value == shown else protest
        candidate.weight *= mentions * swapped * repeated + (1 - mentions) * inserted
        for i in range(call.heard.count):
            act = call.heard.acts[i]
            if _informs(act, slot) and act.value == candidate.value:
                meant = before * mentions / prior(call, slot, act.value)
                meant += unsaid * first + other * protest + (said - before) * rates.changes
                candidate.weight += kept * evidence(call, act.confidence) * meant
                if act.best:
                    candidate.denied, newest = False, j
                    floor = rates.recency * (1.0 if act.confidence == UNSCORED else act.confidence**2)
        if j != newest:
            strongest = max(strongest, candidate.weight)
    state.other *= protest * swapped * repeated + (1 - protest) * inserted
    state.other += (unsaid * first + said * rates.changes) * swapped
    unsaid *= (1 - first) * inserted
    if newest != NONE:
        # People expect their latest word to stand, whatever came before it.
        state.candidates[newest].weight = max(state.candidates[newest].weight, floor * max(strongest, unsaid))
    _settle(state, unsaid)


@compiled
def hear(call: Call, slot: int, bearing: int, shown: float) -> None:
    """Take in the values that the turn holds for a slot. `shown` is the one that the agent said back."""
    state = call.slots[slot]
    if call.options.beliefs:
        _weigh(call, slot, bearing, shown)
    else:
        _replace(call, slot)
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and act.best:
            state.confirmed &= act.value == state.value
            if act.value == state.value:
                state.doubt = act.near and not state.confirmed
