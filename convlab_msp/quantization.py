"""A saved tracker's graph with int8 weights: a quarter of the size, and faster."""

import logging
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

_SMALLEST_TABLE = 1 << 20
_FEWEST_OUTPUTS = 128
"""Narrower products are the ones that give logits. They cost nothing, so they stay exact."""


def quantized(graph: bytes) -> bytes:
    model = onnx.load_from_string(graph)
    _quantize_tables(model.graph)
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


def _quantize_tables(graph: onnx.GraphProto) -> None:
    """Gives each row of a large embedding table its own scale; ONNX Runtime's quantiser gives all rows one."""
    tables = {}
    for weights in list(graph.initializer):
        readers = [node.op_type for node in graph.node if weights.name in node.input]
        if (
            weights.data_type == onnx.TensorProto.FLOAT
            and np.prod(weights.dims) >= _SMALLEST_TABLE
            and set(readers) == {"Gather"}
        ):
            table = numpy_helper.to_array(weights)
            scales = np.maximum(np.abs(table).max(-1, keepdims=True), 1e-12) / 127
            tables[weights.name] = f"{weights.name}_scales"
            graph.initializer.append(numpy_helper.from_array(scales.astype(np.float32), tables[weights.name]))
            weights.CopyFrom(numpy_helper.from_array(np.round(table / scales).astype(np.int8), weights.name))
    nodes = []
    for node in graph.node:
        if node.op_type != "Gather" or node.input[0] not in tables:
            nodes.append(node)
            continue
        (name, rows), [out] = node.input, node.output
        nodes += [
            helper.make_node("Gather", [name, rows], [f"{out}_int8"]),
            helper.make_node("Gather", [tables[name], rows], [f"{out}_scale"]),
            helper.make_node("Cast", [f"{out}_int8"], [f"{out}_float"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{out}_float", f"{out}_scale"], [out]),
        ]
    del graph.node[:]
    graph.node.extend(nodes)
