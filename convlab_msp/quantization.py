"""A saved tracker's graph with int8 weights, a quarter of the size and faster, and the way back to its weights."""

import logging
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

# The first two endings are the ones that ONNX Runtime's quantiser gives to names.
_INT8, _SCALE, _TRANSPOSED = "_quantized", "_scale", "_transposed"
_SMALLEST_TABLE = 1 << 20
_SMALLEST_SCALED = 1 << 19
_OUTLYING = 50
"""In standard deviations. Such a weight marks a unit that fires hugely, and only on [CLS] or [SEP]."""
_FEWEST_OUTPUTS = 128
"""Narrower products are the ones that give logits. They cost nothing, so they stay exact."""

_Weights = dict[str, np.ndarray]
_Nodes = list[onnx.NodeProto]


def quantized(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    for rule in (partial(_transposed_once, renamed={}), _int8_table, _scaled_by_token):
        _rewrite(model.graph, rule)
    narrow = {
        weights.name for weights in model.graph.initializer if weights.dims and weights.dims[-1] < _FEWEST_OUTPUTS
    }
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "int8.onnx")
            # Seven-bit weights, because products with eight saturate on processors without VNNI.
            quantize_dynamic(
                model,
                path,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                nodes_to_exclude=[node.name for node in model.graph.node if narrow.intersection(node.input)],
            )
            return path.read_bytes()
    finally:
        logging.disable(before)


def weights_of(graph: bytes) -> _Weights:
    """A graph's weights as floats, under the names that they had in torch."""
    model = onnx.load_from_string(graph)
    stored = _stored(model.graph)
    weights = {}
    for name, array in stored.items():
        if name.endswith(_INT8):
            name = name.removesuffix(_INT8)
            array = array * stored[name + _SCALE]
        weights[name.removesuffix(_TRANSPOSED)] = array.T if name.endswith(_TRANSPOSED) else array
    # The exporter stores equal weights once.
    copies = (node for node in model.graph.node if node.op_type == "Identity" and node.input[0] in weights)
    return weights | {node.output[0]: weights[node.input[0]] for node in copies}


def _stored(graph: onnx.GraphProto) -> _Weights:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}


def _rewrite(graph: onnx.GraphProto, rule: Callable[[onnx.NodeProto, _Weights], _Nodes]) -> None:
    """Replaces each node with what `rule` gives. It may add weights, and those that nothing reads any more go."""
    weights = _stored(graph)
    nodes = [new for node in graph.node for new in rule(node, weights)]
    read = {name for node in nodes for name in node.input}
    del graph.node[:], graph.initializer[:]
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in weights.items() if name in read)


def _transposed_once(node: onnx.NodeProto, weights: _Weights, renamed: dict[str, str]) -> _Nodes:
    """The quantiser takes only the products that read their weights directly."""
    if node.op_type == "Transpose" and node.input[0] in weights and weights[node.input[0]].ndim == 2:
        name = renamed[node.output[0]] = node.input[0] + _TRANSPOSED
        weights[name] = weights[node.input[0]].T
        return []
    node.input[:] = [renamed.get(name, name) for name in node.input]
    return [node]


def _int8_table(node: onnx.NodeProto, weights: _Weights) -> _Nodes:
    """Gives each row of a large embedding table its own scale; ONNX Runtime's quantiser gives all rows one."""
    if node.op_type != "Gather" or not _is_large(weights.get(node.input[0]), _SMALLEST_TABLE):
        return [node]
    (name, rows), [out] = node.input, node.output
    weights[name + _SCALE] = np.maximum(np.abs(weights[name]).max(-1, keepdims=True), np.float32(1e-12)) / 127
    weights[name + _INT8] = np.round(weights[name] / weights[name + _SCALE]).astype(np.int8)
    return [
        helper.make_node("Gather", [name + _INT8, rows], [f"{out}_int8"]),
        helper.make_node("Gather", [name + _SCALE, rows], [f"{out}_step"]),
        helper.make_node("Cast", [f"{out}_int8"], [f"{out}_float"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}_float", f"{out}_step"], [out]),
    ]


def _scaled_by_token(node: onnx.NodeProto, weights: _Weights) -> _Nodes:
    """Gives each token its own scale in the largest products, and in those with outlying weights. Dynamic quantisation
    gives a whole turn one, and a few tokens' large activations would then leave the others only a few levels."""
    matrix = weights.get(node.input[1]) if node.op_type == "MatMul" else None
    if matrix is None or not (_is_large(matrix, _SMALLEST_SCALED) or np.abs(matrix).max() > _OUTLYING * matrix.std()):
        return [node]
    (rows, name), [out] = node.input, node.output
    return [
        helper.make_node("Abs", [rows], [f"{out}_size"]),
        helper.make_node("ReduceMax", [f"{out}_size"], [f"{out}_largest"], axes=[-1]),
        helper.make_node("Constant", [], [f"{out}_floor"], value_float=1e-6),
        helper.make_node("Add", [f"{out}_largest", f"{out}_floor"], [f"{out}_step"]),
        helper.make_node("Div", [rows, f"{out}_step"], [f"{out}_rows"]),
        helper.make_node("MatMul", [f"{out}_rows", name], [f"{out}_scaled"], name=node.name),
        helper.make_node("Mul", [f"{out}_scaled", f"{out}_step"], [out]),
    ]


def _is_large(weights: np.ndarray | None, size: int) -> bool:
    return weights is not None and weights.dtype == np.float32 and weights.size >= size
