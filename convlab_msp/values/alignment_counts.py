"""What aligning a corpus shows: how labels are said, and how many cannot be found."""

from collections import Counter
from dataclasses import dataclass, field

from convlab_msp.dialogue import Dialogue, SlotKey, new_labels
from convlab_msp.values.alignment import Aligner
from convlab_msp.values.matching import matches


@dataclass
class AlignmentCounts:
    labels: Counter[SlotKey] = field(default_factory=Counter)
    unaligned: Counter[SlotKey] = field(default_factory=Counter)
    """New labels that a tracker could not produce from the text, the pool or the slot's values."""
    spellings: list[tuple[SlotKey, str, str]] = field(default_factory=list)
    short_forms: list[tuple[SlotKey, str, str]] = field(default_factory=list)

    def add(self, dialogue: Dialogue, aligner: Aligner) -> None:
        for number, key, label in new_labels(dialogue):
            if key not in aligner.schema:
                continue
            slot = aligner.schema[key]
            spans = [span for span in aligner.mentions(dialogue)[key, label] if span.turn <= number]
            last = (number and dialogue.turns[number - 1].state) or {}
            offered = [*slot.values, *(last[source].split("|")[0] for source in slot.inherits_from if source in last)]
            can_be_copied = spans and not slot.categorical
            self.labels[key] += 1
            self.unaligned[key] += not can_be_copied and not any(matches(label, value) for value in offered)
            if "|" in label:
                continue
            self.spellings.append((key, dialogue.text_at(spans[-1]) if spans else label, label))
            if slot.kind == "text" and not any(span.turn == number for span in spans):
                self.short_forms += ((key, said, label) for said in aligner.short_form(dialogue, number, label))

    def shares(self) -> dict[SlotKey, float]:
        return {key: self.unaligned[key] / count for key, count in sorted(self.labels.items())}
