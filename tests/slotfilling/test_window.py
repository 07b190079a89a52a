import numpy as np

from askwell.engine.memory import new
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.window import Acts, columns, packing


def test_acts_are_read_and_written_where_the_kernel_has_them():
    record, acts = new(w.ACTS), [(1, 2, 3, 4.5, 0.25, True, False), (6, -1, -1, w.ANY, -1.0, False, True)]
    Acts(record).write(acts)
    assert record["acts"][: record["count"]].tolist() == Acts(record).read() == acts


def test_named_fields_are_found_past_nested_records_and_padding():
    slots = np.zeros(2, w.SLOT)
    slots["candidates"]["weight"][1, 3], slots["preset"][1] = 0.75, 7
    columns(slots).confirmed[1] = True
    blank, (*candidates, confirmed, preset) = packing(
        w.SLOT, "candidates", "confirmed", "preset"
    ).iter_unpack(slots.tobytes())
    assert not any(blank) and (candidates[-2], confirmed, preset) == (0.75, True, 7)
