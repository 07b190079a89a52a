"""Yes and no. A yes can commit the caller, so in doubt there is none."""

import re

from askwell.language.english.dates import MONTHS, month_of
from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.times import DAY_PART, is_morning
from askwell.language.english.words import CHANGING, QUESTION_WORDS, word_set
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act
from askwell.task.model import ANY

ANSWERS = (Sense.YES, Sense.OKAY, Sense.NO, Sense.WRONG)
RESERVATIONS = (
    word_set("but except although though however unless if provided apart say said not only") | CHANGING
)
# These qualify a yes, unless they are in a question that follows it.
HEDGES = word_set("""
    almost nearly partly mostly hardly maybe perhaps assuming providing long before 1st later earlier sooner
    other another different plus more less fewer bigger smaller tentatively provisionally principle
    most half far pending subject once after until when tomorrow stop hold
""")
# What goes with a yes and adds nothing to it.
ASSENTING = word_set("""
    book booked booking reserve reservation order send buy pay ahead sounds sound looks seems good right fine
    everything details exactly indeed absolutely totally completely mate sir madam dear man happy today help
    lot many again appreciate appreciated helpful glad nice fun pleased thank wait forward schedule purchase
    complete finalize finalise confirm confirmation correctly exact information info plan work works well
    ticket tickets appointment arrangement arrangements ready set done sorted best perfectly splendid wow
    same play transfer amazing terrific fabulous marvellous beautiful excited kindly assistance helping
    nicely suits quick easy looking lock put through try tasty delicious interesting love kind sorting
    patience cheers pal buddy million bunch star spot
""")
# Words of a hedge or of news that are neither in these.
PLEASANTRIES = re.compile(
    r"\b(?:once (?:again|more)|(?:no|nothing) more(?: changes)?|most (?:helpful|kind|grateful)|hardly wait"
    r"|see you tomorrow|(?:on|at|from) (?:my|our) (?:end|side)|forward to(?: \w+){1,2})\b"
)
# To "Would you like ...?" these are as often a polite no.
DECLINING = {"that is it", "all good", "it is ok", "that is ok", "no worries"}
ENQUIRING = word_set("me know wondering wonder ask")
DETAIL = "(?:address|phone|telephone|contact|price|cost|total|reference|receipt)"
# "Can you tell me" only asks, where "can you add" wants more than was read back.
ASKING = re.compile(
    rf"(?:(?!when (?:i|we|my)\b)(?:{'|'.join(sorted(QUESTION_WORDS))})|do|does|by the way"
    r"|(?:(?:can|could|would|will) (?:you|they)|please)(?: please| also)*"
    r" (?:tell|give|let|get|find|check|look|provide|confirm|\w+ me)"
    r"|(?:is|are|will) (?:there|it|they|i|we)"
    r"|(?:(?:can|could|may) i (?:please |also )*(?:have|get)|i (?:also |will |would )*(?:need|like|want))"
    rf" (?:their|its|(?:the|a) {DETAIL}))\b"
)
INVERTED = word_set("is are was has did")  # at the head of a clause, these open a question
ASKED = re.compile(r"(?:[^\s,;.!?]+ ){3,}[^\s,;.!?]+ ?\?")  # a clause with a question mark
REQUESTING = word_set("can could may and also")
# A caller who asks this has not made up their mind.
BALKING = re.compile(
    rf"\b(?:why (?!not)|how come|do (?:i|we) have to$|(?:what|how) about (?!their|its|the {DETAIL})"
    r"|(?:is it|would it be) (?:possible|ok) to (?!get|know|tell))"
)
# Before a word that was not understood, these show that it matters: "yes, on the terrace".
NARROWING = re.compile(r"\b(?:to|in|on|at|near|by) (?:the|my|our|an?)$")
ADDING = re.compile(r"(?<!ahead )\b(?:and|also)\b")
# A yes with one of these is to all that was read back, whatever else it mentions.
WHOLLY = re.compile(
    r"\b(?:everything|(?:is|are) all|all (?:good|fine|correct)|go ahead|(?:book|confirm) it)\b"
)
# Between a yes and the one thing that it is for.
SINGLING_OUT = re.compile(r"(?:to|for|about|with)(?: the| my| our| an?)?|that is the (?:right|correct)")
PRAISE_REACH = 4  # in words, from a value to the "fine" that is said of it
OVERRIDING = word_set("cancel restart human repeat help more")
# Before a goodbye these may only be winding the call up.
CLOSING = word_set("ok right fine good k")
FAREWELL = word_set("bye goodbye see have cheerio")
WANTS_A_VALUE = ("request", "select", "which")


