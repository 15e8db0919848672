"""`convlab-msp evaluate`."""

import json
from argparse import Namespace
from typing import Any

from convlab_msp.cli.outputs import output_files
from convlab_msp.cli.runs import Run
from convlab_msp.cli.terminal import percent, print_table, with_interval
from convlab_msp.corpora.known_schemas import load_schema
from convlab_msp.corpora.predictions import PredictionWriter
from convlab_msp.errors import InputError
from convlab_msp.scoring.report import html_report


def run(arguments: Namespace) -> None:
    if arguments.model and arguments.predictions:
        raise InputError("give --model or --predictions, not both")
    schema = load_schema(arguments.schema) if arguments.schema else None
    inputs = arguments.data, arguments.predictions, arguments.model, arguments.synonyms, arguments.schema
    with output_files((arguments.save_predictions, arguments.report), inputs) as (predictions, report):
        scored = Run(arguments, arguments.model, arguments.predictions, schema)
        writer = PredictionWriter(predictions, scored.schema) if predictions else None
        for prediction in scored:
            if writer:
                writer.add(prediction.dialogue, prediction.states)
        summary = scored.summary()
        if writer:
            writer.finish()
        if report:
            report.write(html_report(summary, scored.scores.worst))
    if arguments.json:
        return print(json.dumps(summary))
    _print_headlines(summary)
    if arguments.details:
        _print_details(summary)


def _print_headlines(summary: dict[str, Any]) -> None:
    precision, recall = percent(summary["slot_precision"]), percent(summary["slot_recall"])
    print_table(
        [
            ("Joint goal accuracy", with_interval(summary["joint_goal_accuracy"], summary["interval"])),
            ("Slot accuracy", f"{percent(summary['slot_accuracy'])} (over {len(summary['slots'])} slots)"),
            ("Slot F1", f"{percent(summary['slot_f1'])} (precision {precision}, recall {recall})"),
            ("Slot F1, as ConvLab", percent(summary["convlab_slot_f1"])),
            *([("User act F1", percent(summary["act_f1"]))] if summary["act_f1"] else []),
            *((f"Joint accuracy, {domain}", percent(rate)) for domain, rate in summary["domains"].items()),
            ("Signature", summary["signature"]),
        ]
    )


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
