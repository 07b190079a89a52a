"""The information state of a call: the agent's, the simulated caller's, and the acts between them.

A value is a float: a number is itself, a date its day number, a time its minutes, a yes 1, and a word its
place in a vocabulary. Slots are numbered through the whole task. A set of slots is a whole number with a
bit for each slot of one goal. A record of zeros is a slot, goal or call that has not begun.
"""

from askwell.engine.chance import STREAM
from askwell.engine.chart import SPAN
from askwell.engine.compiling import inlined
from askwell.engine.memory import Bundle, Record, record

ANY, UNSAID = 1e18, -1e18
UNSCORED = -1.0  # in place of a confidence that carries no information
NONE = -1
CANDIDATES = 4
MAX_ACTS = 256
# `call.refused` has the chosen rows that were then refused, numbered from 1 through the task, then a 0.
MOST_REFUSED = 16

WAITING, ACTIVE, COMMITTING, FINISHED, DROPPED = range(5)  # a goal's status
UNDER_WAY, COMPLETED, CANCELLED, HUNG_UP, HANDED_OVER = range(5)  # a call's outcome
ASKED_FOR, TOO_MANY_ATTEMPTS, BY_RULE, COMMIT_FAILED, BY_CHOICE = range(5)  # why it is handed over
NOT_UNDERSTOOD, NO_MORE, NO_DETAIL = range(3)  # what the agent is sorry for
EQUAL, AT_LEAST, AT_MOST = range(3)


class Call(Bundle):
    """All that the rules read and change. `encoding.new_call` lists its fields."""


# The task

SLOT_SPEC = record(
    goal=int,
    values=SPAN,  # in `task.values`, sorted: those that a simulated caller may have in mind
    may_be_any=bool,
    when=SPAN,  # in `task.program`
    column=int,  # where its cells start in `task.cells`, or NONE if it does not filter
    keys=SPAN,  # in `task.keys`: its different cells, sorted
    match=int,
    mark_bits=int,  # its part of the marks of rows
    spread=float,  # how evenly it divides the table's rows: their entropy
)
GOAL_SPEC = record(
    slots=SPAN,
    rules=SPAN,
    has_table=bool,
    rows=int,
    first_row=int,  # in the noise's `row_totals`
    details=int,
    enough_matches=int,  # counting stops here, as no rule or strategy tells larger numbers apart
    optional=bool,
    commit=bool,
    binding=int,  # sets of slots: those that must be confirmed,
    conditional=int,  # those with a `when`,
    filtering=int,  # those with a column,
    described=int,  # those of them that an offer says aloud, so that the caller can object,
    ordering=int,  # those that a cell need not equal,
    expiring=int,  # those whose day may not be past,
    marked=int,  # those whose every cell has a mark of its own,
    relaxable=int,
    particular=int,  # and those that cannot be "any"
)
SETTINGS = record(menu=bool, turn=float, value=float, wrong=float, handoff=float, most_turns=int)

# The agent's state

CANDIDATE = record(value=float, weight=float, denied=bool)
SLOT = record(
    candidates=(CANDIDATE, CANDIDATES),
    count=int,
    other=float,  # the probability that the caller has given a value that is not a candidate
    said=float,  # the probability that they have given any value
    known=bool,
    value=float,  # the best guess, if `known`
    belief=float,
    rival=float,  # the second best
    rival_belief=float,
    attempts=int,
    voiced=bool,  # the agent has said this value back
    twice=bool,  # and has echoed it since
    confirmed=bool,
    corrected=bool,  # it replaced another value
    doubt=bool,  # it is only a guess, so it must be confirmed
    firm=bool,  # the caller will not relax it
    inactive=bool,  # its `when` does not hold
    has_preset=bool,
    preset=float,
)
# Only the thesis's hierarchies keep notes: see papers/thesis/frames.py. Slots count from the goal's first.
GOAL_NOTES = record(
    statuses=("u1", 8),  # of each slot: 0 unfilled, 1 to 3 its level of confidence, 4 confirmed
    filled=int,  # the set of slots that have a value that is not confirmed
    confirmed=int,
    focus=int,
    tuples=int,  # what the database last returned
    presented=bool,
)
NOTES = record(
    frame=int,  # of the latest action
    unspoken=int,  # steps since the caller's last turn
    greeted=bool,
    abandoned=bool,  # the terminal subtask has nothing to offer, and ends early
    returning=bool,  # the caller has confirmed a return flight
)
GOAL = record(
    status=int,
    touched=bool,
    wanted=bool,  # named by the caller before its turn has come
    accepted=bool,  # they said yes to it, or to its one row
    since=int,  # the latest goal to become active is the one in focus
    opens=int,
    dry=int,  # answers to those open questions that were understood, and held nothing new
    disputed=int,  # the set of slots in a read-back that got a bare "no"
    counted=bool,
    matches=int,
    offered=(int, 3),
    offers=int,  # how many of `offered` are on offer
    after=int,  # the row, counting from 1, that the caller asked to see beyond
    chosen=int,  # counting from 1
    passes=int,  # answers to offers that found no fault with these values
    nomatches=int,  # how often the caller has been told that no row, or no other, has these values
    notes=GOAL_NOTES,
)
NOW = record(
    focus=int,
    today=float,
    outcome=int,
    reason=int,
    again=bool,  # the question is to be repeated
    unclear=int,  # how often the question has been asked, if it is about a value with two meanings
    misses=int,  # turns in a row with nothing of use
    stalled=int,  # turns since a goal was finished
    turns=int,
    slips=float,  # the errors that the line seems to have made
    switches=int,
    finished=int,
    cancelled=int,
    notes=NOTES,
)

# Acts. The agent's reply is its `statements` and its `question`; the caller's turn is `meant`, then `heard`.

ACT = record(
    kind=int,
    goal=int,
    slot=int,
    value=float,
    confidence=float,
    best=bool,  # it is in the best reading of the turn
    near=bool,
)
ACTS = record(count=int, acts=(ACT, MAX_ACTS))

# The simulated caller's state

WISH = record(
    value=float,
    spoken=bool,
    given=bool,  # and, as far as they know, heard
    relaxed=bool,
    firm=bool,
    pressing=bool,  # they have changed their mind, and have not heard the new value back
    misheard=bool,
    misheard_as=float,
    stream=STREAM,  # one for each slot, so that strategies meet the same luck whatever order they ask in
)
AIM = record(
    wanted=bool,
    drawn=bool,
    ended=bool,
    turns=int,
    change_at=int,
    told=bool,  # they have given a value, as far as they know
    asked_detail=bool,
    stream=STREAM,
)
CALLER = record(
    seed=int, hung_up=bool, stream=STREAM, line=float, talk=float, inattention=float, patience=float
)
SCORE = record(cost=float, turns=int, commits=int, wrong_commits=int, wrong=int, unfinished=int, handoff=bool)


@inlined
def put(acts: Record, kind: int, goal: int, slot: int, value: float) -> Record:
    """Add an act, and return it. A full list loses its last act."""
    acts.count = min(acts.count + 1, MAX_ACTS)
    act = acts.acts[acts.count - 1]
    act.kind, act.goal, act.slot, act.value = kind, goal, slot, value
    act.confidence, act.best, act.near = UNSCORED, True, False
    return act


@inlined
def usual_turns(goal: Record) -> int:
    """The measure of a goal's length: a turn for each slot, and three to open and close."""
    return goal.slots.end - goal.slots.first + 3
