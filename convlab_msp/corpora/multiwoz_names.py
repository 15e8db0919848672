"""MultiWOZ's slot names and empty values, from the spellings of its many releases to ConvLab's unified ones."""

from convlab_msp.dialogue import DONTCARE

OLD_ACT_SLOTS = {
    "address": "Addr",
    "postcode": "Post",
    "price range": "Price",
    "arrive by": "Arrive",
    "leave at": "Leave",
    "departure": "Depart",
    "destination": "Dest",
    "entrance fee": "Fee",
    "open hours": "Open",
    "price": "Ticket",
    "train id": "Id",
    "book people": "People",
    "book stay": "Stay",
    "book day": "Day",
    "book time": "Time",
    "duration": "Time",
}
OLD_TAXI_SLOTS = {"type": "Car", "phone": "Phone"}

_VENUE = ("name", "area", "address", "postcode", "phone", "choice")
_BOOKING = ("book people", "book day", "ref")
_JOURNEY = ("departure", "destination", "leave at", "arrive by")
_SLOTS = {
    "attraction": (*_VENUE, "type", "entrance fee", "open hours"),
    "hotel": (*_VENUE, *_BOOKING, "type", "price range", "stars", "internet", "parking", "book stay"),
    "restaurant": (*_VENUE, *_BOOKING, "food", "price range", "book time"),
    "taxi": (*_JOURNEY, "type", "phone"),
    "train": (*_JOURNEY, "day", "book people", "duration", "price", "train id", "choice", "ref"),
    "hospital": ("department", "address", "postcode", "phone"),
    "police": ("name", "address", "postcode", "phone"),
    "general": (),
}
_ODD_NAMES = {"attraction": {"price": "entrance fee"}, "taxi": {"car type": "type"}}


def old_act_slot(domain: str, slot: str) -> str:
    names = OLD_ACT_SLOTS | OLD_TAXI_SLOTS if domain == "taxi" else OLD_ACT_SLOTS
    return names.get(slot, slot.capitalize()) if slot else "none"


UNIFIED_SLOTS = {
    domain: {
        spelling.lower(): slot
        for slot in (*slots, "")
        for spelling in (slot, slot.replace(" ", ""), old_act_slot(domain, slot))
    }
    | _ODD_NAMES.get(domain, {})
    for domain, slots in _SLOTS.items()
}
"""For each domain, the unified name of every lower-cased spelling of a slot."""


def unified_slot(domain: str, slot: str) -> str:
    return UNIFIED_SLOTS.get(domain, {}).get(slot.lower(), slot)


def unified_value(value: str) -> str:
    value = value.strip()
    if value.lower() in ("?", "none", "not mentioned"):
        return ""
    return DONTCARE if value.lower() in ("dont care", "don't care", "do nt care", "do n't care") else value
