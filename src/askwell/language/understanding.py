"""Text to acts, from the task file alone."""

import re
from collections.abc import Iterable
from itertools import accumulate

from askwell.language.backchannel import echoed_words
from askwell.language.context import Context
from askwell.language.english.phrases import Sense
from askwell.language.english.utterance import Utterance
from askwell.language.english.words import is_foreign, word_set
from askwell.language.nbest import by_meaning, merge, weigh
from askwell.language.parsing import commands, consent, goals, naming, topics
from askwell.language.parsing.afterthoughts import too_late
from askwell.language.parsing.background import foreground
from askwell.language.parsing.comparing import other_values
from askwell.language.parsing.freetext import free_text, left_over, unasked
from askwell.language.parsing.guessing import unlisted
from askwell.language.parsing.keypad import read_keys
from askwell.language.parsing.lexicon import Field, Lexicon
from askwell.language.parsing.mending import mended_text
from askwell.language.parsing.parse import Parse, Question
from askwell.language.parsing.picking import pick
from askwell.language.parsing.placing import place
from askwell.language.parsing.recalling import recall
from askwell.language.parsing.repairs import repaired
from askwell.language.parsing.segmenting import segment
from askwell.language.parsing.urgency import from_the_clock
from askwell.task.acts import Act, Reading
from askwell.task.model import Task

MAX_CHARACTERS = 1000  # a longer turn is not understood
ENQUIRING = word_set("is does tell what where how which when")
ARRANGING = word_set("book booking order reserve arrange organise organize buy calling ringing phoning")
NO_WISH = re.compile(r"(?:what|how|which) (?!about)|(?:i|we) (?:already )?have (?!to)")


class Parser:
    """Understands a task's callers. It keeps nothing between turns, so threads can share one."""

    def __init__(self, task: Task) -> None:
        self._lexicon = Lexicon(task)

    def __call__(self, text: str, context: Context) -> list[Reading]:
        """The readings of one text, best first; none if nothing is understood."""
        return self.nbest([(text, None)], context)

    def nbest(self, hypotheses: Iterable[tuple[str, float | None]], context: Context) -> list[Reading]:
        """The readings of a recogniser's hypotheses. Those that mean the same pool their confidence."""
        question = Question(self._lexicon, context)
        weighed = by_meaning(weigh(hypotheses))
        # Of long hypotheses only the likeliest are read, which bounds the time that a turn can take.
        totals = accumulate(len(text) for text, _ in weighed)
        heard = [
            (self._read(text, question), confidence)
            for (text, confidence), total in zip(weighed, totals, strict=True)
            if total <= 2 * MAX_CHARACTERS
        ]
        # Words that are on no list are a mishearing if any hypothesis has a value that is.
        understood = any(act["act"] == "inform" for (acts, _), _ in heard for act in acts)
        return merge(
            Reading(
                [_public(act) for act in acts or (guess if rank == 0 and not understood else [])], confidence
            )
            for rank, ((acts, guess), confidence) in enumerate(heard)
        )

    def keypad(self, digits: str, context: Context) -> list[Reading]:
        acts = read_keys(digits, Question(self._lexicon, context)) if len(digits) <= MAX_CHARACTERS else []
        return [Reading(acts)] if acts else []

    def read(self, text: str, context: Context) -> list[Act]:
        """The acts of one text. An `inform` may have a `span`: where its value lies, in characters."""
        acts, guess = self._read(text, Question(self._lexicon, context))
        return acts or guess

    def _read(self, text: str, question: Question) -> tuple[list[Act], list[Act]]:
        """The acts, and failing those the answer that is on no list."""
        if len(text) > MAX_CHARACTERS:
            return [], []
        # "Forty, um, forty seven" may well be two groups of a number.
        verbatim = question.requested is not None and question.requested.slot.type == "digits"
        utterance = Utterance(text, verbatim=verbatim)
        if echoed := echoed_words(utterance.words, question.context.prompt):
            utterance = Utterance(text, skip=echoed, verbatim=verbatim)
        if not utterance.words or utterance.is_babble() or is_foreign(utterance.words, self._lexicon.known):
            return [], []
        parse = Parse(self._lexicon, question, utterance)
        acts = _understand(parse)
        if not acts and _is_aside(parse):
            return [{"act": "aside"}], []
        if acts or parse.said(Sense.UNSURE, Sense.WAIT, Sense.ANY):
            return acts, []
        return [], unlisted(parse) or unasked(parse)


