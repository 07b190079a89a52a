"""What the agent believes about one slot, and how evidence changes it.

The hypotheses are: the caller has given one of the candidates, some other value, or no value yet. Each is
weighed by how likely it makes the turn that was heard, under the noise that the agent assumes. With
beliefs off, the last value heard simply stands, and its confidence is taken as its probability.
"""

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel.odds import evidence, prior
from askwell.slotfilling.kernel.world import ANY, CANDIDATES, NONE, UNSAID, UNSCORED, Call

# How the last reply bore on a slot. INVITED is the open question; UNMATCHED, that no row has its value.
UNASKED, INVITED, ASKED, SHOWN, UNMATCHED = range(5)

_TRUSTED = 0.9  # what an unscored value is worth with beliefs off
_NEGLIGIBLE = 0.05
_RARE = 1e-3  # no error is taken to be impossible
_LIKELIEST = 0.25  # nor an insertion to be likelier than this
_FAINT = 0.1  # below this confidence, the bands hold too few values to tell how little each is worth
# Recognisers score on many scales. So above these confidences a value in the best reading always becomes the
# best guess, for the strategy to check: the first for an empty slot, the second to replace a value.
_FILLS, _REPLACES = 0.29, 0.49
_JUST_AHEAD = 1.05
_RUNNER_UP = 0.25  # stands for the confidence of a value outside the best reading, where there is none
_SUGGESTED = 0.08  # the weight that a value gains when another agent says it


@inlined
def _find(state: Record, value: float) -> int:
    for i in range(state.count):
        if state.candidates[i].value == value:
            return i
    return NONE


@compiled
def _weakest(state: Record) -> int:
    found = 0
    for i in range(1, state.count):
        if state.candidates[i].weight < state.candidates[found].weight:
            found = i
    return found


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
        i = _weakest(state)
        state.other += state.candidates[i].weight
    candidate = state.candidates[i]
    candidate.value, candidate.weight, candidate.denied = value, 0.0, False
    return i


@inlined
def _enter(state: Record, value: float, weight: float) -> None:
    """A new value becomes a candidate, unless it would displace a likelier one."""
    if state.count == CANDIDATES and weight < state.candidates[_weakest(state)].weight:
        state.other += weight
    else:
        state.candidates[_admit(state, value)].weight = weight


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
    if state.known and value in (UNSAID, before):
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


@compiled
def suggest(state: Record, value: float) -> None:
    """The agent of a logged call names a value. If it is not the best guess here, that agent heard better."""
    if not (state.known and state.value == value):
        candidate = state.candidates[_admit(state, value)]
        candidate.weight += 0.0 if candidate.denied else _SUGGESTED * (1 + 2 * state.other)
        _settle(state, 1 - state.said)


@compiled
def fit(state: Record, value: float, if_wrong: float) -> None:
    """A row was described by this value, and the caller let it pass, as one who does not mind would too."""
    state.other *= if_wrong
    for j in range(state.count):
        if state.candidates[j].value != value and state.candidates[j].value != ANY:
            state.candidates[j].weight *= if_wrong
    _settle(state, (1 - state.said) * _NEGLIGIBLE)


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


@inlined
def _habits(call: Call, bearing: int) -> tuple[float, float, float, float]:
    """How likely the caller is to give the slot for the first time, again, as a protest, and a new value."""
    rates = call.assumed.tracking
    first = rates.asked if bearing == ASKED else rates.unasked if bearing == UNASKED else rates.invited
    again = first if bearing == ASKED else first * rates.restates
    if bearing == SHOWN:
        return rates.unasked, rates.unasked * rates.restates, rates.protests, rates.changes
    return first, again, again, rates.rethinks if bearing == UNMATCHED else rates.changes


@inlined
def _stated(call: Call, act: Record, otherwise: float) -> float:
    """The act's confidence, if that means anything."""
    return act.confidence if call.assumed.line.scored and act.confidence != UNSCORED else otherwise