def polarity(parse: Parse) -> bool | None:
    """Yes, no, or neither. A mixture is a no, unless it ends in "sorry, yes"."""
    answers = [(phrase, _meaning(parse, phrase)) for phrase in parse.said(*ANSWERS)]
    answers = [(phrase, yes) for phrase, yes in answers if yes is not None]
    if not answers or parse.said(Sense.UNSURE):
        return None
    if parse.question.kind == "confirm" and _is_idle_no(parse, answers):
        return True if answers[0][1] and not parse.has("fine", "ok", "good", "all") else None
    last, yes = answers[-1]
    if last.sense is Sense.YES and any(repair.end == last.start for repair in parse.said(Sense.REPAIR)):
        return yes
    return all(yes for _, yes in answers)


def _is_idle_no(parse: Parse, answers: list[tuple[Phrase, bool | None]]) -> bool:
    """To a read-back, "yeah no that's perfect" is a yes. "No that's fine" may be either, so is neither."""
    noes = [phrase for phrase, yes in answers if not yes]
    if len(noes) != 1 or parse.words[noes[0].start : noes[0].end] != ["no"] or parse.unexplained():
        return False
    praise = any(each.start == noes[0].end and each.end - each.start > 2 for each, _ in answers)
    return praise and not any(map(parse.is_value, range(len(parse.words))))


def _meaning(parse: Parse, phrase: Phrase) -> bool | None:
    joined = parse.utterance.joined
    opens = not joined(phrase.start) or phrase.start - 1 in parse.taken
    closes = not joined(phrase.end) or phrase.end in parse.taken or parse.words[phrase.end] == "see"
    words = parse.words[phrase.start : phrase.end]
    if words == ["no"]:
        # In mid-sentence it only counts something: "yes with no changes".
        after_yes = any(other.end <= phrase.start for other in parse.said(Sense.YES))
        return False if closes or (opens and not after_yes) else None
    if phrase.sense in (Sense.NO, Sense.WRONG):
        return None if phrase.sense is Sense.WRONG and parse.is_refused(phrase) else False
    if parse.is_refused(phrase):
        return False
    if " ".join(words) in DECLINING and _offers_something(parse):
        return False if words[-1] == "it" else None
    if phrase.sense is Sense.YES or len(words) > 1:
        return True
    # One mild word is a yes where it stands apart, and not in "a good time" or a listener's "right, uh-huh".
    apart = (opens and words[0] in ("ok", "sure")) or (
        closes and (opens or parse.words[phrase.start - 1] in ("is", "are", "be", "all"))
    )
    apart = apart or (phrase.start == 0 and _praises_then_asks(parse, phrase))
    return True if apart and not parse.has("mhm") else None


def _offers_something(parse: Parse) -> bool:
    field = parse.question.requested
    return parse.question.kind == "propose" or bool(field and field.truths)


