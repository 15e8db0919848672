"""`convlab-msp simulate`."""

import json
from argparse import Namespace
from typing import Any

from tqdm import trange

from convlab_msp.cli.outputs import output_files
from convlab_msp.cli.terminal import percent, print_table, with_interval
from convlab_msp.simulation.conversation import converse
from convlab_msp.simulation.labelling import as_dialogue
from convlab_msp.simulation.outcomes import Outcomes, transcript
from convlab_msp.simulation.pipeline import load_pipeline, quietly


def run(arguments: Namespace) -> None:
    outcomes = Outcomes()
    inputs = arguments.pipeline, arguments.model
    with output_files((arguments.transcripts, arguments.save_data), inputs) as (transcripts, data), quietly():
        session = load_pipeline(arguments.pipeline, arguments.model, arguments.text_noise).session
        for number in trange(arguments.dialogues, unit=" dialogues", disable=None, leave=False):
            conversation = converse(session, arguments.seed, number)
            outcomes.add(conversation)
            if transcripts:
                print(json.dumps(transcript(conversation), default=str), file=transcripts)
            if data:
                print(json.dumps(as_dialogue(conversation).to_json()), file=data)
    summary = {"pipeline": arguments.pipeline, "seed": arguments.seed, **outcomes.summary()}
    if arguments.json:
        return print(json.dumps(summary))
    _print_summary(summary)


def _print_summary(summary: dict[str, Any]) -> None:
    rates = {"success": "Success (strict)", "complete": "Complete", "book": "Book rate"}
    print_table(
        [
            ("Dialogues", f"{summary['dialogues']} of {summary['pipeline']}, seed {summary['seed']}"),
            *(
                (title, with_interval(summary[f"{name}_rate"], summary[f"{name}_interval"]))
                for name, title in rates.items()
                if summary[f"{name}_rate"] is not None
            ),
            ("Inform F1", percent(summary["inform_f1"])),
            ("Mean user turns", f"{summary['mean_turns']:.1f}"),
            *((f"Success, {domain}", percent(rate)) for domain, rate in summary["domains"].items()),
        ]
    )
    if summary["failures"]:
        print("\nFailures")
        print_table(
            (f"  {len(ids)}", cause, f"such as {', '.join(ids[:3])}") for cause, ids in summary["failures"].items()
        )
