"""The kinds of act that the agent hears."""

INFORM, AFFIRM, DENY, CHOOSE, REQUEST, WANT, MORE = range(7)
REPEAT, HELP, RESTART, CANCEL, HUMAN, BYE, ASIDE = range(7, 14)

OBJECT = 14  # a `deny` that names a slot, and maybe a value
INVALID = 15  # a value that the slot does not allow
WHICH_SLOT, WHICH_VALUE = 16, 17  # one act for each slot that a value may be for, or each value for a slot

COMMITTED, PENDING, FAILED, REJECTED = range(18, 22)  # not the caller's: the verdict on a commit
