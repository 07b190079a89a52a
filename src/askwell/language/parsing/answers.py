"""Yes, no, and the commands that work at every question."""

from askwell.language.english.phrases import Phrase, Sense
from askwell.language.parsing.parse import CHANGING, Parse
from askwell.task.acts import Act
from askwell.task.model import ANY

COMMANDS = {
    Sense.MORE: "more",
    Sense.REPEAT: "repeat",
    Sense.HELP: "help",
    Sense.RESTART: "restart",
    Sense.CANCEL: "cancel",
    Sense.HUMAN: "human",
    Sense.BYE: "bye",
}
RESERVATIONS = (
    frozenset({"but", "except", "although", "though", "however", "unless", "if", "instead", "apart", "say"})
    | CHANGING
)
AROUND_ALONE = frozenset(
    "i a an the to can could would you me need want like get some is it that just and so then let us am have".split()  # noqa: SIM905
)


def drop_misplaced(parse: Parse, has_values: bool) -> None:
    """Forget the phrases that have their sense only alone, if more was said: "help me find a room"."""
    stock = {index for phrase in parse.phrases for index in range(phrase.start, phrase.end)}
    rest = [
        index for index, word in enumerate(parse.words) if index not in stock and word not in AROUND_ALONE
    ]
    tokens = parse.utterance.tokens

    def stands(phrase: Phrase) -> bool:
        if phrase.sense in COMMANDS:
            return (
                not rest
                and not has_values
                and not any(p.sense in (Sense.YES, Sense.ANY) for p in parse.phrases)
            )
        clause = tokens[phrase.start].clause
        beside = [
            index for index in range(len(tokens)) if tokens[index].clause == clause and index not in stock
        ]
        own = [p for p in parse.phrases if tokens[p.start].clause == clause and p.start > phrase.start]
        return not beside and all(p.sense in (Sense.FILLER, phrase.sense) for p in own)

    misplaced = [phrase for phrase in parse.phrases if phrase.alone and not stands(phrase)]
    for phrase in misplaced:
        parse.phrases.remove(phrase)
        parse.taken.difference_update(range(phrase.start, phrase.end))


def commands(parse: Parse, acts: list[Act]) -> list[Act]:
    question = parse.question
    names = [
        COMMANDS[phrase.sense]
        for phrase in parse.phrases
        if phrase.sense in COMMANDS and not _is_refused(parse, phrase)
    ]
    kinds = {act["act"] for act in acts}
    # With a value or a detail, "never mind", "another" and "say again" are about that.
    spare = {"cancel"} if "inform" in kinds else set()
    spare |= {"repeat"} if "request" in kinds else set()
    spare |= {"more"} if any(act["act"] == "deny" and "value" not in act for act in acts) else set()
    spare |= {"more"} if question.kind not in ("offer", "") and (acts or question.kind == "menu") else set()
    names = [name for name in names if name not in spare]
    finished = parse.said(Sense.FINISHED) or (
        question.kind == "menu" and (polarity(parse) is False or "that is it" in parse.utterance.line)
    )
    if finished and question.kind in ("menu", "") and not acts:
        names.append("bye")
    return [{"act": name} for name in dict.fromkeys(names)]


def _is_refused(parse: Parse, phrase: Phrase) -> bool:
    negator = parse.negator(phrase.start)
    return negator is not None and not any(p.start <= negator < p.end and not p.alone for p in parse.phrases)


def polarity(parse: Parse) -> bool | None:
    """Yes, no, or neither. "Yes, sorry, no" is a no, and so is any mixture that is not put right."""
    if parse.said(Sense.UNSURE):
        return None
    answers: list[tuple[Phrase, bool]] = []
    for phrase in parse.said(Sense.YES, Sense.OKAY, Sense.NO, Sense.WRONG):
        if phrase.sense in (Sense.NO, Sense.WRONG):
            if _is_answer(parse, phrase):
                answers.append((phrase, False))
        elif parse.negator(phrase.start) is not None and _is_refused(parse, phrase):
            answers.append((phrase, False))
        elif phrase.sense is Sense.YES or _is_okay(parse, phrase):
            answers.append((phrase, True))
    if not answers:
        return None
    last, said_yes = answers[-1]
    repaired = any(answers[0][0].end <= p.start < last.start for p in parse.said(Sense.REPAIR))
    return said_yes if repaired else all(yes for _, yes in answers)


