"""Yes, no, and the commands that work at every question."""

from askwell.language.phrases import Phrase, Sense
from askwell.language.scene import CHANGING, Scene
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
RESERVATIONS = frozenset({"but", "except", "although", "though", "however", "unless", "if", "instead", "apart", "say"}) | CHANGING
AROUND_ALONE = frozenset(
    "i a an the to can could would you me need want like get some is it that just and so then let us am have".split()  # noqa: SIM905
)


def drop_misplaced(scene: Scene, has_values: bool) -> None:
    """Forget the phrases that have their sense only alone, if more was said: "help me find a room"."""
    stock = {index for phrase in scene.phrases for index in range(phrase.start, phrase.end)}
    rest = [index for index, word in enumerate(scene.words) if index not in stock and word not in AROUND_ALONE]
    tokens = scene.utterance.tokens

    def stands(phrase: Phrase) -> bool:
        if phrase.sense in COMMANDS:
            return not rest and not has_values and not any(p.sense in (Sense.YES, Sense.ANY) for p in scene.phrases)
        clause = tokens[phrase.start].clause
        beside = [index for index in range(len(tokens)) if tokens[index].clause == clause and index not in stock]
        own = [p for p in scene.phrases if tokens[p.start].clause == clause and p.start > phrase.start]
        return not beside and all(p.sense in (Sense.FILLER, phrase.sense) for p in own)

    misplaced = [phrase for phrase in scene.phrases if phrase.alone and not stands(phrase)]
    for phrase in misplaced:
        scene.phrases.remove(phrase)
        scene.taken.difference_update(range(phrase.start, phrase.end))


def commands(scene: Scene, acts: list[Act]) -> list[Act]:
    question = scene.question
    names = [
        COMMANDS[phrase.sense]
        for phrase in scene.phrases
        if phrase.sense in COMMANDS and not _is_refused(scene, phrase)
    ]
    kinds = {act["act"] for act in acts}
    # With a value or a detail, "never mind", "another" and "say again" are about that.
    spare = {"cancel"} if "inform" in kinds else set()
    spare |= {"repeat"} if "request" in kinds else set()
    spare |= {"more"} if any(act["act"] == "deny" and "value" not in act for act in acts) else set()
    spare |= {"more"} if question.kind not in ("offer", "") and (acts or question.kind == "menu") else set()
    names = [name for name in names if name not in spare]
    finished = scene.said(Sense.FINISHED) or (
        question.kind == "menu" and (polarity(scene) is False or "that is it" in scene.utterance.line)
    )
    if finished and question.kind in ("menu", "") and not acts:
        names.append("bye")
    return [{"act": name} for name in dict.fromkeys(names)]


def _is_refused(scene: Scene, phrase: Phrase) -> bool:
    negator = scene.negator(phrase.start)
    return negator is not None and not any(p.start <= negator < p.end and not p.alone for p in scene.phrases)


def polarity(scene: Scene) -> bool | None:
    """Yes, no, or neither. "Yes, sorry, no" is a no, and so is any mixture that is not put right."""
    if scene.said(Sense.UNSURE):
        return None
    answers: list[tuple[Phrase, bool]] = []
    for phrase in scene.said(Sense.YES, Sense.OKAY, Sense.NO, Sense.WRONG):
        if phrase.sense in (Sense.NO, Sense.WRONG):
            if _is_answer(scene, phrase):
                answers.append((phrase, False))
        elif scene.negator(phrase.start) is not None and _is_refused(scene, phrase):
            answers.append((phrase, False))
        elif phrase.sense is Sense.YES or _is_okay(scene, phrase):
            answers.append((phrase, True))
    if not answers:
        return None
    last, said_yes = answers[-1]
    repaired = any(answers[0][0].end <= p.start < last.start for p in scene.said(Sense.REPAIR))
    return said_yes if repaired else all(yes for _, yes in answers)


