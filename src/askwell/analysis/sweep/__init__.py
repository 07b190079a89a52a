"""Many runs over a grid of tasks, noise, costs, learners and seeds."""
