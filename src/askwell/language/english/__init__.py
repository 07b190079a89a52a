"""The English that is the same in every task: words, stock phrases, numbers, dates and times."""
