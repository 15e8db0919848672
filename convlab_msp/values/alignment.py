"""Finds the characters where each label is said. Only training and `check` need it, and with it spaCy."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from weakref import WeakKeyDictionary

import spacy
from rapidfuzz import fuzz, process
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

from convlab_msp.dialogue import Dialogue, SlotKey, Span, new_labels
from convlab_msp.schema import Schema, Slot
from convlab_msp.values.matching import matches, skeleton
from convlab_msp.values.numbers import find_days, find_numbers
from convlab_msp.values.times import find_times

Mentions = dict[tuple[SlotKey, str], list[Span]]
"""For each slot and label of a dialogue, everywhere that it is said, in order."""

_Utterances = dict[tuple[int, str], Doc]
_CLOSELY, _NEARLY, _ROUGHLY, _IN_PART = 88, 85, 76, 70


class Aligner:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._nlp = spacy.blank("en")
        self._patterns: dict[str, Doc] = {}
        self._done: WeakKeyDictionary[Dialogue, Mentions] = WeakKeyDictionary()

    def mentions(self, dialogue: Dialogue) -> Mentions:
        if dialogue not in self._done:
            self._done[dialogue] = self._align(dialogue)
        return self._done[dialogue]

    def short_form(self, dialogue: Dialogue, turn: int, label: str) -> list[str]:
        """The longest run of a label's words that a turn has, nearly as written, if it has any."""
        words = label.split()
        said = dialogue.turns[turn]
        utterances = {(turn, speaker): self._nlp.tokenizer(said.said_by(speaker)) for speaker in ("system", "user")}
        for count in range(len(words) - 1, 0, -1):
            parts = [" ".join(words[first : first + count]) for first in range(len(words) - count + 1)]
            telling = [part for part in parts if not all(token.is_stop for token in self._nlp.tokenizer(part))]
            if spans := _similar(telling, utterances, range(turn, turn + 1), _NEARLY):
                return [dialogue.text_at(span) for span in spans]
        return []

    def _align(self, dialogue: Dialogue) -> Mentions:
        first_turns: dict[tuple[SlotKey, str], int] = {}
        for number, key, label in new_labels(dialogue):
            if key in self.schema:
                first_turns.setdefault((key, label), number)
        utterances = {
            (number, speaker): self._nlp.tokenizer(turn.said_by(speaker))
            for number, turn in enumerate(dialogue.turns)
            for speaker in ("system", "user")
        }
        wordings = {(key, label): _wordings(self.schema[key], label) for key, label in first_turns}
        written = self._find_phrases({wording for each in wordings.values() for wording in each}, utterances)
        mentions = {}
        for (key, label), first in first_turns.items():
            slot = self.schema[key]
            spans = [span for wording in wordings[key, label] for span in written.get(wording, [])]
            if slot.kind == "time":
                spans = _parsed(find_times, label, dialogue, 0) or spans
            elif label.replace("|", "").isdigit():
                # Small numbers turn up everywhere, so older ones are taken for coincidences.
                spans = _parsed(find_days if slot.counts_days else find_numbers, label, dialogue, max(first - 1, 0))
            elif not any(span.turn == first for span in spans):
                spans += _similar(wordings[key, label], utterances, range(first, first + 1), _NEARLY)
                if not slot.categorical and not any(span.turn <= first for span in spans):
                    spans += _similar(wordings[key, label], utterances, range(first, -1, -1), _ROUGHLY)
            mentions[key, label] = sorted(set(spans))
        return mentions

    def _find_phrases(self, phrases: set[str], utterances: _Utterances) -> dict[str, list[Span]]:
        matcher = PhraseMatcher(self._nlp.vocab, attr="LOWER")
        for phrase in phrases:
            if phrase not in self._patterns:
                self._patterns[phrase] = self._nlp.tokenizer(phrase)
            matcher.add(phrase, [self._patterns[phrase]])
        found: dict[str, list[Span]] = {}
        for (number, speaker), doc in utterances.items() if phrases else ():
            for match in matcher(doc, as_spans=True):
                found.setdefault(match.label_, []).append(Span(number, speaker, match.start_char, match.end_char))
        return found


shared_aligner = lru_cache(maxsize=1)(Aligner)
"""The vocabulary and the model both need every training dialogue aligned, and this way it is done once."""


def _wordings(slot: Slot, label: str) -> list[str]:
    wordings = [slot.name, *slot.also_called] if slot.yes_or_no else label.split("|")
    return [wording.strip() for wording in wordings if wording.strip()]


def _parsed(
    finder: Callable[[str], Iterable[tuple[int, int, str]]], label: str, dialogue: Dialogue, since: int
) -> list[Span]:
    return [
        Span(number, speaker, start, end)
        for number, turn in enumerate(dialogue.turns[since:], since)
        for speaker in ("system", "user")
        for start, end, value in finder(turn.said_by(speaker))
        if matches(label, value)
    ]


def _similar(wordings: list[str], utterances: _Utterances, turns: range, cutoff: int) -> list[Span]:
    """The run of words most like a wording, if it is alike enough. Ties go to the user, then to earlier `turns`."""
    best: tuple[float, list[Span]] = (0, [])
    for wording in wordings:
        parts = [_bare(part) for part in wording.split()]
        wanted, longest = skeleton(wording), len(parts) + 2
        # "A guesthouse" is much like "Acorn Guest House" by its letters, so a loose match needs the first word too.
        telling = next((part for part in parts if part not in STOP_WORDS), wanted)
        padding = STOP_WORDS.difference(parts)
        for place in ((number, speaker) for number in turns for speaker in ("user", "system")):
            words = [
                (token.idx, token.idx + len(token), bare) for token in utterances[place] if (bare := _bare(token.text))
            ]
            edges = [i for i, word in enumerate(words) if word[2] not in padding]
            runs = [(i, j + 1) for n, i in enumerate(edges) for j in edges[n : n + longest] if j - i < longest]
            texts = ["".join([word[2] for word in words[i:j]]) for i, j in runs]
            found = process.extractOne(wanted, texts, scorer=fuzz.ratio, score_cutoff=cutoff, processor=None)
            if not found or found[1] <= best[0]:
                continue
            if found[1] >= _CLOSELY or fuzz.partial_ratio(telling, found[0]) >= _IN_PART:
                i, j = runs[found[2]]
                best = found[1], [Span(*place, words[i][0], words[j - 1][1])]
    return best[1]


_bare = lru_cache(maxsize=1 << 16)(skeleton)
