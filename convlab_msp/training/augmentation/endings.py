"""Variations that cut a dialogue short with a turn of their own."""

import random
import re

from convlab_msp.dialogue import DONTCARE, Act, Dialogue, SlotKey, Turn, new_labels
from convlab_msp.training.augmentation import phrasing
from convlab_msp.training.augmentation.known_values import KnownValues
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
    first_words = _own_words(turns[number], slot.key, old)
    later = [n for n in range(number + 1, len(turns)) if (turns[n].state or {}).get(slot.key) == old]
    belated = bool(later) and rng.random() < 0.3
    number = rng.choice(later) if belated else number
    state = turns[number].state or {}
    rivals = [key for key in state if (belated or key[0] == slot.domain) and known.alike(key, slot)]
    elsewhere = any(key[0] != slot.domain for key in rivals)
    new = rng.choice(slot.values or known.labels[slot.key])
    if slot.yes_or_no or new == old or rng.random() < 0.15:
        new, words = DONTCARE, phrasing.withdrawal(slot, old, elsewhere, rng)
    elif first_words and not elsewhere and not belated and rng.random() < 0.4:
        words = phrasing.said_again(whole_phrases([old]).sub(lambda _: new, first_words), rng)
    else:
        words = phrasing.correction(slot, old, new, bool(rivals) or belated, elsewhere, rng)
    # It comes in the same breath, as the answer to the system's next turn, or beside the user's own answer.
    turn, following = turns[number], turns[number + 1 : number + 2]
    if following and rng.random() < 0.85:
        after, number = following[0], number + 1
        changed = {key for key, _ in (after.state or {}).items() ^ state.items()}
        if rng.random() < 0.4 and all(key[0] == slot.domain and key != slot.key for key in changed):
            turn = after
        else:
            turn = Turn(rng.choice((after.system, after.system, phrasing.check(slot, old, rng), "")), "", state)
    acts = _informs(slot.key) if not turn.user else None
    last = Turn(turn.system, f"{turn.user} {words}".strip(), (turn.state or {}) | {slot.key: new}, acts)
    return (*turns[:number], last)


def _own_words(turn: Turn, key: SlotKey, label: str) -> str | None:
    """The clause in which the user said a label, or else the words next to it, so that no other value is among them."""
    others = [value.lower() for other, value in (turn.state or {}).items() if other != key]
    said = whole_phrases([label]).pattern
    for pattern in (rf"[^.,?!]*{said}[^.,?!]*", rf"(?:\w+ ){{1,2}}{said}(?: [a-z]{{5,}})?"):
        found = re.search(pattern, turn.user, re.IGNORECASE)
        if found and not any(value in found[0].lower() for value in others):
            return found[0].strip()
    return None


def offer(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    turns = dialogue.turns
    taken = [
        (number, key)
        for number, key, label in new_labels(dialogue)
        if number and key in known.offered and label.lower() in turns[number].system.lower()
        if not any(label.lower() in f"{turn.system} {turn.user}".lower() for turn in turns[:number])
    ]
    if not taken:
        return turns
    number, key = rng.choice(taken)
    state, ending = turns[number - 1].state or {}, list(turns[:number])
    if rng.random() < 0.3:
        ending.append(Turn(turns[number].system, phrasing.refusal(1, rng), state, ()))
    names = list(dict.fromkeys(rng.choices(known.labels[key], k=rng.choice((1, 2, 2, 3)))))
    offered = phrasing.offer(names, rng)
    if rng.random() < 0.25:
        return (*ending, Turn(offered, phrasing.refusal(len(names), rng), state, ()))
    pick = rng.randrange(len(names))
    return (*ending, Turn(offered, phrasing.acceptance(names, pick, rng), state | {key: names[pick]}, _informs(key)))


def reference(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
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
    turn, source = turns[number], rng.choice(sorted(lenders))
    words = phrasing.reference(slot, source[0], len(set(lenders.values())) > 1, rng)
    # A number goes with the word that it counts, and a name or an area with its article.
    counted = r"(?: [a-z]{4,})?" if slot.kind == "number" else ""
    user = re.sub(rf"(?i)(?:\bthe )?{whole_phrases([label]).pattern}{counted}", lambda _: words, turn.user)
    return (*turns[:number], Turn(turn.system, user, (turn.state or {}) | {slot.key: lenders[source]}, turn.acts))


def _lenders(last: Turn, turn: Turn, sources: tuple[SlotKey, ...]) -> dict[SlotKey, str]:
    """The sources that hold a value, unless another slot takes it in this turn."""
    held = last.state or {}
    taken = {DONTCARE, *(label for _, label in (turn.state or {}).items() - held.items())}
    return {source: held[source] for source in sources if source in held and held[source] not in taken}


def _informs(key: SlotKey) -> tuple[Act, ...]:
    return (Act("inform", *key),)
