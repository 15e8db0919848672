"""A live turn of the generator, once `configs/comer.jsonnet` has been trained into `runs/comer`."""

from statistics import median

from benchmarks.measuring import ROOT, dialogues, report, seconds
from benchmarks.turns import DIALOGUES, bert_passes, session_times
from convlab_msp import Tracker

ARCHIVE = ROOT / "runs/comer/model.tar.gz"


def run() -> None:
    if not ARCHIVE.exists():
        return report("Skipped", "there is no runs/comer/model.tar.gz")
    tracker = Tracker.load(ARCHIVE)
    turn = median(time for dialogue in dialogues()[:DIALOGUES] for time in session_times(tracker, dialogue))
    baseline = median(map(seconds, bert_passes()))
    report("BERT-base over the history, median", f"{1000 * baseline:.0f} ms")
    report("Session.update, median", f"{1000 * turn:.0f} ms, {baseline / turn:.1f} times faster")
