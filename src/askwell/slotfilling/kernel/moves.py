"""The moves that the agent chooses among: a question, with none, some or all of the new values echoed."""

import numpy as np

OPEN, REQUEST, NARROW, OFFER_ONE, OFFER_TWO, OFFER_THREE = range(6)
CONFIRM_ALL, CONFIRM_DOUBTFUL, CONFIRM_ONE, SELECT, ASK_AGAIN, WHICH = range(6, 12)
RELAX_USEFUL, RELAX_FIRST, NOMATCH, FINISH, HANDOFF, REPEAT, PROPOSE = range(12, 19)
QUESTIONS = 19

ECHO_NONE, ECHO_DOUBTFUL, ECHO_ALL = range(3)
ECHOING = 6  # the questions before this one come with a choice of echo
MOVES = QUESTIONS + 2 * ECHOING

# The first moves are the bare questions; the rest are the first six again, with each kind of echo.
QUESTION_OF = np.array([*range(QUESTIONS), *range(ECHOING), *range(ECHOING)])
ECHO_OF = np.array([ECHO_NONE] * QUESTIONS + [ECHO_DOUBTFUL] * ECHOING + [ECHO_ALL] * ECHOING)

_QUESTION_NAMES = (
    "ask openly",
    "ask the next slot",
    "ask the slot that narrows most",
    "offer one row",
    "offer two rows",
    "offer three rows",
    "read back all",
    "read back the doubtful",
    "confirm the weakest",
    "ask which of two",
    "ask again",
    "ask which is wrong",
    "relax a slot that helps",
    "relax the first slot",
    "say that nothing matches",
    "finish",
    "hand over",
    "repeat the question",
    "ask for consent",
)
_ECHO_NAMES = ("", "echo the doubtful, ", "echo all, ")
NAMES = tuple(_ECHO_NAMES[e] + _QUESTION_NAMES[q] for q, e in zip(QUESTION_OF, ECHO_OF, strict=True))
