"""The kinds of act that the agent says. Each is named as in a reply, but for the open question."""

OPEN, REQUEST, CONFIRM, SELECT, WHICH, RELAX, PROPOSE, MENU, OFFER = range(9)
ECHO, TELL, INVALID, NOMATCH, DONE, PENDING, FAILED, HANDOFF, GREET, SORRY, BYE = range(9, 20)
