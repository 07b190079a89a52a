"""Deciding what each stretch of words is, and which slot each value goes to."""

from collections import defaultdict
from dataclasses import dataclass

from askwell.language.english.phrases import Phrase, Sense, find_phrases
from askwell.language.parsing.guessing import near_mentions
from askwell.language.parsing.lexicon import HINT, WORDING, Field
from askwell.language.parsing.mentions import Mention, find_mentions
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act

# What counts for a slot besides its cues. A cue outweighs the question, and a slot's name the goal in focus.
ASKED, IN_FOCUS, WANTED, SPOKEN = 2.5, 5.0, 9.0, 3.0
TIE = 0.01


@dataclass
class Stretch:
    """Words that are a value, with each slot that they could fill."""

    start: int
    end: int
    mentions: list[Mention]
    denied: bool = False


def segment(parse: Parse) -> list[Stretch]:
    """Share the words among values and stock phrases, longest first. The phrases are left in the parse."""
    mentions = find_mentions(parse)
    phrases = list(find_phrases(parse.utterance))
    free = set(parse.taken)
    stretches = _longest_first(parse, mentions, phrases)
    if parse.lexicon.values.entries and (near := near_mentions(parse)):
        parse.taken = free
        stretches = _longest_first(parse, mentions + near, phrases)
    return stretches


def _longest_first(parse: Parse, mentions: list[Mention], phrases: list[Phrase]) -> list[Stretch]:
    spans: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mention in mentions:
        spans[mention.start, mention.end].append(mention)
    # "No" and "right" answer a read-back even where they are values too.
    consent = (Sense.YES, Sense.OKAY, Sense.NO) if parse.question.kind == "confirm" else ()
    goals = [(start, end) for start, end, topics in parse.topics if end - start > 1 and not topics[0].column]
    ranked: list[tuple[bool, int, int, int, Stretch | Phrase]] = [
        (False, start - end, 1, start, Stretch(start, end, found)) for (start, end), found in spans.items()
    ]
    for phrase in phrases:
        # A goal such as "cancel a booking" is no command.
        if not any(start <= phrase.start and phrase.end <= end for start, end in goals):
            rank = 0 if phrase.sense in consent and phrase.start == 0 else 2
            ranked.append((phrase.alone, phrase.start - phrase.end, rank, phrase.start, phrase))
    stretches, parse.phrases = [], []
    for *_, item in sorted(ranked, key=lambda entry: entry[:4]):
        if parse.is_free(item.start, item.end):
            parse.take(item.start, item.end)
            if isinstance(item, Stretch):
                stretches.append(item)
            else:
                parse.phrases.append(item)
    parse.phrases.sort(key=lambda phrase: phrase.start)
    return sorted(stretches, key=lambda stretch: stretch.start)


