"""A caller's turn, as a line for people to read."""

from askwell.task.acts import Act, Turn


def shown(turn: Turn) -> str:
    if "nbest" in turn:
        return shown(turn["nbest"][0]) if turn["nbest"] else "(silence)"
    if "dtmf" in turn:
        return f"(keys {turn['dtmf']})"
    acts = ", ".join(map(_act, turn.get("acts", ())))
    return turn.get("text") or f"({acts or 'silence'})"


def _act(act: Act) -> str:
    fields = [act["act"], act.get("goal") if act["act"] == "want" else act.get("slot"), act.get("value")]
    return " ".join(str(field) for field in fields if field is not None)
