"""Tables, JSON and progress bars. Users' text is printed as it is, never read as markup."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager


def print_json(content: object) -> None:
    print(json.dumps(content, allow_nan=False), flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, title=title or None, box=box.SIMPLE_HEAD, title_justify="left")
    console = Console(markup=False, highlight=False, emoji=False)
    for row in rows:
        table.add_row(*map(str, row))
    for place, column in enumerate(table.columns):
        column.justify = "right" if place else "left"
        # A long line is better than a figure or a name that is cut short.
        words = " ".join(map(str, (column.header, *column.cells))).split()
        column.min_width = max(map(cell_len, words), default=0)
    console.width = max(console.width, sum((column.min_width or 0) + 3 for column in table.columns) + 1)
    console.print(table, crop=False)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yields `report(what, share done)`, which draws on standard error if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        line = bar.add_task("", total=1.0, visible=False)
        yield lambda what, share: bar.update(line, description=what, completed=share, visible=True)
