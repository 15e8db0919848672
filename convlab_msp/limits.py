"""What the HTTP service accepts and keeps."""

from dataclasses import dataclass

TURN_CHARACTERS = 10_000
BODY_BYTES = 1 << 20


@dataclass(frozen=True)
class Limits:
    sessions: int = 10_000
    idle_seconds: float = 1800
    warm_sessions: int = 128
    """Sessions beyond the most recent ones give up their cache, and build it again at their next turn."""
