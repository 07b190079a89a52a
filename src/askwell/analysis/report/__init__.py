"""One self-contained page of the results for a task."""
