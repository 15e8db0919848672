"""A live turn, against the least that the paper's model must do: one float32 BERT-base pass over the history."""

import itertools
from collections.abc import Callable
from functools import partial
from statistics import mean, median

import numpy as np
import psutil
import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.measuring import dialogues, report, seconds
from convlab_msp import Tracker
from convlab_msp.dialogue import Dialogue
from convlab_msp.dst import MSPTracker

BERT = "google-bert/bert-base-uncased"
DIALOGUES, BLOCKS = 100, 10


def run() -> None:
    tracker, dst = Tracker.load(), MSPTracker()
    # Blocks alternate, so that a change in the machine's speed falls on the baseline and every interface alike.
    live, agent, restored, bert = [], [], [], []
    passes = bert_passes()
    for number, block in enumerate(np.array_split(np.array(dialogues()[:DIALOGUES]), BLOCKS)):
        live += [time for dialogue in block for time in session_times(tracker, dialogue)]
        agent += [time for dialogue in block for time in _dst_times(dst, dialogue, restore=False)]
        restored += [time for dialogue in block for time in _dst_times(dst, dialogue, restore=True)]
        bert += map(seconds, passes[number::BLOCKS])
    baseline, turn = median(bert), median(live)
    report("BERT-base over the history, median", f"{1000 * baseline:.0f} ms")
    report("Session.update, median", f"{1000 * turn:.2f} ms, {baseline / turn:.1f} times faster")
    report("Session.update, 99th percentile", f"{np.quantile(live, 0.99) / turn:.1f} times the median")
    report("MSPTracker.update", f"{median(agent) / turn:.2f} times Session.update")
    report("MSPTracker.update, state cached and put back", f"{median(restored) / turn:.2f} times Session.update")
    _long_session(tracker)


def session_times(tracker: Tracker, dialogue: Dialogue) -> list[float]:
    session = tracker.session()
    return [seconds(session.update, system=turn.system, user=turn.user) for turn in dialogue.turns]


def _dst_times(dst: MSPTracker, dialogue: Dialogue, restore: bool) -> list[float]:
    dst.init_session()
    times = []
    for turn in dialogue.turns:
        if restore:
            dst.from_cache(dst.to_cache())
        dst.state["history"] += [["sys", turn.system or "null"], ["user", turn.user]]
        times.append(seconds(dst.update, turn.user))
    return times


def bert_passes() -> list[Callable[[], object]]:
    """Every tenth history by length, which keeps the median."""
    model, tokenizer = AutoModel.from_pretrained(BERT).eval(), AutoTokenizer.from_pretrained(BERT)
    texts = (itertools.accumulate(f"{turn.system} {turn.user} " for turn in d.turns) for d in dialogues()[:DIALOGUES])
    inputs = [tokenizer(text, truncation=True, return_tensors="pt") for text in itertools.chain(*texts)]
    inputs.sort(key=lambda encoded: encoded.input_ids.size(1))
    return [partial(torch.inference_mode()(model), **encoded) for encoded in inputs[5::10]]


def _long_session(tracker: Tracker) -> None:
    """The same forty turns over and over, so that early and late turns say the same."""
    cycle = [turn for dialogue in dialogues()[:10] for turn in dialogue.turns][:40]
    session, times, resident = tracker.session(), [], []
    for turn in cycle * 26:
        times.append(seconds(session.update, system=turn.system, user=turn.user))
        resident.append(psutil.Process().memory_info().rss / 2**20)
    report(
        "Turns 961 to 1,040 against turns 41 to 120", f"{mean(times[960:]) / mean(times[40:120]):.2f} times the time"
    )
    report("Memory at turn 1,000 against turn 100", f"{resident[999] - resident[99]:+.0f} MB")
    report("A turn whose window is full, mean", f"{1000 * mean(times[40:]):.1f} ms")