def yes_or_no(parse: Parse, acts: list[Act]) -> list[Act]:
    """What a yes or a no does at this question, given the turn's other acts."""
    question, yes = parse.question, polarity(parse)
    kinds = {act["act"] for act in acts}
    if (answer := _as_value(parse, yes, acts)) is not None:
        return answer
    if question.kind == "menu":
        return [{"act": "affirm"}] if yes and not acts else []
    if (
        _moves_on(parse, kinds)
        or not kinds.isdisjoint(("choose", "affirm"))
        or any(act["act"] == "deny" and "slot" in act for act in acts)
    ):
        return []
    if question.kind == "confirm" and _corrects(parse, acts):
        return [{"act": "deny"}]
    if yes is None:
        return [{"act": "deny"}] if question.kind == "propose" and parse.said(Sense.FINISHED) else []
    if yes:
        return [{"act": "affirm"}] if _consents(parse, acts) else []
    # To "Would you like drinks?", "no, just water" is no refusal.
    narrows = parse.has("just", "only") and any(act.get("goal") == question.goal for act in acts)
    if "inform" in kinds and (question.kind in WANTS_A_VALUE or (question.kind == "propose" and narrows)):
        return []
    if question.kind == "request" and len(question.echoed) == 1:
        return [field.act("deny", value=value) for field, value in question.echoed.items()]
    return [{"act": "deny"}]


def _moves_on(parse: Parse, kinds: set[str]) -> bool:
    """Whether the turn leaves the question for something else, so that its yes or no settles nothing."""
    if "restart" in kinds:
        return "want" in kinds or "inform" in kinds
    if "cancel" in kinds:
        return bool(parse.wanted or parse.cancelled)
    # "Yes, and I need a hotel" is about a trip that is not yet whole.
    goal = parse.lexicon.goals.get(parse.question.goal or "")
    commits = parse.question.kind == "propose" and goal is not None and goal.commit
    return commits and any(map(parse.is_earlier, parse.wanted))


def without_farewell(parse: Parse, acts: list[Act]) -> list[Act]:
    """Where a commit hangs on it, "yes thanks, bye" is only a yes.

    "Okay, bye" and "yes, I'll call back" are only a goodbye.
    """
    goal = parse.lexicon.goals.get(parse.question.goal or "")
    if not (goal and goal.commit and parse.question.kind in ("confirm", "offer")):
        return acts
    if {"act": "affirm"} not in acts or {"act": "bye"} not in acts:
        return acts
    plain = parse.said(Sense.YES) or any(
        okay.end - okay.start > 1 + (parse.words[okay.start] == "all")
        or CLOSING.isdisjoint(parse.words[okay.start : okay.end])
        for okay in parse.said(Sense.OKAY)
    )
    polite = all(parse.words[each.start] in FAREWELL | {"good"} for each in parse.said(Sense.BYE))
    return [act for act in acts if act["act"] != ("bye" if plain and polite else "affirm")]


def _as_value(parse: Parse, yes: bool | None, acts: list[Act]) -> list[Act] | None:
    """The answer where the slot asked for takes a yes or a no; None where it does not."""
    field = parse.question.requested
    if not field or (parse.said(Sense.WRONG) and parse.question.echoed):
        return None
    yes = False if yes is None and parse.said(Sense.FINISHED) and not parse.unexplained() else yes
    if field.truths and yes is not None:
        phrase = parse.said(*ANSWERS, Sense.FINISHED)[0]
        spent = any(act.get("slot") == field.slot.name for act in acts) or (
            not yes and _corrects(parse, acts)
        )
        span = parse.utterance.span(phrase.start, phrase.end)
        doubt = {"near": True} if yes and parse.has("except", "apart", "partly", "mostly", "almost") else {}
        return [] if spent else [field.act("inform", value=field.truths[yes], span=span, **doubt)]
    if acts or yes is not False:
        return None
    # "Any special requests?" "No."
    if field.slot.type == "text" and field.slot.any:
        return [field.act("inform", value=ANY)]
    if "none" in field.slot.spellings and not (parse.unexplained() or parse.question.echoed):
        return [field.act("inform", value=field.slot.spellings["none"])]
    # "Any bags?" "No."
    none = field.slot.type == "number" and field.slot.min == 0 and not parse.question.echoed
    return [field.act("inform", value=0)] if none and not parse.unexplained() else None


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
    # "Yes, any day in February" does not free the date.
    if (
        kind == "relax"
        and any(each.slot.type == "date" for each in parse.question.asked)
        and parse.has_period()
    ):
        return False
    if kind in WANTS_A_VALUE:
        return not acts and not parse.unexplained()
    if kind in ("confirm", "offer", "") and _has_reservation(parse):
        return False
    if kind in ("confirm", "offer") and _names_another_month(parse):
        return False
    if kind in ("confirm", "") and (_goes_on(parse, acts) or _is_to_a_part(parse, acts)):
        return False
    # "Yes, show me another" is not content with this one, as "yes, and another" is.
    if kind == "confirm" and parse.said(Sense.MORE) and not parse.has("and", "else", "also"):
        return False
    # "Right, that's a bit steep" takes no row.
    if kind == "offer" and not acts and _only_acknowledges(parse) and _goes_on(parse, acts):
        return False
    if kind in ("offer", "relax") and any(act.get("goal") == parse.question.goal for act in acts):
        return False
    if parse.said(Sense.YES):
        return True
    if parse.utterance.text.rstrip().endswith("?") and len(parse.words) <= 2:
        return False
    okays = parse.said(Sense.OKAY)
    outright = any(
        okay.end - okay.start > 1 or not parse.utterance.joined(okay.end) or _praises_then_asks(parse, okay)
        for okay in okays
    )
    return outright or not (parse.unexplained() or (kind == "confirm" and parse.has(*QUESTION_WORDS)))