def _is_answer(parse: Parse, phrase: Phrase) -> bool:
    """A "no" in mid-sentence only counts something: "with no changes"."""
    if parse.words[phrase.start : phrase.end] != ["no"]:
        return phrase.sense is Sense.NO or parse.negator(phrase.start) is None
    after_yes = any(other.end <= phrase.start for other in parse.said(Sense.YES))
    counts = parse.utterance.joined(phrase.end) and phrase.end not in parse.taken
    opens = not parse.utterance.joined(phrase.start) or phrase.start - 1 in parse.taken
    return not counts or (opens and not after_yes)


def _is_okay(parse: Parse, phrase: Phrase) -> bool:
    """ "Good" is a yes at the start of a clause or at its end, and not in "a good time"."""
    if "mhm" in parse.words and phrase.end - phrase.start == 1:
        return False
    utterance = parse.utterance
    opens = not utterance.joined(phrase.start) or phrase.start - 1 in parse.taken
    closes = not utterance.joined(phrase.end) or phrase.end in parse.taken
    if phrase.end - phrase.start > 1:
        return True
    if parse.words[phrase.start] in ("ok", "sure") and opens:
        return True
    return closes and (opens or utterance.word(phrase.start - 1) in ("is", "are", "be", "all"))


def yes_or_no(parse: Parse, acts: list[Act]) -> list[Act]:
    """What a yes or a no does at this question, given the rest of the turn."""
    question = parse.question
    said_yes = polarity(parse)
    kinds = {act["act"] for act in acts}
    field = question.requested
    if field and field.truths:
        if (
            said_yes is None
            or any(act.get("slot") == field.slot.name for act in acts)
            or _corrects(parse, acts)
        ):
            return []
        phrase = parse.said(Sense.YES, Sense.OKAY, Sense.NO, Sense.WRONG)[0]
        if not (phrase.sense is Sense.WRONG and question.echoed):
            return [field.act("inform", value=field.truths[said_yes], span=parse.utterance.span(*phrase[:2]))]
    if field and field.slot.type == "text" and field.slot.any and said_yes is False and not acts:
        return [field.act("inform", value=ANY)]
    if said_yes is None and question.kind == "propose" and parse.said(Sense.FINISHED):
        said_yes = False
    if (
        question.kind == "menu"
        or "choose" in kinds
        or any(act["act"] == "deny" and "slot" in act for act in acts)
    ):
        return []
    if question.kind == "confirm" and _corrects(parse, acts):
        return [{"act": "deny"}]
    if said_yes:
        return [{"act": "affirm"}] if _consents(parse, acts) else []
    if said_yes is None or (question.kind in ("request", "select", "which") and "inform" in kinds):
        return []
    if question.kind == "request" and len(question.echoed) == 1:
        [(echoed, value)] = question.echoed.items()
        return [echoed.act("deny", value=value)]
    return [{"act": "deny"}]


def _corrects(parse: Parse, acts: list[Act]) -> bool:
    """Whether the turn changes a value that the agent has just said."""
    return any(
        act["act"] == "inform"
        and act["goal"] == field.goal
        and field.slot.name in act.get("slots", [act.get("slot")])
        and value not in act.get("values", [act.get("value")])
        for field, value in parse.question.spoken.items()
        for act in acts
    )


def _consents(parse: Parse, acts: list[Act]) -> bool:
    """A yes with a reservation is none, and a mere "okay" must be nearly all that was said."""
    kind, kinds = parse.question.kind, {act["act"] for act in acts}
    if parse.said(Sense.WAIT) or kinds & {"cancel", "restart", "human", "repeat", "help", "more"}:
        return False
    words = [word for index, word in enumerate(parse.words) if index not in parse.taken]
    if kind in ("confirm", "offer", "") and (not RESERVATIONS.isdisjoint(words) or "not" in words):
        return False
    if kind == "offer" and any(
        act["act"] in ("inform", "request") and act["goal"] == parse.question.goal for act in acts
    ):
        return False
    if parse.said(Sense.YES):
        return kind not in ("request", "select", "which") or not acts
    if parse.utterance.text.rstrip().endswith("?") and len(parse.words) <= 2:
        return False
    if kind in ("request", "select", "which"):
        return not acts and not parse.unexplained()
    outright = any(p.end - p.start > 1 or not parse.utterance.joined(p.end) for p in parse.said(Sense.OKAY))
    return outright or not parse.unexplained()
