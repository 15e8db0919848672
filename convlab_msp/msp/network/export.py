"""The torch network as an ONNX graph for one turn."""

import copy
import io
import warnings

import torch

from convlab_msp.msp.layout import Layout
from convlab_msp.msp.model import MSP
from convlab_msp.msp.network.network import TorchNetwork
from convlab_msp.msp.pool import Mention, Moment
from convlab_msp.msp.tensors import Logits, Pools, Text


def export_graph(msp: MSP, network: TorchNetwork) -> bytes:
    network = copy.deepcopy(network).cpu().eval().requires_grad_(False)
    window = (*msp.segmenter.split(0, "", "a"), *msp.segmenter.split(1, "a b", "a b c"))
    pools = msp.pools.build([Moment({msp.schema.slots[0].key: Mention("a b", 0)}, 1, 0)])
    _, cache = network.run(Layout(window[:1], msp.settings).text([0]), pools, None)
    text = Layout(window, msp.settings).text([1], len(window[0]) if cache else 0)
    pasts, presents = ([f"{name}{n}" for n in range(len(cache))] for name in ("past", "present"))
    axes = {name: {1: "new"} for name in ("ids", "speakers", "positions")}
    axes |= {"segments": {1: "all"}, "values": {3: "pieces"}, "start": {3: "all"}, "end": {3: "all"}}
    for past, present, tensor in zip(pasts, presents, cache, strict=True):
        axes |= {past: {tensor.dim() - 2: "cached"}, present: {tensor.dim() - 2: "all"}}
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # The tracer warns of each size that is read as a number; those sizes are fixed on purpose.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            (*network.on_device(text), *network.on_device(pools), *cache),
            graph,  # type: ignore[arg-type]
            input_names=[*Text._fields, *Pools._fields, *pasts],
            output_names=[*Logits._fields, *presents],
            dynamic_axes=axes,
            opset_version=17,
            # Each weight then keeps its name, so that training can start from the graph. The runtime folds on loading.
            do_constant_folding=False,
            dynamo=False,
        )
    return graph.getvalue()
