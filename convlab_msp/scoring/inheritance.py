"""The paper's inherit analysis (Figures 3 and 4), defined on sequences of states so that it fits any tracker."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from convlab_msp.dialogue import Dialogue, SlotKey, State, new_labels
from convlab_msp.schema import Schema
from convlab_msp.values.matching import matches, squash


@dataclass
class InheritanceCounts:
    errors: int = 0
    kept_errors: int = 0
    """Wrong values equal to the last turn's wrong value."""
    revisions: int = 0
    """Wrong filled values that become right while the label is unchanged."""
    indirect_mentions: int = 0
    """New labels that equal a relevant slot's last label and are not in this turn's text."""
    indirect_mentions_tracked: int = 0

    def add(
        self, dialogue: Dialogue, predicted: Sequence[State], wrong: Sequence[Sequence[SlotKey]], schema: Schema
    ) -> None:
        gold = [turn.state or {} for turn in dialogue.turns]
        self.errors += sum(map(len, wrong))
        for t in range(1, len(gold)):
            for key in wrong[t - 1]:
                if key not in predicted[t - 1]:
                    continue
                if key in wrong[t]:
                    self.kept_errors += squash(predicted[t].get(key, "")) == squash(predicted[t - 1][key])
                else:
                    self.revisions += gold[t].get(key) == gold[t - 1].get(key)
        for t, key, label in new_labels(dialogue):
            sources = schema[key].inherits_from if t and key in schema else ()
            spellings = label.split("|")
            if any(matches(gold[t - 1].get(source, ""), spelling) for source in sources for spelling in spellings):
                text = f"{dialogue.turns[t].system}\n{dialogue.turns[t].user}"
                if not any(re.search(rf"(?<!\w){re.escape(said)}(?!\w)", text, re.IGNORECASE) for said in spellings):
                    self.indirect_mentions += 1
                    self.indirect_mentions_tracked += key not in wrong[t]
