"""One live call: turns in, replies out."""

import json
import logging
import threading
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from askwell.errors import AskwellError
from askwell.language.context import Context
from askwell.language.turns import read_turn
from askwell.language.understanding import Parser
from askwell.language.wording.scene import Scene
from askwell.runtime import clock, hearing, scenes, sent
from askwell.runtime.commits import DEFERRED, Commit, Verdict
from askwell.runtime.plain import copied
from askwell.runtime.record import Record, dumps
from askwell.runtime.reply import Reply
from askwell.slotfilling.saving import Saved, State
from askwell.task.acts import GOAL_ENDS, LOG_VERSION, Act, Reading, Turn, check_acts, check_names, check_turn

if TYPE_CHECKING:
    from askwell.runtime.agent import Agent
    from askwell.slotfilling.dialogue import Step

# Asking for help or a repeat counts no attempt, so only this ends a call that does nothing else.
LONGEST_CALL = 1000

log = logging.getLogger("askwell")


class Conversation:
    """Made by `Agent.start` or `Agent.resume`. Turns from several threads are taken one at a time."""

    def __init__(self, agent: Agent, record: Record) -> None:
        self._origin = agent
        self._agent = agent.with_rows(record.rows)
        # A call may end with its opening, which is then still to be said.
        self._only_reply = record.opening if record.opening.outcome and record.state else None
        self._record = self._erased(record) if self._only_reply else record
        self._lock = threading.RLock()

    @property
    def id(self) -> str:
        return self._record.id

    @property
    def agent(self) -> Agent:
        """With this call's own rows, if it has any."""
        return self._agent

    @property
    def opening(self) -> Reply:
        return (self._only_reply or self._record.opening).copy()

    @property
    def last(self) -> Reply:
        """The latest reply. Once the call has ended its private values are erased, and so masked here."""
        return self._record.last.copy()

    @property
    def waiting(self) -> Commit | None:
        """With `commit=DEFERRED`, the commit that the host must make and `settle`."""
        return self._record.waiting

    @property
    def pending(self) -> list[Commit]:
        """Commits that got no answer in time. See `retry`."""
        return list(self._record.pending)

    @property
    def secrets(self) -> list[str]:
        """What the log is masked for. There are none once the call has ended."""
        return list(self._record.secrets)

    @property
    def context(self) -> Context:
        """What the next turn will be understood in the light of."""
        record = self._record
        now = clock.read(record.now, record.timezone)
        last = record.last
        return Context(record.goal, last.acts, now, last.text, record.digits, record.given, record.turns)

    def reply(
        self,
        text: str | None = None,
        confidence: float | None = None,
        *,
        nbest: list[Any] | None = None,
        acts: list[Act] | None = None,
        dtmf: str | None = None,
        audio: str | Path | bytes | None = None,
        interrupted: bool = False,
    ) -> Reply:
        """Answer a turn, given in one of five ways. `interrupted`: the last prompt was cut off."""
        if isinstance(nbest, list | tuple):
            nbest = [_as_entry(entry) for entry in nbest]
        parts = {
            "text": text,
            "confidence": confidence,
            "nbest": nbest,
            "acts": acts,
            "dtmf": dtmf,
            "audio": audio,
        }
        return self.turn({key: part for key, part in parts.items() if part is not None}, interrupted)

    def turn(self, turn: Turn, interrupted: bool = False) -> Reply:
        """Answer a turn given as JSON. A bad one raises AskwellError and changes nothing."""
        with self._lock:
            self._check_open()
            turn = self._checked(turn)
            before, context, task = self._record, self.context, self._agent.task
            weighed, confidences = hearing.discount_flat_confidence(turn, before.confidences)
            readings = read_turn(self._agent.parser, weighed, context)
            check = check_names if isinstance(self._agent.parser, Parser) else check_acts
            for reading in readings:
                check(task, reading.acts)
            usable, partial = hearing.hold_digits(readings, context.question, before.digits)
            usable = hearing.consent_before_farewell(usable, context.question, task)
            if len(before.turns) >= LONGEST_CALL:
                usable = [Reading([{"act": "human"}])]
            today = context.now.date()
            heard = usable[0].acts if usable else []
            usable = sent.without_late_cancel(usable, task, before)
            step = self._agent.manager.hear(before.state, usable, today, unheard=interrupted)
            if step.ignored:
                heard = [act for act in heard if act["act"] not in ("cancel", "restart")]

            said = scenes.to_the_point(heard, step.acts)
            scene = scenes.scene_of(before, heard, said, step.values, today, interrupted)
            scenes.add_digits(scene, before, heard, said, partial)
            sent.say_what_stands(scene, task, before, heard, step.goal)
            scenes.add_needless(scene, task, before, heard, said)
            if interrupted:
                sent.say_again(scene, task, before)
            record = replace(
                before, confidences=confidences, **self._logged(turn, readings, step, interrupted)
            )
            return self._answer(record, step, said, scene, heard)

    def listen(self, audio: str | Path | bytes) -> Turn:
        """Recognise a recording as the next turn, without taking it. `words` are those most likely said."""
        from askwell.speech import scoring

        context = self.context
        hearings = self._agent.recogniser.hear(audio, context)
        readings = scoring.readings(self._agent.parser, hearings, context)
        entries = [{"acts": acts, "confidence": confidence} for acts, confidence in readings]
        return {
            **({"nbest": entries} if entries else {"acts": []}),
            "words": hearings[0].text if hearings else "",
        }

    def settle(self, verdict: Verdict) -> Reply:
        """Finish the reply that stopped at `waiting`."""
        with self._lock:
            record = self._record
            if record.waiting is None:
                raise AskwellError("no commit is waiting to be settled.")
            scene = Scene(self.context.now.date())
            step, acts = self._settled(record.state, record.waiting, verdict, scene)
            return self._answer(record, step, record.last.acts + acts, scene)

    def retry(self) -> dict[str, Verdict]:
        """Try each pending commit again, under the same key. Returns the verdicts by that key."""
        with self._lock:
            verdicts = {commit.id: self._agent.make(commit, again=True) for commit in self._record.pending}
            pending = [commit for commit in self._record.pending if verdicts[commit.id].status == "pending"]
            self._record = replace(self._record, pending=pending)
            return verdicts

    def hang_up(self) -> Reply:
        """End a call whose caller has gone. It commits nothing, and does nothing to a call that has ended."""
        with self._lock:
            if self._record.last.outcome:
                return self.last
            self._check_open()
            today = self.context.now.date()
            record, bye = self._record, Reading([{"act": "bye"}])
            step = self._agent.manager.hear(record.state, [bye], today)
            if any(act["act"] in GOAL_ENDS for act in record.last.acts):  # which the log must keep
                record = replace(record, **self._logged({"acts": bye.acts}, [bye], step, False))
            return self._answer(record, step, step.acts, Scene(today))

    def save(self) -> str:
        """JSON for `Agent.resume`. Until the call ends, it holds the private values unmasked."""
        return dumps(self._record, self._origin.task.name, self._origin.fingerprint)

    def log(self) -> dict[str, Any]:
        """The call so far, masked, as one line of a log of calls."""
        record = self._record
        return {
            "version": LOG_VERSION,
            "id": record.id,
            "today": record.began,
            "turns": copied(record.turns),
            "last": self.logged_reply(),
            "outcome": record.last.outcome,
        }

    def logged_reply(self) -> dict[str, Any]:
        """The latest reply, as the log holds it."""
        record = self._record
        prompt, acts = self._agent.privacy.prompt(record.last.text, record.last.acts, record.secrets)
        return {"agent": copied(acts), "prompt": prompt}

    def _checked(self, turn: Turn) -> Turn:
        audio = turn.get("audio") if isinstance(turn, dict) else None
        check_turn({**turn, "audio": ""} if isinstance(audio, bytes | Path) else turn)
        return hearing.tidied(turn if audio is None else self.listen(audio))

    def _logged(self, turn: Turn, readings: list[Reading], step: Step, interrupted: bool) -> dict[str, Any]:
        """The record's log with this turn and the reply that it answers, and the secrets that mask it."""
        record, privacy = self._record, self._agent.privacy
        secrets, turns, last = record.secrets, record.turns, record.last
        if privacy.slots and (new := set(privacy.secrets(step.values, step.acts)).difference(secrets)):
            secrets = [*secrets, *sorted(new)]
            turns = [privacy.revised(logged, secrets) for logged in turns]
        prompt, said = privacy.prompt(last.text, last.acts, secrets)
        caller = privacy.turn(turn, readings, last.acts, secrets)
        logged = {
            "agent": said,
            "prompt": prompt,
            "caller": caller,
            **({"interrupted": True} if interrupted else {}),
        }
        return {"turns": [*turns, logged], "secrets": secrets}

    def _check_open(self) -> None:
        if self._record.last.outcome:
            raise AskwellError("the conversation has ended.", "Start a new one.")
        if self._record.waiting:
            raise AskwellError("a commit is waiting to be settled.", "Call settle() before the next turn.")

    def _answer(
        self, record: Record, step: Step, acts: list[Act], scene: Scene, heard: Sequence[Act] = ()
    ) -> Reply:
        """Make any commit that the step calls for, word the reply, and only then move the call on."""
        waiting = None
        while step.commit and not waiting:
            commit = self._commit(record, step, _finished(record, step, acts, heard))
            record = replace(record, commits=record.commits + 1)
            if self._agent.commit is DEFERRED:
                waiting = commit
                continue
            verdict = self._agent.make(commit)
            if verdict.status == "pending":
                record = replace(record, pending=[*record.pending, commit])
            step, more = self._settled(step.state, commit, verdict, scene)
            acts = acts + more
        finished = _finished(record, step, acts, heard)
        chosen = {goal: part["row"] for goal, part in finished.items() if part["row"]}
        if step.goal and step.row:
            chosen[step.goal] = step.row
        again = record.again or any(act["act"] in GOAL_ENDS for act in acts)
        scene.values, scene.rows, scene.again = step.values, chosen, again
        reply = self._agent.reply_to(step, acts, scene)
        record = replace(
            record,
            state=step.state,
            last=reply,
            goal=step.goal,
            finished=finished,
            given=hearing.by_age(record.given, record.last.values, step.values, heard),
            digits=scene.digits,
            tries=scene.tries,
            again=again,
            unheard=list(scene.unheard),
            rejection=scene.rejection and [*scene.rejection, scene.refusal],
            waiting=waiting,
        )
        self._record = self._erased(record) if reply.outcome and not waiting else record
        return reply.copy()

    def _commit(self, record: Record, step: Step, finished: dict[str, Any]) -> Commit:
        wanted = dict(step.commit or {})
        if self._agent.task.order == "sequence":
            wanted["earlier"] = {goal: part for goal, part in finished.items() if goal != wanted["goal"]}
        # The same turn taken again after a crash gives the same key. Private values stay out of it,
        # since the key outlives them and a hash of a few digits is soon undone.
        name = json.dumps([record.id, record.commits, self._agent.privacy.data(wanted)], sort_keys=True)
        return Commit(str(uuid.uuid5(uuid.NAMESPACE_OID, name)), **wanted)

    def _settled(
        self, state: State | Saved, commit: Commit, verdict: Verdict, scene: Scene
    ) -> tuple[Step, list[Act]]:
        if verdict.status == "rejected" and verdict.slot not in commit.values:
            verdict = Verdict(
                "failed", say=verdict.say, cause="the commit was rejected for a slot that it lacks"
            )
        if verdict.cause:
            log.warning("The commit of %s is %s: %s.", commit.goal, verdict.status, verdict.cause)
        if verdict.status == "rejected":
            scene.rejection = [commit.goal, str(verdict.slot)]
        scene.refusal = verdict.say
        step = self._agent.manager.settle(state, verdict.status, verdict.slot)
        own = {"act": "done", "goal": commit.goal}.items()
        return step, [act | {"result": verdict.result} if own <= act.items() else act for act in step.acts]

    def _erased(self, record: Record) -> Record:
        """What is kept of a call that has ended."""
        privacy = self._agent.privacy
        opening, last = (
            Reply.from_json(privacy.reply(reply.as_json(), record.secrets))
            for reply in (record.opening, record.last)
        )
        return replace(
            record,
            state={},
            rows=None,
            finished={},
            given=[],
            secrets=[],
            digits="",
            unheard=[],
            rejection=[],
            opening=opening,
            last=last,
        )


def _finished(record: Record, step: Step, acts: list[Act], heard: Sequence[Act]) -> dict[str, dict[str, Any]]:
    """The goals that have ended and have not been reopened since, each with its values and row.

    After "yes, and another car too", the first car counts until the booking that is for it has been made.
    """
    ended = {
        act["goal"]: {"values": act["values"], "row": act["row"]} for act in acts if act["act"] in GOAL_ENDS
    }
    focus = step.commit["goal"] if step.commit else step.goal
    goes_on = focus == record.goal and all(act["act"] != "restart" for act in heard)
    cancelled = {act.get("goal") for act in heard if act["act"] == "cancel"}
    return {
        goal: part
        for goal, part in (record.finished | ended).items()
        if goal != step.goal
        and ((goes_on and goal not in cancelled) or step.values.get(goal, {}) == part["values"])
    }


def _as_entry(entry: Any) -> Any:
    """Python callers may write an n-best entry as (text, confidence)."""
    if isinstance(entry, tuple) and len(entry) == 2:
        return {"text": entry[0], "confidence": entry[1]}
    return entry
