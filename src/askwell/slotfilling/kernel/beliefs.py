"""What the agent believes about one slot, and how evidence changes it.

The hypotheses are: the caller has given one of the candidates, some other value, or no value yet. Each is
weighed by how likely it makes the turn that was heard, under the noise that the agent assumes. With
beliefs off, the last value heard simply stands, and its confidence is taken as its probability.
"""

from math import sqrt

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel.odds import evidence, popularity, prior
from askwell.slotfilling.kernel.world import ANY, CANDIDATES, NONE, UNSAID, UNSCORED, Call

# How the last reply bore on a slot. BESIDE is a request for another slot, and INVITED the open question.
# The last two name a value: SHOWN says it back, and UNMATCHED says that no row has it.
UNASKED, BESIDE, INVITED, ASKED, SHOWN, UNMATCHED = range(6)

_TRUSTED = 0.9  # what an unscored value is worth with beliefs off
_NEGLIGIBLE = 0.05
_RARE = 1e-3  # no error is taken to be impossible
_LIKELIEST = 0.25  # nor an insertion to be likelier than this
_FEWEST_RIVALS = 0.05  # nor a second value to be all but proof of a swap
_FAINT = 0.1  # below this confidence, the bands hold too few values to tell how little each is worth
# Recognisers score on many scales. So above these confidences a value in the best reading always becomes the
# best guess, for the strategy to check: the first for an empty slot, the second to replace a value.
_FILLS, _REPLACES = 0.29, 0.49
_JUST_AHEAD = 1.05
_RUNNER_UP = 0.25  # stands for the confidence of a value outside the best reading, where there is none
_NEAR = 0.3  # the factor on the evidence for a value that the words only resemble
_UNCLEAR, _CLEAR = 0.8, 0.95  # between these confidences, how popular a value is ceases to matter
_BUSY = 2.0  # the factor on insertions in a turn that asks for a detail
# Factors on the rate of loss. Losses come together, so they are rare in a turn that gave other values. A turn
# with none was likely garbled, most of all when a new one was called for.
_LOST_BESIDE, _LOST_ALONE, _LOST_UNMATCHED = 0.5, 2.5, 4.0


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
    state.candidates[i].denied &= call.turn.objected or not call.turn.yes  # a plain yes takes a no back
    if state.candidates[i].weight == 0 and not state.candidates[i].denied:
        state.candidates[i].weight = _NEGLIGIBLE * (1 - state.said + state.other)
    state.other *= if_wrong
    for j in range(state.count):
        if j != i:
            state.candidates[j].weight *= if_wrong
    _settle(state, (1 - state.said) * if_wrong)


@compiled
def suggest(state: Record, value: float, weight: float) -> None:
    """The agent of a logged call names a value. If it is not the best guess here, that agent heard better."""
    if not (state.known and state.value == value):
        candidate = state.candidates[_admit(state, value)]
        candidate.weight += 0.0 if candidate.denied else weight * (1 + 2 * state.other)
        _settle(state, 1 - state.said)


@compiled
def discount(state: Record, factor: float) -> None:
    """Something speaks against the best guess."""
    state.candidates[_admit(state, state.value)].weight *= factor
    _settle(state, 1 - state.said)


@compiled
def fit(state: Record, value: float, if_wrong: float, if_unsaid: float) -> None:
    """The caller let a row with this value pass, as one who does not mind would too."""
    state.other *= if_wrong
    for j in range(state.count):
        if state.candidates[j].value != value and state.candidates[j].value != ANY:
            state.candidates[j].weight *= if_wrong
    _settle(state, (1 - state.said) * if_unsaid)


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
def _first(call: Call, bearing: int) -> float:
    """How likely the caller is to give a slot that they have not given before."""
    rates = call.assumed.tracking
    if bearing == BESIDE:
        return rates.volunteered
    return rates.asked if bearing == ASKED else rates.invited if bearing == INVITED else rates.unasked


@inlined
def _habits(call: Call, bearing: int, named: bool) -> tuple[float, float]:
    """How likely a caller is to give their value again, and a new one. `named`: the reply named theirs."""
    rates = call.assumed.tracking
    if bearing == ASKED:
        return rates.asked, rates.changes
    if bearing >= SHOWN and not named:
        return rates.protests, rates.changes
    again = rates.restates * (rates.invited if bearing == INVITED else rates.unasked)
    return again, rates.rethinks if bearing == UNMATCHED else rates.changes


@inlined
def _changing(call: Call, state: Record, bearing: int, shown: float) -> float:
    """The probability that the caller has given a value, and now has a new one."""
    i = _find(state, shown) if bearing == UNMATCHED else NONE
    unmatched, rates = 0.0 if i == NONE else state.candidates[i].weight, call.assumed.tracking
    return unmatched * rates.rethinks + (state.said - unmatched) * rates.changes


@inlined
def _stated(call: Call, act: Record, otherwise: float) -> float:
    """The act's confidence, if that means anything."""
    return act.confidence if call.assumed.line.scored and act.confidence != UNSCORED else otherwise


