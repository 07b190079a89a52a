"""One module for each command, named after it, with a `command` to run."""
