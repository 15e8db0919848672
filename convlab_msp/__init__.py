"""A fast dialogue state tracker for ConvLab, built on mentioned slot pools."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from convlab_msp.changes import Change, SlotSource, TextSource, TrackedTurn
    from convlab_msp.errors import InputError
    from convlab_msp.tracker import Session, Tracker

__all__ = ["Change", "InputError", "Session", "SlotSource", "TextSource", "TrackedTurn", "Tracker"]

# ONNX Runtime reports to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {"InputError": "errors", "Session": "tracker", "Tracker": "tracker"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `convlab-msp --help` waits for nothing.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES.get(name, 'changes')}"), name)
