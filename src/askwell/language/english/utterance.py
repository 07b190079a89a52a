"""Text as a list of plain words: folded, without hesitations, and with number words as numerals."""

import re
from collections import Counter
from copy import copy
from functools import lru_cache
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from text_to_num import find_numbers

from askwell.task.values import fold

MAX_REPEATS, MAX_FIGURES, MAX_RESTART = 8, 40, 3
NOISES = "(?:noise|unk|inaudible|unintelligible|silence|music|laughter|cough|blank_audio)"
LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f])+"
TOKEN = re.compile(
    rf"""(?P<noise> [\[(<] {NOISES} [\])>] )
      | (?P<word>
            [ap]\.m\b\.? | o[\ "]clock\b | \b(?:uh|mm|mhm)[-\ ](?:huh|hm+)\b | \buh-uh\b
          | \b(?:mr|mrs|ms|dr|st|[^\W\d_])\.(?=\ ?[^\W\d_])
          | \d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?(?!\d)
          | \d\d?h\d\d\b | \d+(?:[.:/-]\d+)*(?:(?:st|nd|rd|th)\b)?
          | {LETTERS}(?:['\u2019]{LETTERS})*
          | [$£€&] | (?<!\S)-(?=\d)
        ) | [,;.!?\n\u2014\u2026] | \ -\ """,
    re.VERBOSE | re.IGNORECASE,
)
COLOUR = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]")  # as a terminal writes it
HESITATION = re.compile(r"u+[hm]+|e+r+m*|e+h+m*|a+h+|h+m+|mm+")
NUMBER_WORD = re.compile(
    r"zero|one|two|three|five|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)(teen|teenth|ty|tieth|th)"
    r"|four|six|seven|eight|twent(y|ieth)|forty|first|second|third|ninth|tenth|eleventh|twelfth"
    r"|hundred|thousand|million|point|and"
)
# In a number or a spelling, these do come twice in a row.
SIGN = re.compile(r".|oh|zero|nought|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\d+")
ENDINGS = {"n't": "not", "'m": "am", "'re": "are", "'ll": "will", "'d": "would", "'ve": "have"}
SPELLINGS = {
    **{f"{verb}nt": f"{verb} not" for verb in ("do", "does", "did", "is", "was", "are", "would", "could")},
    **{f"{word}s": f"{word} is" for word in ("that", "it", "what", "there", "where", "how", "who", "here")},
    **{f"{word}'s": f"{word} is" for word in ("nothing", "everything", "anything", "either", "whatever")},
    **{f"{word}'s": f"{word} is" for word in ("wherever", "whenever", "whichever", "whoever", "anywhere")},
    **{f"{word}'s": f"{word} is" for word in ("he", "she", "name", "surname", "number")},
    **dict.fromkeys(("cant", "cannot"), "can not"),
    **dict.fromkeys(("uhhuh", "mmhm", "mmhmm", "mhm", "mhmm", "mhmhm"), "mhm"),
    **dict.fromkeys(("okay", "okey", "alright"), "ok"),
    **dict.fromkeys(("pls", "plz"), "please"),
    **dict.fromkeys(("thx", "thanx"), "thanks"),
    "wont": "will not",
    "im": "i am",
    "i'd": "i would",
    "ive": "i have",
    "wanna": "want to",
    "gonna": "going to",
    "till": "until",
    "til": "until",
    "uhuh": "nope",
    "&": "and",
    "-": "minus",
    "$": "dollars",
    "£": "pounds",
    "€": "euros",
}


class Token(NamedTuple):
    word: str
    start: int  # in the text
    end: int
    clause: int  # the punctuation marks before it

    def text(self) -> str:
        """With the next two, what text2num asks of a token."""
        return self.word

    def nt_separated(self, previous: Token) -> bool:
        return self.clause != previous.clause and previous.word != "thousand"

    def not_a_number_part(self) -> bool:
        return False


