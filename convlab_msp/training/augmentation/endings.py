"""Variations that cut a dialogue short with a turn of their own."""

import random
import re
from dataclasses import replace

from convlab_msp.dialogue import DONTCARE, Dialogue, SlotKey, Turn, new_labels
from convlab_msp.schema import Slot
from convlab_msp.training.augmentation import phrasing
from convlab_msp.training.augmentation.known_values import KnownValues
from convlab_msp.training.augmentation.moves import Scene, in_one_breath
from convlab_msp.values.matching import whole_phrases


def second_thought(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns, schema = dialogue.turns, known.schema
    wishes = [
        (number, schema[key], label)
        for number, key, label in new_labels(dialogue)
        if key in schema and "|" not in label and (schema[key].yes_or_no or label.lower() in turns[number].user.lower())
    ]
    if not wishes:
        return turns
    number, slot, old = rng.choice(wishes)
    later = [n for n in range(number + 1, len(turns)) if (turns[n].state or {}).get(slot.key) == old]
    # It comes in the same breath or in the next turn, or else much later.
    number = rng.choice([number, *later[:1] * 3, *rng.sample(later, min(2, len(later)))])
    domains = [key[0] for n, key, _ in new_labels(dialogue) if n <= number]
    turn = Scene(turns[number].state or {}, domains[-1], known, rng).second_thought(slot)
    if number + 1 < len(turns) and rng.random() < 0.5:
        return (*turns[: number + 1], replace(turn, system=turns[number + 1].system))
    return (*turns[:number], in_one_breath(turns[number], turn))


def offer(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = dialogue.turns
    taken = [
        (number, key, label)
        for number, key, label in new_labels(dialogue)
        if number and key in known.offered and label.lower() in turns[number].system.lower()
        if not any(label.lower() in f"{turn.system} {turn.user}".lower() for turn in turns[:number])
    ]
    if not taken:
        return turns
    number, key, label = rng.choice(taken)
    scene = Scene(turns[number - 1].state or {}, key[0], known, rng)
    refused = [scene.refusal(turns[number].system, [label])] if rng.random() < 0.4 else []
    return (*turns[:number], *refused, scene.offer(known.schema[key]))


def reference(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    return rng.choice((_in_place_of_a_value, _beside_other_wishes))(dialogue, known, rng)


def _beside_other_wishes(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    """A turn that fills some of a domain's slots also fills one or two more, by reference."""
    turns = dialogue.turns
    chances: dict[tuple[int, str], dict[Slot, dict[SlotKey, str]]] = {}
    for number, (domain, _), _ in new_labels(dialogue):
        empty = [
            slot for slot in known.schema.slots if slot.domain == domain and slot.key not in (turns[number].state or {})
        ]
        for slot in empty if number else ():
            lenders = _lenders(turns[number - 1], turns[number], slot.inherits_from)
            if lenders and slot.kind in ("categorical", "number") and known.wordings.clauses[slot.key]:
                chances.setdefault((number, domain), {})[slot] = lenders
    if not chances:
        return turns
    (number, _), slots = rng.choice(list(chances.items()))
    turn, state, added = turns[number], dict(turns[number].state or {}), []
    for slot in rng.sample(list(slots), min(len(slots), rng.randint(1, 2))):
        state[slot.key], words = _borrowed(slot, slots[slot], rng)
        added.append(f"{known.wordings.preposition(slot.key, rng)} {words}".strip())
    user = f"{turn.user.rstrip('.?! ')}{rng.choice(('', '', ','))} {rng.choice((' ', ', ', ' and ')).join(added)}."
    return (*turns[:number], Turn(turn.system, user, state))


def _in_place_of_a_value(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns, schema = dialogue.turns, known.schema
    chances = [
        (number, schema[key], label, lenders)
        for number, key, label in new_labels(dialogue)
        if number and key in schema and schema[key].kind != "time"
        if len(whole_phrases([label]).findall(turns[number].user)) == 1
        if (lenders := _lenders(turns[number - 1], turns[number], schema[key].inherits_from))
    ]
    if not chances:
        return turns
    number, slot, label, lenders = rng.choice(chances)
    turn, (value, words) = turns[number], _borrowed(slot, lenders, rng)
    # A number goes with the word that it counts, and a name or an area with its article.
    counted = r"(?: [a-z]{4,})?" if slot.kind == "number" else ""
    user = re.sub(rf"(?i)(?:\bthe )?{whole_phrases([label]).pattern}{counted}", lambda _: words, turn.user)
    return (*turns[:number], Turn(turn.system, user, (turn.state or {}) | {slot.key: value}, turn.acts))


def _borrowed(slot: Slot, lenders: dict[SlotKey, str], rng: random.Random) -> tuple[str, str]:
    """One lender's value, and the words that refer to it."""
    source = rng.choice(sorted(lenders))
    return lenders[source], phrasing.reference(slot, source[0], len(set(lenders.values())) > 1, rng)


def _lenders(last: Turn, turn: Turn, sources: tuple[SlotKey, ...]) -> dict[SlotKey, str]:
    """The sources that hold a value, unless another slot takes it in this turn."""
    held = last.state or {}
    taken = {DONTCARE, *(label for _, label in (turn.state or {}).items() - held.items())}
    return {source: held[source] for source in sources if source in held and held[source] not in taken}
