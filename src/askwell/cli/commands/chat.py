import sys
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askwell.cli import options
from askwell.cli.output import print_json, progress_bar
from askwell.errors import AskwellError

if TYPE_CHECKING:
    from askwell.runtime.agent import Agent
    from askwell.runtime.chat import Chat


def command(
    task: options.TaskName,
    strategy: options.StrategyName = "learnt",
    noise: options.NoiseName = None,
    seed: options.Seed = 0,
    today: options.Today = None,
    commit: Annotated[bool, typer.Option("--commit", help="Really call the task's webhooks.")] = False,
    log: Annotated[Path | None, typer.Option(help="Add each call, masked, to this log of calls.")] = None,
    simulate: Annotated[bool, typer.Option("--simulate", help="Watch a simulated caller instead.")] = False,
    json: options.Json = False,
) -> None:
    """Talk to the agent. Type words, /keys 0197, /audio FILE, or /why."""
    from askwell.runtime.agent import load
    from askwell.runtime.chat import Chat, json_replies

    if simulate and (commit or log):
        raise AskwellError("a simulated call is never committed or logged.", "Leave out --commit and --log.")
    with progress_bar() as progress:
        agent = load(task, strategy=strategy, noise=noise, seed=seed, commit=commit, progress=progress)
    if simulate:
        return _watch(agent, seed, today, json)
    if not commit and not json and any(goal.webhook for goal in agent.task.goals):
        print("This is a rehearsal: no webhook is called without --commit.", file=sys.stderr)
    with closing(Chat(agent, today, log)) as chat, suppress(KeyboardInterrupt, EOFError):
        if json:
            for reply in json_replies(chat, sys.stdin.buffer):
                print_json(reply)
        else:
            _talk(chat)


def _watch(agent: Agent, seed: int, today: datetime | None, json: bool) -> None:
    from askwell.analysis.caller_words import CallerWords
    from askwell.runtime.watching import simulated_lines, simulated_log

    if json:
        print_json(simulated_log(agent, seed, today))
    else:
        print(*simulated_lines(agent, CallerWords(agent.task), seed, today), sep="\n")


def _talk(chat: Chat) -> None:
    from askwell.runtime.chat import explained, typed_turn

    typing = sys.stdin.isatty()
    if typing:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` its history and editing keys)
    sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    reply = chat.call.opening
    print(f"agent:  {reply.text}", flush=True)
    while not reply.outcome:
        line = input("you:    " if typing else "")
        if not typing:
            print(f"you:    {line}")
        if line.strip() == "/why":
            print(explained(reply))
            continue
        try:
            reply = chat.turn(typed_turn(line))
            print(f"agent:  {reply.text}", flush=True)
        except AskwellError as error:
            print(error, file=sys.stderr)
