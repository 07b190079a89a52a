"""Stored turns a second through `askwell serve`, with 1,000 conversations open.

Callers book tables on the bundled restaurant line, and each booking goes to a webhook. Turns are sent on
a fixed schedule whether or not earlier ones were answered, and timed from when they were due. The load
generator and the webhook share the machine with the server. The baseline is the same server and load
on a route that neither talks nor stores. CPU time and memory are the server's.
"""

import argparse
import asyncio
import contextlib
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque

import msgspec
import psutil
import uvloop

from askwell.cli.output import print_table

OPEN, RATE, FLAT_OUT_CALLERS = 1000, 500, 64
WANTS = {
    "food": ("italian", "italian food please"),
    "area": ("centre", "in the centre"),
    "pricerange": ("any", "I don't mind"),
    "day": ("2027-03-13", "tomorrow"),
    "time": ("19:30", "half past seven in the evening"),
    "people": (2, "two people"),
    "seating": ("terrace", "on the terrace"),
    "phone": ("0163296077", "0163296077"),
}
KEYS = random.Random()  # unseeded, since the database may hold an earlier run's
BOOKED = b'HTTP/1.1 200 OK\r\nContent-Length: 29\r\n\r\n{"result": {"table": "four"}}'


def answer(reply, typed):
    question = reply["acts"][-1]
    if question["act"] not in ("request", "select"):
        return {"text": "yes please"} if typed else {"acts": [{"act": "affirm"}]}
    known = {slot for values in reply["values"].values() for slot in values}
    slot = question.get("slot") or next(slot for slot in WANTS if slot not in known)
    value, words = WANTS[slot]
    turn = {"text": words} if typed else {"acts": [{"act": "inform", "slot": slot, "value": value}]}
    return turn | {"confidence": round(random.uniform(0.6, 0.99), 2)}


async def read_message(reader):
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    return head, await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))


async def webhook(reader, writer):
    with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
        while await read_message(reader):
            writer.write(BOOKED)


class Callers:
    """A client small enough to leave the cores to the server."""

    def __init__(self, port):
        self.port, self.connections, self.calls = port, [], deque()

    async def request(self, method, path, content):
        while self.connections and self.connections[-1][0].at_eof():  # idle too long, so the server closed it
            self.connections.pop()
        reader, writer = (
            self.connections.pop()
            if self.connections
            else await asyncio.open_connection("127.0.0.1", self.port)
        )
        body = msgspec.json.encode(content)
        head = f"Host: localhost\r\nIdempotency-Key: {KEYS.getrandbits(128):x}\r\nContent-Length: {len(body)}"
        writer.write(f"{method} {path} HTTP/1.1\r\n{head}\r\n\r\n".encode() + body)
        head, body = await read_message(reader)
        assert head.startswith(b"http/1.1 200"), body
        self.connections.append((reader, writer))
        return msgspec.json.decode(body)

    async def start(self):
        self.calls.append(await self.request("POST", "/conversations", {"now": "2027-03-12T12:00"}))

    async def turn(self, typed):
        """Returns when the reply came. A call that ends is then replaced."""
        last = self.calls.popleft()
        reply = await self.request("POST", f"/conversations/{last['id']}/turns", answer(last, typed))
        answered = time.perf_counter()
        if reply["outcome"]:
            await self.start()
        else:
            self.calls.insert(random.randint(0, len(self.calls)), reply)
        return answered

    async def baseline(self):
        await self.request("GET", "/agent", None)
        return time.perf_counter()


async def on_schedule(send, seconds):
    async def timed(due):
        async with room:
            return await send() - due

    began, sent, room = time.perf_counter(), [], asyncio.Semaphore(OPEN // 2)
    for number in range(RATE * seconds):
        due = began + number / RATE
        while (early := due - time.perf_counter()) > 0:
            await asyncio.sleep(max(early, 0.001))
        sent.append(asyncio.create_task(timed(due)))
    return await asyncio.gather(*sent)


async def flat_out(send, seconds):
    async def caller():
        while (began := time.perf_counter()) < end:
            waits.append(await send() - began)

    end, waits = time.perf_counter() + seconds, []
    await asyncio.gather(*(caller() for _ in range(FLAT_OUT_CALLERS)))
    return waits


async def measure(server, port, seconds):
    callers = Callers(port)
    for number in range(OPEN):
        await callers.start()
        # So that the calls are at every stage when the timing begins.
        await asyncio.gather(*(callers.turn(typed=True) for _ in range(min(number, 5))))
    processes, rows = [server, *server.children()], []
    for name, load, send in (
        ("baseline", on_schedule, callers.baseline),
        ("acts", on_schedule, lambda: callers.turn(typed=False)),
        ("text", on_schedule, lambda: callers.turn(typed=True)),
        ("flat out", flat_out, lambda: callers.turn(typed=True)),
    ):
        began, used = time.perf_counter(), cpu_seconds(processes)
        waits = await load(send, seconds)
        rate, cpu = len(waits) / (time.perf_counter() - began), (cpu_seconds(processes) - used) / len(waits)
        cuts = statistics.quantiles(waits, n=100)
        memory = sum(process.memory_info().rss for process in processes)
        rows.append((name, rate, cuts[49] * 1e3, cuts[98] * 1e3, cpu * 1e3, memory / 1e6))
    return rows


def cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def main(options, folder):
    hook = await asyncio.start_server(webhook, "127.0.0.1", 0)
    command = [sys.executable, "-m", "askwell"]
    subprocess.run(
        [*command, "chat", "restaurant", "--json"], input=b"", stdout=subprocess.DEVNULL, check=True
    )
    command += ["serve", "restaurant", "--port", "0", "--rate", "100000", "--workers", options.workers]
    command += ["--db", options.db or f"{folder}/calls.db"]
    command += ["--webhook", f"http://127.0.0.1:{hook.sockets[0].getsockname()[1]}"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(next(line for line in server.stderr if "Listening on" in line).rpartition(":")[2])
            rows = await measure(server, port, 3 if options.quick else 15)
        finally:
            server.terminate()
    print_table(
        ["Load", "A second", "Median ms", "99% ms", "CPU ms", "x baseline", "MB"],
        [
            (
                name,
                f"{rate:.0f}",
                f"{median:.1f}",
                f"{slow:.1f}",
                f"{cpu:.2f}",
                f"{cpu / rows[0][4]:.1f}",
                f"{mb:.0f}",
            )
            for name, rate, median, slow, cpu, mb in rows
        ],
        f"{'PostgreSQL' if options.db else 'SQLite'}. Target: {RATE} a second, 99% in 50 ms, under 500 MB",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="3 s of each load, in place of 15")
    parser.add_argument("--db", help="the URL of a PostgreSQL database that may be filled")
    parser.add_argument("--workers", default="1")
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(main(parser.parse_args(), folder))
