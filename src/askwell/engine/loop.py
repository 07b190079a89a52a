"""The one loop. Training, evaluation, Gymnasium and live calls all advance a dialogue with it."""

from typing import Any

from askwell.engine.chance import derive, reseed
from askwell.engine.chart import ACT, CALL, CHOICE, STOP
from askwell.engine.compiling import compiled, entry, inlined
from askwell.engine.hooks import invoke
from askwell.engine.memory import Bundle, Record, record
from askwell.engine.sets import lowest
from askwell.engine.states import add, find

SPOKE, PAUSED, OVER, CUT = range(4)  # why `advance` stopped; CUT is the model's limit
PAUSE = -1  # what a learner chooses when the choice is made outside
NONE = -1

FRAME = record(node=int, step=int)  # a running subtask: the node it has reached, and its latest step
STEP = record(  # one choice, and what followed until the same subtask chose again or ended
    row=int,  # NONE if the table has no row for the state
    node=int,
    allowed=int,  # a bit for each option
    advice=int,
    option=int,
    depth=int,
    cost=float,
    discount=float,  # gamma, once for each primitive action that followed
    successor=int,  # NONE if the subtask ended first
)


class Run(Bundle):
    """A dialogue under way, with its model and learner. `running.Runner` makes one."""


class OutOfRange(Exception):
    """The variable `seen[now.fault]` has a value outside the range that its subtask gave."""


@inlined
def observe(run: Run, node: Record) -> int:
    """Derive the view from the world, and return the key of the state at this node."""
    chart = run.chart
    subtask = chart.subtasks[node.subtask]
    invoke(chart.observe[node.subtask], run.world, run.derived, subtask.argument)
    key = 0
    for i in range(subtask.sees.first, subtask.sees.end):
        seen = chart.seen[i]
        value = run.variables[seen.variable]
        if not 0 <= value < seen.values:
            run.now.fault = i
            raise OutOfRange
        key = key * seen.values + value
    return node.first_key + key


@compiled
def applicable(run: Run, node: Record) -> int:
    """A bit for each following node whose preconditions hold. They get only what the subtask sees."""
    chart = run.chart
    sees = chart.subtasks[node.subtask].sees
    for i in range(len(run.shown)):
        run.shown[i] = 0
    for i in range(sees.first, sees.end):
        run.shown[chart.seen[i].variable] = run.variables[chart.seen[i].variable]
    allowed = (1 << (node.then.end - node.then.first)) - 1
    for edge in range(node.then.first, node.then.end):
        when = chart.nodes[chart.edges[edge]].when
        for guard in range(when.first, when.end):
            if not invoke(chart.guards[guard], run.shown_view):
                allowed &= ~(1 << (edge - node.then.first))
    return allowed & run.variables[node.allowed] if node.allowed >= 0 else allowed


@compiled
def _advised(run: Run, node: Record, allowed: int) -> int:
    chart = run.chart
    for adviser in chart.advisers[node.advisers.first : node.advisers.end]:
        if allowed >> adviser.option & 1 and invoke(chart.guards[adviser.guard], run.shown_view):
            return adviser.option
    return NONE


@inlined
def look(run: Run, number: int) -> tuple[int, int, int]:
    """The row, allowed options and advice of the present state, as it is seen from a node."""
    node = run.chart.nodes[number]
    key = observe(run, node)
    row = find(run.states, key)
    if row != NONE:
        return row, run.states.rows[row].allowed, run.states.rows[row].advice
    allowed = applicable(run, node) if node.guarded or node.allowed < 0 else run.variables[node.allowed]
    advice = run.variables[node.advice] if node.advice >= 0 else _advised(run, node, allowed)
    return add(run.states, key, number, allowed, advice), allowed, advice


@inlined
def charge(run: Run, cost: float, gamma: float) -> None:
    if cost == 0 and gamma == 1:
        return
    run.now.cost += cost
    for depth in range(max(run.now.depth, 1)):
        if run.frames[depth].step != NONE:
            step = run.steps[run.frames[depth].step]
            step.cost += step.discount * cost
            step.discount *= gamma


@inlined
def _close(run: Run, frame: Record, successor: int) -> None:
    if frame.step != NONE:
        run.steps[frame.step].successor = successor
        invoke(run.learner.update, run.learner.memory, run, frame.step)
    frame.step = successor


@inlined
def _push(run: Run, subtask: int) -> None:
    frame = run.frames[run.now.depth]
    frame.node, frame.step = run.chart.subtasks[subtask].start, NONE
    run.now.depth += 1


@inlined
def _unwind(run: Run, depth: int) -> None:
    """The root's last step stays open, since the dialogue's last cost is still to come."""
    while run.now.depth > depth:
        run.now.depth -= 1
        if run.now.depth:
            _close(run, run.frames[run.now.depth], NONE)


