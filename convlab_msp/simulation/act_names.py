"""MultiWOZ's act names in their old form (`Hotel-Inform`, `Addr`) and in ConvLab's unified form.

ConvLab imports the three public names below from a `preprocess.py` that it downloads; `prepare` hands it this file.
"""

from convlab_msp.corpora.multiwoz_names import (
    OLD_ACT_SLOTS,
    OLD_TAXI_SLOTS,
    UNIFIED_SLOTS,
    old_act_slot,
    unified_value,
)

_OLD_INTENTS = {"nobook": "NoBook", "nooffer": "NoOffer", "offerbook": "OfferBook", "offerbooked": "OfferBooked"}

reverse_da_slot_name_map = {**OLD_ACT_SLOTS, "taxi": OLD_TAXI_SLOTS}


def old_act(intent: str, domain: str, slot: str = "", value: str = "") -> list[str]:
    """A unified act as `[intent, domain, slot, value]` under the old names."""
    if domain == "general":
        return [intent, domain, "none", "none"]
    value = "?" if intent == "request" else value or "none"
    return [_OLD_INTENTS.get(intent, intent.capitalize()), domain.capitalize(), old_act_slot(domain, slot), value]


def reverse_da(dialogue_acts: dict[str, list[dict[str, str]]]) -> dict[str, list[list[str]]]:
    """Unified acts, grouped by kind as in the data sets, as `{"Domain-Intent": [[slot, value], ...]}`."""
    grouped: dict[str, list[list[str]]] = {}
    for acts in dialogue_acts.values():
        for act in acts:
            intent, domain, slot, value = old_act(act["intent"], act["domain"], act["slot"], act.get("value", ""))
            grouped.setdefault(f"{domain}-{intent}", []).append([slot, value])
    return grouped


def normalize_domain_slot_value(domain: str, slot: str, value: str) -> tuple[str, str, str]:
    """An old act's parts under the unified names. Raises KeyError for a domain or slot that has none."""
    return domain.lower(), UNIFIED_SLOTS[domain.lower()][slot.lower()], unified_value(value)
