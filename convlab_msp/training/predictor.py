"""`allennlp predict`: a dialogue in the plain format in, and the same with the tracker's states and acts out."""

from typing import Any

from allennlp.data import Instance
from allennlp.predictors import Predictor

from convlab_msp.changes import as_labelled
from convlab_msp.corpora.files import parse_json
from convlab_msp.corpora.formats import dialogue_from
from convlab_msp.training.reader import dialogue_of


@Predictor.register("dialogue_states")
class StatePredictor(Predictor):
    def load_line(self, line: str) -> Any:
        return parse_json(line.lstrip("\ufeff"), numbers_as_text=True)

    def _json_to_instance(self, json_dict: dict[str, Any]) -> Instance:
        return self._dataset_reader.text_to_instance(dialogue_from(json_dict))

    def predict_instance(self, instance: Instance) -> dict[str, Any]:
        dialogue = dialogue_of(instance)
        return as_labelled(dialogue, self._model.tracker.track(dialogue)).to_json()

    def predict_batch_instance(self, instances: list[Instance]) -> list[dict[str, Any]]:
        return [self.predict_instance(instance) for instance in instances]
