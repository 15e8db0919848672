"""The HTTP service on loopback: 64 conversations at once against the library, and memory over many turns."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from typing import Any

import psutil

from benchmarks.measuring import COMMAND, dialogues, report, seconds
from convlab_msp import Tracker
from convlab_msp.dialogue import Dialogue

CONVERSATIONS = 64
TURNS = 100_000


def run() -> None:
    tracker, sample = Tracker.load(), dialogues()[:256]
    turns, expected = sum(len(dialogue.turns) for dialogue in sample), []
    library = seconds(expected.extend, ([turn.state for turn in tracker.track(dialogue)] for dialogue in sample))
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            [port] = re.findall(r":(\d+)/", server.stderr.readline())
            times, resident = [], []
            with ThreadPoolExecutor(CONVERSATIONS) as clients:
                for _ in range(-(-TURNS // turns)):
                    states: list[Any] = []
                    times.append(
                        seconds(lambda into: into.extend(clients.map(partial(_converse, int(port)), sample)), states)
                    )
                    resident.append(psutil.Process(server.pid).memory_info().rss / 2**20)
                    if states != expected:
                        raise SystemExit("the service's states differ from the library's")
        finally:
            server.terminate()
    rate = turns * len(times) / sum(times)
    report("The library", f"{turns / library:.0f} turns a second")
    report(
        f"{CONVERSATIONS} conversations, the same states",
        f"{rate:.0f} turns a second, {rate * library / turns:.2f} times",
    )
    for rounds in (len(times) // 10, len(times) // 2, len(times)):
        report(f"Memory after {turns * rounds} turns", f"{resident[rounds - 1]:.0f} MB")


def _converse(port: int, dialogue: Dialogue) -> list[Any]:
    connection = HTTPConnection("127.0.0.1", port, timeout=60)

    def call(method: str, path: str, **body: str) -> Any:
        connection.request(
            method, path, json.dumps(body).encode() if body else None, {"Content-Type": "application/json"}
        )
        return json.loads(connection.getresponse().read() or "null")

    path = f"/sessions/{call('POST', '/sessions')['id']}"
    states = [call("POST", f"{path}/turns", system=turn.system, user=turn.user)["state"] for turn in dialogue.turns]
    call("DELETE", path)
    connection.close()
    return states
