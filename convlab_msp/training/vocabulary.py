"""The schema, spellings and acts, learnt from the training data.

AllenNLP builds a model from its vocabulary and never from the data, so they travel as one token of the vocabulary.
"""

import json
import logging
from collections import Counter
from collections.abc import Iterable

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from convlab_msp.corpora.known_schemas import load_schema
from convlab_msp.corpora.schema_inference import infer_schema
from convlab_msp.inventory import Inventory
from convlab_msp.training.errors import configuration_errors
from convlab_msp.training.reader import dialogue_of
from convlab_msp.values.alignment import shared_aligner
from convlab_msp.values.alignment_counts import AlignmentCounts
from convlab_msp.values.spelling import Speller

logger = logging.getLogger(__name__)

_NAMESPACE = "inventory_labels"
_FEWEST_EXAMPLES_OF_AN_ACT = 5


@Vocabulary.register("inventory", constructor="from_dialogues")
class InventoryVocabulary(Vocabulary):
    @classmethod
    def from_dialogues(cls, instances: Iterable[Instance], schema: str | None = None) -> Vocabulary:
        """`schema` is a file or a shipped schema's name. Without it the schema is inferred from the labels."""
        instances = list(instances)
        dialogues = [dialogue_of(instance) for instance in instances if not {"extra", "held_out"} & set(instance)]
        held_out = [dialogue_of(instance) for instance in instances if "held_out" in instance]
        with configuration_errors():
            slots = load_schema(schema) if schema else infer_schema(dialogues, held_out)
        aligner, counts = shared_aligner(slots), AlignmentCounts()
        for dialogue in dialogues:
            counts.add(dialogue, aligner)
        if not counts.labels:
            raise ConfigurationError(f"no label is for a slot of the schema {schema!r}; set vocabulary.schema to null")
        for key, share in counts.shares().items():
            logger.info("%s: %.1f%% of %d labels cannot be aligned", slots[key], 100 * share, counts.labels[key])
        turns = (turn for instance in instances if "held_out" not in instance for turn in dialogue_of(instance).turns)
        seen = Counter(act._replace(value="") for turn in turns for act in turn.acts or ())
        acts = tuple(sorted(act for act, count in seen.items() if count >= _FEWEST_EXAMPLES_OF_AN_ACT))
        speller = Speller.learn(slots, counts.spellings, counts.short_forms)
        inventory = Inventory(slots, speller, acts, dict(counts.labels))
        return cls(tokens_to_add={_NAMESPACE: [json.dumps(inventory.to_json())]})


def inventory_of(vocabulary: Vocabulary) -> Inventory:
    if _NAMESPACE not in vocabulary.get_namespaces():
        raise ConfigurationError('a tracker needs "vocabulary": {"type": "inventory"} in its config')
    return Inventory.from_json(json.loads(vocabulary.get_token_from_index(0, _NAMESPACE)))
