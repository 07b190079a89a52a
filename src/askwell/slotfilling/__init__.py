"""The slot-filling model: beliefs, moves, the caller, the line and the yardsticks."""
