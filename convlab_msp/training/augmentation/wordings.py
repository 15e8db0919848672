"""How the training dialogues themselves ask for each slot and give its value."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from convlab_msp.dialogue import Dialogue, SlotKey, new_labels

_CLAUSE_END = re.compile(r"[.,?!;]+(?:\s|$)| (?=and |but )")
_LAST_QUESTION = re.compile(r"[^.?!]{8,80}\?\s*$")
_FILLERS = re.compile(r"^(?:(?:and|but|yes|no|also|ok|okay|great|thanks|hi|hello)\b\s*)+")
_PREPOSITION = re.compile(r"\b(at|for|from|in|on|starting|with)(?: the| an?)?$")
_LEAD = re.compile(r"(?:\b(?!looking|\w+thing)\w+ing )?\b(?:after|at|before|by|for|from|in|on|to|with)(?: the)?$")
_LONGEST_CLAUSE, _LONGEST_ANSWER, _TELLING, _USUAL_UNIT = 14, 4, 0.85, 0.08
_NO_UNIT = frozenset("after and at by for from in instead is of on or please that the to with would".split())

Tag = tuple[str, str]
"""The preposition before a value and the unit after it, as in "for 3 nights". Either may be empty."""


class Wordings:
    def __init__(self, dialogues: Sequence[Dialogue]) -> None:
        self.questions: dict[SlotKey, list[str]] = defaultdict(list)
        """The system's questions that got a slot's value, and little else, for an answer."""
        found = []
        for dialogue in dialogues:
            labels = list(new_labels(dialogue))
            for number, key, label in labels:
                turn = dialogue.turns[number]
                found += [(key, *around) for around in _around(label, turn.user, (turn.state or {}).values())]
                alone = sum(other == number for other, _, _ in labels) == 1
                brief = len(turn.user.split()) - len(label.split()) < _LONGEST_ANSWER
                first = not number or key not in (dialogue.turns[number - 1].state or {})
                if (
                    alone
                    and brief
                    and first
                    and label in turn.user
                    and (question := _LAST_QUESTION.search(turn.system))
                ):
                    self.questions[key].append(question[0].strip())
        self._tags = _tags(found)
        votes: dict[tuple[str, ...], Counter[SlotKey]] = defaultdict(Counter)
        for key, before, after in found:
            for cue in _cues(key, before, after):
                votes[cue][key] += 1
        self.clauses: dict[SlotKey, list[tuple[str, str]]] = defaultdict(list)
        """The user's words before and after a value, where a word beside it tells its slot from the domain's others."""
        for key, before, after in found:
            if any(votes[cue][key] >= max(3, _TELLING * votes[cue].total()) for cue in _cues(key, before, after)):
                self.clauses[key].append((before, after))

    def tags(self, key: SlotKey, rivals: Sequence[SlotKey], bare: bool) -> list[Tag]:
        """A slot's usual tags, with repeats, less those that users also give to its `rivals`. `bare` allows none."""
        counts = self._tags[key]
        return [
            tag
            for tag, count in counts.items()
            if count >= max(3, _TELLING * sum(self._tags[other][tag] for other in (key, *rivals)))
            if any(tag) or bare
            for _ in range(round(count**0.5))
        ]

    def preposition(self, key: SlotKey, rng: random.Random) -> str:
        """One that users put before a slot's values, if they do."""
        found = (_PREPOSITION.search(before) for before, _ in rng.choices(self.clauses[key], k=5))
        return next((each[1] for each in found if each), "")


def _around(label: str, user: str, values: Iterable[str]) -> list[tuple[str, str]]:
    """What stands before and after a label in each clause that has no other value."""
    label, others = label.lower(), [value.lower() for value in values if value != label]
    clauses = (f" {_FILLERS.sub('', clause.strip())} " for clause in _CLAUSE_END.split(user.lower()))
    parts = (clause.split(f" {label} ") for clause in clauses if len(clause.split()) <= _LONGEST_CLAUSE)
    return [
        (part[0].strip(), part[1].strip())
        for part in parts
        if len(part) == 2 and not any(other in " ".join(part) for other in others)
    ]


def _tags(found: Sequence[tuple[SlotKey, str, str]]) -> dict[SlotKey, Counter[Tag]]:
    following: dict[SlotKey, Counter[str]] = defaultdict(Counter)
    for key, _, after in found:
        following[key][after.partition(" ")[0]] += 1
    tags: dict[SlotKey, Counter[Tag]] = defaultdict(Counter)
    for key, before, after in found:
        lead, word = _LEAD.search(before), after.partition(" ")[0]
        is_unit = following[key][word] >= _USUAL_UNIT * following[key].total() and word not in {*_NO_UNIT, key[0]}
        tags[key][lead[0] if lead else "", word * is_unit] += 1
    return tags


def _cues(key: SlotKey, before: str, after: str) -> list[tuple[str, ...]]:
    sides = {"before": before.split()[-1:], "two before": before.split()[-2:], "after": after.split()[:1]}
    return [(key[0], side, *words) for side, words in sides.items() if words]