def _is_answer(scene: Scene, phrase: Phrase) -> bool:
    """A "no" in mid-sentence only counts something: "with no changes"."""
    if scene.words[phrase.start : phrase.end] != ["no"]:
        return phrase.sense is Sense.NO or scene.negator(phrase.start) is None
    after_yes = any(other.end <= phrase.start for other in scene.said(Sense.YES))
    counts = scene.utterance.joined(phrase.end) and phrase.end not in scene.taken
    opens = not scene.utterance.joined(phrase.start) or phrase.start - 1 in scene.taken
    return not counts or (opens and not after_yes)


def _is_okay(scene: Scene, phrase: Phrase) -> bool:
    """ "Good" is a yes at the start of a clause or at its end, and not in "a good time"."""
    if "mhm" in scene.words and phrase.end - phrase.start == 1:
        return False
    utterance = scene.utterance
    opens = not utterance.joined(phrase.start) or phrase.start - 1 in scene.taken
    closes = not utterance.joined(phrase.end) or phrase.end in scene.taken
    if phrase.end - phrase.start > 1:
        return True
    if scene.words[phrase.start] in ("ok", "sure") and opens:
        return True
    return closes and (opens or utterance.word(phrase.start - 1) in ("is", "are", "be", "all"))


def yes_or_no(scene: Scene, acts: list[Act]) -> list[Act]:
    """What a yes or a no does at this question, given the rest of the turn."""
    question = scene.question
    said_yes = polarity(scene)
    kinds = {act["act"] for act in acts}
    field = question.requested
    if field and field.truths:
        if said_yes is None or any(act.get("slot") == field.slot.name for act in acts) or _corrects(scene, acts):
            return []
        phrase = scene.said(Sense.YES, Sense.OKAY, Sense.NO, Sense.WRONG)[0]
        if not (phrase.sense is Sense.WRONG and question.echoed):
            return [field.act("inform", value=field.truths[said_yes], span=scene.utterance.span(*phrase[:2]))]
    if field and field.slot.type == "text" and field.slot.any and said_yes is False and not acts:
        return [field.act("inform", value=ANY)]
    if said_yes is None and question.kind == "propose" and scene.said(Sense.FINISHED):
        said_yes = False
    if question.kind == "menu" or "choose" in kinds or any(act["act"] == "deny" and "slot" in act for act in acts):
        return []
    if question.kind == "confirm" and _corrects(scene, acts):
        return [{"act": "deny"}]
    if said_yes:
        return [{"act": "affirm"}] if _consents(scene, acts) else []
    if said_yes is None or (question.kind in ("request", "select", "which") and "inform" in kinds):
        return []
    if question.kind == "request" and len(question.echoed) == 1:
        [(echoed, value)] = question.echoed.items()
        return [echoed.act("deny", value=value)]
    return [{"act": "deny"}]


def _corrects(scene: Scene, acts: list[Act]) -> bool:
    """Whether the turn changes a value that the agent has just said."""
    return any(
        act["act"] == "inform"
        and act["goal"] == field.goal
        and field.slot.name in act.get("slots", [act.get("slot")])
        and value not in act.get("values", [act.get("value")])
        for field, value in scene.question.spoken.items()
        for act in acts
    )


def _consents(scene: Scene, acts: list[Act]) -> bool:
    """A yes with a reservation is none, and a mere "okay" must be nearly all that was said."""
    kind, kinds = scene.question.kind, {act["act"] for act in acts}
    if scene.said(Sense.WAIT) or kinds & {"cancel", "restart", "human", "repeat", "help", "more"}:
        return False
    words = [word for index, word in enumerate(scene.words) if index not in scene.taken]
    if kind in ("confirm", "offer", "") and (not RESERVATIONS.isdisjoint(words) or "not" in words):
        return False
    if kind == "offer" and any(act["act"] in ("inform", "request") and act["goal"] == scene.question.goal for act in acts):
        return False
    if scene.said(Sense.YES):
        return kind not in ("request", "select", "which") or not acts
    if scene.utterance.text.rstrip().endswith("?") and len(scene.words) <= 2:
        return False
    if kind in ("request", "select", "which"):
        return not acts and not scene.unexplained()
    outright = any(p.end - p.start > 1 or not scene.utterance.joined(p.end) for p in scene.said(Sense.OKAY))
    return outright or not scene.unexplained()