def place(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """An `inform` or a `deny` for each value. One mention fills one slot."""
    for previous, stretch in zip([None, *stretches], stretches, strict=False):
        stretch.denied = _is_denied(parse, stretch, previous)
    stretches = _after_repairs(parse, stretches)
    scores = _scores(parse, stretches)
    acts: dict[int, list[Act]] = {}
    filled: set[Field] = set()
    waiting = list(range(len(stretches)))
    while waiting:
        choices = {index: _best(stretches[index], scores[index], filled) for index in waiting}
        index = max(
            waiting, key=lambda index: (len(choices[index]) == 1, scores[index][choices[index][0].field])
        )
        waiting.remove(index)
        best = choices[index]
        if stretches[index].denied:
            acts[index] = [each.field.act("deny", value=value) for each in best for value in each.values]
            continue
        if any(choices[other][0].field is best[0].field and not stretches[other].denied for other in waiting):
            # Two values for the same two slots go in the order said.
            best = best[:1]
        acts[index] = [_inform(parse, best)]
        if len(best) == 1:
            filled.add(best[0].field)
    return [act for index in sorted(acts) for act in acts[index]]


def _is_denied(parse: Parse, stretch: Stretch, previous: Stretch | None) -> bool:
    utterance, question = parse.utterance, parse.question
    start = stretch.start
    if (
        previous
        and previous.denied
        and set(parse.words[previous.end : start]) - {"the", "in", "a"} in ({"or"}, {"nor"})
    ):
        return True
    if any(
        0 <= phrase.start - stretch.end <= 1 and utterance.word(stretch.end) in ("is", "was")
        for phrase in parse.said(Sense.WRONG)
    ):
        return True
    if (negator := parse.negator(start)) is not None:
        within = [phrase for phrase in parse.phrases if phrase.start <= negator < phrase.end]
        if all(
            phrase.alone or phrase.sense in (Sense.REPAIR, Sense.ALL) or phrase.end - phrase.start == 1
            for phrase in within
        ):
            _drop_phrases(parse, negator - 3, start, (Sense.ANY,))
            _drop_phrases(parse, negator, negator + 1, (Sense.NO, Sense.REPAIR))
            parse.take(negator, negator + 1)
            return True
    if utterance.word(start - 1) != "no" or not utterance.joined(start):
        return False
    # Without punctuation, "no Thai" is "no, Thai" wherever there is something else to say no to.
    spoken = any(question.spoken.get(mention.field) in mention.values for mention in stretch.mentions)
    opening = all(word in ("no", "oh", "sorry", "well") for word in parse.words[:start])
    answers = question.spoken or question.kind != "request" or any(field.truths for field in question.asked)
    repairs = previous and previous.end == start - 1 and _shared(previous, stretch)
    listed = stretch.mentions[0].field.slot.type == "choice" and not stretch.mentions[0].field.counts
    if listed and (spoken or not (repairs or (opening and answers))):
        _drop_phrases(parse, start - 1, start, (Sense.NO,))
        return True
    return False


def _drop_phrases(parse: Parse, start: int, end: int, senses: tuple[Sense, ...]) -> None:
    parse.phrases = [p for p in parse.phrases if not (p.sense in senses and p.start < end and start < p.end)]


def _shared(first: Stretch, second: Stretch) -> bool:
    return not {each.field for each in first.mentions}.isdisjoint(each.field for each in second.mentions)


def _after_repairs(parse: Parse, stretches: list[Stretch]) -> list[Stretch]:
    """ "To Porto, sorry, Ghent" is one value, with the first one's cue; "Porto or Ghent" one with two readings."""
    kept: list[Stretch] = []
    for stretch in stretches:
        previous = kept[-1] if kept else None
        if previous and _shared(previous, stretch) and not previous.denied and not stretch.denied:
            between = parse.words[previous.end : stretch.start]
            repairs = [
                p for p in parse.said(Sense.REPAIR, Sense.NO) if previous.end <= p.start < stretch.start
            ]
            earlier = {mention.field: mention for mention in previous.mentions}
            own = max(stretch.mentions, key=lambda mention: mention.evidence)
            same = own.evidence < HINT or own.field is max(previous.mentions, key=lambda m: m.evidence).field
            either = between[:1] == ["or"] and len(between) <= 3
            if same and (repairs or either or (between in ([], ["the"]) and _same_value(previous, stretch))):
                kept.pop()
                parse.phrases = [phrase for phrase in parse.phrases if phrase not in repairs]
                stretch.mentions = [mention for mention in stretch.mentions if mention.field in earlier]
                for mention in stretch.mentions:
                    mention.evidence = max(mention.evidence, earlier[mention.field].evidence)
                    if either and not repairs:
                        mention.values = list(dict.fromkeys(earlier[mention.field].values + mention.values))
        kept.append(stretch)
    return kept


def _same_value(first: Stretch, second: Stretch) -> bool:
    return first.mentions[0].values == second.mentions[0].values


def _scores(parse: Parse, stretches: list[Stretch]) -> list[dict[Field, float]]:
    question = parse.question
    order = {name: index for index, name in enumerate(parse.lexicon.goals)}
    here = order.get(question.goal or "", 0)
    meant = any(parse.words[phrase.end - 1] in ("meant", "said") for phrase in parse.said(Sense.REPAIR))
    objects = meant or parse.said(Sense.NO, Sense.WRONG, Sense.REPAIR)
    scores: list[dict[Field, float]] = []
    for stretch in stretches:
        scores.append({})
        for mention in stretch.mentions:
            field = mention.field
            score = mention.evidence + mention.fit - mention.near
            score += IN_FOCUS * (field.goal == question.goal) + WANTED * (field.goal == parse.wanted)
            # Of other goals, the next one is the likeliest.
            score -= 2 * TIE * ((order[field.goal] - here) % len(order))
            score += ASKED * (
                field in question.asked and (question.kind != "request" or "meant" not in parse.words)
            )
            if question.spoken.get(field) in mention.values:
                score += SPOKEN if stretch.denied or field in question.confirmed else 0
            elif field in question.echoed and objects:
                score += SPOKEN
            scores[-1][field] = max(score, scores[-1].get(field, score))
    for index, stretch in enumerate(stretches):
        for other in (index - 1, index + 1):
            if not 0 <= other < len(stretches) or not _shared(stretch, stretches[other]) or stretch.denied:
                continue
            if stretches[other].denied:
                # "Ghent, not Porto": the new value takes the old one's place.
                replaced = max(scores[other], key=lambda field: scores[other][field])
                if replaced in scores[index]:
                    scores[index][replaced] += SPOKEN
            elif other > index and parse.words[stretch.end : stretches[other].start] in (["to"], ["until"]):
                for field in scores[index]:
                    scores[index][field] += WORDING * (field.side == "beginning")
    return scores


def _best(stretch: Stretch, scores: dict[Field, float], filled: set[Field]) -> list[Mention]:
    """The best slots for a value. If its first choice is filled, it moves on only where it has reason to."""
    first = max(stretch.mentions, key=lambda mention: scores[mention.field])
    mentions = [
        mention
        for mention in stretch.mentions
        if (stretch.denied or mention.field not in filled)
        and (mention.field.goal == first.field.goal or mention.evidence >= HINT)
    ] or [first]
    top = max(scores[mention.field] for mention in mentions)
    best = {mention.field: mention for mention in reversed(mentions) if scores[mention.field] > top - TIE}
    ordered = list(reversed(best.values()))
    spoken = [str(value) for value in ordered[0].values]
    return [
        m for m in ordered if m.field.goal == ordered[0].field.goal and list(map(str, m.values)) == spoken
    ]


def _inform(parse: Parse, best: list[Mention]) -> Act:
    mention = best[0]
    act: Act = {"act": "inform", "goal": mention.field.goal}
    if len(best) > 1 and not mention.partial:
        # Which slot is asked first; the likelier reading stands in until it is read back.
        act |= {"slots": [each.field.slot.name for each in best], "value": mention.values[-1]}
    elif len(mention.values) > 1:
        act |= {"slot": mention.field.slot.name, "values": mention.values}
    else:
        act |= {"slot": mention.field.slot.name, "partial" if mention.partial else "value": mention.values[0]}
    if "value" in act and (mention.near or len(mention.values) > 1):
        act["near"] = True
    return act | {"span": parse.utterance.span(mention.start, mention.end)}
