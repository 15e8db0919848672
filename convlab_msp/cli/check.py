"""`convlab-msp check`."""

import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from convlab_msp.cli.terminal import percent, print_table, printable
from convlab_msp.corpora.diagnosis import diagnose
from convlab_msp.corpora.known_schemas import load_schema
from convlab_msp.corpora.reading import ALL, read_dialogues, split_named
from convlab_msp.errors import at
from convlab_msp.scoring.counts import ratio

_SHOWN = 5


def run(arguments: Namespace) -> None:
    schema = load_schema(arguments.schema) if arguments.schema else None
    dialogues = [
        dialogue
        if dialogue.split or len(arguments.data) == 1
        else replace(dialogue, split=split_named(Path(source).stem))
        for source in arguments.data
        for dialogue in read_dialogues(source, ALL)
    ]
    with at(", ".join(arguments.data)):
        found = diagnose(dialogues, schema)
    if arguments.json:
        return print(json.dumps(found))
    print_table(
        [
            ("split", "dialogues", "turns", "without state", "with acts"),
            *((split, *sizes.values()) for split, sizes in found["splits"].items()),
        ]
    )
    print()
    header = "slot", "kind", "labels", "distinct", "cannot be aligned", "inherits from"
    print_table([header, *(_slot_cells(name, slot) for name, slot in found["slots"].items())])
    print(f"\nSlots with values outside the schema: {len(found['outside_schema'])}")
    for slot, labels in found["outside_schema"].items():
        examples = ", ".join(f"{label} ({count})" for label, count in list(labels.items())[:_SHOWN])
        print(printable(f"  {slot}: {sum(labels.values())}, such as {examples}"))
    print(f"Dialogues that occur in two splits: {len(found['in_two_splits'])}")
    for ids in found["in_two_splits"][:_SHOWN]:
        print(printable("  " + " = ".join(f"{name} ({split})" for split, name in ids.items())))


def _slot_cells(name: str, slot: dict[str, Any]) -> tuple[object, ...]:
    unaligned = f"{slot['unaligned']} ({percent(ratio(slot['unaligned'], slot['labels']))}%)"
    return name, slot["kind"], slot["labels"], slot["distinct"], unaligned, ", ".join(slot["inherits_from"])
