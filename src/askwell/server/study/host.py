"""Leads each participant of a study through their calls. Every change is on disk before it is answered."""

import asyncio
import hashlib
from collections import defaultdict
from datetime import UTC, datetime, time

from askwell.analysis.study.cards import describe, fulfils
from askwell.analysis.study.design import QUESTIONS, Study
from askwell.analysis.study.folder import Call, Folder, Participant
from askwell.errors import AskwellError
from askwell.files import write_whole
from askwell.runtime import plain
from askwell.runtime.privacy import MASK, Privacy
from askwell.runtime.storage.records import Json
from askwell.server.conversations import Conversations
from askwell.server.ledger import Receipt
from askwell.server.refusals import Refusal

MOST_PARTICIPANTS = 10_000
LONGEST_PAUSE = 300.0  # seconds; the rest of a longer one is a break, and no part of the call's time


class Host:
    """Only one request of a participant's is dealt with at a time: hold their `lock`."""

    def __init__(self, study: Study, folder: Folder, conversations: Conversations) -> None:
        self.study, self.design = study, study.design
        self._folder, self._conversations = folder, conversations
        self._committing = {goal.name for goal in study.task.goals if goal.commit}
        self._private = any(slot.private for goal in study.task.goals for slot in goal.slots)
        self._people = {person.key: person for person in folder.participants()}
        self._owners = {call.id: person for person in self._people.values() for call in person.calls}
        self._locks: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    def lock(self, person: Participant) -> asyncio.Lock:
        return self._locks[person.number]

    def find(self, secret: str) -> Participant | None:
        return self._people.get(_key(secret))

    def owner(self, id: str) -> Participant:
        if id not in self._owners:
            raise Refusal(404, "this call is no part of the study.", "Reload the page.")
        return self._owners[id]

    def enrol(self, secret: str) -> Participant:
        if person := self.find(secret):
            return person
        if len(self._people) >= MOST_PARTICIPANTS:
            raise Refusal(409, f"the study is full: it has {MOST_PARTICIPANTS:,} participants.")
        number = 1 + max((person.number for person in self._people.values()), default=0)
        person = Participant(number=number, key=_key(secret), simulated=self.design.setting.simulated)
        self._folder.save(person)
        self._people[person.key] = person
        return person

    async def state(self, person: Participant | None) -> Json:
        """What the page should show. It never tells which strategy a call has."""
        design = self.design
        known = {"name": design.name, "calls": len(design.cards), "setting": design.setting.model_dump()}
        if person is None:
            return known | {"stage": "welcome"}
        call = await self._current(person)
        place = len(person.calls) + (call is None)
        known |= {"participant": person.number, "place": place}
        if place > len(design.cards):
            return known | {"stage": "finished"}
        known["card"] = describe(self.study.task, design.cards[place - 1], design.today)
        if call is None:
            return known | {"stage": "card"}
        stage = "questions" if call.log else "call"
        known["said"] = await self._said(person, call)
        return known | {"stage": stage, "call": call.id, "stopped": call.stopped, "questions": QUESTIONS}

    async def start_call(self, person: Participant, place: int) -> None:
        """Asked again, or from a page that is behind, it does nothing."""
        if await self._current(person) or place != len(person.calls) + 1 or place > len(self.design.cards):
            return
        strategy = self.design.orders[(person.number - 1) % len(self.design.orders)][place - 1]
        opening = await self._conversations.start(
            strategy,
            {
                "participant": person.number,
                "call": place,
                "strategy": strategy,
                "simulated": person.simulated,
            },
            Receipt.of(f"{person.key} {place}", b""),
            now=datetime.combine(self.design.today, time(9)),
        )
        id = plain.load(opening)["id"]
        person.calls.append(Call(id=id, strategy=strategy, latest=datetime.now(UTC)))
        self._owners[id] = person
        self._folder.save(person)

    async def rate(self, person: Participant, place: int, answers: dict[str, int]) -> None:
        """The first answers about a call stand."""
        if answers.keys() != QUESTIONS.keys():
            raise AskwellError("the answers are not those to the eight questions.", "Answer each of them.")
        call = await self._current(person)
        if not 1 <= place <= len(person.calls) or not person.calls[place - 1].log:
            raise Refusal(409, "that call has not ended.", "Reload the page.")
        if call and place == len(person.calls):
            call.answers = answers
            self._folder.save(person)

    async def note_turn(self, person: Participant, reply: Json, original: bytes | None, suffix: str) -> Json:
        """The reply to give. `original` is the turn before it was heard: a recording, or typed words."""
        call, now = person.calls[-1], datetime.now(UTC)
        if call.id != reply["id"] or call.log:
            return reply | {"outcome": reply["outcome"] or "hangup"}
        call.seconds += min((now - call.latest).total_seconds(), LONGEST_PAUSE)
        call.latest = now
        # Judged now, while private values can still be read.
        self._judge(person, reply)
        await self._drop_private(person, reply)
        if original is not None:
            await self._keep_original(person, reply, original, suffix)
        if limit := self.design.setting.stop_after:
            recent = (await self._conversations.replies(call.id))[-limit:]
            call.stopped = len(recent) == limit and len({_action(each) for each in recent}) == 1
        if call.stopped:
            reply = reply | {"outcome": plain.load(await self._conversations.hang_up(call.id))["outcome"]}
        if reply["outcome"]:
            await self._current(person)
        self._folder.save(person)
        return reply

    async def _keep_original(self, person: Participant, reply: Json, original: bytes, suffix: str) -> None:
        _, agent, live = await self._conversations.read(person.calls[-1].id)
        turns, typed = live.log()["turns"], original.decode() if suffix == ".txt" else ""
        path = self._folder.turn_file(person.number, len(person.calls), len(turns), suffix)
        if not path.exists() and not _may_be_private(agent.privacy, turns[-1], typed, reply):
            write_whole(path, original)

    async def _drop_private(self, person: Participant, reply: Json) -> None:
        """A value that is given now may show an earlier turn to have been private."""
        place = len(person.calls)
        if not self._private or not (files := self._folder.turn_files(person.number, place)):
            return
        _, agent, live = await self._conversations.read(person.calls[-1].id)
        private = {
            number
            for number, logged in enumerate(live.log()["turns"], 1)
            for typed in [self._folder.transcript(person.number, place, number) or ""]
            if _proves_private(agent.privacy, logged, typed, reply)
        }
        for number, path in files:
            if number in private:
                path.unlink(missing_ok=True)

    async def _said(self, person: Participant, call: Call) -> list[str | None]:
        """Each turn in the participant's own words, where the stored turn has only what was made of them."""
        turns = (await self._conversations.last(call.id))["turns"]
        return [
            self._folder.transcript(person.number, len(person.calls), number) or turn.get("words")
            for number, turn in enumerate(turns, 1)
        ]

    def _judge(self, person: Participant, reply: Json, again: bool = True) -> None:
        call, card = person.calls[-1], self.design.cards[len(person.calls) - 1]
        for act in reply["acts"]:
            if act["act"] == "done" and (again or act["goal"] not in call.goals):
                # A search may be done again, but a wrong booking stands.
                stands = act["goal"] in self._committing and call.goals.get(act["goal"]) is False
                call.goals[act["goal"]] = fulfils(self.study.task, card, act) and not stands

    async def _current(self, person: Participant) -> Call | None:
        """The call that is under way or awaits its answers. One that has ended gets its log here."""
        if not person.calls or (call := person.calls[-1]).answers:
            return None
        if not call.log and (log := (await self._conversations.read(call.id)).call.log())["outcome"]:
            replies = await self._conversations.replies(call.id)
            for reply in replies:
                self._judge(person, reply, again=False)
            for turn, reply in zip(log["turns"], replies[1:], strict=False):
                done = {act["goal"]: act["values"] for act in reply["acts"] if act["act"] == "done"}
                turn["values"] = reply["values"] | done
            # After a hang-up, the last reply is not the one that answered the last turn.
            last = replies[len(log["turns"])]
            call.log = log | {"last": {"agent": last["acts"], "prompt": last["text"]}}
            self._folder.save(person)
        return call


def _may_be_private(privacy: Privacy, logged: Json, typed: str, reply: Json) -> bool:
    """The log masks what was heard, and the line may have lost the very words that were private."""
    asked = any(act["act"] == "request" and act.get("slot") in privacy.slots for act in logged["agent"])
    suspect = MASK in str(privacy.turn({"text": typed}, [], logged["agent"], []))
    return asked or suspect or _proves_private(privacy, logged, typed, reply)


def _proves_private(privacy: Privacy, logged: Json, typed: str, reply: Json) -> bool:
    """By the log's mask, or by the values in the call's latest reply."""
    return MASK in str(logged["caller"]) or privacy.gives(typed, privacy.secrets_of(reply))


def _key(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _action(reply: Json) -> str:
    return repr(reply["acts"])
