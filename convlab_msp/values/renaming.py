"""Other values in a dialogue's text and labels alike."""

from collections.abc import Sequence
from dataclasses import replace

from convlab_msp.dialogue import Turn
from convlab_msp.values.matching import whole_phrases


def renamed(turns: Sequence[Turn], swaps: dict[str, tuple[str, str]]) -> tuple[Turn, ...]:
    """`swaps` gives, for an old label, the new label and the words that stand wherever the old one was said."""
    if not swaps:
        return tuple(turns)
    words = {label.lower(): said for label, (_, said) in swaps.items()}
    pattern = whole_phrases(words)

    def reworded(utterance: str) -> str:
        return pattern.sub(lambda match: words.get(match[0].lower(), match[0]), utterance)

    return tuple(
        replace(
            turn,
            system=reworded(turn.system),
            user=reworded(turn.user),
            state=turn.state and {key: swaps.get(label, (label,))[0] for key, label in turn.state.items()},
        )
        for turn in turns
    )