def _names_another_month(parse: Parse) -> bool:
    """As "yes, the February one" does, of a day in January."""
    months = {
        word
        for index, word in enumerate(parse.words)
        if word in MONTHS and index not in parse.taken
        if word != "may" or parse.utterance.word(index - 1) in ("the", "in")
    }
    if not months:
        return False
    question = parse.question
    cells = [cell for row in question.listed for cell in row.values()]
    meant = set(map(month_of, [*question.confirmed.values(), *cells])) - {""}
    return bool(meant) and not months <= meant


def _only_acknowledges(parse: Parse) -> bool:
    return all(CLOSING.issuperset(parse.words[p.start : p.end]) for p in parse.said(Sense.YES, Sense.OKAY))


def _praises_then_asks(parse: Parse, phrase: Phrase) -> bool:
    """As in "perfect how long will it take". An "okay" or a "right" may only lead in to the question."""
    if parse.words[phrase.start] in CLOSING or parse.question.kind != "confirm":
        return False
    return phrase.start == 0 and phrase.end == _question_start(parse)


def _goes_on(parse: Parse, acts: list[Act]) -> bool:
    """Whether the yes comes with a hedge, or with news that was not understood.

    Punctuation is the recogniser's guess, so it parts nothing from the yes. A question takes nothing back.
    """
    first = parse.said(Sense.YES, Sense.OKAY)[0]
    # Where nothing was asked, nothing can be qualified, and the yes ends with its clause.
    same_clause = parse.utterance.same_clause
    told = [i for i in range(_question_start(parse)) if parse.question.kind or same_clause(i, first.start)]
    for pleasantry in PLEASANTRIES.finditer(parse.utterance.line):
        told = [index for index in told if index not in range(*parse.utterance.place(pleasantry))]
    if any(parse.words[i] in HEDGES and i not in parse.taken for i in told):
        return True
    if parse.question.confirmed and any(parse.words[i] == "add" for i in parse.unexplained()):
        return True
    # A guess at a word is no sign that it was understood.
    if parse.question.confirmed and any(act.get("near") for act in acts):
        return True
    if any(act["act"] != "inform" or not parse.question.confirmed for act in acts):
        return False
    news = [i for i in parse.unexplained() if i in told and parse.words[i] not in ASSENTING]
    things = [i for i in news if not _agrees_with_time(parse, i)]
    narrowed = any(NARROWING.search(" ".join(parse.before(index, 2))) for index in things)
    added = things and ADDING.search(" ".join(parse.words[first.start : things[-1]]))
    # One stray word is let pass after a plain yes, and after praise that it does not run on from.
    apart = not any(same_clause(index, first.start) for index in news)
    firm = bool(parse.said(Sense.YES)) or (apart and not _only_acknowledges(parse))
    return narrowed or bool(added) or len(news) > firm


