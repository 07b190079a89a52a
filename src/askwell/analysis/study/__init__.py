"""Studies with people: their design, their folder and their report."""
