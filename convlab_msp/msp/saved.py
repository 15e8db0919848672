"""MSP as the files of a saved tracker, and running them on ONNX Runtime."""

from dataclasses import asdict
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from convlab_msp.inventory import Inventory
from convlab_msp.msp.model import MSP
from convlab_msp.msp.settings import Settings
from convlab_msp.msp.tensors import Cache, Logits, Pools, Text
from convlab_msp.storage import GRAPH, TOKENIZER, Saved


class OnnxNetwork:
    def __init__(self, graph: bytes, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # Shapes differ at every turn, so remembered allocation plans would only pile up.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            providers=["CPUExecutionProvider"],
            # That fused kernel takes twice as long as the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        inputs = {given.name: given.shape for given in self._session.get_inputs()}
        # The exporter leaves out inputs that a strategy never reads.
        self._used = [(n, name) for n, name in enumerate((*Text._fields, *Pools._fields)) if name in inputs]
        self._pasts = [name for name in inputs if name.startswith("past")]
        self._empty = [
            np.zeros([size if isinstance(size, int) else 0 for size in inputs[name]], np.float32)
            for name in self._pasts
        ]

    def run(self, text: Text, pools: Pools, cache: Cache | None) -> tuple[Logits, Cache]:
        given = (*text, *pools)
        feed = {name: given[n] for n, name in self._used}
        feed.update(zip(self._pasts, cache or self._empty, strict=True))
        outputs = self._session.run(None, feed)
        return Logits(*outputs[: len(Logits._fields)]), outputs[len(Logits._fields) :]


def as_saved(msp: MSP, graph: bytes, **details: Any) -> Saved:
    description = {"kind": "msp", "settings": asdict(msp.settings), **details, **msp.inventory.to_json()}
    return Saved(description, {GRAPH: graph, TOKENIZER: msp.segmenter.tokenizer.to_str().encode()})


def load(saved: Saved, threads: int) -> MSP:
    return MSP(
        Inventory.from_json(saved.description),
        Settings(**saved.description["settings"]),
        Tokenizer.from_str(saved.file(TOKENIZER).decode()),
        OnnxNetwork(saved.file(GRAPH), threads),
    )
