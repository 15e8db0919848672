"""Wishes in the fewest words, as people type them to a bot: "a train to ely on monday"."""

import random
from collections.abc import Iterable

from convlab_msp.dialogue import DONTCARE, SlotKey, State, Turn
from convlab_msp.schema import Slot
from convlab_msp.training.augmentation import phrases, phrasing
from convlab_msp.training.augmentation.known_values import KnownValues


def brief(wishes: State, domain: str, before: State, known: KnownValues, rng: random.Random) -> Turn | None:
    """One sentence with some of a domain's `wishes`, after the state `before`."""
    usable = [
        slot
        for slot in known.schema.slots
        if slot.domain == domain and (label := wishes.get(slot.key, DONTCARE)) != DONTCARE and "|" not in label
        if (label == "yes" if slot.yes_or_no else known.tags[slot.key])
    ]
    if not usable:
        return None
    slots = rng.sample(usable, min(len(usable), rng.randint(1, 5)))
    # Rare values, such as a stay of seven nights, need the practice most.
    state = {
        slot.key: rng.choice(slot.values) if slot.kind == "number" and slot.values else wishes[slot.key]
        for slot in slots
    }
    name = next((slot for slot in slots if slot.key in known.name_slots), None)
    first, last = tagged([slot for slot in slots if slot is not name], state, known, rng)
    if name and not first and rng.random() < 0.6:
        subject = state[name.key]
    elif name:
        subject = phrasing.about(name, phrases.NAMED, rng, new=state[name.key])
    else:
        subject = "" if any(domain in slot.values for slot in slots) else domain
    words = rng.choice((" ", " ", " ", ", ")).join(filter(None, [" ".join([*first, subject]).strip(), *last]))
    lead = phrasing.one_of(phrases.BEFORE_A_NAME if name and not first else phrases.BEFORE_A_WISH, rng)
    system = phrasing.one_of(phrases.ANYTHING_ELSE, rng) if before else ""
    return Turn(system, phrasing.closed(lead + words, rng), before | state)


def tagged(
    slots: Iterable[Slot], state: dict[SlotKey, str], known: KnownValues, rng: random.Random
) -> tuple[list[str], list[str]]:
    """Each value with the few words that tell its slot: those that go before a noun, and those that follow it."""
    first: list[str] = []
    last: list[str] = []
    for slot in slots:
        if slot.yes_or_no:
            last.append(phrasing.about(slot, phrases.WITH, rng))
        else:
            lead, unit = rng.choice(known.tags[slot.key])
            words = f"{lead} {phrasing.spoken(state[slot.key], rng)} {unit}".strip()
            (last if lead or slot.kind in ("number", "time") else first).append(words)
    return first, last
