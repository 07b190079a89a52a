"""Holds calls through one interface: `python _interfaces.py NAME TASK`. Prints its figures as JSON.

A turn's figure is processor time in seconds, so that waiting for a prompt to be played does not count.
"""

import asyncio
import json
import random
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import psutil
from turns import answer

import askwell
from askwell.integrations.llm import Tool

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for its servers and telephones

TURNS, SPOKEN_TURNS = 600, 20


def caller(task, chance):
    """One call's answers: a function from a reply to words and acts."""
    goals = {goal.name: goal for goal in task.goals}
    rows = {name: chance.choice(goal.table.rows) for name, goal in goals.items()}
    return lambda reply: answer(reply, goals, rows, chance)


def in_python(path):
    agent, chance, times = askwell.load(path), random.Random(0), defaultdict(list)

    def timed(name, work, *arguments, **options):
        start = time.thread_time()
        result = work(*arguments, **options)
        times[name].append(time.thread_time() - start)
        return result

    for kind in ("a turn from acts", "a turn from text", "a language model's tool call"):
        while len(times[kind]) < TURNS:
            call, answers = timed("start", agent.start), caller(agent.task, chance)
            tool = Tool(agent, call)
            while not call.last.outcome:
                words, acts = answers(call.last)
                if kind.endswith("tool call"):
                    timed(kind, tool.run, json.dumps({"acts": acts}), len(times[kind]))
                else:
                    turn = {"acts": acts} if kind.endswith("acts") else {"text": words}
                    timed(kind, call.reply, **turn, confidence=chance.uniform(0.5, 0.99))
            timed("resume", agent.resume, timed("save", call.save))
    return {f"Python: {name}": {"seconds": median(each)} for name, each in times.items()}


def over_http(path):
    from servers import serve_command

    from askwell.task.loading import load_task

    task, chance, turns = load_task(path), random.Random(0), 0
    with serve_command(path, "--db", "calls.db", "--rate", 10**6) as (process, client):
        server = psutil.Process(process.pid)
        started = sum(server.cpu_times()[:2])
        while turns < TURNS:
            reply, answers = client.post("/conversations", json={}).json(), caller(task, chance)
            route = f"/conversations/{reply['id']}/turns"
            while not reply["outcome"]:
                turn = {"text": answers(SimpleNamespace(**reply))[0]}
                reply, turns = client.post(route, json=turn).raise_for_status().json(), turns + 1
        seconds, megabytes = sum(server.cpu_times()[:2]) - started, server.memory_info().rss / 2**20
    return {
        "HTTP: serve, until it listens": {"seconds": started},
        "HTTP: a stored turn": {"seconds": seconds / turns, "megabytes": megabytes},
    }


async def by_telephone(name, path):
    """The framework's whole pipeline counts, with a silent voice and a scripted recogniser."""
    import phones

    agent, chance, times = askwell.load(path), random.Random(0), []
    while len(times) < SPOKEN_TURNS:
        call, answers = agent.start(), caller(agent.task, chance)
        async with phones.phone_of(name)(call) as phone:
            while not call.last.outcome:
                start = time.process_time()
                await phone.answer(answers(call.last)[0], 0.9)
                times.append(time.process_time() - start)
    return {f"{name}: a turn": {"seconds": median(times)}}


if __name__ == "__main__":
    name, path = sys.argv[1:]
    plain = {"Python": in_python, "HTTP": over_http}.get(name)
    print(json.dumps(plain(path) if plain else asyncio.run(by_telephone(name, path))))
