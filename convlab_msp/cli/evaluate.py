"""`convlab-msp evaluate`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from convlab_msp.cli.outputs import output_files
from convlab_msp.cli.runs import Run, tracker_for_runs
from convlab_msp.cli.terminal import percent, print_table, with_interval
from convlab_msp.corpora.files import STANDARD_INPUT
from convlab_msp.corpora.known_schemas import load_schema
from convlab_msp.corpora.predictions import PredictionWriter
from convlab_msp.errors import InputError
from convlab_msp.scoring.confidence import CONFIDENT_SHARE
from convlab_msp.scoring.counts import ratio
from convlab_msp.scoring.invented_names import NameInventor
from convlab_msp.scoring.report import html_report
from convlab_msp.tracker import Tracker


def run(arguments: Namespace) -> None:
    if arguments.model and arguments.predictions:
        raise InputError("give --model or --predictions, not both")
    if arguments.invented_names and (arguments.predictions or arguments.data == STANDARD_INPUT):
        raise InputError("--invented-names tracks the data again, so it needs a tracker, and data in a file")
    schema = load_schema(arguments.schema) if arguments.schema else None
    inputs = arguments.data, arguments.predictions, arguments.model, arguments.synonyms, arguments.schema
    with output_files((arguments.save_predictions, arguments.report), inputs) as (predictions, report):
        system = arguments.predictions or tracker_for_runs(arguments.model)
        scored = Run(arguments, system, schema)
        writer = PredictionWriter(predictions, scored.schema) if predictions else None
        for prediction in scored:
            if writer:
                writer.add(prediction.dialogue, prediction.states)
        summary = scored.summary()
        if arguments.invented_names:
            summary["invented_names"] = _with_invented_names(arguments, system, summary["joint_goal_accuracy"])
        if writer:
            writer.finish()
        if report:
            report.write(html_report(summary, scored.scores.worst))
    if arguments.json:
        return print(json.dumps(summary))
    _print_headlines(summary)
    if arguments.details:
        _print_details(summary)


def _with_invented_names(arguments: Namespace, tracker: Tracker, usual: float) -> dict[str, Any]:
    inventor = NameInventor([slot.strip() for slot in arguments.invented_names.split(",")])
    summary = Run(arguments, tracker, vary=inventor).scored()
    if not inventor.replaced:
        raise InputError(
            f"no value of the slots {arguments.invented_names} is said; list others after --invented-names"
        )
    return {
        "joint_goal_accuracy": summary["joint_goal_accuracy"],
        "interval": summary["interval"],
        "kept": ratio(summary["joint_goal_accuracy"], usual),
        "replaced": inventor.replaced / inventor.names,
    }


def _print_headlines(summary: dict[str, Any]) -> None:
    precision, recall = percent(summary["slot_precision"]), percent(summary["slot_recall"])
    print_table(
        [
            ("Joint goal accuracy", with_interval(summary["joint_goal_accuracy"], summary["interval"])),
            *_invented_rows(summary.get("invented_names")),
            ("Slot accuracy", f"{percent(summary['slot_accuracy'])} (over {len(summary['slots'])} slots)"),
            ("Slot F1", f"{percent(summary['slot_f1'])} (precision {precision}, recall {recall})"),
            ("Slot F1, as ConvLab", percent(summary["convlab_slot_f1"])),
            *([("User act F1", percent(summary["act_f1"]))] if summary["act_f1"] else []),
            *_confidence_rows(summary["confidence"]),
            *((f"Joint accuracy, {domain}", percent(rate)) for domain, rate in summary["domains"].items()),
            ("Signature", summary["signature"]),
        ]
    )


def _invented_rows(scores: dict[str, Any] | None) -> Iterator[tuple[str, str]]:
    if scores:
        yield "With invented names", with_interval(scores["joint_goal_accuracy"], scores["interval"])
        yield (
            "Share of accuracy kept",
            f"{percent(scores['kept'])} (with {percent(scores['replaced'])} of names replaced)",
        )


def _confidence_rows(scores: dict[str, Any] | None) -> Iterator[tuple[str, str]]:
    if scores:
        yield "Changes that are right", percent(scores["accuracy"])
        yield f"Of the surest {CONFIDENT_SHARE:.0%}", percent(scores["confident_accuracy"])
        yield "Calibration error", percent(scores["calibration_error"])


def _print_details(summary: dict[str, Any]) -> None:
    counts, rates = ("tp", "tn", "fp", "fn", "plfp"), ("precision", "recall", "f1")
    slots = [
        (slot, *(row[n] for n in counts), *(percent(row[n]) for n in rates)) for slot, row in summary["slots"].items()
    ]
    turns = [(row["turn"], row["turns"], percent(row["joint_goal_accuracy"])) for row in summary["by_turn"]]
    inheritance = [(name.replace("_", " "), count) for name, count in summary["inheritance"].items()]
    for table in ([("slot", *counts, *rates), *slots], [("turn", "turns", "joint accuracy"), *turns], inheritance):
        print()
        print_table(table)