@inlined
def _worth(call: Call, act: Record, bearing: int, least: float) -> float:
    """The evidence for a value. The bands describe the best reading; the others count by their confidence."""
    rates = call.assumed.tracking
    confidence = _stated(call, act, 1.0)
    if act.best:
        # To the power of 3/4, since confidence also counts in how likely an insertion is.
        ratio = evidence(call, act.confidence)
        worth = sqrt(ratio * sqrt(ratio))
    else:
        worth = _stated(call, act, _RUNNER_UP) * rates.trailing
    worth = max(worth * min(confidence / _FAINT, 1.0), least) * (_NEAR if act.near else 1.0)
    if confidence >= _CLEAR:
        return worth
    # Errors are spread more evenly than wishes, so a doubtful value is likelier meant if it is popular.
    scatter = rates.scatter * min((_CLEAR - confidence) / (_CLEAR - _UNCLEAR), 1.0)
    popular = popularity(call, act.slot, act.value)
    appeal = popular / (scatter + (1 - scatter) * popular)
    # That counts twice for a second choice: callers fall back on something common.
    return worth * appeal * (appeal if bearing == UNMATCHED else 1.0)


@inlined
def _seconded(call: Call) -> float:
    """The evidence in coming second, however low the confidence: a swap often leaves the true value there."""
    line = call.assumed.line
    kept = 1 - line.lost - line.swapped
    return line.swapped * line.runners_up / (kept * max(line.rivals, _FEWEST_RIVALS))


@compiled
def _weigh(call: Call, slot: int, bearing: int, shown: float) -> None:
    state, line, rates = call.slots[slot], call.assumed.line, call.assumed.tracking
    goal = call.task.goals[call.task.slots[slot].goal]
    first, protest = _first(call, bearing), _habits(call, bearing, False)[0]
    unsaid, changing = 1 - state.said, _changing(call, state, bearing, shown)

    best, second, repeated = NONE, NONE, 1.0
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and not act.best and second == NONE:
            second = i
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
    busy = _BUSY if call.turn.kinds >> heard.REQUEST & 1 else 1.0
    inserted = min(inserted * leaning * busy, _LIKELIEST)

    seconded = 0.0 if best == NONE else sqrt(1 - doubt) * _seconded(call)

    anew = unsaid * first + state.other * protest + changing  # a value that is no candidate was said
    state.other *= protest * swapped * repeated + (1 - protest) * inserted
    state.other += (unsaid * first + changing) * swapped
    unsaid *= (1 - first) * inserted
    for j in range(state.count):
        candidate = state.candidates[j]
        before = candidate.weight
        again, changes = _habits(call, bearing, candidate.value == shown)
        candidate.weight *= (1 - changes) * (again * swapped * repeated + (1 - again) * inserted)
        for i in range(call.heard.count):
            act = call.heard.acts[i]
            if _informs(act, slot) and act.value == candidate.value and (act.best or not candidate.denied):
                meant = anew + before * (again / prior(call, slot, act.value) - changes)
                candidate.weight += kept * _worth(call, act, bearing, seconded * (i == second)) * meant
    for i in range(call.heard.count):
        act = call.heard.acts[i]
        if _informs(act, slot) and _find(state, act.value) == NONE:
            _enter(state, act.value, kept * _worth(call, act, bearing, seconded * (i == second)) * anew)
    if best != NONE:
        _favour(call, state, call.heard.acts[best].value, 1 - doubt, unsaid)
    _settle(state, unsaid)


@inlined
def _favour(call: Call, state: Record, value: float, confidence: float, unsaid: float) -> None:
    """People expect their latest word to stand, whatever came before it."""
    newest, strongest = state.candidates[_admit(state, value)], unsaid
    for j in range(state.count):
        if state.candidates[j].value != value:
            strongest = max(strongest, state.candidates[j].weight)
    lead = min((confidence / (_REPLACES if state.known else _FILLS)) ** 3, _JUST_AHEAD)
    floor = max(call.assumed.tracking.recency * confidence**3, lead) * strongest
    newest.weight, newest.denied = max(newest.weight, floor), False


@inlined
def _unheard(call: Call, bearing: int, named: bool, lost: float) -> float:
    """How likely a caller is to keep their value, and not be heard to give it again."""
    again, changes = _habits(call, bearing, named)
    return (1 - changes) * (1 - again * (1 - lost))


@compiled
def miss(call: Call, slot: int, bearing: int, shown: float) -> None:
    """The caller had a reason to give the slot, and no value was heard: one may have been lost."""
    state, first = call.slots[slot], _first(call, bearing)
    garbled = _LOST_BESIDE if call.turn.informed else _LOST_UNMATCHED if bearing == UNMATCHED else _LOST_ALONE
    lost = min(call.assumed.line.lost * garbled, 1.0)
    unsaid, changing = 1 - state.said, _changing(call, state, bearing, shown)
    state.other = state.other * _unheard(call, bearing, False, lost) + (unsaid * first + changing) * lost
    for j in range(state.count):
        state.candidates[j].weight *= _unheard(call, bearing, state.candidates[j].value == shown, lost)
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
