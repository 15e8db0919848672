"""Every score of one tracker on one set of dialogues, added up a dialogue at a time."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from convlab_msp.changes import TrackedTurn
from convlab_msp.dialogue import Dialogue, SlotKey, State
from convlab_msp.errors import InputError
from convlab_msp.schema import Schema
from convlab_msp.scoring.confidence import ConfidenceCounts, judged_changes
from convlab_msp.scoring.counts import SlotCounts, f1, ratio
from convlab_msp.scoring.inheritance import InheritanceCounts
from convlab_msp.scoring.intervals import bootstrap_interval
from convlab_msp.scoring.judging import Matcher, wrong_slots
from convlab_msp.values.matching import matches

WORST_KEPT = 10


class Judged(NamedTuple):
    errors: int
    order: int
    dialogue: Dialogue
    predicted: Sequence[State]
    wrong: list[list[SlotKey]]


class Scores:
    """`schema` says only which slots are relevant to which, for the inherit analysis."""

    def __init__(self, schema: Schema, matcher: Matcher = matches) -> None:
        self._schema = schema
        self._matcher = matcher
        self.right: list[int] = []
        """For each dialogue, the turns whose whole state is right."""
        self.lengths: list[int] = []
        self.slots: dict[SlotKey, SlotCounts] = defaultdict(SlotCounts)
        self.inheritance = InheritanceCounts()
        self.worst: list[Judged] = []
        self._wrong_in_domain: Counter[str] = Counter()
        self._right_at: Counter[int] = Counter()
        self._acts: Counter[str] = Counter()
        self._confidence = ConfidenceCounts()

    def add(self, dialogue: Dialogue, predicted: Sequence[State], tracked: Sequence[TrackedTurn] = ()) -> None:
        """A tracker's own turns, `tracked`, add the scores of its acts and its confidence."""
        for change, right in judged_changes(dialogue, tracked, self._matcher) if tracked else ():
            self._confidence.add(change.confidence, right)
        wrong = [
            wrong_slots(turn.state or {}, state, self._matcher)
            for turn, state in zip(dialogue.turns, predicted, strict=True)
        ]
        for number, (turn, state, mistakes) in enumerate(zip(dialogue.turns, predicted, wrong, strict=True)):
            self._count_slots(turn.state or {}, state, mistakes)
            self._wrong_in_domain.update({domain for domain, _ in mistakes})
            self._right_at[number] += not mistakes
            if tracked and turn.acts is not None:
                labelled, heard = ({act[:3] for act in each} for each in (turn.acts, tracked[number].acts))
                self._acts.update(tp=len(labelled & heard), fp=len(heard - labelled), fn=len(labelled - heard))
        self.right.append(sum(not mistakes for mistakes in wrong))
        self.lengths.append(len(wrong))
        self.inheritance.add(dialogue, predicted, wrong, self._schema)
        if errors := sum(map(len, wrong)):
            keep = heapq.heappush if len(self.worst) < WORST_KEPT else heapq.heappushpop
            keep(self.worst, Judged(errors, -len(self.right), dialogue, predicted, wrong))

    def _count_slots(self, gold: State, predicted: State, wrong: list[SlotKey]) -> None:
        for key in gold.keys() | predicted.keys():
            counts = self.slots[key]
            if key not in wrong:
                counts.tp += 1
            elif key not in gold:
                counts.fp += 1
            elif key not in predicted:
                counts.fn += 1
            else:
                counts.plfp += 1

    def summary(self) -> dict[str, Any]:
        """Rates are from 0 to 1. The slots are those that the labels or the predictions ever fill."""
        turns = sum(self.lengths)
        if not turns:
            raise InputError("there are no turns to score")
        total = sum(self.slots.values(), SlotCounts())
        lengths, reaching, by_turn = Counter(self.lengths), len(self.lengths), []
        for number in range(max(self.lengths)):
            reaching -= lengths[number]
            by_turn.append(
                {"turn": number + 1, "turns": reaching, "joint_goal_accuracy": self._right_at[number] / reaching}
            )
        return {
            "joint_goal_accuracy": sum(self.right) / turns,
            "interval": bootstrap_interval(self.right, self.lengths),
            "turns": turns,
            "dialogues": len(self.lengths),
            "slot_accuracy": 1 - ratio(total.errors, turns * len(self.slots)),
            **{f"slot_{name}": rate for name, rate in total.rates().items()},
            "convlab_slot_f1": total.convlab_f1(),
            "act_f1": f1(self._acts["tp"], self._acts["fp"], self._acts["fn"]) if self._acts.total() else None,
            "confidence": self._confidence.summary(),
            "domains": {
                domain: 1 - self._wrong_in_domain[domain] / turns for domain in sorted({key[0] for key in self.slots})
            },
            "slots": {
                "/".join(key): {**asdict(counts), "tn": turns - counts.tp - counts.errors, **counts.rates()}
                for key, counts in sorted(self.slots.items())
            },
            "inheritance": asdict(self.inheritance),
            "by_turn": by_turn,
        }