class Utterance:
    def __init__(self, text: str, skip: int = 0, verbatim: bool = False) -> None:
        """`skip` is the number of opening words to leave out. `verbatim` keeps false starts."""
        self.text = text = uncoloured(text)
        tokens, pauses = _tokens(text)
        self.tokens = _with_numerals(tokens if verbatim or not pauses else _fluent(tokens, pauses))[skip:]
        self.words = [token.word for token in self.tokens]
        self.line = " ".join(self.words)
        firsts: dict[int, int] = {}
        # For each word, the first word of its clause.
        self.openings = [firsts.setdefault(token.clause, index) for index, token in enumerate(self.tokens)]

    def is_babble(self) -> bool:
        """Whether it goes round in circles, as a recogniser does on noise, or has too many figures."""
        if len(self.words) <= MAX_REPEATS:
            return False
        figures = sum(word[0].isdigit() for word in self.words)
        pairs = Counter(pair for pair in pairwise(self.words) if not pair[0][0].isdigit() and pair[0] != "oh")
        return figures > MAX_FIGURES or max(pairs.values(), default=0) > MAX_REPEATS

    def respelt(self, words: list[str]) -> Utterance:
        """A copy with these words in place of its own, one for one."""
        other = copy(self)
        other.words, other.line = words, " ".join(words)
        return other

    def word(self, index: int) -> str:
        """The word there, or "" beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def joined(self, index: int) -> bool:
        """Whether there is a word at `index` that follows another with no punctuation between."""
        return 0 < index < len(self.words) and self.openings[index] != index

    def same_clause(self, first: int, second: int) -> bool:
        return self.openings[first] == self.openings[second]

    def span(self, start: int, end: int) -> list[int]:
        """Where these words lie in the text."""
        return [self.tokens[start].start, self.tokens[end - 1].end]

    def written(self, start: int, end: int) -> str:
        return self.text[slice(*self.span(start, end))]

    def place(self, match: re.Match[str]) -> tuple[int, int]:
        """The words that a match in `line` covers."""
        return self.line.count(" ", 0, match.start()), self.line.count(" ", 0, match.end()) + 1


def words_of(text: str) -> list[str]:
    """The words of a value or a name, as they would be in an utterance."""
    return Utterance(text).words or fold(text).split()


def uncoloured(text: str) -> str:
    """With spaces in place of a terminal's codes, so that every word stays where it was."""
    return COLOUR.sub(lambda code: " " * len(code[0]), text) if "\x1b" in text else text


def _tokens(text: str) -> tuple[list[Token], list[int]]:
    """The words, and which of them follow a hesitation."""
    tokens: list[Token] = []
    pauses = []
    clause = 0
    for match in TOKEN.finditer(text):
        if match["word"]:
            words = _plain(match["word"])
            tokens += [Token(word, match.start(), match.end(), clause) for word in words]
            if not words:
                pauses.append(len(tokens))
        elif not match["noise"]:
            clause += 1
    return tokens, pauses


def _fluent(tokens: list[Token], pauses: list[int]) -> list[Token]:
    """Without what is said again after a hesitation: "the twenty, uh, twenty sixth"."""
    for pause in sorted(set(pauses), reverse=True):
        for count in range(min(pause, MAX_RESTART), 0, -1):
            before, after = tokens[pause - count : pause], tokens[pause : pause + count]
            again = [token.word for token in before] == [token.word for token in after]
            if again and not _is_in_string(tokens, pause, count):
                # The second try goes on from where the first began, whatever commas lie between.
                gap = after[0].clause - before[0].clause
                rest = [token._replace(clause=token.clause - gap) for token in tokens[pause:]]
                tokens = tokens[: pause - count] + rest
                break
    return tokens


def _is_in_string(tokens: list[Token], pause: int, count: int) -> bool:
    """Whether the words before a pause may be meant twice: digits, letters, or groups of a long number."""

    def is_figure(token: Token) -> bool:
        return bool(SIGN.fullmatch(token.word)) or token.word.endswith(("ty", "teen"))

    run = [*takewhile(is_figure, reversed(tokens[:pause])), *takewhile(is_figure, tokens[pause:])]
    return len(run) > 4 or all(SIGN.fullmatch(token.word) for token in tokens[pause - count : pause])


@lru_cache(maxsize=20_000)
def _plain(written: str) -> tuple[str, ...]:
    word = fold(written).replace("\u2019", "'")
    if word[:1].isdigit():
        return (re.sub(r"h(?=\d)", ":", word.replace(",", "")),)
    bare = re.sub(r"['\". ]|\b-", "", word)
    if spelling := SPELLINGS.get(word) or SPELLINGS.get(bare):
        return tuple(spelling.split())
    if word.endswith("ish") and NUMBER_WORD.fullmatch(word[:-3]):
        return (word[:-3],)
    if word.endswith("'s") and NUMBER_WORD.fullmatch(word[:-2]):
        return word[:-2], "is"
    for ending, whole in ENDINGS.items():
        if word.endswith(ending):
            return tuple(filter(None, (word.removesuffix(ending), whole)))
    return () if not bare or HESITATION.fullmatch(bare) else (bare,)


def _with_numerals(tokens: list[Token]) -> list[Token]:
    result: list[Token] = []
    for numeric, group in groupby(tokens, lambda token: bool(NUMBER_WORD.fullmatch(token.word))):
        run = list(group)
        done = 0
        for number in find_numbers(run, "en", 0) if numeric else ():
            result += run[done : number.start]
            first, done = run[number.start], number.end
            if first.word in ("hundred", "thousand", "million") and result and result[-1].word == "a":
                first = result.pop()
            result.append(first._replace(word=number.text, end=run[done - 1].end))
        result += run[done:]
    return result
