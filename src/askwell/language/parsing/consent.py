"""Yes and no. A yes can commit the caller, so in doubt there is none."""

from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.words import CHANGING, word_set
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act
from askwell.task.model import ANY

ANSWERS = (Sense.YES, Sense.OKAY, Sense.NO, Sense.WRONG)
RESERVATIONS = (
    word_set("but except although though however unless if provided apart say said not only") | CHANGING
)
ENQUIRING = word_set("me know wondering wonder ask")
OVERRIDING = word_set("cancel restart human repeat help more")
WANTS_A_VALUE = ("request", "select", "which")


def polarity(parse: Parse) -> bool | None:
    """Yes, no, or neither. A mixture is a no, unless it ends in "sorry, yes"."""
    answers = [(phrase, _meaning(parse, phrase)) for phrase in parse.said(*ANSWERS)]
    answers = [(phrase, yes) for phrase, yes in answers if yes is not None]
    if not answers or parse.said(Sense.UNSURE):
        return None
    last, yes = answers[-1]
    if last.sense is Sense.YES and any(repair.end == last.start for repair in parse.said(Sense.REPAIR)):
        return yes
    return all(yes for _, yes in answers)


def _meaning(parse: Parse, phrase: Phrase) -> bool | None:
    joined = parse.utterance.joined
    opens = not joined(phrase.start) or phrase.start - 1 in parse.taken
    closes = not joined(phrase.end) or phrase.end in parse.taken
    words = parse.words[phrase.start : phrase.end]
    if words == ["no"]:
        # In mid-sentence it only counts something: "yes with no changes".
        after_yes = any(other.end <= phrase.start for other in parse.said(Sense.YES))
        return False if closes or (opens and not after_yes) else None
    if phrase.sense in (Sense.NO, Sense.WRONG):
        return None if phrase.sense is Sense.WRONG and parse.is_refused(phrase) else False
    if parse.is_refused(phrase):
        return False
    if phrase.sense is Sense.YES or len(words) > 1:
        return True
    # One mild word is a yes where it stands apart, and not in "a good time" or a listener's "right, uh-huh".
    apart = (opens and words[0] in ("ok", "sure")) or (
        closes and (opens or parse.words[phrase.start - 1] in ("is", "are", "be", "all"))
    )
    return True if apart and not parse.has("mhm") else None


def yes_or_no(parse: Parse, acts: list[Act]) -> list[Act]:
    """What a yes or a no does at this question, given the turn's other acts."""
    question, yes = parse.question, polarity(parse)
    kinds = {act["act"] for act in acts}
    if (answer := _as_value(parse, yes, acts)) is not None:
        return answer
    if question.kind == "menu":
        return [{"act": "affirm"}] if yes and not acts else []
    if "choose" in kinds or any(act["act"] == "deny" and "slot" in act for act in acts):
        return []
    if question.kind == "confirm" and _corrects(parse, acts):
        return [{"act": "deny"}]
    if yes is None:
        return [{"act": "deny"}] if question.kind == "propose" and parse.said(Sense.FINISHED) else []
    if yes:
        return [{"act": "affirm"}] if _consents(parse, acts) else []
    if question.kind in WANTS_A_VALUE and "inform" in kinds:
        return []
    if question.kind == "request" and len(question.echoed) == 1:
        return [field.act("deny", value=value) for field, value in question.echoed.items()]
    return [{"act": "deny"}]


def _as_value(parse: Parse, yes: bool | None, acts: list[Act]) -> list[Act] | None:
    """The answer where the slot asked for takes a yes or a no; None where it does not."""
    field = parse.question.requested
    if not field or (parse.said(Sense.WRONG) and parse.question.echoed):
        return None
    if field.truths and yes is not None:
        phrase = parse.said(*ANSWERS)[0]
        spent = any(act.get("slot") == field.slot.name for act in acts) or (
            not yes and _corrects(parse, acts)
        )
        span = parse.utterance.span(phrase.start, phrase.end)
        return [] if spent else [field.act("inform", value=field.truths[yes], span=span)]
    # "Any special requests?" "No."
    if (
        field.slot.type == "text"
        and field.slot.any
        and not acts
        and (yes is False or parse.said(Sense.FINISHED))
    ):
        return [field.act("inform", value=ANY)]
    return None


def _corrects(parse: Parse, acts: list[Act]) -> bool:
    """Whether the turn changes a value that the agent has just said."""
    return any(
        act["goal"] == field.goal
        and field.slot.name in act.get("slots", [act.get("slot")])
        and value not in act.get("values", [act.get("value")])
        for field, value in parse.question.spoken.items()
        for act in acts
        if act["act"] == "inform"
    )


def _consents(parse: Parse, acts: list[Act]) -> bool:
    """A yes with a reservation is none, and a mere "okay" must be nearly all that was said."""
    kind = parse.question.kind
    if parse.said(Sense.WAIT) or any(act["act"] in OVERRIDING for act in acts):
        return False
    # "Anything is fine" agrees to nothing in particular.
    if parse.said(Sense.ANY) and kind not in ("relax", "propose") and not parse.said(Sense.YES):
        return False
    if kind in WANTS_A_VALUE:
        return not acts and not parse.unexplained()
    if kind in ("confirm", "offer", "") and _has_reservation(parse):
        return False
    if kind in ("offer", "relax") and any(act.get("goal") == parse.question.goal for act in acts):
        return False
    if parse.said(Sense.YES):
        return True
    if parse.utterance.text.rstrip().endswith("?") and len(parse.words) <= 2:
        return False
    okays = parse.said(Sense.OKAY)
    outright = any(okay.end - okay.start > 1 or not parse.utterance.joined(okay.end) for okay in okays)
    return outright or not parse.unexplained()


def _has_reservation(parse: Parse) -> bool:
    first = parse.said(Sense.YES, Sense.OKAY)[0]
    # The "if" of "tell me if they have parking" sets no condition.
    free = [
        w
        for i, w in enumerate(parse.words)
        if i not in parse.taken and not (w == "if" and parse.words[i - 1] in ENQUIRING)
    ]
    repairs = [phrase for phrase in parse.said(Sense.REPAIR) if first.start < phrase.start]
    # "Yes, make it fourteen" changes something even if the new value was not understood.
    return not RESERVATIONS.isdisjoint(free) or any(
        parse.words[each.start :] != ["sorry"] for each in repairs
    )
