"""Writes train.jsonl and dev.jsonl: pizza orders made from templates, with model-written wording and labels."""

import json
import random
from pathlib import Path
from typing import Any

VALUES = {
    ("pizza", "size"): "small medium large".split(),
    ("pizza", "crust"): "thin deep stuffed".split(),
    ("pizza", "topping"): (
        "ham, mushroom, pepperoni, olive, spinach, pineapple, anchovy, chicken, artichoke, goat cheese, red onion, "
        "tuna, sweetcorn, chorizo, aubergine, smoked salmon, garlic, meatball"
    ).split(", "),
    ("order", "method"): "delivery collection".split(),
    ("order", "name"): (
        "Ada Bo Chen Dara Eli Farah Gus Hana Ivo Jun Kofi Lena Mo Nia Omar Pia Quinn Rosa Sam Tariq Uma Vic Wen Yara"
    ).split(),
}
QUESTIONS = {
    "size": ["What size would you like?", "Small, medium or large?"],
    "crust": ["Which crust?", "What kind of base do you want?"],
    "topping": ["What would you like on it?", "Which topping?"],
    "method": ["Is that for delivery or collection?", "How will you get your order?"],
    "name": ["What name is the order under?", "May I have your name?"],
}
ANSWERS = {
    "size": ["a {} one", "{} please", "I'd like it {}", "a {} pizza"],
    "crust": ["{} crust", "a {} base", "{} crust please"],
    "topping": ["with {}", "{} on top", "just {} please", "put {} on it"],
    "method": ["it's for {}", "{} please", "I'd prefer {}"],
    "name": ["my name is {}", "it's for {}", "put it under {}"],
}
OPENINGS = ["Hi, I'd like to order a pizza:", "Hello, one pizza please,", "Can I get a pizza,", "Evening! A pizza,"]


def dialogue(name: str, rng: random.Random) -> dict[str, Any]:
    missing = rng.sample(list(VALUES), len(VALUES))
    state: dict[str, dict[str, str]] = {}
    turns: list[dict[str, Any]] = []
    while missing:
        count = rng.choice((1, 1, 2, 2, 3))
        answered, missing = missing[:count], missing[count:]
        phrases = []
        for domain, slot in answered:
            value = rng.choice(VALUES[domain, slot])
            state = state | {domain: state.get(domain, {}) | {slot: value}}
            phrases.append(rng.choice(ANSWERS[slot]).format(value))
        said = ", and ".join(phrases)
        system = rng.choice(QUESTIONS[answered[0][1]]) if turns else ""
        user = f"{said[0].upper()}{said[1:]}." if turns else f"{rng.choice(OPENINGS)} {said}."
        turns.append({"system": system, "user": user, "state": state})
    return {"id": name, "turns": turns}


if __name__ == "__main__":
    for split, size in (("train", 240), ("dev", 40)):
        rng = random.Random(split)
        lines = [json.dumps(dialogue(f"{split}-{number}", rng)) + "\n" for number in range(size)]
        Path(__file__).with_name(f"{split}.jsonl").write_text("".join(lines), encoding="utf-8")