def _question_start(parse: Parse) -> int:
    """Where a question begins after the yes; or the end of the turn."""
    words, after = parse.words, parse.said(Sense.YES, Sense.OKAY)[0].end
    return next((index for index in range(after, len(words)) if _opens_question(parse, index)), len(words))


def _opens_question(parse: Parse, index: int) -> bool:
    if ASKING.match(" ".join(parse.words[index:])):
        return True
    if parse.utterance.joined(index):
        return False
    marked = ASKED.match(parse.utterance.text, parse.utterance.tokens[index].start)
    return parse.words[index] in INVERTED or bool(marked and parse.words[index] not in REQUESTING)


def _is_to_a_part(parse: Parse, acts: list[Act]) -> bool:
    """Whether the yes leaves out some of what was read back: "Monday's fine", "yes to the dates".

    A plain yes that comes first answers the question, and may go on to repeat a value: "yes, two people".
    """
    confirmed, answers = parse.question.confirmed, parse.said(Sense.YES, Sense.OKAY)
    repeated = {act.get("slot") for act in acts if act["act"] == "inform"}
    asks = _question_start(parse)
    marks = [
        mark for mark in parse.names() if mark.cue.field.goal == parse.question.goal and mark.start < asks
    ]
    covered = repeated | {mark.cue.field.slot.name for mark in marks}
    if all(field.slot.name in covered for field in confirmed) or WHOLLY.search(parse.utterance.line):
        return False
    names = {mark.start for mark in marks}
    texts = " ".join(map(str, confirmed.values())) if len(confirmed) > 1 else ""
    parts = names | {index for index in parse.unexplained() if parse.words[index] in texts.lower().split()}
    parts.update(filter(parse.is_value, range(len(parse.words))) if repeated else ())
    if not parts:
        return False
    first = min(parts)
    before = [each for each in answers if each.start < first]
    # In "yes, four people, that's right", the last words are not about the value before them.
    praises = [
        each
        for each in answers
        if not before or (parse.words[each.start] != "that" and parse.utterance.joined(each.start))
    ]
    if any(0 < each.start - part <= PRAISE_REACH for each in praises for part in parts):
        return True
    if all(CLOSING.issuperset(parse.words[each.start : each.end]) for each in before):
        return bool(repeated)
    link = " ".join(parse.words[before[-1].end : first])
    return bool(SINGLING_OUT.fullmatch(link)) or (
        first in names and not link and parse.utterance.joined(first)
    )


def _agrees_with_time(parse: Parse, index: int) -> bool:
    """As "in the evening" does with 7 pm."""
    word = parse.words[index]
    times = (str(value) for field, value in parse.question.confirmed.items() if field.slot.type == "time")
    return bool(DAY_PART.fullmatch(word)) and any(is_morning(word) == (time < "12") for time in times)


def _has_reservation(parse: Parse) -> bool:
    first = parse.said(Sense.YES, Sense.OKAY)[0]
    # The "if" of "tell me if they have parking" sets no condition.
    free = [
        w
        for i, w in enumerate(parse.words)
        if i not in parse.taken and not (w == "if" and parse.words[i - 1] in ENQUIRING)
    ]
    repairs = [phrase for phrase in parse.said(Sense.REPAIR) if first.start < phrase.start]
    # "Yes, I said yes" and "yes, sorry, that's right" only say it again.
    again = {each.start for each in parse.said(Sense.YES, Sense.OKAY) if each.end == len(parse.words)}
    repairs = [each for each in repairs if each.end not in again or parse.words[each.start] == "make"]
    # "Yes, make it fourteen" changes something even if the new value was not understood.
    changes = any(parse.words[each.start :] != ["sorry"] for each in repairs)
    balks = bool(parse.question.kind and BALKING.search(parse.utterance.line))
    return changes or balks or not RESERVATIONS.isdisjoint(free)
