"""`convlab-msp compare`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from convlab_msp.cli.runs import Run, tracker_for_runs
from convlab_msp.cli.terminal import percent, print_table, printable, with_interval
from convlab_msp.scoring.intervals import paired_difference


def run(arguments: Namespace) -> None:
    names = [arguments.baseline, *arguments.runs]
    runs = [_named(name, arguments) for name in names]
    rows: list[dict[str, Any]] = []
    for name, each in zip(names, runs, strict=True):
        summary = each.scored()
        difference = paired_difference(runs[0].scores.right, each.scores.right, each.scores.lengths) if rows else {}
        rows.append({"run": name, **{key: summary[key] for key in ("joint_goal_accuracy", "interval")}, **difference})
    if arguments.json:
        return print(json.dumps({"runs": rows, "turns": summary["turns"], "signature": summary["signature"]}))
    print_table([("run", "joint goal accuracy", "against the first", "p", ""), *map(_cells, rows)])
    print(f"Signature  {printable(summary['signature'])}")


def _named(name: str, arguments: Namespace) -> Run:
    is_predictions = Path(name).suffix.lower() in (".json", ".jsonl")
    return Run(arguments, Path(name) if is_predictions else tracker_for_runs(None if name == "bundled" else name))


def _cells(row: dict[str, Any]) -> tuple[str, ...]:
    accuracy = with_interval(row["joint_goal_accuracy"], row["interval"])
    if "difference" not in row:
        return row["run"], accuracy, "", "", ""
    low, high = row["difference_interval"]
    verdict = "better" if low > 0 else "worse" if high < 0 else "cannot be told from noise"
    gain = f"{100 * row['difference']:+.1f} (95%: {percent(low)} to {percent(high)})"
    return row["run"], accuracy, gain, f"{row['p_value']:.3f}", verdict
