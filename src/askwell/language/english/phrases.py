"""The stock phrases of English conversation, which mean the same in every task."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from askwell.language.english.utterance import Utterance


class Sense(Enum):
    YES = auto()
    OKAY = auto()  # a yes only where little else is said
    NO = auto()
    WRONG = auto()  # a no that may be about a slot
    UNSURE = auto()
    WAIT = auto()
    ANY = auto()
    ALL = auto()
    FINISHED = auto()
    REPAIR = auto()  # what follows replaces what came before
    FILLER = auto()
    SOONEST = auto()
    MORE = auto()
    REPEAT = auto()
    HELP = auto()
    BACK = auto()
    RESTART = auto()
    CANCEL = auto()
    HUMAN = auto()
    BYE = auto()


class Phrase(NamedTuple):
    start: int
    end: int
    sense: Sense
    alone: bool  # it has this sense only where the turn says nothing else


GOOD = (
    "(good|great|fine|perfect|ok|right|excellent|wonderful|lovely|nice|cool|awesome|fantastic|ideal|accurate"
    "|brilliant|grand|super|handy|useful|helpful)"
)
THAT = "(that|this|it|everything|all|they|those)"
PERSON = (
    "(person|human|human being|agent|operator|representative|advisor|manager|member of staff|receptionist"
    "|supervisor)"
)

# Patterns are separated by commas. (a|b) is a choice, [a|b] an optional one, and a leading ^ sets `alone`.
PATTERNS = {
    Sense.YES: """
        yes, yeah, yep, yup, yea, yah, yeh, yess, yse, ya, aye, ^y, correct, affirmative, of course,
        confirmed, i confirm, confirm (it|that|this), confirm (the|my) (booking|order|reservation),
        i agree, agreed, go ahead, go for it, please do, exactly what i (said|want|wanted|need),
        sure thing, (spot|bang) on, you (got|have got|have) it [right], you are right, you bet, ^why not,
        ^true, by all means, (that|this|it|everything) is [all|exactly|quite] (right|correct),
        that is the exact thing,
        that is [exactly|just] (the 1|what i want|what i wanted|what i need|what i needed|what i said),
        (sounds|looks|seems) correct, i accept, (i|we) will (take|try) (it|that|this) [1],
        [that is] right on the money,
        ^[i] do not see why not, lets (do|go with) (it|that|this),
        ^[just|please] (do|book|reserve) (it|that)""",
    Sense.OKAY: f"""
        ok, sure, right, all right, fine, good, great, perfect, excellent, wonderful, lovely, cool,
        brilliant, grand, smashing, super, absolutely, certainly, [like to|want to] confirm, no worries,
        ^[i] suppose, ^i guess, ^if (i have to|i must|possible|you can|you have 1|there is 1 [going]),
        ^(might|may) as well,
        ^preferably, ^(i|we) [will|would|do] need (1|it), {THAT} will have to do, awesome, fantastic,
        exactly, definitely, indeed, precisely, ^deal, proceed, nothing [is] wrong, fine (by|with) me,
        not a problem, that right, ^k, ^go on [then], (very|all) good, no problem,
        {THAT} (is|are|will be|would be|should be) [just|very|all|really] {GOOD},
        [{THAT}] works [for me], (sounds|sound|looks|seems) [very|really|just|about] {GOOD},
        {THAT} (will|would|should) (work|do), [{THAT}] suits me, i (like|love) (it|that|this) [1],
        i would (like|love) that, ^i would (like|love) to, ^if you must, right you are, ok dokey,
        accurate, ^(that|this) 1, lovely (job|stuff|jubbly),
        ^(i|we) (do|would|am|are|will|have), ^(he|she|they) (is|are|does|do|has|have), ^it is,
        ^there (is|are),
        ^that is it, ^i (think|guess|suppose) so, ^i think i (am|do|have), ^[i am] afraid so""",
    Sense.NO: """
        no, nope, nah, ^n, negative, not (really|quite|exactly|at all|now|yet|right now|today|this time),
        not (at|for) (this|the) (time|moment), not (for|just) (now|yet),
        not (interested|necessary|needed), no way, no need,
        (absolutely|certainly|definitely|of course|probably|rather|better|maybe) not, i do not think so,
        ^(he|she|it|they|there) (is|are|does|do|has|have) not [been],
        ^[i|we] (do|would|am|are|will|have) not, ^[maybe|perhaps] later, (maybe|perhaps) (later|another time),
        do not (book|do|want|like|need|confirm|reserve|send|order|buy) (it|that|this|them|those|these|either),
        neither [of (them|those|these)|1], none of (them|those|these|that), ^none, ^false,
        ^not (that|this) [1], (that|this|it) (does|will|would) not (work|do|suit), i will pass,
        changed my mind, do not (want|wish|need) to,
        ^[i|we] (do not need|will not need|will not be needing) (1|it|any|that),
        already (have|has|got|have got) (1|it), not (need|use|want) 1,
        not think (i|we|he|she|they) [will] (need|needs|want|wants) (1|it), ^never,
        ^it does not (need|have) to [be], ^not, not a chance,
        ^(i|we) do not think (i|we) (do|will|would), do not bother,
        (will not be|is not) (necessary|needed), (have|have got|got) (my|our) own, ^without,
        (can|will) (do|manage) without, ^[i|we] (do not have|have not got) any, ^not any, i will leave it,
        can not (make|do|manage) (it|that) [1|time|day], rather you did not, [i am] afraid not""",
    Sense.WRONG: """
        wrong, incorrect, (mistake|error), not [quite|all|exactly] (right|correct|ok|good|fine), no good,
        not what i (said|want|wanted|meant|asked for), i (did not|never) say that, misheard,
        misunderstood, that is not it, too (early|late|soon|far|many|few|much),
        (does|will|would) not (work|suit), (to|you|please) correct, too (big|small|dear), not happy""",
    Sense.UNSURE: """
        not [really|quite|so|too|entirely] (sure|certain), unsure, do not [really] know, dunno,
        no (idea|clue), (can|do) not (remember|say|tell|decide), ^maybe, ^perhaps, ^possibly, ^probably,
        never (know|remember), (yes|yeah) for (now|the moment),
        [it] depends, is (that|this|it) [all] (right|correct|ok|fine|good), i doubt,
        i (forgot|forget|have forgotten),
        none of your business, (rather|prefer) not [to] (say|tell you), same as (before|last time|usual),
        [already] told you [already], you already (have|know), you should [already] have (it|that),
        same as my""",
    Sense.WAIT: """
        (hold|hang) on [a 2nd|a minute], wait, [just|wait|give me] (a|1) (moment|sec),
        (just|wait|give me) (a|1) (minute|2nd), 1 2nd, ^1 minute,
        let me [just] (think|see|check|double check|look|ask), (have|need) (to|a) think,
        bear with me, just a tick, hold the line, give me (2|a couple of|a few) (minutes|seconds),
        ^2 (seconds|secs|ticks), think (about it|it over), 1 more (thing|question), ^about that,
        let you know, can hear you, ^yes hello,
        (can|do) you hear me, are you [still] there, still (here|there), who is (this|asking|speaking),
        are you a (robot|machine|computer|bot), this is (stupid|ridiculous|useless), shut up""",
    Sense.ANY: """
        (do|does) not [really|much] (mind|care|matter), not (matter|care), never mind (the|about),
        no [particular|real|strong|specific|special] (preference|preferences), whatever, what ever,
        ^matter, whichever, wherever,
        (do not have|have not got) (a|any) [particular] (preference|preferences), whenever, any,
        anything, anywhere, anytime, anyone, anybody, whoever, either [1|way], no matter,
        makes no difference, not make (a|any) difference, as you (like|wish), ^everywhere, ^you tell me,
        ^skip [it|that|this], up to you, leave (it|that) to you,
        not [too|that|really|very] (fussed|fussy|particular|bothered|picky|important|worried|concerned),
        not [really] an issue, no (limit|maximum|minimum|budget|object),
        you (choose|pick|decide), surprise me, all the same, (i am|we are) (easy|flexible), dontcare,
        (nothing|not) in particular, regardless, irrelevant, unimportant""",
    Sense.ALL: "^(both|all) [of (them|it|those)], ^everything",
    Sense.FINISHED: """
        (that|this) (is|will be|would be|was|should be) (all|everything) [i need|i needed] [today|for
        today],
        that (is|will be) it [for today|for now], nothing (else|more),
        (i am|we are) [all] (done|finished|set|good|ok|fine),
        (i am|we are|you are) all right, you are ok, all i (need|needed|want|wanted), ^nothing, ^done""",
    Sense.REPAIR: """
        sorry, i (mean|meant|said), actually, make (it|that), rather, instead, correction, oops,
        my mistake, scratch that, on 2nd (thought|thoughts), no wait""",
    Sense.FILLER: """
        please, thanks [a lot|1000000|so much|very much], thank you [so much|very much], cheers, hello, hi,
        hey, mhm, oh, good (morning|afternoon|evening), well, you know, i see, tell me more about,
        for [all] (your|the) (help|assistance) [today],
        nothing (to|needs) (change|changing), (do not|no) need to change anything,
        right (now|away), as well, oh (dear|god|gosh), (1st|to start) of all,
        (thanks|thank you) for (watching|listening)""",
    Sense.SOONEST: """
        asap, a s a p, as (soon|early|quick|quickly|fast) as (possible|you can|i can|we can), straight away,
        [the] (earliest|soonest|1st|next) (available|possible), ^the (earliest|soonest),
        the (earliest|soonest) (you have|you can do)""",
    Sense.MORE: """
        (anything|something|what|anywhere|somewhere|someone|anyone|where|who) else,
        (any|some) (other|others|more), another [1], other (options|option|choices|ones|suggestions),
        others, (alternative|alternatives), ^other, (something|anything) different, a different 1,
        more (options|choices|results), (show|tell|give) me more, ^more, ^[the] next [1],
        (1|any|anything) after (that|this) [1],
        keep (looking|going), what other, (are there|find|show|find me|show me) other""",
    Sense.REPEAT: """
        repeat [that|it], say (that|it) again, say again, come again, pardon [me],
        what (did you say|was that), (did|could|can) not (hear|catch|get) (that|you|it), 1 more time,
        once more, ^again, ^what, ^huh, (did|could|can) not (hear|catch), ^i beg your pardon, ^excuse me,
        what was the question, what were (they|those|the options) [again], (can|could) you confirm,
        (say|read) (the|that) [last|1st|middle] (bit|part) again, read (it|that) (back|again),
        (speak|talk) (up|louder|slower|slowly|more slowly), slow down, (you are|it is) breaking up""",
    Sense.HELP: """
        ^help [me], what (can|should|do) i say, what are (my|the) (options|choices), i do not understand,
        what do you mean, i am (confused|lost|stuck), do not know what to say, how does (this|it) work,
        what can you do, ^what (do|have) you (have|got|offer|recommend|suggest),
        ^what is (there|available), ^options""",
    Sense.BACK: """
        ^[can we|could we|lets] go back [a step|1 step|a question|1 question|1], ^undo [that],
        ^[go back to] [the] (previous|last) question""",
    Sense.RESTART: """
        (start|begin) [all] (again|over|over again|afresh),
        (start|begin) from (scratch|the beginning|the top), restart, ^reset,
        back to the (start|beginning)""",
    Sense.CANCEL: """
        cancel [it|this|that|everything], never mind, nevermind, forget [about] (it|that|this), ^stop,
        ^abort, call it off, ^scrap (it|that), ^leave it, do not want it (anymore|any more)""",
    Sense.HUMAN: f"""
        (speak|talk|speaking|talking) (to|with) [a|an|the|some|your] [real|live]
        ({PERSON}|someone|somebody|staff),
        (someone|somebody|anyone) i can (speak|talk) (to|with), (real|live|actual) {PERSON}, operator,
        representative, human [being], ^{PERSON}, ^(somebody|someone),
        customer (service|services|support), put me through, (transfer|connect) me, ^reception,
        not want to (speak|talk) (to|with) a (robot|machine|computer|bot)""",
    Sense.BYE: """
        bye, goodbye, good bye, bye bye, ^see you, see you (later|soon), hang up, ^quit, ^exit, ^good night,
        have a (good|nice|great) (day|evening|night|1), i (have|got|have got) to go now, ^gotta go,
        cheerio, (i will|can i|let me) (call|ring|phone) [you] (back|later|back later)""",
}

INNERMOST = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


def find_phrases(utterance: Utterance) -> Iterator[Phrase]:
    """Every stock phrase, overlapping ones included. None runs over a punctuation mark."""
    for start, word in enumerate(utterance.words):
        node, end = _TREE.get(word), start + 1
        while node:
            if None in node:
                yield Phrase(start, end, *node[None])
            node, end = node.get(utterance.words[end]) if utterance.joined(end) else None, end + 1


def _tree() -> dict:
    """Word by word; the key None holds the sense of the phrase that ends there."""
    tree: dict = {}
    for sense, patterns in PATTERNS.items():
        for pattern in map(str.strip, patterns.split(",")):
            for phrase in _expand(pattern.removeprefix("^")):
                node = tree
                for word in phrase.split():
                    node = node.setdefault(word, {})
                node.setdefault(None, (sense, pattern.startswith("^")))
    return tree


@cache
def _expand(pattern: str) -> frozenset[str]:
    group = INNERMOST.search(pattern)
    if not group:
        return frozenset([pattern])
    options = group[1].split("|") + [""] * group[0].startswith("[")
    before, after = pattern[: group.start()], pattern[group.end() :]
    return frozenset().union(*(_expand(before + option + after) for option in options))


# Built on import, so that no caller waits for it.
_TREE = _tree()
