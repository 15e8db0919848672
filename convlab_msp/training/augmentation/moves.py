"""Single exchanges that the labels can be written for: changes of mind, answers, suggestions and offers."""

import random
from dataclasses import dataclass

from convlab_msp.dialogue import DONTCARE, Act, SlotKey, State, Turn
from convlab_msp.schema import Slot
from convlab_msp.training.augmentation import phrases, phrasing
from convlab_msp.training.augmentation.briefs import tagged
from convlab_msp.training.augmentation.known_values import KnownValues

_MOST_FEATURES = 6
"""A slot with more values, such as the day of a booking, is no feature of what is offered."""


@dataclass(frozen=True)
class Scene:
    """The state so far, and the domain that is being talked about. Each method gives a turn that may come next."""

    state: State
    domain: str
    known: KnownValues
    rng: random.Random

    def second_thought(self, slot: Slot, system: str = "", pointed_at: bool = False) -> Turn:
        """The user changes or withdraws a wish. If the system has `pointed_at` it, they need not say which."""
        rng, old, new = self.rng, self.state[slot.key], self._other_value(slot)
        belated = slot.domain != self.domain
        rivals = [key for key in self.state if (belated or key[0] == slot.domain) and self.known.alike(key, slot)]
        clause = self._clause(slot, new) if rng.random() < 0.35 else None
        if slot.yes_or_no or new == old or rng.random() < (0.3 if slot.key in self.known.optional else 0.03):
            new, words, clause = DONTCARE, phrasing.withdrawal(slot, old, rng), None
        elif clause:
            words = clause + rng.choice(("", "", " instead", f", not {old}"))
        else:
            words = phrasing.correction(slot, old, new, (bool(rivals) or belated) and not pointed_at, rng)
        named = slot.domain if belated and not pointed_at and (rivals or rng.random() < 0.6) else None
        return self._informs(system, phrasing.as_second_thought(words, named, bool(clause), rng), slot.key, new)

    def restatement(self, slot: Slot, others: list[Slot]) -> Turn:
        """The user says a wish or two again, otherwise. Two that could be mixed up may have been."""
        rng, known = self.rng, self.known
        rivals = [other for other in others if other.key in known.rivals[slot.key] and other.kind == slot.kind]
        if rivals and rng.random() < 0.5:
            slots, openings = [slot, rivals[0]], [*phrases.MIXED_UP * 2, *phrases.OPENINGS]
            new = {slot.key: self.state[rivals[0].key], rivals[0].key: self.state[slot.key]}
        else:
            slots, openings = [slot, *rng.sample(others, min(len(others), 1))], [*phrases.OPENINGS]
            new = {each.key: self._other_value(each) for each in slots}
        first, last = tagged(slots, new, known, rng)
        user = phrasing.one_of(openings, rng) + rng.choice((" ", " and ", ", ")).join(first + last)
        system = phrasing.about(slot, phrases.REMARKS[1:], rng)
        return Turn(system, phrasing.closed(user, rng), self.state | new, tuple(Act("inform", *key) for key in new))

    def check(self, slot: Slot) -> Turn:
        """The system reads a value back, and the user confirms or corrects it."""
        old = self.state[slot.key]
        system = phrasing.about(slot, phrases.CHECKS, self.rng, old=slot.name if slot.yes_or_no else old)
        if slot.yes_or_no or self.rng.random() < 0.65:
            return self.second_thought(slot, system, pointed_at=list(self.state.values()).count(old) == 1)
        return Turn(system, self._says(slot, phrases.CONFIRMATIONS, old=old), self.state, ())

    def suggestion(self, slot: Slot) -> Turn:
        """The system suggests another value, and the user agrees or insists."""
        values = {"old": self.state[slot.key], "new": self._other_value(slot)}
        if slot.yes_or_no or values["old"] == values["new"] or any(self.known.alike(key, slot) for key in self.state):
            return self.check(slot)
        system = phrasing.about(slot, phrases.SUGGESTIONS, self.rng, **values)
        if self.rng.random() < 0.5:
            return self._informs(system, self._says(slot, phrases.AGREEMENTS), slot.key, values["new"])
        return Turn(system, self._says(slot, phrases.INSISTENCES, **values), self.state, ())

    def answer(self, slot: Slot) -> Turn:
        """The system asks for an empty slot, and the user gives a value or has no preference."""
        rng, new, asked = self.rng, self._other_value(slot), self.known.wordings.questions[slot.key]
        system = rng.choice(asked) if asked and rng.random() < 0.6 else phrasing.about(slot, phrases.QUESTIONS, rng)
        if slot.key in self.known.optional and rng.random() < 0.3:
            return self._informs(system, self._says(slot, phrases.INDIFFERENCE), slot.key, DONTCARE)
        if slot.key in self.known.optional and slot.kind != "number" and rng.random() < 0.1:
            return Turn(system, self._says(slot, phrases.EXCLUSIONS, new=new), self.state, ())
        clause = self._clause(slot, new) if rng.random() < 0.4 else None
        words = self._says(slot, phrases.ANSWERS, new=phrasing.spoken(new, rng))
        return self._informs(system, phrasing.closed(clause, rng) if clause else words, slot.key, new)

    def offer(self, slot: Slot) -> Turn:
        """The system offers up to three values, and the user picks one or refuses."""
        rng = self.rng
        names = list(dict.fromkeys(rng.choices(self.known.labels[slot.key], k=rng.choice((1, 1, 2, 2, 3, 3)))))
        system = phrasing.one_of(phrases.OFFERS[len(names)], rng, *names)
        if rng.random() < (0.6 if len(names) == 1 else 0.12):
            return self.refusal(system, names)
        pick = rng.randrange(len(names))
        words = phrasing.acceptance(names, pick, rng)
        if len(names) > 1 and rng.random() < 0.3 and (features := self._features(slot, len(names))):
            described = (
                phrasing.one_of(phrases.DESCRIBED, rng, it=name, new=feature)
                for name, feature in zip(names, features, strict=True)
            )
            system = phrasing.one_of(phrases.OFFERS[len(names)], rng, *described)
            if rng.random() < 0.6:
                it = phrasing.one_of(phrases.BY_FEATURE, rng, new=features[pick])
                words = phrasing.closed(phrasing.one_of(phrases.ACCEPTANCES, rng, it=it), rng)
        return self._informs(system, words, slot.key, names[pick])

    def refusal(self, system: str, names: list[str]) -> Turn:
        return Turn(system, phrasing.one_of(phrases.REFUSALS[len(names) > 1], self.rng, it=names[0]), self.state, ())

    def _features(self, name: Slot, count: int) -> list[str]:
        """Words for different values of one open categorical slot, to tell offered names apart."""
        slots = [
            slot
            for slot in self.known.schema.slots
            if slot.domain == name.domain and slot.categorical and not slot.yes_or_no and slot.key not in self.state
            if count <= len(slot.values) <= _MOST_FEATURES and self.known.tags[slot.key]
        ]
        if not slots or name.key not in self.known.name_slots:
            return []
        slot = self.rng.choice(slots)
        lead, unit = self.rng.choice(self.known.tags[slot.key])
        return [f"{lead} {value} {unit}".strip() for value in self.rng.sample(slot.values, count)]

    def _other_value(self, slot: Slot) -> str:
        values = slot.values or self.known.labels[slot.key]
        drawn = self.rng.choices(values, k=4)
        return next((value for value in drawn if value not in self.state.values()), drawn[0])

    def _clause(self, slot: Slot, value: str) -> str | None:
        """A value in the words of some user of the training dialogues."""
        if clauses := self.known.wordings.clauses[slot.key]:
            before, after = self.rng.choice(clauses)
            return f"{before} {phrasing.spoken(value, self.rng)} {after}".strip()
        return None

    def _says(self, slot: Slot, templates: tuple[str, ...], **values: str) -> str:
        return phrasing.closed(phrasing.about(slot, templates, self.rng, **values), self.rng)

    def _informs(self, system: str, user: str, key: SlotKey, value: str) -> Turn:
        return Turn(system, user, self.state | {key: value}, (Act("inform", *key),))


def in_one_breath(first: Turn, second: Turn) -> Turn:
    """The user's words of both turns, in answer to the system's of the first."""
    acts = None if first.acts is None or second.acts is None else first.acts + second.acts
    return Turn(first.system, f"{first.user} {second.user}", second.state, acts)
