"""What `evaluate` and `compare` share: from a tracker or a predictions file to scores."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from convlab_msp.changes import TrackedTurn
from convlab_msp.corpora.known_schemas import multiwoz_schema
from convlab_msp.corpora.named import is_name
from convlab_msp.corpora.predictions import with_predictions
from convlab_msp.corpora.reading import read_labelled
from convlab_msp.dialogue import Dialogue, State, flatten
from convlab_msp.errors import at
from convlab_msp.schema import Schema
from convlab_msp.scoring.judging import synonym_matcher
from convlab_msp.scoring.scores import Scores
from convlab_msp.tracker import Tracker, usable_cores
from convlab_msp.values.matching import matches


class Prediction(NamedTuple):
    dialogue: Dialogue
    states: Sequence[State]
    tracked: Sequence[TrackedTurn] = ()


def tracker_for_runs(model: str | None) -> Tracker:
    """A run tracks one dialogue on each core, which is faster than sharing the cores within a turn."""
    return Tracker.load(model, threads=1)


class Run:
    """A tracker or a predictions file on the data that `arguments` name. Each dialogue passes through `vary` first."""

    def __init__(
        self,
        arguments: Namespace,
        system: Tracker | Path,
        schema: Schema | None = None,
        vary: Callable[[Dialogue], Dialogue] = lambda dialogue: dialogue,
    ) -> None:
        self._arguments = arguments
        self._system = system
        self._vary = vary
        self._splits: set[str] = set()
        self.schema = schema or (system.schema if isinstance(system, Tracker) else multiwoz_schema())
        self.scores = Scores(self.schema, synonym_matcher(arguments.synonyms) if arguments.synonyms else matches)

    def __iter__(self) -> Iterator[Prediction]:
        """Scores each dialogue, and hands it on."""
        for prediction in self._predict():
            self.scores.add(*prediction)
            self._splits.add(prediction.dialogue.split or "all")
            yield prediction

    def scored(self) -> dict[str, Any]:
        """Scores every dialogue, and gives the summary."""
        deque(self, maxlen=0)
        return self.summary()

    def _predict(self) -> Iterator[Prediction]:
        dialogues = map(self._vary, read_labelled(self._arguments.data, self._arguments.split))
        if isinstance(self._system, Path):
            yield from (Prediction(*pair) for pair in with_predictions(dialogues, self._system))
        else:
            tracked = self._system.track_all(dialogues, usable_cores())
            for dialogue, turns in tqdm(tracked, total=self._count(), unit=" dialogues", disable=None, leave=False):
                yield Prediction(dialogue, [flatten(turn.state) for turn in turns], turns)

    def _count(self) -> int | None:
        """The length of the progress bar. It takes a second reading, so only where a bar shows and the data stays."""
        data = self._arguments.data
        if not sys.stderr.isatty() or not (is_name(data) or Path(data).is_file() or Path(data).is_dir()):
            return None
        return sum(1 for _ in read_labelled(data, self._arguments.split))

    def summary(self) -> dict[str, Any]:
        with at(self._arguments.data):
            summary = self.scores.summary()
        synonyms = self._arguments.synonyms
        signature = {
            "data": Path(self._arguments.data).name or self._arguments.data,
            "split": "+".join(sorted(self._splits)),
            "turns": summary["turns"],
            "match": f"trippy({synonyms.name})" if synonyms else "convlab",
        }
        return summary | {"signature": "|".join(f"{name}:{value}" for name, value in signature.items())}
