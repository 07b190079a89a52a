"""Makes the runs of a grid, on all cores or on a Dask cluster, and keeps each result as it comes."""

import asyncio
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib

from askwell.analysis.spreadsheets import write_csv
from askwell.analysis.sweep.grid import Grid, Point, lay_out
from askwell.analysis.sweep.results import Row, write_plot
from askwell.analysis.sweep.runs import VERSION, Result, Run, perform
from askwell.errors import AskwellError, require
from askwell.files import write_whole
from askwell.learning.methods import Method
from askwell.slotfilling.training import Progress

PATIENCE = 3  # seconds, for a scheduler to answer


def sweep(
    grid: Grid,
    folder: str | Path,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda what, share: None,
) -> list[Row]:
    """A row for each point of the grid, which also go to results.csv and results.png in the folder.

    Runs that the folder already holds, for the same inputs and code, are not made again.
    """
    points, folder = lay_out(grid), Path(folder)
    runs = {run.key: run for point in points for run in (_start(point.run), point.run) if run}
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    results = {key: result for key in runs if (result := _read(_path(folder, key)))}

    with _workers(jobs, scheduler) as parallel:
        # Methods come second, since they begin from thresholds that another run tunes.
        for methods in (False, True):
            due = [run for key, run in runs.items() if key not in results and bool(_start(run)) == methods]
            starts = [results[start.key] if (start := _start(run)) else None for run in due]
            progress(f"{len(results):,} of {len(runs):,} runs", len(results) / len(runs))
            for key, result in (
                parallel(map(joblib.delayed(perform), due, starts, strict=True)) if due else ()
            ):
                write_whole(_path(folder, key), json.dumps(result))
                results[key] = result
                progress(f"{len(results):,} of {len(runs):,} runs", len(results) / len(runs))

    rows = [_row(point, results[point.run.key]) for point in points]
    write_csv(folder / "results.csv", rows[0], (row.values() for row in rows))
    write_plot(rows, folder / "results.png")
    return rows


def _start(run: Run) -> Run | None:
    return replace(run, learner="learnt") if isinstance(run.learner, Method) else None


def _path(folder: Path, key: str) -> Path:
    return folder / "runs" / f"{key}.json"


def _read(path: Path) -> Result | None:
    """A file that is missing or damaged only means that the run is made again."""
    try:
        result = json.loads(path.read_bytes())
        return result if result["version"] == VERSION and result["figures"] else None
    except FileNotFoundError, ValueError, LookupError, TypeError:
        return None


def _row(point: Point, result: Result) -> Row:
    tuned = point.learner.strip().lower() == "tuned"
    return {
        "task": point.task,
        "noise": point.noise,
        **{f"costs.{name}": cost for name, cost in vars(point.run.costs).items()},
        "learner": point.learner,
        "seed": point.run.seed,
        "dialogues": result["dialogues"] // 2 if tuned else result["dialogues"],
        **result["tuned" if tuned else "figures"],
    }


@contextmanager
def _workers(jobs: int | None, scheduler: str | None) -> Iterator[joblib.Parallel]:
    # Compiled code releases the interpreter's lock, so threads serve, and they compile only once.
    options = {"n_jobs": jobs or -1, "prefer": "threads", "batch_size": 1, "return_as": "generator_unordered"}
    if scheduler is None:
        yield joblib.Parallel(**options)
        return
    with _connect(scheduler) as client, joblib.parallel_config(backend="dask", client=client):
        if not client.nthreads():
            raise AskwellError(
                f"the Dask scheduler at {scheduler} has no workers.", f"Start some: dask worker {scheduler}"
            )
        yield joblib.Parallel(**options)


def _connect(address: str) -> Any:
    distributed = require("distributed", "dask")

    async def greet() -> None:
        async with distributed.rpc(address) as scheduler:
            await asyncio.wait_for(scheduler.identity(), PATIENCE)

    try:
        # A client's own timeout does not cover a port that accepts and then says nothing.
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already has an event loop
            thread.submit(asyncio.run, greet()).result()
        return distributed.Client(address, timeout=PATIENCE)
    except ValueError as error:
        raise AskwellError(
            f"{address!r} is not the address of a scheduler: {error}.", "Write it as tcp://HOST:PORT."
        ) from None
    except OSError:
        raise AskwellError(
            f"no Dask scheduler answered at {address} within {PATIENCE} s.",
            "Check the address, or leave out --scheduler to use this machine.",
        ) from None
