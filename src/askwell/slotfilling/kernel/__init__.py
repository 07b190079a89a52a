"""The compiled part of the slot-filling model. It reads a task as arrays, so no task recompiles it."""
