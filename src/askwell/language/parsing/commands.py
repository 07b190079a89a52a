"""The commands that work at every question."""

import re

from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.words import word_set
from askwell.language.parsing.consent import polarity
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act

COMMANDS = {
    Sense.MORE: "more",
    Sense.REPEAT: "repeat",
    Sense.HELP: "help",
    Sense.RESTART: "restart",
    Sense.CANCEL: "cancel",
    Sense.HUMAN: "human",
    Sense.BYE: "bye",
}
# What may be said around a command that must stand alone: "could I get some help".
AROUND = word_set(
    "i a an the to can could would you me need want like get some is it that just and so then am have"
)
OPTIONS = re.compile(
    r"(what|which)( \w+){1,3} (are there|(is|are) available|do you (have|do)|have you got"
    r"|can i (have|choose))"
)
# Before and after a command that is only thought about: "what if I cancel", "can I cancel later".
SUPPOSING = re.compile(
    r"\b(?:(?<!mind )(?<!ok )(?<!right )(?:if|case) (?:i|we)(?: ever)?(?: (?:need|have|want|wanted|had) to)?"
    r"|(?:free|charge|fee|cost|pay)(?: \w+)? to)$"
)
CANCELLING = re.compile(r"\bcancel (?:that|it|this)\b")
LEAVING = re.compile(
    r"\b(?:(?:i|we) will|lets) (?:just )?leave it(?: then| for (?:now|today)| today)?"
    r"(?=$| thank| cheers| bye| sorry)"
)
SOME_DAY = re.compile(r"later|afterwards|if (?:i|we)\b")
NOT_OF_ROWS = re.compile(r"\bno more\b|\banother (?!1\b)\w")


def drop_misplaced(parse: Parse, has_values: bool) -> None:
    """Forget the phrases that have their sense only alone, if more was said: "help me find a room"."""
    if not any(phrase.alone for phrase in parse.phrases):
        return
    stock = {index for phrase in parse.phrases for index in range(phrase.start, phrase.end)}
    others = [index for index in range(len(parse.words)) if index not in stock]

    def stands(phrase: Phrase) -> bool:
        if phrase.sense in COMMANDS or phrase.sense is Sense.BACK:
            brief = AROUND.issuperset(parse.words[index] for index in others)
            return brief and not has_values and not parse.said(Sense.YES, Sense.ANY)
        later = [each for each in parse.phrases if each.start > phrase.start]
        beside = others + [each.start for each in later if each.sense not in (Sense.FILLER, phrase.sense)]
        return not any(parse.utterance.same_clause(index, phrase.start) for index in beside)

    for phrase in [phrase for phrase in parse.phrases if phrase.alone and not stands(phrase)]:
        parse.forget([phrase])
        parse.taken.difference_update(range(phrase.start, phrase.end))


def commands(parse: Parse, acts: list[Act]) -> list[Act]:
    kind = parse.question.kind
    if not acts and parse.said(Sense.BACK):
        return [_step_back(parse)]
    names = [COMMANDS[phrase.sense] for phrase in parse.said(*COMMANDS) if is_meant(parse, phrase)]
    if kind in ("menu", "") and not acts and parse.said(Sense.FINISHED):
        names.append("bye")
    if kind == "menu" and not acts and (_wants_no_more(parse) or "that is it" in parse.utterance.line):
        names.append("bye")
    if kind == "offer" and not acts and _gives_up(parse):
        names.append("cancel")
    if not acts and parse.words == ["sorry"]:
        names.append("repeat")
    if not acts and parse.question.requested and OPTIONS.fullmatch(parse.utterance.line):
        names.append("help")
    cancels: list[Act] = [{"act": "cancel", **({"goal": goal} if goal else {})} for goal in parse.cancelled]
    names = [name for name in dict.fromkeys(names) if not (cancels and name == "cancel")]
    return cancels + [{"act": name} for name in names if not _is_about(parse, name, acts)]


def _step_back(parse: Parse) -> Act:
    """Ask again for the goal's latest value. With none, there is only the question to go back to."""
    question = parse.question
    fields = (field for field in reversed(question.held) if field.goal == question.goal)
    return next((field.act("deny") for field in fields), {"act": "repeat"})


def is_meant(parse: Parse, phrase: Phrase) -> bool:
    """A command that throws the caller's answers away must be given, and not just asked about."""
    if parse.is_refused(phrase):
        return False
    if phrase.sense not in (Sense.CANCEL, Sense.RESTART, Sense.BYE):
        return True
    some_day = parse.utterance.joined(phrase.end) and SOME_DAY.match(" ".join(parse.words[phrase.end :]))
    asked = not {"can", "could", "able"}.isdisjoint(parse.before(phrase.start, 3))
    return not ((some_day and asked) or SUPPOSING.search(" ".join(parse.before(phrase.start, 5))))


def _gives_up(parse: Parse) -> bool:
    """At an offer, "I'll leave it" wants no other row either. Elsewhere it is only a no."""
    match = LEAVING.search(parse.utterance.line)
    if not match or parse.said(Sense.MORE, Sense.YES, Sense.UNSURE, Sense.WAIT) or parse.has("if"):
        return False
    start, end = parse.utterance.place(match)
    return all(start <= index < end or parse.words[index] == "anyway" for index in parse.unexplained())


def _wants_no_more(parse: Parse) -> bool:
    """A no to the menu ends the call, so not "no, I have a question", "not yet" or "none of those"."""
    if polarity(parse) is not False or parse.said(Sense.WRONG) or parse.has("yet", "none", "neither", "but"):
        return False
    return not parse.unexplained() or parse.has("thanks", "thank", "cheers")


def _is_about(parse: Parse, command: str, acts: list[Act]) -> bool:
    """Whether the command's words belong to another act: "never mind, Thai", "repeat the address"."""
    question, kinds = parse.question.kind, {act["act"] for act in acts}
    if command == "more":
        # There it would give up the row that has been chosen.
        if question in ("confirm", "propose") and (
            parse.said(Sense.YES) or NOT_OF_ROWS.search(parse.utterance.line)
        ):
            return True
        reopens = any(act["act"] == "deny" and "value" not in act for act in acts)
        return reopens or question == "menu" or (bool(acts) and question not in ("offer", ""))
    if command == "human" and "inform" in kinds:  # a slot may be called operator
        return all(parse.named.issuperset(range(each.start, each.end)) for each in parse.said(Sense.HUMAN))
    if command == "cancel" and "want" in kinds:
        if CANCELLING.search(parse.utterance.line):
            return False
        # In a sequence, "never mind, book for two" gives up no search.
        if parse.lexicon.task.order == "menu" or question == "menu":
            return question == "menu"
    if command == "cancel":
        return "inform" in kinds and ("cancel that" in parse.utterance.line or not parse.has("cancel"))
    return command == "repeat" and "request" in kinds
