"""Trains each config with each seed, scores it, and writes a table. Run it again to go on where it stopped."""

import json
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from statistics import mean, stdev

from convlab_msp.cli.arguments import build_parser
from convlab_msp.cli.runs import Run, tracker_for_runs
from convlab_msp.corpora.files import writing
from convlab_msp.scoring.inheritance import InheritanceCounts
from convlab_msp.scoring.intervals import bootstrap_interval, paired_difference


def train(config: Path, seed: int, folder: Path, overrides: dict[str, object]) -> None:
    seeds = dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed)
    # A run that stopped before its first checkpoint has nothing to recover.
    how = "--recover" if any(folder.glob("training_state_*")) else "--force"
    command = ["train", str(config), "-s", str(folder), "-o", json.dumps(overrides | seeds), how]
    subprocess.run([sys.executable, "-m", "allennlp", *command], check=True)


def result(config: Path, seed: int, arguments: Namespace) -> dict:
    folder = arguments.out / "-".join((*config.parts[-2:-1], config.stem)) / f"seed-{seed}"
    trained, scores = folder / "archived", folder / "scores.json"
    if not trained.exists():
        train(config, seed, folder, arguments.overrides)
        # AllenNLP also archives an interrupted run, so the archive alone does not say that training ended.
        trained.touch()
    wanted = [arguments.data, arguments.split]
    if not scores.exists() or json.loads(scores.read_text())["scored_on"] != wanted:
        split = ["--split", arguments.split] if arguments.split else []
        run = Run(build_parser().parse_args(["evaluate", arguments.data, *split]), tracker_for_runs(str(folder)))
        summary = run.scored()
        with writing(scores) as file:
            json.dump(summary | {"scored_on": wanted, "right": run.scores.right, "lengths": run.scores.lengths}, file)
    return json.loads(scores.read_text())


def table(results: dict[Path, list[dict]]) -> str:
    """Intervals are over dialogues, for the mean of the seeds. Differences are paired."""
    lines = _header(
        "Seeds", "Joint goal accuracy", "95% interval", "SD over seeds", "Against the first", "Against the row above"
    )
    earlier: list[list[float]] = []
    for config, runs in results.items():
        right = [mean(counts) for counts in zip(*(run["right"] for run in runs), strict=True)]
        rates, lengths = [100 * run["joint_goal_accuracy"] for run in runs], runs[0]["lengths"]
        interval = "{:.1f} to {:.1f}".format(*(100 * end for end in bootstrap_interval(right, lengths)))
        spread = f"{stdev(rates):.1f}" if len(rates) > 1 else ""
        gains = [_gain(earlier[row], right, lengths) if earlier else "" for row in (0, -1)]
        earlier.append(right)
        lines.append(_row(config, len(runs), f"{mean(rates):.1f}", interval, spread, *gains))

    counts = [count.name for count in fields(InheritanceCounts)]
    lines += ["", *_header(*(name.replace("_", " ").capitalize() for name in counts))]
    for config, runs in results.items():
        lines.append(_row(config, *(round(mean(run["inheritance"][name] for run in runs)) for name in counts)))
    return "\n".join([*lines, "", f"`{runs[0]['signature']}`", ""])


def _gain(before: list[float], after: list[float], lengths: list[int]) -> str:
    paired = paired_difference(before, after, lengths)
    return "{:+.1f} ({:.1f} to {:.1f})".format(
        *(100 * x for x in (paired["difference"], *paired["difference_interval"]))
    )


def _header(*columns: str) -> list[str]:
    return [_row("Config", *columns), _row(*["---"] * (len(columns) + 1))]


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--data", default="multiwoz21", help="what to score on")
    parser.add_argument("--split")
    parser.add_argument("--overrides", type=json.loads, default={}, help="as for allennlp train -o")
    parser.add_argument("--out", type=Path, default=Path("runs/experiments"))
    arguments = parser.parse_args()

    results: dict[Path, list[dict]] = {}
    # Seed by seed, so that a table cut short still compares every config.
    for seed in arguments.seeds:
        for config in arguments.configs:
            results.setdefault(config, []).append(result(config, seed, arguments))
            (arguments.out / "results.md").write_text(table(results), encoding="utf-8")
    print(table(results))


if __name__ == "__main__":
    main()
