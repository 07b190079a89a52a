"""Information state, update rules, subtasks, machines, and the loop that runs them."""
