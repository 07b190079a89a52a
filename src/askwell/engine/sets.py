"""Small sets, of options or of slots, as the bits of a whole number."""

from askwell.engine.compiling import inlined


@inlined
def size(bits: int) -> int:
    count = 0
    while bits:
        count, bits = count + 1, bits & (bits - 1)
    return count


@inlined
def lowest(bits: int) -> int:
    """The place of the first member. There must be one."""
    return size((bits & -bits) - 1)