@inlined
def _end_subtasks(run: Run) -> None:
    """The outermost subtask that has ended takes those that it called with it."""
    chart = run.chart
    for depth in range(run.now.depth):
        number = chart.nodes[run.frames[depth].node].subtask
        subtask = chart.subtasks[number]
        if subtask.can_end and invoke(chart.ended[number], run.world, subtask.argument):
            _unwind(run, depth)
            return


@inlined
def _choose(run: Run, number: int, row: int, allowed: int, advice: int) -> int:
    now = run.now
    step = run.steps[now.steps]
    step.row, step.node, step.allowed, step.advice = row, number, allowed, advice
    step.depth, step.cost, step.discount, step.successor = now.depth - 1, 0.0, 1.0, NONE
    step.option = invoke(run.learner.choose, run.learner.memory, run, now.steps)
    if step.option != PAUSE:
        now.steps += 1
        _close(run, run.frames[0 if run.learner.settings.single else now.depth - 1], now.steps - 1)
    return step.option


@inlined
def _go_to(run: Run, number: int) -> bool:
    """Take the running machine to this node, or stop it. Returns whether the agent has had its say."""
    chart, now = run.chart, run.now
    if number == NONE or chart.nodes[number].kind == STOP:
        _unwind(run, now.depth - 1)
        return False
    run.frames[now.depth - 1].node, node = number, chart.nodes[number]
    if node.kind == ACT or node.kind == CALL:
        cost = invoke(chart.effects[node.effect], run.world, node.argument)
        # An action that the caller answers is discounted after that answer, which is part of its cost.
        charge(run, cost, run.learner.settings.gamma if node.keep_turn else 1.0)
        if node.kind == CALL:
            _push(run, node.target)
        else:
            now.actions += 1
            run.uses[node.target] += 1
            if not node.keep_turn:
                return True
        _end_subtasks(run)
    return False


@entry
def advance(run: Run) -> int:
    """Follow the machines until the agent has something to say."""
    chart, now = run.chart, run.now
    _end_subtasks(run)
    while now.depth:
        now.visits += 1
        if now.actions >= now.limit or now.visits >= len(run.steps):
            return CUT
        number = run.frames[now.depth - 1].node
        node = chart.nodes[number]
        following = node.next
        if following == NONE and node.then.end > node.then.first:
            row, allowed, advice = look(run, number)
            if allowed:
                is_choice = node.kind == CHOICE
                option = _choose(run, number, row, allowed, advice) if is_choice else lowest(allowed)
                if option == PAUSE:
                    return PAUSED
                following = chart.edges[node.then.first + option]
        if _go_to(run, following):
            return SPOKE
    return OVER


@entry
def begin(run: Run, dialogue: int) -> None:
    """Start a dialogue. The run's seed and the dialogue's number settle all of its chance events."""
    now = run.now
    now.cost, now.depth, now.steps, now.actions, now.visits = 0.0, 0, 0, 0, 0
    seed = derive(now.seed, dialogue)
    reseed(now.stream, seed, 0)
    invoke(run.chart.begin, run.world, derive(seed, 1))
    _push(run, 0)


@entry
def answer(run: Run) -> int:
    """Take in the caller's turn, which is in the world, and reply to it."""
    charge(run, invoke(run.chart.understand, run.world), run.learner.settings.gamma)
    return advance(run)


@compiled
def _take_turns(run: Run, status: int) -> int:
    while status == SPOKE:
        run.now.turns += 1
        charge(run, invoke(run.chart.caller, run.world), 1.0)
        status = answer(run)
    return status


@entry
def play(run: Run) -> int:
    """Let the agent and the simulated caller take turns, until the end or a pause."""
    return _take_turns(run, advance(run))


@entry
def resume(run: Run, option: int) -> int:
    """Play on from a pause, with the option that was chosen outside."""
    paused = run.chart.nodes[run.frames[run.now.depth - 1].node]
    spoke = _go_to(run, run.chart.edges[paused.then.first + option])
    return _take_turns(run, SPOKE if spoke else advance(run))


@entry
def simulate(run: Run, first: int, results: Any) -> None:
    """Play a dialogue for each record of `results`."""
    for i in range(len(results)):
        begin(run, first + i)
        run.now.cut = play(run) == CUT
        charge(run, invoke(run.chart.finish, run.world, i), 1.0)
        _unwind(run, 0)
        _close(run, run.frames[0], NONE)
        invoke(run.learner.conclude, run.learner.memory, run)
        results[i].cost, results[i].actions, results[i].cut = run.now.cost, run.now.actions, run.now.cut