@inlined
def _worth(call: Call, act: Record, led: bool) -> float:
    """The evidence for a value. The bands describe the best reading: the others are worth their confidence.

    `led`: the best reading has a value for this slot.
    """
    if act.best:
        return evidence(call, act.confidence) * min(_stated(call, act, 1.0) / _FAINT, 1.0)
    return _stated(call, act, _RUNNER_UP) * (1.0 if led else call.assumed.tracking.trailing)


@compiled
def _weigh(call: Call, slot: int, bearing: int, shown: float) -> None:
    state, line, rates = call.slots[slot], call.assumed.line, call.assumed.tracking
    goal = call.task.goals[call.task.slots[slot].goal]
    first, again, protest, changes = _habits(call, bearing)
    unsaid, other, said = 1 - state.said, state.other, state.said

    best, repeated = NONE, 1.0
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and act.best:
            best = i
            if _find(state, act.value) != NONE:
                # Confusions repeat, so to hear a value again says less than it would by chance.
                repeated = 1 - line.repeats + line.repeats / prior(call, slot, act.value)
    kept, swapped = 1 - line.lost - line.swapped, max(line.swapped, _RARE)
    inserted = max(line.inserted, _RARE) / (goal.slots.end - goal.slots.first)
    # When in doubt, recognisers and parsers lean towards what the question leads them to expect.
    doubt = 1.0 if best == NONE else 1 - _stated(call, call.heard.acts[best], 1.0)
    leaning = 1 + doubt * rates.expects * (protest if bearing == SHOWN else first)
    inserted = min(inserted * leaning, _LIKELIEST)

    anew = unsaid * first + other * protest
    state.other *= protest * swapped * repeated + (1 - protest) * inserted
    state.other += (unsaid * first + said * changes) * swapped
    unsaid *= (1 - first) * inserted
    for j in range(state.count):
        candidate = state.candidates[j]
        before, mentions = candidate.weight, again if candidate.value == shown else protest
        candidate.weight *= (1 - changes) * (mentions * swapped * repeated + (1 - mentions) * inserted)
        for i in range(call.heard.count):
            act = call.heard.acts[i]
            if _informs(act, slot) and act.value == candidate.value and (act.best or not candidate.denied):
                meant = before * mentions / prior(call, slot, act.value) + anew + (said - before) * changes
                candidate.weight += kept * _worth(call, act, best != NONE) * meant
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and _find(state, act.value) == NONE:
            _enter(state, act.value, kept * _worth(call, act, best != NONE) * (anew + said * changes))
    if best != NONE:
        act = call.heard.acts[best]
        newest, strongest = state.candidates[_admit(state, act.value)], unsaid
        for j in range(state.count):
            if state.candidates[j].value != act.value:
                strongest = max(strongest, state.candidates[j].weight)
        # People expect their latest word to stand, whatever came before it.
        lead = min(((1 - doubt) / (_REPLACES if state.known else _FILLS)) ** 3, _JUST_AHEAD)
        floor = max(rates.recency * (1 - doubt) ** 3, lead) * strongest
        newest.weight, newest.denied = max(newest.weight, floor), False
    _settle(state, unsaid)


@compiled
def miss(call: Call, slot: int, bearing: int) -> None:
    """The caller had a reason to give the slot, and no value was heard: one may have been lost."""
    # Losses come together, so they are rarer in a turn of which something got through.
    state, lost = call.slots[slot], call.assumed.line.lost * (0.5 if call.turn.informed else 1.0)
    first, again, _, changes = _habits(call, bearing)
    unsaid, stays = 1 - state.said, (1 - changes) * (1 - again * (1 - lost))
    for j in range(state.count):
        state.candidates[j].weight *= stays
    state.other = state.other * stays + (unsaid * first + state.said * changes) * lost
    _settle(state, unsaid * (1 - first))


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
