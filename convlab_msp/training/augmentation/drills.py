"""Short dialogues that are nearly all practice: a beginning, real or brief, and then a few written exchanges."""

import random
from dataclasses import replace

from convlab_msp.dialogue import DONTCARE, Dialogue, State, Turn, new_labels
from convlab_msp.schema import Slot
from convlab_msp.training.augmentation import phrases, phrasing
from convlab_msp.training.augmentation.briefs import brief
from convlab_msp.training.augmentation.known_values import KnownValues
from convlab_msp.training.augmentation.moves import Scene, in_one_breath


def drill(dialogue: Dialogue, known: KnownValues, rng: random.Random) -> tuple[Turn, ...]:
    begun = {number: key[0] for number, key, _ in new_labels(dialogue) if key in known.schema}
    if not begun:
        return ()
    last = list(begun)[min(len(begun) - 1, int(rng.expovariate(1.2)))]
    turns, domain = list(dialogue.turns[: last + 1]), begun[last]
    if rng.random() < 0.55 and (briefs := _briefs(dialogue, list(dict.fromkeys(begun.values())), known, rng)):
        turns, domain = list(briefs.values()), list(briefs)[-1]
    for _ in range(rng.randint(2, 4)):
        if turn := _exchange(Scene(turns[-1].state or {}, domain, known, rng)):
            turns.append(turn)
    return tuple(turns)


def _briefs(dialogue: Dialogue, domains: list[str], known: KnownValues, rng: random.Random) -> dict[str, Turn]:
    """A turn for each of a few of the dialogue's domains, in their order."""
    wishes = dialogue.turns[-1].state or {}
    state: State = {}
    turns = {}
    for domain in domains[: rng.choice((2, 3))] if rng.random() < 0.35 else [rng.choice(domains)]:
        if turn := brief(wishes, domain, state, known, rng):
            turns[domain], state = turn, turn.state or {}
    return turns


def _exchange(scene: Scene) -> Turn | None:
    rng, known = scene.rng, scene.known
    own = [slot for slot in known.schema.slots if slot.domain == scene.domain and known.labels[slot.key]]
    held = [
        slot for slot in own if scene.state.get(slot.key, DONTCARE) != DONTCARE and "|" not in scene.state[slot.key]
    ]
    empty = [slot for slot in own if slot.key not in scene.state and not slot.yes_or_no]
    offered = [slot for slot in empty if slot.key in known.offered]
    restatable = [slot for slot in held if known.tags[slot.key] and slot.key not in known.name_slots]

    def remarked(slot: Slot) -> Turn:
        remark = phrasing.about(slot, phrases.REMARKS, rng, old=scene.state[slot.key])
        return scene.second_thought(slot, remark if rng.random() < 0.8 and not slot.yes_or_no else "")

    def answered(slot: Slot) -> Turn:
        turn = scene.answer(slot)
        if held and rng.random() < 0.55:
            return in_one_breath(turn, replace(scene, state=turn.state or {}).second_thought(rng.choice(held)))
        return turn

    def restated(slot: Slot) -> Turn:
        return scene.restatement(slot, [other for other in restatable if other is not slot])

    moves = [
        (remarked, held, 3),
        (scene.check, held, 1.5),
        (scene.suggestion, held, 1.5),
        (restated, restatable, 1),
        (answered, empty, 3.5),
        (scene.offer, offered, 4),
    ]
    moves = [move for move in moves if move[1]]
    if not moves:
        return None
    [(move, slots, _)] = rng.choices(moves, [weight for _, _, weight in moves])
    return move(rng.choice(slots))
