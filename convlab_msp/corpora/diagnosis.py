"""What is in a data set, and what would go wrong in training on it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from convlab_msp.corpora.schema_inference import infer_schema
from convlab_msp.dialogue import Dialogue, new_labels
from convlab_msp.schema import Schema
from convlab_msp.values.alignment import Aligner
from convlab_msp.values.alignment_counts import AlignmentCounts
from convlab_msp.values.matching import matches, skeleton


def diagnose(dialogues: Sequence[Dialogue], schema: Schema | None = None) -> dict[str, Any]:
    """Without `schema`, it is inferred as training would infer it."""
    learnt_from = [dialogue for dialogue in dialogues if dialogue.split == "train"] or dialogues
    schema = schema or infer_schema(learnt_from, (dialogue for dialogue in dialogues if dialogue.split == "validation"))
    aligner, alignment = Aligner(schema), AlignmentCounts()
    sizes: dict[str, Counter[str]] = defaultdict(Counter)
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    outside: dict[str, Counter[str]] = defaultdict(Counter)
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    for dialogue in dialogues:
        split = dialogue.split or "all"
        sizes[split].update(
            dialogues=1,
            turns=len(dialogue.turns),
            turns_without_state=sum(turn.state is None for turn in dialogue.turns),
            turns_with_acts=sum(turn.acts is not None for turn in dialogue.turns),
        )
        alignment.add(dialogue, aligner)
        copies[skeleton(" ".join(f"{turn.system} {turn.user}" for turn in dialogue.turns))].setdefault(
            split, dialogue.id
        )
        for _, key, label in new_labels(dialogue):
            values[key].add(label)
            if key not in schema or (
                schema[key].categorical and not any(matches(label, value) for value in schema[key].values)
            ):
                outside["/".join(key)][label] += 1
    return {
        "splits": {split: dict(counts) for split, counts in sizes.items()},
        "slots": {
            str(slot): {
                "kind": slot.kind,
                "labels": alignment.labels[slot.key],
                "distinct": len(values[slot.key]),
                "unaligned": alignment.unaligned[slot.key],
                "inherits_from": ["/".join(source) for source in slot.inherits_from],
            }
            for slot in schema.slots
        },
        "outside_schema": {slot: dict(labels.most_common()) for slot, labels in sorted(outside.items())},
        "in_two_splits": [ids for ids in copies.values() if len(ids) > 1],
    }