def _understand(parse: Parse) -> list[Act]:
    """Each step takes the words that it explains, so the order matters."""
    recalled = recall(parse)
    picks = pick(parse)
    stretches = segment(parse)
    texts = mended_text(parse, stretches) or free_text(parse, stretches)
    commands.drop_misplaced(parse, bool(stretches or texts))
    goal = goals.follow_goals(parse, stretches)
    if parse.set_aside:
        aside = {parse.utterance.tokens[index].start for index in parse.set_aside}
        texts = [act for act in texts if act.get("span", [None])[0] not in aside]
    requests = topics.details(parse, stretches)
    if picks and picks[0]["act"] == "choose" and len(parse.question.listed) > 1:
        requests = [request | {"row": picks[0]["value"]} for request in requests]
    # Asking about a row is not yet choosing it.
    undecided = requests or parse.said(Sense.UNSURE, Sense.MORE) or parse.words[0] in ENQUIRING
    acts = [act for act in picks if not (undecided and act["act"] == "choose")]
    if recalled:
        # A yes, a no or a question is then about that row, and not the one at hand.
        parse.forget(parse.said(Sense.WRONG, Sense.MORE, Sense.BACK))
        acts, requests = [] if requests or parse.said(Sense.UNSURE) else recalled, []
    acts += place(parse, repaired(parse, foreground(parse, stretches))) + texts
    acts += from_the_clock(parse, acts)
    acts += other_values(parse, acts + requests)
    given = _given(parse, acts)
    for step in (naming.no_preference, naming.which_slot, naming.wrong_slots, naming.switches):
        if more := step(parse, given):
            acts += more
            given |= _given(parse, more)
    acts += requests
    acts += left_over(parse, acts)
    if (
        not acts
        and len(parse.question.listed) > 1
        and parse.question.kind == "offer"
        and naming.is_indifferent(parse)
    ):
        acts.append({"act": "choose", "value": 1})
    acts = _with_wants(parse, too_late(parse, acts))
    orders = commands.commands(parse, acts)
    # What is dropped is dropped before anything new is asked for.
    first = [act for act in orders if act["act"] in ("cancel", "restart")]
    acts = first + acts + [act for act in orders if act not in first]
    if not recalled:
        acts = consent.without_farewell(parse, consent.yes_or_no(parse, acts) + acts)
    # Naming the goal that is proposed is an answer too.
    proposed = parse.question.kind == "propose" and not parse.said(Sense.UNSURE, Sense.WAIT)
    proposed = proposed and not NO_WISH.match(parse.utterance.line)
    if proposed and goal and goal.name == parse.question.goal and all(act["act"] == "inform" for act in acts):
        acts.insert(0, {"act": "deny" if goal.refused else "affirm"})
    return [act for index, act in enumerate(acts) if act not in acts[:index]]


def _with_wants(parse: Parse, acts: list[Act]) -> list[Act]:
    """A `want` for each goal asked for, and after it that goal's acts. The rest go with the first."""
    wants: list[Act] = [{"act": "want", "goal": goal} for goal in parse.wanted]
    places = {goal: place for place, goal in enumerate(parse.wanted)}
    return sorted(wants + acts, key=lambda act: places.get(act.get("goal", ""), 0)) if wants else acts


def _is_aside(parse: Parse) -> bool:
    """Understood, but no answer: "hold on", or to the open question "hello" or "I need a flight"."""
    question = parse.question
    opening = question.kind in ("request", "menu") and not question.asked
    goal = goals.named_goal(parse)
    greets = parse.has("hello", "hi", "hey") or (goal is not None and not goal.refused)
    news = [index for index in parse.unexplained() if not (goal and parse.words[index] in ARRANGING)]
    return not news and (bool(parse.said(Sense.WAIT)) or parse.has("hello") or (opening and greets))


def _given(parse: Parse, acts: list[Act]) -> set[Field]:
    """The slots that the turn has said something of."""
    keys = ((act.get("goal"), slot) for act in acts for slot in act.get("slots", [act.get("slot")]))
    return {parse.lexicon.fields[key] for key in keys if key in parse.lexicon.fields}


def _public(act: Act) -> Act:
    return {name: value for name, value in act.items() if name != "span"}
